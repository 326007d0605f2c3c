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
    let Some(mut editor) = Driver::open(folder.path("yard")) else { return };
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
        folder.replace(yard::WALL, bad, good);
        editor.wait_until("the problem is gone", |editor| editor.shows("No problems."));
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
    let Some(mut editor) = Driver::open(folder.path("yard")) else { return };

    folder.rename("aside", "yard/scenarios");
    editor.wait_until("the problem is shown", |editor| editor.shows("shot.ron:3:5"));
    folder.replace(yard::SHOT, "secnds", "seconds");
    editor.wait_until("it is loaded", |editor| editor.state().run.scene.scenarios.len() == 1);
}

#[test]
fn an_outside_edit_keeps_unsaved_edits_to_other_files_and_can_be_undone() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open(folder.path("yard")) else { return };
    editor.type_number("Margin", 3.0);

    folder.replace(yard::PROJECT, "bodies: 200", "bodies: 50");
    editor.wait_until("the budget is reloaded", |editor| editor.state().run.scene.project.budgets.bodies == 50);
    assert!(has_margin(3.0)(&editor));

    folder.replace(yard::WALL, "margin: 10.0", "margin: 5.0");
    editor.wait_until("it asks", |editor| editor.shows("Another program has changed wall.ron"));
    editor.settle();
    assert!(has_margin(3.0)(&editor));
    editor.click("Load theirs");
    assert!(has_margin(5.0)(&editor));
    editor.click("Undo reload");
    assert!(has_margin(3.0)(&editor));
}

#[test]
fn unsaved_edits_can_be_kept_against_an_outside_change_or_deletion() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open(folder.path("yard")) else { return };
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
    let Some(mut editor) = Driver::open(folder.path("pier.ron")) else { return };
    folder.write("art/pier.glb", glb::cubes(&[[0.0; 3], [0.0, 1.0, 0.0]], "Stone"));
    editor.wait_until("it is baked again", has_chunks(2));
}

#[cfg(unix)]
#[test]
fn a_linked_building_is_reloaded_when_its_target_is_saved() {
    let folder = yard::folder();
    folder.rename(yard::WALL, "common.ron");
    std::os::unix::fs::symlink(folder.path("common.ron"), folder.path(yard::WALL)).unwrap();
    let Some(mut editor) = Driver::open(folder.path("yard")) else { return };
    folder.replace("common.ron", "margin: 10.0", "margin: 5.0");
    editor.wait_until("the margin is reloaded", has_margin(5.0));
}
