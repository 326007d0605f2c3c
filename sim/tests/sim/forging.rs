//! Files whose bytes have been changed, with checksums that fit. Each is refused, or is safe to use.

use crate::scenes::*;
use std::sync::Arc;
use topple_sim::capture::{Capture, Playback, Recorder, Setup};
use topple_sim::design::{Action, Layout, Rule, Scenario};
use topple_sim::draw::Mesh;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Archetype, Blast, Blueprint, Lod, RunOptions, Runner, Scene, Shot};
use xxhash_rust::xxh3::xxh3_64;

const HEADER_BYTES: usize = 12;
/// A length and a checksum.
const FRAME_BYTES: usize = 16;

/// The same file with up to four bytes of its records changed.
pub fn forged(bytes: &[u8], seed: u64) -> Vec<u8> {
    let (mut forged, mut bodies, mut next) = (bytes.to_vec(), Vec::new(), HEADER_BYTES);
    while let Some(length) = bytes[next..].first_chunk().map(|length| u64::from_le_bytes(*length) as usize) {
        bodies.extend((length > 0).then_some(next + FRAME_BYTES..next + FRAME_BYTES + length));
        next += FRAME_BYTES + length;
    }
    let places: Vec<usize> = bodies.iter().cloned().flatten().collect();
    for turn in 0..1 + seed % 4 {
        let bits = xxh3_64(&[seed, turn].map(u64::to_le_bytes).concat());
        forged[places[(bits >> 8) as usize % places.len()]] ^= 1 << (bits % 8);
    }
    for body in bodies {
        let checksum = xxh3_64(&forged[body.clone()]);
        forged[body.start - 8..body.start].copy_from_slice(&checksum.to_le_bytes());
    }
    forged
}

/// `TOPPLE_FORGERIES=100000` makes a long search of it.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TOPPLE_FORGERIES").ok().and_then(|count| count.parse().ok()).unwrap_or(1000)
}

fn shelter() -> (Scene, Scenario) {
    let mut design = building([
        block("concrete", [-0.5, 0.0, -0.2], [0.0, 0.8, 0.2]).with_layout(Layout::Grid { cell: 0.4 }),
        block("glass", [0.0, 0.0, -0.01], [0.5, 0.8, 0.01]),
        block("brick", [-0.5, 0.8, -0.2], [0.5, 1.0, 0.2]).with_layout(Layout::Grid { cell: 0.3 }),
        block("stone", [0.6, 0.0, 0.0], [1.1, 0.5, 0.25]).with_layout(Layout::VOXELS),
    ]);
    design.support = vec![Rule::Upward, Rule::Margin { margin: 1.32 }, Rule::Stress];
    let mut scenario = Scenario::default();
    let mut blast = Blast::new(at(0.7, 0.3, 0.3));
    blast.radius = 0.4;
    scenario.actions =
        vec![Action::new(0.0, Shot::new(at(-0.2, 0.5, 1.0), at(-0.2, 0.5, 0.0))), Action::new(0.1, blast)];
    (Scene::of("shelter", Blueprint::new(baked(&design))), scenario)
}

/// Tries each forgery, and checks that a fair share of them got past the reader, and that a fair share did not.
fn try_all(bytes: &[u8], is_read: impl Fn(&[u8]) -> bool) {
    let outcome = |seed| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| is_read(&forged(bytes, seed)))).ok();
    let outcomes: Vec<(u64, Option<bool>)> = seeds().map(|seed| (seed, outcome(seed))).collect();
    let with = |wanted| outcomes.iter().filter(|(_, found)| *found == wanted).map(|(seed, _)| seed).collect::<Vec<_>>();
    assert!(with(None).is_empty(), "these seeds panic: {:?}", with(None));
    assert!([true, false].into_iter().all(|is_read| with(Some(is_read)).len() > outcomes.len() / 20));
}

#[test]
fn a_forged_archetype_is_refused_or_can_be_drawn_and_knocked_down() {
    let (scene, scenario) = shelter();
    try_all(&scene.buildings[&"shelter".into()].archetype.to_bytes(), |bytes| {
        let Ok(archetype) = Archetype::from_bytes(bytes) else { return false };
        Lod::ALL.into_iter().for_each(|lod| drop(Mesh::intact(&archetype, lod)));
        let (scene, mut world) = (Scene::of("shelter", Blueprint::new(archetype)), PhysicsWorld::new());
        let Ok(mut runner) = Runner::new(&mut world, &scene, &scenario, RunOptions::default()) else { return false };
        (0..30).for_each(|_| runner.step(&mut world));
        true
    });
}

#[test]
fn a_forged_capture_is_refused_or_can_be_played_and_run_again() {
    let (mut scene, scenario) = shelter();
    scene.scenarios.insert("it".into(), scenario.clone());
    let mut yard = Yard::playing(&scene, Some("it"));
    let mut recorder = Recorder::with_setup(Vec::new(), "shelter", Setup::new(&scene, &scenario, 0)).unwrap();
    (0..20).for_each(|_| recorder.record(yard.step().destruction()).unwrap());
    try_all(&recorder.finish().unwrap(), |bytes| {
        let Ok(capture) = Capture::from_bytes(bytes).map(Arc::new) else { return false };
        let mut playback = Playback::new(capture.clone());
        while playback.step() {
            for building in playback.runner().destruction().buildings() {
                assert_eq!(building.pieces().count(), building.piece_count());
            }
        }
        capture.rerun(|_| {});
        true
    });
}
