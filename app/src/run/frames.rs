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

    /// Moves the clock by `seconds` of the wall clock, and takes in the newest frame.
    pub fn advance(&mut self, seconds: f32) -> Result<(), Invalid> {
        self.take_frame()?;
        if self.is_playing && self.editions == [self.epoch; 2] {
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

    fn take_frame(&mut self) -> Result<(), Invalid> {
        let Ok(answer) = self.worker.take() else {
            let was_alive = std::mem::take(&mut self.editions) != [0; 2];
            let crash = Invalid::new(
                FieldPath::root(),
                "it crashed, which is a bug in Topple; save, and open the project again",
            );
            return if was_alive { Err(crash) } else { Ok(()) };
        };
        match answer {
            Some(Ok(frame)) => {
                (self.epoch, self.editions[1], self.quiet_steps) = (frame.edition, frame.edition, frame.quiet_steps);
                self.first_scene = frame.first_scene;
                (self.scene, self.runner, self.effects, self.records) =
                    (frame.scene, frame.runner, frame.effects, frame.records);
            }
            Some(Err((edition, invalid))) => {
                (self.editions[1], self.is_playing) = (edition, false);
                return Err(invalid);
            }
            None => {}
        }
        Ok(())
    }

    /// Nothing has moved for a while and nothing is about to, so frames can be few.
    pub fn is_still(&self) -> bool {
        let (scenario, now) = (self.scenario(), self.runner.elapsed_secs());
        let keys = scenario.actors.iter().flat_map(|actor| &actor.path).map(|key| key.time);
        let is_more_to_come = scenario.actions.iter().map(Action::time).chain(keys).any(|time| time >= now)
            || (!scenario.expect.is_empty() && !self.runner.is_finished());
        self.quiet_steps > QUIET_STEPS && self.effects.is_clear() && !is_more_to_come && self.recording().is_none()
    }
}
