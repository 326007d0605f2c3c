//! The one place where actions change the state.

use super::choosing::Purpose;
use super::playing::is_capture;
use super::{Editor, Leaving};
use crate::editor::state::{Action, Command, Inside, Sheet, State, Tab, refused};
use crate::project::document::{Document, History, Item, ItemId, Location, Timeline};
use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;
use std::path::Path;
use std::sync::Arc;
use topple_sim::design::Action as ScenarioAction;
use topple_sim::text::Diagnostic;

/// Puts all of the items in the set, or takes them out if they are all there.
fn toggle(set: &mut BTreeSet<ItemId>, items: BTreeSet<ItemId>) {
    *set = if items.is_subset(set) { &*set - &items } else { &*set | &items };
}

impl Editor {
    pub fn apply(&mut self, action: Action) -> Result<(), Diagnostic> {
        let materials = self.state.session.document().materials.clone();
        let applied = self.carry_out(action);
        self.keep_tool_materials(materials.get());
        self.state.run.follow(&self.state.session.timeline().scenario);
        applied
    }

    fn carry_out(&mut self, action: Action) -> Result<(), Diagnostic> {
        let state = &mut self.state;
        match action {
            Action::Command(command) if command.is_enabled(state) => self.command(command)?,
            Action::Command(_) => {}
            Action::Edit(edit) => state.session.edit(&edit.name, |document| edit.apply_to(document)),
            Action::EditTimeline(edit) => {
                let change = |timeline: &mut Timeline| timeline.edit(|scenario| edit.apply_to(scenario));
                state.session.edit_timeline(&edit.name, change).map_err(refused)?
            }
            Action::View(change) => state.view.apply(change),
            Action::Select(item) => state.select(item),
            Action::SelectAll(items) => state.select_all(items),
            Action::Focus(placement) => state.focus_on(placement),
            Action::AbandonGesture => state.session.change_history(History::abandon_gesture),
            Action::GoToEdit(count) => state.session.change_history(|history| history.go_to(count)),
            Action::Rename(item, name) => self.rename(item, &name)?,
            Action::Regroup { items, building, group } => self.regroup(items, building.as_ref(), group)?,
            Action::Paste(text) => self.paste(&text)?,
            Action::ChooseTexture(material, kind) => self.choose_path(Purpose::Texture { material, kind })?,
            Action::Reveal(diagnostic) => self.reveal(&diagnostic),
            Action::OpenElsewhere(path) => std::path::absolute(&path)
                .and_then(open::that_detached)
                .map_err(|error| Diagnostic::new(&path, format!("it cannot be opened: {error}")))?,
            Action::Tell(news) => self.notices.tell(news),
            Action::Fire(action) => self.fire(action)?,
            Action::ScrubTo(step) => state.run.scrub_to(step),
            Action::SetSpeed(speed) => state.run.speed = speed,
            Action::SaveScenario(name) => self.save_scenario(name)?,
            Action::StartTrial(kind) => {
                state.trials.start(kind, state.run.latest_scene(), state.session.timeline().scenario.clone())
            }
            Action::CancelTrial(kind) => state.trials.cancel(kind),
            Action::SetSeeds(seeds) => state.trials.seeds = seeds,
            Action::SetVaried(varied) => state.trials.varied = varied,
            Action::SetTunesForAll(is_on) => state.trials.tunes_for_all = is_on,
            Action::Play(scenario) => self.play(scenario.as_ref()),
            Action::Open(path) => self.open(&path)?,
            Action::OpenSample(sample) => self.leave(Leaving::For(Location::Sample(sample)))?,
        }
        Ok(())
    }

