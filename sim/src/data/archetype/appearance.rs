//! What an archetype keeps of its models' looks: finishes, images, and the forms that an artist supplied.

use super::{Archetype, Baked, Chunk};
use crate::data::Name;
use crate::data::design::Look;
use crate::data::geometry::{Coat, Facet, Skin, Solid};
use crate::data::id::{ChunkId, FinishId, Id, ImageId, PartId, Table};
use crate::data::math::{Vec2, Vec3};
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
    /// From 0 for a mirror to 1 for a matt surface.
    pub roughness: f32,
    /// From 0 to 1 for bare metal.
    pub metalness: f32,
    /// The image whose green multiplies the roughness, and whose blue the metalness.
    pub roughness_image: Option<ImageId>,
    /// The image of normals in tangent space, with green up the image.
    pub normal_image: Option<ImageId>,
    /// What multiplies the slopes of that image.
    pub normal_scale: f32,
    /// The light that it gives off, as linear red, green and blue, each from 0 to 1.
    pub emission: [f32; 3],
    /// The image that multiplies that light.
    pub emission_image: Option<ImageId>,
    /// The share of the light that passes through it, as through glass.
    pub transmission: f32,
    /// Its back is to be drawn too.
    pub is_double_sided: bool,
}

impl Finish {
    /// Makes a white, opaque and matt finish.
    pub fn new(name: impl Into<Name>) -> Self {
        let (wrap, alpha) = ([Wrap::Repeat; 2], Alpha::Opaque);
        Self {
            name: name.into(),
            color: [1.0; 4],
            image: None,
            wrap,
            is_pixelated: false,
            alpha,
            roughness: 0.9,
            metalness: 0.0,
            roughness_image: None,
            normal_image: None,
            normal_scale: 1.0,
            emission: [0.0; 3],
            emission_image: None,
            transmission: 0.0,
            is_double_sided: false,
        }
    }

    /// Returns its images of colour, roughness, normals and emission. All are laid on the surface alike.
    pub fn images(&self) -> [Option<ImageId>; 4] {
        [self.image, self.roughness_image, self.normal_image, self.emission_image]
    }

    /// Returns the same, for changing them.
    pub fn images_mut(&mut self) -> [&mut Option<ImageId>; 4] {
        [&mut self.image, &mut self.roughness_image, &mut self.normal_image, &mut self.emission_image]
    }

    /// Returns how much of what is behind it the finish hides, apart from its image.
    pub fn opacity(&self) -> f32 {
        // Clear glass still mirrors some light.
        (if self.alpha == Alpha::Blend { self.color[3] } else { 1.0 }) * (1.0 - 0.75 * self.transmission)
    }

    pub(crate) fn is_well_formed(&self, image_count: usize) -> bool {
        let is_share = |value: &f32| (0.0..=1.0).contains(value);
        self.color
            .iter()
            .chain(&self.emission)
            .chain(&[self.roughness, self.metalness, self.transmission])
            .all(is_share)
            && self.normal_scale.is_finite()
            && self.images().iter().flatten().all(|image| image.index() < image_count)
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
    /// Adds an image, unless it is there already.
    pub fn image_id(&mut self, image: &Arc<[u8]>) -> ImageId {
        let known = self.images.iter().position(|known| known == image).map(ImageId::from_index);
        known.unwrap_or_else(|| self.images.push(image.clone()))
    }

    /// Adds a finish, unless it is there already.
    pub fn finish_id(&mut self, finish: Finish) -> FinishId {
        let known = self.finishes.iter().position(|known| *known == finish).map(FinishId::from_index);
        known.unwrap_or_else(|| self.finishes.push(finish))
    }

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

    /// Returns the colour of a chunk's inside, in sRGB. That of a model's chunk is mostly that of its surface.
    pub fn inner_color(&self, chunk: &Chunk) -> [u8; 3] {
        self.inner_color_in(self.materials()[chunk.material].look, chunk)
    }

    /// Returns the colour that a chunk's inside would have, if its material had this look.
    pub fn inner_color_in(&self, look: Look, chunk: &Chunk) -> [u8; 3] {
        let of = |solid: &Solid| solid.skin.as_ref()?.color;
        let surface = of(&chunk.solid).or_else(|| of(self.baked.blocks[chunk.block].solid.as_ref()?));
        let mixed =
            |surface: [u8; 3]| [0, 1, 2].map(|at| ((u16::from(surface[at]) * 7 + u16::from(look.color[at])) / 8) as u8);
        let follows_surface = look.opacity >= 1.0 && !self.parts()[chunk.part].is_voxels;
        look.interior_color.unwrap_or(surface.filter(|_| follows_surface).map_or(look.color, mixed))
    }

    /// Returns a chunk's facet in its material's textures, if that has any and the facet shows its outside.
    pub fn textured(&self, mut facet: Facet, chunk: &Chunk) -> Facet {
        if let (Coat::Outer, Some((finish, metres))) = (facet.coat, self.materials()[chunk.material].texture) {
            self.tile(&mut facet, chunk, metres);
            facet.coat = Coat::Finish(finish);
        }
        facet
    }

    /// Lays an image of this size along the chunk's wall, so that it runs on across chunks.
    pub(crate) fn tile(&self, facet: &mut Facet, chunk: &Chunk, metres: f32) {
        let wall = self.texture(chunk).building_from_texture();
        let facing = wall.inverse_transform_vector(facet.corners.iter().map(|corner| corner.normal).sum()).abs();
        for corner in &mut facet.corners {
            let Vec3 { x, y, z } = wall.inverse_transform_point(corner.position);
            corner.uv = [Vec2::new(z, -y), Vec2::new(x, z), Vec2::new(x, -y)][facing.max_position()] / metres;
        }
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
