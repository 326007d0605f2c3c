//! Brushes that change how a wall is cut, and where it breaks.

use crate::scenes::*;
use std::sync::Arc;
use topple_sim::design::Building;
use topple_sim::math::Vec3;
use topple_sim::{Archetype, PieceState};

const MIDDLE: Vec3 = Vec3::new(3.0, 2.0, 0.0);

/// A wall of 6 by 4 cells of 1 m.
fn design(paint: &str) -> Building {
    let wall = r#"(name: "wall", shape: Box(min: (0, 0, -0.1), max: (6, 4, 0.1)), material: "concrete", layout: Grid(cell: 1))"#;
    from_ron(&format!("(parts: [{wall}], paint: [{paint}])")).expect("a sound design")
}

/// No brush may lose matter or leave any unheld, and what it makes must survive being stored.
fn painted(paint: &str) -> Arc<Archetype> {
    let bake = bake(&design(paint));
    assert_eq!((bake.archetype.unsupported(), &bake.warnings[..]), (&[][..], &[][..]), "{paint}");
    assert_near(bake.archetype.volume(), 4.8, 0.005);
    Arc::new(Archetype::from_bytes(&bake.archetype.to_bytes()).expect("it reads back"))
}

fn dab(brush: &str) -> String {
    format!("(brush: {brush}, region: Sphere(at: (3, 2, 0), radius: 1.5))")
}

fn count(archetype: &Archetype, is_wanted: impl Fn(Vec3) -> bool) -> usize {
    archetype.chunks().iter().filter(|chunk| is_wanted(chunk.solid.centre())).count()
}

#[test]
fn a_dragged_stroke_takes_all_that_lies_between_its_points() {
    let wall = painted("(brush: Anchor, region: Sphere(at: (0.5, 3.5, 0), radius: 0.3), through: [(5.5, 3.5, 0)])");
    assert_eq!(wall.chunks().iter().filter(|chunk| chunk.anchor && chunk.solid.centre().y > 3.0).count(), 6);
}

#[test]
fn each_touch_of_the_density_brush_adds_chunks_and_its_edge_adds_fewer() {
    let near = |paint: &str| count(&painted(paint), |centre| centre.distance(MIDDLE) < 1.5);
    let (hard, soft) = (dab("Denser(times: 4)"), dab("Denser(times: 4, falloff: 1)"));
    let counts = [near(""), near(&soft), near(&hard), near(&format!("{hard}, {hard}"))];
    assert!(counts.is_sorted_by(|fewer, more| fewer < more), "{counts:?}");
    assert_eq!(count(&painted(&hard), |centre| centre.x < 1.0), 4);
}

#[test]
fn a_pattern_has_its_smallest_chunks_at_its_point() {
    for brush in ["Radial(normal: (0, 0, 1), spokes: 10, rings: 3)", "Cluster(normal: (0, 0, 1), pieces: 40)"] {
        let wall = painted(&dab(brush));
        let mean = |from: f32, to: f32| {
            let ring = wall.chunks().iter().filter(|chunk| (from..to).contains(&chunk.solid.centre().distance(MIDDLE)));
            ring.clone().map(|chunk| chunk.solid.volume()).sum::<f32>() / ring.count() as f32
        };
        assert!(mean(0.0, 0.5) < 0.5 * mean(0.8, 2.0), "{brush}: {} and {}", mean(0.0, 0.5), mean(0.8, 2.0));
    }
}

#[test]
fn no_chunk_lies_across_a_cutting_plane() {
    let wall =
        painted("(brush: Cut(normal: (1, 0, 0), slices: 3, spacing: 1), region: Sphere(at: (2.3, 2, 0), radius: 9))");
    assert_eq!(wall.chunks().len(), 24 + 12);
    for bounds in wall.chunks().iter().map(|chunk| chunk.solid.hull().bounds()) {
        assert!([1.3, 2.3, 3.3].iter().all(|&x| bounds.maxs.x < x + 1e-3 || bounds.mins.x > x - 1e-3), "{bounds:?}");
    }
}

#[test]
fn rough_edges_add_to_what_is_drawn_and_not_to_what_collides() {
    let (plain, rough) = (painted(""), painted(&dab("Rough(depth: 0.08)")));
    let facets = |wall: &Archetype| wall.chunks().iter().map(|chunk| chunk.solid.facets().count()).sum::<usize>();
    assert!(facets(&rough) > facets(&plain) + 20);
    assert_eq!((rough.chunks().len(), rough.bonds().len()), (plain.chunks().len(), plain.bonds().len()));
}

#[test]
fn chunks_that_are_kept_together_fly_as_one() {
    let wall = painted("(brush: Together, region: Box(min: (2, 3, -1), max: (5, 4, 1)))");
    let mut yard = Yard::seeded(&wall, 0);
    yard.damage(point_blank(at(3.5, 3.5, 0.1), 60.0)).run(3.0);
    let [left, struck, right] = [2.5, 3.5, 4.5].map(|x| yard.chunk_at(at(x, 3.5, 0.0)));
    assert!(struck.is_solid() && struck.state != PieceState::Standing, "{:?}", struck.state);
    assert_eq!([left.pose, right.pose], [struck.pose; 2]);
}

#[test]
fn a_hit_on_a_seam_opens_all_of_it() {
    let standing = |paint: &str| {
        let mut yard = Yard::seeded(&painted(paint), 0);
        yard.damage(point_blank(at(0.5, 2.4, 0.1), 40.0)).run(0.3).chunk_at(at(5.5, 3.5, 0.0)).state
            == PieceState::Standing
    };
    assert!(standing(""));
    assert!(!standing("(brush: Seam, region: Sphere(at: (-0.2, 2.4, 0), radius: 0.3), through: [(6.2, 2.4, 0)])"));
}

#[test]
fn a_stroke_that_can_do_nothing_says_why() {
    let causes = |design: &Building| bake(design).warnings.iter().map(|own| own.cause.clone()).collect::<String>();
    for brush in ["Rough(depth: 0.08)", "Denser(times: 4)", "Finer(pieces: 4)", "Cut(normal: (1, 0, 0))"] {
        let mut voxels = design(&dab(brush));
        voxels.parts[0].layout = Some(topple_sim::design::Layout::Voxels { cell: 0.2 });
        assert!(causes(&voxels).contains("only voxels"), "{brush}: {}", causes(&voxels));
    }
    let at_the_edge = design("(brush: Rough(depth: 0.3), region: Sphere(at: (0.1, 2, 0), radius: 0.3))");
    assert!(causes(&at_the_edge).contains("clear of its wall's edges"), "{}", causes(&at_the_edge));
}
