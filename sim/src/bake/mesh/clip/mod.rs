//! Clips a model's surface to its blocks, chunks and fragments, so that together they look exactly like the model.

mod clipper;
mod cross_section;
mod targets;

use super::PreparedModel;
use super::body::Body;
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::data::archetype::{Baked, Breakup, Origin, StandIn};
use crate::data::geometry::{Cover, Polytope, Skin, Solid};
use crate::data::id::{BlockId, ChunkId, PartId};
use crate::data::math::{DMat3, DVec3, Vec3};
use clipper::{MeshClipper, Surface};
use std::sync::Arc;
use targets::ClipTargets;

/// The transform from a prepared model's space to its building's.
#[derive(Clone, Copy, Debug)]
pub struct ModelTransform {
    turn: DMat3,
    shift: DVec3,
}

impl ModelTransform {
    pub fn new(origin: Origin, model: &PreparedModel) -> Self {
        let turn = DMat3::from_quat(origin.turn.as_dquat().normalize());
        Self { turn, shift: origin.at.as_dvec3() + turn * model.centre }
    }

    pub fn point(self, point: DVec3) -> Vec3 {
        (self.turn * point + self.shift).as_vec3()
    }

    fn direction(self, direction: DVec3) -> Vec3 {
        (self.turn * direction).as_vec3()
    }

    fn cell(self, solid: &Solid) -> Polytope {
        solid.hull.to_polytope().moved(self.turn.transpose(), -(self.turn.transpose() * self.shift))
    }
}

/// Gives every solid in `cut` its skin. `cut` holds one part alone, and `bodies` gives the body of each of its blocks.
pub fn add_skins(
    model: &PreparedModel,
    transform: ModelTransform,
    bodies: &[usize],
    cut: &mut Baked,
    progress: &ProgressRange,
) -> Result<(), Cancelled> {
    let blocks: Vec<(BlockId, usize)> = cut.blocks.ids().zip(bodies.iter().copied()).collect();
    if !cut.chunks.is_empty()
        && let Some(body) = &model.damaged
    {
        cut.appearance.damaged = damaged(&MeshClipper { body, transform }, cut);
    }
    let mut fragments = Vec::new();
    for blocks in blocks.chunk_by(|a, b| a.1 == b.1) {
        let clipper = MeshClipper { body: &model.bodies[blocks[0].1], transform };
        let linings = clipper.body.linings();
        let whole_surface = clipper.visible_surface(&linings);
        let blocks: Vec<BlockId> = blocks.iter().map(|&(block, _)| block).collect();
        add_block_skins(&clipper, &whole_surface, &blocks, cut);

        let chunks: Vec<ChunkId> = blocks.iter().flat_map(|&block| cut.blocks[block].chunks.iter()).collect();
        let targets = clipper.targets(chunks.iter().map(|&chunk| transform.cell(&cut.chunks[chunk].solid)).collect());
        let mut debris = debris(clipper.body, transform, &targets).into_iter();
        for (target, (&id, surface)) in chunks.iter().zip(clipper.distribute(&whole_surface, &targets)).enumerate() {
            progress.report(f64::from(id.0) / cut.chunks.len() as f64)?;
            let owns = |point| targets.nearest(point) == target;
            let chunk = &mut cut.chunks[id];
            set_skin(&mut chunk.solid, clipper.skin(&targets.cells[target], &surface, &owns));
            let supplied = debris.next().unwrap_or_default();
            let own = match chunk.breakup {
                _ if !supplied.is_empty() => with_total_volume(supplied, chunk.solid.volume),
                Breakup::Fragments { first, count } => {
                    let solids = cut.fragments[first as usize..][..count as usize].to_vec();
                    with_fragment_skins(&clipper, &targets.cells[target], &surface, &owns, solids)
                }
                _ => continue,
            };
            chunk.breakup = Breakup::Fragments { first: fragments.len() as u32, count: own.len() as u32 };
            fragments.extend(own);
        }
    }
    cut.fragments = fragments;

    for (purpose, faces) in &model.stand_ins {
        let mut skin = Skin::default();
        faces.iter().for_each(|face| clipper::add_polygon(&mut skin, face, &face.corners, Cover::None, transform));
        cut.appearance.stand_ins.push(StandIn { part: PartId(0), purpose: *purpose, skin });
    }
    Ok(())
}

