//! Elastic answers against closed forms.

use super::scene::*;

const DEPTH: f32 = 0.2;
const WIDTH: f32 = 0.3;
const AREA: f32 = DEPTH * WIDTH;
const MODULUS: f32 = AREA * DEPTH / 6.0;
const WEIGHT_PER_METRE: f32 = AREA * CONCRETE.density * G;

fn beam(length: f32, chunks: u32, is_fixed_at_both_ends: bool) -> Scene {
    let mut scene = Scene::default();
    scene.anchor(Vec3::NEG_X, Vec3::ONE);
    if is_fixed_at_both_ends {
        scene.anchor(Vec3::X * length, Vec3::ONE);
    }
    scene.block(Vec3::ZERO, Vec3::new(length, DEPTH, WIDTH), [chunks, 1, 1], CONCRETE);
    scene.joined()
}

#[test]
fn a_column_carries_what_is_above() {
    for chunks in [5, 40] {
        let mut scene = Scene::default();
        scene.anchor(Vec3::NEG_Y, Vec3::ONE);
        scene.block(Vec3::ZERO, Vec3::new(DEPTH, 8.0, WIDTH), [1, chunks, 1], CONCRETE);
        let scene = scene.joined();
        let solver = scene.solved(Mode::Elastic);
        for (joint, at) in scene.joints() {
            let expected = WEIGHT_PER_METRE * (8.0 - at.y) / AREA;
            assert_near(solver.load(joint).compression, expected, expected * 1e-3);
            assert_eq!(solver.load(joint).tension, 0.0);
        }
    }
}

#[test]
fn a_cantilever_follows_beam_theory() {
    for chunks in [6, 300] {
        let scene = beam(6.0, chunks, false);
        let solver = scene.solved(Mode::Elastic);
        for (joint, at) in scene.joints() {
            let (load, shear) = (solver.load(joint), WEIGHT_PER_METRE * (6.0 - at.x));
            let bending = shear * (6.0 - at.x) / 2.0 / MODULUS;
            assert_near(load.tension, bending, bending * 0.01);
            assert_near(load.compression, bending, bending * 0.01);
            assert_near(load.shear, shear / AREA, shear / AREA * 0.01);
        }
    }
}

#[test]
fn a_load_off_the_axis_bends_both_ways_and_twists() {
    let scene = beam(2.0, 4, false);
    let mut solver = scene.solver();
    solver.set_loads(Vec3::ZERO, &[scene.push(Vec3::new(2.0, 0.1, 1.15), Vec3::new(0.0, -400.0, 300.0))]);
    solver.solve(Mode::Elastic);
    for (joint, at) in scene.joints() {
        let bending = (2.0 - at.x) * (400.0 / MODULUS + 300.0 / (AREA * WIDTH / 6.0));
        let shear = 500.0 / AREA + 400.0 / (0.231 * AREA * DEPTH);
        assert_near(solver.load(joint).tension, bending, bending * 0.01);
        assert_near(solver.load(joint).shear, shear, shear * 0.04);
    }
}

#[test]
fn a_beam_fixed_at_both_ends_follows_beam_theory() {
    for chunks in [12, 48] {
        let scene = beam(6.0, chunks, true);
        let solver = scene.solved(Mode::Elastic);
        let peak = WEIGHT_PER_METRE * 3.0 / MODULUS;
        for (joint, at) in scene.joints() {
            let moment = WEIGHT_PER_METRE * (at.x * (6.0 - at.x) / 2.0 - 3.0);
            assert_near(solver.load(joint).tension, moment.abs() / MODULUS, peak * 0.01);
        }
    }
}

#[test]
fn a_portal_frame_follows_beam_theory() {
    let (span, height) = (8.0, 4.0);
    for chunks in [10, 30] {
        let mut scene = Scene::default();
        scene.anchor(Vec3::new(-1.0, -1.0, 0.0), Vec3::new(10.0, 1.0, 1.0));
        let (half, top) = (DEPTH / 2.0, height - DEPTH / 2.0);
        for x in [-half, span - half] {
            scene.block(Vec3::X * x, Vec3::new(DEPTH, top, WIDTH), [1, chunks, 1], CONCRETE);
            scene.add(Vec3::new(x, top, 0.0), Vec3::new(DEPTH, DEPTH, WIDTH), CONCRETE);
        }
        scene.block(Vec3::new(half, top, 0.0), Vec3::new(span - DEPTH, DEPTH, WIDTH), [2 * chunks, 1, 1], CONCRETE);
        let scene = scene.joined();
        let solver = scene.solved(Mode::Elastic);
        let knee = WEIGHT_PER_METRE * span * span / (6.0 * (height / span + 2.0));
        for (joint, at) in scene.joints() {
            let (moment, thrust) = if at.y > height - 0.01 {
                (WEIGHT_PER_METRE * at.x * (span - at.x) / 2.0 - knee, 1.5 * knee / height)
            } else {
                (knee * (1.5 * at.y / height - 0.5), WEIGHT_PER_METRE * (span / 2.0 + height - at.y))
            };
            assert_near(solver.load(joint).compression, moment.abs() / MODULUS + thrust / AREA, knee / MODULUS * 0.03);
        }
    }
}

#[test]
fn halves_act_in_series_and_a_released_anchor_gives() {
    let mut scene = Scene::default();
    let materials = [CONCRETE, CONCRETE, CONCRETE, TIMBER, CONCRETE];
    for (y, material) in materials.into_iter().enumerate() {
        scene.add(Vec3::Y * y as f32, Vec3::ONE, material);
    }
    [0, 1, 4].into_iter().for_each(|node| scene.nodes[node].fixed = true);
    let scene = scene.joined();
    let mut solver = scene.solver();
    solver.set_loads(Vec3::ZERO, &[scene.push(Vec3::new(0.5, 2.5, 0.5), Vec3::NEG_Y * 1000.0)]);
    solver.solve(Mode::Elastic);
    // Timber gives three times as much: 0.5 below the load against 3.5 above it, and then 1.5.
    assert_near(solver.load(JointId(1)).compression, 875.0, 0.1);
    solver.release(NodeId(1));
    solver.solve(Mode::Elastic);
    assert_near(solver.load(JointId(1)).compression, 700.0, 0.1);
}

#[test]
fn a_section_finds_its_principal_axes() {
    let (long, short, centre) = (DVec3::new(1.0, 2.0, 2.0), DVec3::new(0.0, 0.1, -0.1), DVec3::splat(50.0));
    let mut corners = [long + short, short - long, -long - short, long - short].map(|corner| centre + corner);
    for _ in 0..2 {
        corners.reverse();
        let section = Section::new(&corners, centre, long.cross(short)).scaled(2.0);
        assert!(section.is_well_formed());
        assert_near(section.spread.max_element(), 12.0, 1e-4);
        assert_near(section.spread.min_element(), 0.08 / 3.0, 1e-6);
    }
    assert!(Section::new(&corners[..2], centre, DVec3::ZERO).is_well_formed());
    assert!(!Section::new(&corners, centre, long.cross(short)).scaled(f32::NAN).is_well_formed());
}
