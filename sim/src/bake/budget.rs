//! Decides each part's layout, within the limits, before anything is cut.

use super::layout;
use super::plan::Work;
use crate::data::design::{Invalid, Layout};
use crate::data::limits::{CHUNK_BUDGET_PER_BUILDING, CHUNK_BUDGET_PER_PART, MAX_CHUNKS};
use crate::data::math::cube_root;

/// Coarser than any layout.
const WHOLE: f32 = f32::INFINITY;

/// The chunks of the stocks that leave their layout to their material, and those of the rest.
fn count(part: &Work, coarser: f32) -> (f64, f64) {
    let (mut free, mut fixed) = (0.0, 0.0);
    for (index, stock) in part.stocks.iter().enumerate() {
        let layout = layout_of(part, index, coarser);
        let chunks: f64 = stock.blocks.iter().map(|block| layout::count(layout, block, &stock.frame)).sum();
        *(if explicit(part, index).is_some() { &mut fixed } else { &mut free }) += chunks;
    }
    (free, fixed)
}

fn coarsened(layout: Layout, by: f32) -> Layout {
    match layout {
        Layout::Whole | Layout::Pane { .. } => layout,
        _ if by == WHOLE => Layout::Whole,
        Layout::Grid { cell } | Layout::Voxels { cell } => Layout::Grid { cell: cell * by },
        Layout::Voronoi { cell, unevenness } => Layout::Voronoi { cell: cell * by, unevenness },
        Layout::Bricks { length, height } => Layout::Bricks { length: length * by, height: height * by },
        Layout::Splinters { width, stretch } => Layout::Splinters { width: width * by, stretch },
    }
}

/// The layout that a stock asks for, if it leaves nothing to its material.
fn explicit(part: &Work, stock: usize) -> Option<Layout> {
    let is_pane = matches!(part.substances[part.substance(stock)].material.layout, Layout::Pane { .. });
    let is_piece = part.model.as_ref().is_some_and(|model| model.is_piece(stock % model.solid_count()));
    let clumps = part.voxels.as_ref().map(|voxels| voxels.layout(stock));
    clumps.or(part.part.layout).or((is_piece && !is_pane).then_some(Layout::Whole))
}

/// The side of a cube as large as one cell.
fn cell_size(layout: Layout) -> f32 {
    match layout {
        Layout::Whole | Layout::Pane { .. } => f32::MAX,
        Layout::Grid { cell } | Layout::Voxels { cell } | Layout::Voronoi { cell, .. } => cell,
        Layout::Bricks { length, height } => cube_root(length * length * height),
        Layout::Splinters { width, stretch } => width * cube_root(stretch),
    }
}

/// Of a model's materials, the finest gives way first, and the others only once it has passed them.
fn layout_of(part: &Work, stock: usize, coarser: f32) -> Layout {
    let own = part.substances[part.substance(stock)].material.layout;
    let finest = part.substances.iter().map(|other| cell_size(other.material.layout)).fold(f32::MAX, f32::min);
    explicit(part, stock).unwrap_or_else(|| coarsened(own, (coarser * (finest / cell_size(own))).max(1.0)))
}

/// For each part, the layout of each of its stocks.
pub(super) fn fit(work: &[Work], warnings: &mut Vec<Invalid>) -> Result<Vec<Vec<Layout>>, Invalid> {
    let wanted = |part: &Work| count(part, 1.0).0.min(CHUNK_BUDGET_PER_PART as f64 * part.copies as f64);
    let share = (CHUNK_BUDGET_PER_BUILDING as f64 / work.iter().map(wanted).sum::<f64>()).min(1.0);

    let mut total = 0.0;
    let mut layouts = Vec::new();
    for part in work {
        let budget = (wanted(part) * share).max(count(part, WHOLE).0);
        let mut sizes = std::iter::successors(Some(1.0_f32), |by| Some(by * 1.1)).take(250);
        let by = sizes.find(|&by| count(part, by).0 <= budget).unwrap_or(WHOLE);
        if by > 1.0 && by != WHOLE {
            let whose = if part.substances.len() > 1 {
                "its finest material's".into()
            } else {
                format!("{}'s", part.part.material)
            };
            warnings.push(part.field.invalid(format!(
                "`{}` is cut {by:.1} times coarser than {whose} own layout, to stay within {budget:.0} chunks; \
                 give it a `layout` to choose for yourself",
                part.part.name,
            )));
        }
        let (free, fixed) = count(part, by);
        let chunks = free + fixed;
        total += chunks;
        if total > MAX_CHUNKS as f64 {
            return Err(part.field.get("layout").invalid(format!(
                "this layout makes about {chunks:.0} chunks, which takes the building past its limit of {MAX_CHUNKS}; \
                 use larger cells"
            )));
        }
        layouts.push((0..part.stocks.len()).map(|stock| layout_of(part, stock, by)).collect());
    }
    Ok(layouts)
}
