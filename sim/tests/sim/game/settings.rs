//! Changing the settings under a running world.

use super::{charge, hut, hut_scene};
use crate::scenes::*;
use topple_sim::capture::{Capture, Recorder, Rerun, Setup};
use topple_sim::design::Scenario;
use topple_sim::rapier3d::prelude::InteractionGroups;
use topple_sim::{Settings, Spawn};

fn change(yard: &mut Yard, edit: impl FnOnce(&mut Settings)) -> Result<(), String> {
    let mut settings = *yard.destruction().settings();
    edit(&mut settings);
    yard.runner.destruction_mut().set_settings(&settings).map_err(|invalid| invalid.to_string())?;
    assert_eq!(*yard.destruction().settings(), settings);
    Ok(())
}

#[test]
fn a_new_seed_and_new_budgets_give_the_run_that_they_would_have_from_the_start() {
    let hut = baked(&hut());
    let hash = |yard: &mut Yard| yard.damage(charge(1.8, 0.0)).run(1.0).destruction().hash();
    let from_start = hash(&mut Yard::with(&hut, 5, |project| project.budgets.bodies = 20));
    let changed = |edit: fn(&mut Settings)| {
        let mut yard = Yard::seeded(&hut, 0);
        change(&mut yard, edit).unwrap();
        hash(&mut yard)
    };
    assert_eq!(changed(|settings| (settings.seed, settings.budgets.bodies) = (5, 20)), from_start);
    assert_ne!(changed(|settings| settings.seed = 5), from_start);
    assert_ne!(changed(|settings| settings.budgets.bodies = 20), from_start);
}

#[test]
fn bodies_beyond_a_lowered_budget_drain_and_are_not_replaced() {
    let mut yard = Yard::new(&hut());
    let mut most = yard.damage(charge(1.8, 0.0)).run(0.3).destruction().counters().bodies();
    assert!(most > 30);
    change(&mut yard, |settings| settings.budgets.bodies = 10).unwrap();
    yard.damage(charge(-1.8, 0.0));
    for _ in 0..900 {
        let bodies = yard.step().destruction().counters().bodies();
        assert!(bodies <= most.max(10));
        most = bodies;
    }
    assert!(most <= 10);
}

#[test]
fn shots_take_new_groups() {
    let mut yard = Yard::new(&wall("glass"));
    change(&mut yard, |settings| settings.projectile_groups = InteractionGroups::none()).unwrap();
    assert_eq!(yard.damage(point_blank(at(0.0, 2.0, 0.0), 20.0)).run(0.2).fixed(), 1.0);
    change(&mut yard, |settings| settings.projectile_groups = InteractionGroups::all()).unwrap();
    assert!(yard.damage(point_blank(at(0.0, 2.0, 0.0), 20.0)).run(0.2).fixed() < 1.0);
}

#[test]
fn the_monitor_can_be_turned_off_and_on() {
    let mut yard = Yard::new(&hut());
    change(&mut yard, |settings| settings.monitor = false).unwrap();
    yard.damage(charge(1.8, 0.0)).run(0.3);
    // A ground above the debris makes a monitor that is on find it underground.
    change(&mut yard, |settings| settings.ground = Some(30.0)).unwrap();
    change(yard.run(0.1), |settings| settings.monitor = true).unwrap();
    yard.runner.step(&mut yard.world);
    assert_ne!(yard.destruction().violations(), []);
}

#[test]
fn budgets_below_what_is_reserved_are_refused() {
    let mut design = hut();
    design.overrides.reserved_bodies = Some(100);
    let mut yard = Yard::new(&design);
    let refusal = change(&mut yard, |settings| settings.budgets.bodies = 50).unwrap_err();
    assert!(refusal.contains("budgets.bodies") && refusal.contains("100 reserved bodies, of 50"), "{refusal}");
    assert_eq!(yard.destruction().settings().budgets.bodies, 600);
}

#[test]
fn a_capture_repeats_a_change_of_settings() {
    let scene = hut_scene();
    let mut yard = Yard::playing(&scene, None);
    let mut recorder = Recorder::with_setup(Vec::new(), "", Setup::new(&scene, &Scenario::default(), 0)).unwrap();
    change(&mut yard, |settings| (settings.seed, settings.budgets.bodies) = (5, 20)).unwrap();
    yard.damage(charge(1.8, 0.0));
    for _ in 0..20 {
        recorder.record(yard.step().destruction()).unwrap();
    }
    assert_eq!(Capture::from_bytes(&recorder.finish().unwrap()).unwrap().rerun(|_| {}), Rerun::Same);
}

#[test]
fn a_building_keeps_the_game_s_number_through_a_reset() {
    let mut yard = Yard::new(&wall("glass"));
    let mut spawn = Spawn::new(baked(&hut()));
    spawn.user_data = u64::MAX - 1;
    let destruction = yard.runner.destruction_mut();
    let id = destruction.spawn(&mut yard.world, spawn).unwrap();
    destruction.reset(&mut yard.world, id);
    assert_eq!(destruction.buildings().map(|building| building.user_data()).collect::<Vec<_>>(), [0, u64::MAX - 1]);
}
