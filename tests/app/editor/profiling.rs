use crate::support::driver::Driver;
use crate::support::yard;
use topple::editor::Question;
use topple_sim::PieceState;

/// The yard's scenario played to its end, with the profiler open.
fn profiled(mut editor: Driver) -> Driver {
    editor.choose(&["shot", "Play scenario"]);
    editor.run_for(2.0);
    editor.choose(&["Pause", "Profiler"]);
    editor
}

#[test]
fn a_click_on_the_plot_takes_the_viewport_to_that_step() {
    let folder = yard::folder();
    let Some(editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let mut editor = profiled(editor);
    let (plot, end) = (editor.rect_of("Step times"), editor.steps());
    editor.click_on(plot.center());
    assert!(editor.steps().abs_diff(end / 2) < end / 8, "{} of {end}", editor.steps());
    assert_eq!(editor.hash(), editor.state().run.records[editor.steps() as usize - 1].hash.to_string());
    assert!(editor.state().run.records.iter().any(|step| step.frame.is_some()));
}

#[test]
fn budgets_are_edited_for_the_chosen_platform_and_leave_the_run_alone() {
    let folder = yard::folder();
    let mut editor = profiled(Driver::open(folder.path("yard")));
    let (steps, hash) = (editor.steps(), editor.hash());
    editor.choose(&["Settling", "30 Hz"]);
    editor.type_number("Physics budget", 7.0);
    editor.click("Save");
    let saved = folder.read(yard::PROJECT);
    assert!(saved.contains("30 Hz") && saved.contains("physics: 7.0") && saved.contains("debris: 1.6"), "{saved}");
    assert_eq!((editor.steps(), editor.hash()), (steps, hash));
}

#[test]
fn costs_are_listed_by_building_and_material_and_pools_are_suggested() {
    let folder = yard::folder();
    let mut editor = profiled(Driver::open(folder.path("yard")));
    editor.choose(&["Costs", "By material", "bodies", "Cost per building"]);
    assert!(editor.shows("(structure)") && editor.shows("At its budget or over"));
    let peak = editor.state().run.records.iter().map(|step| step.counters.bodies()).max().unwrap();
    editor.choose(&["Pool sizes", "Use these sizes"]);
    let bodies = editor.state().session.document().project.get().budgets.bodies;
    assert!(peak > 0 && (peak * 2 + 1..=peak * 2 + 10).contains(&bodies), "{bodies} for {peak}");
}

#[test]
fn two_runs_and_the_lifecycle_variants_are_compared() {
    let folder = yard::folder();
    let mut editor = profiled(Driver::open(folder.path("yard")));
    editor.choose(&["Compare", "Keep this run to compare"]);
    assert!(editor.shows("This run and yard shot go the same way"));
    editor.click("concrete");
    editor.type_number("Break speed", 900.0);
    assert!(editor.shows("This run and yard shot part at step 3"), "{:?}", editor.texts());

    editor.type_number("Break speed", 8.0);
    folder.replace(yard::SHOT, "seconds: 2.0", "seconds: 12.0");
    editor.wait_until("the scenario is reloaded", |editor| editor.state().session.timeline().scenario.seconds == 12.0);
    editor.click("Compare lifecycles");
    editor.await_jobs();
    let variants = editor.state().trials.lifecycles.result.as_ref().unwrap().as_ref().unwrap();
    let ends: Vec<_> =
        variants.iter().map(|each| (each.name, each.counters.disabled == 0, each.counters.proxies > 0)).collect();
    let expected = [
        ("None", true, false),
        ("Sleep", true, false),
        ("Disable", false, false),
        ("Box proxies", false, true),
        ("Hull proxies", false, true),
    ];
    assert_eq!(ends[1..], expected);
}

#[test]
fn a_capture_is_exported_and_another_project_plays_it() {
    let folder = yard::folder();
    let Some(editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let mut editor = profiled(editor);
    let (standing, steps) = (editor.building().standing(), editor.steps());
    let files = [
        (Question::SaveTrace, "Export a trace…", "run.json"),
        (Question::SaveTable, "Export a table…", "run.csv"),
        (Question::SaveCapture, "Save capture…", "run.capture"),
    ];
    for (question, button, name) in files {
        editor.answer(question, Some(folder.path(name)));
        editor.click(button);
    }
    assert!(
        folder.read("run.json").contains("Rendering") && folder.read("run.csv").lines().count() as u64 == steps + 1
    );

    let mut other = Driver::open("five-walls");
    other.answer(Question::OpenCapture, Some(folder.path("run.capture")));
    other.choose(&["Run", "Open capture…", "Play"]);
    other.wait_until("pieces fly", |editor| editor.building().pieces().any(|piece| piece.state == PieceState::Moving));
    other.wait_until("it ends", |editor| !editor.state().run.is_playing);
    assert!(other.steps() == steps && (other.building().standing() - standing).abs() < 1e-5);
    other.click_at([0.0, 1.0, 0.15]);
    assert!(other.shows("a capture cannot be fired at"));
    other.click("Close the capture");
    assert!(other.building().is_intact() && other.state().run.runner.placed().len() == other.placed().len());
}
