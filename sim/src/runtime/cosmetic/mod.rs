//! Cosmetic debris: pieces that get no body, and are still seen to fall and to lie where they land.
//!
//! A solver may take them over. Any that none has follow [paths](path) to [heaps](crate::runtime::heaps).

pub mod path;

use crate::data::design::Region;
use crate::data::flight::Flight;
use crate::data::id::{BuildingId, PieceId};
use crate::data::math::{Aabb, Pose, Vec3, grown};
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::data::random::Random;
use crate::data::report::{Counters, Launch, Moved};
use crate::rules::building::cosmetic::{Cosmetic, Driver};
use crate::rules::building::state::State;
use crate::runtime::heaps::Member;
use crate::runtime::physics::Physics;
use crate::runtime::world::{Unplaced, World};
use rapier3d::parry::bounding_volume::BoundingVolume;

/// Pieces get this nudge, in m/s and rad/s. Without it, what has broken would fall as if it were whole.
const SCATTER_SPEED: f32 = 0.5;
const SCATTER_SPIN: f32 = 2.5;
/// A piece is seldom farther than this many metres from where its course last changed.
const LONGEST_LEG: f32 = 10.0;
/// What is no more than this many metres across is dust. rapier's margins are as large.
pub const SMALLEST_PIECE: f32 = 0.03;

/// Makes cosmetic debris of a piece that has this pose and motion. Its collider is the caller's to remove.
pub fn hand_over(world: &mut World, building: BuildingId, piece: PieceId, frame: (Pose, Motion)) {
    world.take_apart(building, piece, frame, |world, piece| {
        let (instance, (pose, motion)) = (&mut world.buildings[building], frame);
        let solid = instance.solid(piece);
        let size = solid.hull.bounds().extents().length();
        if size <= SMALLEST_PIECE {
            return world.turn_to_dust(building, piece, frame);
        }
        let (centre, rotation) = (pose.transform_point(solid.centre), pose.rotation.normalize());
        let mut flight =
            Flight { centre, rotation, linear: motion.at(centre), angular: motion.angular, fall: -world.gravity.y };
        let mut random = Random::new(instance.state.cosmetics.note_hand_over(piece, world.step, &flight));
        flight.linear += random.in_unit_ball() * SCATTER_SPEED;
        flight.angular += random.in_unit_ball() * SCATTER_SPIN / size.max(1.0);
        set(world, building, Cosmetic::new(piece, Driver::Path, flight, world.pose_time));
        world.report.launches.push(Launch { building, piece, push: None });
    });
}

/// Gives a piece a new course, and lists it as moved.
pub fn set(world: &mut World, building: BuildingId, new: Cosmetic) {
    world.buildings[building].set_cosmetic(new);
    report(world, building, &new);
}

fn report(world: &mut World, building: BuildingId, own: &Cosmetic) {
    let (piece, flight) = (own.piece, own.flight_at(world.pose_time));
    let pose = flight.pose(world.buildings[building].solid(piece).centre);
    if flight.centre.y < world.kill_height() {
        world.turn_to_dust(building, piece, (pose, Motion::default()));
    } else {
        world.report.moved.push(Moved { building, piece, state: own.piece_state(), pose });
    }
}

/// Adds to a piece's linear and angular velocity, whatever moves it.
pub fn push(world: &mut World, building: BuildingId, piece: PieceId, [linear, angular]: [Vec3; 2]) {
    let Some(&own) = world.buildings[building].cosmetic(piece) else { return };
    let mut flight = Flight { fall: -world.gravity.y, ..own.flight_at(world.pose_time) };
    let limit = world.settings.budgets.launch_speed.max(flight.linear.length());
    flight.linear = (flight.linear + linear).clamp_length_max(limit);
    flight.angular += angular;
    let driver = if let Driver::Solver(_) = own.driver { own.driver } else { Driver::Path };
    if own.driver == Driver::Path && (own.flight.is_at_rest() || own.bed.is_some()) {
        let members = world.heaps.remove_column_of((building, piece), own.bed.map_or(flight.centre, |bed| bed.0));
        let_fall(world, members);
    }
    set(world, building, Cosmetic::new(piece, driver, flight, world.pose_time));
    let push = (driver != Driver::Path).then_some([linear, angular]);
    world.report.launches.push(Launch { building, piece, push });
}

