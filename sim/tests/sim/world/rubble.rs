//! Rubble in any state gives way to what is strong enough to move it.

use super::*;
use topple_sim::design::{Layout, Preset};
use topple_sim::math::Pose;
use topple_sim::rapier3d::control::KinematicCharacterController;
use topple_sim::rapier3d::parry::query;
use topple_sim::rapier3d::prelude::{Capsule, QueryFilter, SharedShape};

/// Loose wooden blocks of 16 kg, this many along z.
fn scraps(count: u8) -> Building {
    let scrap = |place: u8| {
        let z = f32::from(place) * -0.32;
        block("wood", [-0.15, 0.1, z - 0.3], [0.15, 0.4, z]).with_layout(Layout::Whole)
    };
    building((0..count).map(scrap))
}

fn settled(design: &Building, preset: Preset) -> Yard {
    let mut yard = Yard::with(&baked(design), 0, |project| project.lifecycle.preset = Some(preset));
    assert_eq!(unsettled(yard.run(8.0)), 0);
    yard
}

fn moved_by(yard: &Yard) -> f32 {
    let solid =
        yard.building().pieces().filter(|piece| matches!(piece.state, PieceState::Moving | PieceState::Resting));
    solid.map(|piece| (piece.centre() - piece.solid.centre()).with_y(0.0).length()).fold(0.0, f32::max)
}

#[test]
fn scraps_in_any_state_do_not_stop_a_truck_and_an_actor_does_not_pass_through_them() {
    for &preset in Preset::ALL {
        let mut yard = settled(&scraps(6), preset);
        let lorry = launch(&mut yard, truck(20_000.0), at(0.0, TRUCK.y + 0.05, 4.0), 14.0);
        let least = slowest(&mut yard, lorry, 0.5);
        assert!(least > 13.0 && moved_by(&yard) > 2.0, "{preset:?}: {least} m/s, moved by {} m", moved_by(&yard));

        let mut yard = settled(&scraps(1), preset);
        let actor = RigidBodyBuilder::kinematic_velocity_based().translation(at(0.0, TRUCK.y, 3.0));
        yard.world.insert(actor.linvel(Vec3::NEG_Z * 2.0), truck(5000.0));
        assert!(moved_by(yard.run(1.5)) > 2.0, "{preset:?}");
    }
}

#[test]
fn nor_do_they_when_there_is_no_body_for_them() {
    let mut yard = settled(&scraps(6), Preset::Rubble);
    let mut settings = *yard.destruction().settings();
    settings.budgets.bodies = 1;
    yard.runner.destruction_mut().set_settings(&settings).unwrap();
    let lorry = launch(&mut yard, truck(20_000.0), at(0.0, TRUCK.y + 0.05, 4.0), 14.0);
    assert!(slowest(&mut yard, lorry, 0.5) > 13.0);
    assert_eq!(yard.run(8.0).building().islands().count(), 6);
}

#[test]
fn a_walker_climbs_over_rubble_and_a_light_body_rests_on_it_without_waking_it() {
    let slab = block("concrete", [-1.0, 0.1, -2.0], [1.0, 0.3, 0.0]).with_layout(Layout::Whole);
    let mut yard = settled(&building([slab]), Preset::Rubble);
    yard.events.clear();
    let resting = RigidBodyBuilder::dynamic().translation(at(0.7, 1.5, -1.0));
    yard.world.insert(resting, ColliderBuilder::capsule_y(0.6, 0.2).mass(80.0));
    let capsule = Capsule::new_y(0.6, 0.3);
    let start = RigidBodyBuilder::kinematic_position_based().translation(at(-0.4, 0.92, 1.0));
    let (walker, _) = yard.world.insert(start, ColliderBuilder::new(SharedShape::new(capsule)));
    let autostep = Some(Default::default());
    let (controller, mut highest) = (KinematicCharacterController { autostep, ..Default::default() }, 0.0_f32);
    for _ in 0..90 {
        let pose = *yard.world.bodies[walker].position();
        let queries = yard.world.query_pipeline_with_filter(QueryFilter::default().exclude_rigid_body(walker));
        let moved = controller.move_shape(1.0 / 60.0, &queries, &capsule, &pose, at(0.0, -0.02, -0.05), |_| {});
        yard.world.bodies[walker].set_next_kinematic_translation(pose.translation + moved.translation);
        highest = highest.max(yard.step().world.bodies[walker].translation().y);
    }
    assert!(highest > 1.05, "{highest}");
    assert_eq!(yard.count(|event| matches!(event, Event::Debris { .. })), 0);
}

