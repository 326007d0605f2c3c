//! What an archetype keeps of its models' looks: finishes, images, and the forms that an artist supplied.

use super::{Archetype, Baked};
use crate::data::Name;
use crate::data::geometry::{Facet, Skin, Solid};
use crate::data::id::{ChunkId, FinishId, Id, ImageId, PartId, Table};
use std::sync::Arc;

/// A material of a model file: how its surface looks, whatever it is made of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// The material's name in the model.
    pub name: Name,
    /// The colour, as linear red, green, blue and opacity, each from 0 to 1.
    pub color: [f32; 4],
    /// The image that multiplies the colour.
    pub image: Option<ImageId>,
    /// What lies past the image's edges, across and down.
    pub wrap: [Wrap; 2],
    /// The image's pixels are drawn as squares.
    pub is_pixelated: bool,
    /// What the colour's opacity does.
    pub alpha: Alpha,
}

impl Finish {
    /// Makes a white, opaque finish.
    pub fn new(name: impl Into<Name>) -> Self {
        let (wrap, alpha) = ([Wrap::Repeat; 2], Alpha::Opaque);
        Self { name: name.into(), color: [1.0; 4], image: None, wrap, is_pixelated: false, alpha }
    }

    pub(crate) fn is_well_formed(&self, image_count: usize) -> bool {
        let is_share = |value: &f32| (0.0..=1.0).contains(value);
        self.color.iter().all(is_share)
            && self.image.is_none_or(|image| image.index() < image_count)
            && !matches!(&self.alpha, Alpha::Mask { cutoff } if !is_share(cutoff))
    }
}

/// What lies past an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The image repeats.
    Repeat,
    /// The image repeats, mirrored each time.
    Mirror,
    /// The image's last pixel goes on.
    Clamp,
}

/// What a finish's opacity does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Opacity is ignored.
    Opaque,
    /// Opacity cuts holes.
    Mask {
        /// What is less opaque than this is not drawn.
        cutoff: f32,
    },
    /// Opacity lets what is behind show through.
    Blend,
}

/// What a [`StandIn`] is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Purpose {
    /// The mesh is the intact part from afar, at this level of detail, from 1.
    Lod(u8),
    /// The mesh is the heap that is left of the part.
    Rubble,
}

/// A mesh that an artist supplied to be drawn in place of a whole part.
#[derive(Clone, Debug)]
pub struct StandIn {
    /// The part that the mesh stands in for.
    pub part: PartId,
    /// When the mesh is drawn.
    pub purpose: Purpose,
    pub(crate) skin: Skin,
}

impl StandIn {
    /// Returns the polygons to draw, in the intact building's space.
    pub fn facets(&self) -> impl Iterator<Item = Facet> {
        self.skin.facets(&[])
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Appearance {
    pub finishes: Table<FinishId, Finish>,
    pub images: Table<ImageId, Arc<[u8]>>,
    /// The chunks that have a damaged variant, in order, each with its solid in that skin.
    pub damaged: Vec<(ChunkId, Solid)>,
    pub stand_ins: Vec<StandIn>,
}

impl Appearance {
    pub fn scale(&mut self, scale: f32) {
        self.damaged.iter_mut().for_each(|(_, solid)| *solid = solid.scaled(scale));
        self.stand_ins.iter_mut().for_each(|stand_in| stand_in.skin.scale(scale));
    }
}

impl Baked {
    /// Returns whether a solid from another file is sound, and names only this archetype's finishes.
    pub(crate) fn can_hold(&self, solid: &Solid) -> bool {
        let fits = |skin: &crate::data::geometry::Skin| {
            skin.is_well_formed(solid.hull.faces().len(), self.appearance.finishes.len())
        };
        solid.is_plausible() && solid.skin.as_deref().is_none_or(fits) && solid.can_collide()
    }

    pub(super) fn appearance_fits(&self) -> bool {
        let Appearance { finishes, images, damaged, stand_ins } = &self.appearance;
        let skin_fits = |solid: &Solid| {
            solid.skin.as_ref().is_none_or(|skin| {
                skin.is_well_formed(solid.hull.faces().len(), finishes.len())
                    && skin.covering().all(|chunk| self.chunks.get(chunk).is_some())
            })
        };
        let is_chunk = |chunk: &ChunkId| self.chunks.get(*chunk).is_some();
        let variant_fits = |(chunk, solid): &(ChunkId, Solid)| {
            let mut covers = solid.hull.faces().iter().flat_map(|face| &face.covered_by);
            is_chunk(chunk) && solid.is_well_formed() && skin_fits(solid) && covers.all(is_chunk)
        };
        let stand_in_fits = |stand_in: &StandIn| {
            self.parts.get(stand_in.part).is_some() && stand_in.skin.is_well_formed(0, finishes.len())
        };
        self.solids().all(skin_fits)
            && finishes.iter().all(|finish| finish.is_well_formed(images.len()))
            && damaged.iter().all(variant_fits)
            && stand_ins.iter().all(stand_in_fits)
    }
}

impl Archetype {
    /// Returns the materials of the models that the archetype was made from.
    pub fn finishes(&self) -> &Table<FinishId, Finish> {
        &self.baked.appearance.finishes
    }

    /// Returns the images of the finishes, each as the bytes of a PNG or JPEG file.
    pub fn images(&self) -> &Table<ImageId, Arc<[u8]>> {
        &self.baked.appearance.images
    }

    /// Returns whether any chunk has a [damaged form](Self::damaged).
    pub fn has_damaged_forms(&self) -> bool {
        !self.baked.appearance.damaged.is_empty()
    }

    /// Returns what to draw in place of a chunk's solid once it is damaged, if its model has a damaged variant.
    pub fn damaged(&self, chunk: ChunkId) -> Option<&Solid> {
        let damaged = &self.baked.appearance.damaged;
        damaged.binary_search_by_key(&chunk, |&(chunk, _)| chunk).ok().map(|found| &damaged[found].1)
    }

    /// Returns the LODs and rubble meshes that the archetype's models supply.
    pub fn stand_ins(&self) -> &[StandIn] {
        &self.baked.appearance.stand_ins
    }
}
