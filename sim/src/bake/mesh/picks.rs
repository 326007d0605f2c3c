//! Finds a model's connected pieces, and those that a pick means.

use super::{Mesh, Object, Triangle};
use crate::bake::union_find::UnionFind;
use crate::data::Name;
use crate::data::design::Pick;
use crate::data::id::{FinishId, Id};
use crate::data::math::{Aabb, DVec3};
use std::collections::BTreeMap;

/// Triangles of one object that hang together by their corners.
#[derive(Debug)]
#[non_exhaustive]
pub struct ConnectedPiece {
    /// The object's place in the mesh.
    pub object: usize,
    /// The triangles' places in the object.
    pub triangles: Vec<u32>,
    /// The box around it, in the mesh's space.
    pub bounds: Aabb,
    /// The finish that most of its triangles have.
    finish: Option<FinishId>,
}

fn pieces_of((index, object): (usize, &Object)) -> Vec<ConnectedPiece> {
    let (mut sets, mut firsts) = (UnionFind::new(object.positions.len()), BTreeMap::new());
    for (vertex, position) in object.positions.iter().enumerate() {
        sets.join(vertex, *firsts.entry((*position + 0.0).to_array().map(f32::to_bits)).or_insert(vertex));
    }
    for [a, b, c] in object.triangles.iter().map(|triangle| triangle.corners.map(|corner| corner as usize)) {
        sets.join(a, b);
        sets.join(a, c);
    }
    let mut groups: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
    for (place, triangle) in (0..).zip(&object.triangles) {
        groups.entry(sets.root(triangle.corners[0] as usize)).or_default().push(place);
    }
    let piece = |triangles: Vec<u32>| {
        let corners = triangles.iter().flat_map(|&place| object.triangles[place as usize].corners);
        let bounds = Aabb::from_points(corners.map(|corner| object.positions[corner as usize]));
        let mut counts = BTreeMap::new();
        for &place in &triangles {
            *counts.entry(object.triangles[place as usize].finish).or_insert(0) += 1;
        }
        let finish = counts.into_iter().max_by_key(|&(_, count): &(_, u32)| count).and_then(|(finish, _)| finish);
        ConnectedPiece { object: index, triangles, bounds, finish }
    };
    let mut pieces: Vec<_> = groups.into_values().map(piece).collect();
    pieces.sort_by(|a, b| b.bounds.extents().length_squared().total_cmp(&a.bounds.extents().length_squared()));
    pieces
}

impl Mesh {
    /// Returns the connected pieces of each object in turn, with its largest first.
    pub fn pieces(&self) -> &[ConnectedPiece] {
        self.pieces.get_or_init(|| self.objects().iter().enumerate().flat_map(pieces_of).collect())
    }

    fn middle_of(&self, piece: &ConnectedPiece) -> DVec3 {
        piece.bounds.center().as_dvec3() + self.origin()
    }

    /// Returns the pick of one of its [pieces](Self::pieces).
    pub fn pick(&self, piece: &ConnectedPiece) -> Pick {
        let near = self.middle_of(piece).map(|units| (units * 1e4).round() / 1e4 + 0.0);
        Pick { near: Some(near), ..Pick::object(self.objects()[piece.object].name.clone()) }
    }

    /// Returns the name of the model's material that most of a piece's triangles have.
    pub fn material_of(&self, piece: &ConnectedPiece) -> Option<&Name> {
        Some(&self.finishes().get(piece.finish?.index())?.name)
    }

    /// Returns the places among its [pieces](Self::pieces) that a pick means.
    pub fn picked(&self, pick: &Pick) -> Vec<usize> {
        let pieces = self.pieces();
        let named = (0..pieces.len()).filter(|&piece| self.objects()[pieces[piece].object].name == pick.object);
        let named = named
            .filter(|&piece| pick.material.is_none() || self.material_of(&pieces[piece]) == pick.material.as_ref());
        let Some(near) = pick.near else { return named.collect() };
        let distance = |&piece: &usize| self.middle_of(&pieces[piece]).distance_squared(near);
        named.min_by(|a, b| distance(a).total_cmp(&distance(b))).into_iter().collect()
    }

    /// Returns a mesh of some of its pieces, unless there are none.
    pub(in crate::bake) fn with_only(&self, is_kept: impl Fn(usize) -> bool) -> Option<Self> {
        let kept: Vec<_> =
            self.pieces().iter().enumerate().filter(|&(place, _)| is_kept(place)).map(|(_, own)| own).collect();
        let object = |pieces: &[&ConnectedPiece]| {
            let whole = &self.objects()[pieces[0].object];
            let (mut part, mut places) = (Object { name: whole.name.clone(), ..Object::default() }, BTreeMap::new());
            for &place in pieces.iter().flat_map(|piece| &piece.triangles) {
                let triangle = whole.triangles[place as usize];
                let corners = triangle.corners.map(|corner| {
                    *places.entry(corner).or_insert_with(|| {
                        part.positions.push(whole.positions[corner as usize]);
                        part.shading.extend(whole.shading.get(corner as usize));
                        part.positions.len() as u32 - 1
                    })
                });
                part.triangles.push(Triangle { corners, ..triangle });
            }
            part
        };
        let objects: Vec<Object> = kept.chunk_by(|a, b| a.object == b.object).map(object).collect();
        let mesh = (!objects.is_empty()).then(|| Self::new(objects, self.finishes().into(), self.images().into()))?;
        Some(mesh.ok()?.measured_from(self.origin()))
    }
}
