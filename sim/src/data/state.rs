//! The states that pieces, islands, bonds and buildings can be in.

use crate::data::design::Budgets;

/// What a loose island is in the physics world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DebrisState {
    /// A dynamic body that is awake.
    Moving,
    /// A dynamic body that is asleep. It keeps its place in a pool.
    Asleep,
    /// Nothing: it follows a path to its place in the rubble.
    Dropping,
    /// A fixed body.
    Frozen,
    /// A disabled body.
    Disabled,
    /// A disabled body, for which a proxy stands in.
    Proxy,
    /// A part of its building's one rubble collider.
    Merged,
    /// A kinematic body that a set piece moves.
    Scripted,
    /// Nothing: it is cosmetic debris, which follows a path to a heap and lies there.
    Cosmetic,
    /// Nothing: it is cosmetic debris that a solver on the graphics card moves.
    Gpu,
}

impl DebrisState {
    /// Every state, in the order of a life.
    pub const ALL: &[Self] = &[
        Self::Moving,
        Self::Asleep,
        Self::Dropping,
        Self::Frozen,
        Self::Disabled,
        Self::Proxy,
        Self::Merged,
        Self::Scripted,
        Self::Cosmetic,
        Self::Gpu,
    ];
}

/// Why a loose island came to be in its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Trigger {
    /// It has just broken off.
    Broke,
    /// It was calm for `calm_checks` checks in a row.
    Calm,
    /// It still spun or rattled in one place when its `most_rechecks` ran out.
    Spinning,
    /// It was supported when its `most_rechecks` ran out.
    OutOfChecks,
    /// rapier put it to sleep.
    EngineSleep,
    /// It settled within `least_move` of where it stood.
    BarelyMoved,
    /// Its pool was full.
    PoolFull,
    /// Its building is at LOD2.
    FarAway,
    /// The game asked for everything that rests to settle.
    Ordered,
    /// It had been settled for as long as its lifecycle asks.
    Timer,
    /// Its proxy's time was up.
    ProxyExpired,
    /// Something touched it, or what it touched changed.
    Touched,
    /// A blast, a shot or a tool reached it.
    Struck,
    /// What it lay on went.
    SupportLost,
    /// A set piece or a save put it there.
    Recorded,
}

impl std::fmt::Display for Trigger {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Broke => "broke off",
            Self::Calm => "calm checks",
            Self::Spinning => "spun in place",
            Self::OutOfChecks => "out of checks",
            Self::EngineSleep => "engine's sleep",
            Self::BarelyMoved => "barely moved",
            Self::PoolFull => "pool full",
            Self::FarAway => "far away",
            Self::Ordered => "told to settle",
            Self::Timer => "settled long enough",
            Self::ProxyExpired => "proxy expired",
            Self::Touched => "touched",
            Self::Struck => "struck",
            Self::SupportLost => "support lost",
            Self::Recorded => "recorded so",
        })
    }
}

/// What a piece is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceState {
    /// Fixed where it was built.
    Standing,
    /// Part of a body that is awake, or on its way down with none.
    Moving,
    /// Part of a body that is asleep, or rubble.
    Resting,
    /// Gone.
    Dust,
    /// Replaced by its fragments.
    Split,
}

/// One of the fixed pools that debris bodies come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pool {
    /// Bodies under the budgets' `large_volume`.
    Small,
    /// Walls, slabs and boulders.
    Large,
    /// Shards.
    Glass,
}

impl Pool {
    /// Every pool.
    pub const ALL: &[Self] = &Self::EACH;
    pub(crate) const EACH: [Self; 3] = [Self::Small, Self::Large, Self::Glass];

    /// How many bodies it has, were it the only one in use.
    pub fn capacity(self, budgets: &Budgets) -> u32 {
        let own = match self {
            Self::Small => budgets.small,
            Self::Large => budgets.large,
            Self::Glass => budgets.glass,
        };
        own.min(budgets.bodies)
    }
}

/// How much of a building's destruction is simulated. Damage to it counts the same at every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lod {
    /// LOD0: everything that comes loose is a body.
    Full,
    /// LOD1: it breaks into slabs with simple colliders. Anything smaller is cosmetic debris.
    Coarse,
    /// LOD2: slabs drop into a heap with no bodies, and enough energy fells it all.
    Far,
}

impl Lod {
    /// From the nearest to the farthest.
    pub const ALL: [Self; 3] = [Self::Full, Self::Coarse, Self::Far];
}

/// A way in which a bond can fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overload {
    /// It is crushed.
    #[default]
    Compression,
    /// It is pulled or bent open.
    Tension,
    /// It slides or is twisted off.
    Shear,
}
