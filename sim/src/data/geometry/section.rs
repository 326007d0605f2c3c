//! The shape of the face that two chunks share.

use crate::data::math::{DVec2, DVec3, Vec2, Vec3};

/// What the stress solver needs to know of a bond's face.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    /// The first principal axis, x. The second, y, is the normal crossed with it.
    pub(crate) axis: Vec3,
    /// The means of x² and y² over the face: its second moments for each m² of area.
    pub(crate) spread: Vec2,
    /// The face's corners, counter-clockwise. The list is empty if the face has no area, and a square then stands in
    /// for it.
    pub(crate) outline: Box<[Vec2]>,
}

impl Section {
    /// Measures a face. `corners` go round a convex face either way, and `centre` is its centroid.
    pub(crate) fn new(corners: &[DVec3], centre: DVec3, normal: DVec3) -> Self {
        let normal = normal.normalize_or(DVec3::Y);
        let first = normal.any_orthonormal_vector();
        let flattened = |axis: DVec3| {
            let across = normal.cross(axis);
            corners.iter().map(move |&corner| DVec2::new((corner - centre).dot(axis), (corner - centre).dot(across)))
        };
        let principal = Moments::of(flattened(first)).principal_axis();
        let axis = first * principal.x + normal.cross(first) * principal.y;
        let moments = Moments::of(flattened(axis));
        let mut outline: Box<[Vec2]> = flattened(axis).map(|corner| corner.as_vec2()).collect();
        if moments.area < 0.0 {
            outline.reverse();
        }
        let section = Self { axis: axis.as_vec3(), spread: (moments.second / moments.area).as_vec2(), outline };
        if section.has_area() { section } else { Self { axis: Vec3::X, spread: Vec2::ZERO, outline: Box::default() } }
    }

    pub(crate) fn scaled(&self, scale: f32) -> Self {
        let outline = self.outline.iter().map(|&corner| corner * scale).collect();
        Self { axis: self.axis, spread: self.spread * (scale * scale), outline }
    }

    /// Returns whether [`Self::new`] could have made the section.
    pub(crate) fn is_well_formed(&self) -> bool {
        self.axis.is_normalized() && (self.has_area() || (self.outline.is_empty() && self.spread == Vec2::ZERO))
    }

    pub(crate) fn has_area(&self) -> bool {
        self.outline.len() >= 3
            && self.outline.iter().all(|corner| corner.is_finite())
            && self.spread.is_finite()
            && self.spread.min_element() > 1e-12
    }
}

/// Integrals over a polygon. They are negated if it runs clockwise.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub area: f64,
    /// The integrals of x and y.
    pub first: DVec2,
    /// The integrals of x² and y².
    pub second: DVec2,
    /// The integral of xy.
    pub product: f64,
}

impl Moments {
    pub fn of(corners: impl Iterator<Item = DVec2>) -> Self {
        let mut fan = Fan::default();
        corners.for_each(|corner| fan.push(corner));
        fan.moments
    }

    /// Integrates over the part of a convex outline where the linear function `depth` is not negative.
    pub fn clipped(outline: &[Vec2], depth: impl Fn(DVec2) -> f64) -> Self {
        let mut fan = Fan::default();
        let mut from = outline.last().map_or(DVec2::ZERO, |corner| corner.as_dvec2());
        let mut from_depth = depth(from);
        for to in outline.iter().map(|corner| corner.as_dvec2()) {
            let to_depth = depth(to);
            if (from_depth >= 0.0) != (to_depth >= 0.0) {
                fan.push(from + (to - from) * (from_depth / (from_depth - to_depth)));
            }
            if to_depth >= 0.0 {
                fan.push(to);
            }
            from = to;
            from_depth = to_depth;
        }
        fan.moments
    }

    fn principal_axis(&self) -> DVec2 {
        let double_angle = DVec2::new(self.second.x - self.second.y, 2.0 * self.product).normalize_or(DVec2::X);
        // Either axis will do, so halve whichever of the two opposite directions is nearer to x.
        (DVec2::X + double_angle * double_angle.x.signum()).normalize_or(DVec2::X)
    }
}

/// Sums a polygon as triangles from its first corner.
#[derive(Default)]
struct Fan {
    first_and_last: Option<(DVec2, DVec2)>,
    moments: Moments,
}

impl Fan {
    fn push(&mut self, c: DVec2) {
        let (a, b) = self.first_and_last.unwrap_or((c, c));
        self.first_and_last = Some((a, c));
        let (area, sum) = ((b - a).perp_dot(c - a) / 2.0, a + b + c);
        self.moments.area += area;
        self.moments.first += sum * (area / 3.0);
        self.moments.second += (a * a + b * b + c * c + sum * sum) * (area / 12.0);
        self.moments.product += (a.x * a.y + b.x * b.y + c.x * c.y + sum.x * sum.y) * (area / 12.0);
    }
}
