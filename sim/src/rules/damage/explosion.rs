//! What a blast does: dust at its core, loose pieces out to its radius, and cracks beyond.

use super::chunks;
use super::chunks::ChunkDamage;
use crate::data::design::Hardness;
use crate::data::design::damage::Blast;
use crate::data::geometry::Solid;
use crate::data::id::ChunkId;
use crate::data::math::{Aabb, around, squared};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::commands::{Clearance, FractureCommand};

/// Cracks end at this many radii.
const CRACKS_TO: f32 = 1.5;
/// The damage just outside the radius, as a share of full health.
const CRACK_DAMAGE: f32 = 0.6;
/// The most damage to a clump that keeps some of its voxels. It is little, so that many blasts can carve it.
const CARVED_DAMAGE: f32 = 0.1;

/// A blast whose centre is in the intact building's space.
#[derive(Clone, Copy, Debug)]
pub struct Explosion(pub Blast);

pub struct ExplosionDamage {
    /// The damaged chunks, in order.
    pub chunks: Vec<ChunkDamage>,
    /// The clumps that go on standing, and lose some of their voxels.
    pub carved: Vec<ChunkId>,
    /// The kinetic energy that the blast gives to what it breaks.
    pub joules: f32,
}

/// The radius of a blast in the material that it reaches farthest in.
pub fn widest_radius(blast: &Blast) -> f32 {
    let radii = [Hardness::Soft, Hardness::Medium, Hardness::Hard].map(|hardness| blast.radius_for(hardness));
    radii.into_iter().fold(0.0, f32::max)
}

/// The box outside which a blast damages nothing.
pub fn damage_bounds(blast: &Blast) -> Aabb {
    around(blast.at, widest_radius(blast) * CRACKS_TO)
}

impl Explosion {
    pub fn damage(&self, instance: &Instance, holder: Holder) -> ExplosionDamage {
        let bounds = damage_bounds(&self.0);
        let near = instance.archetype.chunks_near(&bounds).filter(|&chunk| instance.holder(chunk) == holder);
        let mut chunks: Vec<ChunkDamage> = near.filter_map(|chunk| self.damage_to(instance, chunk)).collect();
        chunks.sort_unstable_by_key(|hit| hit.chunk);

        let mut carved = Vec::new();
        let mut carved_mass = 0.0;
        if holder == Holder::Standing {
            for hit in &mut chunks {
                if let Some(mass) = self.spare_clump(instance, hit) {
                    carved.push(hit.chunk);
                    carved_mass += mass;
                }
            }
        }
        let mass_of =
            |chunk: ChunkId| instance.archetype.chunks()[chunk].solid.volume * instance.material(chunk).density;
        let broken_mass: f32 = chunks.iter().filter(|hit| hit.damage >= 1.0).map(|hit| mass_of(hit.chunk)).sum();
        ExplosionDamage { chunks, carved, joules: (broken_mass + carved_mass) * squared(self.0.push) / 2.0 }
    }

    /// The core, in which no fragment survives.
    pub fn clearance(&self) -> Clearance {
        Clearance::Spheres(vec![(self.0.at, self.0.radius_for(Hardness::Hard) * self.0.core)])
    }

    /// Whether the blast takes a voxel out of its clump.
    pub fn takes(&self, instance: &Instance, clump: ChunkId, voxel: &Solid) -> bool {
        voxel.centre.distance(self.0.at) < self.radius_in(instance, clump)
    }

    /// Whether the blast turns a voxel to dust.
    pub fn pulverizes(&self, instance: &Instance, clump: ChunkId, voxel: &Solid) -> bool {
        voxel.centre.distance(self.0.at) < self.radius_in(instance, clump) * self.0.core
    }

    fn radius_in(&self, instance: &Instance, chunk: ChunkId) -> f32 {
        self.0.radius_for(instance.material(chunk).hardness)
    }

    fn damage_to(&self, instance: &Instance, chunk: ChunkId) -> Option<ChunkDamage> {
        let (at, baked) = (self.0.at, &instance.archetype.chunks()[chunk]);
        let radius = self.radius_in(instance, chunk);
        let to_centre = baked.solid.centre.distance(at);
        let to_surface = baked.solid.distance_to_point(at);
        // A chunk much larger than the blast counts from its surface, and loses only fragments to the core.
        let distance = if baked.is_pane() { to_surface } else { to_centre.min(to_surface + radius * 0.5) };
        let damage =
            if distance <= radius { 1.0 } else { CRACK_DAMAGE * (CRACKS_TO - distance / radius) / (CRACKS_TO - 1.0) };
        let core = radius * self.0.core;
        let is_struck = to_surface < core;
        let is_small = || baked.solid.hull.vertices().iter().all(|corner| corner.distance(at) < radius);
        let destruction = if to_centre < core && is_small() {
            Some(FractureCommand::Pulverize(chunk))
        } else {
            (is_struck || baked.is_pane()).then_some(FractureCommand::Shatter { chunk, at })
        };
        let is_damaged = damage > 0.0 && !instance.material(chunk).is_unbreakable();
        is_damaged.then_some(ChunkDamage { chunk, damage, is_struck, crumbles: is_struck, destruction })
    }

    /// Lessens the damage to a clump, which breaks only if the blast takes all of its voxels.
    /// Returns the mass that it loses, if it is carved.
    fn spare_clump(&self, instance: &Instance, hit: &mut ChunkDamage) -> Option<f32> {
        let (clump, voxels) = (hit.chunk, instance.voxels(hit.chunk));
        let count = voxels.clone().count();
        if count == 0 {
            return None;
        }
        let taken = voxels.filter(|voxel| self.takes(instance, clump, voxel));
        if taken.clone().count() == count {
            hit.damage = 1.0;
            return None;
        }
        hit.damage = hit.damage.min(CARVED_DAMAGE);
        let volume: f32 = taken.map(|voxel| voxel.volume).sum();
        let is_carved = volume > 0.0 && !chunks::breaks(instance, clump, hit.damage);
        is_carved.then(|| volume * instance.material(clump).density)
    }
}
