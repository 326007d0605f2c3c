//! Budgets, warm starts and convergence.

use super::scene::*;

fn cut_two_columns(scene: &Scene, solver: &mut Solver) {
    [0.0, 4.0].into_iter().for_each(|x| solver.remove_node(scene.node_at(Vec3::new(x, 1.0, 0.0))));
}

#[test]
fn the_frame_converges_within_its_work_cold_and_warm() {
    let scene = frame(13, 12);
    assert_eq!(scene.nodes.len(), 2620);
    let mut solver = scene.solver();
    assert!(settle(&mut solver).1 < 400_000);
    assert!(scene.difference(&solver, &scene.solved(Mode::Elastic)) < 0.02);

    let mut cold = scene.solver();
    cut_two_columns(&scene, &mut cold);
    cold.solve(Mode::Elastic);
    cut_two_columns(&scene, &mut solver);
    assert!(scene.difference(&solver, &cold) > 0.1);
    assert!(settle(&mut solver).1 < 500_000);
    assert!(scene.difference(&solver, &cold) < 0.02);
}

#[test]
fn a_house_of_mixed_chunks_stands_and_its_reactions_sum_to_its_weight() {
    let scene = house(Material { strength: CONCRETE.strength, ..BRICK });
    let mut solver = scene.solver();
    let (failures, work) = settle(&mut solver);
    assert!(failures.is_empty() && work < 1_600_000);
    assert!(scene.difference(&solver, &scene.solved(Mode::Elastic)) < 0.02);
    assert!(solver.reactions().distance(Vec3::Y * scene.weight()) < scene.weight() * 2e-3);
}

#[test]
fn reactions_sum_to_the_weight_on_irregular_chunks() {
    let mut scene = Scene::default();
    scene.anchor(Vec3::NEG_Y, Vec3::new(4.0, 1.0, 4.0));
    let (mut cells, mut share) = (vec![(Vec3::ZERO, Vec3::new(3.0, 6.0, 2.0))], 0.3);
    for _ in 0..9 {
        let mut cut = |(min, size): (Vec3, Vec3)| {
            share = (share + 0.618) % 1.0;
            let along = Vec3::AXES[size.max_position()] * size;
            let first = along * (0.1 + 0.8 * share);
            [(min, size - along + first), (min + first, size - first)]
        };
        cells = cells.into_iter().flat_map(&mut cut).collect();
    }
    for (index, (min, size)) in cells.into_iter().enumerate() {
        scene.add(min, size, [CONCRETE, GLASS, BRICK][index % 3]);
    }
    let scene = scene.joined();
    assert!(scene.solved(Mode::Elastic).reactions().distance(Vec3::Y * scene.weight()) < scene.weight() * 1e-4);
}

#[test]
fn idle_costs_nothing() {
    let mut solver = frame(5, 2).solved(Mode::Break);
    solver.set_loads(GRAVITY, &[]);
    solver.set_spin(Vec3::ZERO);
    solver.set_strength(JointId(0), UNBREAKABLE.strength);
    assert_eq!(solver.advance(100), (Progress::Idle, 0));
}

#[test]
fn slicing_the_budget_changes_nothing() {
    let scene = super::masonry::wall(DRY_STONE, |at| at.x < 5.0 || at.y > 0.6);
    let mut whole = scene.solver();
    let expected = whole.solve(Mode::Break);
    let (mut sliced, mut failures) = (scene.solver(), Vec::new());
    while !sliced.is_idle() {
        sliced = sliced.clone();
        if let (Progress::Settled(batch), _) = sliced.advance(2000) {
            failures.extend(batch);
        }
    }
    assert!(!expected.is_empty() && failures == expected);
    assert!(scene.joints().all(|(joint, _)| sliced.load(joint) == whole.load(joint)));
}

#[test]
fn shelving_changes_neither_the_next_answer_nor_its_work() {
    let scene = super::masonry::wall(DRY_STONE, |at| at.x < 5.0 || at.y > 0.6);
    let [kept, freed] = [false, true].map(|is_freed| {
        let mut solver = scene.solved(Mode::Report);
        if is_freed {
            solver.free_workspace();
        }
        solver.set_mode(Mode::Break);
        (settle(&mut solver), scene.joints().map(|(joint, _)| solver.load(joint)).collect::<Vec<_>>())
    });
    assert!(!kept.0.0.is_empty() && kept == freed);
}

#[test]
fn a_shelved_solver_stays_idle_until_its_loads_change() {
    let scene = frame(9, 8);
    let [kept, freed] = [false, true].map(|is_freed| {
        let mut solver = scene.solved(Mode::Break);
        if is_freed {
            solver.free_workspace();
        }
        assert!(solver.is_idle());
        solver.set_loads(GRAVITY, &[scene.push(Vec3::new(0.0, 32.0, 0.0), Vec3::X * 1e5)]);
        solver.solve(Mode::Break);
        solver
    });
    assert!(scene.difference(&freed, &kept) < 1e-6 && scene.difference(&freed, &scene.solved(Mode::Break)) > 1e-3);
}

#[test]
fn removing_a_great_load_leaves_no_trace() {
    let scene = frame(9, 8);
    let mut solver = scene.solver();
    solver.set_loads(GRAVITY, &[scene.push(Vec3::new(0.0, 32.0, 0.0), Vec3::X * 1e10)]);
    solver.solve(Mode::Break);
    solver.set_loads(GRAVITY, &[]);
    solver.solve(Mode::Break);
    assert!(scene.difference(&solver, &scene.solved(Mode::Elastic)) < 0.02);
}
