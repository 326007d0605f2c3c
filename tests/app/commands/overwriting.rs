//! No command destroys a file that is not its own, and none leaves half a result.

use crate::support::cli::{Folder, assert_mentions};
use crate::support::needs::has_adapter;
use crate::support::{glb, yard};

/// The command must name the file, and change nothing anywhere.
#[track_caller]
fn assert_is_refused(folder: &Folder, line: &str, file: &str) {
    let before = folder.files("");
    assert_mentions(&folder.refusal(line)["file"], file);
    assert!(folder.files("") == before, "`{line}` changed something");
}

#[test]
fn an_export_never_replaces_the_artist_s_model() {
    let folder = yard::folder();
    folder.write("hut.glb", glb::cubes(&[[0.0; 3]], "Stone"));
    folder.json("import hut.glb -o hut.ron");
    assert_is_refused(&folder, "export hut.ron -o .", "hut.glb");
    folder.json("import hut.glb -o yard/buildings/hut.ron");
    assert_is_refused(&folder, "export yard -o yard/models", "hut.glb");
    assert_is_refused(&folder, "export yard -o yard/new/../models", "hut.glb");
    folder.json("export yard -o yard/exported");
}

#[test]
fn an_export_never_replaces_an_exported_model_that_a_project_now_reads() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    folder.write("art/Wall.glb", &folder.files("game")["wall.glb"]);
    folder.json("import art/Wall.glb -o art/wall.ron");
    assert_is_refused(&folder, "export art/wall.ron -o art", "wall.glb");

    folder.json("new other --from five-walls");
    folder.json("import game/wall.glb -o other/buildings/copy.ron");
    assert_is_refused(&folder, "export yard -o other/models", "wall.glb");
}

