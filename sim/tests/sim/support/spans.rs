//! A long chunk is checked along its length, and a carved one bears with what it has left.

use super::*;
use topple_sim::{Blast, PieceState};

const DEPTH: f32 = 0.2;

/// One chunk of concrete, with this much clear between each two of its steel posts.
fn beam(clear: f32, posts: u8) -> Building {
    let post = |x: f32| block("steel", [x - 0.5, 0.0, -0.5], [x + 0.5, 3.0, 0.5]).with_layout(Layout::Whole);
    let mut parts: Vec<Part> = (0..posts).map(|index| post(f32::from(index) * (clear + 1.0))).collect();
    parts.push(whole([-0.5, 3.0, -0.2], [f32::from(posts - 1) * (clear + 1.0) + 0.5, 3.0 + DEPTH, 0.2]));
    ruled(Rule::Stress, building(parts))
}

/// The span at which wL²/12 reaches the strength of the section.
fn longest_span() -> f32 {
    (2.0 * DEPTH * physical("concrete").tension / CONCRETE_WEIGHT).sqrt()
}

#[test]
fn a_whole_beam_reads_as_one_with_fixed_ends_over_any_number_of_posts() {
    for posts in [2, 3, 8] {
        let stresses = structure(&baked(&beam(longest_span() * 0.9, posts))).elastic_stress();
        assert_near(stresses.iter().map(|stress| stress.utilisation.ratio).fold(0.0, f32::max), 0.81, 0.01);
    }
}

#[test]
fn it_snaps_past_that_and_everything_says_so() {
    assert_eq!(Yard::new(&beam(longest_span() * 0.95, 2)).run(1.0).fixed(), 1.0);
    for clear in [longest_span() * 1.05, 39.0] {
        let archetype = baked(&beam(clear, 2));
        assert!(structure(&archetype).overloads()[0].cause.contains("`concrete` will not stand"));
        let raised = structure(&archetype).strengthening(1.0);
        let needed = CONCRETE_WEIGHT * clear * clear / (2.0 * DEPTH);
        assert!(raised.iter().any(|raise| (needed..needed * 1.1).contains(&raise.pascals)), "{raised:?}");
        let mut yard = Yard::seeded(&archetype, 0);
        assert_eq!(yard.run(0.5).chunk_at(at(clear / 2.0, 3.1, 0.0)).state, PieceState::Split);
    }
}

#[test]
fn a_carved_post_bears_less() {
    let post = block("brick", [0.0; 3], [0.75, 3.0, 0.75]).with_layout(Layout::VOXELS);
    let mut yard = Yard::new(&building([post, whole([0.0, 3.0, 0.0], [0.75, 9.0, 0.75])]));
    let worst = |yard: &Yard| {
        let stresses = yard.building().structure().elastic_stress();
        let strengths = stresses.iter().map(|stress| stress.load.compression / stress.utilisation.ratio);
        strengths.filter(|strength| strength.is_finite()).fold(f32::MAX, f32::min)
    };
    assert_near(worst(&yard), physical("brick").compression, 10.0);
    let mut charge = Blast::new(at(0.0, 1.125, 0.375));
    charge.radius = 0.4;
    let (before, after) = (yard.fixed(), yard.damage(charge).step().fixed());
    let carved = (before - after) * yard.building().archetype().volume() / 0.75_f64.powi(3);
    assert!(carved > 0.2, "{carved}");
    assert_near(worst(&yard) / physical("brick").compression, 1.0 - carved, 1e-3);
}

#[test]
fn every_sample_stands_under_stress() {
    for sample in ["bridge", "district", "five-walls", "house", "office", "steel-frame", "town-block"] {
        for (name, blueprint) in sample_scene(sample).buildings {
            let mut tuning = blueprint.tuning;
            tuning.support = vec![Rule::Stress];
            assert_eq!(Structure::new(blueprint.archetype, &tuning).unwrap().overloads(), [], "{sample}: {name}");
        }
    }
}
