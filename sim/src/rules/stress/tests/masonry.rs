//! Joints that open.

use super::scene::*;
use crate::data::state::Overload;

/// A semicircle of dry voussoirs with a radius of 4 m, whose first and last nodes are abutments.
fn arch(voussoirs: u32, thickness: f32) -> Scene {
    let mut scene = Scene::default();
    let angle = std::f32::consts::PI / voussoirs as f32;
    let outwards = |place: f32| Vec3::new(libm::cosf(angle * place), libm::sinf(angle * place), 0.0);
    let size = Vec3::new(4.0 * angle, thickness, 1.0);
    for place in 0..voussoirs + 2 {
        scene.add(outwards(place as f32 - 0.5) * 4.0 - size / 2.0, size, DRY_STONE);
        scene.nodes[place as usize].fixed = place % (voussoirs + 1) == 0;
    }
    for place in 0..=voussoirs {
        let (nodes, outwards) = ([NodeId(place), NodeId(place + 1)], outwards(place as f32));
        scene.join(nodes, outwards * 4.0, [outwards * thickness, Vec3::Z], DRY_STONE.strength);
    }
    scene
}

pub fn wall(material: Material, keep: impl Fn(Vec2) -> bool) -> Scene {
    let mut scene = Scene::default();
    scene.anchor(Vec3::NEG_Y, Vec3::new(8.0, 1.0, 1.0));
    scene.wall(Vec3::ZERO, 0, [16, 24], material, keep);
    scene.joined()
}

fn dry_block() -> Scene {
    let mut scene = Scene::default();
    scene.anchor(Vec3::NEG_Y, Vec3::ONE);
    scene.add(Vec3::ZERO, Vec3::ONE, DRY_STONE);
    scene.joined()
}

#[test]
fn an_arch_stands_until_a_voussoir_is_removed() {
    for voussoirs in [9, 31] {
        let scene = arch(voussoirs, 0.6);
        let mut solver = scene.solver();
        assert!(scene.gone(&failures_within(&mut solver, 5)).is_empty());
        assert!(scene.joints().any(|(joint, _)| solver.is_cracked(joint)));
        assert_near(solver.reactions().y, scene.weight(), scene.weight() * 0.01);

        solver.remove_node(NodeId(voussoirs / 2));
        assert!(scene.gone(&failures_within(&mut solver, 10)).len() >= 2);
        assert!(solver.reactions().y < scene.weight() * 0.6);
    }
}

#[test]
fn an_arch_needs_the_least_thickness_of_limit_analysis() {
    // Milankovitch's figure for a semicircle is 0.107 of the radius.
    for (share, stands) in [(0.115, true), (0.1, false)] {
        let scene = arch(36, 4.0 * share);
        assert_eq!(scene.gone(&failures_within(&mut scene.solver(), 16)).is_empty(), stands);
    }
}

#[test]
fn a_block_tips_once_the_resultant_leaves_its_base() {
    let scene = dry_block();
    let pressed_at = |x: f32| {
        let mut solver = scene.solver();
        solver.set_loads(Vec3::ZERO, &[scene.push(Vec3::new(x, 1.0, 0.5), Vec3::NEG_Y * 1e4)]);
        (scene.gone(&failures_within(&mut solver, 3)).len(), solver.load(JointId(0)).compression)
    };
    assert_eq!([0.98, 1.05].map(|x| pressed_at(x).0), [0, 1]);
    // The stress is a triangle over three times the distance to the edge.
    assert_near(pressed_at(0.9).1, 2e4 / 0.3, 2e3);
}

#[test]
fn a_crack_slides_past_its_friction_and_opens_to_a_pull() {
    let scene = dry_block();
    let cases = [(0.65, -1.0, None), (0.8, -1.0, Some(Overload::Shear)), (0.0, 1.0, Some(Overload::Tension))];
    for (x, y, expected) in cases {
        let mut solver = scene.solver();
        solver.crack_joint(JointId(0));

        solver.set_loads(Vec3::ZERO, &[scene.push(Vec3::new(0.5, 0.0, 0.5), Vec3::new(x, y, 0.0) * 1e4)]);
        assert_eq!(failures_within(&mut solver, 2).first().map(|failure| failure.kind), expected);
    }
}

#[test]
fn a_masonry_cantilever_falls() {
    for material in [BRICK, DRY_STONE] {
        let mut scene = Scene::default();
        scene.anchor(Vec3::NEG_X, Vec3::ONE);
        scene.block(Vec3::ZERO, Vec3::new(3.0, 0.4, 0.4), [10, 2, 1], material);
        let scene = scene.joined();
        let mut solver = scene.solver();
        assert!(!scene.gone(&solver.clone().solve(Mode::Report)).is_empty());
        failures_within(&mut solver, 12);
        assert!(solver.reactions().y < scene.weight() * 0.25);
    }
}

#[test]
fn a_dry_wall_stands() {
    let scene = wall(DRY_STONE, |_| true);
    assert!(scene.gone(&failures_within(&mut scene.solver(), 8)).is_empty());
}

#[test]
fn a_dry_wall_arches_over_a_hole() {
    let scene = wall(DRY_STONE, |at| (at.x - 2.88).abs() > 0.8 || at.y > 1.2);
    let mut solver = scene.solver();
    let gone = scene.gone(&failures_within(&mut solver, 20));
    assert!(gone.iter().all(|at| (at.x - 2.88).abs() < 1.0 && at.y < 2.0), "{gone:?}");
    assert!(solver.reactions().y > scene.weight() * 0.95);
}
