//! An image file as a texture with mipmaps.

use bevy::asset::RenderAssetUsages;
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor, ImageType,
    TextureError,
};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use topple_sim::archetype::{Finish, Wrap};

const BYTES_PER_PIXEL: usize = 4;
/// Walls and floors are mostly seen at a slant.
const ANISOTROPY: u16 = 8;

/// What an image's bytes stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Srgb,
    Linear,
}

/// Reads a PNG or JPEG file.
pub fn decode(file: &[u8], encoding: Encoding, finish: &Finish) -> Result<Image, TextureError> {
    let format = ImageType::Format(if file.starts_with(b"\x89PNG") { ImageFormat::Png } else { ImageFormat::Jpeg });
    let (is_srgb, usage) = (encoding == Encoding::Srgb, RenderAssetUsages::RENDER_WORLD);
    let mut image = Image::from_buffer(file, format, CompressedImageFormats::NONE, is_srgb, sampler(finish), usage)?;
    if matches!(image.texture_descriptor.format, TextureFormat::Rgba8Unorm | TextureFormat::Rgba8UnormSrgb) {
        add_mipmaps(&mut image);
    }
    Ok(image)
}

fn sampler(finish: &Finish) -> ImageSampler {
    let mut sampler = ImageSamplerDescriptor::linear();
    [sampler.address_mode_u, sampler.address_mode_v] = finish.wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    if finish.is_pixelated {
        sampler.mag_filter = ImageFilterMode::Nearest;
    } else {
        sampler.set_anisotropic_filter(ANISOTROPY);
    }
    ImageSampler::Descriptor(sampler)
}

/// Bevy makes no mipmaps for such files, and distant bricks shimmer without them.
fn add_mipmaps(image: &mut Image) {
    let (mut width, mut height) = (image.width() as usize, image.height() as usize);
    let Some(bytes) = &mut image.data else { return };
    while width > 1 || height > 1 {
        let smaller = halved(&bytes[bytes.len() - width * height * BYTES_PER_PIXEL..], width, height);
        bytes.extend(smaller);
        (width, height) = ((width / 2).max(1), (height / 2).max(1));
        image.texture_descriptor.mip_level_count += 1;
    }
}

fn halved(pixels: &[u8], width: usize, height: usize) -> Vec<u8> {
    let mut smaller = Vec::with_capacity(pixels.len() / 4);
    for y in 0..(height / 2).max(1) {
        for x in 0..(width / 2).max(1) {
            let (right, below) = ((2 * x + 1).min(width - 1), (2 * y + 1).min(height - 1));
            let corners = [(2 * x, 2 * y), (right, 2 * y), (2 * x, below), (right, below)];
            let starts = corners.map(|(x, y)| (y * width + x) * BYTES_PER_PIXEL);
            for channel in 0..BYTES_PER_PIXEL {
                let sum: u16 = starts.iter().map(|start| u16::from(pixels[start + channel])).sum();
                smaller.push(((sum + 2) / 4) as u8);
            }
        }
    }
    smaller
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::render::render_resource::{Extent3d, TextureDimension};

    #[test]
    fn each_mipmap_averages_the_last_down_to_one_pixel() {
        let greys = |greys: &[u8]| greys.iter().flat_map(|&grey| [grey; BYTES_PER_PIXEL]).collect::<Vec<u8>>();
        let size = Extent3d { width: 4, height: 2, depth_or_array_layers: 1 };
        let pixels = greys(&[0, 40, 200, 200, 40, 0, 100, 100]);
        let mut image = Image::new(size, TextureDimension::D2, pixels.clone(), TextureFormat::Rgba8Unorm, default());
        add_mipmaps(&mut image);
        assert_eq!(image.texture_descriptor.mip_level_count, 3);
        assert_eq!(image.data.unwrap(), [pixels, greys(&[20, 150]), greys(&[85])].concat());
    }
}
