//! What an engine needs to run Topple in a rapier world that it manages.

use super::{charge, hut};
use crate::scenes::*;
use std::collections::BTreeSet;
use topple_sim::design::Rule;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Destruction, Settings, Shot, Spawn};

#[test]
fn rapiers_user_data_is_filled_in_only_when_the_game_asks() {
    let found = |fallback: Option<u64>, own: u64| {
        let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::default()).unwrap());
        fallback.inspect(|&fallback| destruction.fill_user_data(fallback));
        let mut spawn = Spawn::new(baked(&hut()));
        spawn.user_data = own;
        destruction.spawn(&mut world, spawn).unwrap();
        destruction.queue(charge(1.8, 0.0)).unwrap();
        destruction.queue(Shot::default()).unwrap();
        destruction.before_step(&mut world);
        world.step();
        destruction.after_step(&mut world);
        let of_colliders: BTreeSet<u128> = world.colliders.iter().map(|(_, collider)| collider.user_data).collect();
        assert_eq!(world.bodies.iter().map(|(_, body)| body.user_data).collect::<BTreeSet<_>>(), of_colliders);
        Vec::from_iter(of_colliders)
    };
    assert_eq!([found(None, 7), found(Some(3), 7), found(Some(3), 0)], [vec![0], vec![3, 7], vec![3]]);
}

#[test]
fn the_bake_hash_follows_tags_but_not_tuning() {
    let (mut retuned, mut tagged) = (hut(), hut());
    retuned.support = vec![Rule::Margin { margin: 2.0 }];
    tagged.parts[0].tags.push("left".into());
    let [first, retuned, tagged] = [hut(), retuned, tagged].map(|design| baked(&design));
    assert_eq!(retuned.bake_hash(), first.bake_hash());
    assert_eq!(tagged.checksum(), first.checksum());
    assert_ne!(tagged.bake_hash(), first.bake_hash());
}
