//! Refuses a building that is sure to pass a limit, before the slow work of finding out by how much.

use super::stock::Stock;
use super::{Models, Work, layout};
use crate::data::design::{Building, Field, Invalid, Layout, Shape};
use crate::data::limits::{MAX_CHUNKS, MAX_MODEL_TRIANGLES, MAX_VOXELS};

/// Overlaps take chunks away, so an early count must be this many times the limit.
const OVERLAP_ALLOWANCE: f64 = 2.0;

/// A file that cannot be read is reported later.
pub(super) fn of_models(building: &Building, models: &mut dyn Models) -> Result<(), Invalid> {
    let (mut triangles, mut voxels) = (0_u64, 0_u64);
    for (index, part) in building.parts.iter().enumerate() {
        match &part.shape {
            Shape::Model { file, .. } => {
                let count = |mesh: &super::Mesh| mesh.objects().iter().map(|object| object.triangles.len()).sum();
                triangles += models.mesh(file).map_or(0, |mesh| count(&mesh)) as u64 * building.copies(part);
            }
            Shape::Voxels { file, hollow: None, .. } if part.openings.is_empty() => {
                let count = models.voxels(file).map_or(0, |grid| grid.counts().iter().sum::<usize>());
                voxels += count as u64 * building.copies(part);
            }
            _ => {}
        }
        let field = Field::root().get("parts").item(index);
        within(&field, triangles as f64, MAX_MODEL_TRIANGLES, "triangles")?;
        within(&field, voxels as f64, MAX_VOXELS, "voxels")?;
    }
    Ok(())
}

/// `stocks` are those of one copy.
pub(super) fn of_copies(stocks: &[Stock], layout: Layout, copies: u64, field: &Field) -> Result<(), Invalid> {
    let blocks = stocks.iter().flat_map(|stock| stock.blocks.iter().map(move |block| (block, &stock.frame)));
    let chunks = blocks.map(|(block, frame)| layout::count(layout, block, frame)).sum::<f64>() * copies as f64;
    let is_past =
        copies > 1 && !matches!(layout, Layout::Voxels { .. }) && chunks > MAX_CHUNKS as f64 * OVERLAP_ALLOWANCE;
    if is_past { within(&field.get("repeat"), chunks, MAX_CHUNKS, "chunks") } else { Ok(()) }
}

pub(super) fn of_voxel_layouts(work: &[Work]) -> Result<(), Invalid> {
    let mut voxels = 0.0;
    for own in work {
        if let Layout::Voxels { cell } = own.part.layout.unwrap_or(own.substances[0].material.layout) {
            let volume: f64 = own.stocks.iter().flat_map(|stock| &stock.blocks).map(|block| block.volume()).sum();
            voxels += volume / f64::from(cell * cell * cell);
            let field = own.field.get("layout");
            within(&field, voxels, MAX_VOXELS, "voxels")
                .map_err(|past| field.invalid(past.cause + "; use larger cells"))?;
        }
    }
    Ok(())
}

fn within(field: &Field, count: f64, limit: usize, what: &str) -> Result<(), Invalid> {
    let cause = || format!("this takes the building to about {count:.0} {what}, and the limit is {limit}");
    if count > limit as f64 { Err(field.invalid(cause())) } else { Ok(()) }
}
