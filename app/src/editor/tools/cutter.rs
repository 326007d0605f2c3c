//! The tools that place a pattern with a click, and a cut with a drag.

use super::dab::tied;
use super::machine::NOT_ON_VOXELS;
use super::weapon::ring;
use super::{Aim, Event, Input, Machine, Tool};
use crate::editor::state::{Action, State};
use crate::editor::widgets::theme::color;
use crate::project::edits::{Space, strokes};
use topple_render::Line;
use topple_sim::design::{Brush, Region, Stroke};
use topple_sim::math::Vec3;

/// A shorter drag, in metres, gives no direction, and cuts on the level.
const LEAST_DRAG: f32 = 0.1;

#[derive(Default)]
pub struct CutterTool {
    /// Where the button went down.
    start: Option<Aim>,
    is_on_voxels: bool,
}

/// Returns where the drag has got to, on the face that it began on.
fn end_of(start: &Aim, input: &Input) -> Option<Vec3> {
    let pointer = input.ui.input(|input| input.pointer.latest_pos())?;
    input.projection(Space::WORLD).on_plane(pointer, start.at, start.normal)
}

fn edit(start: &Aim, input: &Input) -> Option<Action> {
    let (state, tools) = (input.state, &input.state.view.tools);
    let (focus, chunk) = state.chunk_at(start.hit?)?;
    let drag = end_of(start, input).map(|end| end - start.at).filter(|drag| drag.length() > LEAST_DRAG);
    let (mut brush, at, radius, normal): (Brush, _, _, _) = match (state.view.tool, drag) {
        (Tool::Pattern, _) => (tools.pattern.clone(), start.at, tools.pattern_radius, start.normal),
        (_, Some(drag)) => (tools.cut.clone(), start.at + drag / 2.0, drag.length() / 2.0, drag.cross(start.normal)),
        (_, None) => (tools.cut.clone(), start.at, tools.pattern_radius, Vec3::Y.reject_from(start.normal)),
    };
    *brush.normal_mut()? = focus.space.direction_within(normal.normalize_or(Vec3::X));
    let region = Region::Sphere { at: focus.space.point_within(at), radius: radius / focus.space.scale };
    let mut stroke = tied(Stroke::new(brush, region), chunk.part, &focus);
    strokes::remap(&mut stroke, 1.0, |point| point);
    let name = format!("adding a {}", strokes::kind(&stroke.brush));
    Some(state.edit_building(focus.name, &name, |building| building.paint.push(stroke)))
}

impl Machine for CutterTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        match event {
            Event::Hover => self.is_on_voxels = input.is_on_voxels(),
            Event::Press if self.is_on_voxels && !input.modifiers().shift => {
                actions.push(Action::Tell(NOT_ON_VOXELS.into()))
            }
            Event::Press if !input.modifiers().shift => self.start = input.aim,
            Event::Escape => self.start = None,
            Event::Release => actions.extend(self.start.take().and_then(|start| edit(&start, input))),
            _ => {}
        }
    }

    fn note(&self, _: &State) -> Option<String> {
        self.is_on_voxels.then(|| NOT_ON_VOXELS.into())
    }

    fn lines(&self, input: &Input) -> Vec<Line> {
        let aim = input.aim.filter(|_| self.start.is_none());
        aim.map_or(Vec::new(), |aim| ring(aim.at, aim.normal, input.state.view.tools.pattern_radius))
    }

    fn paint(&self, input: &Input) {
        let start = self.start.filter(|_| input.state.view.tool == Tool::Cut);
        let line = start.and_then(|start| Some([start.at, end_of(&start, input)?]));
        input.projection(Space::WORLD).draw(
            &input.painter(),
            line.into_iter(),
            egui::Stroke::new(2.0, color::TEXT_STRONG),
        );
    }
}
