//! Takes textures in, as the PNG or JPEG files that an archetype and every engine can hold.

use crate::resolver::read_side_file;
use crate::uri::{find_file, sought_files, stays_in_folder};
use crate::{MAX_FILE_BYTES, MAX_IMAGE_PIXELS, Model, Resolver};
use image::{ImageFormat, ImageReader, Rgba, RgbaImage, imageops};
use std::borrow::Cow;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use topple_sim::{Id, ImageId};

const KTX2: &[u8] = b"\xabKTX 20";

fn check_size((width, height): (u32, u32)) -> Result<(), String> {
    let cause = || format!("is {width} by {height} pixels, and the limit is {MAX_IMAGE_PIXELS}");
    if width.max(height) > MAX_IMAGE_PIXELS { Err(cause()) } else { Ok(()) }
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, String> {
    // A TGA file has no mark, and is tried last.
    let known = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let reader = || ImageReader::with_format(Cursor::new(bytes), known.unwrap_or(ImageFormat::Tga));
    let cause = if known.is_some() { "is damaged" } else { "is not a PNG, JPEG, WebP, KTX2, TGA or BMP file" };
    check_size(reader().into_dimensions().map_err(|_| cause)?)?;
    Ok(reader())
}

/// An error is the middle of a warning about the texture.
pub(crate) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    if !bytes.starts_with(KTX2) {
        return Ok(reader(bytes)?.decode().map_err(|_| "is damaged")?.into_rgba8());
    }
    let unreadable = |_| "is damaged, or is a KTX2 file that does not hold Basis Universal";
    let texture = basisu::Transcoder::new(bytes).map_err(unreadable)?;
    let (width, height) = texture.base_dimensions();
    check_size((width, height))?;
    let pixels = texture.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).map_err(unreadable)?;
    RgbaImage::from_raw(width, height, pixels).ok_or_else(|| "is damaged".into())
}

fn png(image: &RgbaImage) -> Result<Vec<u8>, String> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|_| "is damaged")?;
    Ok(png.into_inner())
}

/// Returns a PNG or JPEG file as it is, and any other image as a PNG file.
pub(crate) fn portable(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    if !matches!(image::guess_format(bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg)) {
        return png(&decode(bytes)?).map(Cow::Owned);
    }
    reader(bytes)?;
    Ok(Cow::Borrowed(bytes))
}

/// A grey image is a map of heights, which the slot for normals often holds.
pub(crate) fn check_is_normals(image: &RgbaImage) -> Result<(), String> {
    if image.pixels().all(|pixel| pixel[0].abs_diff(pixel[2]) < 8) {
        return Err("is a bump map, and not one of normals".into());
    }
    Ok(())
}

impl Model {
    /// Keeps a texture once, however often it is used. The error is the middle of a warning about the texture.
    pub(crate) fn add_image(&mut self, bytes: &[u8]) -> Result<ImageId, String> {
        let bytes = portable(bytes)?;
        let known = self.images.iter().position(|known| **known == *bytes);
        self.images.extend(known.is_none().then(|| bytes.into()));
        Ok(ImageId::from_index(known.unwrap_or(self.images.len() - 1)))
    }

    fn add_pixels(&mut self, image: &RgbaImage) -> Result<ImageId, String> {
        self.add_image(&png(image)?)
    }

    /// Keeps a map of normals, and refuses one of heights.
    pub(crate) fn add_normals(&mut self, bytes: &[u8]) -> Result<ImageId, String> {
        check_is_normals(&decode(bytes)?)?;
        self.add_image(bytes)
    }

    /// Keeps grey maps of roughness and of metalness as one image, in the channels that glTF has them in.
    pub(crate) fn add_roughness(&mut self, maps: [Option<&RgbaImage>; 2]) -> Option<ImageId> {
        let (width, height) = maps.iter().flatten().map(|map| map.dimensions()).max()?;
        let maps = maps.map(|map| map.map(|map| imageops::resize(map, width, height, imageops::Nearest)));
        let pixel = |x, y| {
            let [roughness, metalness] = maps.each_ref().map(|map| map.as_ref().map_or(255, |map| map[(x, y)][1]));
            Rgba([255, roughness, metalness, 255])
        };
        self.add_pixels(&RgbaImage::from_fn(width, height, pixel)).ok()
    }

    /// Reads a file that is named in a file in `folder`, and returns its path from the model's folder and its content.
    pub(crate) fn side_file(
        &mut self,
        resolver: &dyn Resolver,
        folder: &Path,
        name: &str,
    ) -> Result<(PathBuf, Vec<u8>), String> {
        self.sought_files.extend(sought_files(resolver, folder, name));
        let file = find_file(resolver, folder, name).map_err(|_| "is missing")?;
        let bytes =
            read_side_file(resolver, &file, MAX_FILE_BYTES).map_err(|cause| format!("is unusable ({cause})"))?;
        if !stays_in_folder(&file) {
            self.warnings
                .push(format!("\"{}\" is outside the model's folder and is not copied with it", file.display()));
        } else if let Err(place) = self.side_files.binary_search(&file) {
            self.side_files.insert(place, file.clone());
        }
        Ok((file, bytes))
    }
}
