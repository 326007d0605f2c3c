//! The plan of a floor or a roof that is no rectangle.

use super::{Field, Invalid};
use crate::data::math::{DVec2, Vec2, Vec3, nearest_on_segment};
use serde::{Deserialize, Serialize};

const MOST_CORNERS: usize = 256;

/// Corners in x and z, in either order round the plan. They are stretched to fill their shape's box, so only their
/// proportions count. With none, the plan is the whole box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outline(pub Vec<Vec2>);

impl Outline {
    /// Makes a regular polygon.
    pub fn round(sides: u32) -> Self {
        let corner = |side: u32| {
            let (sine, cosine) = libm::sincos(std::f64::consts::TAU * (f64::from(side) + 0.5) / f64::from(sides));
            DVec2::new(cosine, sine).as_vec2()
        };
        Self((0..sides).map(corner).collect())
    }

    /// Returns the corners in the box between `min` and `max`. Each edge has the inside toward its `perp`.
    pub fn fitted(&self, min: Vec3, max: Vec3) -> Vec<DVec2> {
        let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let own = if self.0.is_empty() { &square[..] } else { &self.0 };
        let [low, high] = bounds(own);
        let [min, max] = [min, max].map(|corner| Vec2::new(corner.x, corner.z).as_dvec2());
        let fit = |corner: &Vec2| min + (max - min) * (corner.as_dvec2() - low.as_dvec2()) / (high - low).as_dvec2();
        let mut corners: Vec<DVec2> = own.iter().map(fit).collect();
        if area(&corners) < 0.0 {
            corners.reverse();
        }
        corners
    }

    /// Returns each corner with the next.
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> + Clone {
        edges(&self.0)
    }

    /// Returns the lowest and the highest corner of the rectangle about it.
    pub fn bounds(&self) -> [Vec2; 2] {
        bounds(&self.0)
    }

    /// Returns the area that it goes round, which is positive if each edge has the inside toward its `perp`.
    pub fn area(&self) -> f32 {
        area(&self.0.iter().map(|corner| corner.as_dvec2()).collect::<Vec<_>>()) as f32
    }

    /// Returns about how far its innermost point is from an edge.
    pub fn half_span(&self) -> f32 {
        const STEPS: u16 = 40;
        let [low, high] = self.bounds();
        let depth = |point: Vec2| {
            let crosses = |[a, b]: &[Vec2; 2]| {
                (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
            };
            let nearest = |[a, b]: [Vec2; 2]| nearest_on_segment(a.extend(0.0), b.extend(0.0), point.extend(0.0));
            if self.edges().filter(crosses).count() % 2 == 1 {
                self.edges().map(|edge| nearest(edge).truncate().distance(point)).fold(f32::MAX, f32::min)
            } else {
                0.0
            }
        };
        let shares = (0..STEPS * STEPS)
            .map(|cell| Vec2::new(f32::from(cell % STEPS), f32::from(cell / STEPS)) / f32::from(STEPS));
        shares.map(|share| depth(low + (high - low) * share)).fold(0.0, f32::max)
    }

    /// Returns whether the edges go round some area, and do not cross or touch each other.
    pub fn is_simple(&self) -> bool {
        let mut corners: Vec<DVec2> = self.0.iter().map(|corner| corner.as_dvec2()).collect();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        let all: Vec<[DVec2; 2]> = edges(&corners).collect();
        let straddles =
            |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0;
        let boxes_meet =
            |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all();
        let meets_a_later_one = |(index, &one): (usize, &[DVec2; 2])| {
            let others = all.get(index + 2..all.len() - usize::from(index == 0)).unwrap_or_default();
            others.iter().any(|&other| boxes_meet(one, other) && straddles(one, other) && straddles(other, one))
        };
        area(&corners).is_normal() && !all.iter().enumerate().any(meets_a_later_one)
    }

    pub(super) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        field.require(self.0.len() <= MOST_CORNERS, || format!("have {MOST_CORNERS} corners at most"))?;
        field.each(&self.0, |corner, field| field.point(corner.extend(0.0)))?;
        field.require(self.0.is_empty() || self.is_simple(), || "go round an area, and not cross itself".into())
    }
}

fn bounds(corners: &[Vec2]) -> [Vec2; 2] {
    corners.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], &at| [low.min(at), high.max(at)])
}

fn area(corners: &[DVec2]) -> f64 {
    edges(corners).map(|[from, to]| from.perp_dot(to)).sum::<f64>() / 2.0
}

pub(crate) fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
