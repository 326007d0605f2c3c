//! `NAME.topple`: an archetype as bytes.

use super::{Archetype, Baked, Breakup};
use crate::data::binary::{self, Format, FormatError};
use crate::data::design::Design;
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, Id};
use crate::data::text::{Diagnostic, Source};
use crate::data::tuning::Tuning;
use std::path::Path;

const FORMAT: Format = Format { kind: "archetype", magic: *b"TOPPLE\0A", version: 1 };

impl Archetype {
    /// The content of its `.topple` file. The same design always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_with(&self.tuning)
    }

    pub(crate) fn to_bytes_with(&self, tuning: &Tuning) -> Vec<u8> {
        let mut bytes = FORMAT.header();
        binary::write_record(&mut bytes, &self.baked);
        // As text, so that tuning can gain fields without a new version of this format.
        let text = Source::new("", tuning).map(|source| source.text().to_owned());
        binary::write_record(&mut bytes, &text.unwrap_or_default());
        bytes
    }

    /// Loads the content of a `.topple` file, with no baking.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut records = FORMAT.open(bytes)?;
        let baked: Baked = binary::read_record(&mut records)?;
        let tuning: String = binary::read_record(&mut records)?;
        binary::expect_end(records)?;
        let tuning = Source::from_bytes("", tuning.as_bytes()).and_then(|source| Tuning::from_source(&source));
        let tuning = tuning.map_err(|error| FormatError::Damaged(error.cause))?;
        match baked.first_fault(&tuning) {
            Some(table) => Err(FormatError::Damaged(format!("its {table} do not fit together"))),
            None => Ok(Self::new(baked, tuning)),
        }
    }

    /// Loads a `.topple` file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        binary::read_file(path.as_ref(), Self::from_bytes)
    }
}

impl Baked {
    /// A checksum only shows that the bytes are as written. This makes every id safe to index with.
    fn first_fault(&self, tuning: &Tuning) -> Option<&'static str> {
        let is_chunk = |chunk: &ChunkId| chunk.index() < self.chunks.len();
        let chunks_fit = self.chunks.entries().all(|(id, chunk)| {
            let fragments_fit = match chunk.breakup {
                Breakup::Fragments { first, count } => first as usize + count as usize <= self.fragments.len(),
                Breakup::Shards { .. } => true,
            };
            fragments_fit
                && chunk.solid.is_plausible()
                && chunk.solid.hull.faces().iter().flat_map(|face| &face.covered_by).all(is_chunk)
                && self.parts.get(chunk.part).is_some()
                && self.materials.get(chunk.material).is_some_and(|material| material.strength > 0.0)
                && self.blocks.get(chunk.block).is_some_and(|block| block.chunks.range().contains(&id.index()))
                && chunk.storey.is_none_or(|storey| self.storeys.get(storey).is_some())
        });
        let blocks_fit = self
            .blocks
            .iter()
            .all(|block| block.chunks.range().end <= self.chunks.len() && block.solid.iter().all(Solid::is_plausible));
        let bonds_fit = self.bonds.iter().all(|bond| {
            let is_finite = bond.centre.is_finite() && bond.normal.is_normalized() && bond.area.is_finite();
            is_finite
                && bond.section.is_well_formed()
                && bond.area > 0.0
                && bond.chunks[0] < bond.chunks[1]
                && is_chunk(&bond.chunks[1])
        });
        let storeys_fit = self.storeys.iter().all(|storey| {
            let lines = storey.lines.iter().flat_map(|line| &line.chunks);
            storey.centre.is_finite() && storey.carriers.iter().chain(lines).all(is_chunk)
        });
        let checks = [
            ("materials", self.materials.iter().all(|material| tuning.materials.contains_key(&material.name))),
            ("parts", self.parts.iter().all(|part| self.materials.get(part.material).is_some())),
            ("chunks", chunks_fit && !self.chunks.is_empty()),
            ("fragments", self.fragments.iter().all(Solid::is_plausible)),
            ("blocks", blocks_fit),
            ("bonds", bonds_fit),
            ("storeys", storeys_fit),
            ("skins", self.looks_fit()),
        ];
        checks.into_iter().find(|(_, fits)| !fits).map(|(table, _)| table)
    }
}
