//! Closing a project, with a question first if it has unsaved edits.

use super::Editor;
use crate::document::location::PROJECT_FILE;
use crate::document::{Document, Location};
use crate::state::State;
use crate::ui::dialog::{self, Answer};
use egui::ViewportCommand;
use std::path::PathBuf;
use topple_sim::design::Project;
use topple_sim::text::{Diagnostic, Source};

pub enum Leaving {
    Quit,
    For(Location),
    /// For a project that is yet to be made in this folder.
    ForNew(PathBuf),
}

impl Editor {
    pub(super) fn leave(&mut self, leaving: Leaving) -> Result<(), Diagnostic> {
        self.state.view.sheet = None;
        if self.state.session.has_unsaved_edits() {
            self.leaving = Some(leaving);
            return Ok(());
        }
        self.go(leaving)
    }

    fn go(&mut self, leaving: Leaving) -> Result<(), Diagnostic> {
        match leaving {
            Leaving::For(location) => {
                let old =
                    std::mem::replace(&mut self.state, State::new(Document::read(location.clone())?, &self.context)?);
                (self.state.view.tools, self.state.view.tab) = (old.view.tools.without_names(), old.view.tab);
                self.preferences.note_recent(&location);
                self.autosave.forget();
                self.autosave.look_for_leftovers(&location)
            }
            Leaving::ForNew(root) => {
                Document::check_is_free(&root)?;
                std::fs::create_dir_all(&root)
                    .map_err(|error| Diagnostic::new(&root, format!("cannot be made: {error}")))?;
                Source::new(root.join(PROJECT_FILE), &Project::default())?.save()?;
                self.go(Leaving::For(Location::Project(root)))?;
                self.new_building()
            }
            Leaving::Quit => {
                self.may_close = true;
                self.autosave.forget();
                self.context.send_viewport_cmd(ViewportCommand::Close);
                Ok(())
            }
        }
    }

    pub(super) fn ask_before_leaving(&mut self) -> Result<(), Diagnostic> {
        let is_closing = self.context.input(|input| input.viewport().close_requested());
        if is_closing && !self.may_close && self.state.session.has_unsaved_edits() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leaving = Some(Leaving::Quit);
        }
        let Some(leaving) = self.leaving.take() else { return Ok(()) };

        let question = format!("Save the changes to {}?", self.state.session.document().location.title());
        match dialog::ask(&self.context, &question, "", ["Save changes", "Discard", "Cancel"]) {
            Answer::Button(0) if self.save()? => self.go(leaving)?,
            Answer::Button(1) => self.go(leaving)?,
            Answer::None => self.leaving = Some(leaving),
            _ => {}
        }
        Ok(())
    }
}
