use crate::support::driver::Driver;
use crate::support::{glb, yard};
use topple_sim::design::Rule;

fn has_margin(margin: f32) -> impl Fn(&Driver) -> bool {
    move |editor| editor.building().rules() == [Rule::Margin { margin }]
}

fn has_chunks(count: usize) -> impl Fn(&Driver) -> bool {
    move |editor| editor.building().archetype().chunks().len() == count
}

#[test]
fn a_broken_file_shows_file_line_and_cause_while_the_last_good_state_runs() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click_at([0.25, 1.25, 0.15]);
    editor.wait_until("the shot lands", |editor| editor.building().standing() < 1.0);

    // One that cannot be read, then one that reads and cannot be baked.
    for (good, bad, place, cause) in [
        ("margin: 10.0", "margn: 10.0", "wall.ron:4:22", "did you mean `margin`?"),
        (r#""concrete""#, r#""concret""#, "wall.ron:6:", "did you mean `concrete`?"),
    ] {
        folder.replace(yard::WALL, good, bad);
        editor.wait_until("the problem is shown", |editor| editor.shows(place) && editor.shows(cause));
        editor.run_for(0.3);
        assert!(editor.shows("Not reloaded: ") && !editor.shows("Reloaded from disk"), "{:?}", editor.texts());
        folder.replace(yard::WALL, bad, good);
        editor.wait_until("the problem is gone", |editor| editor.shows("No problems."));
        editor.wait_until("it says so", |editor| editor.shows("Reloaded from disk"));
        assert!(editor.building().standing() < 1.0, "the run started again");
    }

    folder.replace(yard::WALL, "cell: 0.5", "cell: 1.0");
    editor.wait_until("it is baked again", has_chunks(12));
}

#[test]
fn a_broken_file_in_a_new_folder_is_loaded_once_it_is_mended() {
    let folder = yard::folder();
    folder.rename("yard/scenarios", "aside");
    folder.replace("aside/shot.ron", "seconds", "secnds");
    let mut editor = Driver::open(folder.path("yard"));

    folder.rename("aside", "yard/scenarios");
    editor.wait_until("the problem is shown", |editor| editor.shows("shot.ron:3:5"));
    folder.replace(yard::SHOT, "secnds", "seconds");
    editor.wait_until("it is loaded", |editor| editor.state().run.scene.scenarios.len() == 1);
}

#[test]
fn an_outside_edit_keeps_unsaved_edits_to_other_files_and_can_be_undone() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.type_number("Margin", 3.0);

    folder.replace(yard::PROJECT, "bodies: 200", "bodies: 50");
    editor.wait_until("the budget is reloaded", |editor| editor.state().run.scene.project.budgets.bodies == 50);
    assert!(has_margin(3.0)(&editor));

    folder.replace(yard::WALL, "margin: 10.0", "margin: 5.0");
    editor.wait_until("it asks", |editor| editor.shows("Another program has changed wall.ron"));
    editor.settle();
    assert!(has_margin(3.0)(&editor) && editor.shows("wall.ron, support[0].margin"));
    assert!(editor.texts().windows(4).any(|texts| texts == ["Theirs", "5.0", "Mine", "3.0"]), "{:?}", editor.texts());
    editor.click("Load theirs");
    assert!(has_margin(5.0)(&editor));
    editor.click("Undo reload");
    assert!(has_margin(3.0)(&editor));
}

#[test]
fn unsaved_edits_can_be_kept_against_an_outside_change_or_deletion() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let changes: [&dyn Fn(); 2] =
        [&|| folder.replace(yard::WALL, "margin: 10.0", "margin: 5.0"), &|| folder.rename(yard::WALL, "aside.ron")];
    for (margin, change) in [3.5, 4.5].into_iter().zip(changes) {
        editor.type_number("Margin", margin);
        change();
        editor.wait_until("it asks", |editor| editor.shows("Another program has changed wall.ron"));
        editor.settle();
        editor.choose(&["Keep mine", "Save"]);
        assert!(has_margin(margin)(&editor) && folder.read(yard::WALL).contains(&format!("margin: {margin}")));
    }
}

#[test]
fn a_model_that_is_exported_again_is_baked_again() {
    let folder = yard::folder();
    folder.write("art/pier.glb", glb::cubes(&[[0.0; 3]], "Stone"));
    folder.json("import art/pier.glb -o pier.ron");
    let mut editor = Driver::open(folder.path("pier.ron"));
    folder.write("art/pier.glb", glb::cubes(&[[0.0; 3], [0.0, 1.0, 0.0]], "Stone"));
    editor.wait_until("it is baked again", has_chunks(2));
}

