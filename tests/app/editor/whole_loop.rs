use crate::support::driver::Driver;
use crate::support::yard;
use topple::editor::Question;
use topple_sim::Scene;
use topple_sim::capture::Capture;
use topple_sim::design::Rule;

const TARGET: [f32; 3] = [0.25, 1.25, 0.15];

fn bonds_broken(editor: &Driver) -> u64 {
    editor.state().run.destruction().counters().bonds_broken as _
}

#[test]
fn a_designer_opens_paints_tunes_fires_edits_outside_exports_and_captures() {
    let folder = yard::folder();
    folder.write("other.ron", folder.read(yard::WALL).replace("cell: 0.5", "cell: 1.0"));
    let mut editor = Driver::open(folder.path("other.ron"));
    assert_eq!(editor.building().archetype().chunks().len(), 12);

    // Open.
    editor.answer(Question::Open, Some(folder.path(yard::PROJECT)));
    editor.choose(&["File", "Open…"]);
    assert!(editor.shows("yard project"));
    assert_eq!((editor.building().archetype().chunks().len(), editor.anchors()), (48, 8));

    // Paint.
    editor.click("Paint anchors");
    editor.type_number("Radius", 0.2);
    editor.click_at([-1.75, 0.75, 0.15]);
    assert_eq!(editor.anchors(), 9);

    // Tune a threshold while it runs: the cannonball now bounces off.
    editor.choose(&["Replay on every edit", "Play", "concrete", "Fire"]);
    editor.type_number("Break speed", 900.0);
    editor.click_at(TARGET);
    assert_eq!(editor.state().run.destruction().projectiles().count(), 1);
    editor.run_for(1.0);
    assert_eq!(bonds_broken(&editor), 0);
    editor.click("Save");
    assert!(folder.read(yard::WALL).contains("Anchor"));

    // Edit outside, in place: the same shot now makes a hole.
    folder.replace(yard::MATERIALS, "break_speed: 900.0", "break_speed: 7.0");
    editor.wait_until("the threshold is reloaded", |editor| {
        editor.state().run.scene.buildings[&"wall".into()].tuning.materials[&"concrete".into()].break_speed == 7.0
    });
    editor.click_at(TARGET);
    editor.run_for(1.0);
    assert!(bonds_broken(&editor) > 0);
    let holed = editor.building().standing();
    assert!((0.7..1.0).contains(&holed), "{holed}");

    // Tune the margin while it runs: the hole is now too much.
    editor.click("wall");
    editor.type_number("Margin", 1.01);
    editor.wait_until("the wall falls", |editor| editor.building().standing() < 0.5);
    editor.click("Save");

    // Edit outside, by rename.
    folder.replace_by_rename(yard::WALL, "margin: 1.01", "margin: 2.5");
    editor.wait_until("the margin is reloaded", |editor| editor.building().rules() == [Rule::Margin { margin: 2.5 }]);
    assert!(editor.building().standing() < 0.5, "the run started again");

    // Export.
    editor.answer(Question::ExportTo, Some(folder.path("game")));
    editor.click("Export…");
    editor.await_jobs();
    let exported = &Scene::read(folder.path("game/scene.ron")).unwrap().buildings[&"wall".into()];
    assert_eq!(exported.archetype.chunks().iter().filter(|chunk| chunk.anchor).count(), 9);
    assert_eq!(exported.tuning.support, [Rule::Margin { margin: 2.5 }]);
    assert_eq!(exported.tuning.materials[&"concrete".into()].break_speed, 7.0);
    folder.json("export yard -o scripted");
    assert!(folder.files("game") == folder.files("scripted"), "the editor and the command export other bytes");

    // Capture. A restart would have ended it, so it also shows that all of the above was one run.
    editor.choose(&["Pause", "Profiler"]);
    editor.answer(Question::SaveCapture, Some(folder.path("run.capture")));
    editor.click("Save capture…");
    let capture = Capture::read(folder.path("run.capture")).unwrap();
    assert!(capture.steps.iter().map(|step| step.number).eq(1..=editor.steps()));
    assert_eq!(capture.steps.last().unwrap().hash, editor.state().run.destruction().hash());
    assert!(capture.steps.iter().any(|step| step.counters.moving > 0));
    assert!(editor.shows(&format!("{} steps of yard", editor.steps())));
    assert_eq!(folder.json("replay run.capture")["rerun"], true);
}

#[test]
fn a_scenario_played_in_the_editor_has_the_hashes_of_the_command_s_capture() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["shot", "Play scenario"]);
    editor.wait_until("both expectations are due", |editor| editor.shows("stands at 2 s; found"));
    let hashes =
        |editor: &Driver| -> Vec<_> { editor.state().run.records[..120].iter().map(|step| step.hash).collect() };
    let played = hashes(&editor);

    folder.json("run yard --scenario shot --capture shot.capture");
    editor.answer(Question::OpenCapture, Some(folder.path("shot.capture")));
    editor.choose(&["Profiler", "Open capture…"]);
    assert!(editor.shows("120 steps of yard shot"));
    assert_eq!(hashes(&editor), played);
}
