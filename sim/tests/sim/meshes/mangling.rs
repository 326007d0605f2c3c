//! One solid has one volume, however it is meshed.

use super::*;
use crate::scenes::assert_near;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::f32::consts::TAU;

#[derive(Clone, Copy, Debug)]
enum Mangling {
    Doubled,
    TwoSided,
    SomeReversed,
    InsideOut,
    ObjectForEachFace,
    Seams,
    /// Every cell keeps all its sides, as when blocks are joined into one object.
    JoinedBlocks,
}

const MANGLINGS: [Mangling; 7] = {
    use Mangling::*;
    [Doubled, TwoSided, SomeReversed, InsideOut, ObjectForEachFace, Seams, JoinedBlocks]
};

/// Columns of cells on a grid of three by two, with these heights.
fn terraces(heights: &[i32], cell: Vec3, keeps_inner_sides: bool) -> Vec<[Vec3; 4]> {
    let is_solid = |[x, y, z]: [i32; 3]| {
        (0..3).contains(&x) && (0..2).contains(&z) && (0..heights[(x * 2 + z) as usize]).contains(&y)
    };
    let mut quads = Vec::new();
    for at in (0..18).map(|index| [index % 3, index / 6, index / 3 % 2]).filter(|&at| is_solid(at)) {
        let min = Vec3::from(at.map(|at| at as f32));
        for (side, quad) in sides((min * cell).into(), ((min + 1.0) * cell).into()).into_iter().enumerate() {
            let mut next = at;
            next[side / 2] += side as i32 % 2 * 2 - 1;
            quads.extend((keeps_inner_sides || !is_solid(next)).then_some(quad));
        }
    }
    quads
}

fn mangled(heights: &[i32], cell: Vec3, mangling: Mangling) -> Vec<Object> {
    let quads = terraces(heights, cell, matches!(mangling, Mangling::JoinedBlocks));
    let reversed = |[a, b, c, d]: [Vec3; 4]| [a, d, c, b];
    let each = |change: &dyn Fn(usize, [Vec3; 4]) -> Vec<[Vec3; 4]>| {
        vec![of_quads(quads.iter().enumerate().flat_map(|(index, &quad)| change(index, quad)))]
    };
    match mangling {
        Mangling::Doubled => each(&|_, quad| vec![quad, quad]),
        Mangling::TwoSided => each(&|_, quad| vec![quad, reversed(quad)]),
        Mangling::SomeReversed => each(&|index, quad| vec![if index % 4 == 1 { reversed(quad) } else { quad }]),
        Mangling::InsideOut => each(&|_, quad| vec![reversed(quad)]),
        Mangling::ObjectForEachFace => quads.iter().map(|&quad| of_quads([quad])).collect(),
        Mangling::Seams => each(&|_, quad| {
            let middle = quad.iter().sum::<Vec3>() / 4.0;
            vec![quad.map(|corner| corner.move_towards(middle, 3e-4))]
        }),
        Mangling::JoinedBlocks => each(&|_, quad| vec![quad]),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mangled_solid_keeps_its_volume(heights in prop::collection::vec(1..=3, 6), cell in prop::array::uniform3(0.4f32..1.2)) {
        let cell = Vec3::from(cell);
        let right = f64::from(heights.iter().sum::<i32>()) * f64::from(cell.element_product());
        for mangling in MANGLINGS {
            let volume = bake(mangled(&heights, cell, mangling)).archetype.volume();
            prop_assert!((volume / right - 1.0).abs() < 0.02, "{mangling:?}: {volume} m³, and not {right}");
        }
    }
}

#[test]
fn a_ring_keeps_its_hole_however_finely_it_is_meshed() {
    for (around, across) in [(60, 20), (500, 100)] {
        let at = |i: u32, j: u32| {
            let (turn, twist) = (TAU * (i % around) as f32 / around as f32, TAU * (j % across) as f32 / across as f32);
            Vec3::new(
                (4.0 + 1.5 * twist.cos()) * turn.cos(),
                1.5 + 1.5 * twist.sin(),
                (4.0 + 1.5 * twist.cos()) * turn.sin(),
            )
        };
        let quad = |i: u32, j: u32| [at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j)];
        let ring = bake([of_quads((0..around).flat_map(|i| (0..across).map(move |j| quad(i, j))))]).archetype;
        assert_near(ring.volume() / 177.65, 1.0, 0.03);
        assert!(!is_solid_at(&ring, [0.0, 1.5, 0.0]));
    }
}

#[test]
fn helpers_and_skipped_objects_are_left_out() {
    let at = |name: &str, x: f32| named(name, cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]));
    let mut design = model("concrete");
    let Shape::Model { skip, .. } = &mut design.parts[0].shape else { panic!("not a model") };
    skip.push("tree*".into());
    let objects = [at("Wall", 0.0), at("UCX_Wall", 2.0), at("Wall-colonly", 4.0), at("Tree.001", 6.0)];
    assert_near(bake_as(&design, objects).archetype.volume(), 1.0, 1e-4);
}
