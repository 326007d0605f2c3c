use super::*;
use std::collections::BTreeMap;
use topple_sim::capture::{Capture, Playback, Recorder};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{QueryFilter, Ray};
use topple_sim::{Blast, Damage, PieceState};

const CHARGE: Vec3 = Vec3::new(2.9, 2.6, 0.2);

/// Six metres square, and two voxels thick.
fn voxel_wall() -> Yard {
    Yard::seeded(&baked_from(&design(), grid([24, 24, 2])), 0)
}

fn blast(at: Vec3, radius: f32) -> Blast {
    let mut blast = Blast::new(at);
    blast.radius = radius;
    blast
}

fn cut_at_the_foot() -> Damage {
    Damage::Remove(region([-1.0; 3], [9.0, 0.7, 1.0]))
}

fn volume(yard: &Yard, state: PieceState) -> f64 {
    yard.pieces(state).map(|piece| f64::from(piece.solid.volume())).sum()
}

#[test]
fn blasts_take_exactly_the_voxels_within_their_radius() {
    let mut yard = voxel_wall();
    let charges = [(CHARGE, 1.1), (CHARGE + Vec3::X * 0.6, 0.9), (at(1.1, 4.9, 0.1), 0.3)];
    // The second cuts a clump in two, and its smaller share, of two voxels, comes loose.
    for (done, cut_off) in [(1, 0.0), (2, 2.0), (3, 2.0)] {
        let (centre, radius) = charges[done - 1];
        yard.damage(blast(centre, radius)).step_watching(|yard| {
            let archetype = yard.building().archetype();
            let voxels = archetype.chunks().iter().flat_map(|chunk| archetype.fragments(chunk));
            let is_spared =
                |point: Vec3| charges[..done].iter().all(|&(centre, radius)| point.distance(centre) >= radius);
            let spared = voxels.filter(|voxel| is_spared(voxel.centre())).count() as f64 - cut_off;
            assert_near(volume(yard, PieceState::Standing) / VOXEL, spared, 1e-2);
            assert_near(yard.fixed(), spared / 1152.0, 1e-6);
            assert!(yard.pieces(PieceState::Standing).all(|piece| is_spared(piece.solid.centre())));
        });
    }
}

#[test]
fn what_a_blast_takes_does_not_jam_in_the_hole() {
    let mut yard = Yard::seeded(&baked_from(&design(), grid([24, 24, 3])), 0);
    yard.damage(blast(CHARGE.with_z(0.75), 1.4)).run(3.0);
    let loose = yard.building().pieces().filter(|piece| piece.is_solid() && piece.state != PieceState::Standing);
    // Some may lie on the sill, but only what is jammed can be in the upper half.
    let stuck: f32 = loose.filter(|piece| piece.centre().y > CHARGE.y).map(|piece| piece.solid.volume()).sum();
    let hole = (1.0 - yard.fixed()) * yard.building().archetype().volume();
    assert!(f64::from(stuck) < hole * 0.1, "{stuck} of {hole} m³");
}

#[test]
fn a_shot_carves_a_round_hole_that_follows_no_clump_and_deletes_nothing() {
    // The shot goes through the corner at which four clumps meet, and then through the middle of one.
    for face in [at(3.0, 3.0, 0.5), at(3.375, 3.375, 0.5)] {
        let mut yard = voxel_wall();
        yard.damage(point_blank(face, 40.0)).run(0.1);
        assert!(yard.destruction().projectiles().all(|ball| ball.pose.translation.z < 0.0));
        let from_axis = |piece: topple_sim::Piece| {
            let is_voxel = piece.id != piece.chunk.into();
            is_voxel.then(|| (piece.solid.centre() - face).truncate().length())
        };
        let kept = yard.pieces(PieceState::Standing).filter_map(from_axis).fold(f32::MAX, f32::min);
        let taken = yard.pieces(PieceState::Moving).filter_map(from_axis).fold(0.0, f32::max);
        assert!(taken > 0.1 && kept < 2.0 && taken < kept + 0.25, "taken out to {taken} m, and kept from {kept}");
        assert_near(volume(&yard, PieceState::Dust), 0.0, 1e-6);
    }
}

#[test]
fn the_colliders_have_the_same_hole() {
    let mut yard = voxel_wall();
    yard.damage(blast(CHARGE, 1.1)).run(3.0);
    for (x, y) in (0..24).flat_map(|x| (8..24).map(move |y| (x as f32 / 4.0 + 0.125, y as f32 / 4.0 + 0.125))) {
        let ray = Ray::new(at(x, y, -0.05), Vec3::Z);
        let is_hit = yard.world.cast_ray(&ray, 0.6, true, QueryFilter::only_fixed()).is_some();
        let is_there = |piece: topple_sim::Piece| piece.solid.hull().bounds().contains_local_point(at(x, y, 0.375));
        assert!(is_hit || !yard.pieces(PieceState::Standing).any(is_there), "nothing stops a ray at {x}, {y}");
        assert!(!is_hit || at(x, y, 0.3).distance(CHARGE) > 0.9, "the hole is closed at {x}, {y}");
    }
}

