//! Explosions: dust at the core, clumps in the shell, cracks beyond, and a push for all that is loose.

use super::blow::{self, Wound};
use crate::data::design::Hardness;
use crate::data::design::damage::Blast;
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, Id};
use crate::data::math::{Vec3, around, squared};
use crate::data::memory::List;
use crate::rules::building::{EnergySource, Group, Holder, Instance};
use crate::runtime::debris::{Bite, Doom, IslandId, Trigger, Wreckage, carve, split, thaw};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// In radii: where cracks end, and where the push has faded to nothing.
const CRACKS_TO: f32 = 1.5;
const PUSHES_TO: f32 = 2.0;
/// The harm just outside the radius, as a share of full health.
const CRACK_HARM: f32 = 0.6;
/// The most harm to a clump that keeps some of its voxels. It is little, so that many blasts can nibble at it.
const CARVED_HARM: f32 = 0.1;

pub fn detonate(site: &mut Site, physics: &mut Physics, blast: &Blast) {
    let widest = [Hardness::Soft, Hardness::Medium, Hardness::Hard].map(|hardness| blast.radius_for(hardness));
    let widest = widest.into_iter().fold(0.0, f32::max);
    let mut freed = List::new();
    for group in site.groups_near(&around(blast.at, widest * CRACKS_TO)) {
        freed.extend(break_up(site, physics, blast, group, widest));
    }
    freed.sort_unstable();
    for group in site.groups_near(&around(blast.at, (blast.radius * PUSHES_TO).max(widest))) {
        if let Holder::Island(id) = group.holder {
            push(site, physics, blast, id, freed.binary_search(&id).is_ok());
        }
    }
}

fn break_up(site: &mut Site, physics: &mut Physics, blast: &Blast, group: Group, widest: f32) -> List<IslandId> {
    let Some((pose, _)) = site.frame_of(group) else { return List::new() };
    let at = pose.inverse_transform_point(blast.at);
    let instance = &site.buildings[group.building];
    let archetype = instance.archetype.clone();
    let radii: List<f32> =
        instance.tuned.materials.iter().map(|material| blast.radius_for(material.hardness)).collect();
    let bounds = around(at, widest * CRACKS_TO);
    let near = instance.archetype.chunks_near(&bounds).filter(|&chunk| instance.holder(chunk) == group.holder);
    let mut wounds: List<Wound> = near.filter_map(|chunk| wound(instance, blast, at, chunk)).collect();
    wounds.sort_unstable_by_key(|wound| wound.chunk);

    let reaches = |chunk: ChunkId, voxel: &Solid, share: f32| {
        voxel.centre.distance(at) < radii[archetype.chunks()[chunk].material.index()] * share
    };
    let bite = Bite {
        takes: &|chunk, voxel| reaches(chunk, voxel, 1.0),
        is_dust: &|chunk, voxel| reaches(chunk, voxel, blast.core),
    };
    let (carved, carved_kilograms) =
        if group.holder == Holder::Standing { spare_voxels(instance, bite, &mut wounds) } else { (List::new(), 0.0) };

    let weight =
        |wound: &Wound| instance.archetype.chunks()[wound.chunk].solid.volume * instance.material(wound.chunk).density;
    let kilograms = wounds.iter().filter(|wound| wound.harm >= 1.0).map(weight).sum::<f32>() + carved_kilograms;
    let joules = kilograms * squared(blast.push) / 2.0;
    let mut doomed = List::new();
    blow::inflict(site, physics, group, &wounds, (blast.at, joules), &mut doomed);
    if wounds.is_empty() {
        return List::new();
    }
    if group.holder == Holder::Standing {
        site.add_energy(group.building, EnergySource::Blasts, joules);
    }
    let in_the_core = |solid: &Solid| solid.centre.distance(at) < blast.radius_for(Hardness::Hard) * blast.core;
    let mut born = carve(site, physics, group.building, &carved, bite);
    born.append(&mut split(site, physics, group, Wreckage { doomed, in_the_way: Some(&in_the_core) }));
    born
}

