//! The commands about time: the transport, the timeline and captures.

use super::Editor;
use super::dialogs::CAPTURE_ENDING;
use crate::analysis::profile::export;
use crate::disk::{Kind, Output};
use crate::editor::state::{Tab, refused};
use crate::project::document::{Timeline, inputs_near};
use std::path::Path;
use std::sync::Arc;
use topple_sim::Name;
use topple_sim::capture::Capture;
use topple_sim::design::{Action, Region, Scenario};
use topple_sim::math::Vec3;
use topple_sim::text::Diagnostic;

/// Debris is cleared from this many metres around the buildings.
const CLEARED_MARGIN: f32 = 500.0;

/// A game may give its captures any name.
pub fn is_capture(path: &Path) -> bool {
    let is_named_so = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(CAPTURE_ENDING));
    path.is_file() && (is_named_so || Kind::of(path).is_ok_and(|kind| kind == Some(Kind::Capture)))
}

impl Editor {
    pub(super) fn clear_debris(&mut self) -> Result<(), Diagnostic> {
        let bounds = crate::picture::bounds_of(self.state.run.destruction());
        let most = Vec3::splat(topple_sim::limits::MAX_COORDINATE_METRES);
        let [min, max] = [bounds.mins - CLEARED_MARGIN, bounds.maxs + CLEARED_MARGIN]
            .map(|corner| corner.round().clamp(-most, most));
        self.fire(Action::Clear { time: 0.0, region: Region::Box { min, max } })
    }

    /// Starts again with a copy of a scenario on the timeline, or with an empty one.
    pub(super) fn play(&mut self, scenario: Option<&Name>) {
        let session = &mut self.state.session;
        let loaded = Timeline::of(session.document(), scenario);
        if session.has_unsaved_timeline() {
            let edit = scenario.map_or("clearing the timeline".into(), |name| format!("loading {name}"));
            session.edit_work(&edit, |work| work.timeline = loaded);
            self.notices.tell("Undo brings back what was on the timeline");
        } else {
            session.change_history(|history| history.amend_timeline(|timeline| *timeline = loaded));
        }
        self.state.view.is_exploded = false;
        self.state.run.load(session.timeline().scenario.clone());
        self.state.run.is_playing = session.timeline().name.is_some();
    }

    /// Puts an action at the playhead, and plays on. The actions that were to come after it are dropped.
    pub(super) fn fire(&mut self, action: Action) -> Result<(), Diagnostic> {
        let (session, run) = (&mut self.state.session, &mut self.state.run);
        run.check_can_fire().map_err(refused)?;
        session.end_gesture();
        session.edit_timeline("firing", |timeline| timeline.branch(run.step(), action)).map_err(refused)?;
        run.fire(session.timeline().scenario.clone());
        self.state.view.is_exploded = false;
        Ok(())
    }

    pub(super) fn record_viewer(&mut self) {
        let (session, run, eye) = (&mut self.state.session, &mut self.state.run, self.state.view.camera.eye());
        if self.state.view.camera_is_viewer && run.offer_viewer(eye) {
            session
                .change_history(|history| history.amend_timeline(|timeline| timeline.record_viewer(run.step(), eye)));
            run.follow_unannounced(&session.timeline().scenario);
        }
    }

    pub(super) fn capture(&self) -> Capture {
        let session = &self.state.session;
        let project = session.document().location.title();
        let title = session.timeline().name.as_ref().map_or(project.clone(), |name| format!("{project} {name}"));
        self.state.run.capture(title)
    }

    pub(super) fn save_capture(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.write_capture(path, Kind::Capture, |capture| capture.write(Vec::new()))
    }

    pub(super) fn export_trace(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.write_capture(path, Kind::Trace, |capture| Ok(export::to_trace(capture)))
    }

    pub(super) fn export_table(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.write_capture(path, Kind::Table, |capture| Ok(export::to_csv(capture)?))
    }

    fn write_capture(
        &mut self,
        path: &Path,
        kind: Kind,
        content: impl FnOnce(&Capture) -> std::io::Result<Vec<u8>>,
    ) -> Result<(), Diagnostic> {
        let output = Output::new(path, kind, &inputs_near(path, &self.state.session.inputs()))?;
        let capture = self.capture();
        output.write(&content(&capture).map_err(|error| output.unwritable(&error))?)?;
        self.notices.tell(format!("Saved {} steps to {}", capture.steps.len(), path.display()));
        Ok(())
    }

    pub(super) fn open_capture(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.show_capture(Capture::read(path)?);
        Ok(())
    }

    pub(super) fn show_capture(&mut self, capture: Capture) {
        self.state.run.watch(Some(Arc::new(capture)));
        self.state.session.select(&[]);
        let view = &mut self.state.view;
        view.tab = Some(Tab::Profiler);
        view.wants_framing = true;
    }

    pub(super) fn compare_with_capture(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.state.view.baseline = Some(Arc::new(Capture::read(path)?));
        Ok(())
    }

    /// Puts the timeline in the document, in place of any scenario of that name.
    pub(super) fn save_scenario(&mut self, name: Name) -> Result<(), Diagnostic> {
        let session = &mut self.state.session;
        let scenario = Scenario::clone(&session.timeline().scenario);
        self.state.run.latest_scene().check_scenario(&scenario).map_err(refused)?;
        let file = session.document().scenario_file(&name, scenario)?;
        session.edit_work(&format!("saving {name}"), |work| {
            work.document.scenarios.insert(name.clone(), file);
            work.timeline.name = Some(name);
        });
        Ok(())
    }
}
