//! When a piece counts as settled, and what each policy then does.

use super::*;
use topple_sim::design::{Layout, Profile, Shape};

fn only_body(yard: &mut Yard) -> &mut RigidBody {
    let body = yard.building().islands().next().and_then(|island| island.body).expect("a piece is loose");
    &mut yard.world.bodies[body]
}

/// Meddles with one cube on the ground before every step. Returns when it was disabled, and why.
fn disabled_despite(meddle: impl Fn(&mut RigidBody)) -> (f32, Trigger) {
    let mut yard = yard_with(&building([cube_at(Vec3::Y * 0.2)]), "policy: Disable, merge: false");
    while yard.step().destruction().counters().rubble() == 0 && yard.runner.elapsed_secs() < 20.0 {
        meddle(only_body(&mut yard));
    }
    (yard.runner.elapsed_secs(), triggers(yard.step(), DebrisState::Disabled)[0])
}

#[test]
fn each_policy_leaves_what_it_says_in_the_physics_world_and_the_counters_agree() {
    // The one collider with no body is the ground.
    let cases = [
        ("policy: Sleep, merge: false", [0, 12, 0, 0, 1], [0, 12, 0, 0, 1]),
        ("policy: EngineSleep, merge: false", [0, 12, 0, 0, 1], [0, 12, 0, 0, 1]),
        ("policy: Disable, merge: false", [0, 0, 0, 12, 1], [0, 0, 0, 12, 1]),
        ("policy: SleepThenDisable, merge: false", [0, 12, 0, 0, 1], [0, 0, 0, 12, 1]),
        ("policy: Disable, proxy: Box, merge: false", [0, 0, 0, 12, 13], [0, 0, 0, 12, 13]),
        ("policy: Disable, proxy: Box, merge_seconds: 4", [0, 0, 0, 12, 13], [0, 0, 0, 0, 2]),
        ("merge_seconds: 4", [0, 12, 0, 0, 1], [0, 0, 0, 0, 2]),
    ];
    for (text, soon, later) in cases {
        let mut yard = yard_with(&loose_cubes(0.3), text);
        for step in 1..=600 {
            let counters = *yard.step().destruction().counters();
            let colliders = 1 + counters.proxies + counters.piles;
            let counted = [counters.moving, counters.asleep, counters.frozen, counters.disabled, colliders];
            assert_eq!(counted.map(|count| count as usize), census(&yard), "{text}, step {step}");
            assert!(step != 210 || census(&yard) == soon, "{text}: {:?}", census(&yard));
        }
        assert_eq!(census(&yard), later, "{text}");
        assert_eq!(yard.pieces(PieceState::Resting).count(), 12, "{text}");
    }
}

#[test]
fn the_six_presets_differ_and_each_comes_to_rest() {
    let ends = Preset::ALL.iter().map(|preset| {
        let mut yard = yard_with(&loose_cubes(0.3), &format!("preset: {preset:?}"));
        assert_eq!(census(yard.run(10.0))[0], 0, "{preset:?}");
        (census(&yard), preset.lifecycle().policy)
    });
    let ends: Vec<_> = ends.collect();
    assert_eq!(ends.len(), 6);
    assert!((1..6).all(|preset| !ends[..preset].contains(&ends[preset])), "{ends:?}");
}

#[test]
fn an_island_follows_its_own_policy() {
    let design = building([cube_at(at(3.0, 0.2, 0.0)), cubes("steel", [0.0, 0.2, 0.0], [2.0, 1.2, 1.0])]);
    assert_eq!(census(yard_with(&design, "policy: Disable, merge: false").run(5.0))[..4], [0, 1, 0, 1]);
    let both = "policy: Disable, island_policy: Disable, merge: false";
    assert_eq!(census(yard_with(&design, both).run(5.0))[..4], [0, 0, 0, 2]);
}

#[test]
fn two_calm_checks_settle_a_piece_that_the_engine_keeps_awake() {
    let (seconds, trigger) = disabled_despite(|body| body.wake_up(true));
    assert!(trigger == Trigger::Calm && (1.5..=2.1).contains(&seconds), "{trigger:?} at {seconds}");
}

