//! Finds the rooms that hollow out a solid model.

use super::shell::{Bounds, Shell};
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

/// Returns convex spaces, each at least a wall's thickness from the outside and from the others.
pub fn find(shells: &[Shell], hollow: Hollow) -> Vec<Polytope> {
    let walls = f64::from(hollow.walls);
    let mut shafts: Vec<Polytope> = Vec::new();
    let is_roomy = |shell: &&Shell| shell.bounds.size().min_element() > walls * (LEAST_WIDTH + 2.0);
    for shell in shells.iter().filter(is_roomy).take(MOST_SHELLS) {
        let volume = Volume::new([shell], &[]);
        let mut seeds: Vec<DVec3> = grid(shell.bounds).filter(|&point| !volume.shells_at(point).is_empty()).collect();
        for _ in 0..MOST_SHAFTS_PER_SHELL {
            seeds.retain(|&seed| shafts.iter().all(|shaft| !shaft.contains(seed)));
            let mut obstacles: Vec<Obstacle> = volume.boundary().iter().map(|face| face.corners).collect();
            for shaft in &shafts {
                shaft.sides.iter().for_each(|side| obstacles.extend(polygon::triangles(&shaft.corners_of(side))));
            }
            let depth = |seed: DVec3| {
                obstacles.iter().map(|corners| offset_to(seed, corners).length()).fold(f64::MAX, f64::min)
            };
            let mut deepest: Vec<(f64, DVec3)> = seeds.iter().map(|&seed| (depth(seed), seed)).collect();
            deepest.sort_by(|a, b| b.0.total_cmp(&a.0));
            let tried = deepest.iter().take(SEEDS).filter(|(depth, _)| *depth > walls);
            let grown = tried.filter_map(|&(_, seed)| shaft_around(seed, shell.bounds, &obstacles, walls));
            let wide = grown.filter(|shaft| shaft.thickness() > walls * LEAST_WIDTH);
            let Some(shaft) = wide.max_by(|a, b| a.volume().total_cmp(&b.volume())) else { break };
            shafts.push(shaft);
        }
    }
    shafts.iter().flat_map(|shaft| storeys(shaft, hollow)).collect()
}

fn grid(bounds: Bounds) -> impl Iterator<Item = DVec3> {
    (0..GRID.pow(3)).map(move |index| {
        let cell = DVec3::from_array([index % GRID, index / GRID % GRID, index / GRID / GRID].map(f64::from));
        bounds.min + bounds.size() * (cell + 0.5) / f64::from(GRID)
    })
}

fn offset_to(point: DVec3, corners: &Obstacle) -> DVec3 {
    let [a, b, c] = corners.map(|corner| (corner - point).as_vec3());
    Triangle::new(a, b, c).project_local_point(Default::default(), true).point.as_dvec3()
}

/// Grows a convex space around a seed. Each obstacle cuts it, nearest first, and then it shrinks by a wall's thickness.
fn shaft_around(seed: DVec3, bounds: Bounds, obstacles: &[Obstacle], walls: f64) -> Option<Polytope> {
    let mut separators: Vec<(Plane, &Obstacle)> =
        obstacles.iter().filter_map(|corners| Some((separator(seed, corners)?, corners))).collect();
    separators.sort_by(|a, b| b.0.distance(seed).total_cmp(&a.0.distance(seed)));
    let mut space = Polytope::cuboid(bounds.min, bounds.max);
    let drawn_back = |plane: Plane, by: f64| Plane { offset: plane.offset - by, ..plane };
    for (separator, corners) in separators {
        // What only grazes the space is within the wall anyway, and would cost it a side.
        let clip = |rest: Vec<DVec3>, plane: Plane| polygon::clipped(&rest, drawn_back(plane, walls * 0.1));
        if !space.sides.iter().map(|side| side.plane).fold(corners.to_vec(), clip).is_empty() {
            space = space.clipped(separator, false)?;
        }
    }
    let planes: Vec<Plane> = space.sides.iter().map(|side| drawn_back(side.plane, walls)).collect();
    space.clipped_by_all(planes, false)
}

/// Returns a plane between the seed and an obstacle: the obstacle's own or a square one, unless those take much more
/// room.
fn separator(seed: DVec3, corners: &Obstacle) -> Option<Plane> {
    let [a, b, c] = *corners;
    let touching = |normal: DVec3| Plane { normal, offset: a.dot(normal).min(b.dot(normal)).min(c.dot(normal)) };
    let nearest = touching(offset_to(seed, corners).try_normalize()?);
    let normals = DVec3::AXES.into_iter().chain((b - a).cross(c - a).try_normalize());
    let aligned = normals.flat_map(|normal| [normal, -normal]).map(touching);
    let best_aligned = aligned.min_by(|a, b| a.distance(seed).total_cmp(&b.distance(seed)));
    best_aligned.filter(|plane| plane.distance(seed) < nearest.distance(seed) * 0.5).or(Some(nearest))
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
