//! Reads MagicaVoxel files.
//!
//! `dot_vox` gives only the default palette: its parser passes over damaged records in silence,
//! asserts on a bad rotation, and numbers nodes by their order and not their ids.

mod chunks;
mod scene;

use crate::resolver::check_file;
use crate::{Cause, Error, MAX_FILE_BYTES};
use chunks::Content;
use topple_sim::limits::MAX_VOXELS;
use topple_sim::voxels::{Cells, Grid, Swatch};

/// The visible voxels of a MagicaVoxel scene.
#[non_exhaustive]
pub struct Vox {
    /// The voxels, with y up. The palette has only the colours that they use.
    pub grid: Grid,
    /// How many voxels were visible, before those that overlap were merged.
    pub placed: usize,
    /// What was left out, in words for the artist.
    pub warnings: Vec<String>,
}

/// Reads a `.vox` file, and merges its visible models into one grid.
pub fn read(bytes: &[u8]) -> Result<Vox, Error> {
    check_file(bytes, MAX_FILE_BYTES)?;
    let content = Content::parse(bytes)?;
    let models = scene::visible(&content)?;
    let listed: usize = models.iter().map(|(_, model)| model.voxels.len()).sum();
    if listed > MAX_VOXELS {
        return Err(Cause::TooManyVoxels(listed).into());
    }
    let voxels = || models.iter().flat_map(|(transform, model)| transform.voxels(model));
    let bounds = voxels().map(|(cell, _)| Cells::one(cell)).reduce(Cells::union);
    let bounds = bounds.ok_or(Cause::NoVoxels)?;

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
    let mut grid = Grid::new(bounds, palette).map_err(Cause::Unbakeable)?;
    voxels().for_each(|(cell, color)| grid.set(cell, places[usize::from(color)]));
    let is_animated = content.nodes.is_empty() && content.models.len() > 1;
    let warnings = is_animated.then(|| format!("it has {} frames, and only the first is used", content.models.len()));
    Ok(Vox { grid, placed: voxels().count(), warnings: warnings.into_iter().collect() })
}

/// Names a swatch by its colour, which survives a sorting of the palette, and by what it is rendered as.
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
