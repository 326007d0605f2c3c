//! The course of a cosmetic piece that no solver has. It flies in legs, each checked by one ray against what is fixed,
//! glances off walls, and slides down the heap that it lands on.

use crate::data::flight::Flight;
use crate::data::geometry::{Face, Solid};
use crate::data::id::BuildingId;
use crate::data::math::{Quat, Vec3, rotation_vector, spread_evenly};
use crate::rules::building::cosmetic::{Cosmetic, Driver};
use crate::runtime::heaps::{CELL, Member, SAME_FLOOR};
use crate::runtime::physics::Physics;
use crate::runtime::world::{Unplaced, World};
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, Ray};

/// A leg lasts between these many seconds, by piece, so that pieces that start together are not planned together.
const LEG_SECS: (f32, f32) = (0.2, 0.4);
const MOST_LEGS_PER_STEP: usize = 4;
/// A surface whose normal is at least this upright is a floor.
const LEAST_UPRIGHT: f32 = 0.5;
/// A piece keeps these shares of its speed off a wall, and along it.
const BOUNCE: f32 = 0.15;
const GLANCE: f32 = 0.7;
/// A heap is no steeper than this many metres from one column to the next, which is 35°.
const STEEPEST_STEP: f32 = CELL * 0.7;
const MOST_STEPS_DOWN: usize = 16;
/// A piece slides to its bed at this speed, in m/s, and takes at least this many seconds to turn over.
const SLIDING_SPEED: f32 = 3.0;
const LEAST_SLIDE_SECS: f32 = 0.08;
/// A floor is looked for from this many metres over where it was, and under a piece for this far.
const FOOT_GAP: f32 = 0.05;
const DEEPEST_HEAP: f32 = 12.0;
/// A piece lies on a heap if its underside is no more than this many metres over it, and no more than its own size.
const WIDEST_GAP: f32 = CELL / 2.0;
/// A piece that starts no more than this many metres inside the ground comes out on top of it.
const DEEPEST_START: f32 = 1.0;
/// About this many pieces that lie still have their floors looked for in a step.
const CHECKS_PER_STEP: usize = 256;

#[derive(Clone, Copy)]
struct Surface {
    at: Vec3,
    normal: Vec3,
    collider: ColliderHandle,
}

/// Returns the first fixed surface along a path. Debris and walls that the path starts inside are passed through.
fn cast(world: &World, physics: &Physics, building: BuildingId, from: Vec3, path: Vec3) -> Option<Surface> {
    let ray = Ray::new(from, path);
    let filter = QueryFilter::only_fixed().exclude_sensors().groups(world.colliders.debris_groups(building));
    let mut hit = physics.queries(filter).cast_ray_and_get_normal(&ray, 1.0, true)?;
    if hit.1.time_of_impact == 0.0 && world.colliders.is_ours(hit.0) {
        let is_outside = |handle, collider: &Collider| {
            !world.colliders.is_ours(handle) || !collider.shape().contains_point(collider.position(), from)
        };
        hit = physics.queries(filter.predicate(&is_outside)).cast_ray_and_get_normal(&ray, 1.0, true)?;
    }
    let (collider, normal) = (hit.0, hit.1.normal.normalize_or(Vec3::Y));
    if hit.1.time_of_impact == 0.0 {
        // A piece can be handed over from an island that has sunk into the ground.
        let ground = &physics.colliders[collider];
        let depth = ground.shape().cast_ray(ground.position(), &Ray::new(from, Vec3::Y), DEEPEST_START, false);
        return Some(Surface { at: from + Vec3::Y * depth.unwrap_or(0.0), normal: Vec3::Y, collider });
    }
    Some(Surface { at: ray.point_at(hit.1.time_of_impact), normal: normal * -normal.dot(path).signum(), collider })
}

/// Returns the piece with a leg that reaches the present, or at rest.
pub fn follow(world: &mut World, physics: &Physics, building: BuildingId, mut own: Cosmetic) -> Cosmetic {
    for _ in 0..MOST_LEGS_PER_STEP {
        own = Cosmetic { flight: own.flight_at(own.until), since: own.until, ..own };
        match own.bed {
            Some((centre, rotation)) if own.flight.fall == 0.0 => {
                return Cosmetic { flight: Flight::at_rest(centre, rotation), bed: None, ..own };
            }
            Some(bed) => slide_to(&mut own, bed),
            None => fly(world, physics, building, &mut own),
        }
        if own.until >= world.pose_time {
            break;
        }
    }
    own
}

