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
        ("bridge", "pier", 6.0, "c6f5fda61d513115 6a012246cebf69b2"),
        ("district", "monster", 8.0, "7afffd9a70a182ea bf3ec618c2f52b5a"),
        ("five-walls", "volley", 10.0, "ba31c13146b0766f 2c4f1bdd4d71d5f8"),
        ("house", "demolition", 6.0, "85dcb9ac4b6d222d 1b88d7c90651a931"),
        ("house", "three-shots", 8.0, "327b0de8c4cb2478 25ccbe2211f420dd"),
        ("office", "topple", 8.0, "968f5f24133ca590 8e5c4c553e9d2461"),
        ("steel-frame", "fold", 6.0, "29b6a158512dff27 c4585ea6a4497927"),
        ("town-block", "blasts", 6.0, "5be7575a8735f3aa 95d566e2a26ece6f"),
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
            "82999dc437b08630 4c1ec1d8a34fe531",
            "9311b3d71cc9c6d1 5f3503cdc4002a87",
            "4e29ddfeb4e6d0ca c18e747c5990f727",
            "2c3baf0813aa9759 4c99dc67c3b9ee3b"
        ]
    );
}
