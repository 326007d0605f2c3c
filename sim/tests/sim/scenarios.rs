//! Expectations, actors, and changing a scenario while it runs.

use crate::scenes::*;
use topple_sim::design::{Action, Placement, Scenario, WhenFull};
use topple_sim::{Blueprint, Lod, Scene, Shot};

/// Two posts, at x = 0 and 10, each a `foot` of 1 m³ with a `head` of 2 m³ on it.
fn posts(scenario: &str) -> Scene {
    let mut design = building([whole([0.0; 3], [1.0; 3]), whole([0.0, 1.0, 0.0], [1.0, 3.0, 1.0])]);
    (design.parts[0].name, design.parts[1].name) = ("foot".into(), "head".into());
    let mut scene = Scene::of("post", Blueprint::new(baked(&design)));
    scene.project.placed.push(Placement::new("post"));
    scene.project.placed[1].at.x = 10.0;
    scene.scenarios.insert("it".into(), from_ron(scenario).expect("a good scenario"));
    scene
}

fn felled_and_expecting(expect: &str) -> Scene {
    posts(&format!(
        "(seconds: 4, actions: [Remove(time: 1, region: Box(min: (0, 0, 0), max: (1, 1, 1)))], expect: [{expect}])"
    ))
}

#[test]
fn each_kind_of_expectation_passes_and_fails_as_it_should() {
    let cases = [
        ("Standing(time: 2, at_least: 0.5, at_most: 0.5)", "Standing(time: 2, at_least: 0.6)"),
        ("Standing(time: 2, placement: 1, at_least: 1)", "Standing(time: 2, placement: 0, at_least: 0.1)"),
        (
            r#"Standing(time: 2, building: "Post", part: "head", at_least: 0.5)"#,
            r#"Standing(time: 2, part: "head", at_most: 0.4)"#,
        ),
        // The head takes 0.32 s to fall half a metre.
        ("Collapses(within: 1.35, placement: 0)", "Collapses(within: 1.3, placement: 0)"),
        ("Settles(within: 3)", "Settles(within: 1.3)"),
        ("Bandwidth(at_most: 5)", "Bandwidth(at_most: 0.1)"),
        ("PeakBodies(at_most: 1)", "PeakBodies(at_most: 0)"),
        (
            "StaysClear(region: Box(min: (0, 2, 0), max: (1, 3, 1)))",
            "StaysClear(region: Box(min: (0, 0, 0), max: (1, 1, 1)))",
        ),
    ];
    for (passes, fails) in cases {
        for (expect, should_pass) in [(passes, true), (fails, false)] {
            let mut yard = Yard::playing(&felled_and_expecting(expect), Some("it"));
            let mut foreseen = None;
            while !yard.runner.is_finished() {
                foreseen =
                    foreseen.or(yard.step().runner.verdict().map(|verdict| verdict.failure().map_or(Ok(()), Err)));
            }
            assert_eq!(
                yard.runner.outcomes().iter().map(|outcome| outcome.passed).collect::<Vec<_>>(),
                [should_pass],
                "{expect}"
            );
            assert_eq!(foreseen, Some(if should_pass { Ok(()) } else { Err(0) }), "{expect}");
        }
    }
}

#[test]
fn no_evictions_fails_when_a_pool_evicts() {
    for (when_full, passes) in [(WhenFull::Settle, true), (WhenFull::Evict, false)] {
        let mut scene = Scene::of("wall", Blueprint::new(baked(&wall("brick"))));
        (scene.project.budgets.bodies, scene.project.budgets.when_full) = (10, when_full);
        scene
            .scenarios
            .insert("it".into(), from_ron("(seconds: 1, actions: [Shot()], expect: [NoEvictions])").unwrap());
        assert_eq!(Yard::playing(&scene, Some("it")).run(1.0).runner.outcomes()[0].passed, passes);
    }
}

#[test]
fn an_expectation_about_what_is_not_there_is_refused_with_its_place() {
    for (about, place) in
        [(r#"building: "mast""#, "building"), ("placement: 2", "placement"), (r#"part: "haed""#, "part")]
    {
        let scene = felled_and_expecting(&format!("NoEvictions, Standing(time: 1, at_least: 1, {about})"));
        let refusal = scene.check_scenario(&scene.scenarios[&"it".into()]).unwrap_err();
        assert_eq!(refusal.at.to_string(), format!("expect[1].{place}"));
    }
}

#[test]
fn an_actor_breaks_what_is_in_its_path_and_can_carry_the_viewer() {
    for shape in ["Capsule(radius: 1, height: 4)", "Box(size: (2, 3, 2))"] {
        let path = "[(time: 0.5, at: (0.5, 0, 5)), (time: 1.5, at: (0.5, 0, -5)), (time: 2, at: (0.5, 0, -5)), (time: 2.1, at: (0.5, 300, -5))]";
        let scene = posts(&format!("(actors: [(shape: {shape}, mass: 1e5, path: {path}, carries_viewer: true)])"));
        let mut yard = Yard::playing(&scene, Some("it"));
        assert_eq!(yard.run(0.4).world.bodies.len(), 0);
        assert!(yard.run(1.4).fixed() < 0.5 && yard.runner.standing() >= 0.5, "{shape}");
        assert_eq!((yard.building().lod(), yard.run(0.5).building().lod()), (Lod::Full, Lod::Far));
    }
}

#[test]
fn a_path_that_goes_back_in_time_is_refused() {
    let text = "(actors: [(shape: Box(size: (1, 1, 1)), path: [(time: 2, at: (0, 0, 0)), (time: 1, at: (1, 0, 0))])])";
    assert!(from_ron::<Scenario>(text).unwrap_err().cause.contains("be after that of the key before"));
}

#[test]
fn a_scenario_that_is_changed_ahead_of_the_run_gives_the_hash_of_one_played_from_the_start() {
    let mut scene = Scene::of("wall", Blueprint::new(baked(&wall("concrete"))));
    let mut later = Scenario::default();
    later.actions.push(Action::new(0.1, Shot::default()));
    scene.scenarios.insert("first".into(), later.clone());
    later.actions.push(Action::new(1.0, topple_sim::Blast::new(at(2.0, 1.0, 0.0))));
    scene.scenarios.insert("later".into(), later.clone());

    let mut changed = Yard::playing(&scene, Some("first"));
    assert_eq!(changed.runner.first_difference(&later, 1000), Some(60));
    changed.run(1.0).runner.set_scenario(&later).unwrap();
    assert_eq!(
        changed.run(1.0).destruction().hash(),
        Yard::playing(&scene, Some("later")).run(2.0).destruction().hash()
    );
    assert!(changed.runner.set_scenario(&scene.scenarios[&"first".into()]).is_err());
}

#[test]
fn poses_read_between_steps_lie_between_them_and_leave_the_hash_alone() {
    let mut yard = Yard::new(&building([whole([0.0, 5.0, 0.0], [1.0, 6.0, 1.0])]));
    let height = |yard: &Yard| yard.chunk_at(at(0.0, 5.0, 0.0)).centre().y;
    let (before, after, hash) = (height(yard.run(0.5)), height(yard.step()), yard.destruction().hash());
    yard.runner.destruction_mut().set_display_lag(topple_sim::STEP_SECS / 2.0);
    assert_near(height(&yard), before.midpoint(after), 0.002);
    assert_eq!(yard.destruction().hash(), hash);
}
