//! Doors, shutters and signs swing on their hinges, and can be torn off.

use crate::scenes::*;
use topple_sim::design::{Actor, ActorShape, Building, Layout, Scenario, Waypoint};
use topple_sim::math::Vec3;
use topple_sim::{Archetype, Blast, Blueprint, Damage, Piece, PieceState, Save, Scene};

const PIN: Vec3 = Vec3::new(0.02, 1.0, 0.0);
const MIDDLE: Vec3 = Vec3::new(0.51, 1.075, 0.0);

/// A door beside a post, with `more` in its hinge.
fn gate(more: &str) -> Building {
    let text = format!(
        r#"(parts: [
            (name: "post", shape: Box(min: (-0.3, 0, -0.04), max: (-0.05, 2.2, 0.04)), material: "steel", layout: Whole),
            (name: "door", shape: Box(min: (0.02, 0.05, -0.03), max: (1.0, 2.1, 0.03)), material: "wood", layout: Whole,
             hinge: (at: (0.02, 1.0, 0.0), axis: (0, 1, 0), {more})),
        ])"#
    );
    from_ron(&text).expect("a sound design")
}

fn door(yard: &Yard) -> Piece<'_> {
    yard.chunk_at(MIDDLE)
}

fn degrees_open(yard: &Yard) -> f32 {
    let along = door(yard).pose.rotation * Vec3::X;
    (-along.z).atan2(along.x).to_degrees()
}

fn off_its_pin(yard: &Yard) -> f32 {
    door(yard).pose.transform_point(PIN).distance(PIN)
}

/// Something walks along -z through the doorway, and is past it after 3 s.
fn walked_through(design: &Building) -> Yard {
    let path = [(0.0, 1.5), (3.0, -2.5)].map(|(time, z)| Waypoint::new(time, at(0.7, 0.0, z)));
    let mut scenario = Scenario::default();
    scenario.actors.push(Actor::new("walker", ActorShape::Capsule { radius: 0.25, height: 1.8 }, path.into()));
    Yard::start(&Scene::of("gate", Blueprint::new(baked(design))), &scenario, 0, 60.0)
}

#[test]
fn a_door_that_nothing_touches_stays_shut_and_has_no_body() {
    let mut yard = Yard::new(&gate(""));
    let bodies = yard.world.bodies.iter().filter(|(_, body)| body.is_enabled()).count();
    yard.run(1.0);
    assert_eq!((yard.fixed(), yard.building().archetype().unsupported()), (1.0, &[][..]));
    assert_eq!(yard.world.bodies.iter().filter(|(_, body)| body.is_enabled()).count(), bodies);
}

#[test]
fn a_walker_swings_a_door_about_its_pin() {
    let mut yard = walked_through(&gate(""));
    let mut widest = 0.0f32;
    for _ in 0..240 {
        widest = widest.max(degrees_open(yard.step()));
        assert!(off_its_pin(&yard) < 0.03, "{}", off_its_pin(&yard));
    }
    assert!(widest > 55.0, "{widest}");
    assert_near(yard.building().standing(), 1.0, 1e-6);
    assert_near(door(&yard).centre().y, MIDDLE.y, 0.02);
}

#[test]
fn a_slow_ball_swings_a_door_as_far_as_its_limit() {
    let mut yard = Yard::new(&gate("limits_degrees: (-10, 40), breaking_force: 1e6"));
    yard.damage(point_blank(at(0.8, 1.1, 0.03), 2.0));
    let widest = (0..180).map(|_| degrees_open(yard.step())).fold(0.0, f32::max);
    assert_near(widest, 40.0, 4.0);
    assert!(off_its_pin(&yard) < 0.03);
}

#[test]
fn a_walker_tears_off_a_door_that_cannot_open() {
    let mut yard = walked_through(&gate("limits_degrees: (0, 0), breaking_force: 1500"));
    assert!(off_its_pin(yard.run(5.0)) > 0.3, "{}", off_its_pin(&yard));
    assert!(door(&yard).centre().y < 0.8 && yard.building().standing() < 0.5);
}

