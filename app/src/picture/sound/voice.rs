//! Synthesises one sound, sample by sample, without allocating.

use super::recipe::{Gesture, MODES, Timbre};
use std::f32::consts::{FRAC_PI_4, PI, TAU};
use topple_sim::design::Pattern;
use topple_sim::effects::CueKind;

const RUMBLE_HZ: f32 = 75.0;
const GRIT_SECS: f32 = 0.014;
/// No filter is tuned above this share of the sample rate.
const HIGHEST: f32 = 0.42;
/// Added to what decays, which would otherwise reach numbers so small that processors slow down.
const FLOOR: f32 = 1e-15;

/// A sound to be played.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub kind: CueKind,
    pub material: Pattern,
    /// The width of the pieces, in metres.
    pub size: f32,
    /// How long a groan has.
    pub seconds: f32,
    pub gain: f32,
    /// From -1, left, to 1.
    pub pan: f32,
    /// The air takes away what is higher.
    pub brightest_hz: f32,
    pub delay_secs: f32,
    pub seed: u32,
}

/// A sine wave that dies away, as a point that spirals inwards.
#[derive(Clone, Copy, Default)]
struct Mode {
    at: [f32; 2],
    turn: [f32; 2],
}

impl Mode {
    fn next(&mut self) -> f32 {
        let ([x, y], [cos, sin]) = (self.at, self.turn);
        self.at = [x * cos - y * sin + FLOOR, x * sin + y * cos];
        y
    }
}

/// A state-variable filter, which passes a band of noise at about the same loudness wherever it is tuned.
#[derive(Clone, Copy)]
struct Band {
    tuning: f32,
    state: [f32; 2],
}

impl Band {
    fn new(hz: f32, sample_secs: f32) -> Self {
        Self { tuning: (PI * (hz * sample_secs).min(HIGHEST)).tan(), state: [0.0; 2] }
    }

    /// Returns what is in the band, and what is under it.
    fn next(&mut self, noise: f32) -> (f32, f32) {
        let (g, [first, second]) = (self.tuning, self.state);
        let band = (first + g * (noise - second)) / (1.0 + g * (g + 1.0));
        let low = second + g * band;
        self.state = [2.0 * band - first, 2.0 * low - second];
        (band / g.sqrt(), low / g.sqrt())
    }
}

#[derive(Clone, Copy)]
pub struct Voice {
    timbre: Timbre,
    gesture: Gesture,
    sample_secs: f32,
    /// Negative while it waits to begin.
    secs: f32,
    next_blow_secs: f32,
    blows: usize,
    dice: u32,
    modes: [Mode; MODES],
    grit: Band,
    grit_level: f32,
    rumble: Band,
    air: f32,
    muffled: f32,
    gain: f32,
    sides: [f32; 2],
}

impl Voice {
    pub fn new(note: &Note, sample_secs: f32) -> Self {
        let (timbre, gesture) = (Timbre::of(note.material), Gesture::of(note.kind, note.size, note.seconds));
        let (right, left) = ((note.pan.clamp(-1.0, 1.0) * 0.8 + 1.0) * FRAC_PI_4).sin_cos();
        Self {
            timbre,
            gesture,
            sample_secs,
            secs: -note.delay_secs,
            next_blow_secs: 0.0,
            blows: 0,
            dice: note.seed.wrapping_mul(0x9e37_79b1) | 1,
            modes: Default::default(),
            grit: Band::new(timbre.grit_hz * gesture.pitch, sample_secs),
            grit_level: 0.0,
            rumble: Band::new(RUMBLE_HZ * gesture.pitch.sqrt(), sample_secs),
            air: 1.0 - (-TAU * note.brightest_hz * sample_secs).exp(),
            muffled: 0.0,
            gain: note.gain,
            sides: [left, right],
        }
    }

    fn end_secs(&self) -> f32 {
        self.gesture.swell_secs + self.gesture.fade_secs + 4.0 * self.timbre.ring_secs
    }

    /// How much it would be missed. Zero once it has ended.
    pub fn presence(&self) -> f32 {
        self.gain * (1.0 - self.secs / self.end_secs()).clamp(0.0, 1.0).powi(2)
    }

    /// From -1 to 1.
    fn noise(&mut self) -> f32 {
        self.dice ^= self.dice << 13;
        self.dice ^= self.dice >> 17;
        self.dice ^= self.dice << 5;
        self.dice.cast_signed() as f32 / i32::MAX as f32
    }

    fn strike(&mut self, envelope: f32) {
        let (Gesture { first_blow, blow, blows_per_sec, creaks, pitch, .. }, is_first) =
            (self.gesture, self.blows == 0);
        let chance = self.noise().abs().max(1e-4);
        let strength =
            if is_first { first_blow } else { blow * envelope * if creaks { 1.0 } else { self.noise().abs() } };
        let turn = self.blows % MODES;
        for index in (0..MODES).filter(|&index| is_first || creaks || index == turn) {
            let detuning = if creaks { 1.0 - 0.12 * self.secs / self.end_secs() } else { 1.0 + 0.22 * self.noise() };
            let (sin, cos) =
                (TAU * (self.timbre.modes_hz[index] * pitch * detuning * self.sample_secs).min(HIGHEST)).sin_cos();
            let kept = (-self.sample_secs * (1.0 + 0.3 * index as f32) / self.timbre.ring_secs).exp();
            let mode = &mut self.modes[index];
            mode.turn = [cos * kept, sin * kept];
            mode.at[0] = (mode.at[0] + strength).min(1.5);
        }
        self.grit_level = self.grit_level.max(strength * if creaks { 0.3 } else { 1.0 });
        let wander = 1.0 + 0.35 * (self.secs * 5.0).sin() + 0.1 * chance;
        self.next_blow_secs = self.secs + if creaks { wander } else { -chance.ln() } / blows_per_sec;
        self.blows += 1;
    }

    /// The next sample, left and right.
    pub fn next(&mut self) -> [f32; 2] {
        self.secs += self.sample_secs;
        if self.secs < 0.0 {
            return [0.0; 2];
        }
        let Gesture { swell_secs, fade_secs, rumble, .. } = self.gesture;
        let fading = (1.0 - (self.secs - swell_secs) / fade_secs).clamp(0.0, 1.0);
        let envelope = (self.secs / swell_secs).min(1.0) * fading * fading * fading;
        if self.secs >= self.next_blow_secs {
            self.strike(envelope);
        }
        self.grit_level = self.grit_level * (1.0 - self.sample_secs / GRIT_SECS) + FLOOR;

        let noise = self.noise();
        let ringing: f32 = self.modes.iter_mut().map(Mode::next).sum();
        let sample = 0.25 * self.timbre.ring * ringing
            + self.timbre.grit * self.grit_level * self.grit.next(noise).0
            + 0.5 * self.timbre.thud * rumble * envelope * self.rumble.next(noise).1;
        self.muffled += (sample - self.muffled) * self.air;
        // It is faded out at the very end, so that it stops without a click.
        let level = self.gain * ((self.end_secs() - self.secs) * 50.0).clamp(0.0, 1.0);
        self.sides.map(|side| side * level * self.muffled)
    }
}
