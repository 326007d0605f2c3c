//! MagicaVoxel files: made here, and from the model collection.

use crate::support::cli::{Folder, assert_at, assert_mentions, assert_near, list, number};
use crate::support::needs::shared_model;
use crate::support::vox::{Vox, numbers};
use serde_json::Value;

fn bar() -> Vox {
    Vox::default().model([6, 2, 4], |_| 1)
}

#[test]
fn a_scene_is_placed_and_turned_with_y_up_and_without_what_is_hidden() {
    let folder = Folder::empty();
    // The rotation 17 is a quarter turn about z. The two bars that are seen overlap.
    let scene = bar()
        .transform([0, 9, -1], &[], &[["_t", "10 0 2"], ["_r", "17"]])
        .group(9, &[2, 3, 4, 5])
        .transform([2, 7, 0], &[], &[["_t", "4 0 0"]])
        .transform([3, 7, 0], &[], &[])
        .transform([4, 7, 1], &[], &[["_t", "50 0 0"]])
        .transform([5, 7, 0], &[["_hidden", "1"]], &[["_t", "0 50 0"]])
        .shape(7, 0)
        .hidden_layer(1);
    folder.write("scene.vox", scene.bytes());
    let report = folder.json("import scene.vox -o scene.ron");
    assert_eq!(report["voxels"], 96);
    assert_at(&report["min"], [9.0, 0.0, -7.0]);
    assert_at(&report["max"], [11.0, 4.0, 3.0]);
    assert_near(&report["volume"], 80.0 / 64.0, 1e-5);
    assert_near(&folder.json("import scene.vox -o tall.ron --height 4")["volume"], 80.0, 1e-3);
}

