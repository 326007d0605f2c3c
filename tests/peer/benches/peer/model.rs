//! An archetype in the peer's terms.

use blast_stress_solver::{ScenarioBond, ScenarioDesc, ScenarioNode, Vec3};
use topple_sim::{Archetype, ChunkId};

pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
const DENSITY: f32 = 2400.0;

/// A node for each chunk that is not left out, in order. An anchor has no mass.
pub fn describe(archetype: &Archetype, left_out: &[ChunkId]) -> ScenarioDesc {
    let vector = |own: topple_sim::math::Vec3| Vec3::new(own.x, own.y, own.z);
    let kept: Vec<ChunkId> = archetype.chunks().ids().filter(|chunk| !left_out.contains(chunk)).collect();
    let nodes = kept.iter().map(|&chunk| &archetype.chunks()[chunk]).map(|chunk| ScenarioNode {
        centroid: vector(chunk.solid.centre()),
        mass: if chunk.anchor { 0.0 } else { chunk.solid.volume() * DENSITY },
        volume: chunk.solid.volume(),
    });
    let bonds = archetype.bonds().iter().filter_map(|bond| {
        let [node0, node1] = bond.chunks.map(|chunk| kept.binary_search(&chunk).ok().map(|node| node as u32));
        let (centroid, normal) = (vector(bond.centre), vector(bond.normal));
        Some(ScenarioBond { node0: node0?, node1: node1?, centroid, normal, area: bond.area })
    });
    ScenarioDesc { nodes: nodes.collect(), bonds: bonds.collect(), ..ScenarioDesc::default() }
}
