//! Decides each part's layout, within the limits, before anything is cut.

use super::layout;
use super::plan::PlannedPart;
use crate::data::design::{Invalid, Layout};
use crate::data::limits::{CHUNK_BUDGET_PER_BUILDING, CHUNK_BUDGET_PER_PART, MAX_CHUNKS};
use crate::data::math::cube_root;

/// This factor makes any layout `Whole`.
const WHOLE: f32 = f32::INFINITY;

/// Counts the chunks of the primitives that take their material's layout, and then those of the other primitives.
fn count(part: &PlannedPart, coarser: f32) -> (f64, f64) {
    let (mut free, mut fixed) = (0.0, 0.0);
    for (index, primitive) in part.primitives.iter().enumerate() {
        let layout = layout_of(part, index, coarser);
        let chunks: f64 = primitive.blocks.iter().map(|block| layout::count(layout, block, &primitive.frame)).sum();
        if explicit(part, index).is_some() {
            fixed += chunks;
        } else {
            free += chunks;
        }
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

/// Returns a primitive's own layout, or `None` if it takes its material's.
fn explicit(part: &PlannedPart, primitive: usize) -> Option<Layout> {
    let is_pane = matches!(part.materials[part.material_index(primitive)].material.layout, Layout::Pane { .. });
    let is_piece = part.model.as_ref().is_some_and(|model| model.is_piece(primitive % model.solid_count()));
    let clumps = part.voxels.as_ref().map(|voxels| voxels.layout(primitive));
    clumps.or(part.part.layout).or((is_piece && !is_pane).then_some(Layout::Whole))
}

/// Returns the side of a cube as large as one cell.
fn cell_size(layout: Layout) -> f32 {
    match layout {
        Layout::Whole | Layout::Pane { .. } => f32::MAX,
        Layout::Grid { cell } | Layout::Voxels { cell } | Layout::Voronoi { cell, .. } => cell,
        Layout::Bricks { length, height } => cube_root(length * length * height),
        Layout::Splinters { width, stretch } => width * cube_root(stretch),
    }
}

/// Returns a primitive's layout at some coarseness. A model's finest material is coarsened first, and the others only
/// once it has passed them.
fn layout_of(part: &PlannedPart, primitive: usize, coarser: f32) -> Layout {
    let own = match &part.model {
        Some(model) => model.layout(primitive % model.solid_count()),
        None => part.materials[part.material_index(primitive)].material.layout,
    };
    let finest = part.materials.iter().map(|other| cell_size(other.material.layout)).fold(cell_size(own), f32::min);
    explicit(part, primitive).unwrap_or_else(|| coarsened(own, (coarser * (finest / cell_size(own))).max(1.0)))
}

pub(super) struct Layouts {
    /// The layout of each primitive of each part.
    pub of_parts: Vec<Vec<Layout>>,
    /// About how many chunks they make.
    pub chunk_count: usize,
}

pub(super) fn fit(parts: &[PlannedPart], warnings: &mut Vec<Invalid>) -> Result<Layouts, Invalid> {
    let wanted = |part: &PlannedPart| count(part, 1.0).0.min(CHUNK_BUDGET_PER_PART as f64 * part.copies as f64);
    let share = (CHUNK_BUDGET_PER_BUILDING as f64 / parts.iter().map(wanted).sum::<f64>()).min(1.0);

    let mut total = 0.0;
    let mut layouts = Vec::new();
    for part in parts {
        let budget = (wanted(part) * share).max(count(part, WHOLE).0);
        let mut sizes = std::iter::successors(Some(1.0_f32), |by| Some(by * 1.1)).take(250);
        let by = sizes.find(|&by| count(part, by).0 <= budget).unwrap_or(WHOLE);
        if by > 1.0 && by != WHOLE {
            let whose = if part.materials.len() > 1 {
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
        layouts.push((0..part.primitives.len()).map(|primitive| layout_of(part, primitive, by)).collect());
    }
    Ok(Layouts { of_parts: layouts, chunk_count: total as usize })
}