#[test]
fn an_export_never_replaces_a_stranger_s_file() {
    let strangers: [(&str, &[u8]); 5] = [
        ("scene.ron", b"(resources: {}, entities: {})"),
        ("scene.ron", br#"Scene(project: "city", buildings: ["town hall"])"#),
        ("wall.tuning.ron", b"Tuning(pitch: 440.0)"),
        ("wall.topple", b"notes"),
        ("wall.glb", &glb::cubes(&[[0.0; 3]], "Stone")),
    ];
    for (name, content) in strangers {
        let folder = yard::folder();
        folder.write(&format!("game/{name}"), content);
        assert_is_refused(&folder, "export yard -o game", name);
    }
}

#[test]
fn an_export_replaces_the_first_release_s_even_if_it_was_edited_by_hand() {
    let folder = Folder::empty();
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/1");
    for (name, bytes) in folder.files(fixtures.to_str().unwrap()) {
        folder.write(&name, bytes);
    }
    folder.replace("exported/gate.tuning.ron", "version: 1,", "version: 1, oops");
    let as_notepad_saves = format!("\u{FEFF}// Mine.\n{}", folder.read("exported/scene.ron")).replace('\n', "\r\n");
    folder.write("exported/scene.ron", as_notepad_saves.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.json("export project -o exported --unchecked");
    folder.json("export project -o fresh --unchecked");
    assert!(folder.files("exported") == folder.files("fresh"));
}

#[test]
fn an_output_replaces_a_file_of_its_own_kind_and_no_other() {
    let folder = yard::folder();
    folder.json("run yard --seconds 0.1 --capture run.capture");
    let mut commands = vec![
        ("run yard --seconds 0.1 --capture", "a.capture"),
        ("test yard --junit", "a.xml"),
        ("replay run.capture --trace", "a.json"),
        ("replay run.capture --csv", "a.csv"),
    ];
    if has_adapter() {
        commands.push(("render yard --size 32x32 --quality low -o", "a.png"));
        commands.push(("render yard --size 32x32 --quality low --time 0.1 -o", "a.gif"));
    }
    for (command, own) in &commands {
        folder.write(own, "name,price\nbrick,2");
        assert_is_refused(&folder, &format!("{command} {own}"), own);
        // Scripts make an empty file to get a name that is free.
        folder.write(own, "");
        folder.json(&format!("{command} {own}"));
        folder.json(&format!("{command} {own}"));
    }
    for (command, own) in &commands[..4] {
        let others = commands.iter().map(|&(_, file)| file).filter(|file| file != own);
        for other in others.chain([yard::PROJECT, yard::WALL, "yard/buildings/new.ron"]) {
            assert_is_refused(&folder, &format!("{command} {other}"), other);
        }
    }
}

#[test]
fn a_render_replaces_neither_a_texture_nor_one_frame_of_another_kind() {
    let folder = yard::folder();
    folder.write("art/cube.obj", glb::cube_as_obj());
    folder.write("art/cube.mtl", "newmtl stone\nmap_Kd maps/stone.png");
    folder.write("art/maps/stone.png", glb::png(2));
    folder.json("import art/cube.obj -o art/cube.ron");
    folder.json("import art/cube.obj -o yard/buildings/cube.ron");
    assert_is_refused(&folder, "render art/cube.ron -o art/maps/stone.png", "stone.png");
    assert_is_refused(&folder, "render five-walls -o yard/models/maps/stone.png", "stone.png");
    folder.write("film/02.png", "notes");
    assert_is_refused(&folder, "render yard --time 0.2 -o film/##.png", "02.png");
}

#[test]
fn names_that_windows_reserves_are_refused_and_a_project_that_has_one_still_works() {
    let folder = yard::folder();
    folder.write("hut.glb", glb::cubes(&[[0.0; 3]], "Stone"));
    folder.write("prn.glb", glb::cubes(&[[0.0; 3]], "Stone"));
    for (line, name) in [
        ("new aux", "aux"),
        ("new deep/CON/town", "CON"),
        ("import hut.glb -o yard/buildings/aux.ron", "aux.ron"),
        ("import hut.glb -o yard/buildings/what?.ron", "what?.ron"),
        ("import prn.glb -o yard/buildings/hut.ron", "prn.glb"),
        ("export yard -o nul", "nul"),
        ("export yard -o game.", "game."),
        ("run yard --capture com1.capture", "com1.capture"),
    ] {
        assert_is_refused(&folder, line, name);
    }
    assert!(!folder.path("deep").exists());
    if cfg!(unix) {
        folder.write("yard/buildings/aux.ron", folder.read(yard::WALL));
        assert_mentions(&folder.json("export yard -o game")["warnings"], "Windows reserves the name `aux`");
    }
}

#[test]
fn an_import_takes_a_name_in_another_letter_case_for_the_same_file() {
    let folder = yard::folder();
    folder.write("hut.glb", glb::cubes(&[[0.0; 3]], "Stone"));
    assert_is_refused(&folder, "import hut.glb -o yard/buildings/WALL.ron", ".ron");
    folder.write("yard/models/HUT.glb", glb::cubes(&[[1.0; 3]], "Wood"));
    assert_is_refused(&folder, "import hut.glb -o yard/buildings/hut.ron", ".glb");
}

/// A limit on the size of files stands in for a full disk. A program that does not ignore its signal is killed by it.
#[cfg(unix)]
mod on_a_full_disk {
    use super::*;
    use crate::support::cli::Outcome;

    fn with_room_for(folder: &Folder, blocks: u32, line: &str) -> Outcome {
        folder.shell(&format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$TOPPLE\" {line}"))
    }

    #[test]
    fn every_old_output_survives() {
        let folder = yard::folder();
        folder.json("run yard --seconds 1 --capture long.capture");
        folder.json("run yard --seconds 0.1 --capture a.capture");
        folder.json("replay a.capture --trace a.json --csv a.csv");
        folder.json("test yard --junit a.xml");
        folder.json("export yard -o game");
        folder.replace(yard::WALL, "cell: 0.5", "cell: 0.25");
        folder.replace(yard::SHOT, "time: 0.4", "time: 0.3");
        let before = folder.files("");
        for (blocks, line) in [
            (4, "run yard --capture a.capture"),
            (4, "replay long.capture --trace a.json"),
            (4, "replay long.capture --csv a.csv"),
            (0, "test yard --junit a.xml"),
            (4, "export yard -o game"),
            (4, "export yard -o new/game"),
        ] {
            assert!(with_room_for(&folder, blocks, line).exits(2).stderr.contains("cannot be written"));
            assert!(folder.files("") == before && !folder.path("new").exists(), "{line}");
        }
    }

    #[test]
    fn new_and_import_leave_nothing_and_can_be_tried_again() {
        let folder = Folder::empty();
        with_room_for(&folder, 0, "new deep/town").exits(2);
        assert!(!folder.path("deep").exists());
        assert_eq!(folder.shell("ulimit -c 0; ulimit -f 0; exec \"$TOPPLE\" new deep/town").status, None);
        folder.json("new deep/town");
        assert!(folder.files("deep").keys().all(|name| !name.contains(".topple")));

        folder.write("cube.obj", glb::cube_as_obj() + &"# padding\n".repeat(500));
        folder.write("cube.mtl", "newmtl stone");
        with_room_for(&folder, 2, "import cube.obj -o deep/town/buildings/cube.ron").exits(2);
        assert!(!folder.path("deep/town/models").exists());
    }

    #[test]
    fn a_killed_export_changes_no_file_and_the_next_clears_what_it_left() {
        let folder = yard::folder();
        folder.json("export yard -o game");
        let before = folder.files("game");
        folder.replace(yard::WALL, "cell: 0.5", "cell: 0.25");
        assert_eq!(folder.shell("ulimit -c 0; ulimit -f 4; exec \"$TOPPLE\" export yard -o game").status, None);
        let killed = folder.files("game");
        assert!(killed.len() > before.len() && before.iter().all(|(name, bytes)| killed[name] == *bytes));
        folder.json("export yard -o game --unchecked");
        assert!(folder.files("game").keys().eq(before.keys()));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_report_that_cannot_be_printed_is_a_failure() {
        let folder = yard::folder();
        for line in ["check yard --json", "check yard", "completions zsh", "--help"] {
            let outcome = folder.shell(&format!("\"$TOPPLE\" {line} > /dev/full")).exits(2);
            assert!(outcome.stderr.contains("standard output: cannot be written"), "{outcome:?}");
        }
        folder.json("run yard --seconds 0.1 --capture /dev/null");
    }
}
