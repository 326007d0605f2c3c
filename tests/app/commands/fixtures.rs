//! Files that an earlier version stored.

use crate::support::cli::{Folder, assert_near};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::capture::{Capture, Playback};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{RunOptions, Runner, Save, Scene, SetPiece};

/// The west post is all that stands after the fall: 2 m³ of 5.5.
const LEFT: f64 = 2.0 / 5.5;

const VERSIONS: [&str; 2] = ["1", "2"];

fn fixture(version: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(version).join(name)
}

fn standing_gate(version: &str) -> (Runner, PhysicsWorld) {
    let (scene, mut world) =
        (Scene::read(fixture(version, "exported/scene.ron")).expect("the scene"), PhysicsWorld::new());
    (Runner::new(&mut world, &scene, &Default::default(), RunOptions::default()).expect("a valid scene"), world)
}

#[test]
fn the_project_and_its_export_open_and_pass_their_scenario() {
    for version in VERSIONS {
        for path in ["project", "exported/scene.ron"].map(|name| fixture(version, name)) {
            let arguments = ["run", path.to_str().unwrap(), "--scenario", "fall", "--json"];
            assert_near(&Folder::empty().topple_with(&arguments).exits(0).json()["standing"], LEFT, 1e-5);
        }
    }
}

#[test]
fn the_capture_plays_to_its_end() {
    for version in VERSIONS {
        let capture = Arc::new(Capture::read(fixture(version, "fall.capture")).unwrap());
        assert!(!capture.is_cut_off && capture.setup.is_some());
        let mut playback = Playback::new(capture);
        assert_eq!(std::iter::from_fn(|| playback.step().then_some(())).count(), 60);
        assert_near(&playback.runner().standing().into(), LEFT, 1e-5);
    }
}

#[test]
fn the_save_loads() {
    for version in VERSIONS {
        let (mut runner, mut world) = standing_gate(version);
        let save = Save::from_bytes(&std::fs::read(fixture(version, "ruins.save")).unwrap()).unwrap();
        runner.destruction_mut().load(&mut world, &save).unwrap();
        assert_near(&runner.standing().into(), LEFT, 1e-5);
    }
}

#[test]
fn the_set_piece_plays() {
    for version in VERSIONS {
        let ((mut runner, mut world), fall) =
            (standing_gate(version), SetPiece::read(fixture(version, "exported/fall.setpiece")).unwrap());
        let gate = runner.placed()[0];
        runner.destruction_mut().play(gate, &fall.into(), None).unwrap();
        (0..30).for_each(|_| runner.step(&mut world));
        assert_near(&runner.standing().into(), LEFT, 1e-5);
    }
}

#[test]
fn the_exported_scenery_has_its_mesh_and_its_heights() {
    let scenery = Scene::read(fixture("2", "exported/scene.ron")).unwrap().obstacles().unwrap();
    for (obstacle, [x, z], height) in [(&scenery[0], [12.0, 0.5], 0.5), (&scenery[1], [23.0, -1.0], 1.25)] {
        let (at, _) = obstacle.cast_ray([x, 9.0, z].into(), [x, -9.0, z].into()).unwrap();
        assert_near(&at.y.into(), height, 1e-4);
    }
}
