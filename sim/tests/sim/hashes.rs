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
        ("bridge", "pier", 6.0, "ff52b91c46ce1ece 8196782720e5b3d7"),
        ("district", "monster", 8.0, "9732e7c1c061cf7e b31a8a6e7fcd7ab1"),
        ("five-walls", "volley", 10.0, "3f71aed132b89512 64c4a7d7208643b3"),
        ("house", "demolition", 6.0, "2538e08cfc7c3108 999dbdfb30f1537b"),
        ("house", "three-shots", 8.0, "310ce799f0391fb6 c5ac9aeda60afca6"),
        ("office", "topple", 8.0, "62d2ac704a136f3d 9b247ac34278a74f"),
        ("steel-frame", "fold", 6.0, "52a23073ce1f7ce5 16acfa1bd0104f54"),
        ("town-block", "blasts", 6.0, "9a8d1c748c744dfe bd32224b2266a438"),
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
            "d610844726434a54 b18a8e681c382b15",
            "b5900375ccf14ad3 b58509ebddbdc3ce",
            "486531e85fea2487 e266a9be1b68bd9f",
            "4665471f1b24ff07 f0387417dfd3f123"
        ]
    );
}
