//! Rough edges on a model.

use super::*;
use crate::scenes::{assert_near, from_ron};

fn model(size: [f32; 3], paint: &str) -> Archetype {
    let part = r#"(name: "wall", shape: Model(file: "wall.glb"), material: "concrete", layout: Grid(cell: 1))"#;
    let design: Building = from_ron(&format!("(parts: [{part}], paint: [{paint}])")).expect("a sound design");
    let bake = bake_as(&design, [cuboid([0.0; 3], size)]);
    assert_eq!(bake.warnings, []);
    Archetype::from_bytes(&bake.archetype.to_bytes()).expect("it reads back")
}

/// Returns a facet's normal times its area.
fn span(facet: &Facet) -> Vec3 {
    let from_first = |index: usize| facet.corners[index].position - facet.corners[0].position;
    (2..facet.corners.len()).map(|index| from_first(index - 1).cross(from_first(index)) / 2.0).sum()
}

/// Checks that paint leaves a box's surface as it was, and returns how many chunks it has made jagged.
fn jagged_chunks(size: [f32; 3], paint: &str) -> usize {
    let (plain, rough) = (model(size, ""), model(size, paint));
    let surface = |wall: &Archetype| -> Vec<Facet> {
        let facets = wall.chunks().iter().flat_map(|chunk| chunk.solid.facets());
        facets.filter(|facet| facet.coat != Coat::Interior).collect()
    };
    let area = |wall: &Archetype| surface(wall).iter().map(|facet| span(facet).length()).sum::<f32>();
    assert_near(area(&rough), area(&plain), 0.002);
    for corner in surface(&rough).iter().flat_map(|facet| &facet.corners) {
        assert!(corner.uv.distance(uv_at(corner.position)) < 1e-3, "{corner:?}");
    }

    let mut jagged = 0;
    for (chunk, straight) in rough.chunks().iter().zip(plain.chunks().iter()) {
        // The facets of a closed solid cancel out, so the surface has followed the cuts.
        let open: Vec3 = chunk.solid.facets().map(|facet| span(&facet)).sum();
        assert!(open.length() < 1e-3, "{open}");
        let front = chunk.solid.facets().filter(|facet| facet.coat != Coat::Interior);
        let bounds = straight.solid.hull().bounds();
        let outside = |point: Vec3| (bounds.mins - point).max(point - bounds.maxs).max_element();
        let farthest = front.flat_map(|facet| facet.corners).map(|own| outside(own.position)).fold(0.0, f32::max);
        assert!(farthest < 0.051, "{farthest}");
        jagged += usize::from(farthest > 0.01);
    }
    jagged
}

#[test]
fn the_cuts_of_a_model_are_jagged_and_its_surface_stays_as_it_was() {
    assert!(jagged_chunks([6.0, 4.0, 0.3], "(brush: Rough(depth: 0.1))") >= 20);
}

#[test]
fn a_solid_model_takes_rough_edges_on_any_side() {
    let dabs = ["(2, 2, 3)", "(4, 2, 1.5)", "(2, 4, 1.5)"];
    let dabs = dabs.map(|at| format!("(brush: Rough(depth: 0.1), region: Sphere(at: {at}, radius: 0.8))"));
    let counts = dabs.each_ref().map(|dab| jagged_chunks([4.0, 4.0, 3.0], dab));
    assert!(counts.iter().all(|&count| count >= 2), "{counts:?}");
    assert!(jagged_chunks([4.0, 4.0, 3.0], &dabs.join(", ")) > counts[0]);
}
