//! What fails, and when.

use super::scene::*;
use crate::data::state::Overload;

fn cantilever(length: f32, chunks: [u32; 3]) -> Scene {
    let mut scene = Scene::default();
    scene.anchor(Vec3::NEG_X, Vec3::ONE);
    scene.block(Vec3::ZERO, Vec3::new(length, 0.2, 1.0), chunks, CONCRETE);
    scene.joined()
}

#[test]
fn a_cantilever_snaps_at_its_root_and_only_past_its_limit() {
    let longest = (CONCRETE.strength.tension * 0.2 / (3.0 * CONCRETE.density * G)).sqrt();
    assert_eq!(cantilever(longest * 0.99, [40, 1, 3]).solver().solve(Mode::Break), []);
    for length in [longest * 1.01, longest * 5.0] {
        let scene = cantilever(length, [40, 1, 3]);
        let failures = failures_within(&mut scene.solver(), 2);
        assert_eq!(scene.gone(&failures).iter().map(|at| at.x).collect::<Vec<_>>(), [0.0; 3]);
        assert_eq!((failures[0].kind, failures[0].limit), (Overload::Tension, CONCRETE.strength.tension));
    }
}

#[test]
fn a_report_lists_every_overload_and_removes_nothing() {
    let scene = cantilever(6.0, [6, 1, 1]);
    let mut solver = scene.solver();
    assert_eq!(solver.solve(Mode::Elastic), []);
    assert_eq!(solver.solve(Mode::Report).len(), 4);
    assert_near(solver.reactions().y, scene.weight(), 1.0);
    assert!(solver.utilisation(JointId(0)).ratio > 4.0);
}

#[test]
fn a_weaker_joint_needs_a_verdict_but_no_solve() {
    let scene = cantilever(2.0, [20, 1, 1]);
    let mut solver = scene.solved(Mode::Break);
    solver.set_strength(JointId(7), Strength { tension: 1e3, ..CONCRETE.strength });
    let (failures, work) = settle(&mut solver);
    assert_eq!(failures.iter().map(|failure| failure.joint).collect::<Vec<_>>(), [JointId(7)]);
    assert!(work <= 20);
}

#[test]
fn compression_adds_to_shear_strength() {
    let mut scene = Scene::default();
    scene.anchor(Vec3::NEG_Y, Vec3::ONE);
    scene.add(Vec3::ZERO, Vec3::ONE, CONCRETE);
    let scene = scene.joined();
    let mut solver = scene.solver();
    solver.set_loads(Vec3::ZERO, &[scene.push(Vec3::new(0.5, 0.0, 0.5), Vec3::new(5e6, -2e6, 0.0))]);
    assert_eq!(solver.solve(Mode::Break), []);
    assert_eq!(solver.utilisation(JointId(0)).kind, Overload::Shear);
    assert_near(solver.utilisation(JointId(0)).ratio, 5.0 / (4.0 + 0.7 * 2.0), 1e-3);
}

#[test]
fn a_hopeless_frame_comes_down_in_a_few_rounds() {
    let scene = frame(9, 6);
    let mut solver = scene.solver();
    scene
        .joints()
        .for_each(|(joint, _)| solver.set_strength(joint, Strength { compression: 1e5, ..CONCRETE.strength }));
    failures_within(&mut solver, 8);
    assert!(solver.reactions().y < scene.weight() * 0.05);
}

#[test]
fn nonsense_does_no_harm() {
    assert_eq!(Scene::default().solver().solve(Mode::Break), []);
    let odd = [0.0, -1.0, 1e-30, 1.0, 0.3, 2.0, 1e30, f32::NAN, f32::INFINITY];
    let mut seed = 1u32;
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) as usize % count
    };
    for trial in 0..400 {
        let mut values =
            [0.0; 200].map(|_| if pick(10) == 0 { odd[pick(9)] } else { pick(100) as f32 / 10.0 }).into_iter();
        let mut any = || values.next().unwrap();
        let nodes = [0, 1, 2, 3, 4].map(|node| Node {
            centre: Vec3::new(any(), any(), any()),
            mass: any(),
            inertia: Mat3::IDENTITY * any(),
            fixed: node < trial % 3,
            young: any() * 1e9,
        });
        let section = Section::new(&[DVec3::X, DVec3::Y * f64::from(any()), DVec3::NEG_ONE], DVec3::ZERO, DVec3::Z);
        let joints = (0..8).map(|_| Joint {
            nodes: [NodeId(pick(6) as u32), NodeId(pick(5) as u32)],
            centre: Vec3::new(any(), any(), any()),
            normal: Vec3::new(any(), any(), any()),
            area: any(),
            section: &section,
            strength: Strength {
                compression: any() * 1e4,
                tension: any(),
                shear: any(),
                friction: any(),
                opens: true,
                is_plastic: false,
            },
            cracked: pick(2) == 0,
        });
        let mut solver = Solver::new(&nodes, joints);
        solver.set_loads(
            GRAVITY * any(),
            &[PointLoad { node: NodeId(pick(6) as u32), at: Vec3::X, force: Vec3::Z * any() }],
        );
        solver.set_spin(Vec3::X * any());
        solver.remove_node(NodeId(pick(20) as u32));
        solver.release(NodeId(pick(20) as u32));
        solver.remove_joint(JointId(pick(20) as u32));
        for mode in [Mode::Elastic, Mode::Report, Mode::Break] {
            solver.solve(mode);
            assert!((0..9).all(|joint| solver.load(JointId(joint)).compression.is_finite()));
        }
    }
}
