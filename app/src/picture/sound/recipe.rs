//! What each material and each kind of cue sounds like.

use topple_sim::design::Pattern;
use topple_sim::effects::CueKind;

pub const MODES: usize = 4;

/// A material's sound, for a piece of about 30 cm.
#[derive(Clone, Copy)]
pub struct Timbre {
    /// The frequencies at which it rings, how long for, and how loudly.
    pub modes_hz: [f32; MODES],
    pub ring_secs: f32,
    pub ring: f32,
    /// The middle of the noise of its cracking, and how loud that is.
    pub grit_hz: f32,
    pub grit: f32,
    /// How loud the low thud of its weight is.
    pub thud: f32,
}

impl Timbre {
    pub fn of(material: Pattern) -> Self {
        let concrete = Self {
            modes_hz: [130.0, 210.0, 340.0, 560.0],
            ring_secs: 0.018,
            ring: 0.4,
            grit_hz: 420.0,
            grit: 0.7,
            thud: 1.0,
        };
        match material {
            Pattern::Stone => {
                Self { modes_hz: [260.0, 430.0, 720.0, 1150.0], ring_secs: 0.02, ring: 0.6, grit_hz: 750.0, ..concrete }
            }
            Pattern::Brick => Self { modes_hz: [380.0, 640.0, 1020.0, 1600.0], grit_hz: 900.0, thud: 0.7, ..concrete },
            Pattern::Plaster => Self { ring: 0.1, grit_hz: 1300.0, grit: 0.6, thud: 0.4, ..concrete },
            Pattern::Tile => Self {
                modes_hz: [1250.0, 1900.0, 2750.0, 3900.0],
                ring_secs: 0.035,
                ring: 0.7,
                grit_hz: 2600.0,
                grit: 0.5,
                thud: 0.2,
            },
            Pattern::Wood => Self {
                modes_hz: [420.0, 760.0, 1180.0, 1750.0],
                ring_secs: 0.04,
                ring: 1.0,
                grit_hz: 1900.0,
                grit: 0.55,
                thud: 0.25,
            },
            Pattern::Metal => Self {
                modes_hz: [290.0, 800.0, 1570.0, 2590.0],
                ring_secs: 0.45,
                ring: 0.7,
                grit_hz: 3000.0,
                grit: 0.2,
                thud: 0.4,
            },
            Pattern::Glass => Self {
                modes_hz: [3100.0, 4700.0, 6600.0, 8900.0],
                ring_secs: 0.08,
                ring: 0.7,
                grit_hz: 7000.0,
                grit: 0.5,
                thud: 0.0,
            },
            _ => concrete,
        }
    }
}

/// Every sound is a train of small impulses on a material, over a rumble.
#[derive(Clone, Copy)]
pub struct Excitation {
    /// The impulses and the rumble swell for this long, then die away to nothing over the second time.
    pub swell_secs: f32,
    pub fade_secs: f32,
    /// The strength of the impulse that it begins with.
    pub first_impulse: f32,
    pub impulses_per_sec: f32,
    pub impulse: f32,
    /// The impulses come evenly, as one thing sticks and slips. Otherwise each is another piece, at random.
    pub creaks: bool,
    pub rumble: f32,
    /// Multiplies every frequency.
    pub pitch: f32,
}

impl Excitation {
    /// Returns the excitation for a kind of cue.
    /// `size` is the width of the pieces in metres, and `seconds` is how long a groan lasts.
    pub fn of(kind: CueKind, size: f32, seconds: f32) -> Self {
        let size = size.clamp(0.05, 20.0);
        let impact = Self {
            swell_secs: 0.002,
            fade_secs: 0.14 + 0.2 * size.sqrt(),
            first_impulse: 1.0,
            impulses_per_sec: 18.0,
            impulse: 0.25,
            creaks: false,
            rumble: (0.5 + size).min(1.5),
            pitch: (0.3 / size).powf(0.25),
        };
        match kind {
            CueKind::Break => Self {
                fade_secs: 0.4 + 0.45 * size.sqrt(),
                impulses_per_sec: 130.0,
                impulse: 0.6,
                rumble: 0.9,
                ..impact
            },
            CueKind::Crumble => Self {
                swell_secs: 0.04,
                fade_secs: 0.9,
                first_impulse: 0.2,
                impulses_per_sec: 70.0,
                impulse: 0.4,
                rumble: 0.25,
                pitch: 1.2,
                ..impact
            },
            CueKind::Groan => {
                let seconds = seconds.clamp(0.4, 4.0);
                Self {
                    swell_secs: 0.6 * seconds,
                    fade_secs: 0.4 * seconds + 0.5,
                    first_impulse: 0.0,
                    impulses_per_sec: 42.0,
                    impulse: 0.5,
                    creaks: true,
                    rumble: 0.3,
                    pitch: 0.45,
                }
            }
            CueKind::Collapse => Self {
                swell_secs: 0.35,
                fade_secs: 2.0 + 0.7 * size.sqrt(),
                first_impulse: 0.4,
                impulses_per_sec: 45.0,
                impulse: 0.3,
                rumble: 1.5,
                pitch: 0.55,
                ..impact
            },
            _ => impact,
        }
    }
}