#[cfg(unix)]
#[test]
fn a_linked_building_is_reloaded_when_its_target_is_saved() {
    let folder = yard::folder();
    folder.rename(yard::WALL, "common.ron");
    std::os::unix::fs::symlink(folder.path("common.ron"), folder.path(yard::WALL)).unwrap();
    let mut editor = Driver::open(folder.path("yard"));
    folder.replace("common.ron", "margin: 10.0", "margin: 5.0");
    editor.wait_until("the margin is reloaded", has_margin(5.0));
}

#[test]
fn an_outside_change_to_another_field_of_the_same_file_is_merged_with_no_question() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.type_number("Margin", 3.0);
    folder.replace(yard::WALL, "cell: 0.5)),", "cell: 1.0)), // coarser");
    let theirs = folder.read(yard::WALL);
    editor.wait_until("it is baked again", has_chunks(12));
    assert!(has_margin(3.0)(&editor) && !editor.shows("Another program"));
    editor.click("Save");
    assert_eq!(folder.read(yard::WALL), theirs.replace("margin: 10.0", "margin: 3.0"));
}

#[test]
fn edits_that_are_not_valid_together_are_a_conflict() {
    let folder = yard::folder();
    folder.replace(yard::PROJECT, "budgets:", "lod: (lod1: 40.0, lod2: 120.0), budgets:");
    let mut editor = Driver::open(folder.path("yard"));
    editor.apply(editor.state().edit("LOD1", |document| document.project.edit().lod.lod1 = 100.0));
    folder.replace(yard::PROJECT, "lod2: 120.0", "lod2: 60.0");
    editor.wait_until("it asks", |editor| editor.shows("do not go together"));
    assert!(editor.shows("lod1: 100.0") && editor.shows("lod2: 60.0"), "{:?}", editor.texts());
}

/// A write through a second name in another folder sends no event to the project's, like one on a network drive.
#[cfg(target_os = "linux")]
#[test]
fn reload_and_save_take_in_a_change_that_sent_no_event() {
    use egui::{Key, Modifiers};
    use topple::editor::state::Command;

    let folder = yard::folder();
    folder.write("elsewhere/readme", "");
    std::fs::hard_link(folder.path(yard::WALL), folder.path("elsewhere/wall.ron")).unwrap();
    let mut editor = Driver::open(folder.path("yard"));
    editor.press(Modifiers::NONE, Key::F5);
    assert!(editor.shows("Nothing has changed on disk"));
    folder.replace("elsewhere/wall.ron", "margin: 10.0", "margin: 5.0");
    editor.press(Modifiers::NONE, Key::F5);
    assert!(has_margin(5.0)(&editor) && editor.shows("Reloaded from disk"));

    editor.type_number("Margin", 3.0);
    folder.replace("elsewhere/wall.ron", "cell: 0.5", "cell: 1.0");
    editor.apply(Command::Save);
    assert!(["margin: 3.0", "cell: 1.0"].iter().all(|value| folder.read(yard::WALL).contains(value)));
}

#[test]
fn a_texture_is_watched_in_a_subfolder_outside_the_model_s_folder_and_before_it_exists() {
    for (written, texture) in
        [("maps/deep/stone.png", "art/maps/deep/stone.png"), ("../maps/stone.png", "maps/stone.png")]
    {
        let folder = yard::folder();
        folder.write("art/cube.obj", glb::cube_as_obj());
        folder.write("art/cube.mtl", format!("newmtl stone\nmap_Kd {written}"));
        folder.json("import art/cube.obj -o art/cube.ron");
        let mut editor = Driver::open(folder.path("art/cube.ron"));
        for side in [2, 4] {
            let png = glb::png(side);
            folder.write(texture, &png);
            editor.wait_until("the texture is loaded", |editor| {
                editor.building().archetype().images().iter().any(|image| **image == *png)
            });
        }
    }
}

#[test]
fn a_project_whose_folder_is_deleted_and_made_again_is_still_watched() {
    let folder = yard::folder();
    let files = folder.files("yard");
    let mut editor = Driver::open(folder.path("yard"));
    std::fs::remove_dir_all(folder.path("yard")).unwrap();
    editor.wait_until("it is missed", |editor| editor.shows("there is no such file"));
    files.iter().for_each(|(name, bytes)| folder.write(&format!("yard/{name}"), bytes));
    editor.wait_until("it is found", |editor| editor.problems().is_empty());
    folder.replace(yard::WALL, "margin: 10.0", "margin: 5.0");
    editor.wait_until("the margin is reloaded", has_margin(5.0));
}
