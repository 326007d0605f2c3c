//! Closing a project, with a question first if it has unsaved work.

use super::Editor;
use super::choosing::Purpose;
use crate::editor::state::State;
use crate::editor::widgets::dialog::{self, Answer};
use crate::editor::widgets::theme::color;
use crate::project::document::{Document, Location};
use crate::project::edits::free_name;
use egui::{RichText, TextEdit, Ui, ViewportCommand};
use std::path::PathBuf;
use topple_sim::Name;
use topple_sim::text::Diagnostic;

#[derive(Clone)]
pub enum Leaving {
    Quit,
    For(Location),
    /// The editor leaves for a project that is yet to be made in this folder.
    ForNew(PathBuf),
}

/// A wish to leave that waits for an answer about unsaved work.
#[derive(Clone)]
pub struct Departure {
    leaving: Leaving,
    keeps_timeline: bool,
    scenario_name: String,
    /// The last try to save failed with this error.
    error: Option<Diagnostic>,
}

impl Editor {
    pub(super) fn leave(&mut self, leaving: Leaving) -> Result<(), Diagnostic> {
        self.state.view.sheet = None;
        let session = &self.state.session;
        if !session.has_unsaved_work() {
            return self.go(leaving);
        }
        // A new name is the safe one, since a test shot may have dropped the rest of the scenario that was loaded.
        let loaded = session.timeline().name.as_ref().map_or("shots", Name::as_str);
        let name = free_name(loaded, |name| session.document().scenarios.contains_key(name));
        self.departure =
            Some(Departure { leaving, keeps_timeline: true, scenario_name: name.to_string(), error: None });
        Ok(())
    }

    fn go(&mut self, leaving: Leaving) -> Result<(), Diagnostic> {
        match leaving {
            Leaving::For(location) => {
                let old =
                    std::mem::replace(&mut self.state, State::new(Document::read(location.clone())?, &self.context)?);
                self.state.view.tools = old.view.tools.without_names();
                self.state.view.tab = old.view.tab;
                self.preferences.note_recent(&location);
                self.autosave.forget();
                self.autosave.look_for_leftovers(&location)
            }
            Leaving::ForNew(root) => {
                Document::write_empty(&root)?;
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

    /// Holds back a request to close the window, and brings the window up so that its question is seen.
    pub(super) fn intercept_closing(&mut self) -> Result<(), Diagnostic> {
        let is_closing = self.context.input(|input| input.viewport().close_requested());
        if !is_closing || self.may_close || !self.state.session.has_unsaved_work() {
            return Ok(());
        }
        for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
            self.context.send_viewport_cmd(command);
        }
        self.typed_path = None;
        self.leave(Leaving::Quit)
    }

    pub(super) fn ask_before_leaving(&mut self) -> Result<(), Diagnostic> {
        let Some(mut departure) = self.departure.take() else { return Ok(()) };
        let session = &self.state.session;
        let question = format!("Save the changes to {}?", session.document().location.title());
        let answer = dialog::ask_with(&self.context, &question, "", ["Save changes", "Discard", "Cancel"], |ui| {
            if session.has_unsaved_timeline() {
                departure.show_timeline_choice(ui, session.document());
            }
            if let Some(error) = &departure.error {
                ui.label(RichText::new(error.to_string()).color(color::ERROR));
            }
        });
        match answer {
            Answer::Button(0) => {
                if let Err(error) = self.save_and_go(departure.clone()) {
                    self.departure = Some(Departure { error: Some(error), ..departure });
                }
            }
            Answer::Button(1) => self.go(departure.leaving)?,
            Answer::None => self.departure = Some(departure),
            Answer::Button(_) | Answer::Dismissed => {}
        }
        Ok(())
    }

    pub(super) fn save_and_go(&mut self, departure: Departure) -> Result<(), Diagnostic> {
        let document = self.state.session.document();
        let saves_timeline = departure.keeps_timeline && self.state.session.has_unsaved_timeline();
        if !document.has_home() || (saves_timeline && document.location.root().is_none()) {
            return self.choose_path(Purpose::SaveAs { then: Some(departure) });
        }
        if saves_timeline {
            self.save_scenario(departure.scenario_name.trim().into())?;
        }
        if self.save_in_place()? {
            self.go(departure.leaving)?;
        }
        Ok(())
    }
}

impl Departure {
    fn show_timeline_choice(&mut self, ui: &mut Ui, document: &Document) {
        ui.add_space(6.0);
        ui.label("The timeline has shots, actors or expectations that are in no scenario.");
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.keeps_timeline, "Save the timeline as the scenario");
            let field = TextEdit::singleline(&mut self.scenario_name).desired_width(f32::INFINITY);
            let field = ui.add_enabled(self.keeps_timeline, field);
            field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Name for the timeline"));
        });
        if self.keeps_timeline && document.scenarios.contains_key(&self.scenario_name.as_str().into()) {
            ui.label(RichText::new("It replaces the scenario of that name.").color(color::WARNING));
        }
    }
}
