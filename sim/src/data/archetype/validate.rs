//! Checks the tables of an archetype that was read from a file, and the hulls of one that was baked.

use super::{Baked, Breakup, Pivot};
use crate::data::design::Field;
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, Id};
use crate::data::math::Vec3;
use crate::data::tuning::Tuning;

impl Baked {
    /// Returns the solids of the chunks, fragments and blocks.
    pub(super) fn solids(&self) -> impl Iterator<Item = &Solid> {
        let blocks = self.blocks.iter().flat_map(|block| &block.solid);
        self.chunks.iter().map(|chunk| &chunk.solid).chain(&self.fragments).chain(blocks)
    }

    /// Describes the first solid that has no collision shape, if there is one. The solids must be well formed.
    pub(crate) fn failed_hull(&self) -> Option<String> {
        let Vec3 { x, y, z } = self.solids().find(|solid| !solid.can_collide())?.centre;
        Some(format!("no collision shape can be made of the piece at ({x:.2}, {y:.2}, {z:.2})"))
    }

    /// Names the first table that is not safe to use. A checksum only shows that the bytes are as they were written,
    /// and this shows that every id can be indexed with.
    pub(in crate::data) fn first_invalid_table(&self, tuning: &Tuning) -> Option<&'static str> {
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
        let pivots_fit = self.pivots.is_sorted_by(|a, b| a.leaf.range().end <= b.leaf.range().start)
            && self.pivots.iter().rev().enumerate().all(|(from_last, Pivot { bond, leaf, hinge })| {
                let is_leaf = |chunk: &&ChunkId| leaf.range().contains(&chunk.index());
                bond.index() + from_last + 1 == self.bonds.len()
                    && leaf.range().end <= self.chunks.len()
                    && self.bonds[*bond].chunks.iter().filter(is_leaf).count() == 1
                    && hinge.axis.is_normalized()
                    && hinge.validate(&Field::root()).is_ok()
            });
        let mut textures = self.materials.iter().filter_map(|material| material.texture);
        let checks = [
            (
                "hinges",
                pivots_fit && self.stops.iter().all(|stop| is_chunk(&stop.chunk) && stop.degrees.abs() <= 180.0),
            ),
            (
                "textures",
                textures.all(|(finish, metres)| self.appearance.finishes.get(finish).is_some() && metres.is_normal()),
            ),
            ("materials", self.materials.iter().all(|material| tuning.materials.contains_key(&material.name))),
            ("parts", self.parts.iter().all(|part| self.materials.get(part.material).is_some())),
            ("chunks", chunks_fit && !self.chunks.is_empty()),
            ("fragments", self.fragments.iter().all(Solid::is_plausible)),
            ("blocks", blocks_fit),
            ("bonds", bonds_fit),
            ("storeys", storeys_fit),
            ("skins", self.appearance_fits()),
        ];
        checks.into_iter().find(|(_, fits)| !fits).map(|(table, _)| table)
    }
}
