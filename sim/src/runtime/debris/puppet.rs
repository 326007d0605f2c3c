//! Islands that a recording moves. Nothing looks after them until they are laid down.

use super::checks::Timer;
use super::footing::Footing;
use super::island::{self, Island};
use super::mass::Mass;
use super::overlap::Solidity;
use super::{Debris, DebrisState, IslandId, Pool, Trigger, rest};
use crate::data::id::PieceId;
use crate::data::math::{Aabb, Pose, Vec3};
use crate::rules::building::{BuildingId, Holder};
use crate::runtime::physics::{Motion, Physics};
use crate::runtime::site::Site;
use rapier3d::prelude::{RigidBodyHandle, RigidBodyType};

/// Marks one that has not been placed yet, so that its first move gives it no speed.
const UNPLACED: u64 = u64::MAX;

pub(crate) fn create(site: &mut Site, building: BuildingId, pieces: &[PieceId]) -> IslandId {
    let instance = &mut site.buildings[building];
    let (mass, frame) = (Mass::of(instance, pieces), (instance.pose, Motion::default()));
    let island = Island::new(building, instance, pieces.iter().copied().collect(), &mass, frame, site.step);
    let island = Island { state: DebrisState::Scripted, trigger: Trigger::Recorded, looked_at: UNPLACED, ..island };
    let id = site.debris.islands.insert(island);
    site.debris.counts[DebrisState::Scripted as usize] += 1;
    site.debris.piles.add(id, &site.debris.islands[id]);
    pieces.iter().for_each(|&piece| instance.state.pieces[piece].holder = Holder::Island(id));
    id
}

/// Forgets the pieces that it no longer holds, and the island itself with the last. Its body is the caller's to remove.
pub(crate) fn thin(site: &mut Site, id: IslandId) -> Option<RigidBodyHandle> {
    let debris = &mut site.debris;
    let island = &mut debris.islands[id];
    let (instance, body) = (&site.buildings[island.building], island.body.take());
    island.pieces.retain(|&piece| instance.holder(piece) == Holder::Island(id));
    if island.pieces.is_empty() {
        debris.counts[DebrisState::Scripted as usize] -= 1;
        debris.piles.of(island.building).members.remove_item(&id);
        debris.islands.remove(id);
    }
    body
}

fn place(site: &mut Site, id: IslandId, pose: Pose, step_secs: f32) {
    let island = &mut site.debris.islands[id];
    let centre = pose.transform_point(island.origin);
    let turn = pose.rotation * island.pose.rotation.inverse();
    let rate = if std::mem::replace(&mut island.looked_at, site.step) == UNPLACED { 0.0 } else { 1.0 / step_secs };
    let (linear, angular) = ((centre - island.motion.centre) * rate, turn.xyz() * (2.0 * turn.w.signum() * rate));
    (island.pose, island.motion) = (pose, Motion { centre, linear, angular });
    island.report(&site.buildings[island.building], &mut site.report);
    site.debris.piles.reach(island.building, &island.bounds());
}

/// For a capture, which has no physics world. The island only looks as if it were in these states.
pub(crate) fn show(
    site: &mut Site,
    id: IslandId,
    (pose, step_secs): (Pose, f32),
    states: (DebrisState, Trigger, Option<Pool>),
) {
    let island = &mut site.debris.islands[id];
    (island.state, island.trigger, island.pool) = states;
    place(site, id, pose, step_secs);
}

/// Has its kinematic body reach `pose` in the coming step.
pub(crate) fn steer(site: &mut Site, physics: &mut Physics, id: IslandId, pose: Pose) {
    let island = &mut site.debris.islands[id];
    if physics.body(island.body).is_none() {
        let mass = Mass::of(&site.buildings[island.building], &island.pieces);
        (island.origin, island.radius, island.mass) = (mass.centre, mass.radius, mass.kilograms);
        island.looked_at = UNPLACED;
        place(site, id, pose, physics.step_secs());
        island::embody(site, physics, id, &mass, RigidBodyType::KinematicPositionBased);
    } else if island.pose != pose {
        place(site, id, pose, physics.step_secs());
        let island = &site.debris.islands[id];
        physics.change_body(island.body, |body| body.set_next_kinematic_position(island.body_pose()));
    } else {
        (island.motion.linear, island.motion.angular) = (Vec3::ZERO, Vec3::ZERO);
    }
}

/// Makes rubble of it, where it is.
pub(crate) fn lay_down(site: &mut Site, physics: &mut Physics, id: IslandId, is_wedged: bool) {
    steer(site, physics, id, site.debris.islands[id].pose);
    let debris = &mut site.debris;
    let island = &mut debris.islands[id];
    let lifecycle = &site.buildings[island.building].lifecycle;
    island.timer = Timer::start(&mut debris.timers, lifecycle, island.body_pose(), site.step, physics);
    island.solidity = if is_wedged { Solidity::Never } else { Solidity::Always };
    debris.has_had_overlaps |= is_wedged;
    physics.change_body(island.body, |body| body.set_body_type(RigidBodyType::Fixed, false));
    rest::settle(site, physics, id, Trigger::Recorded);

    let island = &mut site.debris.islands[id];
    let feet = island.bed.map(|bed| Aabb::new(bed.bounds.mins, bed.bounds.maxs.with_y(island.motion.centre.y)));
    // What the recording itself has taken away is no reason to fall.
    island.footing = Footing::guessed(feet, None).heeding_from(site.step + 1);
    site.debris.pending.push(id);
    island::enter(site, id, DebrisState::Frozen, Trigger::Recorded);
}

/// For one that has been laid down in the air. Without a body to give it, it waits for one.
pub(crate) fn let_fly(site: &mut Site, physics: &mut Physics, id: IslandId, [linear, angular]: [Vec3; 2]) {
    if rest::thaw(site, physics, id, Trigger::Recorded) {
        let island = &mut site.debris.islands[id];
        island.carried = linear.clamp_length_max(crate::data::limits::MAX_SPEED);
        island.set_velocity(
            physics,
            island.carried,
            angular.clamp_length_max(100.0),
            site.settings.budgets.launch_speed,
        );
    } else {
        site.debris.disturbances.thawing.push(id);
    }
}

/// It is not rubble yet, and would not stay where it is without a body.
pub(crate) fn is_flying(island: &Island) -> bool {
    let is_loose = matches!(island.state, DebrisState::Dropping | DebrisState::Scripted);
    is_loose || (island.pool.is_some() && island.timer.settled.is_none() && island.state != DebrisState::Asleep)
}

pub(crate) fn is_wedged(island: &Island) -> bool {
    island.solidity != Solidity::Always
}

pub(crate) fn clear(debris: &mut Debris, building: BuildingId) {
    debris.piles.of(building).members.clear();
    debris.islands.retain(|_, island| island.building != building);
}
