//! Whatever the part, layout and scale, its pieces are closed, convex, apart, and fill it.

use crate::scenes::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::HashSet;
use std::sync::Arc;
use topple_sim::design::{Bounds, Layout, MaterialChange, Materials, Part, Shape};
use topple_sim::geometry::{Face, Hull, Solid};
use topple_sim::math::{Vec3, turn_degrees};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Destruction, Ray, Settings, Spawn};

fn heights(hull: &Hull, face: &Face, points: &[Vec3]) -> (f32, f32) {
    let corner = hull.corners(face).next().expect("a face has corners");
    let heights = points.iter().map(|&point| face.normal.dot(point - corner));
    heights.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)))
}

fn assert_closed_and_convex(hull: &Hull, slack: f32) {
    let mut edges = HashSet::new();
    for face in hull.faces() {
        let ring = hull.corners(face).map(|corner| corner.to_array().map(f32::to_bits));
        for edge in ring.clone().zip(ring.cycle().skip(1)) {
            assert!(edges.insert(edge), "two faces run the same way along an edge");
        }
        assert!(heights(hull, face, hull.vertices()).1 <= slack, "a corner lies outside a face");
    }
    assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))), "an edge has only one face");
}

/// Some face, or some pair of edges, gives a plane that parts them.
fn are_apart(a: &Hull, b: &Hull, slack: f32) -> bool {
    let by_face = |a: &Hull, b: &Hull| a.faces().iter().any(|face| heights(a, face, b.vertices()).0 >= -slack);
    let edges = |hull: &Hull| -> Vec<Vec3> {
        let rings = hull.faces().iter().map(|face| hull.corners(face));
        rings.flat_map(|ring| ring.clone().zip(ring.cycle().skip(1))).map(|(from, to)| to - from).collect()
    };
    let top = |hull: &Hull, axis: Vec3| hull.vertices().iter().map(|corner| corner.dot(axis)).fold(f32::MIN, f32::max);
    let by_edges = || {
        let others = edges(b);
        let mut axes = edges(a).into_iter().flat_map(|edge| others.iter().map(move |&other| edge.cross(other)));
        axes.any(|axis| axis.try_normalize().is_some_and(|axis| top(a, axis) + top(b, -axis) <= slack))
    };
    by_face(a, b) || by_face(b, a) || by_edges()
}

/// `scale` is the size of the whole part, which sets the rounding.
fn assert_fill(solids: &[&Solid], volume: f64, scale: f32) {
    let slack = scale * 1e-5;
    for (index, solid) in solids.iter().enumerate() {
        assert_closed_and_convex(solid.hull(), slack);
        assert!(solids[..index].iter().all(|other| are_apart(solid.hull(), other.hull(), slack)), "pieces overlap");
    }
    let sum: f64 = solids.iter().map(|solid| f64::from(solid.volume())).sum();
    assert_near(sum, volume, volume * 2e-4 + f64::from(slack) * volume.powf(2.0 / 3.0));
}

fn scales() -> impl Strategy<Value = f32> {
    (-2.0_f32..=2.0).prop_map(|power| 10.0_f32.powf(power))
}

fn vectors(range: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(range).prop_map(Vec3::from)
}

fn layout(kind: u8, cell: f32, share: f32) -> Layout {
    let cell = cell.max(0.002);
    match kind {
        0 => Layout::Whole,
        1 => Layout::Grid { cell },
        2 => Layout::Bricks { length: cell * (1.0 + share), height: cell / 2.0 },
        3 => Layout::Splinters { width: cell / 2.0, stretch: 2.0 + share * 18.0 },
        _ => Layout::Voronoi { cell, unevenness: share },
    }
}

/// A box, a box with a window, a gable or a roof, with its volume.
fn part(kind: u8, min: Vec3, size: Vec3, share: f32) -> (Part, f32) {
    let (max, full) = (min + size, size.element_product());
    let of = |shape| Part::new("part", shape, "concrete");
    match kind {
        0 => (of(Shape::Box { min, max }), full),
        1 => {
            let mut part = of(Shape::Box { min, max });
            let corner = min + size * at(0.1 + share * 0.4, 0.3, -0.5);
            part.openings.push(Bounds { min: corner, max: corner + size * at(0.4, 0.5, 2.0) });
            (part, full * 0.8)
        }
        2 => (of(Shape::Gable { min, max }), full / 2.0),
        _ => {
            let depth = size.y * size.z / 2.0 / size.y.hypot(size.z / 2.0);
            let hollow = 0.5 + share * 0.4;
            let roof = Shape::Roof { min, max, thickness: depth * (1.0 - hollow), ridge: Default::default() };
            (of(roof), full / 2.0 * (1.0 - hollow * hollow))
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::with_cases(300) })]

    #[test]
    fn chunks_fill_their_part_and_fragments_their_chunk(
        scale in scales(),
        (min, size, degrees) in (vectors(-2.0..2.0), vectors(0.1..1.0), proptest::option::of(vectors(-180.0..180.0))),
        (shape, cut, cell, share) in (0_u8..4, 0_u8..6, 0.12_f32..0.5, 0.0_f32..1.0),
        seed: u64,
    ) {
        let (mut part, volume) = part(shape, min * scale, size * scale, share);
        (part.rotation_degrees, part.seed) = (degrees.unwrap_or_default(), seed);
        let (mut materials, mut change) = (Materials::default(), MaterialChange::default());
        (change.layout, change.fragment_size) = (Some(layout(cut, cell * scale, share)), Some(cell * scale / 2.0));
        materials.materials.insert("concrete".into(), change);
        let archetype = topple_sim::bake(&building([part]), &materials.resolve()?, &mut ())?.archetype;

        assert_fill(&archetype.chunks().iter().map(|chunk| &chunk.solid).collect::<Vec<_>>(), volume.into(), scale);
        for chunk in archetype.chunks().iter().filter(|chunk| !archetype.fragments(chunk).is_empty()) {
            assert_fill(&archetype.fragments(chunk).iter().collect::<Vec<_>>(), chunk.solid.volume().into(), scale);
        }
    }

    #[test]
    fn shards_fill_their_pane_wherever_it_is_hit(
        scale in scales(),
        (size, spot, yaw) in (vectors(0.3..1.0), vectors(-0.499..0.499), -180.0_f32..180.0),
        seed: u64,
    ) {
        let size = size.with_z((0.001 / scale).max(0.004)) * scale;
        let mut pane = block("glass", [0.0; 3], size.into());
        pane.rotation_degrees.y = yaw;
        let mut settings = Settings::default();
        settings.seed = seed;
        let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(settings)?);
        let id = destruction.spawn(&mut world, Spawn::new(Arc::clone(&baked(&building([pane])))))?;
        let place = |offset: Vec3| size / 2.0 + turn_degrees(Vec3::Y, yaw) * offset;
        destruction.queue(Ray::new(place((spot * size).with_z(scale)), place((spot * size).with_z(0.0))))?;
        destruction.before_step(&mut world);

        let shards: Vec<&Solid> = destruction.building(id).unwrap().pieces().skip(1).map(|piece| piece.solid).collect();
        assert_fill(&shards, size.element_product().into(), scale);
    }
}
