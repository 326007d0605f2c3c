//! The one place where actions change the state.

use super::choosing::Purpose;
use super::playing::is_capture;
use super::{Editor, Leaving};
use crate::document::{Document, History, Location};
use crate::state::{Action, Command, Selection, Sheet, Tab, refused};
use std::path::Path;
use topple_sim::text::Diagnostic;

impl Editor {
    pub fn apply(&mut self, action: Action) -> Result<(), Diagnostic> {
        let applied = self.carry_out(action);
        self.state.run.follow(&self.state.session.timeline().scenario);
        applied
    }

    fn carry_out(&mut self, action: Action) -> Result<(), Diagnostic> {
        let state = &mut self.state;
        match action {
            Action::Command(command) if command.is_enabled(state) => self.command(command)?,
            Action::Command(_) => {}
            Action::Edit(name, change) => state.session.edit(&name, change),
            Action::View(change) => change(&mut state.view),
            Action::Select(selection) => state.view.select(selection),
            Action::AbandonGesture => state.session.change_history(History::abandon_gesture),
            Action::GoToEdit(count) => state.session.change_history(|history| history.go_to(count)),
            Action::RenameBuilding(old, new) => self.rename_building(&old, &new)?,
            Action::Reveal(diagnostic) => self.reveal(&diagnostic),
            Action::OpenElsewhere(path) => std::path::absolute(&path)
                .and_then(open::that_detached)
                .map_err(|error| Diagnostic::new(&path, format!("it cannot be opened: {error}")))?,
            Action::Tell(news) => self.notices.tell(news),
            Action::Fire(damage) => self.fire(topple_sim::design::Action::new(0.0, damage))?,
            Action::Act(action) => self.fire(action)?,
            Action::Run(change) => change(&mut state.run),
            Action::Timeline(name, change) => {
                state.session.edit_timeline(name, |timeline| timeline.edit(change)).map_err(refused)?
            }
            Action::SaveScenario(name) => self.save_scenario(name)?,
            Action::StartTrial(kind) => {
                state.trials.start(kind, state.run.latest_scene(), state.session.timeline().scenario.clone())
            }
            Action::CancelTrial(kind) => state.trials.cancel(kind),
            Action::SetSeeds(seeds) => state.trials.seeds = seeds,
            Action::SetVaried(varied) => state.trials.varied = varied,
            Action::Play(scenario) => self.play(scenario.as_ref()),
            Action::Open(path) => self.open(&path)?,
            Action::OpenSample(sample) => self.leave(Leaving::For(Location::Sample(sample)))?,
        }
        Ok(())
    }

    fn command(&mut self, command: Command) -> Result<(), Diagnostic> {
        let (session, view) = (&mut self.state.session, &mut self.state.view);
        match command {
            Command::Undo => session.change_history(History::undo),
            Command::Redo => session.change_history(History::redo),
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
            Command::NewProject => self.choose_path(Purpose::NewProject)?,
            Command::Quit => self.leave(Leaving::Quit)?,
            Command::Save if session.document().has_home() => _ = self.save_in_place()?,
            Command::Save | Command::SaveAs => self.choose_path(Purpose::SaveAs { then: None })?,
            Command::Reload => session.reload_all(),
            Command::Open => self.choose_path(Purpose::Open)?,
            Command::Import => self.choose_path(Purpose::Import)?,
            Command::Export => self.choose_path(Purpose::Export { on_save: self.exports_on_save() })?,
            Command::ExportOnSave => self.toggle_export_on_save()?,
            _ => self.play_command(command)?,
        }
        Ok(())
    }

    pub(super) fn open(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if is_capture(path) {
            return self.open_capture(path);
        }
        self.leave(Leaving::For(Document::open(path)?.location))
    }

    /// Returns whether it saved. It does not if the user must first settle a conflict.
    pub(super) fn save_in_place(&mut self) -> Result<bool, Diagnostic> {
        // A drive that sends no events may have changes that have not been merged yet.
        self.state.session.reload(None);
        self.show_reload_news();
        if !self.state.session.conflicts().is_empty() {
            self.notices.warn("Nothing was saved. Choose between the two values, and save again");
            return Ok(false);
        }
        self.state.session.save()?;
        self.after_save("Saved");
        Ok(true)
    }

    pub(super) fn save_as(&mut self, root: &Path) -> Result<(), Diagnostic> {
        self.state.session.save_as(root)?;
        let export = self.preferences.export().cloned();
        self.preferences.note_recent(&self.state.session.document().location);
        export.into_iter().for_each(|export| self.preferences.set_export(export));
        self.after_save(&format!("Saved in {}", root.display()));
        Ok(())
    }

    fn after_save(&mut self, news: &str) {
        if self.state.session.has_unsaved_timeline() {
            self.notices.tell(format!("{news}, without the timeline. Save as scenario puts that in the project"));
        } else {
            self.notices.tell(news);
        }
        self.export_after_save();
    }
}