/// Lets go of those members of a column that still lie in it, or are on their way there.
pub fn let_fall(world: &mut World, members: Vec<Member>) {
    for Member { building, piece, .. } in members {
        let own = world.buildings.get(building).and_then(|instance| instance.cosmetic(piece));
        if let Some(own) =
            own.filter(|own| own.driver == Driver::Path && (own.flight.is_at_rest() || own.bed.is_some()))
        {
            let flight = Flight { fall: -world.gravity.y, ..own.flight_at(world.pose_time) };
            set(world, building, Cosmetic::new(piece, Driver::Path, flight, world.pose_time));
            world.report.launches.push(Launch { building, piece, push: None });
        }
    }
}

/// Gives a piece back to the paths. One that lies still stays where it is, unless it `may_hover` and does.
pub fn release(world: &mut World, building: BuildingId, piece: PieceId, may_hover: bool) {
    let Some(own) = world.buildings[building].cosmetic(piece) else { return };
    let mut flight = own.flight_at(world.pose_time);
    if flight.is_at_rest() {
        world.unplaced.push_back(Unplaced { building, piece, may_hover });
    } else {
        flight.fall = -world.gravity.y;
    }
    set(world, building, Cosmetic::new(piece, Driver::Path, flight, world.pose_time));
}

/// Gives back all of a building's pieces whose driver is `wanted`, from the lowest up, so that heaps grow in order.
pub fn release_all(world: &mut World, building: BuildingId, may_hover: bool, wanted: impl Fn(Driver) -> bool) {
    let pieces = world.buildings[building].state.cosmetics.iter().filter(|own| wanted(own.driver));
    let mut pieces: Vec<(f32, PieceId)> = pieces.map(|own| (own.flight.centre.y, own.piece)).collect();
    pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
    pieces.into_iter().for_each(|(_, piece)| release(world, building, piece, may_hover));
}

/// Returns the pieces whose centres are within some bounds, with those centres. Nothing disturbs a set piece.
pub fn within(world: &World, bounds: &Aabb) -> Vec<(BuildingId, PieceId, Vec3)> {
    let mut found = Vec::new();
    for &building in &world.active {
        let State { cosmetics, hooks, .. } = &world.buildings[building].state;
        if !hooks.is_performing && cosmetics.bounds.is_some_and(|all| grown(all, LONGEST_LEG).intersects(bounds)) {
            let centres = cosmetics.iter().map(|own| (building, own.piece, own.flight_at(world.pose_time).centre));
            found.extend(centres.filter(|&(.., centre)| bounds.contains_local_point(centre)));
        }
    }
    found
}

/// Turns the pieces whose centres lie in a region to dust.
pub fn end_within(world: &mut World, region: &Region) {
    for (building, piece, centre) in within(world, &region.bounds()).into_iter().filter(|own| region.contains(own.2)) {
        let instance = &world.buildings[building];
        let Some(own) = instance.cosmetic(piece) else { continue };
        let pose = own.flight_at(world.pose_time).pose(instance.solid(piece).centre);
        world.turn_to_dust(building, piece, (pose, Motion::default()));
        let members = world.heaps.remove_column_of((building, piece), centre);
        let_fall(world, members);
    }
}

/// Moves a building's pieces that follow a recording or a path. With no physics, a path goes on as it is.
pub fn advance(world: &mut World, building: BuildingId, physics: Option<&Physics>) {
    for place in 0..world.buildings[building].state.cosmetics.count_stepped() {
        let mut own = world.buildings[building].state.cosmetics.stepped(place);
        if let Some(physics) = physics.filter(|_| own.driver == Driver::Path && own.until < world.pose_time) {
            own = path::follow(world, physics, building, own);
            world.buildings[building].set_cosmetic(own);
        }
        report(world, building, &own);
    }
}

/// Call it right after rapier's step, when the queries know every collider.
pub fn step(world: &mut World, physics: &Physics) {
    let _allocating = Allocation::MergingRubble.begin();
    path::check_heaps(world, physics, let_fall);
    for place in 0..world.active.len() {
        advance(world, world.active[place], Some(physics));
    }
}

pub fn count(world: &mut World) {
    let counts = world.active.iter().map(|&building| world.buildings[building].state.cosmetics.counts);
    let [cosmetic, cosmetic_moving, gpu_pieces] =
        counts.fold([0; 3], |sum, own| [0, 1, 2].map(|index| sum[index] + own[index]));
    world.report.counters = Counters { cosmetic, cosmetic_moving, gpu_pieces, ..world.report.counters };
}
