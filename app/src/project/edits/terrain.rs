//! The ground and the scenery together, as the surface that things are put on.

use super::Body;
use crate::project::document::SceneryIndex;
use topple_sim::Obstacle;
use topple_sim::math::Vec3;

/// A search for the surface goes this many metres down.
const DEPTH: f32 = 20_000.0;
/// The surface under a building is sampled at these shares of its half width and half length.
const SAMPLES: [f32; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];

#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub ground: Option<f32>,
    pub scenery: &'a [Obstacle],
}

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: Vec3,
    pub normal: Vec3,
    /// There is none on the ground.
    pub scenery: Option<SceneryIndex>,
}

impl Terrain<'_> {
    /// Returns where a segment first meets the surface.
    pub fn cast(&self, from: Vec3, to: Vec3) -> Option<Spot> {
        self.cast_where(from, to, |_| true)
    }

    /// Does the same, through all scenery but that which `counts`.
    pub fn cast_where(&self, from: Vec3, to: Vec3, counts: impl Fn(SceneryIndex) -> bool) -> Option<Spot> {
        let ground = self.ground.and_then(|height| {
            let share = (height - from.y) / (to.y - from.y);
            let at = (from + (to - from) * share).with_y(height);
            (share > 0.0 && share < 1.0).then_some(Spot { at, normal: Vec3::Y, scenery: None })
        });
        let scenery = self.scenery.iter().enumerate().filter(|&(index, _)| counts(SceneryIndex(index))).filter_map(
            |(index, obstacle)| {
                let (at, normal) = obstacle.cast_ray(from, to)?;
                Some(Spot { at, normal, scenery: Some(SceneryIndex(index)) })
            },
        );
        scenery.chain(ground).min_by(|a, b| a.at.distance(from).total_cmp(&b.at.distance(from)))
    }

    /// Returns the first surface under a point.
    pub fn under(&self, point: Vec3) -> Option<Spot> {
        self.cast(point, point - Vec3::Y * DEPTH)
    }

    /// Returns the point of the topmost surface that is over or under a point.
    pub fn top_at(&self, point: Vec3) -> Option<Vec3> {
        let highest = self.scenery.iter().map(|obstacle| obstacle.bounds().maxs.y).chain(self.ground).reduce(f32::max);
        Some(self.under(point.with_y(highest? + 1.0))?.at)
    }

    /// Returns the height at which no corner of a body floats over the surface of `spot`.
    ///
    /// It may overhang the edge of that surface, or a cliff.
    pub fn footing(&self, body: &Body, spot: Spot) -> f32 {
        let Some(obstacle) = spot.scenery.and_then(|index| self.scenery.get(index.0)) else { return spot.at.y };
        let reach = Vec3::Y * body.half.with_y(0.0).length();
        let footprint = SAMPLES.into_iter().flat_map(|x| SAMPLES.map(|z| body.point(Vec3::new(x, -1.0, z))));
        let level = footprint.map(|point| point.with_y(spot.at.y));
        let lowest = level.filter_map(|at| obstacle.cast_ray(at + reach, at - reach)).map(|(at, _)| at.y);
        lowest.fold(spot.at.y, f32::min).max(self.ground.map_or(f32::MIN, |ground| ground.min(spot.at.y)))
    }

    /// Returns how far a body must rise, as it moves on the level, to keep its height over the surface.
    pub fn rise(&self, body: &Body, by: Vec3) -> f32 {
        let height = |body: Body| Some(self.footing(&body, self.under(body.point(Vec3::Y * 3.0))?));
        height(*body).zip(height(body.moved(by))).map_or(0.0, |(from, to)| to - from)
    }
}
