//! Finds a place for a piece that drops with no body: low in the heap, on something, and inside nothing.

use super::Debris;
use super::island::Island;
use super::overlap::{DEPTH, is_deeper_than};
use crate::data::geometry::{PlacedShape, cast_onto};
use crate::data::id::IslandId;
use crate::data::math::{Aabb, Pose, Quat, Vec3, turn_degrees};
use crate::data::memory::Allocation;
use crate::data::random::Random;
use crate::data::state::{DebrisState, Lod, Trigger};
use crate::data::time::Time;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, QueryPipeline, Ray, Shape, SharedShape};
use std::sync::Arc;

/// The lowest of this many spots is taken, which is what makes a heap of it.
const SPOTS_TRIED: usize = 5;
/// It then slides on, at most so many times, while the heap is steeper than rubble lies.
const MOST_SLIDES: usize = 6;
const REPOSE_SLOPE: f32 = 0.5;
/// How far a piece strays from where it would land, in metres for each metre that it falls.
const SCATTER: f32 = 0.3;
/// Each attempt that finds no room looks this many metres farther, and the later ones from this much higher.
const WIDENING: f32 = 0.25;
const LOW_ATTEMPTS: u8 = 3;
/// A piece that has found no room to lie flat in this many attempts may go straight down, rather than hang on.
const FLAT_ATTEMPTS: u8 = 7;
/// The share of its speed across that a piece keeps on its way down.
const KEPT_SPEED: f32 = 0.5;
const MOST_TILT_DEGREES: f32 = 9.0;
/// A piece lies along ground whose normal has this much of upward.
const GENTLE_NORMAL: f32 = 0.8;
/// It stops this many metres short of what it lands on, and is supported by anything within the second distance.
const GAP: f32 = 0.002;
const SUPPORT_GAP: f32 = 0.04;
/// A face whose normal has less than this of upward carries nothing.
const LEAST_UPWARD: f32 = 0.05;
const SHORTEST_SECS: f32 = 0.3;
/// A piece may take this many times as long to go straight down, to wait for what it will lie on. It would else hang.
const SLOWEST_FALL: f32 = 2.0;
/// A free place for an island of more than this radius, in metres, could be streets away.
const LARGEST_MOVED: f32 = 4.0;

/// Where a piece will lie.
#[derive(Clone)]
pub struct Place {
    /// The pose is the body's, and the shapes are in its space.
    pub pose: Pose,
    shapes: Arc<[PlacedShape]>,
    pub bounds: Aabb,
    /// The collider that it will lie on, unless that is another dropping piece or nothing.
    pub on: Option<ColliderHandle>,
    /// When it gets there, which is no sooner than what it will lie on.
    pub reached: Time,
}

pub fn shapes_of(world: &World, island: &Island) -> Arc<[PlacedShape]> {
    let mut shapes = Vec::new();
    island.shapes(&world.buildings[island.building], &island.pieces, |_, _, (pose, shape)| {
        shapes.push((pose.append_translation(-island.origin), shape))
    });
    shapes.into()
}

fn bounds_of(shapes: &[PlacedShape], pose: Pose) -> Aabb {
    shapes.iter().fold(Aabb::new_invalid(), |all, (own, shape)| all.merged(&shape.compute_aabb(&(pose * *own))))
}

fn solid_to<'a>(world: &World, island: &Island, filter: QueryFilter<'a>) -> QueryFilter<'a> {
    let groups = Some(world.colliders.debris_groups(island.building));
    QueryFilter { groups, exclude_rigid_body: island.body, ..filter.exclude_sensors() }
}

fn is_deep_in((pose, shape): &PlacedShape, body: Pose, other: &Collider) -> bool {
    // parry gives no depth within a heightfield. No piece is ever put there, as each is lowered onto it.
    is_deeper_than(DEPTH, (other.position(), other.shape()), (&(body * *pose), &**shape))
}

impl Place {
    /// Whether something has come to lie there, or is passing through.
    pub fn is_taken(&self, world: &World, physics: &Physics, island: &Island) -> bool {
        let _allocating = Allocation::Rapier.begin();
        let queries = physics.queries(solid_to(world, island, QueryFilter::default()));
        self.shapes.iter().any(|placed| {
            let bounds = placed.1.compute_aabb(&(self.pose * placed.0));
            queries.intersect_aabb_conservative(bounds).any(|(_, other)| is_deep_in(placed, self.pose, other))
        })
    }
}

