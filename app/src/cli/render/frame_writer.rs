//! Where rendered frames go: one PNG, numbered ones, or a GIF.

use super::gif_encoder::GifEncoder;
use crate::disk::{FileSet, Inputs, Kind, Output, unwritable};
use crate::paths::folder_of;
use image::ImageEncoder;
use image::codecs::png::{CompressionType, PngEncoder};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use topple_render::Image;
use topple_render::glam::UVec2;
use topple_sim::text::Diagnostic;

#[derive(PartialEq)]
pub enum Format {
    Still,
    /// Numbered PNG files. The range is where the `#` signs are in the file's name.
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

pub enum FrameWriter {
    Still(Output),
    /// The frames replace those of an earlier animation together, once all are drawn.
    Numbered {
        set: FileSet,
        names: std::vec::IntoIter<PathBuf>,
    },
    Gif(Output, GifEncoder),
}

impl FrameWriter {
    pub fn new(
        path: &Path,
        format: Format,
        size: UVec2,
        frames: usize,
        fps: f32,
        inputs: &Inputs,
    ) -> Result<Self, Diagnostic> {
        match format {
            Format::Still => Output::new(path, Kind::Png, inputs).map(Self::Still),
            Format::Gif => {
                let encoder = GifEncoder::new(size, frames, fps).map_err(|error| unwritable(path, &error))?;
                Ok(Self::Gif(Output::new(path, Kind::Gif, inputs)?, encoder))
            }
            Format::Numbered(signs) => {
                let numbered = |frame: usize| {
                    let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                    name.replace_range(signs.clone(), &format!("{frame:0digits$}", digits = signs.len()));
                    PathBuf::from(name)
                };
                let names: Vec<PathBuf> = (0..frames).map(numbered).collect();
                FileSet::check(folder_of(path), names.iter().map(|name| (name, Kind::Png)), inputs)?;
                Ok(Self::Numbered { set: FileSet::new(folder_of(path))?, names: names.into_iter() })
            }
        }
    }

    pub fn add(&mut self, image: &Image) -> Result<(), Diagnostic> {
        let rgb: Vec<u8> = image.rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        match self {
            Self::Still(output) => output.write(&to_png(&rgb, image.size).map_err(|error| output.unwritable(&error))?),
            Self::Gif(output, encoder) => encoder.add(rgb).map_err(|error| output.unwritable(&error)),
            Self::Numbered { set, names } => {
                let Some(name) = names.next() else { return Ok(()) };
                let png = to_png(&rgb, image.size).map_err(|error| unwritable(&name, &error))?;
                set.add(name.as_os_str(), Kind::Png, &png)
            }
        }
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        match self {
            Self::Still(_) => Ok(()),
            Self::Numbered { set, .. } => set.commit(),
            Self::Gif(output, encoder) => output.write(&encoder.encode().map_err(|error| output.unwritable(&error))?),
        }
    }
}

fn to_png(rgb: &[u8], size: UVec2) -> io::Result<Vec<u8>> {
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Default, Default::default());
    encoder.write_image(rgb, size.x, size.y, image::ExtendedColorType::Rgb8).map_err(io::Error::other)?;
    Ok(png)
}
