//! The colours that the brushes put on pieces, and the outlines of what is selected.

use super::dab::Dab;
use crate::picture::{Outlined, Which};
use crate::state::{Selection, State};
use crate::tools::{Aim, Tool};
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
    /// The buildings that may get colours, if any do.
    pub fn buildings(&self) -> Option<Vec<BuildingId>> {
        match self.state.view.tool {
            Tool::Remove | Tool::PaintMaterial | Tool::PaintFiner => self.dab.map(|dab| vec![dab.building]),
            tool => tool.is_brush().then(|| self.state.run.runner.placed().to_vec()),
        }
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
        let painted_strength = if is_under_brush { 0.65 } else { 0.85 };
        let strength = match view.tool {
            Tool::PaintUnbreakable if is_painted => BakedMaterial::UNBREAKABLE,
            Tool::PaintStrength if is_painted => view.tools.strength,
            _ => building.archetype().materials()[building.archetype().chunks()[piece.chunk].material].strength,
        };
        match (view.tool, support) {
            _ if piece.state != PieceState::Standing => None,
            (Tool::Remove, _) if is_under_brush => tint(color::ERROR, 0.8),
            (Tool::Remove, _) => {
                tint(color::WARNING, 0.75).filter(|_| dab.is_some() && self.falling.binary_search(&piece.chunk).is_ok())
            }
            (Tool::PaintSupport, Some(value)) => tint(ramp(value / BRIGHTEST_SUPPORT), painted_strength),
            (Tool::PaintStrength | Tool::PaintUnbreakable, _) if strength == BakedMaterial::UNBREAKABLE => {
                tint(color::SERIES[4], painted_strength)
            }
            // From a quarter of the strength to four times it.
            (Tool::PaintStrength | Tool::PaintUnbreakable, _) if strength != 1.0 => {
                tint(ramp(0.5 + strength.log2() / 4.0), painted_strength)
            }
            (Tool::PaintAnchors | Tool::EraseAnchors, _) if is_anchor => tint(color::ANCHOR, painted_strength),
            _ => tint(color::ACCENT, 0.55).filter(|_| is_under_brush),
        }
    }
}

fn outlines(selection: &Selection, building: BuildingView) -> Vec<Outlined> {
    let pieces = match selection {
        Selection::Part(_, part) => vec![Which::Part(*part)],
        Selection::Placement(_) | Selection::Building(_) => vec![Which::All],
        Selection::Material(name) => {
            let materials = building.archetype().materials().entries().filter(|(_, material)| material.name == *name);
            materials.map(|(id, _)| Which::Material(id)).collect()
        }
        _ => Vec::new(),
    };
    pieces.into_iter().map(|pieces| Outlined { building: building.id(), pieces }).collect()
}

pub fn hovered(aim: &Aim, state: &State) -> Option<Outlined> {
    outlines(&super::arranging::under(aim, state)?, state.run.destruction().building(aim.hit?.building)?).pop()
}

pub fn selected(state: &State) -> Vec<Outlined> {
    match &state.view.selection {
        material @ Selection::Material(_) => {
            state.run.destruction().buildings().flat_map(|building| outlines(material, building)).collect()
        }
        selection => state.focus().map_or(Vec::new(), |focus| outlines(selection, focus.instance)),
    }
}
