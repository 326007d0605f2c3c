//! An archetype as glTF scenes, for engines that do not link Rust.

use super::glb::{self, Node, Primitive};
use super::looks::Looks;
use serde_json::json;
use topple_sim::archetype::{Bond, Chunk, Purpose, StandIn};
use topple_sim::draw::Mesh;
use topple_sim::geometry::{Coat, Solid};
use topple_sim::math::Vec3;
use topple_sim::{Archetype, ChunkId, Id, Lod, Name};

/// The meshes are made about `translation`. `chunk` is the one that they are of, if they are of only one.
fn node(looks: &Looks, name: String, meshes: Vec<Mesh>, (translation, chunk): (Vec3, Option<&Chunk>)) -> Node {
    let primitive = |mesh: Mesh| Primitive {
        material: looks.place(mesh.material, mesh.coat, chunk),
        positions: mesh.positions.into_iter().map(|position| Vec3::from(position) - translation).collect(),
        normals: mesh.normals,
        uvs: mesh.uvs,
        colors: mesh.colors,
        indices: mesh.indices,
    };
    Node { name, translation, primitives: meshes.into_iter().map(primitive).collect(), ..Node::default() }
}

/// Builds a solid's mesh about its centre. `chunk` is the chunk that the solid is, or came from.
pub fn of_solid(looks: &Looks, name: String, solid: &Solid, chunk: &Chunk) -> Node {
    let archetype = looks.archetype();
    let mut meshes = Mesh::of_facets(archetype, solid.facets().map(|facet| (facet, chunk)));
    // Without places of their own in a texture, voxels of one colour share a mesh.
    if archetype.parts()[chunk.part].is_voxels {
        meshes.iter_mut().filter(|mesh| !matches!(mesh.coat, Coat::Finish(_))).for_each(|mesh| mesh.uvs.clear());
    }
    node(looks, name, meshes, (solid.centre(), Some(chunk)))
}

fn chunks(looks: &Looks) -> Vec<Node> {
    let archetype = looks.archetype();
    let one = |(id, chunk): (ChunkId, &Chunk)| Node {
        extras: json!({
            "part": archetype.parts()[chunk.part].name,
            "tags": archetype.parts()[chunk.part].tags,
            "material": archetype.materials()[chunk.material].name,
            "anchor": chunk.anchor,
            "storey": chunk.storey,
            "volume": chunk.solid.volume(),
        }),
        ..of_solid(looks, format!("chunk_{}", id.index()), &chunk.solid, chunk)
    };
    archetype.chunks().entries().map(one).collect()
}

fn fragments(looks: &Looks) -> Vec<Node> {
    let archetype = looks.archetype();
    let mut nodes = Vec::new();
    for (id, chunk) in archetype.chunks().entries() {
        nodes.extend(archetype.fragments(chunk).iter().enumerate().map(|(index, solid)| Node {
            extras: json!({ "chunk": id, "volume": solid.volume() }),
            ..of_solid(looks, format!("chunk_{}_fragment_{index}", id.index()), solid, chunk)
        }));
    }
    nodes
}

/// Returns the nodes of the models that an artist supplied beside the building.
fn variants(looks: &Looks) -> Vec<Node> {
    let archetype = looks.archetype();
    let damaged = archetype.chunks().entries().filter_map(|(id, chunk)| {
        let meshes = Mesh::of_facets(archetype, archetype.damaged(id)?.facets().map(|facet| (facet, chunk)));
        Some(node(looks, format!("chunk_{}_damaged", id.index()), meshes, (chunk.solid.centre(), Some(chunk))))
    });
    let stand_in = |stand_in: &StandIn| {
        let chunk = archetype.chunks().iter().find(|chunk| chunk.part == stand_in.part)?;
        let suffix = if let Purpose::Lod(level) = stand_in.purpose { format!("LOD{level}") } else { "rubble".into() };
        let meshes = Mesh::of_facets(archetype, stand_in.facets().map(|facet| (facet, chunk)));
        Some(node(looks, format!("{}_{suffix}", archetype.parts()[stand_in.part].name), meshes, (Vec3::ZERO, None)))
    };
    damaged.chain(archetype.stand_ins().iter().filter_map(stand_in)).collect()
}

pub fn to_glb(name: &Name, archetype: &Archetype) -> Vec<u8> {
    let looks = &Looks::of(archetype);
    let bond =
        |bond: &Bond| json!({ "chunks": bond.chunks, "centre": bond.centre, "normal": bond.normal, "area": bond.area });
    let anchors = archetype.chunks().entries().filter_map(|(id, chunk)| chunk.anchor.then_some(id));
    let extras = json!({
        "bonds": archetype.bonds().iter().map(bond).collect::<Vec<_>>(),
        "anchors": anchors.collect::<Vec<_>>(),
    });
    let level =
        |(number, lod)| node(looks, format!("{name}_LOD{number}"), Mesh::intact(archetype, lod), (Vec3::ZERO, None));
    let group = |suffix: &str, children| Node { name: format!("{name}{suffix}"), children, ..Node::default() };
    let mut roots = vec![
        Node { extras, ..group("", chunks(looks)) },
        group(" fragments", fragments(looks)),
        group(" LODs", [(0, Lod::Full), (1, Lod::Coarse)].map(level).into()),
        group(" variants", variants(looks)),
    ];
    roots.retain(|root| !root.children.is_empty());
    glb::encode(&roots, &looks.materials, &looks.images)
}
