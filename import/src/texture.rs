//! Reads an image by itself, for a material's textures. Each error follows the file's name in a sentence.

use crate::images::{check_is_normals, decode, portable};
use std::sync::Arc;

/// The endings of the image files that can be read.
pub const ENDINGS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "ktx2", "tga", "bmp"];

/// Returns the image as a PNG or JPEG file, which is what [`topple_sim::Models::texture`] gives.
pub fn read(bytes: &[u8]) -> Result<Arc<[u8]>, String> {
    portable(bytes).map(Arc::from)
}

/// Returns the mean of the image's pixels, in sRGB.
pub fn mean_color(bytes: &[u8]) -> Result<[u8; 3], String> {
    let image = decode(bytes)?;
    let count = (u64::from(image.width()) * u64::from(image.height())).max(1);
    Ok([0, 1, 2].map(|channel| (image.pixels().map(|pixel| u64::from(pixel[channel])).sum::<u64>() / count) as u8))
}

/// Refuses an image that cannot be a map of normals.
pub fn check_normals(bytes: &[u8]) -> Result<(), String> {
    check_is_normals(&decode(bytes)?)
}
