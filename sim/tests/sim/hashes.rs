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
        ("bridge", "pier", 6.0, "f90cae16567a787f 3f55168497c3f80c"),
        ("district", "monster", 8.0, "ce7729e9adebf0dc f9c50a0705405507"),
        ("five-walls", "volley", 10.0, "24c469586145baa2 26e5eac85a68d7f4"),
        ("house", "demolition", 6.0, "1306905f81d48c7c 7b0ee95ac05459f8"),
        ("house", "three-shots", 8.0, "72bf5d450f4911ec 900b202fa1cc55eb"),
        ("office", "topple", 8.0, "38692f8a2a6eb354 dad311670c489cee"),
        ("steel-frame", "fold", 6.0, "29b6a158512dff27 c4585ea6a4497927"),
        ("town-block", "blasts", 6.0, "91ba4ee03d6b94a4 8592ee758635fdbd"),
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
            "addeb5034b12cefb b9e1f36920b98564",
            "29a7f64acc3ca5aa 550d19058e12f9e9",
            "146eee1d179717bc 3f88a97921788c8c",
            "d7c0809d661def73 a9200e150b6879b7"
        ]
    );
}