fn slide_to(own: &mut Cosmetic, (centre, rotation): (Vec3, Quat)) {
    let flight = &mut own.flight;
    let seconds = (flight.centre.distance(centre) / SLIDING_SPEED).max(LEAST_SLIDE_SECS);
    flight.linear = (centre - flight.centre) / seconds;
    flight.angular = rotation_vector(rotation * flight.rotation.inverse()) / seconds;
    flight.fall = 0.0;
    own.until = own.since.after(seconds);
    own.bed = own.bed.filter(|_| !flight.is_at_rest());
}

/// Plans the next leg through the air.
fn fly(world: &mut World, physics: &Physics, building: BuildingId, own: &mut Cosmetic) {
    let seconds = LEG_SECS.0 + (LEG_SECS.1 - LEG_SECS.0) * spread_evenly(own.piece.0);
    let solid = world.buildings[building].solid(own.piece);
    let clearance = solid.hull.faces().iter().map(|face| depth_under(solid, face)).fold(f32::MAX, f32::min);
    let (from, to) = (own.flight.centre, own.flight.after(seconds).centre);
    let (direction, length) = (to - from).normalize_and_length();
    own.until = own.since.after(seconds);
    let on_heap = || {
        let floor = world.heaps.floor_under(to)?;
        cast(world, physics, building, to, Vec3::Y * (floor - SAME_FLOOR - to.y))
    };
    let Some(hit) = cast(world, physics, building, from, direction * (length + clearance)).or_else(on_heap) else {
        return;
    };
    if hit.normal.y >= LEAST_UPRIGHT {
        return land(world, physics, building, own, hit);
    }
    let room = (from.distance(hit.at) - clearance).max(0.0);
    if room > clearance {
        // The piece goes straight to the wall, as its arc was not checked.
        let seconds = seconds * (room / length).min(1.0);
        own.flight.linear = direction * room / seconds + Vec3::Y * (own.flight.fall * seconds / 2.0);
        own.until = own.since.after(seconds);
        return;
    }
    let velocity = (to - from) / seconds;
    let along = velocity.reject_from_normalized(hit.normal) * GLANCE;
    let away = along + hit.normal * (-velocity.dot(hit.normal) * BOUNCE).max(clearance / seconds);
    if let Some(second) = cast(world, physics, building, from, away * seconds + away.normalize_or_zero() * clearance)
        && second.normal.y > 0.0
        && hit.normal.y > 0.0
    {
        // It is caught between two slopes.
        return land(world, physics, building, own, Surface { normal: Vec3::Y, ..hit });
    }
    own.flight.linear = away + Vec3::Y * (own.flight.fall * LEAST_SLIDE_SECS / 2.0);
    own.until = own.since.after(LEAST_SLIDE_SECS / 2.0);
}

/// Returns how far a solid's centre is from one of its faces.
fn depth_under(solid: &Solid, face: &Face) -> f32 {
    -solid.hull.height_over(face, solid.centre)
}

/// Takes a place in the heap on a floor, and aims the piece at the top of that heap.
fn land(world: &mut World, physics: &Physics, building: BuildingId, own: &mut Cosmetic, hit: Surface) {
    let (solid, flight) = (world.buildings[building].solid(own.piece), own.flight);
    let floor = lowest_near(world, physics, building, hit, own.piece.0);
    // It lies on a broad face, and of equals on the one that is lowest now.
    let cost = |face: &Face| depth_under(solid, face) * (3.0 + (flight.rotation * face.normal).dot(floor.normal));
    let Some(face) = solid.hull.faces().iter().min_by(|a, b| cost(a).total_cmp(&cost(b))) else { return };
    let (half, volume) = (depth_under(solid, face), solid.volume);
    let rotation =
        Quat::from_rotation_arc((flight.rotation * face.normal).normalize(), -floor.normal) * flight.rotation;
    // A column of like pieces is a whole number of layers deep, which rounding must not make one less.
    let layers = |foot: Vec3| (world.heaps.depth_on(foot) / (2.0 * half) + 0.01).floor() * 2.0 * half;
    let top_at = |floor: Surface| floor.at + Vec3::Y * (half / floor.normal.y + layers(floor.at));
    own.bed = Some((top_at(floor), rotation.normalize()));

    let path = top_at(hit) - flight.centre;
    let (rise, fall) = (flight.linear.y, flight.fall.max(f32::EPSILON));
    let seconds = (rise + (rise * rise - 2.0 * fall * path.y).max(0.0).sqrt()) / fall;
    let seconds = seconds.clamp(0.0, LEG_SECS.1);
    own.flight.fall = fall;
    if seconds > LEAST_SLIDE_SECS / 4.0 {
        own.flight.linear = path / seconds + Vec3::Y * (fall * seconds / 2.0);
    }
    own.until = own.since.after(seconds);
    let top = layers(floor.at) + 2.0 * half;
    join_heap(world, physics, Member { building, piece: own.piece, foot: floor.at }, floor, (volume, top));
}

