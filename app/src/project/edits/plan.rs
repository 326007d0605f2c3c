//! The outline of a floor or a storey, seen from above.

use super::{Body, tidy};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use topple_render::glam::Vec3Swizzles;
use topple_sim::design::{Building, Outline, Part, Shape};
use topple_sim::math::{Vec2, Vec3};

/// Parts are grown by this many metres, so that those that touch are joined.
const WELD: f32 = 0.0005;
/// Corners that are nearer than this many metres are one.
const LEAST_EDGE: f32 = 0.03;
/// The sine of the least bend that makes a corner.
const LEAST_BEND: f32 = 0.01;
/// Parts whose tops are within this many metres of the highest are of the top storey.
const TOP_METRES: f32 = 1.0;

/// Corners in x and z. Each edge has the inside toward its `perp`.
#[derive(Clone, Debug)]
pub struct Plan {
    corners: Outline,
    pub level: f32,
}

impl Plan {
    /// Returns nothing for corners that go round no area, or cross their own path.
    pub fn new(mut corners: Vec<Vec2>, level: f32) -> Option<Self> {
        let is_needless = |corners: &[Vec2], at: usize| {
            let [before, here, after] = [corners.len() - 1, 0, 1].map(|step| corners[(at + step) % corners.len()]);
            here.distance(before) < LEAST_EDGE
                || (here.distance(after) >= LEAST_EDGE
                    && (here - before).normalize().perp_dot((after - here).normalize()).abs() < LEAST_BEND)
        };
        while let Some(at) = (0..corners.len()).find(|&at| is_needless(&corners, at)) {
            corners.remove(at);
        }
        let mut corners = Outline(corners);
        if corners.area() < 0.0 {
            corners.0.reverse();
        }
        corners.is_simple().then_some(Self { corners, level })
    }

    pub fn of_box([min, max]: [Vec3; 2]) -> Self {
        Self {
            corners: Outline(Outline::default().fitted(min, max).iter().map(|corner| corner.as_vec2()).collect()),
            level: min.y,
        }
    }

    /// Returns the plan of a part's top. `body` is one of its copies.
    pub fn of_part(part: &Part, body: &Body) -> Self {
        let outline = match &part.shape {
            _ if (body.turn * Vec3::Y).y < 0.999 => {
                let bounds = body.bounds();
                return Self::of_box([bounds.mins.with_y(bounds.maxs.y), bounds.maxs]);
            }
            Shape::Floor { outline, .. } | Shape::HippedRoof { outline, .. } => outline.clone(),
            &Shape::Tower { sides, .. } => Outline::round(sides),
            _ => Outline::default(),
        };
        let placed = |corner: Vec2| (body.centre + body.turn * Vec3::new(corner.x, 0.0, corner.y)).xz();
        let corners = outline.fitted(-body.half, body.half).iter().map(|corner| placed(corner.as_vec2())).collect();
        Self { corners: Outline(corners), level: body.bounds().maxs.y }
    }

    /// Returns the outline of the highest walls, columns and floors, at their top. If they do not close round one
    /// area, it is the rectangle about them.
    pub fn of_top(building: &Building) -> Option<Self> {
        let is_bearing =
            |part: &&Part| !(super::roofs::is_roofing(&part.shape) || matches!(part.shape, Shape::Stairs { .. }));
        let copies = building.parts.iter().filter(is_bearing).flat_map(|part| {
            building
                .offsets(part)
                .filter_map(|offset| Some(Self::of_part(part, &Body::as_written(part)?.moved(offset))))
        });
        let mut plans: Vec<Self> = copies.collect();
        let level = plans.iter().map(|plan| plan.level).reduce(f32::max)?;
        plans.retain(|plan| plan.level > level - TOP_METRES);
        let around = Self { corners: Outline(plans.iter().flat_map(|plan| plan.corners.0.clone()).collect()), level };
        let paths: Vec<Vec<[f32; 2]>> =
            plans.iter().map(|plan| plan.grown(WELD).corners.0.iter().map(Vec2::to_array).collect()).collect();
        let joined = match &paths.simplify_shape(FillRule::NonZero)[..] {
            [only] if only.len() > 1 || plans.len() == 1 => {
                Self::new(only[0].iter().copied().map(Vec2::from).collect(), level)
            }
            _ => None,
        };
        Some(
            joined
                .map(|plan| plan.grown(-WELD))
                .filter(|plan| !plan.is_rectangle())
                .unwrap_or(Self::of_box(around.corners_of_box())),
        )
    }

    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> + Clone {
        self.corners.edges()
    }

    /// Moves every edge outward.
    pub fn grown(&self, by: f32) -> Self {
        let outward = self.edges().map(|[from, to]| -(to - from).normalize_or_zero().perp());
        let before = outward.clone().cycle().skip(self.corners.0.len() - 1);
        let mitres = before.zip(outward).map(|(a, b)| (a + b) * by / (1.0 + a.dot(b)).max(0.1));
        Self {
            corners: Outline(self.corners.0.iter().zip(mitres).map(|(corner, mitre)| corner + mitre).collect()),
            level: self.level,
        }
    }

    /// Returns the corners of the rectangle about it, at its level.
    pub fn corners_of_box(&self) -> [Vec3; 2] {
        self.corners.bounds().map(|corner| Vec3::new(corner.x, self.level, corner.y))
    }

    pub fn is_rectangle(&self) -> bool {
        let [low, high] = self.corners.bounds();
        self.corners.area() > (high - low).element_product() * 0.999
    }

    /// Returns its corners as a shape holds them, measured from those of its box.
    pub fn outline(&self) -> Outline {
        let [low, _] = self.corners.bounds();
        if self.is_rectangle() {
            Outline::default()
        } else {
            Outline(self.corners.0.iter().map(|corner| (corner - low).map(tidy)).collect())
        }
    }

    /// Returns about how far its innermost point is from an edge.
    pub fn half_span(&self) -> f32 {
        self.corners.half_span()
    }
}
