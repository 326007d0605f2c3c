//! `NAME.topple`: an archetype as bytes.

use super::framing::{self, Format, FormatError};
use super::{v1, v2};
use crate::data::archetype::{Archetype, Baked, Bond, Chunk};
use crate::data::design::Design;
use crate::data::text::{Diagnostic, Source};
use crate::data::tuning::Tuning;
use std::path::Path;

const FORMAT: Format = Format { kind: "archetype", magic: *b"TOPPLE\0A", version: 2 };

impl Archetype {
    /// Returns the content of the archetype's `.topple` file. The same design always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_with(self.tuning())
    }

    pub(crate) fn to_bytes_with(&self, tuning: &Tuning) -> Vec<u8> {
        let mut bytes = FORMAT.header();
        framing::write_record(&mut bytes, &v1::Archetype::from(&*self.baked));
        // The tuning is stored as text, so that it can gain fields without a new version of this format.
        let text = Source::new("", tuning).map(|source| source.text().to_owned());
        framing::write_record(&mut bytes, &text.unwrap_or_default());
        framing::write_record(&mut bytes, &self.finishes().iter().map(v2::Sheen::from).collect::<Vec<_>>());
        framing::write_record(&mut bytes, &v2::Additions::from(&*self.baked));
        bytes
    }

    /// Loads the content of a `.topple` file, with no baking.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let (version, mut records) = FORMAT.open(bytes)?;
        let mut baked = Baked::from(framing::read_record::<v1::Archetype>(&mut records)?);
        let tuning: String = framing::read_record(&mut records)?;
        if version > 1 {
            let sheens: Vec<v2::Sheen> = framing::read_record(&mut records)?;
            sheens.into_iter().zip(baked.appearance.finishes.iter_mut()).for_each(|(sheen, own)| sheen.add_to(own));
            framing::read_record::<v2::Additions>(&mut records)?.add_to(&mut baked);
        }
        framing::expect_end(records)?;
        let tuning = Source::from_bytes("", tuning.as_bytes()).and_then(|source| Tuning::from_source(&source));
        let tuning = tuning.map_err(|error| FormatError::Damaged(error.cause))?;
        if let Some(table) = baked.first_invalid_table(&tuning) {
            return Err(FormatError::Damaged(format!("its {table} do not fit together")));
        }
        if let Some(cause) = baked.failed_hull() {
            return Err(FormatError::Damaged(cause));
        }
        Ok(Self::new(baked, tuning))
    }

    /// Loads a `.topple` file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        framing::read_file(path.as_ref(), Self::from_bytes)
    }

    /// Returns a number that identifies all that was baked, names and looks included. Two exports with the same number
    /// differ at most in their tuning, which a running building can [take in](crate::Destruction::set_tuning).
    pub fn bake_hash(&self) -> u64 {
        let sheens: Vec<v2::Sheen> = self.finishes().iter().map(v2::Sheen::from).collect();
        let records = (v1::Archetype::from(&*self.baked), sheens, v2::Additions::from(&*self.baked));
        xxhash_rust::xxh3::xxh3_64(&framing::encode(&records))
    }

    /// Returns a number that identifies the geometry, bonds and anchors, whatever the names, looks and tuning.
    pub fn checksum(&self) -> u64 {
        // Saves and set pieces store the checksum, so it stays a hash of version 1's types in every later version.
        *self.lazy.checksum.get_or_init(|| {
            // A scaled copy is scaled again here, so that an untouched building need not keep its tables.
            let chunk = |mut chunk: Chunk| {
                chunk.solid.skin = None;
                chunk.scale(self.scale());
                v1::Chunk::from(&chunk)
            };
            let bond = |mut bond: Bond| {
                bond.scale(self.scale());
                v1::Bond::from(&bond)
            };
            let chunks: Vec<v1::Chunk> = self.base().chunks().iter().cloned().map(chunk).collect();
            let bonds: Vec<v1::Bond> = self.base().bonds().iter().cloned().map(bond).collect();
            xxhash_rust::xxh3::xxh3_64(&framing::encode(&(chunks, bonds)))
        })
    }
}
