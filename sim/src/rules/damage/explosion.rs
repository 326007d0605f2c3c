//! What a blast does: dust at its core, loose pieces out to its radius, and cracks beyond.

use super::chunks::ChunkDamage;
use super::{chunks, voxels};
use crate::data::design::Hardness;
use crate::data::design::damage::Blast;
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, PartId};
use crate::data::math::{Aabb, Vec3, around, squared};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::commands::{Clearance, FractureCommand};

/// Cracks end at this many radii.
pub const CRACKS_TO: f32 = 1.5;
/// The damage just outside the radius, as a share of full health.
const CRACK_DAMAGE: f32 = 0.6;

/// A line that runs through less than this share of a chunk's thickness only grazes it.
const GRAZING_SHARE: f32 = 0.1;
/// A chunk that reaches this share of the radius from its centre is judged by how much of it the blast covers.
const LARGE_SHARE: f32 = 0.5;
/// That volume is sampled at this many points along each axis.
const SAMPLES: u16 = 10;

/// A blast whose centre is in the intact building's space.
#[derive(Clone, Copy, Debug)]
pub struct Explosion(pub Blast);

pub struct ExplosionDamage {
    /// The damaged chunks, in order.
    pub chunks: Vec<ChunkDamage>,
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
    /// `is_exposed` says whether nothing shelters a chunk.
    pub fn damage(&self, instance: &Instance, holder: Holder, is_exposed: impl Fn(ChunkId) -> bool) -> ExplosionDamage {
        let bounds = damage_bounds(&self.0);
        let near = instance.archetype.chunks_near(&bounds).filter(|&chunk| instance.holder(chunk) == holder);
        let mut chunks: Vec<ChunkDamage> = near.filter_map(|chunk| self.damage_to(instance, chunk)).collect();
        chunks.retain(|hit| is_exposed(hit.chunk));
        chunks.sort_unstable_by_key(|hit| hit.chunk);

        let takes = |clump, voxel: &Solid| self.takes(instance, clump, voxel);
        let carved_mass =
            if holder == Holder::Standing { voxels::spare_clumps(instance, &mut chunks, takes) } else { 0.0 };
        let mass_of =
            |chunk: ChunkId| instance.archetype.chunks()[chunk].solid.volume * instance.material(chunk).density;
        let broken_mass: f32 = chunks.iter().filter(|hit| hit.damage >= 1.0).map(|hit| mass_of(hit.chunk)).sum();
        ExplosionDamage { chunks, joules: (broken_mass + carved_mass) * squared(self.0.push) / 2.0 }
    }

    /// Whether the way to a point leads through one of the chunks that `holder` has, and that the blast does not breach.
    ///
    /// The chunks of the part that is `aimed_at` do not count, because the shock runs through them.
    pub fn is_stopped(&self, instance: &Instance, holder: Holder, to: Vec3, aimed_at: Option<PartId>) -> bool {
        let (from, Some(way)) = (self.0.at, (to - self.0.at).try_normalize()) else { return false };
        let crosses = |solid: &Solid| {
            solid.hull.chord(from, way).is_some_and(|(entry, exit, _)| {
                exit.min(from.distance(to)) - entry.max(0.0) > solid.hull.thickness() * GRAZING_SHARE
            })
        };
        instance.archetype.chunks_along(from, to, 0.0).any(|chunk| {
            let baked = &instance.archetype.chunks()[chunk];
            if instance.holder(chunk) != holder || Some(baked.part) == aimed_at || !crosses(&baked.solid) {
                return false;
            }
            if instance.voxels(chunk).next().is_some() && !instance.material(chunk).is_unbreakable() {
                return instance.voxels(chunk).any(|voxel| crosses(voxel) && !self.takes(instance, chunk, voxel));
            }
            self.damage_to(instance, chunk).is_none_or(|hit| !chunks::breaks(instance, chunk, hit.damage))
        })
    }

    /// The core, in which no fragment survives.
    pub fn clearance(&self) -> Clearance {
        Clearance::Core { centre: self.0.at, radius: self.0.radius_for(Hardness::Hard) * self.0.core }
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
        let reach = baked.solid.hull.vertices().iter().map(|corner| corner.distance(baked.solid.centre));
        let reach = reach.fold(0.0, f32::max);
        let cracks = |distance: f32| CRACK_DAMAGE * ((CRACKS_TO - distance / radius) / (CRACKS_TO - 1.0)).min(1.0);
        let by_distance = |distance: f32| if distance <= radius { 1.0 } else { cracks(distance) };
        let damage = if baked.is_pane() {
            by_distance(to_surface)
        } else if instance.archetype.parts()[baked.part].is_voxels {
            by_distance(to_centre.min(to_surface + radius * LARGE_SHARE))
        } else if reach > radius * LARGE_SHARE && to_surface < radius {
            self.damage_by_volume(&baked.solid, reach, radius).max(cracks(to_centre))
        } else {
            by_distance(to_centre)
        };
        let core = radius * self.0.core;
        let is_struck = to_surface < core;
        let is_small = || baked.solid.hull.vertices().iter().all(|corner| corner.distance(at) < radius);
        let destruction = if to_centre < core && is_small() {
            Some(FractureCommand::Pulverize(chunk))
        } else {
            (is_struck || baked.is_pane()).then_some(FractureCommand::Shatter { chunk, at })
        };
        let is_damaged = damage > 0.0 && !instance.material(chunk).is_unbreakable();
        is_damaged.then_some(ChunkDamage {
            chunk,
            damage,
            is_struck,
            crumbles: is_struck,
            is_carved: false,
            destruction,
        })
    }

    /// A large chunk breaks once half of it is inside the radius, so that losses do not grow with the size of chunks.
    /// A slender one also breaks where the blast cuts through it.
    fn damage_by_volume(&self, solid: &Solid, reach: f32, radius: f32) -> f32 {
        let Some(shared) = solid.hull.bounds().intersection(&around(self.0.at, radius)) else { return 0.0 };
        let cell = shared.extents() / f32::from(SAMPLES);
        let is_covered = |index: &u16| {
            let place = [index % SAMPLES, index / SAMPLES % SAMPLES, index / SAMPLES / SAMPLES].map(f32::from);
            let point = shared.mins + (Vec3::from_array(place) + 0.5) * cell;
            point.distance(self.0.at) <= radius
                && solid.hull.faces().iter().all(|face| solid.hull.height_over(face, point) <= 0.0)
        };
        let covered = (0..SAMPLES.pow(3)).filter(is_covered).count() as f32 * cell.element_product();
        let section = solid.volume / (2.0 * reach);
        let is_slender = section / solid.hull.thickness() <= radius;
        let needed = if is_slender { (solid.volume / 2.0).min(section * radius) } else { solid.volume / 2.0 };
        if covered >= needed { 1.0 } else { CRACK_DAMAGE * covered / needed }
    }
}
