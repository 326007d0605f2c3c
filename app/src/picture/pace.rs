//! Decides whether to draw a frame, and how finely. It reads the clock, and never touches the simulation.

use super::settings::Preset;
use std::time::Duration;
use topple_render::Quality;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fineness {
    pub quality: Quality,
    /// The share of the viewport's width and height that is drawn.
    pub scale: f32,
}

impl From<Quality> for Fineness {
    fn from(quality: Quality) -> Self {
        Self { quality, scale: 1.0 }
    }
}

const LADDER: [Fineness; 5] = [
    Fineness { quality: Quality::High, scale: 1.0 },
    Fineness { quality: Quality::Medium, scale: 1.0 },
    Fineness { quality: Quality::Low, scale: 1.0 },
    Fineness { quality: Quality::Low, scale: 0.7 },
    Fineness { quality: Quality::Low, scale: 0.5 },
];

pub struct Pace {
    /// Where on the ladder a changing picture is drawn.
    rung: usize,
    slow_frames: u32,
    quick_frames: u32,
    last_time: Duration,
    /// What is on screen, and when it last changed.
    shown: Option<(u64, Fineness)>,
    changed_at_secs: f64,
    is_timing: bool,
}

impl Pace {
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

    /// How to draw the picture that has this fingerprint. Nothing if what is on screen will do.
    pub fn plan(&mut self, fingerprint: u64, preset: Preset, now_secs: f64) -> Option<Fineness> {
        let has_changed = self.shown.is_none_or(|(shown, _)| shown != fingerprint);
        self.is_timing = has_changed && preset == Preset::Automatic;
        if has_changed {
            self.changed_at_secs = now_secs;
        }
        let fineness = match preset.quality() {
            Some(quality) => quality.into(),
            None if has_changed => LADDER[self.rung],
            None if now_secs - self.changed_at_secs < STILL_SECS => return None,
            None => self.finest(),
        };
        (self.shown.replace((fingerprint, fineness)) != self.shown).then_some(fineness)
    }

    fn finest(&self) -> Fineness {
        LADDER[usize::from(self.last_time > STALL).min(self.rung)]
    }

    /// Whether a finer frame is due once the picture has been still for [`STILL_SECS`].
    pub fn wants_another_look(&self, preset: Preset) -> bool {
        preset == Preset::Automatic && self.shown.is_some_and(|(_, fineness)| fineness != self.finest())
    }

    /// Tells it how long the frame that it planned took.
    pub fn took(&mut self, time: Duration) {
        if !self.is_timing {
            return;
        }
        // The wait for stillness begins when the frame is done, or slow frames would each seem a pause.
        self.changed_at_secs += time.as_secs_f64();
        self.last_time = time;
        self.slow_frames = if time > BUDGET { self.slow_frames + 1 } else { 0 };
        self.quick_frames = if time * RUNG_COST < BUDGET { self.quick_frames + 1 } else { 0 };
        if self.slow_frames >= SLOW_FRAMES_TO_FALL {
            (self.rung, self.slow_frames) = ((self.rung + 1).min(LADDER.len() - 1), 0);
        } else if self.quick_frames >= QUICK_FRAMES_TO_RISE {
            (self.rung, self.quick_frames) = (self.rung.saturating_sub(1), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws changing frames on a machine that takes `finest_millis` for the top rung, and half that for each next.
    fn play(pace: &mut Pace, frames: std::ops::Range<u64>, finest_millis: u64) -> Vec<usize> {
        let draw = |frame| {
            let fineness = pace.plan(frame, Preset::Automatic, 0.0).expect("a changed picture is drawn");
            let rung = LADDER.iter().position(|&rung| rung == fineness).expect("a rung");
            pace.took(Duration::from_millis(finest_millis >> rung));
            rung
        };
        frames.map(draw).collect()
    }

    #[test]
    fn slow_frames_lower_it_until_they_fit_and_quick_ones_raise_it() {
        let mut pace = Pace::new(false);
        assert_eq!(play(&mut pace, 0..50, 10), [0; 50]);
        assert_eq!(play(&mut pace, 50..51, 900), [0], "one hitch changes nothing");
        assert_eq!(play(&mut pace, 51..53, 10), [0; 2]);
        assert_eq!(play(&mut pace, 53..200, 300)[6..], [3; 141], "it settles, and does not hunt");
        assert_eq!(play(&mut pace, 200..400, 10).last(), Some(&0));
    }

    #[test]
    fn a_still_picture_is_drawn_finely_once() {
        let mut pace = Pace::new(true);
        assert_eq!(pace.plan(7, Preset::Automatic, 1.0), Some(Quality::Low.into()));
        assert!(pace.wants_another_look(Preset::Automatic));
        assert_eq!(pace.plan(7, Preset::Automatic, 1.1), None);
        assert_eq!(pace.plan(7, Preset::Automatic, 1.4), Some(Quality::High.into()));
        assert_eq!(pace.plan(7, Preset::Automatic, 9.0), None);
        assert!(!pace.wants_another_look(Preset::Automatic));
    }

    #[test]
    fn a_preset_is_kept_however_slow() {
        let mut pace = Pace::new(true);
        for frame in 0..10 {
            assert_eq!(pace.plan(frame, Preset::Medium, 0.0), Some(Quality::Medium.into()));
            pace.took(Duration::from_secs(1));
        }
        assert_eq!(pace.plan(9, Preset::Medium, 5.0), None);
        assert_eq!(pace.plan(9, Preset::High, 5.0), Some(Quality::High.into()));
    }
}
