//! The colours that the selection and the brush put on pieces.

use crate::editor::{Selection, State};
use crate::tools::{Dab, Tool};
use crate::ui::theme::{color, srgb};
use std::collections::BTreeSet;
use topple_render::Tint;
use topple_sim::{BuildingId, BuildingView, ChunkId, Piece, PieceState};

pub struct Highlights<'a> {
    pub state: &'a State,
    pub dab: Option<&'a Dab>,
    pub painted: &'a BTreeSet<(BuildingId, ChunkId)>,
}

impl Highlights<'_> {
    /// The selection is shown only while selecting: at other times it would hide what is being tuned.
    pub fn are_any(&self) -> bool {
        let view = &self.state.view;
        view.tool.is_brush()
            || (view.tool == Tool::Select && matches!(view.selection, Selection::Part(..) | Selection::Material(_)))
    }

    pub fn tint(&self, building: &BuildingView, piece: &Piece) -> Option<Tint> {
        let tint = |color, strength| Some(Tint { color: srgb(color), strength });
        let view = &self.state.view;
        if view.tool.is_brush() {
            let is_painted = self.painted.contains(&(building.id(), piece.chunk));
            let is_anchor = if is_painted { view.tool == Tool::PaintAnchors } else { piece.anchored };
            let is_under_brush = self
                .dab
                .is_some_and(|dab| dab.building == building.id() && dab.chunks.binary_search(&piece.chunk).is_ok());
            return match (piece.state, is_anchor, is_under_brush) {
                (PieceState::Standing, true, _) => tint(color::ANCHOR, if is_under_brush { 0.65 } else { 0.85 }),
                (PieceState::Standing, false, true) => tint(color::TEXT_STRONG, 0.3),
                _ => None,
            };
        }

        let archetype = building.archetype();
        let chunk = &archetype.chunks()[piece.chunk];
        let is_selected = match &view.selection {
            Selection::Part(name, part) => chunk.part == *part && self.state.run.name_of(building.id()) == Some(name),
            Selection::Material(name) => archetype.materials()[chunk.material].name == *name,
            _ => false,
        };
        tint(color::ACCENT, 0.45).filter(|_| is_selected)
    }
}
