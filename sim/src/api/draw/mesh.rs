//! The triangles of a piece or of an intact building.

use crate::api::view::facts::Piece;
use crate::data::archetype::{Archetype, Chunk};
use crate::data::geometry::{Coat, Facet};
use crate::data::id::MaterialId;
use crate::data::math::Vec3;
use crate::data::state::Lod;
use std::collections::BTreeMap;

/// Triangles that share a look, in the intact building's space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its look is in [`Archetype::materials`].
    pub material: MaterialId,
    /// Whether it shows the outside of that, the inside, or a finish: that of a model, or the material's textures.
    pub coat: Coat,
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// For a finish, in its image. Otherwise in metres along the wall, so that a tiling texture runs on across pieces.
    pub uvs: Vec<[f32; 2]>,
    /// They multiply the colour: red, green and blue in sRGB, then opacity.
    pub colors: Vec<[u8; 4]>,
    /// Three for each triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// What to draw at a piece's pose.
    pub fn of_piece(archetype: &Archetype, piece: &Piece) -> Vec<Self> {
        let chunk = archetype.chunks().get(piece.chunk);
        Self::of_facets(
            archetype,
            chunk.into_iter().flat_map(|chunk| piece.solid.facets().map(move |facet| (facet, chunk))),
        )
    }

    /// What to draw at a building's pose while it is intact: only what can be seen, and past LOD0 in far fewer triangles.
    pub fn intact(archetype: &Archetype, lod: Lod) -> Vec<Self> {
        Self::of_facets(archetype, seen_facets(archetype, lod))
    }

    /// One mesh for each look among any facets. Each comes with the chunk that gives it its material.
    pub fn of_facets<'a>(archetype: &Archetype, facets: impl Iterator<Item = (Facet, &'a Chunk)>) -> Vec<Self> {
        let mut meshes = BTreeMap::new();
        for (facet, chunk) in facets {
            let mut facet = archetype.textured(facet, chunk);
            if !matches!(facet.coat, Coat::Finish(_)) {
                archetype.tile(&mut facet, chunk, 1.0);
            }
            let Facet { corners, coat, .. } = facet;
            let mesh = meshes.entry((chunk.material, coat)).or_insert_with(|| Self::empty(chunk.material, coat));
            let first = mesh.positions.len() as u32;
            for corner in &corners {
                mesh.positions.push(corner.position.into());
                mesh.normals.push(corner.normal.normalize_or(Vec3::Y).into());
                mesh.uvs.push(corner.uv.into());
                mesh.colors.push(corner.color);
            }
            mesh.indices.extend((first + 2..mesh.positions.len() as u32).flat_map(|last| [first, last - 1, last]));
        }
        meshes.into_values().collect()
    }

    fn empty(material: MaterialId, coat: Coat) -> Self {
        let (positions, normals, uvs, colors, indices) = Default::default();
        Self { material, coat, positions, normals, uvs, colors, indices }
    }
}

/// Returns the facets of an intact building that can be seen, each with its chunk.
pub(super) fn seen_facets(archetype: &Archetype, lod: Lod) -> impl Iterator<Item = (Facet, &Chunk)> {
    let is_clear = |chunk: &Chunk| archetype.materials()[chunk.material].look.opacity < 1.0;
    let solids: Vec<_> = match lod {
        Lod::Full => archetype.chunks().iter().map(|chunk| (&chunk.solid, chunk)).collect(),
        _ => archetype.coarse_solids().collect(),
    };
    let facets = solids.into_iter().flat_map(|(solid, chunk)| solid.facets().map(move |facet| (facet, chunk)));
    let is_seen = move |(facet, chunk): &(Facet, &Chunk)| {
        let cover = facet.covered_by.and_then(|cover| archetype.chunks().get(cover));
        cover.is_none_or(|cover| is_clear(cover) && !is_clear(chunk))
    };
    facets.filter(is_seen)
}
