//! Finds the objects and connected pieces of a model, and makes parts of them or leaves them out.

use super::{Body, parts};
use topple_sim::design::{Building, Part, Pick, Shape};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::mesh::{ConnectedPiece, Mesh, ModelSpace};
use topple_sim::rapier3d::parry::query::PointQuery;
use topple_sim::rapier3d::parry::shape::Triangle;
use topple_sim::{Id, PartId};

/// Returns the box around a piece, measured from its part's `at` before the part is turned.
fn bounds_of(space: ModelSpace, piece: &ConnectedPiece) -> Aabb {
    Aabb::from_points([piece.bounds.mins, piece.bounds.maxs].map(|corner| space.in_metres(corner).as_vec3()))
}

/// Returns the boxes around what a pick means, where the part is written.
pub fn bodies<'a>(part: &'a Part, mesh: &'a Mesh, pick: &Pick) -> impl Iterator<Item = Body> + use<'a> {
    let (space, turn) = (ModelSpace::of(&part.shape, mesh), part.turn());
    mesh.picked(pick).into_iter().filter_map(move |piece| {
        let bounds = bounds_of(space?, &mesh.pieces()[piece]);
        Some(Body { centre: part.origin() + turn * bounds.center(), turn, half: bounds.half_extents() })
    })
}

/// Returns the piece whose surface is nearest to a point. A piece that is all of its object is picked by name alone.
pub fn at(part: &Part, mesh: &Mesh, point: Vec3) -> Option<Pick> {
    /// A sheet is thickened, so a point on a chunk may be this many metres off its piece.
    const REACH: f32 = 0.5;
    let (space, point) = (ModelSpace::of(&part.shape, mesh)?, part.turn().inverse() * (point - part.origin()));
    let distance = |piece: &ConnectedPiece| {
        let object = &mesh.objects()[piece.object];
        let corners = piece.triangles.iter().map(|&triangle| object.triangles[triangle as usize].corners);
        let triangles =
            corners.map(|own| own.map(|corner| space.in_metres(object.positions[corner as usize]).as_vec3()));
        triangles.map(|[a, b, c]| Triangle::new(a, b, c).distance_to_local_point(point, true)).fold(f32::MAX, f32::min)
    };
    let near = mesh.pieces().iter().filter(|own| bounds_of(space, own).distance_to_local_point(point, true) < REACH);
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

/// Makes a whole model of one that was only some pieces.
pub fn build_the_rest(building: &mut Building, model: PartId) {
    if let Shape::Model { only_pieces, .. } = &mut building.parts[model.index()].shape {
        only_pieces.clear();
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
