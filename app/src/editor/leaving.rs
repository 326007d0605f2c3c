//! Closing a project, with a question first if it has unsaved edits.

use super::{Editor, State};
use crate::document::{Document, Location};
use crate::ui::theme::{self, color};
use egui::{Button, Modal, ViewportCommand};
use topple_sim::text::Diagnostic;

pub enum Leaving {
    Quit,
    For(Location),
}

impl Editor {
    pub(super) fn leave(&mut self, leaving: Leaving) -> Result<(), Diagnostic> {
        if self.state.session.has_unsaved_edits() {
            self.leaving = Some(leaving);
            return Ok(());
        }
        self.go(leaving)
    }

    fn go(&mut self, leaving: Leaving) -> Result<(), Diagnostic> {
        match leaving {
            Leaving::For(location) => {
                let tools = self.state.view.tools;
                self.state = State::new(Document::read(location)?, &self.context)?;
                self.state.view.tools = tools;
            }
            Leaving::Quit => {
                self.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    pub(super) fn ask_before_leaving(&mut self) -> Result<(), Diagnostic> {
        let is_closing = self.context.input(|input| input.viewport().close_requested());
        if is_closing && !self.may_close && self.state.session.has_unsaved_edits() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leaving = Some(Leaving::Quit);
        }
        let Some(leaving) = self.leaving.take() else { return Ok(()) };

        let frame = egui::Frame::new().fill(color::PANEL).corner_radius(theme::RADIUS * 2).inner_margin(20);
        let modal = Modal::new(egui::Id::unique("leaving")).frame(frame).show(&self.context, |ui| {
            ui.heading(format!("Save the changes to {}?", self.state.session.document().location.title()));
            ui.add_space(16.0);
            let buttons =
                [Button::new("Save changes").fill(color::ACCENT), Button::new("Discard"), Button::new("Cancel")];
            ui.horizontal(|ui| buttons.map(|button| ui.add(button.min_size(egui::vec2(96.0, 28.0))).clicked())).inner
        });
        let [save, discard, cancel] = modal.inner;
        if discard || (save && self.save()?) {
            return self.go(leaving);
        }
        self.leaving = (!save && !cancel && !modal.should_close()).then_some(leaving);
        Ok(())
    }
}