#[test]
fn a_door_falls_once_its_post_has_gone() {
    let mut yard = Yard::new(&gate(""));
    yard.damage(Damage::Remove(region([-0.4, 0.0, -0.2], [-0.04, 2.3, 0.2]))).run(0.5);
    assert_ne!(door(&yard).state, PieceState::Standing);
}

#[test]
fn a_door_falls_once_the_voxels_at_its_pin_have_gone_and_not_before() {
    let mut design = gate("");
    design.parts[0] =
        block("concrete", [-0.85, 0.0, -0.2], [-0.05, 2.4, 0.2]).with_layout(Layout::Voxels { cell: 0.2 });
    let bite = |at| {
        let mut blast = Blast::new(at);
        (blast.radius, blast.push) = (0.22, 0.0);
        blast
    };
    for is_open in [false, true] {
        let mut yard = if is_open { walked_through(&design) } else { Yard::new(&design) };
        let host = yard.run(4.0).building().archetype().bonds().iter().last().unwrap().chunks[0];
        let farthest = |yard: &Yard| {
            let archetype = yard.building().archetype();
            let voxels = archetype.fragments(&archetype.chunks()[host]).iter().map(|voxel| voxel.centre());
            voxels.max_by(|a, b| a.distance(PIN).total_cmp(&b.distance(PIN))).unwrap()
        };
        let elsewhere = farthest(&yard);
        yard.damage(bite(elsewhere)).run(3.0);
        assert_eq!(yard.building().piece(host.into()).unwrap().state, PieceState::Split);
        assert!(off_its_pin(&yard) < 0.03, "{is_open}: {}", off_its_pin(&yard));

        yard.damage(bite(at(-0.15, 1.0, 0.0))).run(3.0);
        assert!(yard.pieces(PieceState::Standing).any(|piece| piece.chunk == host));
        assert!(off_its_pin(&yard) > 0.04, "{is_open}: {}", off_its_pin(&yard));
    }
}

#[test]
fn a_sign_that_is_built_level_swings_down_and_hangs() {
    let text = r#"(parts: [
        (name: "post", shape: Box(min: (-0.3, 0, -0.3), max: (0, 3, -0.1)), material: "steel", layout: Whole),
        (name: "sign", shape: Box(min: (0, 2.9, 0), max: (1, 2.95, 0.5)), material: "wood", layout: Whole,
         hinge: (at: (0, 2.925, 0), axis: (0, 0, 1))),
    ])"#;
    let mut yard = Yard::new(&from_ron(text).unwrap());
    let sign = yard.run(20.0).chunk_at(at(0.5, 2.925, 0.25)).centre();
    assert!(sign.distance(at(0.0, 2.425, 0.25)) < 0.1, "{sign}");
}

#[test]
fn a_door_that_was_saved_ajar_is_still_on_its_hinge() {
    let design = gate("");
    let mut before = Yard::new(&design);
    before.damage(point_blank(at(0.8, 1.1, 0.03), 2.0)).run(0.5);
    let bytes = before.destruction().save().to_bytes();
    let mut after = Yard::seeded(&Archetype::from_bytes(&baked(&design).to_bytes()).unwrap().into(), 0);
    after.runner.destruction_mut().load(&mut after.world, &Save::from_bytes(&bytes).unwrap()).unwrap();
    assert!(degrees_open(&before) > 5.0);
    assert_near(degrees_open(&after), degrees_open(&before), 0.5);
    assert!(off_its_pin(after.run(2.0)) < 0.03);
    assert_near(door(&after).centre().y, MIDDLE.y, 0.02);
}

