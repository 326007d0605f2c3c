//! An archetype as a glTF scene, for engines that do not link Rust.

use super::glb::{self, GlbFace, GlbNode, linear_from_srgb};
use serde_json::json;
use topple_sim::archetype::{Alpha, BakedMaterial, Bond, Chunk, Finish, Purpose, StandIn};
use topple_sim::geometry::{Coat, Corner, Facet};
use topple_sim::math::Vec3;
use topple_sim::mesh::Shading;
use topple_sim::{Archetype, ChunkId, Id, MaterialId, Name};

/// Each material is followed by its interior.
fn materials(material: &BakedMaterial) -> [Finish; 2] {
    let (srgb, opacity) = (material.look.color, material.look.opacity);
    let fresh = srgb.map(|channel| channel + (255 - channel) / 6);
    [(material.name.to_string(), srgb), (format!("{} interior", material.name), fresh)].map(|(name, srgb)| {
        let mut finish = Finish::new(name.as_str());
        let [red, green, blue] = srgb.map(linear_from_srgb);
        finish.color = [red, green, blue, opacity.clamp(0.0, 1.0)];
        finish.alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        finish
    })
}

/// The models' finishes follow the building's own materials.
fn faces(
    archetype: &Archetype,
    facets: impl Iterator<Item = Facet>,
    material: MaterialId,
    origin: Vec3,
) -> Vec<GlbFace> {
    let corner =
        |&Corner { position, normal, uv, color, .. }: &Corner| (position - origin, Shading { normal, uv, color });
    let face = |facet: Facet| GlbFace {
        corners: facet.corners.iter().map(corner).collect(),
        material: match facet.coat {
            Coat::Finish(finish) => archetype.materials().len() * 2 + finish.index(),
            coat => material.index() * 2 + usize::from(coat == Coat::Interior),
        },
    };
    facets.map(face).collect()
}

/// What an artist supplied beside the building, for a scene of its own.
fn variants(archetype: &Archetype) -> Vec<GlbNode> {
    let damaged = archetype.chunks().entries().filter_map(|(id, chunk)| {
        let (name, translation) = (format!("chunk_{}_damaged", id.index()), chunk.solid.centre());
        let faces = faces(archetype, archetype.damaged(id)?.facets(), chunk.material, translation);
        Some(GlbNode { name, translation, faces, ..GlbNode::default() })
    });
    let stand_in = |stand_in: &StandIn| {
        let part = &archetype.parts()[stand_in.part];
        let suffix = if let Purpose::Lod(level) = stand_in.purpose { format!("LOD{level}") } else { "rubble".into() };
        let faces = faces(archetype, stand_in.facets(), part.material, Vec3::ZERO);
        GlbNode { name: format!("{}_{suffix}", part.name), faces, ..GlbNode::default() }
    };
    damaged.chain(archetype.stand_ins().iter().map(stand_in)).collect()
}

pub fn to_glb(name: &Name, archetype: &Archetype) -> Vec<u8> {
    let node = |(id, chunk): (ChunkId, &Chunk)| GlbNode {
        name: format!("chunk_{}", id.index()),
        translation: chunk.solid.centre(),
        faces: faces(archetype, chunk.solid.facets(), chunk.material, chunk.solid.centre()),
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
    let finishes = archetype.materials().iter().flat_map(materials).chain(archetype.finishes().iter().cloned());
    let variants = GlbNode { name: format!("{name} variants"), children: variants(archetype), ..GlbNode::default() };
    let roots: Vec<GlbNode> = [root, variants].into_iter().filter(|root| !root.children.is_empty()).collect();
    glb::encode(&roots, &finishes.collect::<Vec<_>>(), archetype.images())
}
