//! Decides whether to draw a frame, and how finely. It reads the clock, and never touches the simulation.

use super::settings::Preset;
use std::time::Duration;
use topple_render::Quality;
use topple_view::{Fingerprints, FrameQuality};

/// A frame that takes longer is slow.
const BUDGET: Duration = Duration::from_millis(45);
/// About how much dearer each rung of the ladder is than the next.
const RUNG_COST: u32 = 3;
const SLOW_FRAMES_TO_FALL: u32 = 2;
const QUICK_FRAMES_TO_RISE: u32 = 30;
/// A picture that has not changed for this long is drawn once more, finely.
pub const STILL_SECS: f64 = 0.3;
/// If even hurried frames take this long, the finest would stall the editor.
const STALL: Duration = Duration::from_millis(300);

const LADDER: [FrameQuality; 5] = [
    FrameQuality { quality: Quality::High, scale: 1.0 },
    FrameQuality { quality: Quality::Medium, scale: 1.0 },
    FrameQuality { quality: Quality::Low, scale: 1.0 },
    FrameQuality { quality: Quality::Low, scale: 0.7 },
    FrameQuality { quality: Quality::Low, scale: 0.5 },
];

pub struct AdaptiveQuality {
    /// Where on the ladder a changing picture is drawn.
    rung: usize,
    slow_frames: u32,
    quick_frames: u32,
    last_time: Duration,
    /// The frame that is on screen.
    shown: Option<(Fingerprints, FrameQuality)>,
    changed_at_secs: f64,
    is_timing: bool,
}

impl AdaptiveQuality {
    pub fn new(is_software: bool) -> Self {
        let rung = if is_software { 2 } else { 0 };
        Self {
            rung,
            slow_frames: 0,
            quick_frames: 0,
            last_time: Duration::ZERO,
            shown: None,
            changed_at_secs: 0.0,
            is_timing: false,
        }
    }

    /// Returns how to draw the frame that has these fingerprints, or `None` if what is on screen will do.
    pub fn plan(&mut self, fingerprints: Fingerprints, preset: Preset, now_secs: f64) -> Option<FrameQuality> {
        let unchanged = self.shown.filter(|(shown, _)| shown.scene == fingerprints.scene);
        self.is_timing = unchanged.is_none() && preset == Preset::Automatic;
        if unchanged.is_none() {
            self.changed_at_secs = now_secs;
        }
        let quality = match (preset.quality(), unchanged) {
            (Some(quality), _) => quality.into(),
            (None, None) => LADDER[self.rung],
            // Marks are cheap to draw over the scene that is there, so aiming does not blur it.
            (None, Some((_, shown))) if now_secs - self.changed_at_secs < STILL_SECS => shown,
            (None, Some(_)) => self.finest(),
        };
        if self.shown == Some((fingerprints, quality)) {
            return None;
        }
        self.shown = Some((fingerprints, quality));
        Some(quality)
    }

    fn finest(&self) -> FrameQuality {
        LADDER[usize::from(self.last_time > STALL).min(self.rung)]
    }

    /// Returns whether a finer frame is due once the picture has been still for [`STILL_SECS`].
    pub fn wants_finer_frame(&self, preset: Preset) -> bool {
        preset == Preset::Automatic && self.shown.is_some_and(|(_, quality)| quality != self.finest())
    }

    /// Records how long the planned frame took, and moves up or down the ladder.
    pub fn record_time(&mut self, time: Duration) {
        if !self.is_timing {
            return;
        }
        // The wait for stillness begins when the frame is done, or slow frames would each seem a pause.
        self.changed_at_secs += time.as_secs_f64();
        self.last_time = time;
        self.slow_frames = if time > BUDGET { self.slow_frames + 1 } else { 0 };
        self.quick_frames = if time * RUNG_COST < BUDGET { self.quick_frames + 1 } else { 0 };
        if self.slow_frames >= SLOW_FRAMES_TO_FALL {
            self.rung = (self.rung + 1).min(LADDER.len() - 1);
            self.slow_frames = 0;
        } else if self.quick_frames >= QUICK_FRAMES_TO_RISE {
            self.rung = self.rung.saturating_sub(1);
            self.quick_frames = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame_of(scene: u64, marks: u64) -> Fingerprints {
        Fingerprints { scene, marks }
    }

    /// Draws changing frames on a machine that takes `finest_millis` for the top rung, and half that for each next.
    fn play(adaptive_quality: &mut AdaptiveQuality, frames: std::ops::Range<u64>, finest_millis: u64) -> Vec<usize> {
        let draw = |frame| {
            let quality =
                adaptive_quality.plan(frame_of(frame, 0), Preset::Automatic, 0.0).expect("a changed picture is drawn");
            let rung = LADDER.iter().position(|&rung| rung == quality).expect("a rung");
            adaptive_quality.record_time(Duration::from_millis(finest_millis >> rung));
            rung
        };
        frames.map(draw).collect()
    }

    #[test]
    fn slow_frames_lower_it_until_they_fit_and_quick_ones_raise_it() {
        let mut adaptive_quality = AdaptiveQuality::new(false);
        assert_eq!(play(&mut adaptive_quality, 0..50, 10), [0; 50]);
        assert_eq!(play(&mut adaptive_quality, 50..51, 900), [0], "one hitch changes nothing");
        assert_eq!(play(&mut adaptive_quality, 51..53, 10), [0; 2]);
        assert_eq!(play(&mut adaptive_quality, 53..200, 300)[6..], [3; 141], "it settles, and does not hunt");
        assert_eq!(play(&mut adaptive_quality, 200..400, 10).last(), Some(&0));
    }

    #[test]
    fn a_still_picture_is_drawn_finely_once() {
        let mut adaptive_quality = AdaptiveQuality::new(true);
        assert_eq!(adaptive_quality.plan(frame_of(7, 0), Preset::Automatic, 1.0), Some(Quality::Low.into()));
        assert!(adaptive_quality.wants_finer_frame(Preset::Automatic));
        assert_eq!(adaptive_quality.plan(frame_of(7, 0), Preset::Automatic, 1.1), None);
        assert_eq!(adaptive_quality.plan(frame_of(7, 0), Preset::Automatic, 1.4), Some(Quality::High.into()));
        assert_eq!(adaptive_quality.plan(frame_of(7, 0), Preset::Automatic, 9.0), None);
        assert!(!adaptive_quality.wants_finer_frame(Preset::Automatic));
        assert_eq!(
            adaptive_quality.plan(frame_of(7, 1), Preset::Automatic, 9.1),
            Some(Quality::High.into()),
            "new marks keep it fine"
        );
    }

    #[test]
    fn a_preset_is_kept_however_slow() {
        let mut adaptive_quality = AdaptiveQuality::new(true);
        for frame in 0..10 {
            assert_eq!(adaptive_quality.plan(frame_of(frame, 0), Preset::Medium, 0.0), Some(Quality::Medium.into()));
            adaptive_quality.record_time(Duration::from_secs(1));
        }
        assert_eq!(adaptive_quality.plan(frame_of(9, 0), Preset::Medium, 5.0), None);
        assert_eq!(adaptive_quality.plan(frame_of(9, 0), Preset::High, 5.0), Some(Quality::High.into()));
    }
}
