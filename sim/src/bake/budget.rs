//! Decides each part's layout, within the limits, before anything is cut.

use super::{Work, layout};
use crate::design::{Invalid, Layout, Shape};
use crate::limits::{CHUNK_BUDGET_PER_BUILDING, CHUNK_BUDGET_PER_PART, MAX_CHUNKS};

fn count(part: &Work, layout: Layout) -> f64 {
    let stocks = part.stocks.iter();
    stocks.flat_map(|stock| stock.blocks.iter().map(|block| layout::count(layout, block, &stock.frame))).sum()
}

fn coarsened(layout: Layout, by: f32) -> Layout {
    match layout {
        Layout::Whole | Layout::Pane { .. } => layout,
        Layout::Grid { cell } => Layout::Grid { cell: cell * by },
        Layout::Voronoi { cell, unevenness } => Layout::Voronoi { cell: cell * by, unevenness },
        Layout::Bricks { length, height } => Layout::Bricks { length: length * by, height: height * by },
        Layout::Splinters { width, stretch } => Layout::Splinters { width: width * by, stretch },
    }
}

/// The layout that a part asks for, if it leaves nothing to its material.
fn explicit(part: &Work) -> Option<Layout> {
    let is_pane = matches!(part.material.layout, Layout::Pane { .. });
    let stays_whole = matches!(part.part.shape, Shape::Model { .. }) && !is_pane;
    part.part.layout.or(stays_whole.then_some(Layout::Whole))
}

pub(super) fn fit(work: &[Work], warnings: &mut Vec<Invalid>) -> Result<Vec<Layout>, Invalid> {
    let wanted = |part: &Work| count(part, part.material.layout).min(CHUNK_BUDGET_PER_PART as f64 * part.copies as f64);
    let all_wanted: f64 = work.iter().filter(|part| explicit(part).is_none()).map(wanted).sum();
    let share = (CHUNK_BUDGET_PER_BUILDING as f64 / all_wanted).min(1.0);

    let mut total = 0.0;
    let mut layouts = Vec::new();
    for part in work {
        let layout = explicit(part).unwrap_or_else(|| {
            let budget = (wanted(part) * share).max(count(part, Layout::Whole));
            let sizes = std::iter::successors(Some(1.0_f32), |by| Some(by * 1.1)).take(250);
            let fits = |&by: &f32| count(part, coarsened(part.material.layout, by)) <= budget;
            let Some(by) = sizes.into_iter().find(fits) else { return Layout::Whole };
            if by > 1.0 {
                warnings.push(part.field.invalid(format!(
                    "`{}` is cut {by:.1} times coarser than {}'s own layout, to stay within {budget:.0} chunks; \
                     give it a `layout` to choose for yourself",
                    part.part.name, part.part.material,
                )));
            }
            coarsened(part.material.layout, by)
        });
        let chunks = count(part, layout);
        total += chunks;
        if total > MAX_CHUNKS as f64 {
            return Err(part.field.get("layout").invalid(format!(
                "this layout makes about {chunks:.0} chunks, which takes the building past its limit of {MAX_CHUNKS}; \
                 use larger cells"
            )));
        }
        layouts.push(layout);
    }
    Ok(layouts)
}