#[test]
fn the_palette_s_glass_is_glass_and_a_project_gets_the_file() {
    let folder = Folder::empty();
    let wall = Vox::default().model([8, 1, 8], |[x, _, z]| 1 + i32::from((2..6).contains(&x) && (2..6).contains(&z)));
    folder.write("wall.vox", wall.palette().bytes());
    folder.json("new town");
    folder.json("import wall.vox -o town/buildings/wall.ron");
    let text = folder.read("town/buildings/wall.ron");
    assert!(text.contains(r##""#0000ff glass": "glass""##) && text.contains("../models/wall.vox"), "{text}");
    folder.write("wall.vox", "");
    assert_at(&folder.json("check town/buildings/wall.ron")["buildings"][0]["max"], [1.0, 2.0, 0.0]);
}

#[test]
fn damaged_and_vast_files_are_refused_by_their_cause() {
    let placed = |frame: [&str; 2]| bar().transform([0, 1, 0], &[], &[frame]).shape(1, 0).bytes();
    let far = bar().group(0, &[1, 2]).shape(1, 0).transform([2, 1, 0], &[], &[["_t", "9999 9999 9999"]]);
    let doubling = (0..40).fold(bar(), |file, id| file.group(id, &[id + 1, id + 1])).shape(40, 0);
    let size = |side| Vox::default().record("SIZE", &[numbers(&[side; 3])]);
    for (bytes, cause) in [
        (b"solid cube".to_vec(), "not a MagicaVoxel file"),
        (bar().bytes()[..60].to_vec(), "MAIN record at byte 8"),
        (size(10_000).bytes(), "10000 by 10000 by 10000"),
        (size(9).record("XYZI", &[numbers(&[i32::MAX])]).bytes(), "XYZI record at byte 44"),
        (bar().record("nGRP", &[numbers(&[0, 0, i32::MAX])]).bytes(), "nGRP record"),
        (Vox::default().bytes(), "no solid in it"),
        (placed(["_r", "3"]), "the rotation `3`"),
        (placed(["_r", "5"]), "the rotation `5`"),
        (placed(["_t", "1 2"]), "three whole numbers"),
        (far.bytes(), "the limit is"),
        (doubling.bytes(), "objects"),
        (bar().group(0, &[0]).bytes(), "contains itself"),
        (bar().shape(0, 3).bytes(), "model 3"),
    ] {
        let folder = Folder::empty();
        folder.write("bad.vox", bytes);
        assert_mentions(&folder.topple("import bad.vox -o bad.ron --json").exits(2).json()["error"], cause);
        assert!(!folder.path("bad.ron").exists());
    }
}

fn import(folder: &Folder, file: &str, flags: &str) -> Option<Value> {
    let model = shared_model(file)?;
    let arguments = ["import", model.to_str().expect("a UTF-8 path"), "-o", "model.ron", "--json"];
    Some(folder.topple_with(&arguments.into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>()).exits(0).json())
}

#[test]
fn every_file_matches_the_manifest() {
    let Some(manifest) = shared_model("MANIFEST.tsv") else { return };
    let manifest = std::fs::read_to_string(manifest).unwrap();
    let mut rows = manifest.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let [path, visible, unique, size] = ["path", "vox_placed_visible", "vox_unique_cells", "vox_size"]
        .map(|name| header.iter().position(|&title| title == name).unwrap());
    let files: Vec<_> = rows.filter(|row| row[path].ends_with(".vox")).collect();
    assert!(files.len() >= 8);
    for row in files {
        let report = import(&Folder::empty(), row[path], "").unwrap();
        assert_eq!(report["voxels"].to_string(), row[visible], "{}", row[path]);
        let [x, y, z] = [0, 1, 2].map(|axis| number(&report["max"][axis]) - number(&report["min"][axis]));
        // The manifest's cells and size include what is hidden: the study's snowflake, which lies outside it.
        let (hidden, farther) = if row[path].ends_with("study.vox") { (21.0, 24.0) } else { (0.0, 0.0) };
        assert_eq!(format!("{x} x {} x {y}", z + farther), row[size], "{}", row[path]);
        assert_near(&report["volume"], (row[unique].parse::<f64>().unwrap() - hidden) / 64.0, 0.01);
    }
}

/// A building or wall under `vox/mmmm`, with its real height.
type Mini = (&'static str, f64);

/// A folder with the building exported, and the highest and lowest corners of the building.
fn exported((file, height): Mini) -> Option<(Folder, [[f64; 3]; 2])> {
    let folder = Folder::empty();
    import(&folder, &format!("vox/mmmm/{file}.vox"), &format!("--height {height}"))?;
    folder.json("export model.ron -o . --unchecked");
    let building = folder.json("check model.topple")["buildings"][0].take();
    assert!(building["unsupported"] == 0 && number(&building["chunks"]) < 3_000.0, "{building}");
    Some((folder, ["min", "max"].map(|corner| [0, 1, 2].map(|axis| number(&building[corner][axis])))))
}

fn stands_and_takes_a_shot(mini: Mini) {
    let Some((folder, [min, max])) = exported(mini) else { return };
    let (x, y, z) = (min[0] * 0.6 + max[0] * 0.4, max[1] * 0.4, max[2] + 1.0);
    let shot = format!("Shot(time: 60.0, from: ({x:?}, {y:?}, {z:?}), toward: ({x:?}, {y:?}, 0.0), speed: 30.0)");
    let stood = "Standing(time: 60.0, at_least: 1.0)";
    folder.write("shot.ron", format!("Scenario(seconds: 63.0, actions: [{shot}], expect: [{stood}])"));
    let run = folder.json("run model.topple --scenario shot.ron");
    assert!((0.9..1.0).contains(&number(&run["standing"])) && list(&run["violations"]).is_empty(), "{run}");
}

fn falls_and_comes_to_rest(mini: Mini) {
    let Some((folder, _)) = exported(mini) else { return };
    let fifth = format!("Box(min: (-99.0, -1.0, -99.0), max: (99.0, {:?}, 99.0))", mini.1 / 5.0);
    folder.write("fell.ron", format!("Scenario(seconds: 60.0, actions: [Remove(time: 0.0, region: {fifth})])"));
    let run = folder.json("run model.topple --scenario fell.ron");
    assert!(
        number(&run["standing"]) < 0.1 && run["moving_at_end"] == 0 && list(&run["violations"]).is_empty(),
        "{run}"
    );
}

macro_rules! minis {
    ($($name:ident: $height:expr;)*) => {$(
        mod $name {
            #[test]
            fn stands_and_takes_a_shot() {
                super::stands_and_takes_a_shot((stringify!($name), $height));
            }

            #[test]
            #[ignore = "a whole collapse takes seconds"]
            fn falls_and_comes_to_rest() {
                super::falls_and_comes_to_rest((stringify!($name), $height));
            }
        }
    )*};
}

minis! {
    obj_house1: 7.0;
    obj_store07: 6.0;
    obj_story01: 4.0;
    obj_wall: 3.0;
}