/// Returns how far a shape can go down onto another. One that is where it lies slides down an upright face beside it.
fn fall_onto(under: (&Pose, &dyn Shape), pose: &Pose, shape: &SharedShape, options: ShapeCastOptions) -> Option<f32> {
    let (metres, normal) = cast_onto(under, (pose, &**shape), Vec3::NEG_Y, options)?;
    (options.stop_at_penetration || normal.y > LEAST_UPWARD).then_some(metres)
}

/// Returns how far a shape can go down within `options`, and the collider that stops it.
///
/// rapier's own cast through the world misses a half-space.
fn cast_down(
    queries: &QueryPipeline,
    pose: &Pose,
    shape: &SharedShape,
    options: ShapeCastOptions,
) -> Option<(f32, ColliderHandle)> {
    let column = shape.compute_swept_aabb(pose, &pose.append_translation(Vec3::NEG_Y * options.max_time_of_impact));
    let hits = queries.intersect_aabb_conservative(column).filter_map(|(handle, other)| {
        Some((fall_onto((other.position(), other.shape()), pose, shape, options)?, handle))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Whether an island has anything just under it. Only rubble can fail to.
pub fn is_supported(debris: &Debris, world: &World, physics: &Physics, id: IslandId) -> bool {
    let _allocating = Allocation::Rapier.begin();
    let island = &debris.islands[id];
    let shared = match island.state {
        DebrisState::Frozen | DebrisState::Disabled => None,
        DebrisState::Merged => debris.rubble_collider(island.building),
        DebrisState::Proxy => debris.proxies.collider_of(island),
        _ => return true,
    };
    let queries =
        physics.queries(QueryFilter { exclude_collider: shared, ..solid_to(world, island, QueryFilter::default()) });
    let options =
        ShapeCastOptions { max_time_of_impact: SUPPORT_GAP, stop_at_penetration: false, ..Default::default() };
    let (shapes, pose) = (shapes_of(world, island), island.body_pose());
    let lies_on = |other: &Island| {
        shapes_of(world, other).iter().any(|(under, bearer)| {
            let under = other.body_pose() * *under;
            shapes.iter().any(|(own, shape)| fall_onto((&under, &**bearer), &(pose * *own), shape, options).is_some())
        })
    };
    let near = bounds_of(&shapes, pose).loosened(SUPPORT_GAP);
    // The query misses what is disabled, and what shares the island's own collider. Those are tried one by one.
    let is_missed = |other: &Island| match other.state {
        DebrisState::Merged => island.state == DebrisState::Merged,
        state => matches!(state, DebrisState::Disabled | DebrisState::Proxy),
    };
    shapes.iter().any(|(own, shape)| cast_down(&queries, &(pose * *own), shape, options).is_some())
        || debris.rubble_near(&near).any(|(other, found)| other != id && is_missed(found) && lies_on(found))
}

/// One piece's search.
struct Search<'a, 'p> {
    world: &'a World,
    physics: &'a Physics<'p>,
    island: &'a Island,
    shapes: Arc<[PlacedShape]>,
    /// The places that other dropping pieces have taken.
    planned: Vec<&'a Place>,
}

/// Whether an island may only go straight down. If it cannot, it must break up.
pub fn is_too_large_to_move(world: &World, island: &Island) -> bool {
    island.radius > LARGEST_MOVED && island.pieces.len() > 1 && world.buildings[island.building].lod != Lod::Far
}

/// Returns a place, unless this attempt finds no room.
pub fn find_place(
    debris: &Debris,
    world: &World,
    physics: &Physics,
    id: IslandId,
    random: &mut Random,
) -> Option<Place> {
    let _allocating = Allocation::Rapier.begin();
    let island = &debris.islands[id];
    let planned = debris.dropping.iter().filter_map(|&other| Some(&debris.islands[other].path.as_ref()?.to)).collect();
    let search = Search { world, physics, island, shapes: shapes_of(world, island), planned };
    let is_bulk = world.buildings[island.building].is_bulk(island.volume, &world.settings.budgets);
    let goes_straight = island.trigger == Trigger::SupportLost || (is_bulk && island.trigger == Trigger::PoolFull);
    let is_free = |place: &Place| !place.is_taken(world, physics, island);
    let (is_first, is_large) = (island.drop_attempts == 0, is_too_large_to_move(world, island));
    let is_timely = |place: &Place| {
        let seconds = search.fall_secs(island.motion.centre.y - place.pose.translation.y);
        is_large || place.reached <= world.now.after(seconds * SLOWEST_FALL)
    };
    let straight = || search.lower(island.body_pose(), true).filter(is_timely);
    if is_first && (goes_straight || is_large) {
        let place = straight().filter(is_free);
        if place.is_some() || is_large {
            return place;
        }
    }
    let flat = search.lower(search.flat_pose(random), false).filter(is_free);
    // Bodies may have left the place by the time that it gets there. If not, it waits there, and not in the air.
    let is_of_use = |place: &Place| island.motion.centre.y - place.pose.translation.y > SUPPORT_GAP || is_free(place);
    flat.or_else(|| (island.drop_attempts >= FLAT_ATTEMPTS).then(straight)?.filter(is_of_use))
}

impl Search<'_, '_> {
    fn lowest(&self) -> f32 {
        self.world.kill_height() - self.island.radius * 2.0 - 1.0
    }

    fn fall_secs(&self, metres: f32) -> f32 {
        (2.0 * metres.max(0.0) / self.physics.gravity.length().max(1.0)).sqrt().max(SHORTEST_SECS)
    }

    /// Returns what is fixed within `reach` across of a point. Many rays then need only one search of the world.
    fn fixed_around(&self, point: Vec3, reach: f32) -> Vec<(Aabb, ColliderHandle)> {
        let queries = self.physics.queries(solid_to(self.world, self.island, QueryFilter::only_fixed()));
        let column = Aabb::new((point - reach).with_y(self.lowest()), (point + reach).with_y(f32::MAX));
        queries.intersect_aabb_conservative(column).map(|(handle, found)| (found.compute_aabb(), handle)).collect()
    }

    /// Returns the height of the first of `fixed` under a point, and its normal if it is the game's.
    fn floor_under(&self, fixed: &[(Aabb, ColliderHandle)], point: Vec3) -> (f32, Option<Vec3>) {
        let (ray, mut floor) = (Ray::new(point, Vec3::NEG_Y), (self.lowest(), None));
        for &(bounds, handle) in fixed {
            if bounds.intersects(&Aabb::new(point.with_y(floor.0), point)) {
                let collider = &self.physics.colliders[handle];
                let depth = (point.y - floor.0).max(0.0);
                if let Some(hit) = collider.shape().cast_ray_and_get_normal(collider.position(), &ray, depth, true) {
                    floor =
                        (point.y - hit.time_of_impact, (!self.world.colliders.is_ours(handle)).then_some(hit.normal));
                }
            }
        }
        floor
    }

    /// Returns a pose in which the piece lies flat, a little above the lowest of a few spots.
    fn flat_pose(&self, random: &mut Random) -> Pose {
        let Self { island, world, .. } = *self;
        let (frame, half) = island.own_box(&world.buildings[island.building]);
        let thinnest = half.min_position();
        let radius = (half.element_product() / half[thinnest]).sqrt() * 0.8;
        let start =
            island.motion.centre + Vec3::Y * (f32::from(island.drop_attempts.saturating_sub(LOW_ATTEMPTS)) * WIDENING);
        let fall = (start.y - self.floor_under(&self.fixed_around(start, 0.0), start).0.max(world.lowest)).max(0.0);
        let aim = start + island.motion.linear.with_y(0.0) * (self.fall_secs(fall) * KEPT_SPEED);
        let scatter = fall * SCATTER + radius.min(fall) + f32::from(island.drop_attempts) * WIDENING;
        let top_at = |fixed: &[(Aabb, ColliderHandle)], spot: Vec3| {
            // On a slope the ground there may be higher than the piece is now.
            let from = spot + Vec3::Y * (spot.distance(start) * GENTLE_NORMAL).min((1.0 - fall).max(0.0) * scatter);
            let rim =
                [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| self.floor_under(fixed, from + way * radius).0);
            let column = Aabb::new(spot.with_y(f32::MIN) - radius, from + radius);
            let tops =
                self.planned.iter().filter(|place| place.bounds.intersects(&column)).map(|place| place.bounds.maxs.y);
            let (height, normal) = self.floor_under(fixed, from);
            (spot.with_y(rim.into_iter().chain(tops).fold(height, f32::max)), normal)
        };
        let mut lowest_around = |centre: Vec3, reach: f32| {
            let fixed = self.fixed_around(centre, reach + radius);
            let spots = (0..SPOTS_TRIED).map(|_| top_at(&fixed, centre + random.in_unit_ball().with_y(0.0) * reach));
            spots.min_by(|a, b| a.0.y.total_cmp(&b.0.y)).unwrap_or((centre, None))
        };
        let (mut spot, mut normal) = lowest_around(aim, scatter);
        for _ in 0..MOST_SLIDES {
            let (next, next_normal) = lowest_around(spot.with_y(aim.y), radius * 2.0 + 0.5);
            if spot.y - next.y <= (spot - next).with_y(0.0).length() * REPOSE_SLOPE {
                break;
            }
            (spot, normal) = (next, next_normal);
        }

        let rotation = island.pose.rotation;
        let face = rotation * frame.rotation * Vec3::AXES[thinnest];
        let flat = Quat::from_rotation_arc(face * face.y.signum(), Vec3::Y) * rotation;
        let yaw = turn_degrees(Vec3::Y, random.between(-60.0, 60.0) as f32);
        // A wide piece tilts less, or the heap would be mostly air.
        let most_tilt = (half[thinnest] / radius / 2.0).to_degrees().min(MOST_TILT_DEGREES);
        let tilt = match normal.filter(|normal| normal.y > GENTLE_NORMAL) {
            Some(normal) => Quat::from_rotation_arc(Vec3::Y, normal.normalize()),
            None => turn_degrees(yaw * Vec3::X, random.between(-1.0, 1.0) as f32 * most_tilt),
        };
        let over = Pose::from_parts(spot, (tilt * yaw * flat).normalize());
        over.append_translation(Vec3::Y * (spot.y - bounds_of(&self.shapes, over).mins.y + radius * 0.25 + 0.05))
    }

    /// Lowers the piece from a pose until it meets something fixed or planned. It must start clear, unless it is there.
    fn lower(&self, from: Pose, is_there: bool) -> Option<Place> {
        let Self { world, physics, island, .. } = *self;
        let queries = physics.queries(solid_to(world, island, QueryFilter::only_fixed()));
        let bounds = bounds_of(&self.shapes, from);
        let column = Aabb::new(bounds.mins.with_y(f32::MIN), bounds.maxs);
        let (mut depth, mut on, mut reached) = ((from.translation.y - self.lowest()).max(0.0), None, world.now);
        let within = |depth| ShapeCastOptions {
            max_time_of_impact: depth,
            stop_at_penetration: !is_there,
            ..Default::default()
        };
        for (own, shape) in self.shapes.iter() {
            if let Some((metres, collider)) = cast_down(&queries, &(from * *own), shape, within(depth)) {
                (depth, on) = (metres, Some(collider));
            }
        }
        for place in self.planned.iter().filter(|place| place.bounds.intersects(&column)) {
            for ((own, shape), (pose, other)) in
                self.shapes.iter().flat_map(|own| place.shapes.iter().map(move |other| (own, other)))
            {
                let options = ShapeCastOptions::with_max_time_of_impact(depth);
                let (mine, theirs) = (from * *own, place.pose * *pose);
                if let Ok(Some(hit)) =
                    query::cast_shapes(&mine, Vec3::NEG_Y, &**shape, &theirs, Vec3::ZERO, &**other, options)
                {
                    if hit.time_of_impact == 0.0 {
                        return None;
                    }
                    (depth, on, reached) = (hit.time_of_impact, None, place.reached);
                }
            }
        }
        let pose = from.append_translation(Vec3::NEG_Y * (depth - GAP).max(0.0));
        let reached = reached.max(world.now.after(self.fall_secs(island.motion.centre.y - pose.translation.y)));
        let (shapes, bounds) = (self.shapes.clone(), bounds_of(&self.shapes, pose));
        (is_there || depth > 0.0).then_some(Place { pose, shapes, bounds, on, reached })
    }
}
