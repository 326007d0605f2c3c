//! Triangles and debug lines, as plain arrays for any renderer.
//!
#![doc = crate::api::example!()]
//! use topple_sim::draw::{Lines, Mesh};
//!
//! let whole = Mesh::intact(&archetype, Lod::Coarse);
//! assert_eq!(whole.iter().map(|mesh| mesh.indices.len() / 3).sum::<usize>(), 12);
//!
//! let wall = destruction.building(wall).unwrap();
//! let of_pieces: Vec<Vec<Mesh>> = wall.pieces().map(|piece| Mesh::of_piece(&archetype, &piece)).collect();
//! assert_eq!(of_pieces.len(), archetype.chunks().len());
//! assert_eq!(Lines::Bonds.of(&wall).len(), archetype.bonds().len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::api::view::BuildingView;
use crate::api::view::facts::Piece;
use crate::data::archetype::{Archetype, Chunk};
use crate::data::geometry::{Coat, Facet};
use crate::data::id::MaterialId;
use crate::data::math::Vec3;
use crate::data::state::{Lod, PieceState};
use crate::rules::building::Group;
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
        let is_clear = |chunk: &Chunk| archetype.materials()[chunk.material].look.opacity < 1.0;
        let solids: Vec<_> = match lod {
            Lod::Full => archetype.chunks().iter().map(|chunk| (&chunk.solid, chunk)).collect(),
            _ => archetype.coarse_solids().collect(),
        };
        let facets = solids.into_iter().flat_map(|(solid, chunk)| solid.facets().map(move |facet| (facet, chunk)));
        let is_seen = |(facet, chunk): &(Facet, &Chunk)| {
            let cover = facet.covered_by.and_then(|cover| archetype.chunks().get(cover));
            cover.is_none_or(|cover| is_clear(cover) && !is_clear(chunk))
        };
        Self::of_facets(archetype, facets.filter(is_seen))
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

/// A segment in the world's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// Red, green and blue, in sRGB.
    pub color: [u8; 3],
}

/// What debug lines can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lines {
    /// Each bond that holds, from centre to centre: blue if it is sound, and toward orange as it is worn.
    Bonds,
    /// A green cross at each anchor.
    Anchors,
    /// The edges of every hull: grey if it stands, orange if it moves, blue if it rests.
    Hulls,
}

const BLUE: [u8; 3] = [86, 156, 255];
const ORANGE: [u8; 3] = [242, 169, 59];
const GREEN: [u8; 3] = [76, 195, 138];
const GREY: [u8; 3] = [143, 150, 160];

impl Lines {
    /// Those of a building as it is now.
    pub fn of(self, building: &BuildingView) -> Vec<Line> {
        let solid = building.pieces().filter(Piece::is_solid);
        match self {
            Self::Bonds => bonds(building),
            Self::Anchors => {
                let cross =
                    |at: Vec3| Vec3::AXES.map(|axis| Line { from: at - axis * 0.1, to: at + axis * 0.1, color: GREEN });
                solid.filter(|piece| piece.anchored).flat_map(|piece| cross(piece.centre())).collect()
            }
            Self::Hulls => solid.flat_map(|piece| edges(&piece)).collect(),
        }
    }
}

fn bonds(building: &BuildingView) -> Vec<Line> {
    let (instance, archetype) = (building.instance, building.archetype());
    let holding = archetype.bonds().entries().filter(|&(id, _)| building.bond_health(id) > 0.0);
    let line = |(id, bond): (_, &crate::data::archetype::Bond)| {
        let group = Group { building: building.id, holder: instance.holder(bond.chunks[0]) };
        if !group.holder.is_solid() {
            return None;
        }
        let (pose, _) = building.debris.frame_of(&building.world.buildings, group)?;
        let [from, to] = bond.chunks.map(|chunk| pose.transform_point(archetype.chunks()[chunk].solid.centre));
        let health = building.bond_health(id);
        let mix =
            |channel: usize| (f32::from(BLUE[channel]) * health + f32::from(ORANGE[channel]) * (1.0 - health)) as u8;
        Some(Line { from, to, color: std::array::from_fn(mix) })
    };
    holding.filter_map(line).collect()
}

fn edges(piece: &Piece) -> Vec<Line> {
    let color = match piece.state {
        PieceState::Standing => GREY,
        PieceState::Moving => ORANGE,
        _ => BLUE,
    };
    let (hull, mut lines) = (piece.solid.hull(), Vec::new());
    for face in hull.faces() {
        let corners: Vec<Vec3> = hull.corners(face).collect();
        // Two faces share each edge, and run along it in opposite ways.
        let own = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(a, b)| a.to_array() < b.to_array());
        lines.extend(own.map(|(&a, &b)| Line {
            from: piece.pose.transform_point(a),
            to: piece.pose.transform_point(b),
            color,
        }));
    }
    lines
}
