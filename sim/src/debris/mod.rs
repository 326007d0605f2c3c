//! Loose pieces: one rigid body for each island, from fixed pools.

pub(crate) mod blocks;
mod island;
pub(crate) mod lifecycle;
mod mass;
mod pool;
mod shatter;
mod split;

pub(crate) use island::{Island, IslandId, Rest, launch_speed, remove};
pub use pool::Pool;
pub(crate) use pool::Pools;
pub(crate) use split::{Doom, Wreckage, split};

use crate::math::{Aabb, grown};
use rapier3d::parry::bounding_volume::BoundingVolume;
use slotmap::SlotMap;

/// What rests within this many metres of a support that goes is woken.
const RESTING_GAP: f32 = 0.05;

#[derive(Clone, Default)]
pub(crate) struct Debris {
    pub islands: SlotMap<IslandId, Island>,
    pub pools: Pools,
    /// Places where something that others may rest on has gone.
    disturbed: Vec<Aabb>,
    /// Rubble that should be moving, and waits for a body.
    thawing: Vec<IslandId>,
}

impl Debris {
    pub fn disturb(&mut self, bounds: Aabb) {
        let bounds = grown(bounds, RESTING_GAP);
        match self.disturbed.last_mut() {
            // Chunks come in rows, so one query serves many.
            Some(last) if last.merged(&bounds).volume() <= (last.volume() + bounds.volume()) * 1.5 => {
                last.merge(&bounds)
            }
            _ => self.disturbed.push(bounds),
        }
    }
}
