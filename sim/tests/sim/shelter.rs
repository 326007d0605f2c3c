//! Walls shelter from a blast until they are breached, and what it takes follows the material.

use crate::scenes::*;
use topple_sim::design::{Layout, Part, Scenery};
use topple_sim::math::Vec3;
use topple_sim::{Blast, PieceState};

fn charge() -> Blast {
    let mut blast = Blast::new(at(0.0, 1.0, 1.6));
    (blast.radius, blast.soft_radius, blast.hard_radius) = (1.2, Some(3.0), Some(0.3));
    blast
}

fn shed() -> Part {
    block("wood", [-1.0, 0.0, -0.4], [1.0, 2.0, -0.3])
}

fn shed_stands(yard: &mut Yard) -> bool {
    let wood = yard.damage(charge()).run(1.0).building().standing_of(&"wood".into());
    wood == Some(1.0)
}

#[test]
fn a_wall_that_holds_shelters_a_shed_and_one_that_is_breached_does_not() {
    assert!(!shed_stands(&mut Yard::new(&building([shed()]))));
    let behind = |material, depth: f32| {
        Yard::new(&building([shed(), block(material, [-4.0, 0.0, 1.5 - depth], [4.0, 4.0, 1.5])]))
    };
    assert!(shed_stands(&mut behind("steel", 1.5)));
    assert!(!shed_stands(&mut behind("plaster", 0.1)));
}

#[test]
fn so_does_scenery() {
    let rock = Scenery::cuboid(at(-4.0, 0.0, 0.0), at(4.0, 4.0, 1.5));
    assert!(shed_stands(&mut Yard::with(&baked(&building([shed()])), 0, |project| project.scenery.push(rock))));
}

#[test]
fn what_lies_behind_a_wall_is_not_pushed() {
    let loose = |z: f32| whole([0.0, 0.02, z], [0.3, 0.32, z + 0.3]);
    let mut yard = Yard::new(&building([block("steel", [-4.0, 0.0, 1.0], [4.0, 4.0, 1.2]), loose(0.2), loose(2.9)]));
    let speeds = yard
        .run(0.5)
        .damage(charge())
        .step_watching(|yard| [0.35, 3.05].map(|z| yard.chunk_at(at(0.15, 0.17, z)).velocity.length()));
    assert!(speeds[0] < 0.1 && speeds[1] > 3.0, "{speeds:?}");
}

/// The mean volume that a blast on its face takes from a wall, over several places.
fn volume_lost(wall: Part) -> f64 {
    let archetype = baked(&building([wall]));
    let lost = |place: u8| {
        let mut yard = Yard::seeded(&archetype, 0);
        yard.damage(Blast::new(at(f32::from(place) * 0.37 - 2.0, 2.0 + f32::from(place) * 0.16, 0.02)));
        yard.step();
        (1.0 - yard.fixed()) * archetype.volume()
    };
    (0..12).map(lost).sum::<f64>() / 12.0
}

#[test]
fn losses_follow_the_material_and_not_the_size_of_its_chunks() {
    let wall = |material| block(material, [-6.0, 0.0, -0.5], [6.0, 6.0, 0.0]);
    let concrete = volume_lost(wall("concrete"));
    assert!(volume_lost(wall("steel")) < concrete * 0.8);
    for cell in [0.25, 0.75, 1.5] {
        assert_near(volume_lost(wall("concrete").with_layout(Layout::Grid { cell })), concrete, concrete * 0.35);
    }
}

#[test]
fn a_charge_still_cuts_a_column_that_is_one_long_chunk() {
    let mut yard = Yard::new(&building([whole([-0.2, 0.0, -0.2], [0.2, 8.0, 0.2])]));
    assert_ne!(yard.damage(Blast::new(at(0.0, 1.0, 0.3))).step().chunk_at(Vec3::ZERO).state, PieceState::Standing);
}
