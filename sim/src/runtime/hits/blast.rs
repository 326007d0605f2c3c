//! Sets off an explosion: breaks what is near, and pushes all that is loose.

use super::shelter::Shelter;
use super::strike::Strike;
use crate::data::design::damage::Blast;
use crate::data::event::Instigator;
use crate::data::id::IslandId;
use crate::data::math::{Vec3, around};
use crate::data::state::Trigger;
use crate::rules::building::Group;
use crate::rules::building::causes::Striker;
use crate::rules::building::state::Holder;
use crate::rules::commands::FractureBatch;
use crate::rules::damage::explosion;
use crate::rules::damage::explosion::{Explosion, ExplosionDamage};
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, rest};
use crate::runtime::fracture;
use crate::runtime::fracture::carve;
use crate::runtime::physics::Physics;
use crate::runtime::world::{Attacker, World};

/// The push has faded to nothing at this many radii.
const PUSHES_TO: f32 = 2.0;
/// These weigh a random direction and the wall's normal against the direction away from the charge.
const SCATTER: f32 = 0.2;
const OUT_OF_FACE: f32 = 1.5;
/// A piece's rim spins at up to this share of its speed, and no piece at more than this many rad/s.
const SPIN_SHARE: f32 = 0.25;
const FASTEST_SPIN: f32 = 9.0;

pub fn detonate(debris: &mut Debris, world: &mut World, physics: &mut Physics, blast: &Blast, by: Option<Instigator>) {
    let pushed =
        around(blast.at, (blast.radius * PUSHES_TO).max(explosion::widest_radius(blast) * explosion::CRACKS_TO));
    let shelter = Shelter::within(debris, world, blast, &pushed);
    // All damage and shelter are worked out before anything breaks.
    let damage_to = |group: Group| {
        let (pose, _) = debris.frame_of(&world.buildings, group)?;
        let explosion = Explosion(Blast { at: pose.inverse_transform_point(blast.at), ..*blast });
        let is_exposed = |chunk| shelter.exposes_chunk(world, physics, group.building, chunk, &pose);
        let damage = explosion.damage(&world.buildings[group.building], group.holder, is_exposed);
        (!damage.chunks.is_empty()).then_some((group, explosion, damage))
    };
    let damaged: Vec<_> =
        debris.groups_near(&world.buildings, &explosion::damage_bounds(blast)).filter_map(damage_to).collect();
    let is_sheltered = |&(id, island): &(IslandId, &Island)| {
        let group = Group { building: island.building, holder: Holder::Island(id) };
        !shelter.exposes_group(world, physics, group, island.motion.centre)
    };
    let mut sheltered: Vec<IslandId> = debris.near(&pushed).filter(is_sheltered).map(|(id, _)| id).collect();
    sheltered.sort_unstable();

    let mut freed = Vec::new();
    for (group, explosion, damage) in damaged {
        freed.extend(break_group(debris, world, physics, (blast, by), group, explosion, damage));
    }
    freed.sort_unstable();
    let loose = debris.near(&pushed).map(|(id, _)| id).filter(|id| sheltered.binary_search(id).is_err());
    for id in loose.collect::<Vec<_>>() {
        push_island(debris, world, physics, blast, id, freed.binary_search(&id).is_ok());
    }
}

/// Returns the islands that come loose.
fn break_group(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    (blast, by): (&Blast, Option<Instigator>),
    group: Group,
    explosion: Explosion,
    ExplosionDamage { chunks, carved, joules }: ExplosionDamage,
) -> Vec<IslandId> {
    let attacker = Attacker { striker: Striker::Blast { radius: blast.radius }, by };
    let mut batch = FractureBatch { commands: Vec::new(), clearance: explosion.clearance() };
    Strike { group, attacker, at: blast.at, joules }.damage(debris, world, physics, &chunks, &mut batch);
    if group.holder == Holder::Standing {
        world.add_energy(group.building, attacker, joules);
    }
    let mut freed = Vec::new();
    if !carved.is_empty() {
        freed = carve::carve(debris, world, physics, group.building, &carved, explosion);
    }
    freed.extend(fracture::apply(debris, world, physics, group, batch));
    freed
}

fn push_island(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    blast: &Blast,
    id: IslandId,
    was_freed: bool,
) {
    let Some(island) = debris.islands.get(id) else { return };
    let instance = &world.buildings[island.building];
    let radius = blast.radius.max(blast.radius_for(instance.material(island.pieces[0]).hardness));
    let offset = island.motion.centre - blast.at;
    let speed = blast.push * ((PUSHES_TO - offset.length() / radius) / (PUSHES_TO - 1.0)).min(1.0);
    // A wall that the blast only cut loose is not thrown like the pieces around the charge.
    if speed <= 0.0 || island.radius > radius * PUSHES_TO || !rest::thaw(debris, world, physics, id, Trigger::Struck) {
        return;
    }

    let island = &mut debris.islands[id];
    let instance = &world.buildings[island.building];
    let scatter = world.random[island.building].in_unit_ball();
    let mut direction = offset.normalize_or(Vec3::Y) + scatter * SCATTER;
    let mut room = 1.0;
    if was_freed {
        // A piece pushed straight away from the charge would hit the rest of its wall, so it is steered out of a face.
        let face = island.pose.rotation * instance.archetype.wall_normal(instance.chunk_of(island.pieces[0]));
        let out = face * face.dot(direction).signum();
        let along_wall = (direction + out * OUT_OF_FACE).normalize_or(out).reject_from_normalized(face);
        // A heavy piece keeps too little speed along the wall to break the rim, or losses would grow with its size.
        let harmless = (2.0 * instance.material(island.pieces[0]).damage_energy() / island.mass).sqrt() / 2.0;
        room = (harmless / (along_wall.length() * speed)).min(1.0);
        direction = along_wall * room + out * (1.0 - (along_wall * room).length_squared()).max(0.0).sqrt();
    }
    let spin = world.random[island.building].in_unit_ball()
        * (speed.min(world.settings.budgets.launch_speed) * SPIN_SHARE / island.radius).min(FASTEST_SPIN);
    island.push(physics, direction.normalize_or(Vec3::Y) * speed, spin * room, world.settings.budgets.launch_speed);
}
