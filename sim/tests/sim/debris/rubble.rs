//! Merged rubble, and what wakes it.

use super::*;
use topple_sim::design::Layout;
use topple_sim::rapier3d::parry::query;
use topple_sim::rapier3d::prelude::{Collider, RigidBody};
use topple_sim::{Blast, Piece};

fn merged(design: &Building) -> Yard {
    let mut yard = Yard::new(design);
    assert_eq!(census(yard.run(6.0))[..4], [0; 4]);
    yard
}

#[test]
fn each_building_s_rubble_becomes_one_collider_a_second_after_it_settles() {
    let mut yard = Yard::with(&baked(&loose_cubes(0.1)), 0, |project| project.placed.push(placed_at(10.0)));
    assert_eq!(yard.run(1.5).destruction().counters().merged, 0);
    let counters = *yard.run(1.5).destruction().counters();
    assert_eq!((counters.merged, counters.piles, census(&yard)), (24, 2, [0, 0, 0, 0, 3]));
    let collider = &yard.world.colliders[yard.building().rubble_collider().unwrap()];
    assert_eq!(collider.shape().as_compound().unwrap().shapes().len(), 12);
}

#[test]
fn a_blast_wakes_merged_rubble_which_then_merges_again() {
    let mut yard = merged(&loose_cubes(0.1));
    let mut blast = Blast::new(at(-0.7, 0.2, 0.3));
    blast.radius = 0.8;
    yard.damage(blast).run(0.5);
    let woken = triggers(&yard, DebrisState::Moving);
    assert!(woken.contains(&Trigger::Struck) && yard.destruction().counters().merged > 0, "{woken:?}");
    assert_eq!((census(yard.run(15.0)), hovering(&yard, 0.05)), ([0, 0, 0, 0, 2], 0));
}

#[test]
fn a_merged_stack_falls_when_its_lowest_piece_goes() {
    let mut yard = merged(&building((0..4_u8).map(|level| cube_at(Vec3::Y * (0.1 + f32::from(level) * 0.62)))));
    yard.damage(Damage::Remove(region([0.0; 3], [CUBE; 3]))).run(8.0);
    assert!(yard.pieces(PieceState::Resting).all(|piece| piece.centre().y < CUBE * 2.6));
    assert_eq!((yard.destruction().counters().merged, hovering(&yard, 0.05)), (3, 0));
}

/// Adds a pedestal, two metres high, that stands under the parts.
fn on_a_pedestal(parts: impl IntoIterator<Item = Part>) -> Building {
    building(parts.into_iter().chain([whole([0.0; 3], [CUBE, 2.0, CUBE])]))
}

fn remove_pedestal(yard: &mut Yard) -> &mut Yard {
    yard.damage(Damage::Remove(region([0.0; 3], [CUBE, 1.5, CUBE])))
}

fn top(yard: &Yard) -> f32 {
    let heights = yard.building().pieces().filter(|piece| piece.is_solid()).map(|piece| piece.centre().y);
    heights.filter(|&height| height < 100.0).fold(0.0, f32::max)
}

/// The parts lie as rubble on a pedestal, and a cube that falls from far above keeps the only body.
fn with_no_body_free(parts: impl IntoIterator<Item = Part>) -> Yard {
    let mut yard = Yard::new(&on_a_pedestal(parts.into_iter().chain([cube_at(at(9.0, 5000.0, 0.0))])));
    let mut settings = *yard.run(6.0).destruction().settings();
    settings.budgets.bodies = 1;
    yard.runner.destruction_mut().set_settings(&settings).expect("good budgets");
    yard
}

#[test]
fn a_stack_that_finds_no_bodies_waits_for_them_once_and_not_for_each_layer() {
    let mut yard = with_no_body_free((0..4_u8).map(|level| cube_at(Vec3::Y * (2.1 + f32::from(level) * 0.62))));
    let before = top(&yard);
    let fallen = before - top(remove_pedestal(&mut yard).run(1.5));
    assert!(fallen > 0.5, "{fallen} m");
}

#[test]
fn what_lies_on_the_foot_of_a_tall_piece_follows_when_that_drops() {
    let steel = |min, max| block("steel", min, max).with_layout(Layout::Whole);
    let (foot, post) = (steel([0.0, 2.1, 0.0], [0.6, 2.3, 0.6]), steel([0.0, 2.3, 0.0], [0.2, 3.5, 0.6]));
    let mut yard = with_no_body_free([foot, post, whole([0.3, 2.32, 0.2], [0.5, 2.52, 0.4])]);
    let height = |yard: &Yard| yard.chunk_at(at(0.4, 2.42, 0.3)).centre().y;
    assert!(height(&yard) > 2.2);
    assert!(height(remove_pedestal(&mut yard).run(2.5)) < 1.0);
}

