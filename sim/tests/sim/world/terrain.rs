//! Debris rests on any ground, and never falls through it.

use super::*;
use topple_sim::rapier3d::parry::shape::{HeightField, SharedShape};
use topple_sim::rapier3d::parry::utils::Array2;

/// Level ground under the wall, and hollows up to `depth` metres deep beyond 4 m from it.
fn field(depth: f32) -> HeightField {
    let height = |place: usize| {
        let [x, z] = [place / 41, place % 41].map(|index| index as f32 * 2.0 - 40.0);
        -depth * ((x.hypot(z) - 4.0).max(0.0) * 0.2).sin().powi(2)
    };
    HeightField::new(Array2::new(41, 41, (0..41 * 41).map(height).collect()), at(80.0, 1.0, 80.0))
}

fn mesh(depth: f32) -> ColliderBuilder {
    let (positions, triangles) = field(depth).to_trimesh();
    ColliderBuilder::trimesh(positions, triangles).expect("a good mesh")
}

/// Fells a wall on some ground, and returns the seconds until all rests.
fn seconds_to_rest(material: &str, ground: ColliderBuilder, viewer: Vec3) -> f32 {
    let mut yard = Yard::with(&baked(&wall(material)), 0, |project| project.ground = None);
    let ground = yard.world.colliders.insert(ground.friction(0.8));
    undercut(yard.step().view_from(viewer)).run(1.0);
    while unsettled(&yard) > 0 {
        assert!(yard.run(0.25).runner.elapsed_secs() < 30.0, "{material}: {} still move", unsettled(&yard));
    }
    let ground = topple_sim::Obstacle::from(&yard.world.colliders[ground]);
    for centre in yard
        .building()
        .pieces()
        .filter(|piece| piece.state != PieceState::Split)
        .map(|piece| (piece.centre(), piece.is_solid()))
    {
        let (centre, is_solid) = centre;
        let surface = ground.cast_ray(centre.with_y(20.0), centre.with_y(-20.0));
        // What was thrown past the edge has nothing to land on, and what was crushed ended a little way in.
        let allowed = if is_solid { 0.02 } else { 0.5 };
        assert!(surface.is_none_or(|(at, _)| centre.y > at.y - allowed), "{material}: a piece is at {centre}");
    }
    yard.runner.elapsed_secs()
}

#[test]
fn debris_rests_as_soon_on_terrain_and_on_a_half_space_as_on_a_box() {
    for material in ["concrete", "brick", "wood"] {
        let on_box = seconds_to_rest(
            material,
            ColliderBuilder::cuboid(40.0, 5.0, 40.0).translation(Vec3::NEG_Y * 5.0),
            Vec3::ZERO,
        );
        let grounds = [SharedShape::new(field(0.0)), mesh(0.0).shape, SharedShape::halfspace(Vec3::Y)];
        let seconds = grounds.map(|shape| seconds_to_rest(material, ColliderBuilder::new(shape), Vec3::ZERO));
        // A piece that never calms is given up on at its eleventh check, on any ground.
        assert!(
            seconds.iter().all(|&seconds| seconds < on_box.max(12.0) * 1.25),
            "{material}: {seconds:?}, and {on_box} s"
        );
    }
}

#[test]
fn so_it_does_on_hills_with_bodies_and_without() {
    for viewer in [Vec3::ZERO, at(0.0, 0.0, 400.0)] {
        for ground in [ColliderBuilder::new(SharedShape::new(field(1.5))), mesh(1.5)] {
            assert!(seconds_to_rest("concrete", ground, viewer) < 16.0);
        }
    }
}

/// Most of its height is under its centre of mass, so rapier's shortest way out leads down.
#[test]
fn a_wedge_that_is_driven_point_first_into_a_mesh_comes_out_on_top() {
    use topple_sim::design::{Layout, Part, Shape};
    let wedge = Shape::Gable { min: at(-0.5, 5.0, -0.4), max: at(0.5, 5.5, 0.4) };
    let design = building([Part::new("wedge", wedge, "steel").with_layout(Layout::Whole)]);
    let mut yard = Yard::with(&baked(&design), 0, |project| project.ground = None);
    let body = yard.run(0.1).building().islands().next().and_then(|island| island.body).expect("it is loose");
    let body = &mut yard.world.bodies[body];
    body.set_rotation(topple_sim::math::Quat::from_rotation_x(std::f32::consts::PI), true);
    body.set_linvel(Vec3::ZERO, true);
    let level = body.translation().y - 0.02;
    let corners = [[-9.0, -30.0], [30.0, 9.0], [-9.0, 9.0]].map(|[x, z]| at(x, level, z));
    yard.world.colliders.insert(ColliderBuilder::trimesh(corners.into(), vec![[0, 2, 1]]).unwrap());
    // The monitor would rightly object to the overlap.
    (0..600).for_each(|_| yard.runner.step(&mut yard.world));
    let piece = yard.chunk_at(Vec3::ZERO);
    assert_near(piece.solid.bounds_at(&piece.pose).mins.y, level, 0.03);
}
