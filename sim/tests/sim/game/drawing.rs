//! Meshes, debug lines, and telling what a collider is.

use super::*;
use topple_sim::draw::{Lines, Mesh};
use topple_sim::geometry::Face;
use topple_sim::math::Pose;
use topple_sim::rapier3d::prelude::{QueryFilter, Ray};
use topple_sim::{BuildingView, Id, Lod, Stamp};

fn volume(meshes: &[Mesh]) -> f32 {
    let of = |mesh: &Mesh| -> f32 {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| Vec3::from(mesh.positions[index as usize]));
        mesh.indices.as_chunks().0.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    };
    meshes.iter().map(of).sum()
}

#[test]
fn meshes_are_closed_around_the_volume_of_a_piece_and_of_the_intact_building() {
    let mut yard = Yard::new(&wall("concrete"));
    let archetype = yard.building().archetype().clone();
    let [fine, coarse] = [Lod::Full, Lod::Coarse].map(|lod| Mesh::intact(&archetype, lod));
    [&fine, &coarse].into_iter().for_each(|meshes| assert_near(volume(meshes), archetype.volume(), 0.01));
    assert!(coarse[0].indices.len() * 10 < fine[0].indices.len());

    assert!(yard.damage(topple_sim::Shot::default()).run(0.3).building().piece_count() > archetype.chunks().len());
    for piece in yard.building().pieces() {
        assert_near(volume(&Mesh::of_piece(&archetype, &piece)), piece.solid.volume(), 1e-4);
    }
}

#[test]
fn texture_coordinates_are_metres_along_the_wall() {
    let mesh = &Mesh::intact(&baked(&wall("concrete")), Lod::Full)[0];
    let front = (0..mesh.positions.len()).filter(|&corner| mesh.normals[corner][2] > 0.9);
    let front: Vec<_> = front
        .map(|corner| (Vec3::from(mesh.positions[corner]), topple_sim::math::Vec2::from(mesh.uvs[corner])))
        .collect();
    assert!(front.len() > 100);
    front.iter().for_each(|(at, uv)| assert_near(uv.distance(front[0].1), at.distance(front[0].0), 1e-3));
}

#[test]
fn debug_lines_follow_the_damage() {
    let mut yard = Yard::new(&building([cubes("steel", [0.0; 3], [1.0, 3.0, 1.0])]));
    let counts =
        |yard: &Yard| [Lines::Bonds, Lines::Anchors, Lines::Hulls].map(|lines| lines.of(&yard.building()).len());
    assert_eq!(counts(&yard), [2, 3, 36]);
    assert_eq!(counts(yard.damage(Damage::Remove(region([0.0; 3], [1.0; 3]))).run(0.2)), [1, 0, 24]);
    assert!(Lines::Bonds.of(&yard.building())[0].from.y < 1.4);
}

#[test]
fn a_game_s_ray_names_the_piece_that_it_has_met_while_intact_falling_and_merged() {
    let mut yard = Yard::new(&hut());
    for seconds in [0.1, 0.4, 14.0] {
        let (mut hit, destruction) = (0, yard.run(seconds).destruction().clone());
        for spot in 0..100_u8 {
            let from = at(f32::from(spot % 10) * 0.41 - 1.9, 9.0, f32::from(spot / 10) * 0.31 - 1.43);
            let ray = Ray::new(from, Vec3::NEG_Y);
            let (collider, depth) = yard.world.cast_ray(&ray, 20.0, true, QueryFilter::default()).unwrap();
            let point = ray.point_at(depth);
            match destruction.piece_at(collider, point) {
                Some((_, piece)) => {
                    let (hull, local) = (piece.solid.hull(), piece.pose.inverse_transform_point(point));
                    let height = |face: &Face| face.normal.dot(local - hull.corners(face).next().unwrap());
                    assert!(hull.faces().iter().all(|face| height(face) < 0.005), "{point} after {seconds} s");
                    hit += 1;
                }
                None => assert_near(depth, 9.0, 1e-3),
            }
        }
        assert!(hit > 50, "{hit} after {seconds} s");
        if seconds == 0.1 {
            yard.damage(charge(1.8, 0.0)).damage(charge(-1.8, 0.0));
        }
    }
    assert_eq!(yard.destruction().counters().piles, 1);
}

/// What a renderer holds that sets only the pieces which it is told have changed.
#[derive(Default)]
struct Mirror {
    stamp: Option<Stamp>,
    looks: Vec<Option<(Pose, f32)>>,
    pieces_set: usize,
}

impl Mirror {
    #[track_caller]
    fn follow(&mut self, building: BuildingView) {
        let look = |piece: Piece| piece.is_solid().then_some((piece.pose, piece.damage));
        let changed: Vec<_> = match self.stamp.and_then(|stamp| building.changed_since(stamp)) {
            Some(changed) => changed.filter_map(|id| building.piece(id)).collect(),
            None => building.pieces().collect(),
        };
        self.pieces_set += changed.len();
        self.looks.resize(building.piece_count(), None);
        changed.into_iter().for_each(|piece| self.looks[piece.id.index()] = look(piece));
        self.stamp = Some(building.stamp());
        let stale = building.pieces().find(|&piece| self.looks[piece.id.index()] != look(piece));
        assert_eq!(stale.map(|piece| (piece.id, piece.state)), None);
    }
}

#[test]
fn the_pieces_that_have_changed_are_enough_to_keep_a_picture_whole() {
    for stride in [1, 3] {
        let (mut yard, mut mirror, mut save) = (Yard::playing(&hut_scene(), None), Mirror::default(), None);
        for step in 0..900 {
            let (id, destruction, world) = (yard.id(), yard.runner.destruction_mut(), &mut yard.world);
            match step {
                5 | 210 => destruction.queue(point_blank(at(0.0, 2.6, 1.5), 9.0)).unwrap(),
                30 | 60 => destruction.queue(charge(if step == 30 { 1.8 } else { -1.8 }, 0.0)).unwrap(),
                90 => save = Some(destruction.save()),
                200 => destruction.reset(world, id),
                240 => destruction.load(world, save.as_ref().unwrap()).unwrap(),
                _ => {}
            }
            if yard.step().destruction().steps() % stride == 0 {
                mirror.follow(yard.building());
            }
        }
        let before = mirror.pieces_set;
        mirror.follow(yard.step().building());
        assert_eq!(mirror.pieces_set, before, "a ruin at rest costs nothing");
    }
}
