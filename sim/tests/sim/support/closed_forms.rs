//! The solver against beam theory, bond by bond, at two sizes with one chunk across each member, and
//! with four across. Four can warp, as real sections do, which beam theory leaves out next to a clamp.

use super::*;
use topple_sim::archetype::Bond;

/// What beam theory has at a cut through a square member.
struct Cut {
    /// Positive in compression.
    thrust: f32,
    /// Positive if it compresses the side toward which `offset` is measured.
    moment: f32,
    /// Of the bond's centre from the member's axis.
    offset: f32,
}

/// Compares each bond that `theory` knows. Near a point of no stress, the 3% is of `floor` times the peak.
#[track_caller]
fn assert_matches(design: &Building, depth: f32, floor: f32, theory: impl Fn(&Bond) -> Option<Cut>) {
    let archetype = baked(design);
    let stresses = structure(&archetype).elastic_stress();
    let mut pairs = Vec::new();
    for (bond, stress) in archetype.bonds().iter().zip(stresses.iter()) {
        let Some(Cut { thrust, moment, offset }) = theory(bond) else { continue };
        let [a, b] = [-0.5, 0.5]
            .map(|side| thrust / depth.powi(2) + moment * (offset + side * bond.area.sqrt()) * 12.0 / depth.powi(4));
        pairs.push((bond.centre, stress.load.compression, a.max(b).max(0.0)));
        pairs.push((bond.centre, stress.load.tension, (-a.min(b)).max(0.0)));
    }
    assert!(pairs.len() >= 20, "only {} stresses were compared", pairs.len());
    let least = pairs.iter().map(|pair| pair.2).fold(0.0, f32::max) * floor;
    let error = |&(_, found, expected): &(Vec3, f32, f32)| (found - expected).abs() / expected.max(least);
    let worst = pairs.iter().max_by(|a, b| error(a).total_cmp(&error(b))).expect("some bonds");
    let report = format!("{:.2}% off at (place, found, expected) = {worst:?}", error(worst) * 100.0);
    println!("{report}");
    assert!(error(worst) <= 0.03, "{report}");
}

#[test]
fn a_column_bears_the_weight_above_each_bond() {
    for cell in [0.5, 0.25] {
        let design = building([gridded("concrete", [0.0; 3], [0.5, 8.0, 0.5], cell)]);
        assert_matches(&design, 0.5, 0.01, |bond| {
            let thrust = CONCRETE_WEIGHT * 0.25 * (8.0 - bond.centre.y);
            (bond.normal.y.abs() > 0.9).then_some(Cut { thrust, moment: 0.0, offset: 0.0 })
        });
    }
}

/// A beam from x = 0 to `span`, clamped by anchors that begin at each of `clamps`.
fn beam(span: f32, clamps: &[f32], cell: f32) -> Building {
    let design = building([gridded("concrete", [0.0, 3.0, 0.0], [span, 3.5, 0.5], cell)]);
    clamps.iter().fold(design, |mut design, &x| {
        design.parts.push(whole([x, 3.0, 0.0], [x + 0.5, 3.5, 0.5]));
        anchored(design, region([x, 3.0, 0.0], [x + 0.5, 3.5, 0.5]))
    })
}

/// Chunk sizes for such a beam, each with the length at either end that is not compared.
const BEAM_CELLS: [(f32, f32); 3] = [(0.6, 0.0), (0.35, 0.0), (0.25, 0.5)];

/// The cuts between x = 0 and `span` of a beam whose axis is at y = 3.25.
fn beam_cut(bond: &Bond, span: f32, spared: f32, moment: impl Fn(f32) -> f32) -> Option<Cut> {
    let is_across = bond.normal.x.abs() > 0.9 && (spared - 0.01..span - spared + 0.01).contains(&bond.centre.x);
    is_across.then(|| Cut { thrust: 0.0, moment: moment(bond.centre.x), offset: bond.centre.y - 3.25 })
}

