//! The commands about time: the transport, the timeline and captures.

use super::Editor;
use super::dialogs::Question;
use crate::profile::export;
use crate::run::Timed;
use crate::state::{Command, Selection, Tab, refused};
use std::path::Path;
use std::sync::Arc;
use topple_sim::Name;
use topple_sim::capture::Capture;
use topple_sim::design::{Action, Region, Scenario};
use topple_sim::math::Vec3;
use topple_sim::text::{Diagnostic, write_atomically};

/// Debris is cleared from this many metres around the buildings.
const CLEARED_MARGIN: f32 = 500.0;

impl Editor {
    pub(super) fn play_command(&mut self, command: Command) -> Result<(), Diagnostic> {
        let run = &mut self.state.run;
        match command {
            Command::PlayPause if run.is_playing => run.scrub_to(run.step()),
            Command::PlayPause => run.is_playing = true,
            Command::Step => run.scrub_to(run.step() + 1),
            Command::StepBack => run.scrub_to(run.step().saturating_sub(1)),
            Command::Reset => run.reset(),
            Command::AutoReplay => run.replays = !run.replays,
            Command::UndoTimeline => run.edit_timeline(|timeline| Ok(timeline.undo())).map_err(refused)?,
            Command::ClearTimeline => run.load(None).map_err(refused)?,
            Command::SettleDebris => run.fire(Action::Settle { time: 0.0 }).map_err(refused)?,
            Command::ClearDebris => {
                let bounds = crate::picture::bounds_of(run.destruction());
                let most = Vec3::splat(topple_sim::limits::MAX_COORDINATE_METRES);
                let [min, max] = [bounds.mins - CLEARED_MARGIN, bounds.maxs + CLEARED_MARGIN]
                    .map(|corner| corner.round().clamp(-most, most));
                run.fire(Action::Clear { time: 0.0, region: Region::Box { min, max } }).map_err(refused)?
            }
            Command::KeepCapture => self.state.lab.baseline = Some(Arc::new(self.capture())),
            Command::CloseCapture => run.watch(None),
            Command::OpenCapture => self.ask(Question::OpenCapture).map_or(Ok(()), |path| self.open_capture(&path))?,
            Command::CompareCapture => {
                let opened = self.ask(Question::OpenCapture).map(Capture::read).transpose()?;
                self.state.lab.baseline = opened.map(Arc::new).or(self.state.lab.baseline.take());
            }
            Command::SaveCapture => self.write_capture(Question::SaveCapture, |capture| capture.write(Vec::new()))?,
            Command::ExportTrace => self.write_capture(Question::SaveTrace, |capture| Ok(export::to_trace(capture)))?,
            Command::ExportTable => self.write_capture(Question::SaveTable, |capture| Ok(export::to_csv(capture)?))?,
            _ => {}
        }
        Ok(())
    }

    fn capture(&self) -> Capture {
        let (project, run) = (self.state.session.document().location.title(), &self.state.run);
        run.capture(run.timeline.name.as_ref().map_or(project.clone(), |scenario| format!("{project} {scenario}")))
    }

    fn write_capture(
        &mut self,
        question: Question,
        content: impl FnOnce(&Capture) -> std::io::Result<Vec<u8>>,
    ) -> Result<(), Diagnostic> {
        let Some(path) = self.ask(question) else { return Ok(()) };
        let capture = self.capture();
        let written = content(&capture).and_then(|bytes| write_atomically(&path, &bytes));
        written.map_err(|error| Diagnostic::new(&path, format!("cannot be written: {error}")))?;
        self.notices.tell(format!("Saved {} steps to {}", capture.steps.len(), path.display()));
        Ok(())
    }

    pub(super) fn open_capture(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.state.run.watch(Some(Arc::new(Capture::read(path)?)));
        let view = &mut self.state.view;
        (view.tab, view.selection, view.wants_framing) = (Some(Tab::Profiler), Selection::Project, true);
        Ok(())
    }

    /// Puts the timeline in the document, in place of any scenario of that name.
    pub(super) fn save_scenario(&mut self, name: Name) -> Result<(), Diagnostic> {
        let (session, run) = (&mut self.state.session, &mut self.state.run);
        let scenario = Scenario::clone(&run.timeline.scenario);
        run.latest_scene().check_scenario(&scenario).map_err(refused)?;
        let file = session.document().scenario_file(&name, scenario)?;
        session.edit(&format!("saving {name}"), |document| drop(document.scenarios.insert(name.clone(), file)));
        run.timeline.name = Some(name);
        Ok(())
    }

    pub(super) fn delete_from_timeline(&mut self, timed: Timed) -> Result<(), Diagnostic> {
        fn remove<T>(items: &mut Vec<T>, place: usize) {
            items.drain(place.min(items.len())..(place + 1).min(items.len()));
        }
        self.state.view.selection = Selection::Project;
        let change = |scenario: &mut Scenario| match timed {
            Timed::Action(place) => remove(&mut scenario.actions, place),
            Timed::Actor(place) => remove(&mut scenario.actors, place),
            Timed::Expectation(place) => remove(&mut scenario.expect, place),
        };
        self.state.run.edit_timeline(|timeline| timeline.edit("deleting", change)).map_err(refused)
    }
}
