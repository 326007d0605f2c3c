//! The editor on desktops that differ: hidden, on a Mac, with no file dialogs, and in other scripts.

use crate::support::driver::Driver;
use crate::support::{glb, yard};
use egui::os::OperatingSystem;
use egui::{Key, Modifiers, ViewportCommand, ViewportEvent};
use topple::editor::state::{Action, Command, Tab};
use topple::editor::{Question, Reply};

#[test]
fn closing_a_minimised_window_brings_it_up_to_ask() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    assert!(!editor.tick_hidden(vec![ViewportEvent::Close]).contains(&ViewportCommand::CancelClose));
    editor.type_number("Margin", 2.0);
    let commands = editor.tick_hidden(vec![ViewportEvent::Close]);
    assert!(commands.contains(&ViewportCommand::CancelClose) && commands.contains(&ViewportCommand::Minimized(false)));
    editor.settle();
    assert!(editor.shows("Save the changes to yard?"));
}

#[test]
fn work_is_autosaved_while_hidden_and_when_the_system_ends_the_program() {
    let folder = yard::folder();
    let mut editor = Driver::open_with_autosaves(folder.path("yard"), folder.path("autosave"));
    let is_kept = |words| folder.files("autosave").values().any(|bytes| String::from_utf8_lossy(bytes).contains(words));
    editor.apply(Command::NewBuilding);
    editor.tick_hidden(Vec::new());
    assert!(is_kept("untitled"));

    editor.apply(Action::Rename(topple::project::document::Item::Building("untitled".into()), "shed".into()));
    eframe::App::on_exit(editor.harness.state_mut());
    assert!(is_kept("shed"));
}

#[test]
fn a_mac_deletes_with_backspace_and_leaves_cmd_h_to_the_system() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.harness.ctx.set_os(OperatingSystem::Windows);
    editor.press(Modifiers::NONE, Key::Backspace);
    assert_eq!(editor.placed().len(), 1);
    editor.harness.ctx.set_os(OperatingSystem::Mac);
    editor.press(Modifiers::NONE, Key::Backspace);
    assert!(editor.placed().is_empty());

    editor.press(Modifiers::COMMAND, Key::H);
    assert_ne!(editor.state().view.tab, Some(Tab::History));
    editor.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(editor.state().view.tab, Some(Tab::History));
}

#[test]
fn with_no_file_dialog_it_says_why_and_takes_a_typed_path() {
    let folder = yard::folder();
    folder.write("my hut.glb", glb::cubes(&[[0.0; 3]], "Stone"));
    folder.json("new other --from five-walls");
    let mut editor = Driver::open(folder.path("yard"));
    let ask = |editor: &mut Driver, question, key| {
        editor.reply(question, Reply::NoDialog);
        editor.press(Modifiers::COMMAND, key);
        assert!(editor.shows("neither an XDG portal nor zenity"));
    };
    let enter = |editor: &mut Driver, path: &str| {
        editor.type_into("Path", path);
        editor.press(Modifiers::NONE, Key::Enter);
    };

    ask(&mut editor, Question::ExportTo, Key::E);
    enter(&mut editor, "game");
    editor.await_jobs();
    assert!(folder.path("yard/game/wall.topple").exists());

    ask(&mut editor, Question::Open, Key::O);
    enter(&mut editor, "../othr");
    assert!(editor.shows("there is no such file"));
    enter(&mut editor, "../other");
    assert!(editor.shows("other project"));

    ask(&mut editor, Question::ImportModel, Key::I);
    enter(&mut editor, &format!(" \"{}\"", folder.path("my hut.glb").display()));
    editor.wait_until("the model is read", |editor| editor.shows("Import as"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_desktop_with_no_portal_and_no_zenity_is_told_from_a_cancelled_dialog() {
    use std::os::unix::fs::PermissionsExt;
    const EXPECTED: &str = "TOPPLE_TEST_REPLY";
    if let Ok(expected) = std::env::var(EXPECTED) {
        return assert_eq!(format!("{:?}", topple::editor::native_dialogs(Question::Open, None)), expected);
    }
    let folder = yard::folder();
    folder.write("cancelling/zenity", "#!/bin/sh\nexit 1\n");
    std::fs::set_permissions(folder.path("cancelling/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    for (programs, expected) in [("empty", "NoDialog"), ("cancelling", "Cancelled")] {
        let mut test = std::process::Command::new(std::env::current_exe().unwrap());
        test.arg("a_desktop_with_no_portal").env(EXPECTED, expected).env("PATH", folder.path(programs));
        test.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", folder.path("no-bus").display()));
        let printed = String::from_utf8(test.output().unwrap().stdout).unwrap();
        assert!(printed.contains("1 passed"), "{printed}");
    }
}

#[test]
fn a_capture_opens_from_the_command_line_whatever_its_name() {
    let folder = yard::folder();
    for name in ["run.capture", "session.bin"] {
        folder.json(&format!("run yard --scenario shot --seconds 0.5 --capture {name}"));
        let editor = Driver::open(folder.path(name));
        assert!(editor.shows("Capture of yard shot") && editor.building().name().as_str() == "wall");
    }
    folder.write("bad.capture", "notes");
    assert!(folder.topple("bad.capture").exits(2).stderr.contains("this is not a Topple capture"));
}

/// The harness panics at a character that no font has, so drawing the names is most of the check.
#[test]
fn names_in_chinese_japanese_and_korean_are_drawn() {
    let system = egui_system_font_provider::SystemFontProvider::new();
    let request = egui::epaint::text::FallbackRequest { cluster: "家", family: &egui::FontFamily::Proportional };
    if egui::epaint::text::FontProvider::font_for(&system, &request).is_none() {
        return crate::support::needs::skip("it needs a font with Chinese, Japanese and Korean");
    }
    let (folder, names) = (yard::folder(), ["仓库", "おてら", "한옥"]);
    for name in names {
        folder.write(&format!("yard/buildings/{name}.ron"), folder.read(yard::WALL));
    }
    let editor = Driver::open(folder.path("yard"));
    for name in names {
        assert!(editor.shows(name));
        assert!(editor.harness.ctx.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::proportional(13.0), name)));
    }
}
