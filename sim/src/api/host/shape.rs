//! The shapes of a host's bodies.

use crate::data::design::{Field, Invalid};
use crate::data::geometry::{box_shape, convex_shape};
use crate::data::limits::MAX_HEIGHTMAP_SIDE;
use crate::data::math::Vec3;
use crate::data::surface::Surface;
use rapier3d::parry::shape::{HeightField, HeightFieldFlags};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::SharedShape;

/// A shape about its own origin, in metres. Capsules and cylinders stand along y.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
#[non_exhaustive]
pub enum Shape {
    /// A box of twice this size.
    Box { half_size: Vec3 },
    /// A ball.
    Sphere { radius: f32 },
    /// The points within `radius` of an axis that is twice `half_height` long.
    Capsule { radius: f32, half_height: f32 },
    /// A cylinder that is twice `half_height` tall.
    Cylinder { radius: f32, half_height: f32 },
    /// The convex hull of some points.
    Hull { points: Vec<Vec3> },
    /// Any triangles. Only a static body can have them.
    Mesh { points: Vec<Vec3>, triangles: Vec<[u32; 3]> },
    /// Terrain that spans `width` along x and `depth` along z. The heights come in rows of `columns`. Each runs
    /// from -x to +x, and the first is at -z. Only a static body can have it.
    Heights { columns: u32, heights: Vec<f32>, width: f32, depth: f32 },
}

impl Shape {
    pub(super) fn has_volume(&self) -> bool {
        !matches!(self, Self::Mesh { .. } | Self::Heights { .. })
    }

    pub(super) fn build(&self, field: &Field) -> Result<SharedShape, Invalid> {
        let length = |name, metres: f32| field.get(name).length(metres).map(|()| metres);
        Ok(match *self {
            Self::Box { half_size } => {
                let [x, y, z] = half_size.to_array().map(|half| length("half_size", half));
                box_shape(Vec3::new(x?, y?, z?))
            }
            Self::Sphere { radius } => SharedShape::ball(length("radius", radius)?),
            Self::Capsule { radius, half_height } => {
                field.get("half_height").within(half_height, 0.0, crate::data::limits::MAX_COORDINATE_METRES)?;
                SharedShape::capsule_y(half_height, length("radius", radius)?)
            }
            Self::Cylinder { radius, half_height } => {
                SharedShape::cylinder(length("half_height", half_height)?, length("radius", radius)?)
            }
            Self::Hull { ref points } => {
                let field = field.get("points");
                field.each(points, |&point, field| field.point(point))?;
                let hull = (points.len() >= 4).then(|| convex_shape(points.clone())).flatten();
                hull.ok_or_else(|| field.invalid("`points` must be four or more, and not all in one plane"))?
            }
            Self::Mesh { ref points, ref triangles } => Surface::mesh(points.clone(), triangles.clone())?
                .shape(Vec3::ONE)
                .map_err(|cause| field.invalid(cause))?,
            Self::Heights { columns, ref heights, width, depth } => {
                field.get("columns").within(columns, 2, MAX_HEIGHTMAP_SIDE)?;
                let (columns, rows) = (columns as usize, heights.len() / columns as usize);
                let must = || format!("be two or more whole rows of {columns}, but are {}", heights.len());
                field.get("heights").require(rows >= 2 && rows * columns == heights.len(), must)?;
                let is_sound = heights.iter().all(|height| height.abs() <= crate::data::limits::MAX_COORDINATE_METRES);
                field.get("heights").require(is_sound, || "be finite, and within 100 km".into())?;
                let by_column = (0..heights.len()).map(|place| heights[place % rows * columns + place / rows]);
                let scale = Vec3::new(length("width", width)?, 1.0, length("depth", depth)?);
                let flags = HeightFieldFlags::FIX_INTERNAL_EDGES;
                SharedShape::new(HeightField::with_flags(Array2::new(rows, columns, by_column.collect()), scale, flags))
            }
        })
    }
}