/// A clump lets go only if the blast takes all of its voxels. Returns those that lose some, and the mass of these.
fn spare_voxels(instance: &Instance, bite: Bite, wounds: &mut [Wound]) -> (List<ChunkId>, f32) {
    let (mut carved, mut kilograms) = (List::new(), 0.0);
    for wound in wounds.iter_mut().filter(|wound| instance.voxels(wound.chunk).next().is_some()) {
        let (clump, voxels) = (wound.chunk, instance.voxels(wound.chunk));
        let taken = voxels.clone().filter(|voxel| (bite.takes)(clump, voxel));
        if taken.clone().count() == voxels.count() {
            wound.harm = 1.0;
            continue;
        }
        wound.harm = wound.harm.min(CARVED_HARM);
        let volume: f32 = taken.map(|voxel| voxel.volume).sum();
        if volume > 0.0 && !blow::breaks(instance, clump, wound.harm) {
            carved.push(clump);
            kilograms += volume * instance.material(clump).density;
        }
    }
    (carved, kilograms)
}

fn wound(instance: &Instance, blast: &Blast, at: Vec3, chunk: ChunkId) -> Option<Wound> {
    let baked = &instance.archetype.chunks()[chunk];
    let radius = blast.radius_for(instance.material(chunk).hardness);
    let (to_centre, to_surface) = (baked.solid.centre.distance(at), baked.solid.distance_to_point(at));
    // A chunk much larger than the blast counts from its surface, and loses only fragments to the core.
    let distance = if baked.is_pane() { to_surface } else { to_centre.min(to_surface + radius * 0.5) };
    let harm = if distance <= radius { 1.0 } else { CRACK_HARM * (CRACKS_TO - distance / radius) / (CRACKS_TO - 1.0) };
    let core = radius * blast.core;
    let is_struck = to_surface < core;
    let is_small = || baked.solid.hull.vertices().iter().all(|corner| corner.distance(at) < radius);
    let doom = if to_centre < core && is_small() {
        Some(Doom::Dust)
    } else {
        (is_struck || baked.is_pane()).then_some(Doom::Shatter { at })
    };
    (harm > 0.0 && !instance.material(chunk).is_unbreakable()).then_some(Wound {
        chunk,
        harm,
        crumbles: is_struck,
        doom,
        is_struck,
    })
}

fn push(site: &mut Site, physics: &mut Physics, blast: &Blast, id: IslandId, was_freed: bool) {
    let Some(island) = site.debris.islands.get(id) else { return };
    let instance = &site.buildings[island.building];
    let radius = blast.radius.max(blast.radius_for(instance.material(island.pieces[0]).hardness));
    let offset = island.motion.centre - blast.at;
    let speed = blast.push * ((PUSHES_TO - offset.length() / radius) / (PUSHES_TO - 1.0)).min(1.0);
    // A wall that the blast only cut loose is not thrown like the clumps around the charge.
    if speed <= 0.0 || island.radius > radius * PUSHES_TO || !thaw(site, physics, id, Trigger::Struck) {
        return;
    }

    let island = &mut site.debris.islands[id];
    let instance = &site.buildings[island.building];
    let scatter = site.random.in_unit_ball();
    let mut direction = offset.normalize_or(Vec3::Y) + scatter * 0.2;
    if was_freed {
        // Straight away from a charge in the wall is into the rest of the wall. Its faces are the way out.
        let face = island.pose.rotation * instance.archetype.through(instance.chunk_of(island.pieces[0]));
        direction += face * (1.5 * face.dot(direction).signum());
    }
    let spin = site.random.in_unit_ball() * (speed.min(18.0) * 0.25 / island.radius).min(9.0);
    island.push(physics, direction.normalize_or(Vec3::Y) * speed, spin, site.settings.budgets.launch_speed);
}
