//! Copies and pastes, within a project or between two.

use super::Editor;
use crate::disk::Additions;
use crate::editor::tools::Tool;
use crate::import;
use crate::project::document::Item;
use crate::project::edits::Clipping;
use std::path::Path;
use topple_sim::text::Diagnostic;

impl Editor {
    pub(super) fn copy(&mut self) -> Result<(), Diagnostic> {
        let session = &self.state.session;
        match Clipping::of(session.document(), session.history().selection()) {
            Some(clipping) => self.context.copy_text(clipping.to_text()?),
            None => self.notices.tell("Every project has that material already"),
        }
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<(), Diagnostic> {
        let target = match (self.state.selected(), self.state.focus()) {
            (selected, Some(focus)) if selected.building().is_none() => Item::Building(focus.name.clone()),
            (selected, _) => selected.clone(),
        };
        self.paste_into(Clipping::from_text(text)?, target)?;
        self.state.view.tool = if self.state.selected().building().is_some() { Tool::Select } else { Tool::Arrange };
        Ok(())
    }

    /// Selects what is new. A project that has no folder yet gets its copies of files when it is saved.
    pub(super) fn paste_into(&mut self, clipping: Clipping, target: Item) -> Result<(), Diagnostic> {
        let (session, mut additions) = (&mut self.state.session, Additions::default());
        let (mut document, root) = (session.document().clone(), session.document().location.own_folder());
        let adopt = |file: &Path, folder: Option<&Path>| match (root, folder) {
            (Some(root), Some(folder)) => import::adopt(file, root, folder, &mut additions),
            (Some(root), None) => import::adopt_texture(file, root, &mut additions),
            (None, _) => Ok(file.to_owned()),
        };
        let new: Vec<Item> = clipping.paste(&mut document, &target, adopt)?;
        additions.keep();
        session.edit("pasting", |current| *current = document);
        self.state.select_all(new);
        Ok(())
    }
}
