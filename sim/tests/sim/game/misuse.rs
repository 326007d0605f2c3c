//! Bad arguments are refused, and what has gone is harmless.

use super::*;
use topple_sim::math::{Aabb, Quat};
use topple_sim::rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use topple_sim::{Id, PieceId, Spawn};

#[test]
fn a_bad_spawn_or_name_is_refused_and_changes_nothing() {
    let mut yard = Yard::new(&hut());
    let (id, good, hash) = (yard.id(), Spawn::new(yard.building().archetype().clone()), yard.destruction().hash());
    let spoil: [fn(&mut Spawn); 5] = [
        |spawn| spawn.scale = 0.0,
        |spawn| spawn.pose.translation.x = f32::NAN,
        |spawn| spawn.pose.rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0),
        |spawn| spawn.anchor_to.push(Aabb::new(Vec3::ZERO, Vec3::INFINITY)),
        |spawn| spawn.tuning = Some(baked(&wall("wood")).tuning().clone()),
    ];
    let destruction = yard.runner.destruction_mut();
    for spoil in spoil {
        let mut spawn = good.clone();
        spoil(&mut spawn);
        assert!(destruction.spawn(&mut yard.world, spawn).is_err());
    }
    assert!(destruction.protect(id, &"attic".into(), true).is_err());
    assert_eq!((yard.step().destruction().hash(), yard.world.colliders.len()), (hash, 2));
}

#[test]
fn every_call_takes_the_id_of_a_building_that_was_despawned_in_mid_collapse() {
    let mut yard = Yard::new(&hut());
    let (id, tuning) = (yard.id(), yard.building().archetype().tuning().clone());
    yard.damage(charge(1.8, 0.0)).run(0.5);
    let colliders: Vec<ColliderHandle> = yard.world.colliders.iter().map(|(handle, _)| handle).collect();
    assert!(yard.building().piece(PieceId::from_index(1 << 30)).is_none());
    let destruction = yard.runner.destruction_mut();
    destruction.release(id, &"roof".into(), None).unwrap();
    destruction.despawn(&mut yard.world, id);

    destruction.despawn(&mut yard.world, id);
    destruction.reset(&mut yard.world, id);
    destruction.credit(RigidBodyHandle::invalid(), Some(PLAYER));
    destruction.set_tuning(&mut yard.world, id, &tuning).unwrap();
    destruction.protect(id, &"roof".into(), true).unwrap();
    destruction.release(id, &"roof".into(), None).unwrap();
    assert!(colliders.into_iter().all(|collider| destruction.piece_at(collider, Vec3::ZERO).is_none()));
    assert!(yard.run(1.0).destruction().building(id).is_none());
    assert_eq!((yard.world.bodies.len(), yard.world.colliders.len()), (0, 1));
}

#[test]
fn the_game_may_remove_any_of_our_bodies_or_colliders_at_any_time() {
    let mut yard = Yard::new(&hut());
    yard.damage(charge(1.8, 0.0)).damage(charge(-1.8, 0.0));
    for turn in 0..600 {
        let body = yard.world.bodies.iter().nth(turn * 7 % 40).map(|(handle, _)| handle).filter(|_| turn % 9 == 0);
        let bodiless = yard.world.colliders.iter().skip(1).filter(|(_, collider)| collider.parent().is_none());
        let collider = bodiless.last().map(|(handle, _)| handle).filter(|_| turn % 200 == 199);
        yard.runner.before_step(&mut yard.world);
        body.filter(|_| turn % 2 == 0).map(|body| yard.world.remove_body(body));
        yard.world.step();
        yard.runner.after_step(&mut yard.world);
        body.map(|body| yard.world.remove_body(body));
        collider.map(|collider| yard.world.remove_collider(collider));
    }
    let left: f32 = yard.building().pieces().filter(Piece::is_solid).map(|piece| piece.solid.volume()).sum();
    assert_near(
        f64::from(left) + yard.destruction().counters().dust_volume,
        yard.building().archetype().volume(),
        1e-3,
    );
}
