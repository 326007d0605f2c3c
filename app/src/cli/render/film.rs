//! Where rendered frames go: one PNG, numbered ones, or a GIF.

use super::animation::Animation;
use image::ImageEncoder;
use image::codecs::png::{CompressionType, PngEncoder};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use topple_render::Image;
use topple_render::glam::UVec2;
use topple_sim::text::write_atomically;

#[derive(PartialEq)]
pub enum Format {
    Still,
    /// With the place of the `#` signs in the file's name.
    Numbered(Range<usize>),
    Gif,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        // One sign alone is more likely a part of the name.
        let signs = name.rfind("##").map(|start| name[..start].trim_end_matches('#').len()..start + 2);
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(signs.map_or(Self::Still, Self::Numbered)),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }
}

pub struct Film {
    path: PathBuf,
    format: Format,
    animation: Option<Animation>,
    added: usize,
}

impl Film {
    pub fn new(path: &Path, format: Format, size: UVec2, frames: usize, fps: f32) -> io::Result<Self> {
        let animation = (format == Format::Gif).then(|| Animation::new(size, frames, fps)).transpose()?;
        std::fs::create_dir_all(crate::paths::folder_of(path))?;
        Ok(Self { path: path.to_owned(), format, animation, added: 0 })
    }

    pub fn add(&mut self, image: &Image) -> io::Result<()> {
        let rgb: Vec<u8> = image.rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        if let Some(animation) = &mut self.animation {
            return animation.add(rgb);
        }
        let mut path = self.path.clone();
        if let Format::Numbered(signs) = &self.format {
            let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            name.replace_range(signs.clone(), &format!("{:01$}", self.added, signs.len()));
            path.set_file_name(name);
        }
        self.added += 1;

        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Default, Default::default());
        encoder
            .write_image(&rgb, image.size.x, image.size.y, image::ExtendedColorType::Rgb8)
            .map_err(io::Error::other)?;
        write_atomically(&path, &png).map(drop)
    }

    pub fn finish(self) -> io::Result<()> {
        self.animation.map_or(Ok(()), |animation| write_atomically(&self.path, &animation.encode()?).map(drop))
    }
}
