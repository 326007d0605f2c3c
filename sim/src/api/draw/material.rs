//! How a batch's triangles look, in the terms that every engine's standard material has.

use super::interior;
use crate::data::archetype::{Alpha, Archetype, Chunk, Finish};
use crate::data::design::Pattern;
use crate::data::geometry::Coat;
use crate::data::id::FinishId;
use crate::data::math::Vec2;
use std::sync::Arc;

/// The length and height of bricks that the bake did not cut, in metres, and how many of each the image has.
const USUAL_BRICK: Vec2 = Vec2::new(0.36, 0.12);
const BRICKS_IN_IMAGE: Vec2 = Vec2::new(4.0, 8.0);
/// The other images are this many metres wide and high.
const IMAGE_METRES: f32 = 1.6;

slotmap::new_key_type! {
    /// A material of [`Batches`](super::Batches).
    pub struct MaterialKey;
}

/// A material for an engine. The colours of the vertices multiply it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// Its numbers. Take the images from below, and not by the ids in here.
    pub finish: Finish,
    /// The images of colour, roughness, normals and emission, each as the bytes of a PNG or JPEG file.
    pub images: [Option<Arc<[u8]>>; 4],
}

/// A grey image that repeats. The vertices give it its colour, so that all bricks share one material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    None,
    Mottle,
    Grain,
    Brick,
    Stone,
    Wood,
    Tile,
}

/// What tells one archetype's materials apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Style {
    Finish(FinishId),
    Opaque(Detail),
    Metal,
    Clear,
}

impl Style {
    pub fn of(archetype: &Archetype, chunk: &Chunk, coat: Coat) -> Self {
        let look = archetype.materials()[chunk.material].look;
        let pattern = if coat == Coat::Interior { interior::pattern_of(look) } else { look.pattern };
        match (coat, pattern) {
            (Coat::Finish(finish), _) => Self::Finish(finish),
            _ if look.opacity < 1.0 => Self::Clear,
            _ if archetype.parts()[chunk.part].is_voxels => Self::Opaque(Detail::None),
            (_, Pattern::Metal) => Self::Metal,
            (Coat::Interior, Pattern::Wood) => Self::Opaque(Detail::Grain),
            (Coat::Interior, _) | (_, Pattern::Concrete | Pattern::Plaster) => Self::Opaque(Detail::Mottle),
            (_, Pattern::Plain | Pattern::Glass) => Self::Opaque(Detail::None),
            (_, Pattern::Brick) => Self::Opaque(Detail::Brick),
            (_, Pattern::Stone) => Self::Opaque(Detail::Stone),
            (_, Pattern::Wood) => Self::Opaque(Detail::Wood),
            (_, Pattern::Tile) => Self::Opaque(Detail::Tile),
        }
    }

    /// Returns the size of its image on a chunk, in metres.
    pub fn image_metres(self, archetype: &Archetype, chunk: &Chunk) -> Vec2 {
        if self == Self::Opaque(Detail::Brick) {
            archetype.texture(chunk).brick.unwrap_or(USUAL_BRICK) * BRICKS_IN_IMAGE
        } else {
            Vec2::splat(IMAGE_METRES)
        }
    }

    pub fn material(self, archetype: &Archetype) -> Material {
        let plain = |finish| Material { finish, images: Default::default() };
        let patterned = |name: &str, png: &[u8]| Material {
            finish: Finish::new(name),
            images: [Some(png.into()), None, None, None],
        };
        match self {
            Self::Finish(id) => {
                let mut finish = archetype.finishes()[id].clone();
                let images = finish.images().map(|image| Some(archetype.images()[image?].clone()));
                // Few engines have transmission, and every one can blend.
                if finish.transmission > 0.0 {
                    finish.color[3] = finish.opacity();
                    finish.alpha = Alpha::Blend;
                    finish.transmission = 0.0;
                }
                Material { finish, images }
            }
            Self::Clear => plain(Finish { alpha: Alpha::Blend, roughness: 0.1, ..Finish::new("glass") }),
            Self::Metal => plain(Finish { roughness: 0.5, metalness: 0.3, ..Finish::new("metal") }),
            Self::Opaque(Detail::None) => plain(Finish::new("plain")),
            Self::Opaque(Detail::Mottle) => patterned("mottle", include_bytes!("patterns/mottle.png")),
            Self::Opaque(Detail::Grain) => patterned("grain", include_bytes!("patterns/grain.png")),
            Self::Opaque(Detail::Brick) => patterned("brick", include_bytes!("patterns/brick.png")),
            Self::Opaque(Detail::Stone) => patterned("stone", include_bytes!("patterns/stone.png")),
            Self::Opaque(Detail::Wood) => patterned("wood", include_bytes!("patterns/wood.png")),
            Self::Opaque(Detail::Tile) => patterned("tile", include_bytes!("patterns/tile.png")),
        }
    }
}
