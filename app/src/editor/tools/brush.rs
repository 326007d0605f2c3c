//! The brushes. A drag paints strokes, and the chunks are tinted by what has been painted on them.

use super::dab::Dab;
use super::weapon::ring;
use super::{Event, Input, Machine, Reach, Tool};
use crate::editor::state::{Action, State, View};
use crate::editor::widgets::theme::{color, ramp, srgb};
use std::collections::BTreeSet;
use topple_render::{Line, Tint};
use topple_sim::archetype::BakedMaterial;
use topple_sim::design::Brush;
use topple_sim::{BuildingId, BuildingView, ChunkId, Piece, PieceState};

/// The painted support value that gets the top of the ramp.
const BRIGHTEST_SUPPORT: f32 = 5.0;

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Idle,
    Painting,
    /// The button is up, and the bake that shows the paint is still to come.
    AwaitingBake,
}

#[derive(Default)]
pub struct BrushTool {
    phase: Phase,
    /// The dab that a press would paint now.
    dab: Option<Dab>,
    /// The chunks that this gesture has been over. They are tinted at once, ahead of the bake.
    painted: BTreeSet<(BuildingId, ChunkId)>,
}

fn brush(view: &View) -> Brush {
    match view.tool {
        Tool::PaintSupport => Brush::Support { value: view.tools.support },
        Tool::PaintMaterial => Brush::Material { name: view.tools.material.clone() },
        Tool::PaintStrength => Brush::Strength { factor: view.tools.strength },
        Tool::PaintUnbreakable => Brush::Unbreakable,
        Tool::PaintFiner => Brush::Finer { pieces: view.tools.finer_pieces },
        Tool::EraseAnchors => Brush::EraseAnchor,
        _ => Brush::Anchor,
    }
}

impl BrushTool {
    fn paint_dab(&mut self, state: &State, actions: &mut Vec<Action>) {
        let Some(dab) = &self.dab else { return };
        // A finer cut renumbers the chunks, so what it has painted cannot be known by number.
        let is_done = |chunk| state.view.tool != Tool::PaintFiner && self.painted.contains(&(dab.building, chunk));
        actions.extend(dab.edit(brush(&state.view), state, is_done));
        self.painted.extend(dab.chunks.iter().map(|&chunk| (dab.building, chunk)));
    }
}

impl Machine for BrushTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        let state = input.state;
        if event == Event::Hover {
            self.dab = input.aim.and_then(|aim| Dab::at(&aim, state.view.tools.reach, state));
        }
        match (self.phase, event) {
            (_, Event::Hold | Event::Click) if input.modifiers().is_none() => {
                self.paint_dab(state, actions);
                self.phase = Phase::Painting;
            }
            (Phase::Painting, Event::Release) => self.phase = Phase::AwaitingBake,
            (Phase::AwaitingBake, Event::Hover) if !state.is_catching_up() => {
                self.painted.clear();
                self.phase = Phase::Idle;
            }
            _ => {}
        }
    }

    fn lines(&self, input: &Input) -> Vec<Line> {
        let tools = &input.state.view.tools;
        match input.aim {
            Some(aim) if tools.reach == Reach::Radius => ring(aim.at, aim.normal, tools.brush_radius),
            _ => Vec::new(),
        }
    }

    fn tinted_buildings(&self, state: &State) -> Option<Vec<BuildingId>> {
        match state.view.tool {
            Tool::PaintMaterial | Tool::PaintFiner => self.dab.as_ref().map(|dab| vec![dab.building]),
            _ => Some(state.run.runner.placed().to_vec()),
        }
    }

    fn tint(&self, state: &State, building: &BuildingView, piece: &Piece) -> Option<Tint> {
        if piece.state != PieceState::Standing {
            return None;
        }
        let (view, chunk) = (&state.view, &building.archetype().chunks()[piece.chunk]);
        let is_painted = self.painted.contains(&(building.id(), piece.chunk));
        let strength_color = |strength: f32| {
            if strength == BakedMaterial::UNBREAKABLE {
                return Some(color::SERIES[4]);
            }
            // The ramp runs from a quarter of the strength to four times it.
            (strength != 1.0).then(|| ramp(0.5 + strength.log2() / 4.0))
        };
        let paint = match view.tool {
            Tool::PaintSupport if is_painted => Some(ramp(view.tools.support / BRIGHTEST_SUPPORT)),
            Tool::PaintSupport => chunk.support.map(|value| ramp(value / BRIGHTEST_SUPPORT)),
            Tool::PaintUnbreakable if is_painted => strength_color(BakedMaterial::UNBREAKABLE),
            Tool::PaintStrength if is_painted => strength_color(view.tools.strength),
            Tool::PaintStrength | Tool::PaintUnbreakable => {
                strength_color(building.archetype().materials()[chunk.material].strength)
            }
            Tool::PaintAnchors => (is_painted || piece.anchored).then_some(color::ANCHOR),
            Tool::EraseAnchors => (!is_painted && piece.anchored).then_some(color::ANCHOR),
            _ => None,
        };
        let is_under_brush = self
            .dab
            .as_ref()
            .is_some_and(|dab| dab.building == building.id() && dab.chunks.binary_search(&piece.chunk).is_ok());
        match paint {
            Some(paint) => Some(Tint { color: srgb(paint), strength: if is_under_brush { 0.65 } else { 0.85 } }),
            None => is_under_brush.then_some(Tint { color: srgb(color::ACCENT), strength: 0.55 }),
        }
    }
}