fn set_skin(solid: &mut Solid, skin: Skin) {
    solid.hull.faces_mut().iter_mut().for_each(|face| face.cut = true);
    let is_buried = !skin.has_patches() && skin.hull_faces.len() == solid.hull.faces().len();
    solid.skin = (!is_buried).then(|| Arc::new(skin));
}

/// Gives blocks the skins that are drawn from afar. A block of one chunk is drawn as that chunk, but is still a target,
/// so that no other block takes its surface.
fn add_block_skins(clipper: &MeshClipper, whole_surface: &Surface, blocks: &[BlockId], cut: &mut Baked) {
    let cell = |&block: &BlockId| {
        let block = &cut.blocks[block];
        clipper.transform.cell(block.solid.as_ref().unwrap_or(&cut.chunks[block.chunks.first()].solid))
    };
    let targets = clipper.targets(blocks.iter().map(cell).collect());
    for (&block, surface) in blocks.iter().zip(clipper.distribute(whole_surface, &targets)) {
        if let Some(solid) = &mut cut.blocks[block].solid {
            solid.skin = Some(Arc::new(clipper.outer_skin(&surface, false).shrunk()));
        }
    }
}

fn with_fragment_skins(
    clipper: &MeshClipper,
    chunk: &Polytope,
    surface: &Surface,
    owns: &dyn Fn(DVec3) -> bool,
    mut solids: Vec<Solid>,
) -> Vec<Solid> {
    if solids.is_empty() {
        return solids;
    }
    let mut cells: Vec<Polytope> = solids.iter().map(|solid| clipper.transform.cell(solid)).collect();
    for side in cells.iter_mut().flat_map(|cell| &mut cell.sides) {
        side.cut |= chunk.sides.iter().any(|own| own.cut && own.plane.normal.dot(side.plane.normal) > 1.0 - 1e-6);
    }
    let targets = clipper.targets(cells);
    for ((solid, cell), surface) in solids.iter_mut().zip(&targets.cells).zip(clipper.distribute(surface, &targets)) {
        set_skin(solid, clipper.skin(cell, &surface, owns));
    }
    solids
}

/// Returns every chunk's solid with the skin of the damaged variant.
fn damaged(clipper: &MeshClipper, cut: &Baked) -> Vec<(ChunkId, Solid)> {
    let linings = clipper.body.linings();
    let targets = clipper.targets(cut.chunks.iter().map(|chunk| clipper.transform.cell(&chunk.solid)).collect());
    let surfaces = clipper.distribute(&clipper.visible_surface(&linings), &targets);
    let variant = |(target, (id, surface)): (usize, (ChunkId, Surface))| {
        let mut solid = cut.chunks[id].solid.clone();
        set_skin(&mut solid, clipper.skin(&targets.cells[target], &surface, &|point| targets.nearest(point) == target));
        (id, solid)
    };
    cut.chunks.ids().zip(surfaces).enumerate().map(variant).collect()
}

/// Returns the fragments that each chunk holds of the body's debris set.
fn debris(body: &Body, transform: ModelTransform, chunks: &ClipTargets) -> Vec<Vec<Solid>> {
    let mut held = vec![Vec::new(); chunks.cells.len()];
    for (hull, piece) in &body.debris {
        let clipper = MeshClipper { body: piece, transform };
        let in_chunk = |(chunk, cell): (usize, &Polytope)| {
            let part = hull.intersection(cell).filter(|part| part.thickness() > hull.thickness() * 0.05)?;
            Some((chunk, Solid::new(&part.moved(transform.turn, transform.shift))?))
        };
        let parts: Vec<(usize, Solid)> = chunks.cells.iter().enumerate().filter_map(in_chunk).collect();
        if parts.is_empty() {
            continue;
        }
        let targets = clipper.targets(parts.iter().map(|(_, solid)| transform.cell(solid)).collect());
        let surfaces = clipper.distribute(&clipper.visible_surface(&[]), &targets);
        for (((chunk, mut solid), cell), surface) in parts.into_iter().zip(&targets.cells).zip(surfaces) {
            set_skin(&mut solid, clipper.skin(cell, &surface, &|_| true));
            held[chunk].push(solid);
        }
    }
    held
}

/// Scales the fragments' volumes to add up to `volume`. Debris seldom fills its object, and yet has to account for all
/// of its mass.
fn with_total_volume(mut fragments: Vec<Solid>, volume: f32) -> Vec<Solid> {
    let own: f32 = fragments.iter().map(|fragment| fragment.volume).sum();
    fragments.iter_mut().for_each(|fragment| fragment.volume *= volume / own);
    fragments
}
