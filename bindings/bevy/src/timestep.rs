//! Works out the steps that `bevy_rapier3d` would take, so that they can be taken one at a time.

use bevy_rapier3d::prelude::TimestepMode;

/// The steps of one run of the physics. Each tick is divided into `substeps` of rapier's steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steps {
    pub ticks: usize,
    pub substeps: usize,
    /// What `bevy_rapier3d` leaves in its integration parameters, where its controllers read it.
    pub tick_secs: f32,
    pub substep_secs: f32,
    /// How far the frame's time is ahead of the simulation's afterwards. Only the interpolated mode changes it.
    pub frame_lead_secs: f32,
    /// How long before the end of the last step things are to be drawn. Only the interpolated mode has this.
    pub display_lag_secs: Option<f32>,
}

impl Steps {
    /// The arithmetic is `bevy_rapier3d`'s, in its order, so that the game's bodies move as they would without Topple.
    pub fn new(mode: TimestepMode, frame_secs: f32, frame_lead_secs: f32) -> Self {
        let once = |tick_secs: f32, substeps: usize| Self {
            ticks: 1,
            substeps,
            tick_secs,
            substep_secs: tick_secs / substeps as f32,
            frame_lead_secs,
            display_lag_secs: None,
        };
        let mut steps = match mode {
            TimestepMode::Fixed { dt, substeps } => once(dt, substeps),
            TimestepMode::Variable { max_dt, time_scale, substeps } => {
                once((frame_secs * time_scale).min(max_dt), substeps)
            }
            TimestepMode::Interpolated { dt, time_scale, substeps } => {
                let mut steps = Self { ticks: 0, ..once(dt, substeps) };
                steps.substep_secs *= time_scale;
                steps.frame_lead_secs += frame_secs;
                while steps.frame_lead_secs > 0.0 && dt > 0.0 {
                    steps.ticks += 1;
                    steps.frame_lead_secs -= dt;
                }
                steps.display_lag_secs = Some(-steps.frame_lead_secs * time_scale);
                steps
            }
        };
        let takes_time = steps.substeps > 0 && steps.substep_secs > 0.0;
        if !takes_time {
            steps.ticks = 0;
        }
        steps
    }
}
