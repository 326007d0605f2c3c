//! The bodies of a client, which go where its server says. They are kinematic while they move, and fixed at rest.

use crate::data::id::IslandId;
use crate::data::math::Pose;
use crate::data::motion::Motion;
use crate::data::state::{DebrisState, Trigger};
use crate::runtime::debris::island::Island;
use crate::runtime::debris::mass::Mass;
use crate::runtime::debris::{Debris, body, island, kinematic, proxy};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::prelude::RigidBodyType;
use std::collections::BTreeMap;

/// Puts a new island where its pieces were. It gets its body when it is first steered.
pub fn begin(debris: &mut Debris, id: IslandId, pose: Pose) {
    debris.islands[id].pose = pose;
}

/// Has an island reach `pose` in the coming step.
pub fn steer(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, pose: Pose) {
    wake(debris, world, physics, id);
    kinematic::steer(debris, world, physics, id, pose);
}

/// Lays an island down at `pose`, as `Frozen`, `Proxy` or `Disabled`.
pub fn rest(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    id: IslandId,
    pose: Pose,
    state: DebrisState,
) {
    steer(debris, world, physics, id, pose);
    let has_proxy = state == DebrisState::Proxy && proxy::leave(debris, world, physics, id).unwrap_or(false);
    // One of the game's bodies may be where the proxy would be.
    let state = if state == DebrisState::Proxy && !has_proxy { DebrisState::Frozen } else { state };
    let island = &mut debris.islands[id];
    island.motion = Motion { centre: island.motion.centre, ..Motion::default() };
    physics.change_body(island.body, |body| {
        body.set_body_type(RigidBodyType::Fixed, false);
        body.set_position(island.body_pose(), false);
        body.set_enabled(state == DebrisState::Frozen);
    });
    island::enter(debris, &world.buildings, &mut world.report, id, state, Trigger::Recorded);
}

fn wake(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    let island = &debris.islands[id];
    if island.state == DebrisState::Scripted {
        return;
    }
    let (bounds, body) = (island.bounds(), island.body);
    island.proxy.into_iter().for_each(|proxy| proxy::withdraw(debris, world, physics, proxy, Some(id)));
    debris.disturb(bounds);
    physics.change_body(body, |body| {
        body.set_enabled(true);
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
    });
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Scripted, Trigger::Recorded);
}

/// The islands that are losing pieces, as they were before. Each keeps the colliders that the loss does not touch.
#[derive(Default)]
pub struct Shrinking(BTreeMap<IslandId, Island>);

impl Shrinking {
    /// Call it before any piece is taken from the island.
    pub fn add(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
        self.0.entry(id).or_insert_with(|| {
            wake(debris, world, physics, id);
            let old = debris.islands[id].clone();
            debris.islands[id].body = None;
            old
        });
    }

    /// Gives the bodies back to what is left, and returns all the islands, those that are gone included.
    pub fn finish(self, debris: &mut Debris, world: &mut World, physics: &mut Physics) -> Vec<IslandId> {
        for (&id, old) in &self.0 {
            let Some(island) = debris.islands.get_mut(id).filter(|_| old.body.is_some()) else {
                old.body.into_iter().for_each(|body| physics.remove_body(body));
                continue;
            };
            let mass = Mass::of(&world.buildings[island.building], &island.pieces);
            island.take_mass(&mass);
            island.motion.centre = island.body_pose().translation;
            body::take_over(debris, world, physics, id, &mass, old);
        }
        self.0.into_keys().collect()
    }
}