#[test]
fn a_beam_does_not_hang_on_the_ring_that_lies_on_it() {
    let beam = whole([-1.0, 2.01, -1.0], [1.6, 2.4, 1.6]);
    let ring = [
        whole([0.8, 2.41, -1.2], [1.0, 2.6, 1.8]),
        whole([0.8, 1.8, -1.2], [1.0, 2.41, -1.02]),
        whole([0.8, 1.8, 1.62], [1.0, 2.41, 1.8]),
        whole([0.8, 1.8, -1.02], [1.0, 2.0, 1.62]),
    ];
    let mut yard = Yard::new(&on_a_pedestal(ring.into_iter().chain([beam])));
    let before = top(yard.run(9.0));
    assert_eq!(yard.building().islands().count(), 2);
    let fallen = before - top(remove_pedestal(&mut yard).run(0.9));
    assert!(before > 2.3 && fallen > 0.3, "{fallen} m from {before}");
}

#[test]
fn rubble_in_any_state_falls_when_the_game_takes_away_or_moves_what_it_lay_on() {
    for (preset, moves) in Preset::ALL.iter().zip([false, true].into_iter().cycle()) {
        let mut yard = yard_with(&loose_cubes(2.2), &format!("preset: {preset:?}"));
        let shelf = yard.world.colliders.insert(ColliderBuilder::cuboid(4.0, 1.0, 4.0).translation(Vec3::Y));
        if moves {
            yard.run(7.0).world.colliders[shelf].set_translation(Vec3::X * 50.0);
        } else {
            yard.run(7.0).world.remove_collider(shelf);
        }
        assert!(yard.run(3.0).building().pieces().all(|piece| piece.centre().y < 1.0), "{preset:?}");
    }
}

#[test]
fn a_pile_that_lands_on_another_launches_nothing() {
    for text in ["", "preset: Dormant", "preset: Walkable"] {
        let mut design = loose_cubes(0.1);
        design.parts.extend(loose_cubes(2.0).parts);
        let mut yard = yard_with(&design, text);
        let shelf = yard.world.colliders.insert(ColliderBuilder::cuboid(4.0, 0.1, 4.0).translation(Vec3::Y * 1.8));
        yard.run(7.0).world.remove_collider(shelf);
        for _ in 0..360 {
            let fastest_rise = yard.step().building().pieces().map(|piece| piece.velocity.y).fold(0.0, f32::max);
            // They meet at 5 m/s, so this is no more than a bounce.
            assert!(fastest_rise < 1.3, "{text}: {fastest_rise} m/s");
        }
        assert!(yard.building().pieces().all(|piece| piece.centre().y < CUBE * 1.6), "{text}");
    }
}

#[test]
fn a_copy_made_in_the_middle_of_a_merge_goes_on_with_the_same_hash() {
    let mut yard = Yard::new(&wall("concrete"));
    yard.damage(Blast::new(at(0.0, 1.0, 0.2)));
    while yard.step().destruction().counters().frozen == 0 {}
    let (mut runner, mut world) = (yard.step().runner.clone(), topple_sim::copy_of(&yard.world));
    for _ in 0..300 {
        runner.step(&mut world);
        assert_eq!(runner.destruction().hash(), yard.step().destruction().hash());
    }
    assert!(yard.destruction().counters().merged > 0);
}

#[test]
fn a_disabled_body_that_the_game_removes_becomes_dust() {
    let mut yard = yard_with(&loose_cubes(0.1), "preset: Cover");
    let body = yard.run(7.0).building().islands().last().unwrap().body.unwrap();
    yard.world.remove_body(body);
    assert_eq!((census(yard.run(0.1)), yard.pieces(PieceState::Dust).count()), ([0, 0, 0, 11, 12], 1));
}

#[test]
fn a_reset_takes_merged_rubble_and_proxies_away() {
    for text in ["", "preset: Walkable"] {
        let mut yard = yard_with(&wall("concrete"), text);
        let id = yard.damage(Blast::new(at(0.0, 1.0, 0.2))).run(12.0).id();
        assert!(yard.destruction().counters().rubble() > 0);
        yard.runner.destruction_mut().reset(&mut yard.world, id);
        let counters = *yard.step().destruction().counters();
        assert_eq!((census(&yard), counters.rubble() + counters.proxies + counters.piles), ([0, 0, 0, 0, 2], 0));
    }
}

/// Returns how far the first piece reaches into the second.
fn depth_between(pieces: [&Piece; 2]) -> f32 {
    let [first, second] = pieces.map(|piece| SharedShape::convex_hull(piece.solid.hull().vertices()).expect("a hull"));
    let contact = query::contact(&pieces[0].pose, &*first, &pieces[1].pose, &*second, 0.0);
    contact.expect("hulls can collide").map_or(0.0, |contact| -contact.dist)
}

