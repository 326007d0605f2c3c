//! The editor's overlays in the form that `topple-view` draws.

use crate::editor::overlays::{Analyses, Overlay};
use topple_render::Line;
use topple_sim::BuildingView;
use topple_view::PieceTints;

/// The overlays that are switched on. All draw their lines, and the last also colours the pieces.
pub struct ShownOverlays<'a>(pub &'a [Overlay], pub &'a Analyses);

impl topple_view::Overlay for ShownOverlays<'_> {
    fn tints<'a>(&self, building: &BuildingView<'a>) -> PieceTints<'a> {
        match self.0.last() {
            Some(overlay) => overlay.tints(building, self.1),
            None => Box::new(|_| None),
        }
    }

    fn is_uniform(&self) -> bool {
        matches!(self.0.last(), None | Some(Overlay::Energy | Overlay::Lod | Overlay::Pools | Overlay::Lifecycle))
    }

    fn lines(&self, building: &BuildingView) -> Vec<Line> {
        self.0.iter().rev().flat_map(|overlay| overlay.lines(building)).collect()
    }
}
