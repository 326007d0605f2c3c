//! An archetype as a glTF scene, for engines that do not link Rust.

use super::glb::{self, GlbFace, GlbMaterial, GlbNode};
use serde_json::json;
use topple_sim::archetype::{BakedMaterial, Bond, Chunk};
use topple_sim::geometry::{Face, Solid};
use topple_sim::math::Vec3;
use topple_sim::{Archetype, ChunkId, Id, Name};

/// Each material is followed by its interior.
fn materials(material: &BakedMaterial) -> [GlbMaterial; 2] {
    let (srgb, opacity) = (material.look.color, material.look.opacity);
    let fresh = srgb.map(|channel| channel + (255 - channel) / 6);
    [
        GlbMaterial { name: material.name.to_string(), srgb, opacity },
        GlbMaterial { name: format!("{} interior", material.name), srgb: fresh, opacity },
    ]
}

fn faces(solid: &Solid, chunk: &Chunk) -> Vec<GlbFace> {
    let face = |face: &Face| GlbFace {
        corners: solid.hull().corners(face).map(|corner| corner - solid.centre()).collect(),
        normal: face.normal,
        material: chunk.material.index() * 2 + usize::from(face.cut),
    };
    solid.hull().faces().iter().map(face).collect()
}

pub fn to_glb(name: &Name, archetype: &Archetype) -> Vec<u8> {
    let node = |(id, chunk): (ChunkId, &Chunk)| GlbNode {
        name: format!("chunk_{}", id.index()),
        translation: chunk.solid.centre(),
        faces: faces(&chunk.solid, chunk),
        extras: json!({ "part": archetype.parts()[chunk.part].name, "anchor": chunk.anchor, "volume": chunk.solid.volume() }),
        children: Vec::new(),
    };
    let bond =
        |bond: &Bond| json!({ "chunks": bond.chunks, "centre": bond.centre, "normal": bond.normal, "area": bond.area });
    let root = GlbNode {
        name: name.to_string(),
        translation: Vec3::ZERO,
        faces: Vec::new(),
        extras: json!({ "bonds": archetype.bonds().iter().map(bond).collect::<Vec<_>>() }),
        children: archetype.chunks().entries().map(node).collect(),
    };
    glb::encode(&root, &archetype.materials().iter().flat_map(materials).collect::<Vec<_>>())
}