#[test]
fn a_falling_island_wakes_the_rubble_that_it_lands_on() {
    let mut design = scraps(1);
    design.parts.push(whole([-1.0, 400.0, -1.0], [1.0, 400.4, 1.0]));
    let mut yard = Yard::new(&design);
    let state = |yard: &Yard| yard.building().pieces().next().unwrap().debris.unwrap().0;
    assert_eq!(state(yard.run(8.0)), DebrisState::Merged);
    yard.events.clear();
    assert!(yard.run(1.5).events.iter().any(|event| matches!(event, Event::Debris { state: DebrisState::Moving, .. })));
}

#[test]
fn a_game_can_push_a_settled_piece() {
    for &preset in Preset::ALL {
        let mut yard = settled(&scraps(1), preset);
        let (id, piece) = (yard.id(), yard.building().pieces().next().unwrap().id);
        let mass = yard.building().islands().next().unwrap().mass;
        yard.runner.destruction_mut().push(id, piece, at(3.0, 4.0, 0.0) * mass).unwrap();
        assert_near(yard.step().building().piece(piece).unwrap().velocity.x, 3.0, 0.1);
        assert!(yard.runner.destruction_mut().push(id, piece, Vec3::NAN).is_err());
    }
}

/// How deep the colliders of any two resting islands lie in each other.
fn deepest_overlap(yard: &Yard) -> f32 {
    let bodies: Vec<_> = yard.building().islands().filter_map(|island| island.body).collect();
    let colliders =
        bodies.iter().flat_map(|&body| yard.world.bodies[body].colliders()).map(|&own| &yard.world.colliders[own]);
    let pairs = colliders.clone().flat_map(|a| colliders.clone().map(move |b| (a, b)));
    let contacts = pairs.filter(|(a, b)| a.parent() != b.parent()).filter_map(|(a, b)| {
        let poses: [&Pose; 2] = [a.position(), b.position()];
        query::contact(poses[0], a.shape(), poses[1], b.shape(), 0.0).ok()?
    });
    contacts.map(|contact| -contact.dist).fold(0.0, f32::max)
}

#[test]
fn pieces_that_dropped_with_no_body_lie_apart_and_can_be_bodies_again() {
    for material in ["concrete", "brick", "wood"] {
        let mut design = wall(material);
        design.collapse_energy = Some(100.0);
        let mut yard = Yard::with(&baked(&design), 0, |project| project.lifecycle.preset = Some(Preset::Dormant));
        yard.view_from(at(0.0, 0.0, 400.0)).damage(topple_sim::Ray::new(at(0.0, 2.0, 5.0), at(0.0, 2.0, 0.0)));
        let counters = *yard.run(4.0).destruction().counters();
        assert!(counters.frozen > 5 && counters.dropping + counters.bodies() == 0, "{material}: {counters:?}");
        assert!(deepest_overlap(&yard) < 0.02, "{material}: {} m", deepest_overlap(&yard));
        let mut blast = Blast::new(at(0.0, 0.3, 1.0));
        blast.radius = 2.0;
        let counters = *yard.view_from(Vec3::ZERO).step().damage(blast).step().destruction().counters();
        assert!(counters.moving > 3 && counters.dropping == 0, "{material}: {counters:?}");
    }
}

#[test]
fn a_large_island_never_waits_in_the_air_for_a_body() {
    // The one body goes to something that falls for long, and is either much smaller or as large.
    for (side, most_secs) in [(0.3, 1.2), (2.0, 2.2)] {
        let hook = whole([5.0, 5.0, 0.0], [7.0, 6.0, 2.0]);
        let mut design = building([
            whole([0.0, 900.0, 0.0], [side, 900.0 + side, side]),
            whole([5.0, 3.0, 0.0], [7.0, 5.0, 2.0]),
            hook,
        ]);
        let hook = region([4.0, 5.2, -1.0], [8.0, 7.0, 3.0]);
        design.paint.push(topple_sim::design::Stroke::new(topple_sim::design::Brush::Anchor, hook));
        let mut yard = Yard::with(&baked(&design), 0, |project| project.budgets.bodies = 1);
        yard.run(0.5).damage(topple_sim::Damage::Remove(hook)).run(most_secs);
        assert_near(yard.chunk_at(at(6.0, 4.0, 1.0)).centre().y, 1.0, 0.1);
    }
}

#[test]
fn a_parked_truck_s_twitch_wakes_no_rubble_and_a_crawling_one_does() {
    for (steps, wakes) in [(2, false), (30, true)] {
        let mut yard = settled(&scraps(1), Preset::Rubble);
        let lorry = launch(&mut yard, truck(20_000.0), at(0.0, TRUCK.y + 0.05, TRUCK.z), 0.0);
        yard.step().events.clear();
        for _ in 0..steps {
            yard.world.bodies[lorry].set_linvel(Vec3::NEG_Z * 0.1, true);
            yard.step();
        }
        assert_eq!(yard.count(|event| matches!(event, Event::Debris { .. })) > 0, wakes, "after {steps} steps");
    }
}
