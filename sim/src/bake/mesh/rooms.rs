//! Finds the rooms that hollow out a solid block.

use super::shell::{Shell, Span};
use super::volume::Volume;
use crate::data::design::Hollow;
use crate::data::geometry::{Plane, Polytope, polygon};
use crate::data::math::DVec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;

const MOST_SHELLS: usize = 24;
const MOST_SHAFTS_PER_SHELL: usize = 8;
const MOST_STOREYS: f64 = 200.0;
/// Seeds lie on a grid of this many a side, and the deepest few are tried.
const GRID: u32 = 7;
const SEEDS: usize = 8;
/// No room is narrower than this many walls.
const LEAST_WIDTH: f64 = 2.0;

type Obstacle = [DVec3; 3];

/// Convex spaces, each at least a wall's thickness from the outside and from the others.
pub fn find(shells: &[Shell], hollow: Hollow) -> Vec<Polytope> {
    let walls = f64::from(hollow.walls);
    let mut shafts: Vec<Polytope> = Vec::new();
    let is_roomy = |shell: &&Shell| shell.span.size().min_element() > walls * (LEAST_WIDTH + 2.0);
    for shell in shells.iter().filter(is_roomy).take(MOST_SHELLS) {
        let volume = Volume::new([shell], &[]);
        let mut seeds: Vec<DVec3> = grid(shell.span).filter(|&point| !volume.shells_at(point).is_empty()).collect();
        for _ in 0..MOST_SHAFTS_PER_SHELL {
            seeds.retain(|&seed| shafts.iter().all(|shaft| !shaft.contains(seed)));
            let mut obstacles: Vec<Obstacle> = volume.walls().iter().map(|wall| wall.corners).collect();
            for shaft in &shafts {
                shaft.sides.iter().for_each(|side| obstacles.extend(polygon::triangles(&shaft.corners_of(side))));
            }
            let depth =
                |seed: DVec3| obstacles.iter().map(|corners| way_to(seed, corners).length()).fold(f64::MAX, f64::min);
            let mut deepest: Vec<(f64, DVec3)> = seeds.iter().map(|&seed| (depth(seed), seed)).collect();
            deepest.sort_by(|a, b| b.0.total_cmp(&a.0));
            let tried = deepest.iter().take(SEEDS).filter(|(depth, _)| *depth > walls);
            let grown = tried.filter_map(|&(_, seed)| shaft_around(seed, shell.span, &obstacles, walls));
            let wide = grown.filter(|shaft| shaft.thickness() > walls * LEAST_WIDTH);
            let Some(shaft) = wide.max_by(|a, b| a.volume().total_cmp(&b.volume())) else { break };
            shafts.push(shaft);
        }
    }
    shafts.iter().flat_map(|shaft| storeys(shaft, hollow)).collect()
}

fn grid(span: Span) -> impl Iterator<Item = DVec3> {
    (0..GRID.pow(3)).map(move |index| {
        let cell = DVec3::from_array([index % GRID, index / GRID % GRID, index / GRID / GRID].map(f64::from));
        span.min + span.size() * (cell + 0.5) / f64::from(GRID)
    })
}

fn way_to(point: DVec3, corners: &Obstacle) -> DVec3 {
    let [a, b, c] = corners.map(|corner| (corner - point).as_vec3());
    Triangle::new(a, b, c).project_local_point(Default::default(), true).point.as_dvec3()
}

/// Shuts out each obstacle, nearest first, and then draws back by a wall's thickness.
fn shaft_around(seed: DVec3, span: Span, obstacles: &[Obstacle], walls: f64) -> Option<Polytope> {
    let mut fences: Vec<(Plane, &Obstacle)> =
        obstacles.iter().filter_map(|corners| Some((fence(seed, corners)?, corners))).collect();
    fences.sort_by(|a, b| b.0.distance(seed).total_cmp(&a.0.distance(seed)));
    let mut space = Polytope::cuboid(span.min, span.max);
    let drawn_back = |plane: Plane, by: f64| Plane { offset: plane.offset - by, ..plane };
    for (fence, corners) in fences {
        // What only grazes the space is within the wall anyway, and would cost it a side.
        let clip = |rest: Vec<DVec3>, plane: Plane| polygon::clipped(&rest, drawn_back(plane, walls * 0.1));
        if !space.sides.iter().map(|side| side.plane).fold(corners.to_vec(), clip).is_empty() {
            space = space.clipped(fence, false)?;
        }
    }
    let planes: Vec<Plane> = space.sides.iter().map(|side| drawn_back(side.plane, walls)).collect();
    space.clipped_by_all(planes, false)
}

/// A plane between the seed and an obstacle: the obstacle's own or a square one, unless those take much more room.
fn fence(seed: DVec3, corners: &Obstacle) -> Option<Plane> {
    let [a, b, c] = *corners;
    let touching = |normal: DVec3| Plane { normal, offset: a.dot(normal).min(b.dot(normal)).min(c.dot(normal)) };
    let nearest = touching(way_to(seed, corners).try_normalize()?);
    let normals = DVec3::AXES.into_iter().chain((b - a).cross(c - a).try_normalize());
    let neat = normals.flat_map(|normal| [normal, -normal]).map(touching);
    let neatest = neat.min_by(|a, b| a.distance(seed).total_cmp(&b.distance(seed)));
    neatest.filter(|plane| plane.distance(seed) < nearest.distance(seed) * 0.5).or(Some(nearest))
}

fn storeys(shaft: &Polytope, hollow: Hollow) -> Vec<Polytope> {
    let ((min, max), floors) = (shaft.bounds(), f64::from(hollow.floors));
    let count = ((max.y - min.y + floors) / f64::from(hollow.storey)).round().clamp(1.0, MOST_STOREYS);
    let pitch = (max.y - min.y + floors) / count;
    let room = |storey: u32| {
        let floor = min.y + pitch * f64::from(storey);
        let planes = [
            Plane { normal: DVec3::NEG_Y, offset: -floor },
            Plane { normal: DVec3::Y, offset: floor + pitch - floors },
        ];
        shaft.clone().clipped_by_all(planes, false)
    };
    (0..count as u32).filter_map(room).filter(|room| room.thickness() > f64::from(hollow.walls)).collect()
}
