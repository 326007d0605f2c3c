//! Paint: what a stroke does, and which chunks it takes.

use super::{Building, Field, Invalid, Region};
use crate::data::Name;
use crate::data::math::{Aabb, Vec3, grown, nearest_on_segment};
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 10_000;

/// Paint on the chunks that meet all of its conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stroke {
    /// The name that the editor lists it by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// What the stroke does to the chunks.
    pub brush: Brush,
    /// The part that the stroke is tied to. The stroke takes only that part's chunks, and moves and rotates with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Name>,
    /// The stroke takes only the chunks that have this colour before any paint, in sRGB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<[u8; 3]>,
    /// It also takes the lighter and darker shades of that colour, which a model's texture may have been shaded with.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub shades: bool,
    /// The stroke takes only the chunks whose centres lie in this region. The region is in the building's space or,
    /// with a part, is measured from that part's `min` or `at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// The points that a `Sphere` is dragged through from its `at`, in the same space.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub through: Vec<Vec3>,
}

impl Stroke {
    /// Makes a stroke in the building's space.
    pub fn new(brush: Brush, region: Region) -> Self {
        Self { region: Some(region), ..Self::fill(brush) }
    }

    /// Makes a stroke that takes every chunk, until it is given a part or a colour.
    pub fn fill(brush: Brush) -> Self {
        Self { name: None, brush, part: None, color: None, shades: false, region: None, through: Vec::new() }
    }

    /// Returns the centre and the radius of the region, if that is a sphere.
    pub fn sphere(&self) -> Option<(Vec3, f32)> {
        if let Some(Region::Sphere { at, radius }) = self.region { Some((at, radius)) } else { None }
    }

    /// Returns the straight stretches that the sphere is dragged along. A single touch has one of no length.
    pub fn segments(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.sphere().into_iter().flat_map(|(at, _)| {
            let ends = self.through.iter().copied().chain(self.through.is_empty().then_some(at));
            [at].into_iter().chain(self.through.iter().copied()).zip(ends).map(|(from, to)| [from, to])
        })
    }

    /// Returns whether a point, in the stroke's own space, is in its region.
    pub fn reaches(&self, point: Vec3) -> bool {
        match self.sphere() {
            Some((_, radius)) => self
                .segments()
                .any(|[from, to]| nearest_on_segment(from, to, point).distance_squared(point) <= radius * radius),
            None => self.region.is_none_or(|region| region.contains(point)),
        }
    }

    /// Returns whether it takes a chunk that has this colour before any paint.
    pub fn takes_color(&self, color: [u8; 3]) -> bool {
        self.color.is_none_or(|own| own == color || (self.shades && super::shades::are_shades(own, color)))
    }

    /// Returns the box around the region, in the stroke's own space.
    pub fn bounds(&self) -> Option<Aabb> {
        match self.sphere() {
            Some((_, radius)) => Some(grown(Aabb::from_points(self.segments().flatten()), radius)),
            None => self.region.map(|region| region.bounds()),
        }
    }

    pub(super) fn validate(&self, building: &Building, field: &Field) -> Result<(), Invalid> {
        let brush = field.get("brush");
        match self.brush {
            Brush::Support { value } => brush.get("value").within(value, 0.0, 1000.0)?,
            Brush::Strength { factor } => brush.get("factor").within(factor, 0.01, 100.0)?,
            Brush::Finer { pieces } => brush.get("pieces").within(pieces, 1, 32)?,
            Brush::Denser { times, falloff } => {
                brush.get("times").within(times, 1.0, 64.0).and(brush.get("falloff").within(falloff, 0.0, 1.0))?
            }
            Brush::Radial { spokes, rings, .. } => {
                brush.get("spokes").within(spokes, 4, 64).and(brush.get("rings").within(rings, 1, 32))?
            }
            Brush::Cluster { pieces, .. } => brush.get("pieces").within(pieces, 2, 400)?,
            Brush::Cut { slices, spacing, tilt_degrees, .. } => {
                brush.get("slices").within(slices, 1, 200)?;
                brush.get("spacing").within(spacing, 0.02, 1000.0)?;
                brush.get("tilt_degrees").within(tilt_degrees, 0.0, 45.0)?
            }
            Brush::Rough { depth } => brush.get("depth").within(depth, 0.02, 0.3)?,
            _ => {}
        }
        self.brush.normal().map_or(Ok(()), |normal| brush.get("normal").direction(normal))?;
        let needs_sphere = self.brush.normal().is_some() || self.brush == Brush::Seam || !self.through.is_empty();
        field
            .get("region")
            .require(!needs_sphere || self.sphere().is_some(), || "be a `Sphere` for this stroke".into())?;
        field
            .get("through")
            .require(self.through.len() <= MOST_POINTS, || format!("have {MOST_POINTS} points at most"))?;
        field.get("through").each(&self.through, |&point, field| field.point(point))?;
        let names = || building.parts.iter().map(|part| &part.name);
        match &self.part {
            Some(name) if !names().any(|known| known == name) => {
                Err(Invalid::unknown(field.get("part").path, "part", name, names()))
            }
            _ => self.region.map_or(Ok(()), |region| region.validate(&field.get("region"))),
        }
    }
}

