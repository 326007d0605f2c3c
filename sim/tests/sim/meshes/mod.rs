//! Meshes as parts, made in code so that every right answer is known.

mod mangling;
mod oven;
mod picks;
mod repair;
mod rough;
mod shapes;
mod skins;
mod variants;

use crate::scenes::building;
use std::sync::Arc;
use topple_sim::archetype::Finish;
use topple_sim::design::{Building, FilePath, MaterialLibrary, Part, Shape};
use topple_sim::geometry::{Coat, Facet, Solid};
use topple_sim::math::{Vec2, Vec3};
use topple_sim::mesh::{Mesh, Object, RepairKind, Shading, Triangle};
use topple_sim::{Archetype, Bake, FinishId, Id};

/// Two triangles for each of the sides -x, +x, -y, +y, -z and +z.
const SIDES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const FINISHES: [&str; 2] = ["Atlas", "Trim"];

/// What every vertex's UV is, so that any point of a skin can be checked.
fn uv_at(point: Vec3) -> Vec2 {
    Vec2::new(point.x + point.z * 0.5, point.y)
}

/// Unwelded, as exporters write them.
fn of_quads(quads: impl IntoIterator<Item = [Vec3; 4]>) -> Object {
    let positions: Vec<Vec3> = quads.into_iter().flatten().collect();
    let shading = positions.iter().map(|&point| Shading::new(Vec3::ZERO, uv_at(point), [255; 4])).collect();
    let corners = (0..positions.len() as u32)
        .step_by(4)
        .flat_map(|first| [[0, 1, 2], [0, 2, 3]].map(|own| own.map(|c| first + c)));
    let triangles = corners.map(|corners| Triangle::new(corners, Some(FinishId::from_index(0)))).collect();
    Object::new("Wall", positions, triangles).shaded(shading)
}

fn sides(min: [f32; 3], max: [f32; 3]) -> [[Vec3; 4]; 6] {
    let corner =
        |index: u32| Vec3::from([0, 1, 2].map(|axis| if index >> axis & 1 == 1 { max[axis] } else { min[axis] }));
    SIDES.map(|side| side.map(corner))
}

fn cuboid(min: [f32; 3], max: [f32; 3]) -> Object {
    of_quads(sides(min, max))
}

fn named(name: &str, object: Object) -> Object {
    Object::new(name, object.positions, object.triangles).shaded(object.shading)
}

fn as_trim(mut object: Object) -> Object {
    object
        .triangles
        .iter_mut()
        .for_each(|triangle| (triangle.finish, triangle.color) = (Some(FinishId::from_index(1)), [9; 3]));
    object
}

/// One closed, concave shell: a wall of 5 by 3 by 0.3 m, with a window of 1 m² whose middle is at (2.5, 1.5).
fn wall_with_window() -> Object {
    let is_solid = |x: i32, y: i32| (0..5).contains(&x) && (0..3).contains(&y) && (x, y) != (2, 1);
    let cells = (0..5).flat_map(|x| (0..3).map(move |y| (x, y))).filter(|&(x, y)| is_solid(x, y));
    of_quads(cells.flat_map(|(x, y)| {
        let is_hidden = [is_solid(x - 1, y), is_solid(x + 1, y), is_solid(x, y - 1), is_solid(x, y + 1), false, false];
        let all = sides([x as f32, y as f32, 0.0], [x as f32 + 1.0, y as f32 + 1.0, 0.3]);
        all.into_iter().zip(is_hidden).filter(|(_, is_hidden)| !is_hidden).map(|(side, _)| side)
    }))
}

fn mesh(objects: impl IntoIterator<Item = Object>) -> Arc<Mesh> {
    Mesh::new(objects.into_iter().collect(), FINISHES.map(Finish::new).into(), Vec::new()).expect("a sound mesh").into()
}

fn model(material: &str) -> Building {
    building([Part::new("model", Shape::model(FilePath::new("model.glb".as_ref() as &std::path::Path)), material)])
}

fn bake_as(design: &Building, objects: impl IntoIterator<Item = Object>) -> Bake {
    topple_sim::bake(design, &MaterialLibrary::default(), &mut mesh(objects)).expect("the model bakes")
}

fn bake(objects: impl IntoIterator<Item = Object>) -> Bake {
    bake_as(&model("concrete"), objects)
}

fn repair_count(bake: &Bake, kind: RepairKind) -> usize {
    bake.models[0].repairs.iter().filter(|repair| repair.kind == kind).count()
}

fn area(facet: &Facet) -> f64 {
    let from_first = |corner: &topple_sim::geometry::Corner| corner.position - facet.corners[0].position;
    facet
        .corners
        .windows(2)
        .map(|edge| f64::from(from_first(&edge[0]).cross(from_first(&edge[1])).length()) / 2.0)
        .sum()
}

/// What shows of the model's own surface.
fn outer_facets<'a>(solids: impl IntoIterator<Item = &'a Solid>) -> impl Iterator<Item = Facet> {
    solids.into_iter().flat_map(Solid::facets).filter(|facet| matches!(facet.coat, Coat::Finish(_)))
}

fn outer_area<'a>(solids: impl IntoIterator<Item = &'a Solid>) -> f64 {
    outer_facets(solids).map(|facet| area(&facet)).sum()
}

fn solids(archetype: &Archetype) -> impl Iterator<Item = &Solid> {
    archetype.chunks().iter().map(|chunk| &chunk.solid)
}

fn is_solid_at(archetype: &Archetype, point: [f32; 3]) -> bool {
    solids(archetype).map(Solid::hull).any(|hull| {
        let is_behind =
            |face| hull.corners(face).take(1).all(|corner| face.normal.dot(Vec3::from(point) - corner) <= 1e-6);
        hull.faces().iter().all(is_behind)
    })
}
