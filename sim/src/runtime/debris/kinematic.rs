//! Islands that a recording moves. Nothing looks after them until they are laid down.

use super::checks::Timer;
use super::island::Island;
use super::mass::Mass;
use super::overlap::Solidity;
use super::support_contacts::SupportContacts;
use super::{Debris, island, jam, remove_first, rest, sinking};
use crate::data::id::{BuildingId, IslandId, PieceId};
use crate::data::math::{Aabb, Pose, Vec3};
use crate::data::motion::Motion;
use crate::data::state::{DebrisState, Pool, Trigger};
use crate::data::time::Time;
use crate::rules::building::Buildings;
use crate::rules::building::state::Holder;
use crate::runtime::debris::body;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::prelude::{RigidBodyHandle, RigidBodyType};

/// Marks one that has not been placed yet, so that its first move gives it no speed.
const UNPLACED: Time = Time::NEVER;

pub fn create(
    debris: &mut Debris,
    buildings: &mut Buildings,
    now: Time,
    building: BuildingId,
    pieces: &[PieceId],
) -> IslandId {
    let instance = &mut buildings[building];
    instance.state.islands_made = instance.state.islands_made.wrapping_add(1);
    let (mass, frame) = (Mass::of(instance, pieces), (instance.pose, Motion::default()));
    let island = Island::new(building, instance, pieces.to_vec(), &mass, frame, now);
    let island = Island { state: DebrisState::Scripted, trigger: Trigger::Recorded, looked_at: UNPLACED, ..island };
    let id = debris.islands.insert(island);
    debris.counts[DebrisState::Scripted as usize] += 1;
    debris.piles.add(id, &debris.islands[id]);
    pieces.iter().for_each(|&piece| instance.state.pieces[piece].holder = Holder::Island(id));
    id
}

/// Lets a recording move all the islands of a copy that has no physics world.
pub fn take_over_all(debris: &mut Debris) {
    for id in std::mem::take(&mut debris.live) {
        debris.piles.add(id, &debris.islands[id]);
    }
    debris.dropping.clear();
    debris.pending.clear();
    debris.islands.values_mut().for_each(|island| island.looked_at = UNPLACED);
    debris.counts[DebrisState::Scripted as usize] = debris.islands.len() as u32;
}

/// Forgets the pieces that it no longer holds, and the island itself with the last. Its body is the caller's to remove.
pub fn thin(debris: &mut Debris, buildings: &Buildings, id: IslandId) -> Option<RigidBodyHandle> {
    let island = &mut debris.islands[id];
    let (instance, body) = (&buildings[island.building], island.body.take());
    debris.survey.note_change(island.building);
    island.pieces.retain(|&piece| instance.holder(piece) == Holder::Island(id));
    if island.pieces.is_empty() {
        debris.counts[DebrisState::Scripted as usize] -= 1;
        remove_first(&mut debris.piles.of(island.building).members, id);
        debris.islands.remove(id);
    }
    body
}

fn place(debris: &mut Debris, world: &mut World, id: IslandId, pose: Pose, step_secs: f32) {
    let island = &mut debris.islands[id];
    let centre = pose.transform_point(island.origin);
    let turn = pose.rotation * island.pose.rotation.inverse();
    let rate = if std::mem::replace(&mut island.looked_at, world.now) == UNPLACED { 0.0 } else { 1.0 / step_secs };
    let (linear, angular) = ((centre - island.motion.centre) * rate, turn.xyz() * (2.0 * turn.w.signum() * rate));
    island.pose = pose;
    island.motion = Motion { centre, linear, angular };
    island.report(&world.buildings[island.building], &mut world.report);
    debris.piles.reach(island.building, &island.bounds());
}

/// Places an island of a capture, which has no physics world. The island only looks as if it were in these states.
pub fn show(
    debris: &mut Debris,
    world: &mut World,
    id: IslandId,
    (pose, step_secs): (Pose, f32),
    states: (DebrisState, Trigger, Option<Pool>),
) {
    let island = &mut debris.islands[id];
    (island.state, island.trigger, island.pool) = states;
    place(debris, world, id, pose, step_secs);
}

