//! Damage that takes no time: rays, sweeps and removal.

use super::strike::Strike;
use super::throw::Throw;
use crate::data::design::Region;
use crate::data::design::damage::{Ray, Sweep};
use crate::data::event::Instigator;
use crate::data::id::{ChunkId, IslandId};
use crate::data::limits::MAX_COORDINATE_METRES;
use crate::data::math::{Aabb, Vec3, grown, nearest_on_segment, squared};
use crate::data::state::Trigger;
use crate::rules::building::Instance;
use crate::rules::building::causes::{Reason, Striker};
use crate::rules::building::state::Holder;
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};
use crate::rules::damage::impact::Impact;
use crate::runtime::debris::{Debris, lifecycle, rest};
use crate::runtime::physics::Physics;
use crate::runtime::world::{Attacker, World};
use crate::runtime::{cosmetic, fracture, probe, standing};

/// The size of a hit at one point, in metres.
pub const POINT_RADIUS: f32 = 0.01;
/// A ray throws debris as a shot of this speed would, in m/s.
const RAY_SPEED: f32 = 12.0;
const MOST_SWEEP_STRIDES: f32 = 1000.0;

pub fn cast_ray(debris: &mut Debris, world: &mut World, physics: &mut Physics, ray: &Ray, by: Option<Instigator>) {
    let direction = (ray.toward - ray.from).normalize();
    let path = direction * MAX_COORDINATE_METRES;
    let groups = world.settings.projectile_groups;
    let is_solid = |hit: &probe::CastHit| world.colliders.groups(hit.group).test(groups);
    let Some(hit) = probe::first(debris, &world.buildings, ray.from, path, 0.0, is_solid) else { return };
    if probe::is_blocked(world, physics, (ray.from, hit.at - ray.from, 0.0), groups, None) {
        return;
    }
    let attacker = Attacker { striker: Striker::Ray, by };
    let strike = Strike { group: hit.group, attacker, at: hit.at, joules: ray.energy };
    let Some((pose, _)) = debris.frame_of(&world.buildings, hit.group) else { return };
    let at = pose.inverse_transform_point(hit.at);
    let impact = Impact { from: at, to: at, radius: POINT_RADIUS, joules: ray.energy, is_sharp: true };
    let damaged = impact.damage(&world.buildings[hit.group.building], hit.group.holder);
    let mut thrown = Vec::new();
    if damaged.iter().any(|hit| hit.is_struck) {
        thrown = strike.pierce(debris, world, physics, (impact, damaged), Clearance::None);
    }
    match hit.group.holder {
        Holder::Island(id) => thrown.extend(rest::thaw(debris, world, physics, id, Trigger::Struck).then_some(id)),
        _ => world.add_energy(hit.group.building, attacker, ray.energy),
    }
    let (from, to, joules) = (hit.at, hit.at, ray.energy);
    Throw {
        from,
        to,
        direction,
        radius: 0.5,
        speed: RAY_SPEED,
        joules,
        momentum: 2.0 * joules / RAY_SPEED,
        is_through_hole: false,
    }
    .apply(debris, world, physics, &thrown);
}

pub fn sweep_capsule(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    sweep: &Sweep,
    by: Option<Instigator>,
) {
    let attacker = Attacker { striker: Striker::Sweep, by };
    let strides = (sweep.by.length() / sweep.radius).ceil().clamp(1.0, MOST_SWEEP_STRIDES);
    let direction = sweep.by.normalize();
    let mut joules = sweep.mass * squared(sweep.speed) / 2.0;
    let mut thrown: Vec<IslandId> = Vec::new();
    for stride in 0..=strides as u32 {
        let ends = sweep.ends.map(|end| end + sweep.by * (stride as f32 / strides));
        let bounds = grown(Aabb::from_points(ends), sweep.radius);
        for group in debris.groups_near(&world.buildings, &bounds).collect::<Vec<_>>() {
            if matches!(group.holder, Holder::Island(id) if thrown.contains(&id)) {
                continue;
            }
            let strike = Strike { group, attacker, at: ends[0].midpoint(ends[1]), joules };
            let (result, mut freed) = strike.along(debris, world, physics, ends, sweep.radius);
            if let Holder::Island(id) = group.holder {
                let is_touched = debris.islands.get(id).is_some_and(|island| {
                    let centre = island.motion.centre;
                    centre.distance(nearest_on_segment(ends[0], ends[1], centre)) < sweep.radius + island.radius / 2.0
                });
                freed.extend((is_touched && rest::thaw(debris, world, physics, id, Trigger::Struck)).then_some(id));
            }

            // It pays for each break, and for bringing what it struck up to its own speed.
            let speed = (2.0 * joules / sweep.mass).sqrt();
            let struck = result.mass.max(freed.len() as f32);
            let left = (joules - result.joules).max(0.0) * sweep.mass / (sweep.mass + struck);
            if group.holder == Holder::Standing && result.joules > 0.0 {
                world.add_energy(group.building, attacker, joules - left);
            }
            let (from, to, radius) = (ends[0], ends[1], sweep.radius * 3.0);
            Throw { from, to, direction, radius, speed, joules, momentum: sweep.mass * speed, is_through_hole: false }
                .apply(debris, world, physics, &freed);
            thrown.append(&mut freed);
            joules = left;
            if group.holder == Holder::Standing && still_touches(&world.buildings[group.building], ends, sweep.radius) {
                return;
            }
        }
    }
}

/// Whether something that stands, and is not just waiting to fall, stops the capsule.
fn still_touches(instance: &Instance, ends: [Vec3; 2], radius: f32) -> bool {
    let [from, to] = ends.map(|end| instance.pose.inverse_transform_point(end));
    instance.archetype.chunks_along(from, to, radius).any(|chunk| {
        instance.holder(chunk) == Holder::Standing
            && !(instance.is_active() && instance.state.support.waiting_since(&[chunk]).is_some())
            && instance.matter(chunk.into()).any(|piece| instance.solid(piece).distance_to_segment(from, to) < radius)
    })
}

pub fn remove_region(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    region: &Region,
    by: Option<Instigator>,
) {
    cosmetic::end_within(world, region);
    for group in debris.groups_near(&world.buildings, &region.bounds()).collect::<Vec<_>>() {
        let Some((pose, _)) = debris.frame_of(&world.buildings, group) else { continue };
        let instance = &world.buildings[group.building];
        let is_taken = |piece| {
            !instance.is_protected(instance.chunk_of(piece))
                && region.contains(pose.transform_point(instance.solid(piece).centre))
        };
        let chunks: Vec<ChunkId> = match group.holder {
            Holder::Island(id) if debris.islands[id].pieces.iter().all(|&piece| is_taken(piece)) => {
                lifecycle::end(debris, world, physics, id);
                continue;
            }
            holder => {
                let bounds = region.bounds().transform_by(&pose.inverse());
                let near = instance.archetype.chunks_near(&bounds);
                near.filter(|&chunk| instance.holder(chunk) == holder && is_taken(chunk.into())).collect()
            }
        };
        if !chunks.is_empty() {
            standing::activate(debris, world, physics, group.building);
            world.buildings[group.building].state.hooks.set_instigator(group.holder, by);
            let removal = Reason::Hit { by: Striker::Remove, at: region.bounds().center(), joules: 0.0 };
            let mut batch = FractureBatch::blaming(removal, None);
            batch.commands.extend(chunks.into_iter().map(FractureCommand::Pulverize));
            fracture::apply(debris, world, physics, group, batch);
        }
    }
}