/// Shards pass through each other, but merged rubble is solid to them, and would pin one down or throw it.
#[test]
fn no_shard_is_left_inside_one_that_merges() {
    let pane = |z: f32| block("glass", [-2.5, 0.0, z], [2.5, 3.2, z + 0.02]);
    let kerb = |z: f32| whole([-4.0, 0.0, z], [4.0, 0.8, z + 0.4]);
    let archetype = baked(&building([pane(0.0), pane(0.4), kerb(-1.0), kerb(1.0)]));
    for seed in 0..16 {
        let (mut yard, mut merged) = (Yard::seeded(&archetype, seed), Vec::new());
        for step in 0..600 {
            if step % 60 == 0 && step < 120 {
                let side = if step == 0 { -1.0 } else { 1.0 };
                yard.damage(topple_sim::Ray::new(at(side * 2.0, 2.8, side * 5.0), at(side * 2.0, 2.8, 0.0)));
            }
            let pieces: Vec<_> = yard.step().building().pieces().collect();
            let live = || pieces.iter().filter(|piece| piece.pool.is_some());
            for piece in pieces.iter().filter(|piece| matches!(piece.debris, Some((DebrisState::Merged, _)))) {
                if !merged.contains(&piece.id) {
                    merged.push(piece.id);
                    let depth = live().map(|other| depth_between([piece, other])).fold(0.0, f32::max);
                    // A resting contact is up to 1.5 cm deep, and each hull is up to 1.1 cm larger than its collider.
                    assert!(depth < 0.037, "seed {seed}, step {step}: {depth} m");
                }
            }
        }
        assert!(merged.len() > 100, "seed {seed}: {}", merged.len());
    }
}

/// Chunks stick out of the coarse colliders that they fell with, and so may reach into the rubble around them.
#[test]
fn what_fell_far_away_and_breaks_again_gets_no_body_inside_rubble() {
    let depths_of_new_bodies = |yard: &Yard| -> Vec<f32> {
        let PhysicsWorld { bodies, colliders, .. } = &yard.world;
        let pile = colliders.iter().map(|(_, own)| own).find(|own| own.shape().as_compound().is_some()).unwrap();
        let depth = |body: &RigidBody, own: &Collider| {
            let pose = body.position() * own.position_wrt_parent().unwrap();
            let contact = query::contact(&pose, own.shape(), pile.position(), pile.shape(), 0.0).unwrap();
            contact.map_or(0.0, |contact| -contact.dist)
        };
        let bodies = yard.building().islands().filter_map(|island| bodies.get(island.body?));
        bodies.flat_map(|body| body.colliders().iter().map(move |&own| depth(body, &colliders[own]))).collect()
    };
    let spots = [at(0.0, 0.5, 0.0), at(2.5, 0.5, 1.5), at(-2.5, 0.5, 1.5)];
    for (spot, distance) in spots.into_iter().flat_map(|spot| [(spot, 10.0), (spot, 120.0)]) {
        let mut yard = Yard::playing(&sample_scene("house"), Some("demolition"));
        yard.view_from(at(0.0, 2.0, 120.0)).run(14.0).view_from(at(0.0, 2.0, distance)).run(1.0);
        let depths = yard.damage(Blast::new(spot)).step_watching(depths_of_new_bodies);
        let deepest = depths.iter().copied().fold(0.0, f32::max);
        assert!(depths.len() > 10 && deepest > 0.0 && deepest < 0.045, "{spot} from {distance} m: {deepest} m");
    }
}

/// A block falls into a slab that is disabled, and both merge there. The slab is too large to find another place.
/// Once it has been saved and loaded, it counts as wedged.
#[test]
fn rubble_gives_way_to_a_ruin_that_it_lies_in_whichever_wakes() {
    let block = block("steel", [3.0, 30.0, 3.0], [3.6, 30.6, 3.6]).with_layout(Layout::Whole);
    let design = building([cubes("steel", [0.0, 0.02, 0.0], [8.0, 1.02, 8.0]), block]);
    for (wakes_the_ruin, is_loaded) in [(true, false), (false, false), (true, true), (false, true)] {
        let mut yard = yard_with(&design, "island_policy: Disable, merge_seconds: 4.0, least_move: 0.0");
        let islands = |yard: &Yard| {
            let mut all: Vec<_> = yard.building().islands().map(|own| (own.pieces.len(), own.state)).collect();
            all.sort_by_key(|&(pieces, _)| pieces);
            all
        };
        assert_eq!(islands(yard.run(16.0)), [(1, DebrisState::Merged), (64, DebrisState::Merged)]);
        if is_loaded {
            let save = yard.destruction().save();
            yard.runner.destruction_mut().load(&mut yard.world, &save).unwrap();
            yard.run(8.0);
        }
        let woken = yard.building().islands().find(|own| (own.pieces.len() > 1) == wakes_the_ruin).unwrap().pieces[0];
        let id = yard.id();
        yard.runner.destruction_mut().push(id, woken, Vec3::X).unwrap();
        let ruin = if wakes_the_ruin { DebrisState::Moving } else { DebrisState::Merged };
        assert_eq!(islands(yard.step()), [(1, DebrisState::Dropping), (64, ruin)]);
        assert_eq!(islands(yard.run(16.0)), [(1, DebrisState::Merged), (64, DebrisState::Merged)]);
    }
}
