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
        ("bridge", "pier", 6.0, "f2a544dbd44d582c d734f5cb61d44a09"),
        ("district", "monster", 8.0, "6c0b56f9a3207956 0db9101baddcfcea"),
        ("five-walls", "volley", 10.0, "ab79bc997118ec60 33e9ce4341fa878d"),
        ("house", "demolition", 6.0, "bfc71003c1b5e85a a9f668511fca8651"),
        ("house", "three-shots", 8.0, "3a3c569c5931d35b 9ab512d492ee3c1f"),
        ("office", "topple", 8.0, "7500fa27305c7870 3ed8aedeea300836"),
        ("steel-frame", "fold", 6.0, "c42544ef5d2d9f6e 3c315e09449a0d95"),
        ("town-block", "blasts", 6.0, "9713443f284ba511 5612cf9fcfaf1846"),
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
            "763645cd53e1f1f4 8ed828a52894cb1d",
            "daf5bb0db9304201 66c4f9de62355a52",
            "fb115d12a1760f84 83e43080eecc080c",
            "f7c87b2231888a9f 6d34e5845e21daf0"
        ]
    );
}