fn join_heap(world: &mut World, physics: &Physics, member: Member, floor: Surface, (volume, top): (f32, f32)) {
    world.heaps.add(member, volume, top);
    if !world.colliders.is_ours(floor.collider) {
        world.heaps.watch(floor.collider, *physics.colliders[floor.collider].position());
    }
}

/// Goes down a heap that is too steep, and returns the floor under where that ends. `turn` varies the way.
fn lowest_near(world: &World, physics: &Physics, building: BuildingId, mut floor: Surface, turn: u32) -> Surface {
    let first = Quat::from_rotation_y(spread_evenly(turn) * std::f32::consts::TAU) * Vec3::X * CELL;
    let ways = [first, first.cross(Vec3::Y), -first, Vec3::Y.cross(first)];
    for _ in 0..MOST_STEPS_DOWN {
        let depth = world.heaps.depth_on(floor.at);
        let mut lower = ways.map(|way| (world.heaps.depth_on(floor.at + way), way));
        lower.sort_by(|a, b| a.0.total_cmp(&b.0));
        let top = floor.at + Vec3::Y * depth;
        let step = |&(_, way): &(f32, Vec3)| {
            let is_open = cast(world, physics, building, top, way * 1.25).is_none();
            let down = Vec3::NEG_Y * (depth + SAME_FLOOR);
            let next = is_open.then(|| cast(world, physics, building, top + way, down))??;
            let is_lower = next.at.y + world.heaps.depth_on(next.at) < top.y - STEEPEST_STEP;
            (is_lower && next.normal.y >= LEAST_UPRIGHT).then_some(next)
        };
        let Some(next) = lower.iter().filter(|(other, _)| depth - other > STEEPEST_STEP).find_map(step) else { break };
        floor = next;
    }
    floor
}

/// Finds the floors of pieces that something else has laid down, and lets the columns fall whose floors have gone.
pub fn check_heaps(world: &mut World, physics: &Physics, let_fall: fn(&mut World, Vec<Member>)) {
    let pose_of = |bearer| physics.colliders.get(bearer).filter(|own| own.is_enabled()).map(|own| *own.position());
    world.heaps.check_bearers(pose_of);
    let mut checks = 0;
    while checks < CHECKS_PER_STEP
        && let Some(Unplaced { building, piece, may_hover }) = world.unplaced.pop_front()
    {
        let Some(instance) = world.buildings.get(building) else { continue };
        let lying = instance.cosmetic(piece).filter(|own| own.driver == Driver::Path && own.flight.is_at_rest());
        let Some(flight) = lying.map(|own| own.flight) else { continue };
        checks += 1;
        let (solid, centre) = (instance.solid(piece), flight.centre);
        let (volume, size) = (solid.volume, solid.hull.bounds().extents().length());
        let bounds = solid.bounds_at(&flight.pose(solid.centre));
        let floor = cast(world, physics, building, centre, Vec3::NEG_Y * DEEPEST_HEAP);
        let gap_over = |floor: Surface| bounds.mins.y - floor.at.y - world.heaps.depth_on(floor.at);
        let is_on_heap = floor.is_some_and(|floor| gap_over(floor) <= size.min(WIDEST_GAP));
        let Some(floor) = floor.filter(|_| is_on_heap || !may_hover) else {
            let_fall(world, vec![Member { building, piece, foot: centre }]);
            continue;
        };
        let top = (bounds.maxs.y - floor.at.y).min(world.heaps.depth_on(floor.at) + size);
        join_heap(world, physics, Member { building, piece, foot: floor.at }, floor, (volume, top));
        // It may lie on rubble that no ray finds, and must fall if that goes.
        if centre.y - floor.at.y > SAME_FLOOR && !is_on_heap {
            world.heaps.add(Member { building, piece, foot: centre }, 0.0, 0.0);
        }
    }
    while checks < CHECKS_PER_STEP
        && let Some((key, members)) = world.heaps.next_doubtful().map(|(key, members)| (key, members.to_vec()))
    {
        checks += members.len();
        let has_floor = |member: &Member| {
            let (filter, above) = (QueryFilter::only_fixed().exclude_sensors(), member.foot + Vec3::Y * FOOT_GAP);
            physics.queries(filter).cast_ray(&Ray::new(above, Vec3::NEG_Y), 2.0 * FOOT_GAP, true).is_some()
        };
        if !members.iter().all(has_floor) {
            let members = world.heaps.remove(key);
            let_fall(world, members);
        }
    }
}