#[test]
fn what_is_left_of_a_clump_falls_with_its_wall_and_is_reported_as_moved() {
    let mut yard = voxel_wall();
    let mut told = BTreeMap::new();
    for step in 0..1800 {
        match step {
            0 => _ = yard.damage(blast(CHARGE, 1.1)),
            60 => _ = yard.damage(cut_at_the_foot()),
            200 => _ = yard.damage(blast(CHARGE - Vec3::Y * 1.5, 1.5)),
            _ => {}
        }
        told.extend(yard.step().destruction().moved().iter().map(|moved| (moved.piece, moved.state)));
        for piece in yard.building().pieces() {
            assert_eq!(piece.state, told.get(&piece.id).copied().unwrap_or(PieceState::Standing), "in step {step}");
        }
        if step == 70 {
            let wall = yard.building().islands().max_by(|a, b| a.mass.total_cmp(&b.mass)).expect("the wall is falling");
            let pose = yard.chunk_at(at(0.0, 6.0, 0.0)).pose;
            let riders: Vec<_> = yard.pieces(PieceState::Moving).filter(|piece| piece.pose == pose).collect();
            assert!(riders.iter().filter(|piece| piece.id != piece.chunk.into()).count() > 20);
            assert_near(wall.mass, riders.iter().map(|piece| piece.solid.volume() * 2400.0).sum::<f32>(), 1.0);
        }
    }
    assert_near(yard.fixed(), 0.0, 1e-6);
    assert_near(volume(&yard, PieceState::Resting) + volume(&yard, PieceState::Dust), 1152.0 * VOXEL, 1e-3);
}

#[test]
fn a_post_falls_once_the_voxels_under_it_are_gone() {
    // The charge takes one voxel: the top of a clump, its middle, or the foot of the anchor.
    for (height, left) in [(1.375, 5.0), (1.125, 3.0), (0.125, 0.0)] {
        let mut yard = Yard::seeded(&baked_from(&design(), grid([1, 12, 1])), 0);
        yard.damage(blast(at(0.125, height, 0.125), 0.2)).step().step();
        let standing = yard.fixed() * 12.0;
        assert!(
            (left - 1e-3..left + 1.01).contains(&standing) && standing < f64::from(height) * 4.0,
            "{standing} at {height}"
        );
    }
}

#[test]
fn glass_that_is_joined_face_to_face_breaks_as_one_pane() {
    let mut grid = grid([24, 16, 1]);
    for window in [cells([1, 2, 0], [12, 5, 1]), cells([9, 5, 0], [12, 14, 1]), cells([13, 2, 0], [20, 14, 1])] {
        grid.fill(window, WINDOW);
    }
    let mut yard = Yard::seeded(&baked_from(&design(), grid), 0);
    yard.damage(point_blank(at(0.8, 0.9, 0.25), 15.0)).run(0.1);
    let stands = |x, y| yard.chunk_at(at(x, y, 0.125)).state == PieceState::Standing;
    assert!(!stands(1.6, 0.9) && !stands(2.6, 2.4) && stands(4.1, 2.0));
}

#[test]
fn a_capture_shows_the_carving_and_the_fall_as_they_were() {
    let (mut yard, mut recorder) =
        (voxel_wall(), Recorder::new(Vec::new(), "carving").expect("memory takes any write"));
    let mut looks = Vec::new();
    for step in 0..200 {
        match step {
            1 | 20 => _ = yard.damage(blast(CHARGE + Vec3::X * step as f32 / 30.0, 1.0)),
            30 => _ = yard.damage(Damage::Remove(region([-1.0, 1.5, -1.0], [2.5, 2.2, 1.0]))),
            40 => _ = yard.damage(cut_at_the_foot()),
            60 => _ = yard.damage(blast(CHARGE, 1.6)),
            _ => {}
        }
        recorder.record(yard.step().destruction()).expect("memory takes any write");
        looks.push(Look::of(yard.destruction()));
    }
    let capture = Capture::from_bytes(&recorder.finish().expect("memory takes any write")).expect("a good capture");
    let mut playback = Playback::new(Arc::new(capture));
    for (step, expected) in looks.iter().enumerate() {
        assert!(playback.step());
        assert!(Look::of(playback.runner().destruction()) == *expected, "in step {step}");
    }
}
