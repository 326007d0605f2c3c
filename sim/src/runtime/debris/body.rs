//! An island's rapier body and its colliders.

use super::island::{Island, is_shard};
use super::mass::Mass;
use crate::data::archetype::Covered;
use crate::data::id::{ChunkId, IslandId, PieceId};
use crate::data::memory::Allocation;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::runtime::colliders::{Colliders, Owner};
use crate::runtime::debris::{Debris, Leaving, ground, rest};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::prelude::*;

/// Stands in for the rolling resistance of rough, broken faces, which matters less to larger pieces.
const ANGULAR_DAMPING: f32 = 0.25;
/// A round column or a rocking slab would go on for a minute. So from this check on, each adds this much, up to a limit.
const FIRST_BRAKED_CHECK: u32 = 5;
const BRAKING_PER_CHECK: f32 = 0.4;
const MOST_ANGULAR_DAMPING: f32 = 3.0;
/// rapier lifts a slab a little at each knock, which would keep it rocking. This stops one within a swing.
const ROCKING_DAMPING: f32 = 8.0;
/// A larger island does not bounce. rapier gives each contact its own rebound, and many that oppose each other add energy.
const MOST_BOUNCING_PIECES: usize = 8;
/// Glass shards pass through each other, and so does gravel under this radius, in metres. Their pairs would be a third
/// of a collapse's, and nobody can see that they overlap.
const GRAVEL_RADIUS: f32 = 0.05;

/// Gives an island a body and colliders.
pub fn create(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    id: IslandId,
    mass: &Mass,
    kind: RigidBodyType,
) {
    let _allocating = Allocation::Rapier.begin();
    let island = &mut debris.islands[id];
    let user_data = world.colliders.user_data.of(Some(island.building));
    island.body = Some(physics.bodies.insert(RigidBodyBuilder::new(kind).user_data(user_data)));
    let instance = &world.buildings[island.building];
    move_body(physics, island, mass);
    add_colliders(&mut world.colliders, physics, instance, (id, island), None);
}

/// Returns whether the largest part of an island that splits can keep its body.
pub fn can_pass_on(old: &Island, pieces: &[PieceId]) -> bool {
    old.pool.is_some() && pieces.len() > MOST_BOUNCING_PIECES
}

/// Gives an island the body of the one that it was part of, with the colliders that the split has not touched.
/// They keep their contacts, which rapier would otherwise have to find and to solve from nothing.
pub fn take_over(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    id: IslandId,
    mass: &Mass,
    old: &Island,
) {
    let Some(body) = old.body.filter(|&body| physics.bodies.contains(body)) else {
        return create(debris, world, physics, id, mass, RigidBodyType::Dynamic);
    };
    let _allocating = Allocation::Rapier.begin();
    let island = &mut debris.islands[id];
    let (instance, holder) = (&world.buildings[island.building], Holder::Island(id));
    let chunks = old.pieces.iter().filter_map(|&piece| instance.as_chunk(piece));
    let gone: Vec<ChunkId> = chunks.filter(|&chunk| instance.holder(chunk) != holder).collect();
    let mut uncovered: Vec<PieceId> = Vec::new();
    for handle in physics.bodies[body].colliders().to_vec() {
        let Some(owner) = world.colliders.get_mut(handle) else { continue };
        if instance.archetype.reaches_any(&owner.chunks, &gone) {
            uncovered.extend(owner.chunks.iter().filter(|&chunk| instance.holder(chunk) == holder).map(PieceId::from));
            physics.remove_collider(handle);
        } else {
            owner.group.holder = holder;
            let collider = &mut physics.colliders[handle];
            let pose = collider.position_wrt_parent().copied().unwrap_or_default();
            collider.set_position_wrt_parent(pose.append_translation(old.origin - island.origin));
        }
    }
    uncovered.sort_unstable();
    island.body = Some(body);
    rest::restore_sleep_threshold(physics, island);
    move_body(physics, island, mass);
    add_colliders(&mut world.colliders, physics, instance, (id, island), Some(&uncovered));
}

