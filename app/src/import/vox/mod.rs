//! Reads MagicaVoxel files.
//!
//! `dot_vox` gives only the default palette: its parser passes over damaged records in silence,
//! asserts on a bad rotation, and numbers nodes by their order and not their ids.

mod chunks;
mod scene;

use super::gltf::{MAX_FILE_BYTES, read_file};
use chunks::Content;
use std::path::Path;
use topple_sim::limits::MAX_VOXELS;
use topple_sim::text::Diagnostic;
use topple_sim::voxels::{Cells, Grid, Swatch};

pub const ENDING: &str = "vox";

pub fn is_vox(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ENDING))
}

pub struct Vox {
    /// With y up, and only the colours that it uses.
    pub grid: Grid,
    /// The visible voxels, before those that overlap are merged.
    pub placed: usize,
    pub warnings: Vec<String>,
}

pub fn read(path: &Path) -> Result<Vox, Diagnostic> {
    let bytes = read_file(path, MAX_FILE_BYTES).map_err(|cause| cause.to_string());
    bytes.and_then(|bytes| parse(&bytes)).map_err(|cause| Diagnostic::new(path, cause))
}

fn parse(bytes: &[u8]) -> Result<Vox, String> {
    let content = Content::parse(bytes)?;
    let models = scene::visible(&content)?;
    let listed: usize = models.iter().map(|(_, model)| model.voxels.len()).sum();
    if listed > MAX_VOXELS {
        return Err(format!("it has {listed} voxels, and the limit is {MAX_VOXELS}"));
    }
    let voxels = || models.iter().flat_map(|(placing, model)| placing.voxels(model));
    let bounds = voxels().map(|(cell, _)| Cells::one(cell)).reduce(Cells::union);
    let bounds = bounds.ok_or("there is no solid in it: it has no visible voxels")?;

    let (mut palette, mut places) = (Vec::new(), [None; 256]);
    for (_, color) in voxels() {
        places[usize::from(color)].get_or_insert_with(|| {
            let swatch = swatch(&content, color);
            palette.iter().position(|known| *known == swatch).unwrap_or_else(|| {
                palette.push(swatch);
                palette.len() - 1
            }) as u8
        });
    }
    let mut grid = Grid::new(bounds, palette)?;
    voxels().for_each(|(cell, color)| grid.set(cell, places[usize::from(color)]));
    let is_animated = content.nodes.is_empty() && content.models.len() > 1;
    let warnings = is_animated.then(|| format!("it has {} frames, and only the first is used", content.models.len()));
    Ok(Vox { grid, placed: voxels().count(), warnings: warnings.into_iter().collect() })
}

/// Named by its colour, which outlasts a sorting of the palette, and by what it is rendered as.
fn swatch(content: &Content, color: u8) -> Swatch {
    let place = usize::from(color) - 1;
    let usual = || dot_vox::DEFAULT_PALETTE.get(place).map_or([255; 4], |usual| [usual.r, usual.g, usual.b, usual.a]);
    let [red, green, blue, _] = content.palette.map_or_else(usual, |palette| palette[place]);
    let kind = match content.kinds.get(&color.into()).copied() {
        Some("_glass") => " glass",
        Some("_metal") => " metal",
        _ => "",
    };
    Swatch::colored(format!("#{red:02x}{green:02x}{blue:02x}{kind}").as_str(), [red, green, blue])
}
