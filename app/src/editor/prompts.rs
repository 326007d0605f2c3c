//! The questions that the editor asks by itself, so that no work is lost unseen.

use super::Editor;
use crate::document::Side;
use crate::ui::dialog::{self, Answer};
use topple_sim::text::Diagnostic;

impl Editor {
    /// Something waits for an answer, so shortcuts rest.
    pub(super) fn is_asking(&self) -> bool {
        self.leaving.is_some() || self.autosave.found.is_some() || !self.state.session.conflicts().is_empty()
    }

    pub(super) fn ask_what_is_due(&mut self) -> Result<(), Diagnostic> {
        self.ask_before_leaving()?;
        if self.leaving.is_none() {
            self.ask_about_recovery()?;
            self.ask_about_conflicts();
        }
        Ok(())
    }

    fn ask_about_recovery(&mut self) -> Result<(), Diagnostic> {
        let (Some(unsaved), session) = (&self.autosave.found, &mut self.state.session) else { return Ok(()) };
        let question = format!("Recover the unsaved edits to {}?", session.document().location.title());
        let detail = "Topple stopped before they were saved. Your files stay as they are until you save.";
        let Answer::Button(answer) = dialog::ask(&self.context, &question, detail, ["Recover", "Discard"]) else {
            return Ok(());
        };
        if answer == 0 {
            let recovered = unsaved.applied_to(session.document())?;
            session.edit("recovery", |document| *document = recovered);
        }
        self.autosave.found = None;
        Ok(())
    }

    fn ask_about_conflicts(&mut self) {
        let session = &mut self.state.session;
        let names: Vec<_> = session.conflicts().iter().filter_map(|path| path.file_name()?.to_str()).collect();
        if session.conflicts().is_empty() {
            return;
        }
        let question = format!("Another program has changed {}", names.join(", "));
        let detail = "You have unsaved edits there too. If you load theirs, Undo brings yours back. \
                      If you keep yours, the next save replaces theirs.";
        if let Answer::Button(answer) = dialog::ask(&self.context, &question, detail, ["Load theirs", "Keep mine"]) {
            let news = session.reload(Some([Side::Disk, Side::Editor][answer]));
            news.into_iter().for_each(|news| self.notices.tell(news));
        }
    }
}
