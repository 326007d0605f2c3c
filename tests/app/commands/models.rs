//! The model collection: real files, imported with no hand edits.

use crate::support::cli::{Folder, assert_near, list, number};
use crate::support::needs::shared_model;
use serde_json::Value;

/// A building or wall under `artist/`: its file, its real height, and a point of it to shoot at, as
/// shares of its height and of its width.
type Artist = (&'static str, f64, [f64; 2]);

fn import(folder: &Folder, model: &str, flags: &str) -> Option<crate::support::cli::Outcome> {
    let model = shared_model(model)?;
    let arguments = ["import", model.to_str().expect("a UTF-8 path"), "-o", "model.ron", "--json"];
    Some(folder.topple_with(&arguments.into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>()))
}

fn point(json: &Value) -> [f64; 3] {
    serde_json::from_value(json.clone()).expect("a point")
}

#[test]
fn every_mesh_matches_the_manifest() {
    let Some(manifest) = shared_model("MANIFEST.tsv") else { return };
    let manifest = std::fs::read_to_string(manifest).unwrap();
    let mut rows = manifest.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let [path, triangles, size] =
        ["path", "triangles", "bbox_size"].map(|name| header.iter().position(|&title| title == name).unwrap());
    let meshes: Vec<_> = rows.filter(|row| !row[path].ends_with(".vox")).collect();
    assert!(meshes.len() > 30);
    for row in meshes {
        let outcome = import(&Folder::empty(), row[path], "").unwrap();
        let report = outcome.exits(0).json();
        assert_eq!(report["triangles"].to_string(), row[triangles], "{}", row[path]);
        let (min, max) = (point(&report["min"]), point(&report["max"]));
        // The manifest's tool could not measure the Meshopt box, which is the same cube as the others.
        let size = if row[path].contains("BoxMeshopt") { "1 x 1 x 1" } else { row[size] };
        for (axis, size) in size.split(" x ").map(|size| size.parse::<f64>().unwrap()).enumerate() {
            // The manifest has five significant digits.
            assert!((max[axis] - min[axis] - size).abs() <= 1e-4 * size + 1e-6, "{}: {min:?} to {max:?}", row[path]);
        }
    }
}

#[test]
fn the_wall_with_openings_keeps_its_volume_and_lets_a_ball_through_its_window() {
    let folder = Folder::empty();
    let Some(outcome) = import(&folder, "blender/wall_with_openings.glb", "") else { return };
    assert_near(&outcome.exits(0).json()["volume"], 4.23, 0.0423);
    let shoot = |x: f32| {
        folder.write(
            "shot.ron",
            format!(
                "Scenario(seconds: 2.0, actions: [Shot(time: 0.0, from: ({x}, 1.6, 1.0), toward: ({x}, 1.6, 0.0))])"
            ),
        );
        folder.json("run model.ron --scenario shot.ron --pieces")
    };
    assert_eq!(shoot(1.5)["bonds_broken"], 0);
    let broken = shoot(0.0);
    assert!(list(&broken["pieces"]).len() as f64 > number(&folder.json("check model.ron")["buildings"][0]["chunks"]));
    assert_near(
        &list(&broken["pieces"]).iter().map(|piece| number(&piece["volume"])).sum::<f64>().into(),
        4.23,
        0.0423,
    );
}

#[test]
fn one_building_is_the_same_as_gltf_and_as_obj() {
    let volume = |file: &str| Some(number(&import(&Folder::empty(), file, "--height 10")?.exits(0).json()["volume"]));
    let Some(gltf) = volume("artist/kaykit-city/building_A.gltf") else { return };
    assert_near(&volume("artist/kaykit-city/building_A.obj").into(), gltf, gltf * 0.01);
}

#[test]
fn models_that_were_fractured_beforehand_keep_their_pieces() {
    let Some(outcome) = import(&Folder::empty(), "artist/fractured-jummit/cube_fragments.glb", "") else { return };
    assert_eq!(outcome.exits(0).json()["chunks"], 8);
    let Some(outcome) = import(&Folder::empty(), "artist/fractured-gdquest/DestroyedBox.glb", "") else { return };
    assert_eq!(outcome.exits(0).json()["pieces"], 6);
}

#[test]
fn chunks_that_leave_the_surface_are_reported_with_their_place() {
    let report = |file: &str| Some(import(&Folder::empty(), file, "--height 8")?.exits(0).json());
    let Some(tower) = report("artist/quaternius-village/bell_tower.glb") else { return };
    let is_mismatch = |repair: &Value| repair["kind"] == "mismatch" && repair["object"].is_string();
    assert!(list(&tower["repairs"]).iter().any(is_mismatch) && tower["warnings"].to_string().contains("least near ("));
    assert!(report("blender/wall_with_openings.glb").is_some_and(|wall| list(&wall["repairs"]).is_empty()));
}

/// A folder with the building exported, and what `check` says of it.
fn exported((file, height, _): Artist, flags: &str) -> Option<(Folder, Value)> {
    let folder = Folder::empty();
    let report = import(&folder, &format!("artist/{file}"), &format!("--height {height} {flags}"))?.exits(0).json();
    assert!(number(&report["trim"]) < 0.05, "{}", report["trim"]);
    folder.json("export model.ron -o . --unchecked");
    let building = folder.json("check model.topple")["buildings"][0].take();
    assert!(building["unsupported"] == 0 && number(&building["chunks"]) < 3_000.0, "{building}");
    Some((folder, building))
}

fn stands_and_takes_a_shot(artist: Artist) {
    let Some((folder, building)) = exported(artist, "") else { return };
    let run = folder.json("run model.topple --seconds 60");
    assert!(run["standing"] == 1.0 && run["bonds_broken"] == 0 && run["peak_bodies"] == 0, "{run}");

    // One shot can take a quarter of a pillar's section, which fails the margin rule. The chunks themselves must hold.
    let design = folder.read("model.ron");
    folder.replace("model.ron", design.lines().find(|line| line.contains("Margin(")).expect("a margin"), "");
    folder.json("export model.ron -o . --unchecked");
    let (min, max, [up, across]) = (point(&building["min"]), point(&building["max"]), artist.2);
    let (x, y, z) = (min[0] + (max[0] - min[0]) * across, max[1] * up, max[2] + 1.0);
    let shot = format!("Shot(time: 0.0, from: ({x:?}, {y:?}, {z:?}), toward: ({x:?}, {y:?}, 0.0), speed: 30.0)");
    folder.write("shot.ron", format!("Scenario(seconds: 3.0, actions: [{shot}])"));
    let run = folder.json("run model.topple --scenario shot.ron");
    assert!((0.75..1.0).contains(&number(&run["standing"])) && list(&run["violations"]).is_empty(), "{run}");
}

fn falls_and_comes_to_rest(artist: Artist, flags: &str) {
    let Some((folder, _)) = exported(artist, flags) else { return };
    let quarter = format!("Box(min: (-99.0, -1.0, -99.0), max: (99.0, {:?}, 99.0))", artist.1 / 4.0);
    folder.write("fell.ron", format!("Scenario(seconds: 60.0, actions: [Remove(time: 0.0, region: {quarter})])"));
    let run = folder.json("run model.topple --scenario fell.ron");
    assert!(
        number(&run["standing"]) < 0.1 && run["moving_at_end"] == 0 && list(&run["violations"]).is_empty(),
        "{run}"
    );
}

macro_rules! artists {
    ($($name:ident: $artist:expr;)*) => {$(
        mod $name {
            #[test]
            fn stands_and_takes_a_shot() {
                super::stands_and_takes_a_shot($artist);
            }

            #[test]
            #[ignore = "a whole collapse takes seconds"]
            fn falls_and_comes_to_rest() {
                super::falls_and_comes_to_rest($artist, "");
            }
        }
    )*};
}

const SMALL: Artist = ("kenney-city/building-small-a.glb", 7.0, [0.4, 0.5]);

artists! {
    small: super::SMALL;
    garage: ("kenney-city/building-garage.glb", 4.0, [0.4, 0.5]);
    gate: ("kenney-arena/wall-gate.glb", 4.0, [0.85, 0.5]);
    castle: ("kaykit-medieval/building_castle_blue.gltf", 24.0, [0.4, 0.5]);
    home: ("kaykit-medieval/building_home_A_blue.gltf", 7.0, [0.4, 0.5]);
    stone_bridge: ("kaykit-medieval/building_bridge_A.gltf", 6.0, [0.7, 0.5]);
    doorway: ("kaykit-dungeon/wall_doorway.glb", 4.0, [0.85, 0.5]);
    // A shot through its middle would rightly fell it, so this one clips its capital.
    pillar: ("kaykit-dungeon/pillar.obj", 4.0, [0.95, 0.8]);
    shop: ("kaykit-city/building_A.gltf", 10.0, [0.4, 0.5]);
    house: ("quaternius-village/fantasy_house_02.glb", 10.0, [0.4, 0.5]);
    bell_tower: ("quaternius-village/bell_tower.glb", 18.0, [0.4, 0.5]);
    drawbridge: ("quaternius-medieval/Bridge.glb", 6.0, [0.92, 0.5]);
    plain_house: ("dunk/weirdhouse.obj", 6.0, [0.4, 0.5]);
}

#[test]
fn a_hollowed_house_is_far_lighter_and_falls_and_comes_to_rest() {
    let Some(((_, solid), (_, hollow))) = exported(SMALL, "").zip(exported(SMALL, "--hollow 0.25")) else { return };
    assert!(
        number(&hollow["volume"]) < number(&solid["volume"]) * 0.6 && number(&hollow["storeys"]) >= 2.0,
        "{hollow}"
    );
    falls_and_comes_to_rest(SMALL, "--hollow 0.25");
}

#[test]
#[ignore = "it takes minutes"]
fn charges_bring_a_hollowed_house_s_roof_down_with_each_of_fifty_seeds() {
    let Some((folder, _)) = exported(SMALL, "--hollow 0.25") else { return };
    let charges = [-2.5, 0.0, 2.5].map(|x| format!("Blast(time: 0.5, at: ({x:?}, 1.0, 2.6), radius: 1.5, push: 9.0)"));
    folder.write("charges.ron", format!("Scenario(seconds: 6.0, actions: [{}])", charges.join(", ")));
    for seed in 0..50 {
        let run = folder.json(&format!("run model.topple --scenario charges.ron --seed {seed} --pieces"));
        let is_solid = |piece: &&Value| piece["state"] != "dust" && piece["state"] != "split";
        let roof = list(&run["pieces"]).iter().filter(is_solid).filter(|piece| point(&piece["start"])[1] > 6.0);
        let drops: Vec<f64> = roof.map(|piece| point(&piece["start"])[1] - point(&piece["end"])[1]).collect();
        let drop = drops.iter().sum::<f64>() / drops.len() as f64;
        assert!(drop >= 2.5 && list(&run["violations"]).is_empty(), "seed {seed}: {drop} m, {}", run["violations"]);
    }
}
