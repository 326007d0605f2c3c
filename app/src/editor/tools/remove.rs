//! The remove tool. It tints the chunks under it and those that would then fall, and a click turns the first to dust.

use super::dab::Dab;
use super::removal_preview::RemovalPreview;
use super::weapon::ring;
use super::{Event, Input, Machine, Reach};
use crate::editor::state::{Action, State};
use crate::editor::widgets::theme::{color, srgb};
use std::time::Duration;
use topple_render::{Line, Tint};
use topple_sim::design::{Action as ScenarioAction, Region};
use topple_sim::{BuildingId, BuildingView, Damage, Piece, PieceState};

/// A frame is drawn this often while the preview is being worked out.
const WAITING_FRAME: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct RemoveTool {
    dab: Option<Dab>,
    preview: RemovalPreview,
}

impl Machine for RemoveTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        match (event, input.aim) {
            (Event::Hover, aim) => {
                self.dab = aim.and_then(|aim| Dab::at(&aim, Reach::Radius, input.state));
                self.preview.update(self.dab.as_ref(), &input.state.run);
                if self.preview.is_busy() {
                    input.ui.ctx().request_repaint_after(WAITING_FRAME);
                }
            }
            (Event::Click, Some(aim)) => {
                // The tool takes exactly the chunks that it showed.
                let at = self.dab.as_ref().map_or(aim.at, |dab| dab.centre_in_world);
                let region = Region::Sphere { at, radius: input.state.view.tools.brush_radius };
                actions.push(Action::Fire(ScenarioAction::new(0.0, Damage::Remove(region))));
            }
            _ => {}
        }
    }

    fn lines(&self, input: &Input) -> Vec<Line> {
        input.aim.map(|aim| ring(aim.at, aim.normal, input.state.view.tools.brush_radius)).unwrap_or_default()
    }

    fn tinted_buildings(&self, _: &State) -> Option<Vec<BuildingId>> {
        self.dab.as_ref().map(|dab| vec![dab.building])
    }

    fn tint(&self, _: &State, building: &BuildingView, piece: &Piece) -> Option<Tint> {
        let dab = self.dab.as_ref()?;
        if dab.building != building.id() || piece.state != PieceState::Standing {
            None
        } else if dab.chunks.binary_search(&piece.chunk).is_ok() {
            Some(Tint { color: srgb(color::ERROR), strength: 0.8 })
        } else if self.preview.falling().binary_search(&piece.chunk).is_ok() {
            Some(Tint { color: srgb(color::WARNING), strength: 0.75 })
        } else {
            None
        }
    }

    fn note(&self, state: &State) -> Option<String> {
        self.preview.summary(&state.run)
    }
}
