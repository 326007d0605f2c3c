//! A model's own colours and textures as the renderer's surfaces.

use ecolor::gamma_u8_from_linear_f32;
use image::{RgbaImage, imageops};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use topple_render::glam::UVec2;
use topple_render::{Image, ModelData, Sheen, Srgb, Surface};
use topple_sim::archetype::{Alpha, Finish, Wrap};
use topple_sim::math::Vec2;
use topple_sim::{Archetype, FinishId};

/// The longest side of a texture, in pixels, that every device can hold.
const MAX_TEXTURE_SIDE: u32 = 8192;

/// How an image is changed before its upload, since the renderer only repeats one and cuts it out at half opacity.
#[derive(Clone, Copy, PartialEq)]
struct Conversion {
    is_mirrored: [bool; 2],
    /// Glass has none, and keeps its opacity.
    alpha_cutoff: Option<u8>,
}

type Decoded = (Weak<[u8]>, Conversion, Option<Arc<Image>>);

/// Every model of an archetype needs the same images, and the renderer shares them by address.
static DECODED: Mutex<Vec<Decoded>> = Mutex::new(Vec::new());

/// Frees the decoded images of archetypes that no longer exist.
pub fn free_unused_images() {
    DECODED.lock().unwrap_or_else(PoisonError::into_inner).retain(|(source, ..)| source.strong_count() > 0);
}

fn decoded(bytes: &Arc<[u8]>, conversion: Conversion) -> Option<Arc<Image>> {
    let mut known = DECODED.lock().unwrap_or_else(PoisonError::into_inner);
    let source = Arc::downgrade(bytes);
    if let Some((.., image)) = known.iter().find(|(other, how, _)| other.ptr_eq(&source) && *how == conversion) {
        return image.clone();
    }
    let image = decode_image(bytes).map(|image| Arc::new(convert(image, conversion)));
    known.push((source, conversion, image.clone()));
    image
}

fn decode_image(bytes: &[u8]) -> Option<RgbaImage> {
    let mut reader = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().ok()?;
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_TEXTURE_SIDE);
    limits.max_image_height = Some(MAX_TEXTURE_SIDE);
    reader.limits(limits);
    Some(reader.decode().ok()?.into_rgba8())
}

fn convert(mut image: RgbaImage, Conversion { is_mirrored, alpha_cutoff }: Conversion) -> Image {
    if let Some(cutoff) = alpha_cutoff {
        image.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] >= cutoff { 255 } else { 0 });
    }
    if is_mirrored != [false; 2] {
        let (width, height) = image.dimensions();
        let [across, down] = is_mirrored.map(|is_mirrored| 1 + u32::from(is_mirrored));
        let fold = |at: u32, size: u32| at.min(2 * size - 1 - at);
        let whole = RgbaImage::from_fn(width * across, height * down, |x, y| image[(fold(x, width), fold(y, height))]);
        let limit = |size: u32| size.min(MAX_TEXTURE_SIDE);
        image = imageops::thumbnail(&whole, limit(whole.width()), limit(whole.height()));
    }
    Image { size: UVec2::from(image.dimensions()), rgba: image.into_raw() }
}

/// How one finish is drawn in one model.
#[derive(Clone, Copy)]
pub struct DrawnFinish {
    pub surface: u32,
    wrap: [Wrap; 2],
    half_texel: Vec2,
}

impl DrawnFinish {
    pub fn uv(&self, uv: Vec2) -> Vec2 {
        Vec2::from([0, 1].map(|axis| match self.wrap[axis] {
            Wrap::Repeat => uv[axis],
            Wrap::Mirror => uv[axis] / 2.0,
            Wrap::Clamp => uv[axis].clamp(self.half_texel[axis], 1.0 - self.half_texel[axis]),
        }))
    }
}

/// The finishes that one model has so far.
#[derive(Default)]
pub struct Finishes(BTreeMap<FinishId, DrawnFinish>);

impl Finishes {
    pub fn add(&mut self, archetype: &Archetype, id: FinishId, data: &mut ModelData) -> DrawnFinish {
        *self.0.entry(id).or_insert_with(|| {
            let finish @ &Finish { color: [red, green, blue, _], wrap, alpha, .. } = &archetype.finishes()[id];
            let cutoff = match alpha {
                Alpha::Opaque => Some(0.0),
                Alpha::Mask { cutoff } => Some(cutoff),
                Alpha::Blend => (finish.opacity() >= 1.0).then_some(0.1),
            };
            let is_mirrored = wrap.map(|wrap| wrap == Wrap::Mirror);
            let conversion =
                Conversion { is_mirrored, alpha_cutoff: cutoff.map(|cutoff| (cutoff * 255.0).round() as u8) };
            let images = finish.images().map(|image| decoded(&archetype.images()[image?], conversion));
            let half_texel = images.iter().flatten().next().map_or(Vec2::ZERO, |image| 0.5 / image.size.as_vec2());
            let mut place = |image: Arc<Image>| {
                let known = data.images.iter().position(|known| Arc::ptr_eq(known, &image));
                data.images.extend(known.is_none().then_some(image));
                known.unwrap_or(data.images.len() - 1) as u32
            };
            let mut sheen = Sheen::default();
            let image;
            [image, sheen.roughness_image, sheen.normal_image, sheen.emission_image] =
                images.map(|image| image.map(&mut place));
            (sheen.roughness, sheen.metalness, sheen.normal_scale) =
                (finish.roughness, finish.metalness, finish.normal_scale);
            sheen.emission = Srgb(finish.emission.map(gamma_u8_from_linear_f32));
            let color = Srgb([red, green, blue].map(gamma_u8_from_linear_f32));
            data.surfaces
                .push(Surface::plain(color).with_image(image).with_sheen(sheen).with_opacity(finish.opacity()));
            DrawnFinish { surface: data.surfaces.len() as u32 - 1, wrap, half_texel }
        })
    }
}
