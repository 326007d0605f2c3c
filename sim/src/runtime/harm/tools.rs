//! Damage that takes no time: rays, sweeps and removal.

use super::blow::{self, Blow, Toll};
use super::kick::Kick;
use super::probe;
use crate::data::design::Region;
use crate::data::design::damage::{Ray, Sweep};
use crate::data::id::ChunkId;
use crate::data::limits::MAX_COORDINATE_METRES;
use crate::data::math::{Aabb, Vec3, grown, nearest_on_segment, squared};
use crate::data::memory::List;
use crate::rules::building::{self, EnergySource, Group, Holder, Reason, Striker};
use crate::runtime::debris::{Doom, IslandId, Trigger, Wreckage, lifecycle, split, thaw};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// The size of a hit at one point, in metres.
pub(super) const POINT_RADIUS: f32 = 0.01;
/// A ray throws debris as a shot of this speed would, in m/s.
const RAY_SPEED: f32 = 12.0;
const MOST_SWEEP_STRIDES: f32 = 1000.0;

/// Strikes a group along a capsule in the world's space.
pub(super) fn strike(
    site: &mut Site,
    physics: &mut Physics,
    group: Group,
    ends: [Vec3; 2],
    radius: f32,
    joules: f32,
) -> (Toll, List<IslandId>) {
    let Some((pose, _)) = site.frame_of(group) else { return Default::default() };
    let [from, to] = ends.map(|end| pose.inverse_transform_point(end));
    let wounds =
        Blow { from, to, radius, joules, is_sharp: true }.wounds(&site.buildings[group.building], group.holder);
    if !wounds.iter().any(|wound| wound.is_struck) {
        return Default::default();
    }
    let mut doomed = List::new();
    let toll = blow::inflict(site, physics, group, &wounds, (ends[0].midpoint(ends[1]), joules), &mut doomed);
    (toll, split(site, physics, group, Wreckage { doomed, in_the_way: None }))
}

pub fn ray(site: &mut Site, physics: &mut Physics, ray: &Ray) {
    let direction = (ray.toward - ray.from).normalize();
    let path = direction * MAX_COORDINATE_METRES;
    let Some(meeting) = probe::first(site, ray.from, path, 0.0, |_| true) else { return };
    if probe::is_blocked(site, physics, ray.from, meeting.at - ray.from, 0.0, None) {
        return;
    }
    let (_, mut thrown) = strike(site, physics, meeting.group, [meeting.at; 2], POINT_RADIUS, ray.energy);
    match meeting.group.holder {
        Holder::Island(id) => thrown.extend(thaw(site, physics, id, Trigger::Struck).then_some(id)),
        _ => site.add_energy(meeting.group.building, EnergySource::Tools, ray.energy),
    }
    let (from, to, joules) = (meeting.at, meeting.at, ray.energy);
    Kick { from, to, direction, radius: 0.5, speed: RAY_SPEED, joules, momentum: 2.0 * joules / RAY_SPEED }
        .apply(site, physics, &thrown);
}

pub fn sweep(site: &mut Site, physics: &mut Physics, sweep: &Sweep) {
    let strides = (sweep.by.length() / sweep.radius).ceil().clamp(1.0, MOST_SWEEP_STRIDES);
    let direction = sweep.by.normalize();
    let mut joules = sweep.mass * squared(sweep.speed) / 2.0;
    let mut thrown: List<IslandId> = List::new();
    for stride in 0..=strides as u32 {
        let ends = sweep.ends.map(|end| end + sweep.by * (stride as f32 / strides));
        for group in site.groups_near(&grown(Aabb::from_points(ends), sweep.radius)) {
            if matches!(group.holder, Holder::Island(id) if thrown.contains(&id)) {
                continue;
            }
            let (toll, mut freed) = strike(site, physics, group, ends, sweep.radius, joules);
            if let Holder::Island(id) = group.holder {
                let is_touched = site.debris.islands.get(id).is_some_and(|island| {
                    let centre = island.motion.centre;
                    centre.distance(nearest_on_segment(ends[0], ends[1], centre)) < sweep.radius + island.radius / 2.0
                });
                freed.extend((is_touched && thaw(site, physics, id, Trigger::Struck)).then_some(id));
            }

            // It pays for each break, and for bringing what it struck up to its own speed.
            let speed = (2.0 * joules / sweep.mass).sqrt();
            let struck = toll.mass.max(freed.len() as f32);
            let left = (joules - toll.joules).max(0.0) * sweep.mass / (sweep.mass + struck);
            if group.holder == Holder::Standing && toll.joules > 0.0 {
                site.add_energy(group.building, EnergySource::Tools, joules - left);
            }
            let (from, to, radius) = (ends[0], ends[1], sweep.radius * 3.0);
            Kick { from, to, direction, radius, speed, joules, momentum: sweep.mass * speed }
                .apply(site, physics, &freed);
            thrown.append(&mut freed);
            joules = left;
            if group.holder == Holder::Standing && still_touches(site, group, ends, sweep.radius) {
                return;
            }
        }
    }
}

/// Whether something that stands, and is not just waiting to fall, stops the capsule.
fn still_touches(site: &Site, group: Group, ends: [Vec3; 2], radius: f32) -> bool {
    let instance = &site.buildings[group.building];
    let [from, to] = ends.map(|end| instance.pose.inverse_transform_point(end));
    instance.archetype.chunks_along(from, to, radius).any(|chunk| {
        instance.holder(chunk) == Holder::Standing
            && !(instance.is_awake() && instance.state.support.waiting_since(&[chunk]).is_some())
            && instance.matter(chunk.into()).any(|piece| instance.solid(piece).distance_to_segment(from, to) < radius)
    })
}

pub fn remove(site: &mut Site, physics: &mut Physics, region: &Region) {
    for group in site.groups_near(&region.bounds()) {
        let Some((pose, _)) = site.frame_of(group) else { continue };
        let instance = &site.buildings[group.building];
        let is_taken = |piece| {
            !instance.is_protected(instance.chunk_of(piece))
                && region.contains(pose.transform_point(instance.solid(piece).centre))
        };
        let chunks: List<ChunkId> = match group.holder {
            Holder::Island(id) if site.debris.islands[id].pieces.iter().all(|&piece| is_taken(piece)) => {
                lifecycle::end(site, physics, id);
                continue;
            }
            holder => {
                let bounds = region.bounds().transform_by(&pose.inverse());
                let near = instance.archetype.chunks_near(&bounds);
                near.filter(|&chunk| instance.holder(chunk) == holder && is_taken(chunk.into())).collect()
            }
        };
        if !chunks.is_empty() {
            building::wake(site, physics, group.building);
            site.accuse(group);
            let removal = Reason::Hit { by: Striker::Remove, at: region.bounds().center(), joules: 0.0 };
            site.buildings[group.building].state.causes.blame(site.step, removal, None);
            let doomed = chunks.into_iter().map(|chunk| (chunk, Doom::Dust)).collect();
            split(site, physics, group, Wreckage { doomed, in_the_way: None });
        }
    }
}
