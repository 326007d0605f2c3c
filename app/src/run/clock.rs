//! The run's part in each of the editor's frames: its clock moves, and the worker's newest answer is taken in.

use super::worker::Request;
use super::{LEAD_STEPS, QUIET_STEPS, Run};
use topple_sim::capture::FrameTimes;
use topple_sim::design::{Action, Invalid};
use topple_sim::text::FieldPath;

impl Run {
    /// Notes what drawing the step that is shown took.
    pub fn drew(&self, times: FrameTimes) {
        if self.is_playing && self.recording().is_none() {
            self.worker.ask(Request::Drew(self.destruction().steps(), times));
        }
    }

    /// Moves the clock by `seconds` of the wall clock, and takes in the newest snapshot.
    pub fn advance(&mut self, seconds: f32) -> Result<(), Invalid> {
        self.take_snapshot()?;
        let is_current = self.sent_version == self.epoch && self.answered_version == self.epoch;
        if self.is_playing && is_current && !self.is_preview {
            let end = self.recording().map_or(u64::MAX, |capture| capture.steps.len() as u64);
            let farthest = ((self.destruction().steps() + LEAD_STEPS).min(end) as f64).max(self.playhead);
            self.playhead = (self.playhead + f64::from(seconds * self.speed / self.runner.step_secs())).min(farthest);
            self.is_playing = self.destruction().steps() < end;
            self.worker.ask(Request::GoTo { step: self.step(), is_playing: true });
        }
        let lag = self.lag_secs();
        self.runner.destruction_mut().set_display_lag(lag);
        Ok(())
    }

    fn take_snapshot(&mut self) -> Result<(), Invalid> {
        let Ok(answer) = self.worker.take() else {
            let was_alive = self.sent_version != 0;
            self.sent_version = 0;
            self.answered_version = 0;
            let crash = Invalid::new(
                FieldPath::root(),
                "it crashed, which is a bug in Topple; save, and open the project again",
            );
            return if was_alive { Err(crash) } else { Ok(()) };
        };
        match answer {
            Some(Ok(snapshot)) => {
                self.epoch = snapshot.version;
                self.answered_version = snapshot.version;
                self.quiet_steps = snapshot.quiet_steps;
                self.is_preview = snapshot.is_preview;
                self.first_scene = snapshot.first_scene;
                self.scene = snapshot.scene;
                self.runner = snapshot.runner;
                self.effects = snapshot.effects;
                self.records = snapshot.records;
                self.gpu_error = snapshot.gpu_error;
            }
            Some(Err((version, invalid))) => {
                self.answered_version = version;
                self.is_playing = false;
                return Err(invalid);
            }
            None => {}
        }
        Ok(())
    }

    /// Returns whether nothing has moved for a while and nothing is about to, so that frames can be few.
    pub fn is_still(&self) -> bool {
        let (scenario, now) = (self.scenario(), self.runner.elapsed_secs());
        let keys = scenario.actors.iter().flat_map(|actor| &actor.path).map(|key| key.time);
        let is_more_to_come = scenario.actions.iter().map(Action::time).chain(keys).any(|time| time >= now)
            || (!scenario.expect.is_empty() && !self.runner.is_finished());
        self.quiet_steps > QUIET_STEPS && self.effects.is_clear() && !is_more_to_come && self.recording().is_none()
    }
}