#[test]
fn a_cantilever_bends_as_the_square_of_what_lies_beyond() {
    for (cell, spared) in BEAM_CELLS {
        let design = beam(6.0, &[-0.5], cell);
        let load = CONCRETE_WEIGHT * 0.25;
        assert_matches(&design, 0.5, 0.05, |bond| beam_cut(bond, 6.0, spared, |x| -load * (6.0 - x).powi(2) / 2.0));
    }
}

#[test]
fn a_cantilever_s_shear_is_the_weight_beyond_over_the_area() {
    let archetype = baked(&cantilever(6.0));
    for (bond, stress) in archetype.bonds().iter().zip(structure(&archetype).elastic_stress().iter()) {
        assert_near(stress.load.shear / (CONCRETE_WEIGHT * (6.0 - bond.centre.x)), 1.0, 0.03);
    }
}

#[test]
fn a_beam_fixed_at_both_ends_hogs_twice_as_much_as_it_sags() {
    for (cell, spared) in BEAM_CELLS {
        let design = beam(10.0, &[-0.5, 10.0], cell);
        let moment = |x: f32| CONCRETE_WEIGHT * 0.25 * (6.0 * x * (10.0 - x) - 100.0) / 12.0;
        assert_matches(&design, 0.5, 0.25, |bond| beam_cut(bond, 10.0, spared, moment));
    }
}

#[test]
fn a_portal_frame_shares_its_beam_s_moment_with_its_legs() {
    // Along the members' axes, from the top of the anchors.
    let (span, height, depth) = (8.0, 4.1, 0.2);
    let load = CONCRETE_WEIGHT * depth * depth;
    let corner = load * span * span / (6.0 * (height / span + 2.0));
    let spread = 1.5 * corner / height;
    for (cell, spared) in [(0.4, 0.0), (0.2, 0.0), (0.1, 0.2)] {
        let stretch = |x: f32, (low, high)| gridded("concrete", [x - 0.1, low, 0.0], [x + 0.1, high, 0.2], cell);
        let legs = [0.0, span].map(|x| [(0.0, 0.2), (0.2, 4.2), (4.2, 4.4)].map(|heights| stretch(x, heights)));
        let beam = gridded("concrete", [0.1, 4.2, 0.0], [7.9, 4.4, 0.2], cell);
        let design = anchored(building(legs.into_iter().flatten().chain([beam])), region([-1.0; 3], [9.0, 0.2, 1.0]));
        // Beam theory says nothing of the inside of a corner.
        assert_matches(&design, depth, 0.5, |bond| {
            let Vec3 { x, y, .. } = bond.centre;
            if bond.normal.x.abs() > 0.9 && (0.09 + spared..7.91 - spared).contains(&x) {
                return Some(Cut { thrust: spread, moment: load * x * (span - x) / 2.0 - corner, offset: y - 4.3 });
            }
            (bond.normal.y.abs() > 0.9 && (0.19 + spared..4.21 - spared).contains(&y)).then(|| Cut {
                thrust: load * (span / 2.0 + 4.3 - y),
                moment: spread * (y - 0.2) - corner / 2.0,
                offset: x.min(span - x),
            })
        });
    }
}

#[test]
fn on_voronoi_chunks_the_reactions_sum_to_the_weight() {
    for seed in 0..3 {
        let mut design = wall("concrete");
        design.parts.push(block("concrete", [-3.0, 3.9, 0.15], [1.0, 4.2, 2.0]));
        design.seed = seed;
        let archetype = baked(&design);
        let free = archetype.chunks().iter().filter(|chunk| !chunk.anchor);
        let weight = free.map(|chunk| chunk.solid.volume()).sum::<f32>() * CONCRETE_WEIGHT;
        let error = structure(&archetype).reaction().distance(Vec3::Y * weight) / weight;
        println!("{:.4}% off", error * 100.0);
        assert!(error < 1e-3, "{error} with seed {seed}");
    }
}
