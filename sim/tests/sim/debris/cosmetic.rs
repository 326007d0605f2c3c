//! Pieces that get no body, when no solver takes them over.

use super::*;
use topple_sim::design::Layout;
use topple_sim::{Blast, Piece, Save};

fn voxel_wall() -> Building {
    building([block("brick", [-3.0, 0.0, -0.25], [3.0, 4.0, 0.5]).with_layout(Layout::VOXELS)])
}

fn with_few_bodies(design: &Building) -> Yard {
    Yard::with(&baked(design), 0, |project| project.budgets.bodies = 12)
}

fn coreless(at: Vec3, radius: f32) -> Blast {
    let mut blast = Blast::new(at);
    (blast.radius, blast.hard_radius, blast.core, blast.push) = (radius, Some(radius), 0.0, 3.0);
    blast
}

fn cosmetic(yard: &Yard) -> impl Iterator<Item = Piece<'_>> {
    yard.building().pieces().filter(Piece::is_cosmetic)
}

#[track_caller]
fn assert_all_lies(yard: &Yard, least_pieces: usize) {
    let counters = yard.destruction().counters();
    assert_eq!((counters.cosmetic as usize, counters.cosmetic_moving), (cosmetic(yard).count(), 0));
    assert!(cosmetic(yard).count() >= least_pieces, "{counters:?}");
    let lowest = cosmetic(yard).map(|piece| piece.solid.bounds_at(&piece.pose).mins.y).fold(0.0, f32::min);
    assert!(lowest > -0.01, "a piece reaches down to {lowest}");
    assert_eq!(hovering(yard, 0.25), 0);
    // No collider is left where a cosmetic piece stood.
    let fixed = yard.world.colliders.iter().filter(|(_, collider)| collider.parent().is_none());
    let standing: Vec<_> = fixed.filter(|(_, collider)| collider.shape().as_compound().is_none()).collect();
    for place in cosmetic(yard).map(|piece| piece.solid.centre()) {
        assert!(standing.iter().all(|(_, own)| !own.shape().contains_point(own.position(), place)), "at {place}");
    }
}

#[test]
fn outside_a_blast_s_core_all_stays_visible_at_every_level_of_detail_with_hardly_any_bodies() {
    let designs = [voxel_wall(), wall("concrete"), wall("brick"), wall("wood"), wall("glass")];
    for (design, distance) in designs.iter().flat_map(|design| [10.0, 130.0, 400.0].map(|far| (design, far))) {
        let mut yard = with_few_bodies(design);
        yard.view_from(Vec3::Z * distance).step();
        for x in [-2.0, 0.0, 2.0] {
            yard.damage(coreless(at(x, 1.5, 0.0), 1.6)).run(0.2);
        }
        let [_, rubble, dust] = volumes(yard.run(12.0));
        let case = format!("{} from {distance} m", design.parts[0].material);
        assert!(
            rubble > 0.3 * yard.building().archetype().volume() && dust < 0.05 * rubble,
            "{case}: {rubble}, {dust}"
        );
        assert_all_lies(&yard, 0);
    }
}

#[test]
fn voxels_make_a_heap_and_not_one_layer_or_a_tower() {
    let mut yard =
        with_few_bodies(&building([block("brick", [-1.0, 0.0, -1.0], [1.0, 6.0, 1.0]).with_layout(Layout::VOXELS)]));
    for y in [5.0, 3.0, 1.0] {
        let mut blast = coreless(Vec3::Y * y, 2.0);
        blast.push = 0.0;
        yard.damage(blast);
    }
    assert_all_lies(yard.run(8.0), 500);
    // As a cone at 35°, with gaps, these 24 m³ would be 2.6 m high. Some of them have bodies, and roll away.
    let top = cosmetic(&yard).map(|piece| piece.centre().y).fold(0.0, f32::max);
    assert!((1.0..3.0).contains(&top), "{top}");
}

#[test]
fn they_fall_when_the_game_takes_their_floor_away_and_fly_from_a_blast() {
    let mut yard = with_few_bodies(&voxel_wall());
    let table = ColliderBuilder::cuboid(4.0, 0.05, 3.0).translation(at(0.0, 0.9, 3.6));
    let table = yard.world.insert_collider(table, None);
    let on_the_table = |yard: &Yard| cosmetic(yard).filter(|own| own.centre().z > 1.0 && own.centre().y > 0.95).count();
    assert!(on_the_table(yard.step().damage(coreless(at(0.0, 2.8, -0.2), 1.2)).run(4.0)) > 20);
    yard.world.remove_collider(table);
    assert_eq!(on_the_table(yard.run(3.0)), 0);
    assert_all_lies(&yard, 80);

    let farthest = cosmetic(&yard).map(|piece| piece.centre()).max_by(|a, b| a.z.total_cmp(&b.z)).unwrap();
    assert!(yard.damage(coreless(farthest.with_y(0.0), 0.5)).run(0.1).destruction().counters().cosmetic_moving > 0);
    assert_all_lies(yard.run(4.0), 80);
}