#[test]
fn a_piece_that_spins_in_place_is_not_calm_and_is_left_until_its_checks_run_out() {
    let (seconds, trigger) = disabled_despite(|body| body.set_angvel(Vec3::Y * 4.0, true));
    assert!(trigger == Trigger::Spinning && seconds > 10.0, "{trigger:?} at {seconds}");
}

#[test]
fn a_piece_that_only_turns_slowly_about_its_centre_is_left_for_three_times_its_calm_checks() {
    let (seconds, trigger) = disabled_despite(|body| body.set_angvel(Vec3::Y * 1.2, true));
    assert!(trigger == Trigger::OutOfChecks && (3.0..=4.6).contains(&seconds), "{trigger:?} at {seconds}");
}

/// Left to rapier, a round column that has been knocked wobbles on its rim for as long as it has checks.
#[test]
fn a_column_that_sways_is_braked() {
    let shape = Shape::Column { min: at(0.0, 0.01, 0.0), max: at(0.9, 5.3, 0.9), profile: Profile::Round };
    let column = Part::new("column", shape, "steel").with_layout(Layout::Whole);
    let mut yard = yard_with(&building([column]), "merge: false");
    only_body(yard.run(0.2)).set_angvel(at(0.8, 0.5, 0.0), true);
    assert!((0..1200).any(|_| yard.step().destruction().counters().moving == 0));
    let (seconds, height) = (yard.runner.elapsed_secs(), yard.building().islands().next().unwrap().centre.y);
    assert!(seconds < 10.0 && height > 2.6, "it rests at {seconds} s, with its centre at {height} m");
}

#[test]
fn a_piece_that_never_calms_is_processed_after_twenty_rechecks() {
    let (seconds, trigger) = disabled_despite(|body| body.set_linvel(body.linvel().with_x(0.4), true));
    assert!(trigger == Trigger::OutOfChecks && (10.5..=11.6).contains(&seconds), "{trigger:?} at {seconds}");
}

#[test]
fn waiting_for_the_engine_waits_for_as_long_as_it_takes() {
    let mut yard = yard_with(&building([cube_at(Vec3::Y * 0.2)]), "policy: EngineSleep");
    for _ in 0..900 {
        only_body(yard.step()).wake_up(true);
    }
    assert_eq!((census(&yard)[0], census(yard.run(5.0))), (1, [0, 0, 0, 0, 2]));
}

#[test]
fn a_slow_piece_with_nothing_under_it_does_not_settle_even_against_a_wall() {
    let hasty = "policy: Disable, merge: false, moving_seconds: 0, recheck_seconds: 0.05, calm_checks: 1, most_rechecks: 1, calm_speed: 1";
    let mut yard = yard_with(&building([cube_at(Vec3::Y * 3.0)]), hasty);
    yard.world.colliders.insert(ColliderBuilder::cuboid(0.5, 5.0, 5.0).translation(at(CUBE + 0.5, 5.0, 0.0)));
    for _ in 0..600 {
        only_body(yard.step()).set_linvel(at(0.05, 0.05, 0.0), true);
    }
    yard.runner.destruction_mut().settle_resting();
    assert_eq!(census(yard.step())[..4], [1, 0, 0, 0]);
    assert_eq!(census(yard.run(3.0))[..4], [0, 0, 0, 1]);
    assert!(yard.chunk_at(Vec3::ZERO).centre().y < 0.45);
}

