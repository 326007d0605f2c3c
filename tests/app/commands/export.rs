#[expect(dead_code, reason = "the example's `main` is not called")]
#[path = "../../../sim/examples/play_scene.rs"]
mod play_scene;

use crate::support::cli::{Folder, assert_mentions};
use crate::support::yard;

#[test]
fn an_export_is_three_files_a_building_and_a_scene_with_the_same_bytes_each_time() {
    let folder = yard::folder();
    folder.write("yard/buildings/mur d'été v1.2.ron", folder.read(yard::WALL).replace("layout: Grid(cell: 0.5)", ""));
    folder.json("export yard -o first");
    folder.json("export yard -o deep/second");
    let files = folder.files("first");
    let of = |name| ["glb", "topple", "tuning.ron"].map(|ending| format!("{name}.{ending}"));
    assert!(
        files.keys().eq(of("mur d'été v1.2").iter().chain(&["scene.ron".into()]).chain(&of("wall"))),
        "{:?}",
        files.keys()
    );
    assert!(files == folder.files("deep/second"));
    assert_eq!(folder.json("check first/scene.ron")["buildings"], folder.json("check yard")["buildings"]);
}

#[test]
fn an_export_checks_and_runs_as_its_project_does() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    let hash = folder.hash("yard --scenario shot");
    assert_eq!(folder.hash("game/scene.ron --scenario shot"), hash);
    assert_eq!(folder.hash(&format!("game/wall.topple --scenario {}", yard::SHOT)), hash);
    assert_eq!(folder.json("check game/wall.topple"), folder.json("check yard"));
    assert_eq!(folder.json("test game/scene.ron")["passed"], 2);
}

#[test]
fn an_edited_tuning_file_is_used_and_checked() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    folder.replace("game/wall.tuning.ron", "break_speed: 8.0", "break_speed: 900.0");
    folder.replace("game/wall.tuning.ron", "damage_speed: 4.0", "damage_speed: 800.0");
    for path in ["game/scene.ron", "game/wall.topple"] {
        let report = folder.topple(&format!("run {path} --scenario {} --json", yard::SHOT)).exits(1).json();
        assert_eq!(report["bonds_broken"], 0, "{path}");
    }

    folder.replace("game/wall.tuning.ron", "friction", "fiction");
    let error = folder.refusal("check game/scene.ron");
    assert_mentions(&error["file"], "wall.tuning.ron");
    assert_mentions(&error["help"], "`friction`");
}

#[test]
fn a_cut_off_archetype_is_refused() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    folder.write("game/wall.topple", &folder.files("game")["wall.topple"][..200]);
    assert_mentions(&folder.refusal("run game/scene.ron")["file"], "wall.topple");
}

#[test]
fn an_export_is_refused_where_the_project_would_read_it_as_a_design() {
    let folder = yard::folder();
    let before = folder.files("yard");
    for place in ["yard/buildings", "yard/scenarios"] {
        folder.refusal(&format!("export yard -o {place}"));
    }
    assert!(folder.files("yard") == before);
}

#[test]
fn a_game_with_its_own_world_reaches_the_hash_of_topple_run() {
    let folder = Folder::empty();
    folder.json("export house -o game");
    let hash = play_scene::play(&folder.path("game/scene.ron"), "demolition").unwrap();
    assert_eq!(hash.to_string(), folder.hash("house --scenario demolition"));
}
