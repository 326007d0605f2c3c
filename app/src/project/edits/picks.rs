//! Finds the objects and connected pieces of a model, and makes parts of them or leaves them out.

use super::{Body, parts};
use topple_sim::design::{Building, Part, Pick, Shape};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::mesh::{ConnectedPiece, Mesh};
use topple_sim::rapier3d::parry::query::PointQuery;
use topple_sim::rapier3d::parry::shape::Triangle;
use topple_sim::{Id, PartId};

/// Returns where a point of the mesh is, measured from its part's `at` before the part is turned.
fn placed(shape: &Shape, mesh: &Mesh, point: Vec3) -> Vec3 {
    let &Shape::Model { scale, up, origin, mirrored, .. } = shape else { return point };
    let upright = up.upright(point + (mesh.origin() - origin).as_vec3()) * scale;
    if mirrored { upright.with_x(-upright.x) } else { upright }
}

fn bounds_of(shape: &Shape, mesh: &Mesh, piece: &ConnectedPiece) -> Aabb {
    Aabb::from_points([piece.bounds.mins, piece.bounds.maxs].map(|corner| placed(shape, mesh, corner)))
}

/// Returns the boxes around what a pick means, where the part is written.
pub fn bodies<'a>(part: &'a Part, mesh: &'a Mesh, pick: &Pick) -> impl Iterator<Item = Body> + use<'a> {
    mesh.picked(pick).into_iter().map(move |piece| {
        let bounds = bounds_of(&part.shape, mesh, &mesh.pieces()[piece]);
        Body { centre: part.origin() + part.turn() * bounds.center(), turn: part.turn(), half: bounds.half_extents() }
    })
}

/// Returns the piece whose surface is nearest to a point. A piece that is all of its object is picked by name alone.
pub fn at(part: &Part, mesh: &Mesh, point: Vec3) -> Option<Pick> {
    /// A sheet is thickened, so a point on a chunk may be this many metres off its piece.
    const REACH: f32 = 0.5;
    let point = part.turn().inverse() * (point - part.origin());
    let distance = |piece: &ConnectedPiece| {
        let object = &mesh.objects()[piece.object];
        let corners = piece.triangles.iter().map(|&triangle| object.triangles[triangle as usize].corners);
        let triangles =
            corners.map(|own| own.map(|corner| placed(&part.shape, mesh, object.positions[corner as usize])));
        triangles.map(|[a, b, c]| Triangle::new(a, b, c).distance_to_local_point(point, true)).fold(f32::MAX, f32::min)
    };
    let near = mesh
        .pieces()
        .iter()
        .filter(|own| bounds_of(&part.shape, mesh, own).distance_to_local_point(point, true) < REACH);
    let (_, piece) = near.map(|piece| (distance(piece), piece)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let whole = Pick::object(mesh.objects()[piece.object].name.clone());
    Some(if mesh.picked(&whole).len() == 1 { whole } else { mesh.pick(piece) })
}

/// Adds a part of the picked pieces, of the material that the largest of them had.
pub fn make_part(building: &mut Building, model: PartId, mesh: &Mesh, picks: &[Pick]) -> Option<PartId> {
    let owner = building.parts.get(model.index())?;
    let Shape::Model { materials, .. } = &owner.shape else { return None };
    let largest = mesh.picked(picks.first()?).first().map(|&piece| &mesh.pieces()[piece]);
    let material = largest.and_then(|piece| materials.get(mesh.material_of(piece)?)).unwrap_or(&owner.material);
    let name = picks.first().map(|pick| pick.material.as_ref().map_or(pick.object.as_str(), |name| name.as_str()))?;
    let shape = Shape::PiecesOf { part: owner.name.clone(), picks: picks.to_vec() };
    let mut part = Part::new(name, shape, material.clone());
    (part.layout, part.group) = (owner.layout, owner.group.clone());
    Some(parts::add(building, part))
}

pub fn leave_out(building: &mut Building, model: PartId, picks: &[Pick]) {
    if let Some(Shape::Model { skip_pieces, .. }) = building.parts.get_mut(model.index()).map(|part| &mut part.shape) {
        skip_pieces.retain(|known| !picks.contains(known));
        skip_pieces.extend_from_slice(picks);
    }
}

/// Returns to its model one of the picks that it has left out, or that a part has taken. A part with none left goes.
pub fn give_back(building: &mut Building, id: PartId, place: usize) {
    match &mut building.parts[id.index()].shape {
        Shape::PiecesOf { picks, .. } if picks.len() == 1 => {
            picks.clear();
            // A building has its model too, so it is never left with no part.
            _ = parts::delete(building, id);
        }
        Shape::PiecesOf { picks, .. } | Shape::Model { skip_pieces: picks, .. } => _ = picks.remove(place),
        _ => {}
    }
}
