//! Synthesises one sound, sample by sample, without allocating.

use super::recipe::{Excitation, MODES, Timbre};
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
    /// The pan runs from -1, left, to 1, right.
    pub pan: f32,
    /// The cut-off of the low-pass filter that stands for the air.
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
struct BandFilter {
    tuning: f32,
    state: [f32; 2],
}

impl BandFilter {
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
    excitation: Excitation,
    sample_secs: f32,
    /// The time since the voice began. It is negative during the delay.
    secs: f32,
    next_impulse_secs: f32,
    impulses: usize,
    random_state: u32,
    modes: [Mode; MODES],
    grit: BandFilter,
    grit_level: f32,
    rumble: BandFilter,
    air: f32,
    muffled: f32,
    gain: f32,
    sides: [f32; 2],
}

impl Voice {
    pub fn new(note: &Note, sample_secs: f32) -> Self {
        let (timbre, excitation) = (Timbre::of(note.material), Excitation::of(note.kind, note.size, note.seconds));
        let (right, left) = ((note.pan.clamp(-1.0, 1.0) * 0.8 + 1.0) * FRAC_PI_4).sin_cos();
        Self {
            timbre,
            excitation,
            sample_secs,
            secs: -note.delay_secs,
            next_impulse_secs: 0.0,
            impulses: 0,
            random_state: note.seed.wrapping_mul(0x9e37_79b1) | 1,
            modes: Default::default(),
            grit: BandFilter::new(timbre.grit_hz * excitation.pitch, sample_secs),
            grit_level: 0.0,
            rumble: BandFilter::new(RUMBLE_HZ * excitation.pitch.sqrt(), sample_secs),
            air: 1.0 - (-TAU * note.brightest_hz * sample_secs).exp(),
            muffled: 0.0,
            gain: note.gain,
            sides: [left, right],
        }
    }

    fn end_secs(&self) -> f32 {
        self.excitation.swell_secs + self.excitation.fade_secs + 4.0 * self.timbre.ring_secs
    }

    /// Returns about how loud the voice still is. It is zero once the voice has ended.
    pub fn loudness(&self) -> f32 {
        self.gain * (1.0 - self.secs / self.end_secs()).clamp(0.0, 1.0).powi(2)
    }

    /// Returns white noise from -1 to 1.
    fn noise(&mut self) -> f32 {
        self.random_state ^= self.random_state << 13;
        self.random_state ^= self.random_state >> 17;
        self.random_state ^= self.random_state << 5;
        self.random_state.cast_signed() as f32 / i32::MAX as f32
    }

    fn strike(&mut self, envelope: f32) {
        let (Excitation { first_impulse, impulse, impulses_per_sec, creaks, pitch, .. }, is_first) =
            (self.excitation, self.impulses == 0);
        let chance = self.noise().abs().max(1e-4);
        let strength =
            if is_first { first_impulse } else { impulse * envelope * if creaks { 1.0 } else { self.noise().abs() } };
        let turn = self.impulses % MODES;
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
        self.next_impulse_secs = self.secs + if creaks { wander } else { -chance.ln() } / impulses_per_sec;
        self.impulses += 1;
    }

    /// Returns the next sample, left and right.
    pub fn next(&mut self) -> [f32; 2] {
        self.secs += self.sample_secs;
        if self.secs < 0.0 {
            return [0.0; 2];
        }
        let Excitation { swell_secs, fade_secs, rumble, .. } = self.excitation;
        let fading = (1.0 - (self.secs - swell_secs) / fade_secs).clamp(0.0, 1.0);
        let envelope = (self.secs / swell_secs).min(1.0) * fading * fading * fading;
        if self.secs >= self.next_impulse_secs {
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
