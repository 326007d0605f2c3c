//! Energy that is put into a building along a capsule, and fades with distance.

use super::chunks::ChunkDamage;
use crate::data::design::Physical;
use crate::data::geometry::Solid;
use crate::data::id::ChunkId;
use crate::data::math::{Vec3, cube_root, nearest_on_segment, squared};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::commands::FractureCommand;

/// A chunk that is struck shatters at this many times its break energy, and one that is only near at that many.
const SHATTERS_STRUCK: f32 = 2.0;
const SHATTERS_NEAR: f32 = 10.0;
/// At this many times its break energy, a chunk parts from all of its neighbours.
const CRUMBLES: f32 = 16.0;
/// Damage under this share of full health is not worth keeping.
const LEAST_DAMAGE: f32 = 0.02;

/// Its points are in the intact building's space.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub joules: f32,
    /// It can break chunks into fragments, and not only off their neighbours.
    pub is_sharp: bool,
}

fn reach_in(material: &Physical, joules: f32, strength: f32) -> f32 {
    let scratches = material.break_energy() * squared(material.damage_speed / material.break_speed).max(LEAST_DAMAGE);
    material.spread * (squared(cube_root(joules / (scratches * strength))) - 1.0).max(0.0).sqrt()
}

fn bond_strength(material: &Physical, holder: Holder) -> f32 {
    if holder == Holder::Standing { 1.0 } else { material.falling_bond_strength }
}

impl Impact {
    /// How far beyond the capsule it can do damage, if it can do any.
    fn reach(&self, instance: &Instance, holder: Holder) -> Option<f32> {
        let reach = |material: &Physical| {
            let strength = bond_strength(material, holder) * material.bond_strength.min(1.0);
            (material.damage(self.joules / strength) >= LEAST_DAMAGE).then(|| reach_in(material, self.joules, strength))
        };
        instance.tuned.materials.iter().filter_map(reach).reduce(f32::max)
    }

    /// The damage to the chunks that `holder` has, in their order.
    pub fn damage(&self, instance: &Instance, holder: Holder) -> Vec<ChunkDamage> {
        let Some(reach) = self.reach(instance, holder) else { return Vec::new() };
        let near = instance.archetype.chunks_along(self.from, self.to, self.radius + reach);
        let own = near.filter(|&chunk| instance.holder(chunk) == holder);
        let mut damaged: Vec<ChunkDamage> =
            own.filter_map(|chunk| self.damage_to(instance, holder, chunk, reach)).collect();
        damaged.sort_unstable_by_key(|hit| hit.chunk);
        damaged
    }

    /// Whether it takes a voxel out of a standing clump: one that it touches, or that it is strong enough to break off.
    pub fn takes(&self, instance: &Instance, clump: ChunkId, voxel: &Solid) -> bool {
        let (material, nearest) = (instance.material(clump), nearest_on_segment(self.from, self.to, voxel.centre));
        let beyond = (nearest.distance(voxel.centre) - self.radius).max(0.0);
        let is_touched =
            || beyond < cube_root(voxel.volume) && voxel.distance_to_segment(self.from, self.to) <= self.radius;
        !material.is_unbreakable()
            && (material.damage(self.joules_at(material, beyond) / material.bond_strength) >= 1.0 || is_touched())
    }

    /// The energy that is left this many metres beyond the capsule.
    fn joules_at(&self, material: &Physical, beyond: f32) -> f32 {
        let fade = 1.0 + squared(beyond / material.spread);
        self.joules / (fade * fade.sqrt())
    }

    fn damage_to(&self, instance: &Instance, holder: Holder, chunk: ChunkId, reach: f32) -> Option<ChunkDamage> {
        let baked = &instance.archetype.chunks()[chunk];
        let material = instance.material(chunk);
        let distance = if self.from == self.to {
            instance.archetype.distance_to(chunk, self.from, self.radius + reach)
        } else {
            baked.solid.distance_to_segment(self.from, self.to)
        };
        let beyond = (distance - self.radius).max(0.0);
        let joules = self.joules_at(material, beyond);
        let is_struck = beyond == 0.0;
        // A pane has no bonds within it to be weaker for falling.
        let falling = if baked.is_pane() { 1.0 } else { bond_strength(material, holder) };
        let damage = material.damage(joules / falling / if is_struck { 1.0 } else { material.bond_strength });
        let overkill = joules / material.break_energy();
        let shatters = self.is_sharp && overkill >= if is_struck { SHATTERS_STRUCK } else { SHATTERS_NEAR };
        let destruction = (shatters || baked.is_pane()).then_some(FractureCommand::Shatter { chunk, at: self.from });
        let crumbles = is_struck || overkill >= CRUMBLES;
        (damage >= LEAST_DAMAGE).then_some(ChunkDamage {
            chunk,
            damage,
            is_struck,
            crumbles,
            is_carved: false,
            destruction,
        })
    }
}
