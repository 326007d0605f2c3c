//! The box that a drag draws to select several things.

use super::{Event, Input};
use crate::editor::state::Action;
use crate::editor::widgets::theme::color;
use crate::project::document::Item;
use egui::{Pos2, Rect, Stroke, StrokeKind};

#[derive(Default)]
pub struct Boxing {
    from: Option<Pos2>,
}

impl Boxing {
    fn rect(&self, input: &Input) -> Option<Rect> {
        Some(Rect::from_two_pos(self.from?, input.ui.input(|input| input.pointer.latest_pos())?))
    }

    /// Selects the items that `within` finds, once the drag ends. With Ctrl, they join those that are selected.
    pub fn handle(&mut self, event: Event, input: &Input, within: impl FnOnce(Rect) -> Vec<Item>) -> Option<Action> {
        match event {
            // A drag with Shift pans the camera.
            Event::DragStart if !input.modifiers().shift => {
                self.from = input.ui.input(|input| input.pointer.press_origin())
            }
            Event::Escape => self.from = None,
            Event::Release => {
                let (rect, state) = (self.rect(input), input.state);
                self.from = None;
                let kept = state.session.history().selection().filter(|_| input.modifiers().command).cloned();
                let found = within(rect?).into_iter().filter(|item| !state.is_locked(item) && !state.is_hidden(item));
                return Some(Action::SelectAll(kept.chain(found).collect()));
            }
            _ => {}
        }
        None
    }

    pub fn paint(&self, input: &Input) {
        if let Some(rect) = self.rect(input) {
            input.painter().rect(
                rect,
                0,
                color::ACCENT.gamma_multiply(0.15),
                Stroke::new(1.0, color::TEXT_STRONG),
                StrokeKind::Inside,
            );
        }
    }
}
