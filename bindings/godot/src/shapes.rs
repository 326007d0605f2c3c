//! Reads Godot's `Shape3D` resources as Topple's shapes.

use crate::convert::{split, vec3};
use godot::prelude::*;
use std::collections::HashMap;
use topple_sim::host::Shape;
use topple_sim::limits::MAX_HEIGHTMAP_SIDE;
use topple_sim::math::{Mat3, Pose, Quat, Vec3};

/// A world boundary becomes a box of twice this size. A larger one would give contacts that are too coarse.
const BOUNDARY_HALF_SIZE: Vec3 = Vec3::new(2000.0, 20.0, 2000.0);

/// Returns the shape with its scale applied, and its pose. A shape with no surface, such as a ray, gives nothing.
pub fn read(shape: &Gd<Resource>, transform: Transform3D, can_move: bool) -> Result<Option<(Pose, Shape)>, String> {
    let (mut pose, stretch) = split(transform)?;
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let radius = || property::<f32>(shape, "radius").map(|radius| radius * scale.x.max(scale.z.abs()));
    let half_height = || property::<f32>(shape, "height").map(|height| height * scale.y / 2.0);
    let points = |name| {
        let points = property::<PackedVector3Array>(shape, name)?;
        Ok::<Vec<Vec3>, String>(points.as_slice().iter().map(|&point| stretch * vec3(point)).collect())
    };
    let shape = match shape.get_class().to_string().as_str() {
        "BoxShape3D" => Shape::Box { half_size: vec3(property(shape, "size")?) * scale.abs() / 2.0 },
        "SphereShape3D" => Shape::Sphere { radius: radius()? },
        "CapsuleShape3D" => Shape::Capsule { radius: radius()?, half_height: (half_height()? - radius()?).max(0.0) },
        "CylinderShape3D" => Shape::Cylinder { radius: radius()?, half_height: half_height()? },
        "ConvexPolygonShape3D" => Shape::Hull { points: points("points")? },
        // Only what is static can be hollow.
        "ConcavePolygonShape3D" if can_move => Shape::Hull { points: points("data")? },
        "ConcavePolygonShape3D" => mesh_of(&points("data")?, stretch),
        "HeightMapShape3D" => terrain_of(shape, scale)?,
        "WorldBoundaryShape3D" => {
            let plane = transform * property::<Plane>(shape, "plane")?;
            let normal = vec3(plane.normal).normalize_or(Vec3::Y);
            let centre = normal * (plane.d - BOUNDARY_HALF_SIZE.y);
            pose = Pose::from_parts(centre, Quat::from_rotation_arc(Vec3::Y, normal));
            Shape::Box { half_size: BOUNDARY_HALF_SIZE }
        }
        _ => return Ok(None),
    };
    let is_empty = matches!(&shape, Shape::Mesh { points, .. } | Shape::Hull { points } if points.is_empty());
    Ok((!is_empty).then_some((pose, shape)))
}

/// Returns the distance from a body's origin to the farthest point of one of its convex shapes.
pub fn reach_of((pose, shape): &(Pose, Shape)) -> f32 {
    let own = match shape {
        Shape::Box { half_size } => half_size.length(),
        Shape::Sphere { radius } => *radius,
        Shape::Capsule { radius, half_height } | Shape::Cylinder { radius, half_height } => radius + half_height,
        Shape::Hull { points } => points.iter().map(|point| point.length()).fold(0.0, f32::max),
        _ => 0.0,
    };
    pose.translation.length() + own
}

fn property<T: FromGodot>(shape: &Gd<Resource>, name: &str) -> Result<T, String> {
    shape.get(name).try_to().map_err(|_| format!("its {} has no `{name}`", shape.get_class()))
}

/// Joins the corners that triangles share, so that debris slides over their edges.
fn mesh_of(corners: &[Vec3], stretch: Mat3) -> Shape {
    let mut points = Vec::new();
    let mut places = HashMap::new();
    let mut place_of = |point: Vec3| {
        *places.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    };
    // Godot's front faces are clockwise, unless they are mirrored.
    let is_mirrored = stretch.determinant() < 0.0;
    let turned = corners.as_chunks().0.iter().map(|&[a, b, c]| if is_mirrored { [a, b, c] } else { [a, c, b] });
    let triangles = turned.map(|triangle| triangle.map(&mut place_of)).collect();
    Shape::Mesh { points, triangles }
}

/// A height map with holes, or one that is mirrored or very wide, becomes triangles.
fn terrain_of(shape: &Gd<Resource>, scale: Vec3) -> Result<Shape, String> {
    let (columns, rows) = (property::<u32>(shape, "map_width")?, property::<u32>(shape, "map_depth")?);
    let data = property::<PackedFloat32Array>(shape, "map_data")?;
    if columns < 2 || rows < 2 || data.len() != columns as usize * rows as usize {
        return Err("its height map must have two rows and two columns at least".into());
    }
    let heights: Vec<f32> = data.as_slice().iter().map(|height| height * scale.y).collect();
    let (width, depth) = ((columns - 1) as f32 * scale.x, (rows - 1) as f32 * scale.z);
    if columns <= MAX_HEIGHTMAP_SIDE && depth > 0.0 && heights.iter().all(|height| height.is_finite()) {
        return Ok(Shape::Heights { columns, heights, width, depth });
    }
    let point = |(place, height): (u32, &f32)| {
        let (x, z) = ((place % columns) as f32 * scale.x, (place / columns) as f32 * scale.z);
        Vec3::new(x - width / 2.0, if height.is_finite() { *height } else { 0.0 }, z - depth / 2.0)
    };
    let cells = (0..columns * (rows - 1)).filter(|place| place % columns != columns - 1);
    let triangles = cells
        .flat_map(|a| [[a, a + columns, a + 1], [a + 1, a + columns, a + columns + 1]])
        .filter(|corners| corners.iter().all(|&corner| heights[corner as usize].is_finite()))
        .map(|[a, b, c]| if depth > 0.0 { [a, b, c] } else { [a, c, b] });
    Ok(Shape::Mesh { points: (0..).zip(&heights).map(point).collect(), triangles: triangles.collect() })
}
