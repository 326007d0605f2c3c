//! A connected region of a model's surface, closed so that it has an inside.

use super::Shading;
use crate::data::geometry::{Coat, Plane};
use crate::data::math::{Aabb, DVec3};

/// Why a triangle is in its shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Surface,
    /// The triangle repeats another, so it is drawn and encloses nothing.
    Duplicate,
    /// The triangle closes a hole.
    Cap,
    /// The triangle faces into a room or an opening, and is drawn where there is matter behind it.
    Lining,
}

#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub corners: [DVec3; 3],
    pub shading: [Shading; 3],
    pub coat: Coat,
    pub color: [u8; 3],
    pub kind: Kind,
}

impl Face {
    pub fn plain(corners: [DVec3; 3], coat: Coat, kind: Kind) -> Self {
        Self { corners, shading: Default::default(), coat, color: [255; 3], kind }
    }

    fn doubled_area(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    pub fn area(&self) -> f64 {
        self.doubled_area().length() / 2.0
    }

    pub fn normal(&self) -> DVec3 {
        self.doubled_area().normalize_or(DVec3::Y)
    }

    pub fn plane(&self) -> Plane {
        Plane::through(self.corners[0], self.normal())
    }

    pub fn centre(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / 3.0
    }

    pub fn encloses(&self) -> bool {
        self.kind != Kind::Duplicate
    }

    pub fn flip(&mut self) {
        self.corners.swap(1, 2);
        self.shading.swap(1, 2);
        let normal = self.normal();
        for shading in self.shading.iter_mut().filter(|shading| shading.normal.as_dvec3().dot(normal) < 0.0) {
            shading.normal = -shading.normal;
        }
    }
}

#[derive(Clone, Debug)]
pub struct Shell {
    /// The index of the shell's object in the model.
    pub object: usize,
    pub faces: Vec<Face>,
    /// The enclosed volume, which is negative if the shell faces inward.
    pub volume: f64,
    pub bounds: Bounds,
}

impl Shell {
    pub fn new(object: usize, faces: Vec<Face>) -> Self {
        let bounds = Bounds::of(faces.iter().flat_map(|face| face.corners));
        let cone = |face: &Face| (face.corners[0] - bounds.centre()).dot(face.doubled_area()) / 6.0;
        Self { object, volume: faces.iter().filter(|face| face.encloses()).map(cone).sum(), bounds, faces }
    }

    pub fn area_of(&self, kind: Kind) -> f64 {
        self.faces.iter().filter(|face| face.kind == kind).map(Face::area).sum()
    }

    /// Returns up to `count` of the shell's faces, spread over it by area.
    pub fn samples(&self, count: u32) -> Vec<&Face> {
        let faces = || self.faces.iter().filter(|face| face.encloses());
        let step = faces().map(Face::area).sum::<f64>() / f64::from(count);
        if step <= 0.0 {
            return Vec::new();
        }
        let (mut samples, mut left) = (Vec::new(), step / 2.0);
        for face in faces() {
            left -= face.area();
            while left < 0.0 {
                samples.push(face);
                left += step;
            }
        }
        samples
    }
}

/// A box along the axes, in double precision.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let grow = |bounds: Self, point| Self { min: bounds.min.min(point), max: bounds.max.max(point) };
        points.into_iter().fold(Self { min: DVec3::MAX, max: DVec3::MIN }, grow)
    }

    pub fn around<'a>(shells: impl IntoIterator<Item = &'a Shell>) -> Self {
        Self::of(shells.into_iter().flat_map(|shell| [shell.bounds.min, shell.bounds.max]))
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn centre(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn distance(self, point: DVec3) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// Converts to single precision, rounding outward.
    pub fn to_aabb(self) -> Aabb {
        Aabb::new(self.min.as_vec3().map(f32::next_down), self.max.as_vec3().map(f32::next_up))
    }
}