/// Gives each island that has become fixed a new body, with the same colliders. Call it just before rapier's step.
///
/// rapier goes on counting the old one as awake. That costs time in every step, and what falls asleep on it then
/// drops through it on waking.
pub fn replace_fixed(debris: &mut Debris, colliders: &Colliders, physics: &mut Physics) {
    let _allocating = Allocation::Rapier.begin();
    let mut fixed = std::mem::take(&mut debris.scratch.phase);
    fixed.extend(physics.islands.active_bodies().filter_map(|handle| {
        // A joint of the game's would be lost with the body.
        let is_bare = || !physics.has_joints(handle);
        let body = physics.bodies.get(handle).filter(|body| body.is_fixed() && body.is_enabled() && is_bare())?;
        let id = ground::island_id_of(debris, colliders, *body.colliders().first()?)?;
        (debris.islands[id].body == Some(handle)).then_some(id)
    }));
    for id in fixed.drain(..) {
        let Some(old) = debris.islands[id].body else { continue };
        let new = physics.bodies.insert(physics.bodies[old].clone());
        for collider in physics.bodies[old].colliders().to_vec() {
            physics.colliders.set_parent(collider, Some(new), physics.bodies);
        }
        physics.remove_body(old);
        debris.islands[id].body = Some(new);
        for leaving in &mut debris.leaving {
            match leaving {
                Leaving::Disable(body) | Leaving::Body(body) if *body == old => *body = new,
                _ => {}
            }
        }
    }
    debris.scratch.phase = fixed;
}

fn angular_damping(island: &Island) -> f32 {
    if island.timer.is_rocking() {
        return ROCKING_DAMPING;
    }
    let braking = island.timer.checks().saturating_sub(FIRST_BRAKED_CHECK) as f32 * BRAKING_PER_CHECK;
    (ANGULAR_DAMPING + braking).min(MOST_ANGULAR_DAMPING) / island.radius.max(1.0)
}

/// Gives a body the rolling resistance that its checks call for.
pub fn update_damping(physics: &mut Physics, island: &Island) {
    let damping = angular_damping(island);
    if physics.body(island.body).is_some_and(|body| body.angular_damping() != damping) {
        physics.change_body(island.body, |body| body.set_angular_damping(damping));
    }
}

fn move_body(physics: &mut Physics, island: &Island, mass: &Mass) {
    let Some(body) = island.body.and_then(|body| physics.bodies.get_mut(body)) else { return };
    body.set_position(island.body_pose(), true);
    body.set_linvel(island.motion.linear, true);
    body.set_angvel(island.motion.angular, true);
    body.set_angular_damping(angular_damping(island));
    body.set_additional_mass_properties(mass.properties(), true);
}

/// Covers these pieces of an island that has a body, or else all of them.
fn add_colliders(
    colliders: &mut Colliders,
    physics: &mut Physics,
    instance: &Instance,
    (id, island): (IslandId, &mut Island),
    only: Option<&[PieceId]>,
) {
    let Some(body) = island.body else { return };
    let group = Group { building: island.building, holder: Holder::Island(id) };
    island.shapes(instance, only.unwrap_or(&island.pieces), |chunks: Covered, piece, (building_from_shape, shape)| {
        let placed = (building_from_shape.append_translation(-island.origin), shape);
        let handle = colliders.insert(physics, placed, instance.material(piece), Some(body), Owner { group, chunks });
        // rapier makes a pair only if one of the two asks for it, so these meet all but each other.
        if (island.radius < GRAVEL_RADIUS || is_shard(instance, &island.pieces)) && !colliders.are_replicas {
            physics.colliders[handle].set_active_collision_types(ActiveCollisionTypes::KINEMATIC_FIXED);
        }
        if island.pieces.len() > MOST_BOUNCING_PIECES {
            physics.colliders[handle].set_restitution(0.0);
            physics.colliders[handle].set_restitution_combine_rule(CoefficientCombineRule::Min);
        }
    });
    island.colliders = physics.bodies[body].colliders().len() as u32;
    // rapier would do this only in the step, and the mass is read before then.
    physics.bodies[body].recompute_mass_properties_from_colliders(physics.colliders);
}
