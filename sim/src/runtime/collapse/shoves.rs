//! Pushes a failed storey's carriers out from under it.

use crate::data::id::{BuildingId, IslandId, StoreyId};
use crate::data::math::Vec3;
use crate::rules::building::state::Holder;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::prelude::CoefficientCombineRule;

/// The speed at which a failed storey's carriers are pushed out, in m/s, and for how many seconds.
const BURST_SPEED: (f64, f64) = (1.2, 3.2);
const SHOVE_SECS: f32 = 0.4;

#[derive(Clone, Copy)]
struct Shove {
    building: BuildingId,
    island: IslandId,
    velocity: Vec3,
    until_step: u64,
}

/// The islands that are on their way out.
#[derive(Clone, Default)]
pub struct Shoves(Vec<Shove>);

impl Shoves {
    /// Throws a failed storey's carriers clear, so that they do not stay stacked.
    pub fn start(
        &mut self,
        debris: &mut Debris,
        world: &mut World,
        physics: &mut Physics,
        id: IslandId,
        pushed: &[StoreyId],
    ) {
        let island = &mut debris.islands[id];
        let instance = &world.buildings[island.building];
        let first = instance.chunk_of(island.pieces[0]);
        let is_carrier = |&piece: &_| instance.state.support.failing[instance.chunk_of(piece)];
        let chunk = &instance.archetype.chunks()[first];
        let units = &instance.archetype.parts()[chunk.part].units;
        let shares_it = |storey: &&StoreyId| {
            instance.archetype.storeys()[**storey].unit.as_ref().is_some_and(|unit| units.contains(unit))
        };
        let storey =
            chunk.storey.filter(|storey| pushed.contains(storey)).or_else(|| pushed.iter().find(shares_it).copied());
        let Some(storey) = storey else { return };
        if island.pool.is_none() || !island.pieces.iter().all(is_carrier) {
            return;
        }

        // Groups that are yet to part from it would make a battering ram of it.
        let mut waiting = instance.state.support.releases.iter().flat_map(|release| &release.chunks);
        if waiting.any(|&chunk| instance.holder(chunk) == Holder::Island(id)) {
            return;
        }

        let scatter = world.random[island.building].in_unit_ball();
        let outward = (island.origin - instance.archetype.storeys()[storey].centre).with_y(0.0).normalize_or_zero();
        let face = instance.archetype.wall_normal(first).with_y(0.0);
        let face = face * face.dot(outward + scatter * 0.6).signum();
        let direction = island.pose.rotation * (face + outward * 0.15).normalize_or(outward);
        let velocity = direction * world.random[island.building].between(BURST_SPEED.0, BURST_SPEED.1) as f32;
        island.push(physics, velocity, Vec3::ZERO, world.settings.budgets.launch_speed);
        physics.set_friction(island.body, 0.0, CoefficientCombineRule::Min);
        let until_step = world.step + physics.steps_in(SHOVE_SECS);
        self.0.push(Shove { building: island.building, island: id, velocity, until_step });
    }

    /// The storey above lands on its carriers at once, so they have no friction until they are clear of its weight.
    pub fn keep_up(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) {
        self.0.retain(|shove| {
            let Some(island) = debris.islands.get_mut(shove.island) else { return false };
            if shove.building != building {
                return true;
            }
            if world.step > shove.until_step || island.pool.is_none() {
                let friction = world.buildings[building].material(island.pieces[0]).friction;
                physics.set_friction(island.body, friction, CoefficientCombineRule::Average);
                return false;
            }
            let direction = shove.velocity.normalize_or_zero();
            let lacking = (shove.velocity - island.motion.linear).dot(direction).max(0.0);
            island.push(physics, direction * lacking, Vec3::ZERO, world.settings.budgets.launch_speed);
            true
        });
    }
}
