//! The samples' hashes, pinned so that a change which should not alter any run is seen to alter none.
//!
//! A change of behaviour renews them, in a commit of its own. A failure prints the new values.
#![cfg(feature = "enhanced-determinism")]

use crate::scenes::*;
use topple_sim::design::{Project, WhenFull};
use topple_sim::{Blast, Scene, Sweep};
use xxhash_rust::xxh3::xxh3_64;

/// The state after some seconds, and a digest of the events and causes, which the state's hash does not cover.
fn outcome(yard: &mut Yard, seconds: f32) -> String {
    yard.run(seconds);
    let causes = yard.destruction().buildings().flat_map(|building| {
        building.pieces().step_by(97).map(move |piece| building.why(piece.id)).filter(|causes| !causes.is_empty())
    });
    let story = format!("{:?} {:?}", yard.events, causes.collect::<Vec<_>>());
    format!("{} {:016x}", yard.destruction().hash(), xxh3_64(story.as_bytes()))
}

#[test]
fn the_samples_fall_as_they_did() {
    let pinned = [
        ("bridge", "pier", 6.0, "8e2ec27826170419 8638f657f6879186"),
        ("district", "monster", 8.0, "53f9d7c23d733d71 5bd50983c6ccc87f"),
        ("five-walls", "volley", 10.0, "c5e3f56004d520ce e74215c302cc4f3b"),
        ("house", "demolition", 6.0, "feb0828ba348dbde aac05ccd1daac5c2"),
        ("house", "three-shots", 8.0, "a526ea456c95242e 98255dc75ed9daf4"),
        ("office", "topple", 8.0, "99ab6222fd6adc05 52ec1ffbcc0148b7"),
        ("steel-frame", "fold", 6.0, ""),
        ("town-block", "blasts", 6.0, "3524d2cdeb2a54fe 901b9f0920730510"),
    ];
    let found = pinned.map(|(sample, scenario, seconds, _)| {
        outcome(&mut Yard::playing(&sample_scene(sample), Some(scenario)), seconds)
    });
    assert_eq!(found, pinned.map(|(.., expected)| expected));
}

#[test]
fn so_do_they_with_few_bodies_other_lifecycles_and_from_afar() {
    let run = |change: &dyn Fn(&mut Scene), distance: f32| {
        let mut scene = sample_scene("house");
        change(&mut scene);
        let mut yard = Yard::playing(&scene, Some("demolition"));
        yard.view_from(at(0.0, 2.0, distance)).run(7.0);
        yard.damage(Blast::new(at(1.0, 0.5, 1.0))).damage(topple_sim::Ray::new(at(0.0, 0.4, 9.0), at(0.0, 0.4, 0.0)));
        yard.damage(Sweep::new([at(-6.0, 0.3, 0.0), at(-6.0, 1.5, 0.0)], at(12.0, 0.0, 0.0)));
        outcome(&mut yard, 3.0)
    };
    let evicting = |scene: &mut Scene| {
        scene.project.budgets.when_full = WhenFull::Evict;
        scene.project.budgets.bodies = 80;
    };
    let walkable = |scene: &mut Scene| {
        let project: Project = from_ron("(lifecycle: (preset: Walkable, proxy_seconds: 2))").unwrap();
        scene.project.lifecycle = project.lifecycle;
        scene.project.budgets.bodies = 120;
    };
    let found = [run(&evicting, 10.0), run(&walkable, 10.0), run(&|_| {}, 120.0), run(&|_| {}, 400.0)];
    assert_eq!(
        found,
        [
            "183254d9ff502f81 1fb73b8d4f5c84b5",
            "610dbd4a4379735b 2228d7aa68a70ad0",
            "894d6225970d0bb4 e5c5b2fae4647222",
            "4aacfb6efaac06f5 493f854462fc5bf6"
        ]
    );
}
