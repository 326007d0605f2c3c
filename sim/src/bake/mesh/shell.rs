//! A connected region of a model's surface, closed so that it has an inside.

use super::Shading;
use crate::data::geometry::{Coat, Plane};
use crate::data::math::{Aabb, DVec3};

/// Why a triangle is in its shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Surface,
    /// The triangle lies on one of another shell, which is drawn in its place.
    Hidden,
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
    /// The index of what its finish says that it is made of, among the part's materials.
    pub material: u16,
    pub kind: Kind,
}

impl Face {
    pub fn plain(corners: [DVec3; 3], coat: Coat, kind: Kind) -> Self {
        Self { corners, shading: Default::default(), coat, color: [255; 3], material: 0, kind }
    }

    fn doubled_area(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    pub fn area(&self) -> f64 {
        area_of(self.corners)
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
    /// It is set into another shell's surface, and keeps the volume that they share.
    pub is_inlay: bool,
    /// It is one of the shreds of a surface that was torn beforehand.
    pub is_shred: bool,
}

impl Shell {
    pub fn new(object: usize, mut faces: Vec<Face>) -> Self {
        faces.shrink_to_fit();
        let bounds = Bounds::of(faces.iter().flat_map(|face| face.corners));
        Self { object, volume: volume_of(faces.iter()), bounds, faces, is_inlay: false, is_shred: false }
    }

    pub fn area_of(&self, kind: Kind) -> f64 {
        self.faces.iter().filter(|face| face.kind == kind).map(Face::area).sum()
    }

    /// Returns about `count` points of the shell, spread over it by area, each with its face.
    pub fn samples(&self, count: u32) -> impl Iterator<Item = (&Face, DVec3)> {
        spread(self.faces.iter().map(|face| (face, face.corners)), count)
    }
}

/// Returns the volume that a closed surface encloses, which is negative if it faces inward.
pub fn volume_of<'a>(faces: impl Iterator<Item = &'a Face>) -> f64 {
    let mut origin = None;
    faces.map(|face| (face.corners[0] - *origin.get_or_insert(face.corners[0])).dot(face.doubled_area()) / 6.0).sum()
}

pub fn area_of([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length() / 2.0
}

/// Returns about `count` points that are spread over some triangles by area, each with its triangle's item.
pub fn spread<T: Copy>(
    triangles: impl Iterator<Item = (T, [DVec3; 3])> + Clone,
    count: u32,
) -> impl Iterator<Item = (T, DVec3)> {
    let step = triangles.clone().map(|(_, corners)| area_of(corners)).sum::<f64>() / f64::from(count);
    let (mut passed, mut taken) = (0.0, 0);
    triangles.filter(move |_| step > 0.0).flat_map(move |(item, corners @ [a, b, c])| {
        passed += area_of(corners);
        let numbers = taken..((passed / step).round() as u32).max(taken);
        taken = numbers.end;
        numbers.map(move |number| {
            // Multiples of these two fill a square evenly, which is folded into a triangle. They stay off its edges.
            let [u, v] = [0.754_877_666, 0.569_840_291].map(|step| (0.3 + f64::from(number) * step).fract());
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            (item, (a + (b - a) * u + (c - a) * v).lerp((a + b + c) / 3.0, 0.1))
        })
    })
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

    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn distance(self, point: DVec3) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// Converts to single precision, rounding outward.
    pub fn to_aabb(self) -> Aabb {
        Aabb::new(self.min.as_vec3().map(f32::next_down), self.max.as_vec3().map(f32::next_up))
    }
}
