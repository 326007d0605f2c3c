//! What every kind of hit does once it knows which chunks it damages.

use crate::data::event::Event;
use crate::data::geometry::Solid;
use crate::data::id::IslandId;
use crate::data::math::Vec3;
use crate::rules::building::causes::Reason;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};
use crate::rules::damage::chunks::{ChunkDamage, DamageResult};
use crate::rules::damage::impact::Impact;
use crate::rules::damage::{chunks, voxels};
use crate::runtime::debris::Debris;
use crate::runtime::fracture::carve;
use crate::runtime::fracture::carve::Bite;
use crate::runtime::physics::Physics;
use crate::runtime::world::{Attacker, World};
use crate::runtime::{fracture, standing};

/// One hit on one group. Its point is in the world's space.
#[derive(Clone, Copy)]
pub struct Strike {
    pub group: Group,
    pub attacker: Attacker,
    pub at: Vec3,
    pub joules: f32,
}

impl Strike {
    /// Reports the hit, and breaks the bonds that the damage calls for.
    ///
    /// The commands that destroy chunks are left in `batch`, for [`fracture::apply`](crate::runtime::fracture::apply).
    pub fn damage(
        &self,
        debris: &mut Debris,
        world: &mut World,
        physics: &mut Physics,
        damaged: &[ChunkDamage],
        batch: &mut FractureBatch,
    ) -> DamageResult {
        let Self { group: Group { building, holder }, attacker: Attacker { striker, by }, at, joules } = *self;
        let worst = damaged.iter().max_by(|a, b| a.is_struck.cmp(&b.is_struck).then(a.damage.total_cmp(&b.damage)));
        let Some(worst) = worst else { return DamageResult::default() };
        standing::activate(debris, world, physics, building);
        let instance = &mut world.buildings[building];
        instance.state.hooks.set_instigator(holder, by);
        instance.restamp(world.report.began);
        world.report.cracked.extend(damaged.iter().map(|hit| (building, hit.chunk)));
        let material = instance.material_id(worst.chunk.into());
        let broke = damaged.iter().any(|hit| hit.is_carved || chunks::breaks(instance, hit.chunk, hit.damage));
        world.report.events.push(Event::Hit { building, material, at, joules, broke, by });

        batch.push(FractureCommand::SetCause { reason: Reason::Hit { by: striker, at, joules }, parent: None });
        let result = chunks::fracture(instance, holder, damaged, batch);
        batch.apply_to_graph(instance, world.step);
        result
    }

    /// Does the damage of a shot, which carves the standing clumps that it breaks into, and splits the group. Returns the
    /// islands that this makes.
    pub fn pierce(
        &self,
        debris: &mut Debris,
        world: &mut World,
        physics: &mut Physics,
        (impact, mut damaged): (Impact, Vec<ChunkDamage>),
        clearance: Clearance,
    ) -> Vec<IslandId> {
        let bite = |instance: &Instance, clump, voxel: &Solid| {
            if clearance.takes(voxel) && !instance.material(clump).is_unbreakable() {
                Bite::Cleared
            } else if impact.takes(instance, clump, voxel) {
                Bite::Taken
            } else {
                Bite::Spared
            }
        };
        let instance = &world.buildings[self.group.building];
        let breaks_in = damaged.iter().any(|hit| hit.is_struck && chunks::breaks(instance, hit.chunk, hit.damage));
        if breaks_in && self.group.holder == Holder::Standing {
            voxels::spare_clumps(instance, &mut damaged, |clump, voxel| bite(instance, clump, voxel) != Bite::Spared);
        }
        let mut batch = FractureBatch { commands: Vec::new(), clearance: clearance.clone() };
        self.damage(debris, world, physics, &damaged, &mut batch);
        let mut born = carve::carve(debris, world, physics, self.group.building, &damaged, bite);
        born.extend(fracture::apply(debris, world, physics, self.group, batch));
        born
    }

    /// Strikes along a capsule in the world's space, and splits the group. Returns the islands that this makes too.
    pub fn along(
        &self,
        debris: &mut Debris,
        world: &mut World,
        physics: &mut Physics,
        ends: [Vec3; 2],
        radius: f32,
    ) -> (DamageResult, Vec<IslandId>) {
        let Some((pose, _)) = debris.frame_of(&world.buildings, self.group) else { return Default::default() };
        let [from, to] = ends.map(|end| pose.inverse_transform_point(end));
        let impact = Impact { from, to, radius, joules: self.joules, is_sharp: true };
        let damaged = impact.damage(&world.buildings[self.group.building], self.group.holder);
        if !damaged.iter().any(|hit| hit.is_struck) {
            return Default::default();
        }
        let mut batch = FractureBatch::default();
        let result = self.damage(debris, world, physics, &damaged, &mut batch);
        (result, fracture::apply(debris, world, physics, self.group, batch))
    }
}
