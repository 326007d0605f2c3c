//! The forms that an imported model supplies for later: its damaged chunks, and its heaps of rubble.

use super::looks::Looks;
use super::mesh;
use topple_render::{Model, RenderError, Renderer};
use topple_sim::archetype::Purpose;
use topple_sim::{Archetype, PartId};

#[derive(Clone)]
pub struct Variants {
    /// The damaged forms, if any chunk has one. The model has a piece for every chunk, which may be empty.
    pub damaged: Option<Model>,
    /// The rubble of each part that has some, as a model of one piece.
    pub heaps: Vec<(PartId, Model)>,
}

impl Variants {
    pub fn new(renderer: &Renderer, archetype: &Archetype, looks: &Looks) -> Result<Self, RenderError> {
        let chunks = archetype.chunks();
        let forms = chunks
            .entries()
            .map(|(id, chunk)| (archetype.damaged(id).into_iter().flat_map(|solid| solid.facets()), chunk));
        let damaged = mesh::of_facets(archetype, looks, forms);
        let mut heaps = Vec::new();
        for heap in archetype.stand_ins().iter().filter(|stand_in| stand_in.purpose == Purpose::Rubble) {
            let chunk = chunks.iter().find(|chunk| chunk.part == heap.part);
            heaps.push((
                heap.part,
                renderer.upload(&mesh::of_facets(
                    archetype,
                    looks,
                    chunk.map(|chunk| (heap.facets(), chunk)).into_iter(),
                ))?,
            ));
        }
        Ok(Self { damaged: (!damaged.indices.is_empty()).then(|| renderer.upload(&damaged)).transpose()?, heaps })
    }
}