    #[deny(clippy::wildcard_enum_match_arm, reason = "a new command must say what it does")]
    fn command(&mut self, command: Command) -> Result<(), Diagnostic> {
        let State { session, view, run, .. } = &mut self.state;
        let selected = |is_wanted: fn(&Item) -> bool| {
            let wanted = session.history().selection().filter(move |item| is_wanted(item));
            wanted.filter_map(|item| session.history().id_of(item))
        };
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
            Command::Section if matches!(view.inside, Some(Inside::Section { .. })) => view.inside = None,
            Command::Section => view.inside = Some(Inside::Section { axis: 2, share: 0.6 }),
            Command::IsolateStorey if matches!(view.inside, Some(Inside::Storey(_))) => view.inside = None,
            Command::IsolateStorey => view.inside = Some(Inside::Storey(0)),
            Command::StoreyUp => self.change_storey(1),
            Command::StoreyDown => self.change_storey(-1),
            Command::NewBuilding => self.new_building()?,
            Command::NewMaterial => self.new_material(),
            Command::NewBox => self.new_box(),
            Command::AddScenery => self.choose_path(Purpose::AddScenery)?,
            Command::Copy => self.copy()?,
            Command::Cut => self.copy().and_then(|()| self.delete())?,
            // The text comes back as an event.
            Command::Paste => self.context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Command::Rename => view.renaming = selected(|_| true).next(),
            Command::Group => self.group()?,
            Command::Hide => toggle(&mut view.hidden, selected(Item::can_hide).collect()),
            Command::Lock => toggle(&mut view.locked, selected(|_| true).collect()),
            Command::ShowAll => view.hidden.clear(),
            Command::FrontView => view.camera.look_square_on(0.0, 0.0),
            Command::SideView => view.camera.look_square_on(FRAC_PI_2, 0.0),
            Command::TopView => view.camera.look_square_on(0.0, FRAC_PI_2),
            Command::Duplicate => self.duplicate()?,
            Command::Delete => self.delete()?,
            Command::NewProject => self.choose_path(Purpose::NewProject)?,
            Command::Quit => self.leave(Leaving::Quit)?,
            Command::Save if session.document().has_home() => _ = self.save_in_place()?,
            Command::Save | Command::SaveAs => self.choose_path(Purpose::SaveAs { then: None })?,
            Command::Reload => session.reload_all(),
            Command::Open => self.choose_path(Purpose::Open)?,
            Command::Import => self.choose_path(Purpose::Import)?,
            Command::Export => self.choose_path(Purpose::Export { on_save: self.exports_on_save() })?,
            Command::ExportOnSave => self.toggle_export_on_save()?,
            Command::ExportGlb => self.toggle_glb(),
            Command::PlayPause if run.is_playing => run.scrub_to(run.step()),
            Command::PlayPause => run.is_playing = true,
            Command::Step => run.scrub_to(run.step() + 1),
            Command::StepBack => run.scrub_to(run.step().saturating_sub(1)),
            Command::Reset => run.reset(),
            Command::AutoReplay => run.replays = !run.replays,
            Command::ClearTimeline => self.play(None),
            Command::SettleDebris => self.fire(ScenarioAction::Settle { time: 0.0 })?,
            Command::ClearDebris => self.clear_debris()?,
            Command::KeepCapture => self.state.view.baseline = Some(Arc::new(self.capture())),
            Command::CloseCapture => run.watch(None),
            Command::OpenCapture => self.choose_path(Purpose::OpenCapture)?,
            Command::CompareCapture => self.choose_path(Purpose::CompareCapture)?,
            Command::SaveCapture => self.choose_path(Purpose::SaveCapture)?,
            Command::ExportTrace => self.choose_path(Purpose::ExportTrace)?,
            Command::ExportTable => self.choose_path(Purpose::ExportTable)?,
        }
        Ok(())
    }

    /// Makes one undo entry of all the edits that `work` makes.
    pub(super) fn as_one_edit(
        &mut self,
        name: String,
        work: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let outer = self.state.session.joint_name.clone();
        self.state.session.joint_name.get_or_insert(name);
        let outcome = work(self);
        self.state.session.joint_name = outer;
        outcome
    }

    /// Works from the last item to the first, and finds each by its id, since the work may renumber them.
    pub(super) fn for_each(
        &mut self,
        mut items: Vec<Item>,
        mut work: impl FnMut(&mut Self, Item) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        items.sort();
        let ids: Vec<_> = items.iter().rev().filter_map(|item| self.state.session.history().id_of(item)).collect();
        ids.into_iter()
            .try_for_each(|id| self.state.session.history().item(id).cloned().map_or(Ok(()), |item| work(self, item)))
    }

    /// Moves the isolated storey up or down, within those that the building has.
    fn change_storey(&mut self, by: isize) {
        let top = self.state.focus().map_or(0, |focus| focus.levels().len() - 1);
        if let Some(Inside::Storey(level)) = &mut self.state.view.inside {
            *level = (*level).min(top).saturating_add_signed(by).min(top);
        }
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
        let (export, has_glb) = (self.preferences.export().cloned(), self.preferences.exports_glb());
        self.preferences.note_recent(&self.state.session.document().location);
        self.preferences.set_exports_glb(has_glb);
        if let Some(export) = export {
            self.preferences.set_export(export);
        }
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
