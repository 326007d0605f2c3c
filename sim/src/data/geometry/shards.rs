//! Cracks a pane in its plane: spokes and rings about the point that was hit.

use super::{Plane, Polytope, Solid};
use crate::data::math::{DVec3, Vec3};
use crate::data::random::Random;
use std::f64::consts::TAU;

const FEWEST_SPOKES: usize = 5;
/// The first ring's radius, as a share of the pane's width.
const FIRST_RING: f64 = 0.05;

/// Returns about `count` shards, never more, that fill the pane.
pub fn cut(pane: &Solid, hit: Vec3, count: usize, random: &Random) -> Vec<Solid> {
    let polytope = pane.hull.to_polytope();
    let Some(pattern) = CrackPattern::of(pane, &polytope, hit) else { return Vec::new() };

    // A hit near an edge leaves many cells outside the pane, so the pattern is refitted to the count.
    let mut cells = count as f64;
    let mut best = Vec::new();
    for _ in 0..5 {
        let shards = pattern.shards(cells, random.clone());
        cells *= 0.97 * count as f64 / shards.len().max(1) as f64;
        if shards.len() <= count && shards.len() > best.len() {
            best = shards;
        }
        if best.len() * 10 >= count * 9 {
            break;
        }
    }
    best.iter().filter_map(Solid::new).filter(Solid::can_collide).map(|shard| with_skin(pane, shard)).collect()
}

/// Returns exactly `count` shards, which are only to be seen. One pattern is tried, and its largest shards are halved.
pub fn cut_exactly(pane: &Solid, hit: Vec3, count: usize, random: &Random) -> Vec<Solid> {
    let polytope = pane.hull.to_polytope();
    let pattern =
        CrackPattern::of(pane, &polytope, hit).map(|pattern| pattern.shards(count as f64 * 0.8, random.clone()));
    let mut shards: Vec<Solid> = pattern.iter().flatten().filter_map(Solid::new).collect();
    if shards.is_empty() || shards.len() > count {
        shards = Solid::new(&polytope).into_iter().collect();
    }
    while shards.len() < count {
        shards.sort_by(|a, b| a.volume.total_cmp(&b.volume));
        let largest = shards.pop().unwrap_or_else(|| pane.clone());
        // A shard that is too fine to halve is listed twice, since every id needs a piece.
        shards.extend(halves(&largest).unwrap_or_else(|| [largest.clone(), largest]));
    }
    shards.into_iter().take(count).map(|shard| with_skin(pane, shard)).collect()
}

/// Cuts a solid through its centre, across the way to its farthest corner.
fn halves(solid: &Solid) -> Option<[Solid; 2]> {
    let arms = solid.hull.vertices().iter().map(|&corner| corner - solid.centre);
    let normal = arms.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()?;
    let plane = Plane::through(solid.centre.as_dvec3(), normal.as_dvec3());
    let half = |plane| Solid::new(&solid.hull.to_polytope().clipped(plane, true)?);
    Some([half(plane)?, half(plane.flipped())?])
}

fn with_skin(pane: &Solid, mut shard: Solid) -> Solid {
    shard.skin = pane.skin.as_ref().map(|skin| skin.of_piece(&pane.hull, &shard.hull).into());
    shard
}

/// Returns the point of the pane's middle plane that is nearest `hit` and clear of its edges.
fn inside(pane: &Polytope, middle: DVec3, hit: DVec3, normal: DVec3) -> DVec3 {
    let offset = (hit - middle).reject_from_normalized(normal);
    let room = |plane: Plane| {
        let rate = plane.normal.dot(offset);
        if rate > 1e-9 { -0.97 * plane.distance(middle) / rate } else { 1.0 }
    };
    middle + offset * pane.sides.iter().map(|side| room(side.plane)).fold(1.0, f64::min)
}

struct CrackPattern<'a> {
    pane: &'a Polytope,
    normal: DVec3,
    centre: DVec3,
    width: f64,
}

impl<'a> CrackPattern<'a> {
    fn of(solid: &Solid, pane: &'a Polytope, hit: Vec3) -> Option<Self> {
        let face = solid.hull.faces().iter().max_by(|a, b| solid.hull.area(a).total_cmp(&solid.hull.area(b)))?;
        let normal = face.normal.as_dvec3();
        let centre = inside(pane, solid.centre.as_dvec3(), hit.as_dvec3(), normal);
        Some(Self { pane, normal, centre, width: f64::from(solid.hull.area(face)).sqrt() })
    }

    fn shards(&self, cells: f64, mut random: Random) -> Vec<Polytope> {
        let rings = (cells / 3.0).sqrt().round().max(1.0);
        let spoke_count = ((cells / rings).round() as usize).max(FEWEST_SPOKES);
        let across = self.normal.any_orthonormal_vector();
        let up = self.normal.cross(across);
        let start = random.between(0.0, TAU);
        let spokes: Vec<DVec3> = (0..spoke_count)
            .map(|spoke| {
                let turn = (spoke as f64 + random.between(-0.3, 0.3)) / spoke_count as f64;
                let (sine, cosine) = libm::sincos(start + turn * TAU);
                across * cosine + up * sine
            })
            .collect();

        let first = self.width * FIRST_RING;
        let reach = self.pane.vertices.iter().map(|v| v.distance(self.centre)).fold(first, f64::max);
        // Rings widen outward, but more slowly than in proportion, or the outer shards would be huge.
        let radius = |ring: f64| first + (reach - first) * (ring / rings) * (ring / rings).sqrt();
        let crossings: Vec<Vec<DVec3>> = spokes
            .iter()
            .map(|&spoke| {
                let crossing = |ring| self.centre + spoke * radius((ring as f64 + random.between(0.0, 0.6)).max(0.0));
                (0..rings as usize - 1).map(crossing).collect()
            })
            .collect();

        let mut shards = Vec::new();
        for (this, next) in (0..spoke_count).map(|spoke| (spoke, (spoke + 1) % spoke_count)) {
            let wedge = [spokes[this].cross(self.normal), self.normal.cross(spokes[next])];
            let mut rest = self.pane.clone().clipped_by_all(wedge.map(|n| Plane::through(self.centre, n)), true);
            for (&from, &to) in crossings[this].iter().zip(&crossings[next]) {
                let Some(current) = rest.take() else { break };
                let ring = Plane::through(from, (to - from).cross(self.normal).normalize());
                shards.extend(current.clone().clipped(ring, true));
                rest = current.clipped(ring.flipped(), true);
            }
            shards.extend(rest);
        }
        shards
    }
}
