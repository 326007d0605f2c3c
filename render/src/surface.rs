//! What faces are made of.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2};

use crate::Srgb;

/// The look of a set of faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The colour that the pattern varies around.
    pub color: Srgb,
    /// The pattern of the faces that are not cut.
    pub pattern: Pattern,
    /// An index into [`ModelData::images`](crate::ModelData::images). It multiplies the colour, except on cut faces.
    pub image: Option<u32>,
    /// How the faces that are not cut take light and give it off.
    pub sheen: Sheen,
    /// The opacity. Under 1, the faces are drawn as glass and cast no shadow.
    pub opacity: f32,
    /// From model space to the pattern's, in metres: x along the courses or the grain, y up the
    /// wall, z through it.
    pub pattern_from_model: Affine3A,
}

/// What an artist's material has beside its colour. Images are indices into
/// [`ModelData::images`](crate::ModelData::images), and are laid on as the surface's own is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sheen {
    /// From 0 for a mirror to 1 for a matt surface.
    pub roughness: f32,
    /// From 0 to 1 for bare metal.
    pub metalness: f32,
    /// Its green multiplies the roughness, and its blue the metalness.
    pub roughness_image: Option<u32>,
    /// Normals in tangent space, with green up the image.
    pub normal_image: Option<u32>,
    /// What multiplies that image's slopes, up to 4.
    pub normal_scale: f32,
    /// The light that the surface gives off.
    pub emission: Srgb,
    /// It multiplies that light.
    pub emission_image: Option<u32>,
}

impl Default for Sheen {
    fn default() -> Self {
        let (roughness_image, normal_image, emission_image, emission) = (None, None, None, Srgb([0; 3]));
        Self {
            roughness: 1.0,
            metalness: 0.0,
            roughness_image,
            normal_image,
            normal_scale: 1.0,
            emission,
            emission_image,
        }
    }
}

/// A procedural texture, fixed in model space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Pattern {
    /// One flat colour.
    #[default]
    Plain,
    /// Mottled, with specks of aggregate.
    Concrete,
    /// Coursed blocks of uneven length.
    Stone,
    /// Running bond from the pattern's origin; odd courses are shifted by half a brick.
    Brick {
        /// A brick's length and a course's height, mortar included, in metres.
        size: Vec2,
    },
    /// Planks with their grain along x.
    Wood,
    /// Roof tiles. Rows are level in model space, whatever the pattern's axes.
    Tile,
    /// Faintly uneven.
    Plaster,
    /// Brushed and shiny.
    Metal,
    /// Smooth and shiny. It is [`Surface::opacity`] that makes it transparent.
    Glass,
}

impl Surface {
    /// Makes an opaque surface of one colour.
    pub fn plain(color: Srgb) -> Self {
        Self {
            color,
            pattern: Pattern::Plain,
            image: None,
            sheen: Sheen::default(),
            opacity: 1.0,
            pattern_from_model: Affine3A::IDENTITY,
        }
    }

    /// Returns its images of colour, roughness, normals and emission.
    pub(crate) fn images(&self) -> [Option<u32>; 4] {
        [self.image, self.sheen.roughness_image, self.sheen.normal_image, self.sheen.emission_image]
    }

    /// Returns whether its sheen would show. Most has none, and is drawn faster.
    pub(crate) fn has_sheen(&self) -> bool {
        self.images()[1..] != [None; 3] || self.sheen.roughness < 0.8 || self.sheen.emission != Srgb([0; 3])
    }

    pub(crate) fn is_transparent(&self) -> bool {
        self.opacity < 1.0
    }
}

/// How blocks are laid. The numbers are those of `patterns.wgsl`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Bond {
    #[default]
    None = 0,
    Brick = 1,
    Stone = 2,
    Plank = 3,
    Tile = 4,
}

/// Every pattern is blocks over noise, so one short shader draws them all.
#[derive(Default)]
pub(crate) struct Recipe {
    pub bond: Bond,
    pub block_size: [f32; 2],
    pub joint_width: f32,
    pub block_variation: f32,
    pub blotches_per_metre: [f32; 2],
    pub blotch_contrast: f32,
    pub speck_contrast: f32,
    pub gloss: f32,
    pub relief: f32,
}

