//! Listens to the mixer, with no device.

use super::mixer::{Mixer, VOICES};
use super::voice::Note;
use std::f32::consts::TAU;
use topple_sim::design::Pattern;
use topple_sim::effects::CueKind;

const RATE: f32 = 48_000.0;

#[derive(PartialEq)]
struct Frame {
    left: f32,
    right: f32,
}

fn note(kind: CueKind, material: Pattern) -> Note {
    Note {
        kind,
        material,
        size: 0.3,
        seconds: 1.0,
        gain: 0.3,
        pan: 0.0,
        brightest_hz: 18_000.0,
        delay_secs: 0.0,
        seed: 1,
    }
}

fn play(notes: &[Note], seconds: f32) -> Vec<Frame> {
    let (mut mixer, queue) = Mixer::new();
    notes.iter().for_each(|&note| queue.try_send(note).expect("room in the queue"));
    mixer.start_queued(1.0 / RATE);
    (0..(seconds * RATE) as usize).map(|_| mixer.next_sample()).map(|[left, right]| Frame { left, right }).collect()
}

fn energy(frames: &[Frame]) -> f32 {
    frames.iter().map(|frame| frame.left * frame.left + frame.right * frame.right).sum()
}

/// The frequency that has half the power of the first 0.2 s under it, by a Fourier transform of short windows.
fn median_hz(note: Note) -> f32 {
    const WINDOW: usize = 960;
    let frames = play(&[note], 0.2);
    let turns: Vec<(f32, f32)> = (0..WINDOW).map(|index| (TAU * index as f32 / WINDOW as f32).sin_cos()).collect();
    let power = |bin: usize, window: &[Frame]| {
        let terms = window.iter().enumerate().map(|(index, frame)| (frame.left, turns[bin * index % WINDOW]));
        let (sin, cos) =
            terms.fold((0.0, 0.0), |sum, (sample, turn)| (sum.0 + sample * turn.0, sum.1 + sample * turn.1));
        sin * sin + cos * cos
    };
    let spectrum: Vec<f32> =
        (0..WINDOW / 2).map(|bin| frames.chunks(WINDOW).map(|window| power(bin, window)).sum()).collect();
    let mut left = spectrum.iter().sum::<f32>() / 2.0;
    let bin = spectrum.iter().take_while(|&power| {
        left -= power;
        left > 0.0
    });
    bin.count() as f32 * RATE / WINDOW as f32
}

#[test]
fn concrete_thuds_wood_knocks_and_glass_rings() {
    for (kind, seed) in [CueKind::Break, CueKind::Impact].into_iter().flat_map(|kind| [(kind, 1), (kind, 2), (kind, 3)])
    {
        let [concrete, wood, glass] = [Pattern::Concrete, Pattern::Wood, Pattern::Glass]
            .map(|material| median_hz(Note { seed, ..note(kind, material) }));
        let heard = format!("{kind:?}: {concrete}, {wood} and {glass} Hz");
        assert!(concrete < 350.0 && (400.0..2000.0).contains(&wood) && glass > 3000.0, "{heard}");
    }
}

#[test]
fn large_pieces_are_deeper_and_far_ones_duller() {
    let near = note(CueKind::Break, Pattern::Glass);
    assert!(median_hz(Note { size: 3.0, ..near }) < 0.75 * median_hz(near));
    assert!(median_hz(Note { brightest_hz: 1000.0, ..near }) < median_hz(near));
}

#[test]
fn each_kind_has_its_own_shape_in_time_and_ends() {
    let share_after = |kind, seconds: f32| {
        let frames = play(&[note(kind, Pattern::Concrete)], 4.0);
        assert!(energy(&frames) > 0.5 && energy(&frames[frames.len() - 1000..]) == 0.0, "{kind:?}");
        energy(&frames[(seconds * RATE) as usize..]) / energy(&frames)
    };
    assert!(share_after(CueKind::Impact, 0.1) < 0.1);
    assert!(share_after(CueKind::Break, 0.1) > share_after(CueKind::Impact, 0.1));
    assert!(share_after(CueKind::Groan, 0.3) > 0.8, "a groan swells");
    assert!(share_after(CueKind::Collapse, 0.5) > 0.3, "a collapse rolls on");
}

#[test]
fn a_sound_on_the_right_is_louder_there() {
    let frames = play(&[Note { pan: 1.0, ..note(CueKind::Impact, Pattern::Wood) }], 0.1);
    assert!(frames.iter().all(|frame| frame.right.abs() >= 4.0 * frame.left.abs()) && energy(&frames) > 0.0);
}

#[test]
fn a_full_pool_keeps_the_loudest_and_never_clips() {
    let loud: Vec<Note> =
        (0..VOICES as u32).map(|seed| Note { seed, gain: 1.0, ..note(CueKind::Collapse, Pattern::Metal) }).collect();
    let faint = [note(CueKind::Break, Pattern::Glass); 40];
    let alone = play(&loud, 0.5);
    assert!(alone.iter().all(|frame| frame.left.abs() < 1.0) && alone.iter().any(|frame| frame.left.abs() > 0.8));
    assert!(play(&[&loud[..], &faint].concat(), 0.5) == alone, "faint notes find no voice");
    assert!(play(&[&faint[..], &loud].concat(), 0.5) == alone, "loud notes take theirs");
    assert!(play(&[&loud[1..], &faint].concat(), 0.5) != play(&loud[1..], 0.5));
}
