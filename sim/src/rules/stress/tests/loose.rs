//! Islands with no fixed node.

use super::scene::*;

fn bar(size: Vec3, chunks: [u32; 3], material: Material) -> Scene {
    let mut scene = Scene::default();
    scene.block(Vec3::ZERO, size, chunks, material);
    scene.joined()
}

#[test]
fn free_fall_strains_nothing() {
    let scene = bar(Vec3::new(20.0, 0.1, 1.0), [20, 1, 1], DRY_STONE);
    let mut solver = scene.solver();
    assert_eq!(solver.solve(Mode::Break), []);
    assert!(scene.joints().all(|(joint, _)| solver.load(joint) == Load::default()));
}

#[test]
fn a_slab_snaps_over_a_wall() {
    let scene = bar(Vec3::new(8.0, 0.2, 3.0), [16, 1, 6], CONCRETE);
    let wall = (0..12).map(|i| Vec3::new(3.99 + (i % 2) as f32 * 0.02, 0.0, 0.25 + (i / 2) as f32 * 0.5));
    let mut solver = scene.solver();
    solver.set_loads(GRAVITY, &wall.map(|at| scene.push(at, Vec3::Y * scene.weight() / 12.0)).collect::<Vec<_>>());
    let gone = scene.gone(&settle(&mut solver).0);
    assert_eq!(gone.iter().map(|at| at.x).collect::<Vec<_>>(), [4.0; 6]);
}

#[test]
fn a_beam_on_its_ends_snaps_at_mid_span() {
    let scene = bar(Vec3::new(8.0, 0.2, 0.2), [40, 1, 1], CONCRETE);
    let mut solver = scene.solver();
    solver.set_loads(GRAVITY, &[0.0, 8.0].map(|x| scene.push(Vec3::new(x, 0.0, 0.1), Vec3::Y * scene.weight() / 2.0)));
    let failures = failures_within(&mut solver, 2);
    assert_eq!(failures.len(), 1);
    assert_near(scene.gone(&failures)[0].x, 4.0, 1e-3);
    assert_near(failures[0].stress, scene.weight() / (0.008 / 6.0), 1e4);
}

#[test]
fn a_falling_chimney_snaps_a_third_of_the_way_up() {
    for material in [CONCRETE, BRICK] {
        let scene = bar(Vec3::new(1.0, 45.0, 1.0), [1, 45, 1], material);
        // What the ground exerts on a rod that has pivoted 30 degrees from upright.
        let (sine, cosine) = (0.5, 0.75f32.sqrt());
        let ground = Vec3::new(-sine / 4.0, (5.0 * cosine - 3.0) / 2.0, 0.0) * scene.weight();
        let mut solver = scene.solver();
        solver.set_loads(GRAVITY, &[scene.push(Vec3::new(0.5, 0.0, 0.5), ground)]);
        solver.set_spin(Vec3::NEG_Z * (3.0 * G * (1.0 - cosine) / 45.0).sqrt());
        let gone = (0..2).map(|_| scene.gone(&settle(&mut solver).0)).find(|gone| !gone.is_empty()).unwrap();
        assert_eq!(gone.len(), 1);
        assert_near(gone[0].y, 15.0, 1.5);
    }
}

#[test]
fn spin_pulls_a_bar_apart() {
    let scene = bar(Vec3::new(4.0, 0.2, 0.2), [8, 1, 1], CONCRETE);
    let mut solver = scene.solver();
    solver.set_spin(Vec3::Y * 10.0);
    solver.solve(Mode::Elastic);
    for (joint, at) in scene.joints() {
        assert_near(solver.load(joint).tension, CONCRETE.density * 50.0 * at.x * (4.0 - at.x), 100.0);
    }
}
