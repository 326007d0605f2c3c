//! Events, and the states that they name.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) enum Event {
    Hit { building: u64, material: u32, at: [f32; 3], joules: f32, broke: bool, by: Option<u64> },
    Shattered { building: u64, piece: u32, material: u32, at: [f32; 3], volume: f32, first: u32, fragments: u32 },
    Dust { building: u64, material: u32, at: [f32; 3], volume: f32, velocity: [f32; 3] },
    Impact { building: u64, material: u32, at: [f32; 3], mass: f32, joules: f32 },
    Debris { building: u64, piece: u32, state: DebrisState, trigger: Trigger, by: Option<u64> },
    Evicted { building: u64, piece: u32, pool: Pool },
    Loosened { building: u64, material: u32, at: [f32; 3], mass: f32, pieces: u32 },
    StoreyGroans { building: u64, storey: u32, at: [f32; 3], seconds: f32, sags: bool },
    Overloaded { building: u64, bond: u32, at: [f32; 3], kind: Overload, stress: f32 },
    StoreyFailed { building: u64, storey: u32, by: Option<u64> },
    PartLost { building: u64, part: u32, at: [f32; 3], by: Option<u64> },
    Collapsed { building: u64, by: Option<u64> },
    Felled { building: u64 },
    LodChanged { building: u64, lod: Lod },
    Resisted { body: (), at: [f32; 3], impulse: [f32; 3] },
    // Version 1 ends here.
    Yielded { building: u64, bond: u32, at: [f32; 3] },
    Parted { building: u64, bond: u32, at: [f32; 3] },
    Reset { building: u64 },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum DebrisState {
    Moving,
    Asleep,
    Dropping,
    Frozen,
    Disabled,
    Proxy,
    Merged,
    Scripted,
    // Version 1 ends here.
    Cosmetic,
    Gpu,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Trigger {
    Broke,
    Calm,
    Spinning,
    OutOfChecks,
    EngineSleep,
    BarelyMoved,
    PoolFull,
    FarAway,
    Ordered,
    Timer,
    ProxyExpired,
    Touched,
    Struck,
    SupportLost,
    Recorded,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Pool {
    Small,
    Large,
    Glass,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Lod {
    Full,
    Coarse,
    Far,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Overload {
    Compression,
    Tension,
    Shear,
}
