//! Gives the blocks, chunks and fragments of a model their skins, so that together they look exactly like it.

mod section;
mod tailor;
mod wearers;

use super::Prepared;
use super::body::Body;
use crate::bake::progress::{Cancelled, Stage};
use crate::data::archetype::{Baked, Breakup, Origin, StandIn};
use crate::data::geometry::{Cover, Polytope, Skin, Solid};
use crate::data::id::{BlockId, ChunkId, PartId};
use crate::data::math::{DMat3, DVec3, Vec3};
use std::sync::Arc;
use tailor::{Bundle, Tailor};
use wearers::Wearers;

/// From a prepared model's space to its building's.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    turn: DMat3,
    shift: DVec3,
}

impl Placing {
    pub fn new(origin: Origin, model: &Prepared) -> Self {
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

/// `cut` holds one part alone, and `bodies` gives the body of each of its blocks.
pub fn dress(
    model: &Prepared,
    placing: Placing,
    bodies: &[usize],
    cut: &mut Baked,
    stage: &Stage,
) -> Result<(), Cancelled> {
    let blocks: Vec<(BlockId, usize)> = cut.blocks.ids().zip(bodies.iter().copied()).collect();
    if let (Some(body), false) = (&model.damaged, cut.chunks.is_empty()) {
        cut.looks.damaged = damaged(&Tailor { body, placing }, cut);
    }
    let mut fragments = Vec::new();
    for blocks in blocks.chunk_by(|a, b| a.1 == b.1) {
        let tailor = Tailor { body: &model.bodies[blocks[0].1], placing };
        let linings = tailor.body.linings();
        let cloth = tailor.cloth(&linings);
        let blocks: Vec<BlockId> = blocks.iter().map(|&(block, _)| block).collect();
        dress_blocks(&tailor, &cloth, &blocks, cut);

        let chunks: Vec<ChunkId> = blocks.iter().flat_map(|&block| cut.blocks[block].chunks.iter()).collect();
        let wearers = tailor.wearers(chunks.iter().map(|&chunk| placing.cell(&cut.chunks[chunk].solid)).collect());
        let mut debris = debris(tailor.body, placing, &wearers).into_iter();
        for (wearer, (&id, bundle)) in chunks.iter().zip(tailor.share(&cloth, &wearers)).enumerate() {
            stage.reach(f64::from(id.0) / cut.chunks.len() as f64)?;
            let owns = |point| wearers.nearest(point) == wearer;
            let chunk = &mut cut.chunks[id];
            wear(&mut chunk.solid, tailor.skin(&wearers.cells[wearer], &bundle, &owns));
            let supplied = debris.next().unwrap_or_default();
            let own = match chunk.breakup {
                _ if !supplied.is_empty() => weighing(supplied, chunk.solid.volume),
                Breakup::Fragments { first, count } => {
                    let solids = cut.fragments[first as usize..][..count as usize].to_vec();
                    dress_fragments(&tailor, &wearers.cells[wearer], &bundle, &owns, solids)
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
        faces.iter().for_each(|face| tailor::sew(&mut skin, face, &face.corners, Cover::None, placing));
        cut.looks.stand_ins.push(StandIn { part: PartId(0), purpose: *purpose, skin });
    }
    Ok(())
}

fn wear(solid: &mut Solid, skin: Skin) {
    solid.hull.faces_mut().iter_mut().for_each(|face| face.cut = true);
    let is_buried = !skin.has_patches() && skin.bare.len() == solid.hull.faces().len();
    solid.skin = (!is_buried).then(|| Arc::new(skin));
}

/// The far form. A block of one chunk is drawn as that chunk, so it keeps its share here from the others.
fn dress_blocks(tailor: &Tailor, cloth: &Bundle, blocks: &[BlockId], cut: &mut Baked) {
    let cell = |&block: &BlockId| {
        let block = &cut.blocks[block];
        tailor.placing.cell(block.solid.as_ref().unwrap_or(&cut.chunks[block.chunks.first()].solid))
    };
    let wearers = tailor.wearers(blocks.iter().map(cell).collect());
    for (&block, bundle) in blocks.iter().zip(tailor.share(cloth, &wearers)) {
        if let Some(solid) = &mut cut.blocks[block].solid {
            solid.skin = Some(Arc::new(tailor.outside(&bundle, false)));
        }
    }
}

fn dress_fragments(
    tailor: &Tailor,
    chunk: &Polytope,
    bundle: &Bundle,
    owns: &dyn Fn(DVec3) -> bool,
    mut solids: Vec<Solid>,
) -> Vec<Solid> {
    if solids.is_empty() {
        return solids;
    }
    let mut cells: Vec<Polytope> = solids.iter().map(|solid| tailor.placing.cell(solid)).collect();
    for side in cells.iter_mut().flat_map(|cell| &mut cell.sides) {
        side.cut |= chunk.sides.iter().any(|own| own.cut && own.plane.normal.dot(side.plane.normal) > 1.0 - 1e-6);
    }
    let wearers = tailor.wearers(cells);
    for ((solid, cell), bundle) in solids.iter_mut().zip(&wearers.cells).zip(tailor.share(bundle, &wearers)) {
        wear(solid, tailor.skin(cell, &bundle, owns));
    }
    solids
}

/// Every chunk, in the skin of the damaged variant.
fn damaged(tailor: &Tailor, cut: &Baked) -> Vec<(ChunkId, Solid)> {
    let linings = tailor.body.linings();
    let wearers = tailor.wearers(cut.chunks.iter().map(|chunk| tailor.placing.cell(&chunk.solid)).collect());
    let bundles = tailor.share(&tailor.cloth(&linings), &wearers);
    let variant = |(wearer, (id, bundle)): (usize, (ChunkId, Bundle))| {
        let mut solid = cut.chunks[id].solid.clone();
        wear(&mut solid, tailor.skin(&wearers.cells[wearer], &bundle, &|point| wearers.nearest(point) == wearer));
        (id, solid)
    };
    cut.chunks.ids().zip(bundles).enumerate().map(variant).collect()
}

/// For each chunk, what it holds of the body's debris set.
fn debris(body: &Body, placing: Placing, chunks: &Wearers) -> Vec<Vec<Solid>> {
    let mut held = vec![Vec::new(); chunks.cells.len()];
    for (hull, piece) in &body.debris {
        let tailor = Tailor { body: piece, placing };
        let in_chunk = |(chunk, cell): (usize, &Polytope)| {
            let part = hull.intersection(cell).filter(|part| part.thickness() > hull.thickness() * 0.05)?;
            Some((chunk, Solid::new(&part.moved(placing.turn, placing.shift))?))
        };
        let parts: Vec<(usize, Solid)> = chunks.cells.iter().enumerate().filter_map(in_chunk).collect();
        if parts.is_empty() {
            continue;
        }
        let wearers = tailor.wearers(parts.iter().map(|(_, solid)| placing.cell(solid)).collect());
        let bundles = tailor.share(&tailor.cloth(&[]), &wearers);
        for (((chunk, mut solid), cell), bundle) in parts.into_iter().zip(&wearers.cells).zip(bundles) {
            wear(&mut solid, tailor.skin(cell, &bundle, &|_| true));
            held[chunk].push(solid);
        }
    }
    held
}

/// Debris seldom fills its object, and yet has to account for all of its mass.
fn weighing(mut fragments: Vec<Solid>, volume: f32) -> Vec<Solid> {
    let own: f32 = fragments.iter().map(|fragment| fragment.volume).sum();
    fragments.iter_mut().for_each(|fragment| fragment.volume *= volume / own);
    fragments
}
