//! The brushes. A drag paints strokes, and the chunks are tinted by what has been painted on them.

use super::dab::{Dab, Path, takes};
use super::machine::NOT_ON_VOXELS;
use super::weapon::ring;
use super::{Event, Input, Machine, Reach, Tool};
use crate::editor::state::{Action, State, View};
use crate::editor::widgets::theme::{self, color, ramp, srgb};
use std::collections::BTreeSet;
use topple_render::{Line, Tint};
use topple_sim::archetype::BakedMaterial;
use topple_sim::design::{Brush, Stroke};
use topple_sim::math::Vec3;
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
    /// The pointer is on voxels, and the brush can do nothing to them.
    is_useless: bool,
    path: Option<Path>,
    /// The chunks that this gesture has been over. They are tinted at once, ahead of the bake.
    painted: BTreeSet<(BuildingId, ChunkId)>,
}

fn brush(view: &View) -> Brush {
    match view.tool {
        Tool::PaintSupport => Brush::Support { value: view.tools.support },
        Tool::PaintMaterial => Brush::Material { name: view.tools.material.clone() },
        Tool::PaintStrength => Brush::Strength { factor: view.tools.strength },
        Tool::PaintUnbreakable => Brush::Unbreakable,
        Tool::Denser => view.tools.denser.clone(),
        Tool::Rough => view.tools.rough.clone(),
        Tool::Together => Brush::Together,
        Tool::Seam => Brush::Seam,
        Tool::EraseAnchors => Brush::EraseAnchor,
        _ => Brush::Anchor,
    }
}

fn reach(view: &View) -> Reach {
    if view.tool == Tool::Seam { Reach::Radius } else { view.tools.reach }
}

impl BrushTool {
    fn paint_dab(&mut self, state: &State, actions: &mut Vec<Action>) {
        // A path ends where the pointer leaves its building.
        self.path.take_if(|path| self.dab.as_ref().is_none_or(|dab| !path.leads_to(dab)));
        let Some(dab) = &self.dab else { return };
        let path = self.path.get_or_insert_with(|| Path::new(dab));
        actions.extend(path.extend(dab, brush(&state.view), state));
        self.painted.extend(path.whole.chunks.iter().map(|&chunk| (dab.building, chunk)));
    }
}

/// Returns the paths of the seams in the building in focus, while they are being drawn.
fn seams(state: &State) -> Vec<Line> {
    let Some(focus) = state.focus().filter(|_| state.view.tool == Tool::Seam) else { return Vec::new() };
    let line = |stroke: &Stroke, ends: [Vec3; 2]| {
        let [from, to] =
            ends.map(|end| focus.space.to_world(focus.archetype.building_from_stroke(stroke).transform_point(end)));
        theme::line(from, to, color::WARNING).with_on_top(true)
    };
    let drawn = focus.design.paint.iter().filter(|stroke| stroke.brush == Brush::Seam);
    drawn.flat_map(|stroke| stroke.segments().map(move |ends| line(stroke, ends))).collect()
}

/// Returns the place in its building's paint of the last stroke of this brush that takes a chunk.
fn last_stroke(
    state: &State,
    building: &BuildingView,
    chunk: ChunkId,
    is_wanted: impl Fn(&Brush) -> bool,
) -> Option<usize> {
    let focus = state.placed_as(building.id())?;
    let chunk = focus.archetype.chunks().get(chunk)?;
    focus.design.paint.iter().rposition(|stroke| is_wanted(&stroke.brush) && takes(stroke, chunk, &focus))
}

impl Machine for BrushTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        let state = input.state;
        if event == Event::Hover {
            self.is_useless = input.is_on_voxels() && !brush(&state.view).works_on_voxels();
            self.dab = input.aim.filter(|_| !self.is_useless).and_then(|aim| Dab::at(&aim, reach(&state.view), state));
        }
        match (self.phase, event) {
            (_, Event::Press) if self.is_useless && input.modifiers().is_none() => {
                actions.push(Action::Tell(NOT_ON_VOXELS.into()))
            }
            (_, Event::Hold | Event::Click) if input.modifiers().is_none() => {
                self.paint_dab(state, actions);
                self.phase = Phase::Painting;
            }
            (Phase::Painting, Event::Release) => (self.phase, self.path) = (Phase::AwaitingBake, None),
            (Phase::AwaitingBake, Event::Hover) if !state.is_catching_up() => {
                self.painted.clear();
                self.phase = Phase::Idle;
            }
            _ => {}
        }
    }

    fn note(&self, _: &State) -> Option<String> {
        self.is_useless.then(|| NOT_ON_VOXELS.into())
    }

    fn lines(&self, input: &Input) -> Vec<Line> {
        let tools = &input.state.view.tools;
        let mut lines = match input.aim {
            Some(aim) if reach(&input.state.view) == Reach::Radius => ring(aim.at, aim.normal, tools.brush_radius),
            _ => Vec::new(),
        };
        lines.extend(seams(input.state));
        lines
    }

    fn tinted_buildings(&self, state: &State) -> Option<Vec<BuildingId>> {
        match state.view.tool {
            Tool::PaintMaterial | Tool::Denser | Tool::Rough | Tool::Together | Tool::Seam => {
                let under = self.dab.as_ref().map(|dab| dab.building);
                under.or_else(|| Some(state.focus()?.instance.id())).map(|building| vec![building])
            }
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
            // A model keeps its skin whatever it is made of, so its paint would not show.
            Tool::PaintMaterial => {
                last_stroke(state, building, piece.chunk, |brush| matches!(brush, Brush::Material { .. })).map(|_| {
                    let [red, green, blue] = building.archetype().materials()[chunk.material].look.color;
                    egui::Color32::from_rgb(red, green, blue)
                })
            }
            Tool::Together => last_stroke(state, building, piece.chunk, |brush| *brush == Brush::Together)
                .map(|place| color::SERIES[place % color::SERIES.len()]),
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
