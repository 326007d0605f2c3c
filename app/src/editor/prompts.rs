//! The questions that the editor asks by itself, so that no work is lost unseen.

use super::Editor;
use crate::editor::widgets::dialog::{self, Answer};
use crate::editor::widgets::theme::color;
use crate::project::document::Conflict;
use egui::{Label, RichText, ScrollArea, Ui};
use topple_sim::text::{Diagnostic, Side};

/// A longer value is cut short here, and whole in its tooltip.
const MOST_VALUE_CHARS: usize = 240;

impl Editor {
    /// Returns whether a question waits for an answer. Shortcuts are off until then.
    pub(super) fn is_asking(&self) -> bool {
        self.departure.is_some()
            || self.typed_path.is_some()
            || self.material_deletion.is_some()
            || self.autosave.found.is_some()
            || !self.state.session.conflicts().is_empty()
    }

    /// Shows one question at a time.
    pub(super) fn ask_what_is_due(&mut self) -> Result<(), Diagnostic> {
        if self.departure.is_some() {
            self.ask_before_leaving()?;
        } else if self.typed_path.is_some() {
            self.ask_for_typed_path();
        } else if self.material_deletion.is_some() {
            self.ask_about_material_deletion()?;
        } else if self.autosave.found.is_some() {
            self.ask_about_recovery()?;
        } else if !self.state.session.conflicts().is_empty() {
            self.ask_about_conflicts();
        }
        Ok(())
    }

    fn ask_about_recovery(&mut self) -> Result<(), Diagnostic> {
        let (Some(unsaved), session) = (&self.autosave.found, &mut self.state.session) else { return Ok(()) };
        let question = format!("Recover the unsaved edits to {}?", session.document().location.title());
        let detail = "Topple stopped before they were saved. Your files stay as they are until you save.";
        match dialog::ask(&self.context, &question, detail, ["Recover", "Discard"]) {
            Answer::Button(0) => {
                session.recover(unsaved)?;
                self.autosave.found = None;
            }
            Answer::Button(_) => {
                self.autosave.found = None;
                self.autosave.forget();
                self.autosave.look_for_leftovers(&session.document().location)?;
            }
            Answer::None | Answer::Dismissed => {}
        }
        Ok(())
    }

    fn ask_about_conflicts(&mut self) {
        let session = &mut self.state.session;
        let mut files: Vec<String> = session.conflicts().iter().map(file_name).collect();
        files.dedup();
        let question = format!("Another program has changed {}", files.join(", "));
        let detail = "You have changed these values too. All other changes, yours and theirs, are kept either way.";
        let buttons = ["Load theirs", "Keep mine"];
        match dialog::ask_with(&self.context, &question, detail, buttons, |ui| show_conflicts(ui, session.conflicts()))
        {
            Answer::Button(0) => session.reload(Some(Side::Theirs)),
            Answer::Button(_) => session.reload(Some(Side::Mine)),
            Answer::None | Answer::Dismissed => {}
        }
    }
}

fn file_name(conflict: &Conflict) -> String {
    conflict.file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn show_conflicts(ui: &mut Ui, conflicts: &[Conflict]) {
    ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
        for conflict in conflicts {
            ui.add_space(10.0);
            ui.label(RichText::new(format!("{}, {}", file_name(conflict), conflict.field)).color(color::TEXT_STRONG));
            ui.columns_const(|[left, right]| {
                show_value(left, "Theirs", &conflict.theirs);
                show_value(right, "Mine", &conflict.mine);
            });
        }
    });
}

fn show_value(ui: &mut Ui, side: &str, value: &str) {
    ui.label(RichText::new(side).color(color::TEXT_WEAK));
    let end = value.floor_char_boundary(MOST_VALUE_CHARS);
    let shown = if end < value.len() { format!("{}…", &value[..end]) } else { value.to_owned() };
    ui.add(Label::new(RichText::new(shown).monospace()).wrap()).on_hover_text(value);
}
