//! The one place where actions change the state.

use super::dialogs::Question;
use super::{Editor, Leaving};
use crate::document::{Document, Location};
use crate::paths::folder_of;
use crate::state::{Action, Command, Selection, Sheet, Tab, refused};
use std::path::PathBuf;
use topple_sim::text::Diagnostic;

impl Editor {
    pub fn apply(&mut self, action: Action) -> Result<(), Diagnostic> {
        let state = &mut self.state;
        match action {
            Action::Command(command) if command.is_enabled(state) => self.command(command)?,
            Action::Command(_) => {}
            Action::Edit(name, change) => state.session.edit(&name, change),
            Action::View(change) => change(&mut state.view),
            Action::Select(selection) => state.view.select(selection),
            Action::AbandonGesture => state.session.abandon_gesture(),
            Action::GoToEdit(count) => state.session.go_to(count),
            Action::RenameBuilding(old, new) => self.rename_building(&old, &new)?,
            Action::Reveal(diagnostic) => self.reveal(&diagnostic),
            Action::OpenElsewhere(path) => super::reveal::open_elsewhere(&path)?,
            Action::Tell(news) => self.notices.tell(news),
            Action::Fire(damage) => self.apply(Action::Act(topple_sim::design::Action::new(0.0, damage)))?,
            Action::Act(action) => {
                state.view.is_exploded = false;
                state.run.fire(action).map_err(refused)?;
            }
            Action::Run(change) => change(&mut state.run),
            Action::Timeline(name, change) => {
                state.run.edit_timeline(|timeline| timeline.edit(name, change)).map_err(refused)?
            }
            Action::SaveScenario(name) => self.save_scenario(name)?,
            Action::Lab(change) => change(&mut state.lab, &state.run),
            Action::Play(scenario) => {
                state.view.is_exploded = false;
                state.run.load(scenario).map_err(refused)?;
                state.run.is_playing = state.run.timeline.name.is_some();
            }
            Action::Open(path) => self.leave(Leaving::For(Document::open(&path)?.location))?,
            Action::OpenSample(sample) => self.leave(Leaving::For(Location::Sample(sample)))?,
        }
        Ok(())
    }

    fn command(&mut self, command: Command) -> Result<(), Diagnostic> {
        let (session, view) = (&mut self.state.session, &mut self.state.view);
        match command {
            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            Command::Frame => view.wants_framing = true,
            Command::Explode => view.is_exploded = !view.is_exploded,
            Command::BottomPanel => view.tab = view.tab.xor(Some(Tab::Timeline)),
            Command::Tool(tool) => view.tool = tool,
            Command::Overlay(overlay) => view.toggle_overlay(overlay),
            Command::History => view.tab = (view.tab != Some(Tab::History)).then_some(Tab::History),
            Command::Snap => view.tools.snaps = !view.tools.snaps,
            Command::StartPage => view.sheet = Some(Sheet::Start),
            Command::Palette => view.sheet = Some(Sheet::Palette),
            Command::Shortcuts => view.sheet = Some(Sheet::Shortcuts),
            Command::Section | Command::IsolateStorey | Command::StoreyUp | Command::StoreyDown => {
                self.look_inside(command)
            }
            Command::NewBuilding => self.new_building()?,
            Command::Duplicate => self.duplicate()?,
            Command::Delete => match view.selection {
                Selection::Timed(timed) => self.delete_from_timeline(timed)?,
                _ => self.delete(),
            },
            Command::NewProject => self.ask(Question::SaveProjectIn).map_or(Ok(()), |root| self.new_project(root))?,
            Command::Quit => self.leave(Leaving::Quit)?,
            Command::Save => drop(self.save()?),
            Command::SaveAs => drop(self.save_as()?),
            Command::Open => self.ask(Question::Open).map_or(Ok(()), |path| self.apply(Action::Open(path)))?,
            Command::Import => self.ask(Question::ImportModel).into_iter().for_each(|model| self.importer.open(model)),
            Command::Export => self.export_elsewhere(),
            Command::ExportOnSave => self.toggle_export_on_save(),
            _ => self.play_command(command)?,
        }
        Ok(())
    }

    pub(super) fn ask(&mut self, question: Question) -> Option<PathBuf> {
        let near = match &self.state.session.document().location {
            Location::Project(root) => root.canonicalize().ok(),
            Location::Building { file, .. } => folder_of(file).canonicalize().ok(),
            Location::Sample(_) => None,
        };
        (self.dialogs)(question, near.as_deref())
    }

    /// Whether it was saved, and not cancelled.
    pub(super) fn save(&mut self) -> Result<bool, Diagnostic> {
        if !self.state.session.document().has_home() {
            return self.save_as();
        }
        self.state.session.save()?;
        self.notices.tell("Saved");
        self.export_after_save();
        Ok(true)
    }

    fn save_as(&mut self) -> Result<bool, Diagnostic> {
        let Some(root) = self.ask(Question::SaveProjectIn) else { return Ok(false) };
        self.state.session.save_as(&root)?;
        let export = self.preferences.export().cloned();
        self.preferences.note_recent(&self.state.session.document().location);
        export.into_iter().for_each(|export| self.preferences.set_export(export));
        self.notices.tell(format!("Saved in {}", root.display()));
        self.export_after_save();
        Ok(true)
    }
}