#[test]
fn a_wall_gets_a_leaf_in_its_door_and_a_frame_in_its_window() {
    let text = r#"(parts: [
        (name: "wall", material: "brick", shape: Wall(min: (0, 0, -0.15), max: (5, 3, 0.15),
            doors: [(at: 1, width: 1, height: 2, leaf: Left)], windows: [(at: 3, sill: 1, width: 1, height: 1, frame: true)])),
        (name: "doors", shape: Leaves(), material: "wood", layout: Whole),
        (name: "frames", shape: Frames(), material: "steel", layout: Whole),
        (name: "panes", shape: Glazing(), material: "glass"),
    ])"#;
    let archetype = baked(&from_ron(text).unwrap());
    assert_eq!((archetype.hinge_count(), archetype.unsupported()), (1, &[][..]));
    let volume = |name: &str| -> f32 {
        let own = archetype.chunks().iter().filter(|chunk| archetype.parts()[chunk.part].name == name.into());
        own.map(|chunk| chunk.solid.volume()).sum()
    };
    assert_near(volume("doors"), 0.1, 0.012);
    assert!(volume("frames") > 0.005 && volume("panes") > 0.0);
}

#[test]
fn a_door_that_is_blown_open_stops_at_its_wall_and_gains_no_energy() {
    let text = r#"(parts: [
        (name: "wall", material: "concrete",
         shape: Wall(min: (0, 0, -0.12), max: (4, 3, 0.12), doors: [(at: 2, width: 1, height: 2.16, leaf: Left)])),
        (name: "doors", shape: Leaves(), material: "wood", layout: Whole, hinge: (breaking_force: 1e6)),
    ])"#;
    let archetype = baked(&from_ron(text).unwrap());
    for (z, radius) in [(1.5, 0.8), (1.3, 0.7), (-1.5, 0.8)] {
        let (mut yard, mut blast) = (Yard::seeded(&archetype, 0), topple_sim::Blast::new(at(2.2, 0.6, z)));
        blast.radius = radius;
        yard.damage(blast);
        let degrees = |yard: &Yard| {
            yard.chunk_at(at(2.0, 1.08, 0.0)).pose.rotation.angle_between(Default::default()).to_degrees()
        };
        let widest = (0..120).map(|_| degrees(yard.step())).fold(0.0, f32::max);
        assert!((80.0..110.0).contains(&widest), "{widest} from {z}");
    }
}

#[test]
fn a_door_swings_on_once_what_stopped_it_has_gone() {
    let mut design = gate("breaking_force: 1e6");
    let pier =
        r#"(name: "pier", shape: Box(min: (0.4, 0, -0.7), max: (0.7, 2.2, -0.4)), material: "steel", layout: Whole)"#;
    design.parts.extend(from_ron::<Building>(&format!("(parts: [{pier}])")).unwrap().parts);
    let archetype = std::sync::Arc::new(Archetype::from_bytes(&baked(&design).to_bytes()).unwrap());
    let widest = |has_pier: bool| {
        let mut yard = Yard::seeded(&archetype, 0);
        if !has_pier {
            yard.damage(Damage::Remove(region([0.3, 0.0, -0.8], [0.8, 2.3, -0.3]))).run(0.2);
        }
        yard.damage(point_blank(at(0.8, 1.1, 0.03), 2.0));
        (0..180).map(|_| degrees_open(yard.step())).fold(0.0, f32::max)
    };
    assert!((20.0..33.0).contains(&widest(true)), "{}", widest(true));
    assert!(widest(false) > 45.0, "{}", widest(false));
}

#[test]
fn a_door_that_reaches_into_a_rock_stays_shut_and_one_that_is_clear_of_it_swings() {
    let opened_beside = |rock_top: f32| {
        let rock = topple_sim::design::Scenery::cuboid(at(0.4, -1.0, -0.1), at(0.6, rock_top, 0.1));
        let mut yard = Yard::with(&baked(&gate("")), 0, |project| project.scenery.push(rock));
        degrees_open(yard.damage(point_blank(at(0.8, 1.5, 0.03), 1.5)).run(1.0)).abs()
    };
    assert!(opened_beside(0.4) == 0.0 && opened_beside(0.02) > 10.0);
}
