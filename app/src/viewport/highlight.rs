//! The colours that the selection and the brush put on pieces.

use crate::editor::{Selection, State};
use crate::tools::{Dab, Tool};
use crate::ui::theme::{color, ramp, srgb};
use std::collections::BTreeSet;
use topple_render::Tint;
use topple_sim::archetype::BakedMaterial;
use topple_sim::{BuildingId, BuildingView, ChunkId, Piece, PieceState};

/// The painted support value that gets the top of the ramp.
const BRIGHTEST_SUPPORT: f32 = 5.0;

pub struct Highlights<'a> {
    pub state: &'a State,
    pub dab: Option<&'a Dab>,
    pub painted: &'a BTreeSet<(BuildingId, ChunkId)>,
    /// What would fall if the chunks under the remove tool went, in order.
    pub falling: &'a [ChunkId],
}

impl Highlights<'_> {
    /// The selection is shown only while selecting: at other times it would hide what is being tuned.
    pub fn are_any(&self) -> bool {
        let view = &self.state.view;
        view.tool.is_brush()
            || self.dab.is_some()
            || (view.tool == Tool::Select && matches!(view.selection, Selection::Part(..) | Selection::Material(_)))
    }

    pub fn tint(&self, building: &BuildingView, piece: &Piece) -> Option<Tint> {
        let tint = |color, strength| Some(Tint { color: srgb(color), strength });
        let view = &self.state.view;
        let dab = self.dab.filter(|dab| dab.building == building.id());
        let is_under_brush = dab.is_some_and(|dab| dab.chunks.binary_search(&piece.chunk).is_ok());
        let is_painted = self.painted.contains(&(building.id(), piece.chunk));
        let is_anchor = if is_painted && view.tool != Tool::PaintSupport {
            view.tool == Tool::PaintAnchors
        } else {
            piece.anchored
        };
        let support =
            if is_painted { Some(view.tools.support) } else { building.archetype().chunks()[piece.chunk].support };
        let strength = match view.tool {
            Tool::PaintUnbreakable if is_painted => BakedMaterial::UNBREAKABLE,
            Tool::PaintStrength if is_painted => view.tools.strength,
            _ => building.archetype().materials()[building.archetype().chunks()[piece.chunk].material].strength,
        };
        match (view.tool, support) {
            (Tool::Select, _) => {}
            _ if piece.state != PieceState::Standing => return None,
            (Tool::Remove, _) if is_under_brush => return tint(color::ERROR, 0.8),
            (Tool::Remove, _) => {
                return tint(color::WARNING, 0.75)
                    .filter(|_| dab.is_some() && self.falling.binary_search(&piece.chunk).is_ok());
            }
            (Tool::PaintSupport, Some(value)) => return tint(ramp(value / BRIGHTEST_SUPPORT), 0.85),
            (Tool::PaintStrength | Tool::PaintUnbreakable, _) if strength == BakedMaterial::UNBREAKABLE => {
                return tint(color::SERIES[4], 0.85);
            }
            // From a quarter of the strength to four times it.
            (Tool::PaintStrength | Tool::PaintUnbreakable, _) if strength != 1.0 => {
                return tint(ramp(0.5 + strength.log2() / 4.0), if is_under_brush { 0.65 } else { 0.85 });
            }
            (Tool::PaintAnchors | Tool::EraseAnchors, _) if is_anchor => {
                return tint(color::ANCHOR, if is_under_brush { 0.65 } else { 0.85 });
            }
            _ => return tint(color::ACCENT, 0.55).filter(|_| is_under_brush),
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