/// What a stroke does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Brush {
    /// Holds chunks to the world.
    Anchor,
    /// Takes anchors away, those on the ground too.
    EraseAnchor,
    /// Replaces the material's `support`: how much the chunks count for under the storey rules.
    Support {
        /// The support value, on a scale where brick is 1.
        value: f32,
    },
    /// Replaces the part's material. The chunks keep their shapes.
    Material {
        /// A built-in material, or one from `materials.ron`.
        name: Name,
    },
    /// Multiplies the energy and the stress that break the chunks. It replaces `Unbreakable`.
    Strength {
        /// The multiplier. At 1 the chunks are as strong as their material.
        factor: f32,
    },
    /// No hit, blast or load breaks the chunks. They still fall when nothing holds them.
    Unbreakable,
    /// Cuts each chunk into several.
    Finer {
        /// The number of chunks that each becomes. At 1 they stay as they are.
        pieces: u32,
    },
    /// Cuts what the stroke touches into more chunks. Strokes over each other multiply.
    Denser {
        /// How many times as many chunks there are in the middle of the stroke.
        times: f32,
        /// The share of the radius over which that fades to nothing.
        #[serde(default)]
        falloff: f32,
    },
    /// Replaces the cuts within the sphere's radius by spokes and rings about its centre.
    Radial {
        /// The direction in which the pattern runs through the wall.
        normal: Vec3,
        /// The number of cuts that run out from the centre.
        spokes: u32,
        /// The number of rings of chunks.
        rings: u32,
    },
    /// Replaces the cuts within the sphere's radius by irregular cells, which are smallest at its centre.
    Cluster {
        /// The direction in which the pattern runs through the wall.
        normal: Vec3,
        /// The number of cells.
        pieces: u32,
    },
    /// Cuts the chunks that the sphere touches by a plane through its centre, or by several.
    Cut {
        /// The direction that the plane faces.
        normal: Vec3,
        /// The number of planes.
        #[serde(default = "super::opening::once", skip_serializing_if = "super::opening::is_once")]
        slices: u32,
        /// The distance between them, in metres.
        #[serde(default = "super::one", skip_serializing_if = "super::is_one")]
        spacing: f32,
        /// Each plane is tilted by up to this, at random.
        #[serde(default, skip_serializing_if = "super::is_default")]
        tilt_degrees: f32,
    },
    /// Makes the cuts between chunks jagged to look at. What collides stays convex.
    Rough {
        /// How far an edge zigzags, in metres.
        depth: f32,
    },
    /// Hits and landings break the stroke's chunks off as one piece.
    Together,
    /// Cuts along the stroke's path. Damage to any of that seam opens all of it.
    Seam,
}

impl Brush {
    /// Returns the direction of a pattern or a cut.
    pub fn normal(&self) -> Option<Vec3> {
        self.clone().normal_mut().copied()
    }

    /// Returns the same, for changing it.
    pub fn normal_mut(&mut self) -> Option<&mut Vec3> {
        match self {
            Self::Radial { normal, .. } | Self::Cluster { normal, .. } | Self::Cut { normal, .. } => Some(normal),
            _ => None,
        }
    }

    /// Returns whether the brush changes how chunks are cut.
    pub fn cuts(&self) -> bool {
        matches!(self, Self::Finer { .. } | Self::Denser { .. } | Self::Seam) || self.normal().is_some()
    }

    /// Returns whether the brush does anything to voxels, which keep to their grid. A seam follows their clumps.
    pub fn works_on_voxels(&self) -> bool {
        *self == Self::Seam || !(self.cuts() || matches!(self, Self::Rough { .. }))
    }
}
