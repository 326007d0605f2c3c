//! The `district` sample: an office falls on its neighbour.

use super::*;
use topple_sim::Pool;
use topple_sim::design::Action;

/// Plays the scenario with its viewer moved here, checking the pools at every step.
fn office_falls(viewer: Option<Vec3>) -> Yard {
    let mut scene = sample_scene("district");
    for action in &mut scene.scenarios.get_mut(&"neighbour".into()).expect("the scenario").actions {
        if let (Action::Viewer { at, .. }, Some(viewer)) = (action, viewer) {
            *at = viewer;
        }
    }
    let mut yard = Yard::playing(&scene, Some("neighbour"));
    let budgets = scene.project.budgets;
    while !yard.runner.is_finished() {
        let counters = *yard.step().destruction().counters();
        assert!(census(&yard)[..2].iter().sum::<usize>() <= budgets.bodies as usize);
        assert!(Pool::ALL.iter().all(|&pool| counters.in_pool(pool) <= pool.capacity(&budgets)));
    }
    let neighbour = yard.destruction().building(yard.runner.placed()[1]).expect("the flats");
    assert!(neighbour.storeys().any(|storey| storey.failed) && fixed(neighbour) < 0.85);
    assert!(yard.fixed() < 0.1);

    let [standing, rubble, dust] = volumes(&yard);
    let all: f64 = yard.destruction().buildings().map(|building| building.archetype().volume()).sum();
    assert_near(standing + rubble + yard.destruction().counters().dust_volume, all, 0.05);
    assert!(rubble >= 0.95 * (rubble + dust), "{rubble} m³ of rubble and {dust} of dust");
    assert_eq!((census(&yard)[0], yard.destruction().counters().dropping), (0, 0));
    assert!(yard.runner.outcomes().iter().all(|outcome| outcome.passed), "{:?}", yard.runner.outcomes());
    yard
}

#[test]
fn the_district_has_300_buildings_of_five_kinds_which_all_stand() {
    let scene = sample_scene("district");
    let mut yard = Yard::playing(&scene, None);
    assert_eq!((scene.project.placed.len(), scene.buildings.len()), (300, 5));
    assert!(yard.run(10.0).destruction().buildings().all(|building| building.is_intact()));
    assert_eq!(census(&yard), [0, 0, 0, 0, 301]);
}

#[test]
fn the_office_comes_down_on_its_neighbour_inside_the_budget_and_the_rubble_stays() {
    let yard = office_falls(None);
    assert!(yard.building().islands().count() >= 200);
    assert_eq!(hovering(&yard, 0.1), 0);
}

#[test]
fn it_does_so_at_lod1_where_small_debris_is_cosmetic() {
    assert_eq!(hovering(&office_falls(Some(at(15.0, 2.0, 130.0))), 0.5), 0);
}

#[test]
fn it_does_so_at_lod2() {
    assert_eq!(hovering(&office_falls(Some(at(15.0, 2.0, 400.0))), 0.5), 0);
}