#[test]
fn first_checks_are_spread_out_and_transitions_are_capped() {
    // Far enough apart that none wakes another.
    let cubes = baked(&building((0..12_u8).map(|cube| cube_at(at(f32::from(cube) * 2.0, 0.1, 0.0)))));
    let freezes = |text: &str, cap: u32| {
        let mut yard =
            Yard::with(&cubes, 0, |project| (project.lifecycle, project.budgets.transitions) = (lifecycle(text), cap));
        let in_step = |_| {
            yard.events.clear();
            triggers(yard.step(), DebrisState::Frozen).len()
        };
        (0..300).map(in_step).filter(|&count| count > 0).collect::<Vec<_>>()
    };
    assert_eq!(freezes("policy: Disable, merge: false, moving_seconds: 1", 100), [1; 12]);
    let together = "policy: Disable, merge: false, moving_seconds: 2, recheck_seconds: 0.05";
    assert!(freezes(together, 100).iter().any(|&count| count > 2));
    let capped = freezes(together, 2);
    assert!(capped.iter().all(|&count| count <= 2) && capped.iter().sum::<usize>() == 12, "{capped:?}");
}

#[test]
fn below_the_kill_height_a_piece_ends_with_no_proxy() {
    let mut yard = Yard::with(&baked(&loose_cubes(0.3)), 0, |project| {
        (project.ground, project.budgets.kill_depth, project.lifecycle) = (None, 10.0, lifecycle("preset: Walkable"))
    });
    assert_eq!((census(yard.run(3.0)), yard.pieces(PieceState::Dust).count()), ([0; 5], 12));
}

#[test]
fn a_piece_that_barely_left_its_place_is_kept_asleep_and_never_disabled() {
    let mut yard = yard_with(&building([cube_at(Vec3::Y * 0.02)]), "policy: Disable");
    assert_eq!(census(yard.run(8.0))[..4], [0, 1, 0, 0]);
    assert_eq!(yard.chunk_at(Vec3::ZERO).debris, Some((DebrisState::Asleep, Trigger::BarelyMoved)));
    assert_eq!((yard.run(6.0).destruction().counters().merged, triggers(&yard, DebrisState::Disabled)), (1, vec![]));
}

#[test]
fn settling_on_command_takes_what_rests_and_leaves_what_flies() {
    let design = building([cube_at(Vec3::Y * 0.1), cube_at(at(0.0, 0.75, 0.0)), cube_at(at(3.0, 50.0, 0.0))]);
    let mut yard = yard_with(&design, "policy: Disable, moving_seconds: 100");
    yard.run(1.0).runner.destruction_mut().settle_resting();
    assert_eq!(census(yard.run(0.6))[..4], [1, 0, 0, 2]);
    assert_eq!(triggers(&yard, DebrisState::Disabled), [Trigger::Ordered; 2]);
}

#[test]
fn clearing_a_region_ends_all_debris_in_it_and_nothing_that_stands() {
    let parts = [at(0.0, 0.1, 0.0), at(0.0, 400.0, 0.0), at(1.0, 0.0, 0.0), at(5.0, 0.1, 0.0)].map(cube_at);
    let mut yard = Yard::new(&building(parts));
    yard.run(5.0).runner.destruction_mut().clear_debris(region([-2.0; 3], [2.0, 500.0, 2.0])).unwrap();
    let states: Vec<PieceState> = yard.step().building().pieces().map(|piece| piece.state).collect();
    assert_eq!(states, [PieceState::Dust, PieceState::Dust, PieceState::Standing, PieceState::Resting]);
}

#[test]
fn a_prop_stays_a_body_that_can_be_pushed() {
    let mut design = building([cubes("wood", [0.0, 0.2, 0.0], [1.0, 2.2, 1.0])]);
    design.prop = true;
    let mut yard = yard_with(&design, "preset: Scenery");
    only_body(yard.run(20.0)).set_linvel(Vec3::X * 3.0, true);
    assert!(yard.run(2.0).chunk_at(Vec3::ZERO).centre().x > 0.7);
}

#[test]
fn a_new_lifecycle_applies_to_what_has_already_settled() {
    let mut yard = yard_with(&loose_cubes(0.3), "preset: Dormant");
    let mut settings = *yard.run(5.0).destruction().settings();
    settings.lifecycle = Preset::Cover.lifecycle();
    yard.runner.destruction_mut().set_settings(&settings).unwrap();
    assert_eq!(census(yard.run(3.0)), [0, 0, 0, 12, 13]);
}