#[test]
fn those_that_start_inside_the_ground_come_to_lie_on_it() {
    let mut yard = with_few_bodies(&voxel_wall());
    yard.step().damage(coreless(at(0.0, 0.6, 0.0), 1.0));
    yard.runner.before_step(&mut yard.world);
    yard.world.insert_collider(ColliderBuilder::cuboid(40.0, 0.5, 40.0), None);
    yard.world.step();
    yard.runner.after_step(&mut yard.world);
    for _ in 0..300 {
        yard.runner.step(&mut yard.world);
    }
    // Those that still lie on the stump have not fallen into anything.
    let fallen: Vec<Vec3> =
        cosmetic(&yard).map(|piece| piece.centre()).filter(|at| (at.z - 0.125).abs() > 0.6).collect();
    assert!(fallen.len() > 10 && fallen.iter().all(|centre| centre.y > 0.6), "{fallen:?}");
}

#[test]
fn a_fragment_that_a_ball_hammers_into_the_ground_crumbles() {
    let mut yard = Yard::new(&wall("concrete"));
    yard.damage(point_blank(at(0.0, 2.0, 0.15), 40.0)).run(6.0);
    let is_loose_fragment = |own: &Piece| own.id != own.chunk.into() && !own.is_cosmetic() && own.centre().y < 0.15;
    let fragments = yard.pieces(PieceState::Resting).filter(is_loose_fragment).filter(|own| own.centre().z < -3.0);
    let largest = fragments.max_by(|a, b| a.solid.volume().total_cmp(&b.solid.volume())).unwrap();
    let (id, centre) = (largest.id, largest.centre());
    let mut shot = topple_sim::Shot::new(centre + at(0.01, 1.5, 0.0), centre);
    shot.speed = 22.0;
    assert!(yard.damage(shot).run(1.0).building().piece(id).unwrap().is_cosmetic());
}

#[test]
fn a_save_keeps_them_whether_they_lie_or_fly() {
    for seconds in [0.3, 5.0] {
        let [mut before, mut after] = [(); 2].map(|()| with_few_bodies(&voxel_wall()));
        let bytes = before.damage(coreless(at(0.0, 2.0, 0.0), 1.5)).run(seconds).destruction().save().to_bytes();
        after.runner.destruction_mut().load(&mut after.world, &Save::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(cosmetic(&after).count(), cosmetic(&before).count());
        for (found, was) in cosmetic(&after).zip(cosmetic(&before)) {
            assert!(found.centre().distance(was.centre()) < 1e-3 && found.velocity.distance(was.velocity) < 1e-3);
        }
        assert_all_lies(after.run(6.0), 150);
    }
}

#[test]
fn they_have_no_collider_and_no_ray_finds_them() {
    let mut yard = with_few_bodies(&voxel_wall());
    yard.damage(coreless(at(0.0, 2.0, 0.0), 1.5)).run(5.0);
    let is_found = |piece: &Piece| {
        let hit = yard.destruction().cast_ray(piece.centre() + Vec3::Y * 0.3, piece.centre());
        hit.is_some_and(|hit| hit.piece == piece.id)
    };
    assert!(cosmetic(&yard).count() > 150 && !cosmetic(&yard).any(|piece| is_found(&piece)));
    assert!(yard.world.colliders.len() < 100, "{}", yard.world.colliders.len());
}

#[test]
fn one_that_had_just_lost_its_support_in_a_saved_collapse_falls_after_the_load() {
    let mut design = voxel_wall();
    design.parts.push(cube_at(at(9.0, 5000.0, 0.0)));
    let mut yard = with_few_bodies(&design);
    let piece = cosmetic(yard.damage(coreless(at(0.0, 2.0, 0.0), 1.0)).run(4.0)).next().unwrap().id;
    let (building, destruction) = (yard.id(), yard.runner.destruction_mut());
    // Its centre is nearer to the ground than its diagonal is long.
    let in_the_air = topple_sim::Flight::at_rest(at(20.0, 0.42, 0.0), topple_sim::math::Quat::IDENTITY);
    destruction.cosmetic_debris().place(building, piece, 0, in_the_air);
    let save = destruction.save();
    destruction.load(&mut yard.world, &save).unwrap();
    assert_near(yard.run(1.0).building().piece(piece).unwrap().centre().y, 0.125, 0.01);
}