/// Has its kinematic body reach `pose` in the coming step.
pub fn steer(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, pose: Pose) {
    let island = &mut debris.islands[id];
    if physics.body(island.body).is_none() {
        let mass = Mass::of(&world.buildings[island.building], &island.pieces);
        island.take_mass(&mass);
        island.looked_at = UNPLACED;
        place(debris, world, id, pose, physics.step_secs());
        body::create(debris, world, physics, id, &mass, RigidBodyType::KinematicPositionBased);
    } else if island.pose != pose {
        place(debris, world, id, pose, physics.step_secs());
        let island = &debris.islands[id];
        physics.change_body(island.body, |body| body.set_next_kinematic_position(island.body_pose()));
    } else {
        island.motion = Motion { centre: island.motion.centre, ..Motion::default() };
    }
}

/// Takes an island's body away, so that it is made again at `pose` and sweeps nothing on its way there.
pub fn lift(debris: &mut Debris, physics: &mut Physics, id: IslandId, pose: Pose) {
    let island = &mut debris.islands[id];
    island.body.take().into_iter().for_each(|body| physics.remove_body(body));
    island.pose = pose;
}

/// Makes rubble of an island, where it is.
pub fn lay_down(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, is_wedged: bool) {
    let pose = debris.islands[id].pose;
    steer(debris, world, physics, id, pose);
    let island = &mut debris.islands[id];
    island.timer = Timer::start(&mut world.buildings[island.building], island.body_pose(), world.now);
    island.solidity = if is_wedged { Solidity::Overlapping } else { Solidity::Always };
    debris.has_had_overlaps |= is_wedged;
    physics.change_body(island.body, |body| body.set_body_type(RigidBodyType::Fixed, false));
    rest::settle(debris, world, physics, id, Trigger::Recorded);

    let island = &mut debris.islands[id];
    let feet = island
        .rest_pose
        .map(|rest_pose| Aabb::new(rest_pose.bounds.mins, rest_pose.bounds.maxs.with_y(island.motion.centre.y)));
    // What the recording itself has taken away is no reason to fall.
    island.contacts = SupportContacts::guessed(feet, None).heeding_from(world.step + 1);
    debris.pending.push(id);
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Frozen, Trigger::Recorded);
}

/// Has recorded rubble checked for something under it. What lies in ground that was not there when it was recorded
/// counts as wedged, since rapier would throw it out.
pub fn check_against_ground(debris: &mut Debris, world: &World, physics: &Physics, id: IslandId) {
    debris.disturbances.unproven.push_back(id);
    let rubble = debris.islands.get_mut(id).filter(|island| island.state == DebrisState::Frozen);
    if let Some(island) = rubble.filter(|island| sinking::is_in_the_ground(world, physics, island, jam::WEDGED_DEPTH)) {
        island.solidity = Solidity::Overlapping;
        debris.has_had_overlaps = true;
    }
}

/// Throws an island that has been laid down in the air. If no body is free, it waits for one.
pub fn let_fly(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    id: IslandId,
    [linear, angular]: [Vec3; 2],
) {
    if rest::thaw(debris, world, physics, id, Trigger::Recorded) {
        let island = &mut debris.islands[id];
        island.velocity_before_step = linear.clamp_length_max(crate::data::limits::MAX_SPEED);
        island.set_velocity(
            physics,
            island.velocity_before_step,
            angular.clamp_length_max(100.0),
            world.settings.budgets.launch_speed,
        );
    } else {
        debris.disturbances.thawing.push(id);
    }
}

/// Whether an island is not rubble yet, and would not stay where it is without a body.
pub fn is_flying(island: &Island) -> bool {
    let is_loose = matches!(island.state, DebrisState::Dropping | DebrisState::Scripted);
    is_loose || (island.pool.is_some() && island.timer.settled.is_none() && island.state != DebrisState::Asleep)
}

pub fn is_wedged(island: &Island) -> bool {
    island.solidity != Solidity::Always
}

pub fn clear(debris: &mut Debris, building: BuildingId) {
    debris.piles.of(building).members.clear();
    debris.survey.note_change(building);
    debris.islands.retain(|_, island| island.building != building);
}
