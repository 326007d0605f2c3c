use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::editor::state::{Command, Tab};
use topple::editor::tools::Tool;
use topple::project::document::Item;
use topple_sim::design::Rule;
use topple_sim::{Id, PartId};

#[test]
fn the_history_goes_back_and_forward_to_a_named_edit() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.type_number("Margin", 2.0);
    editor.click("Paint anchors");
    editor.click_at([0.25, 2.25, 0.15]);
    let look = |editor: &Driver| (editor.building().rules().to_vec(), editor.anchors());
    let painted = look(&editor);

    editor.press(Modifiers::COMMAND, Key::H);
    editor.click("As it was opened");
    assert_eq!(look(&editor), (vec![Rule::Margin { margin: 10.0 }], 8));
    editor.click("Painting anchors");
    assert_eq!(look(&editor), painted);
}

#[test]
fn the_palette_runs_what_is_typed_and_typing_is_no_shortcut() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.press(Modifiers::COMMAND, Key::K);
    editor.press(Modifiers::NONE, Key::B);
    assert_eq!(editor.state().view.tool, Tool::Fire);
    editor.type_text("anch");
    editor.press(Modifiers::NONE, Key::ArrowDown);
    editor.press(Modifiers::NONE, Key::Enter);
    assert_eq!((editor.state().view.tool, editor.state().view.sheet), (Tool::EraseAnchors, None));

    editor.press(Modifiers::COMMAND, Key::K);
    editor.type_text("tune sto");
    editor.press(Modifiers::NONE, Key::Enter);
    assert_eq!(editor.state().selected(), &Item::Material("stone".into()));
}

#[test]
fn the_sheet_lists_every_shortcut_and_no_two_are_alike() {
    let mut editor = Driver::open("five-walls");
    editor.press(Modifiers::NONE, Key::F1);
    let shortcuts = Command::with_shortcuts(editor.harness.ctx.os());
    for (index, (command, keys)) in shortcuts.iter().enumerate() {
        assert!(editor.shows(&command.label(editor.state())), "{command:?}");
        assert!(shortcuts[..index].iter().all(|(_, other)| other != keys), "{command:?}");
    }
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(!editor.shows("Cancel a drag"));
}

#[test]
fn the_start_page_opens_samples_and_recent_projects_which_are_remembered() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["History", "File", "Start page", "five-walls"]);
    assert!(editor.shows("five-walls project"));
    let remembered = editor.remembered();
    assert_eq!((remembered.last, remembered.tab), (Some("five-walls".into()), Some(Tab::History)));
    assert_eq!(remembered.recent, [folder.path("yard").canonicalize().unwrap()]);

    editor.choose(&["File", "Start page", "yard"]);
    assert!(editor.shows("yard project"));
}

#[test]
fn a_problem_leads_to_its_part() {
    let folder = yard::folder();
    let part = |name, y: f32| {
        format!(r#"(name: "{name}", shape: Box(min: (9, {y}, 0), max: (10, {}, 1)), material: "stone"),"#, y + 1.0)
    };
    folder.replace(yard::WALL, "parts: [", &format!("parts: [{}\n{}\n", part("plinth", 0.0), part("lamp", 5.0)));
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Problems");
    let row = editor.texts().into_iter().find(|text| text.contains("`lamp` has no path")).unwrap();
    editor.click(row.trim());
    assert_eq!(editor.state().selected(), &Item::Part("wall".into(), PartId::from_index(1)));
    assert!(editor.state().view.camera.target.distance([9.5, 5.5, 0.5].into()) < 0.01);
}

#[test]
fn an_idle_editor_asks_for_no_frames_even_after_a_shot() {
    let folder = yard::folder();
    let mut editor = Driver::open_with_autosaves(folder.path("yard"), folder.path("autosave"));
    editor.type_number("Margin", 8.0);
    editor.wait_until("it is idle", Driver::is_idle);
    editor.click("Ray");
    editor.click_at([0.25, 1.25, 0.15]);
    assert!(editor.state().run.is_playing && !editor.is_idle());
    editor.wait_until("it is idle again", Driver::is_idle);
}
