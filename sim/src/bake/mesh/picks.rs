//! Finds a model's connected pieces, and shares them out among the parts that have picked them.

use super::{Mesh, Object, Role, Triangle};
use crate::bake::models::ModelFile;
use crate::bake::union_find::UnionFind;
use crate::data::design::{Building, Cutout, Field, Invalid, Layout, MaterialLibrary, Pick, Shape};
use crate::data::math::{Aabb, DVec3};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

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
        ConnectedPiece { object: index, triangles, bounds }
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
        Pick { object: self.objects()[piece.object].name.clone(), near: Some(near) }
    }

    /// Returns the places among its [pieces](Self::pieces) that a pick means.
    pub fn picked(&self, pick: &Pick) -> Vec<usize> {
        let pieces = self.pieces();
        let named = (0..pieces.len()).filter(|&piece| self.objects()[pieces[piece].object].name == pick.object);
        let Some(near) = pick.near else { return named.collect() };
        let distance = |&piece: &usize| self.middle_of(&pieces[piece]).distance_squared(near);
        named.min_by(|a, b| distance(a).total_cmp(&distance(b))).into_iter().collect()
    }

    /// Returns a mesh of some of its pieces, unless there are none.
    fn with_only(&self, is_kept: impl Fn(usize) -> bool) -> Option<Self> {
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

/// Makes a model of each part that is pieces of another's, and takes those pieces from that one's mesh.
pub fn share_out<'a>(
    building: &'a Building,
    library: &MaterialLibrary,
    files: &mut [Result<ModelFile, Invalid>],
    warnings: &mut Vec<Invalid>,
) -> Cow<'a, Building> {
    let mut shared = Cow::Borrowed(building);
    let owners: Vec<Option<usize>> = building.parts.iter().map(|part| building.owner_of(part)).collect();
    for (owner, model) in building.parts.iter().enumerate() {
        let (Shape::Model { skip, skip_pieces, .. }, Ok(ModelFile::Mesh(mesh))) = (&model.shape, &files[owner]) else {
            continue;
        };
        let takers: Vec<usize> = (0..owners.len()).filter(|&part| owners[part] == Some(owner)).collect();
        if takers.is_empty() && skip_pieces.is_empty() {
            continue;
        }
        let (mesh, roles) = (mesh.clone(), Role::of_all_but(mesh.objects(), skip));
        let mut holders = vec![Some(owner); mesh.pieces().len()];
        let mut give = |picks: &[Pick], (part, list): (usize, &'static str), holder: Option<usize>| {
            for (index, pick) in picks.iter().enumerate() {
                let picked = mesh.picked(pick);
                if picked.is_empty() {
                    let path = Field::root().get("parts").item(part).get("shape").get(list).item(index).path;
                    warnings.push(Invalid::unknown(
                        path,
                        "object",
                        &pick.object,
                        mesh.objects().iter().map(|own| &own.name),
                    ));
                }
                let is_built = |&piece: &usize| roles[mesh.pieces()[piece].object].0 != Role::LeftOut;
                picked.into_iter().filter(is_built).for_each(|piece| holders[piece] = holder);
            }
        };
        for &taker in &takers {
            if let Shape::PiecesOf { picks, .. } = &building.parts[taker].shape {
                give(picks, (taker, "picks"), Some(taker));
            }
        }
        give(skip_pieces, (owner, "skip_pieces"), None);

        for index in takers.into_iter().chain([owner]) {
            let part = &mut shared.to_mut().parts[index];
            let is_built =
                |piece: usize| holders[piece] == Some(index) && roles[mesh.pieces()[piece].object].0 == Role::Intact;
            let own = (0..holders.len()).any(is_built).then(|| mesh.with_only(|piece| holders[piece] == Some(index)));
            let Some(own) = own.flatten() else {
                files[index] = Ok(ModelFile::None);
                part.shape = Shape::PiecesOf { part: model.name.clone(), picks: Vec::new() };
                continue;
            };
            files[index] = Ok(ModelFile::Mesh(Arc::new(own)));
            if index == owner {
                continue;
            }
            part.shape = model.shape.clone();
            if let Shape::Model { skip, materials, .. } = &mut part.shape {
                // The part is all of its own material, but for its glass.
                skip.clear();
                materials
                    .retain(|_, name| library.get(name).is_some_and(|own| matches!(own.layout, Layout::Pane { .. })));
            }
            part.rotation_degrees = model.rotation_degrees;
            part.repeat.clone_from(&model.repeat);
            part.after.clone_from(&model.after);
            part.openings.extend(&model.openings);
            part.cutouts.extend(model.cutouts.iter().map(|own| Cutout::new(own.at, own.size, own.yaw_degrees)));
        }
    }
    shared
}
