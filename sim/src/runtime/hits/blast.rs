//! Sets off an explosion: breaks what is near, and pushes all that is loose.

use super::shelter::Shelter;
use super::strike::Strike;
use crate::data::design::damage::Blast;
use crate::data::event::Instigator;
use crate::data::geometry::Solid;
use crate::data::id::{BuildingId, IslandId, PieceId};
use crate::data::math::{Vec3, around};
use crate::data::random::Random;
use crate::data::report::Launch;
use crate::data::state::Trigger;
use crate::rules::building::causes::Striker;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::FractureBatch;
use crate::rules::damage::explosion;
use crate::rules::damage::explosion::{Explosion, ExplosionDamage};
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, rest};
use crate::runtime::fracture::carve;
use crate::runtime::fracture::carve::Bite;
use crate::runtime::hinges::latches;
use crate::runtime::physics::Physics;
use crate::runtime::world::{Attacker, World};
use crate::runtime::{cosmetic, fracture};

/// The push has faded to nothing at this many radii.
const PUSHES_TO: f32 = 2.0;
/// These weigh a random direction and the wall's normal against the direction away from the charge.
const SCATTER: f32 = 0.2;
const OUT_OF_FACE: f32 = 1.5;
/// A piece's rim spins at up to this share of its speed, and no piece at more than this many rad/s.
const SPIN_SHARE: f32 = 0.25;
const FASTEST_SPIN: f32 = 9.0;
/// Cosmetic debris gets at least this share of the push. If all got the same, they would land in a ring.
const LEAST_COSMETIC_SHARE: f64 = 0.3;

pub fn detonate(debris: &mut Debris, world: &mut World, physics: &mut Physics, blast: &Blast, by: Option<Instigator>) {
    let pushed =
        around(blast.at, (blast.radius * PUSHES_TO).max(explosion::widest_radius(blast) * explosion::CRACKS_TO));
    latches::free_near(debris, world, physics, pushed, 0.0);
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
    let mut lying = cosmetic::within(world, &pushed);
    lying.retain(|&(building, piece, centre)| push_at(blast, &world.buildings[building], piece, centre) > 0.0);
    shelter.keep_exposed(world, physics, &mut lying);
    let earlier_launches = world.report.launches.len();

    let mut freed = Vec::new();
    for (group, explosion, damage) in damaged {
        freed.extend(break_group(debris, world, physics, (blast, by), group, explosion, damage));
    }
    freed.sort_unstable();
    let loose = debris.near(&pushed).map(|(id, _)| id).filter(|id| sheltered.binary_search(id).is_err());
    for id in loose.collect::<Vec<_>>() {
        push_island(debris, world, physics, blast, id, freed.binary_search(&id).is_ok());
    }
    for place in earlier_launches..world.report.launches.len() {
        let Launch { building, piece, .. } = world.report.launches[place];
        push_cosmetic(world, blast, building, piece, true);
    }
    lying.into_iter().for_each(|(building, piece, _)| push_cosmetic(world, blast, building, piece, false));
}

/// Returns the speed that a blast gives to a piece whose centre is at this point. It is negative out of reach.
fn push_at(blast: &Blast, instance: &Instance, piece: PieceId, centre: Vec3) -> f32 {
    blast.push
        * ((PUSHES_TO - centre.distance(blast.at) / radius_for(blast, instance, piece)) / (PUSHES_TO - 1.0)).min(1.0)
}

fn radius_for(blast: &Blast, instance: &Instance, piece: PieceId) -> f32 {
    blast.radius.max(blast.radius_for(instance.material(piece).hardness))
}

fn push_cosmetic(world: &mut World, blast: &Blast, building: BuildingId, piece: PieceId, was_freed: bool) {
    let instance = &world.buildings[building];
    let Some(flight) = instance.cosmetic(piece).map(|own| own.flight_at(world.pose_time)) else { return };
    let mut random = Random::new(world.step << 32 | u64::from(piece.0));
    let speed = push_at(blast, instance, piece, flight.centre) * random.between(LEAST_COSMETIC_SHARE, 1.0) as f32;
    let mut direction = (flight.centre - blast.at).normalize_or(Vec3::Y) + random.in_unit_ball() * SCATTER;
    if was_freed {
        let face = flight.rotation * instance.archetype.wall_normal(instance.chunk_of(piece));
        direction += face * face.dot(direction).signum() * OUT_OF_FACE;
    }
    if speed > 0.0 {
        let spin = random.in_unit_ball() * speed.min(FASTEST_SPIN);
        cosmetic::push(world, building, piece, [direction.normalize_or(Vec3::Y) * speed, spin]);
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
    ExplosionDamage { chunks, joules }: ExplosionDamage,
) -> Vec<IslandId> {
    let attacker = Attacker { striker: Striker::Blast { radius: blast.radius }, by };
    let mut batch = FractureBatch { commands: Vec::new(), clearance: explosion.clearance() };
    Strike { group, attacker, at: blast.at, joules }.damage(debris, world, physics, &chunks, &mut batch);
    if group.holder == Holder::Standing {
        world.add_energy(group.building, attacker, joules);
    }
    let bite = |instance: &Instance, clump, voxel: &Solid| {
        if explosion.pulverizes(instance, clump, voxel) {
            Bite::Pulverized
        } else if explosion.takes(instance, clump, voxel) {
            Bite::Taken
        } else {
            Bite::Spared
        }
    };
    let mut freed = carve::carve(debris, world, physics, group.building, &chunks, bite);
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
    let radius = radius_for(blast, instance, island.pieces[0]);
    let offset = island.motion.centre - blast.at;
    let speed = push_at(blast, instance, island.pieces[0], island.motion.centre);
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