impl Pattern {
    pub(crate) fn recipe(self) -> Recipe {
        let noise = |blotches_per_metre, blotch_contrast, speck_contrast| Recipe {
            blotches_per_metre,
            blotch_contrast,
            speck_contrast,
            ..Recipe::default()
        };
        match self {
            Self::Plain => Recipe::default(),
            Self::Concrete => noise([1.1, 1.1], 0.07, 0.06),
            Self::Plaster => noise([1.3, 1.3], 0.035, 0.025),
            Self::Metal => Recipe { gloss: 0.5, ..noise([0.4, 9.0], 0.04, 0.04) },
            Self::Glass => Recipe { gloss: 0.8, ..Recipe::default() },
            Self::Stone => Recipe {
                bond: Bond::Stone,
                block_size: [0.62, 0.3],
                joint_width: 0.018,
                block_variation: 0.2,
                relief: 0.05,
                ..noise([3.5, 4.5], 0.12, 0.08)
            },
            Self::Brick { size } => {
                let block_size = size.to_array().map(|length| length.max(0.001));
                Recipe {
                    bond: Bond::Brick,
                    block_size,
                    joint_width: (block_size[1] * 0.13).min(0.022),
                    block_variation: 0.26,
                    ..noise([2.3, 2.9], 0.07, 0.07)
                }
            }
            Self::Wood => Recipe {
                bond: Bond::Plank,
                block_size: [2.8, 0.18],
                joint_width: 0.007,
                block_variation: 0.17,
                ..noise([0.7, 17.0], 0.14, 0.12)
            },
            Self::Tile => Recipe {
                bond: Bond::Tile,
                block_size: [0.24, 0.3],
                joint_width: 0.012,
                block_variation: 0.17,
                ..noise([1.1, 1.1], 0.08, 0.04)
            },
        }
    }
}

/// What a fracture shows.
struct Interior {
    /// The colour is mixed with this one, by the share in `freshness`.
    fresh: [u8; 3],
    freshness: f32,
    /// As in [`Recipe`]: blotches per metre, and the contrast of blotches and of specks.
    grain: [f32; 4],
    relief: f32,
    pebbles: f32,
}

impl Pattern {
    fn interior(self) -> Interior {
        let rough = Interior {
            fresh: [236, 230, 218],
            freshness: 0.2,
            grain: [4.5, 4.5, 0.2, 0.14],
            relief: 0.2,
            pebbles: 0.0,
        };
        match self {
            Self::Concrete => Interior { grain: [3.4, 3.4, 0.16, 0.08], pebbles: 0.2, ..rough },
            Self::Brick { .. } | Self::Tile => Interior { fresh: [236, 170, 124], freshness: 0.25, ..rough },
            Self::Wood => Interior { fresh: [250, 220, 166], freshness: 0.55, grain: [0.9, 16.0, 0.2, 0.2], ..rough },
            Self::Metal => Interior { fresh: [214, 218, 224], freshness: 0.4, relief: 0.06, ..rough },
            Self::Glass => Interior { fresh: [190, 240, 226], freshness: 0.6, relief: 0.0, ..rough },
            Self::Plain | Self::Stone | Self::Plaster => rough,
        }
    }
}

/// `Surface` in `solids.wgsl`. Each surface has two: its outside, then its interior.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct GpuSurface {
    pattern_from_model: [f32; 16],
    block_size: [f32; 2],
    joint_width: f32,
    block_variation: f32,
    blotches_per_metre: [f32; 2],
    blotch_contrast: f32,
    speck_contrast: f32,
    color: [u8; 4],
    bond: u32,
    gloss: f32,
    relief: f32,
    pebbles: f32,
    sheen: [u8; 4],
    emission: [u8; 4],
    padding: u32,
}

impl GpuSurface {
    pub fn outside_and_interior(surface: &Surface) -> [Self; 2] {
        let (recipe, interior) = (surface.pattern.recipe(), surface.pattern.interior());
        let placement = Some(surface.pattern_from_model).filter(Affine3A::is_finite);
        let sheen = surface.sheen;
        let slopes = if sheen.normal_image.is_some() { sheen.normal_scale } else { 0.0 };
        let outside = Self {
            pattern_from_model: placement.map_or(Mat4::IDENTITY, Mat4::from).to_cols_array(),
            block_size: recipe.block_size,
            joint_width: recipe.joint_width,
            block_variation: recipe.block_variation,
            blotches_per_metre: recipe.blotches_per_metre,
            blotch_contrast: recipe.blotch_contrast,
            speck_contrast: recipe.speck_contrast,
            color: surface.color.with_alpha(surface.opacity),
            bond: recipe.bond as u32,
            gloss: recipe.gloss,
            relief: recipe.relief,
            sheen: [sheen.roughness, sheen.metalness, slopes / 4.0, 0.0].map(|share| (share * 255.0).round() as u8),
            emission: sheen.emission.with_alpha(1.0),
            ..Self::zeroed()
        };
        let freshened = |channel: usize| {
            let (old, fresh) = (f32::from(surface.color.0[channel]), f32::from(interior.fresh[channel]));
            (old + (fresh - old) * interior.freshness) as u8
        };
        let [along, across, blotch_contrast, speck_contrast] = interior.grain;
        let cut = Self {
            pattern_from_model: outside.pattern_from_model,
            blotches_per_metre: [along, across],
            blotch_contrast,
            speck_contrast,
            // The edge of broken glass is nearly opaque.
            color: Srgb([0, 1, 2].map(freshened)).with_alpha(0.6 + 0.4 * surface.opacity),
            relief: interior.relief,
            pebbles: interior.pebbles,
            ..Self::zeroed()
        };
        [outside, cut]
    }
}
