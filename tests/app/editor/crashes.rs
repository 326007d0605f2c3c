use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use topple::project::document::{Document, OnDisk};
use topple_sim::design::Rule;

const QUESTION: &str = "Recover the unsaved edits to yard?";

#[test]
fn unsaved_edits_are_offered_after_a_kill_until_they_are_saved_or_discarded() {
    let folder = yard::folder();
    let before = folder.files("yard");
    let open = || Driver::open_with_autosaves(folder.path("yard"), folder.path("autosave"));
    let mut editor = open();
    editor.type_number("Margin", 2.0);
    editor.press(Modifiers::COMMAND, Key::N);
    editor.wait_until("the autosave is written", Driver::is_idle);
    // Nothing is written as it is dropped, so this is what a kill leaves. So is a kill at the question.
    drop(editor);
    assert!(open().shows(QUESTION));

    let mut editor = open();
    editor.click("Recover");
    assert_eq!((editor.building().rules(), editor.placed().len()), (&[Rule::Margin { margin: 2.0 }][..], 2));
    assert!(folder.files("yard") == before);
    editor.click("Save");
    assert!(folder.read(yard::WALL).contains("margin: 2.0)], // generous"));
    drop(editor);

    let mut editor = open();
    assert!(!editor.shows(QUESTION));
    editor.press(Modifiers::COMMAND, Key::N);
    drop(editor);
    open().click("Discard");
    assert!(folder.files("autosave").is_empty());
}

#[test]
fn recovery_keeps_what_was_changed_on_disk_since_and_asks_about_a_conflict() {
    let folder = yard::folder();
    let open = || Driver::open_with_autosaves(folder.path("yard"), folder.path("autosave"));
    let mut editor = open();
    editor.type_number("Margin", 2.0);
    editor.wait_until("the autosave is written", Driver::is_idle);
    drop(editor);
    folder.replace(yard::WALL, "cell: 0.5", "cell: 1.0");
    folder.replace(yard::WALL, "margin: 10.0", "margin: 5.0");

    let mut editor = open();
    editor.choose(&["Recover", "Keep mine", "Save"]);
    assert!(["margin: 2.0", "cell: 1.0"].iter().all(|value| folder.read(yard::WALL).contains(value)));
}

#[test]
fn two_editors_on_one_project_keep_their_own_autosaves() {
    let folder = yard::folder();
    let open = || Driver::open_with_autosaves(folder.path("yard"), folder.path("autosave"));
    let mut first = open();
    first.type_number("Margin", 2.0);
    first.wait_until("the autosave is written", Driver::is_idle);
    let mut second = open();
    assert!(!second.shows(QUESTION));
    second.type_number("Margin", 3.0);
    second.press(Modifiers::COMMAND, Key::Q);
    second.click("Discard");
    drop((first, second));

    let mut editor = open();
    editor.click("Recover");
    assert_eq!(editor.building().rules(), [Rule::Margin { margin: 2.0 }]);
}

#[test]
fn the_first_release_s_autosave_is_recovered() {
    let folder = yard::folder();
    let project = r#"Project(version: 1, placed: [(building: \"brick\")], budgets: (bodies: 321))"#;
    let text = format!(r#"{{"project":"{project}","materials":null,"buildings":[],"scenarios":[]}}"#);
    // The name is the hash of the sample's.
    folder.write("autosave/9ec5689366ad95fd.json", text);
    let mut editor = Driver::open_with_autosaves("five-walls", folder.path("autosave"));
    editor.click("Recover");
    assert_eq!(editor.state().session.document().project.get().budgets.bodies, 321);
}

#[test]
fn a_save_that_fails_at_its_second_file_says_so_and_changes_none() {
    let folder = yard::folder();
    let before = folder.files("yard");
    let mut editor = Driver::open(folder.path("yard"));
    editor.type_number("Margin", 2.0);
    editor.click("yard project");
    editor.type_number("Bodies", 99.0);
    let writable = std::fs::metadata(folder.path(yard::WALL)).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    std::fs::set_permissions(folder.path(yard::WALL), read_only).unwrap();

    editor.click("Save");
    assert!(editor.shows("wall.ron: cannot save the file: it is read-only") && editor.shows("Unsaved edits"));
    assert!(folder.files("yard") == before, "{:?}", folder.files("yard").keys());
    std::fs::set_permissions(folder.path(yard::WALL), writable).unwrap();
    editor.click("Save");
    assert!(folder.read(yard::PROJECT).contains("bodies: 99") && folder.read(yard::WALL).contains("margin: 2.0"));
}

/// Each save renames the building, so any two of its three files without the third are a broken project.
fn save_for_ever(root: &Path) -> ! {
    let mut document = Document::open(root).expect("a good project");
    let mut on_disk = OnDisk::of(&document).expect("its files");
    loop {
        let old = document.buildings.keys().next().expect("a building").clone();
        let new = document.free_building_name("wall");
        let file = document.copy_of_building(&old, &new).expect("a good name");
        document.rename_building(&old, new, file);
        on_disk.save(&document).expect("a save");
        // It ends by itself, on the broken pipe, if the test that started it has gone.
        println!("saved");
    }
}

#[test]
fn a_kill_during_saving_never_leaves_a_broken_project() {
    const SAVER: &str = "TOPPLE_TEST_SAVES_IN";
    if let Some(root) = std::env::var_os(SAVER) {
        save_for_ever(Path::new(&root));
    }
    let (folder, mut cut_short) = (yard::folder(), 0);
    for round in 0..2000 {
        let mut saver = Command::new(std::env::current_exe().unwrap());
        saver.args(["a_kill_during_saving_never", "--nocapture"]).env(SAVER, folder.path("yard"));
        let mut saver = saver.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(saver.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("saved")));
        std::thread::sleep(std::time::Duration::from_micros(round * 370 % 5000));
        saver.kill().unwrap();
        saver.wait().unwrap();

        cut_short += usize::from(folder.path("yard/.topple-saving").exists());
        let document = Document::open(&folder.path("yard")).unwrap();
        assert!(document.buildings.keys().eq(document.project.get().placed.iter().map(|placed| &placed.building)));
        if cut_short == 20 {
            return;
        }
    }
    panic!("only {cut_short} kills fell within a save");
}
