//! What gameplay has to say about a building: which parts are safe, and who damaged it last.

use super::Instance;
use super::state::Holder;
use crate::data::Name;
use crate::data::archetype::Archetype;
use crate::data::event::Instigator;
use crate::data::id::{ChunkId, Id, PartId, PieceId, Table};

#[derive(Clone, Default)]
pub struct Hooks {
    /// The table is empty until a part is protected.
    protected: Table<PartId, bool>,
    /// The chunks that are buried in scenery, in order. Nothing damages or moves them.
    pub foundations: Vec<ChunkId>,
    /// A set piece is playing, and nothing else may change the building.
    pub is_performing: bool,
    pub instigator: Option<Instigator>,
}

impl Hooks {
    pub fn protects(&self, archetype: &Archetype, chunk: ChunkId) -> bool {
        self.is_performing
            || self.protected.get(archetype.chunks()[chunk].part) == Some(&true)
            || self.is_foundation(chunk)
    }

    pub fn is_foundation(&self, chunk: ChunkId) -> bool {
        self.foundations.binary_search(&chunk).is_ok()
    }

    /// Puts what follows down to whoever damages the building now. The ground that debris lands on is nobody.
    pub fn set_instigator(&mut self, damaged: Holder, by: Option<Instigator>) {
        if !self.is_performing && (damaged == Holder::Standing || by.is_some()) {
            self.instigator = by;
        }
    }

    pub fn protected(&self) -> impl Iterator<Item = PartId> {
        self.protected.entries().filter_map(|(part, &is_protected)| is_protected.then_some(part))
    }

    pub fn protect(&mut self, archetype: &Archetype, parts: &[PartId], is_on: bool) {
        for &part in parts.iter().filter(|part| part.index() < archetype.parts().len()) {
            if self.protected.is_empty() && is_on {
                self.protected = Table::filled(archetype.parts().len(), false);
            }
            self.protected.get_mut(part.index()).into_iter().for_each(|own| *own = is_on);
        }
    }
}

impl Instance {
    /// Whether a chunk is an anchor while nothing has touched the building.
    pub fn starts_anchored(&self, chunk: ChunkId) -> bool {
        self.archetype.chunks()[chunk].anchor || self.is_held_by_scenery(chunk)
    }

    pub fn is_held_by_scenery(&self, chunk: ChunkId) -> bool {
        self.extra_anchors.binary_search(&chunk).is_ok()
    }

    /// Returns those of the pieces that are chunks which were built deep in scenery.
    pub fn embedded_among(&self, pieces: &[PieceId]) -> impl Iterator<Item = ChunkId> {
        let chunks = pieces.iter().filter_map(|&piece| self.as_chunk(piece));
        chunks.filter(|chunk| self.embedded.binary_search(chunk).is_ok())
    }

    pub fn is_protected(&self, chunk: ChunkId) -> bool {
        self.state.hooks.protects(&self.archetype, chunk)
    }

    /// The parts with this name or tag.
    pub fn parts_called(&self, name: &Name) -> Vec<PartId> {
        self.archetype.parts().entries().filter(|(_, part)| part.is_called(name)).map(|(id, _)| id).collect()
    }
}
