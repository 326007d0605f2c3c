//! Converts what an archetype keeps for drawing.

use super::each;
use crate::data::Name;
use crate::data::archetype::{Alpha, Appearance, Finish, Purpose, StandIn, Wrap};
use crate::data::design::Pattern;
use crate::data::formats::{v1, v2};
use crate::data::id::{ChunkId, ImageId, PartId};

same_variants!(Wrap: Repeat, Mirror, Clamp);
same_variants!(Alpha: Opaque, Mask { cutoff }, Blend);
same_variants!(Purpose: Lod(level), Rubble);
same_variants!(Pattern: Plain, Concrete, Stone, Brick, Wood, Tile, Plaster, Metal, Glass);

impl From<&Appearance> for v1::Appearance {
    fn from(appearance: &Appearance) -> Self {
        let finish = |finish: &Finish| v1::Finish {
            name: finish.name.to_string(),
            color: finish.color,
            image: finish.image.map(|image| image.0),
            wrap: finish.wrap.map(Into::into),
            is_pixelated: finish.is_pixelated,
            alpha: finish.alpha.into(),
        };
        let stand_in = |StandIn { part, purpose, skin }: &StandIn| v1::StandIn {
            part: part.0,
            purpose: (*purpose).into(),
            skin: skin.into(),
        };
        Self {
            finishes: appearance.finishes.iter().map(finish).collect(),
            images: appearance.images.iter().map(|image| image.to_vec()).collect(),
            damaged: appearance.damaged.iter().map(|(chunk, solid)| (chunk.0, solid.into())).collect(),
            stand_ins: appearance.stand_ins.iter().map(stand_in).collect(),
        }
    }
}

impl From<v1::Appearance> for Appearance {
    fn from(appearance: v1::Appearance) -> Self {
        let finish = |finish: v1::Finish| Finish {
            color: finish.color,
            image: finish.image.map(ImageId),
            wrap: finish.wrap.map(Into::into),
            is_pixelated: finish.is_pixelated,
            roughness: if matches!(finish.alpha, v1::Alpha::Blend) { 0.1 } else { 0.9 },
            alpha: finish.alpha.into(),
            ..Finish::new(Name::from(finish.name))
        };
        let stand_in = |v1::StandIn { part, purpose, skin }| StandIn {
            part: PartId(part),
            purpose: purpose.into(),
            skin: skin.into(),
        };
        Self {
            finishes: appearance.finishes.into_iter().map(finish).collect(),
            images: each(appearance.images),
            damaged: appearance.damaged.into_iter().map(|(chunk, solid)| (ChunkId(chunk), solid.into())).collect(),
            stand_ins: appearance.stand_ins.into_iter().map(stand_in).collect(),
        }
    }
}

impl From<&Finish> for v2::Sheen {
    fn from(finish: &Finish) -> Self {
        let Finish { roughness, metalness, normal_scale, emission, transmission, is_double_sided, .. } = *finish;
        let [_, images @ ..] = finish.images().map(|image| image.map(|image| image.0));
        Self { roughness, metalness, normal_scale, emission, transmission, is_double_sided, images }
    }
}

impl v2::Sheen {
    pub(crate) fn add_to(self, finish: &mut Finish) {
        let Self { roughness, metalness, normal_scale, emission, transmission, is_double_sided, images } = self;
        let [roughness_image, normal_image, emission_image] = images.map(|image| image.map(ImageId));
        *finish = Finish {
            roughness,
            metalness,
            roughness_image,
            normal_image,
            normal_scale,
            emission,
            emission_image,
            transmission,
            is_double_sided,
            ..finish.clone()
        };
    }
}
