//! The select tool. A click selects a part and asks about its piece, and the gizmo then edits the part.

use super::gizmo::Gizmo;
use super::{Event, Input, Machine};
use crate::editor::state::{Action, Focus, ViewChange};
use crate::picture::{Outlined, Which};
use crate::project::document::Item;
use topple_sim::PartId;

#[derive(Default)]
pub struct SelectTool {
    gizmo: Gizmo,
}

fn part_under_pointer<'a>(input: &Input<'a>) -> Option<(Focus<'a>, PartId)> {
    let hit = input.aim?.hit?;
    let focus = input.state.placed_as(hit.building)?;
    Some((focus, focus.instance.archetype().chunks()[focus.instance.piece(hit.piece)?.chunk].part))
}

impl Machine for SelectTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        self.gizmo.handle(event, input, actions);
        let (Event::Click, Some(aim)) = (event, input.aim) else { return };
        actions.push(ViewChange::Piece(aim.hit.map(|hit| (hit.building, hit.piece))).into());
        match part_under_pointer(input) {
            Some((focus, part)) => {
                actions.extend([Action::Select(Item::Part(focus.name.clone(), part)), Action::Focus(focus.index)]);
            }
            None => actions.push(Action::Select(Item::Project)),
        }
    }

    fn is_dragging(&self) -> bool {
        self.gizmo.is_dragging()
    }

    fn hovered(&self, input: &Input) -> Option<Outlined> {
        let (focus, part) = part_under_pointer(input)?;
        Some(Outlined { building: focus.instance.id(), pieces: Which::Part(part) })
    }

    fn paint(&self, input: &Input) {
        self.gizmo.paint(input);
    }
}
