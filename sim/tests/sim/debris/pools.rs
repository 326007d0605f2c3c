//! What gives when a pool is full.

use super::*;
use topple_sim::design::WhenFull;

/// Sixty cubes that come loose one by one as their hooks go, with eight bodies for them all.
fn rain(when_full: WhenFull) -> Yard {
    let corner = |cube: u8| at(f32::from(cube % 10), 0.5, f32::from(cube / 10));
    let mut design = building((0..60).flat_map(|cube| [cube_at(corner(cube)), cube_at(corner(cube) + Vec3::Y * CUBE)]));
    design.paint.push(topple_sim::design::Stroke::new(
        topple_sim::design::Brush::Anchor,
        region([-1.0, 1.1, -1.0], [20.0, 2.0, 20.0]),
    ));
    let mut yard = Yard::with(&baked(&design), 0, |project| {
        (project.budgets.bodies, project.budgets.when_full) = (8, when_full);
        project.lifecycle = lifecycle("preset: Dormant");
    });
    for hook in (0..60).map(|cube| corner(cube) + Vec3::Y * CUBE) {
        yard.damage(Damage::Remove(region(hook.into(), (hook + CUBE).into()))).run(0.2);
        assert!(census(&yard)[..2].iter().sum::<usize>() <= 8);
    }
    yard.run(3.0);
    yard
}

#[test]
fn by_default_the_slowest_settle_where_they_lie_and_nothing_is_deleted() {
    let yard = rain(WhenFull::Settle);
    let counters = yard.destruction().counters();
    assert_eq!((yard.pieces(PieceState::Resting).count(), counters.evictions), (60, 0));
    assert!(yard.pieces(PieceState::Resting).all(|piece| piece.centre().y < 0.4));
    assert!(counters.frozen >= 52 && triggers(&yard, DebrisState::Frozen).iter().all(|&why| why == Trigger::PoolFull));
}

#[test]
fn or_the_oldest_is_evicted_behind_a_puff_of_dust() {
    let yard = rain(WhenFull::Evict);
    let evicted = |(place, event): (usize, &Event)| match *event {
        Event::Evicted { piece, .. } => Some((piece, matches!(yard.events[place + 1], Event::Dust { .. }))),
        _ => None,
    };
    let evicted: Vec<_> = yard.events.iter().enumerate().filter_map(evicted).collect();
    assert!(evicted.is_sorted() && evicted.iter().all(|&(_, has_dust)| has_dust));
    assert_eq!(evicted.len() as u64, yard.destruction().counters().evictions);
    assert!(evicted.len() >= 52 && evicted.len() + yard.pieces(PieceState::Resting).count() == 60);
}

#[test]
fn with_few_bodies_a_collapse_falls_in_larger_blocks_and_keeps_its_volume() {
    let [(many, _), (few, kept)] = [600, 12].map(|bodies| {
        let mut yard = Yard::with(&baked(&tower(3)), 0, |project| project.budgets.bodies = bodies);
        let [_, fallen, dust] = volumes(yard.damage(fail_storey(0.0, 1)).run(25.0));
        assert_eq!(hovering(&yard, 0.1), 0, "{bodies} bodies");
        (yard.building().islands().count(), fallen / (fallen + dust))
    });
    assert!(few < many && kept > 0.97, "{few} pieces against {many}, with {kept} of the volume");
}

#[test]
fn a_small_island_that_finds_no_body_waits_briefly_and_then_drops_without_one() {
    let mut yard = Yard::with(&baked(&building([at(0.0, 500.0, 0.0), at(3.0, 2.0, 0.0)].map(cube_at))), 0, |project| {
        project.budgets.bodies = 1
    });
    assert_eq!(yard.run(0.3).destruction().counters().waiting, 1);
    assert_near(yard.run(2.0).chunk_at(at(3.0, 2.0, 0.0)).centre().y, CUBE / 2.0, 0.05);
    assert_eq!((triggers(&yard, DebrisState::Frozen), volumes(&yard)[2]), (vec![Trigger::PoolFull], 0.0));
}

#[test]
fn a_large_island_with_no_body_and_no_room_below_breaks_up_where_it_is() {
    let slabs = [5000.0, 3.0].map(|y| cubes("concrete", [-8.0, y, -8.0], [8.0, y + 1.0, 8.0]));
    let mut yard = Yard::with(&baked(&building(slabs)), 0, |project| project.budgets.bodies = 1);
    yard.world.insert(RigidBodyBuilder::dynamic().translation(Vec3::Y * 0.5), ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    let low = |piece: &topple_sim::Piece| piece.is_solid() && piece.solid.centre().y < 5.0;
    let centres: Vec<Vec3> = yard.run(5.0).building().pieces().filter(low).map(|piece| piece.centre()).collect();
    let middle = centres.iter().sum::<Vec3>() / centres.len() as f32;
    assert!(middle.y < 2.5 && middle.with_y(0.0).length() < 3.0, "it lies about {middle}");
}

#[test]
fn a_hero_s_reserve_is_there_when_others_have_taken_all_they_can() {
    let [without, with] = [0, 6].map(|reserved| {
        let mut yard = Yard::with(&baked(&loose_cubes(300.0)), 0, |project| {
            (project.budgets.bodies, project.budgets.large) = (12, 1);
            project.placed.push(placed_at(10.0));
            project.placed[1].overrides.reserved_bodies = Some(reserved);
        });
        yard.step();
        let hero = yard.destruction().building(yard.runner.placed()[1]).unwrap();
        hero.islands().count()
    });
    assert!(without == 0 && with >= 5, "{without} and {with}");
}

#[test]
fn a_dropping_piece_does_not_wait_in_the_air_while_bodies_cover_the_ground() {
    let design = building([at(0.0, 5000.0, 0.0), at(3.0, 6.0, 0.0)].map(cube_at));
    let mut yard = Yard::with(&baked(&design), 0, |project| project.budgets.bodies = 1);
    let cover = ColliderBuilder::cuboid(90.0, 0.1, 90.0);
    let (cover, _) = yard.world.insert(RigidBodyBuilder::dynamic().translation(Vec3::Y * 0.1), cover);
    assert_near(yard.run(2.5).chunk_at(at(3.0, 6.0, 0.0)).centre().y, CUBE / 2.0, 0.05);
    yard.world.remove_body(cover);
    assert_eq!(yard.run(3.0).chunk_at(at(3.0, 6.0, 0.0)).state, PieceState::Resting);
}
