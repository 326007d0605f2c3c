//! `Counter`, `Margin` and `Upward`.

use crate::scenes::*;
use topple_sim::design::{Building, Rule};
use topple_sim::{Damage, Event, PieceState};

/// Column 0 is of this material, and the other eight of brick.
fn ruled_frame(rule: Rule, first_column: &'static str) -> Building {
    let mut design = frame(2, |column| if column == 0 { first_column } else { "brick" });
    design.support = vec![rule];
    design
}

/// A storey groans from the moment that a rule gives it up.
fn has_failed(yard: &Yard) -> bool {
    yard.count(|event| matches!(event, Event::StoreyGroans { .. })) > 0
}

/// How many of the columns are cut, one after another, before the storey fails.
fn cuts_to_fail(design: &Building, columns: impl IntoIterator<Item = usize>) -> Option<usize> {
    let mut yard = Yard::new(design);
    columns.into_iter().position(|column| has_failed(yard.damage(cut_column(column)).run(0.1))).map(|index| index + 1)
}

#[test]
fn counter_fails_a_storey_under_its_threshold_and_not_at_it() {
    // Each cut takes one of 27 carriers.
    assert_eq!(cuts_to_fail(&ruled_frame(Rule::Counter { threshold: 24.0 / 27.0 }, "brick"), 0..8), Some(4));
    assert_eq!(cuts_to_fail(&ruled_frame(Rule::Counter { threshold: 0.9 }, "brick"), 0..8), Some(3));
    assert_eq!(cuts_to_fail(&ruled_frame(Rule::Counter { threshold: 0.5 }, "brick"), 0..8), None);
}

#[test]
fn margin_counts_a_cut_column_as_wholly_lost() {
    assert_eq!(cuts_to_fail(&ruled_frame(Rule::Margin { margin: 1.32 }, "brick"), 0..8), Some(3));
    assert_eq!(cuts_to_fail(&ruled_frame(Rule::Margin { margin: 1.5 }, "brick"), 0..8), Some(4));
}

#[test]
fn steel_counts_as_two_bricks() {
    for rule in [Rule::Margin { margin: 1.0 / 0.85 }, Rule::Counter { threshold: 28.5 / 30.0 }] {
        let design = ruled_frame(rule, "steel");
        assert_eq!((cuts_to_fail(&design, 0..8), cuts_to_fail(&design, 1..8)), (Some(1), Some(2)), "{rule:?}");
    }
}

#[test]
fn a_failed_storey_brings_down_what_it_carried() {
    let mut yard = Yard::new(&ruled_frame(Rule::Margin { margin: 1.32 }, "brick"));
    (0..3).for_each(|column| _ = yard.damage(cut_column(column)));
    yard.run(4.0);
    assert!(yard.pieces(PieceState::Standing).all(|piece| piece.anchored));
    assert!(yard.chunk_at(at(4.5, 7.5, 4.5)).centre().y < 6.0);
}

#[test]
fn a_margin_that_is_lowered_while_it_runs_takes_effect_with_no_new_hit() {
    let mut yard = Yard::new(&ruled_frame(Rule::Margin { margin: 2.0 }, "brick"));
    assert!(!has_failed(yard.damage(cut_column(0)).run(0.5)));
    let (id, mut tuning) = (yard.id(), yard.building().archetype().tuning().clone());
    tuning.support = vec![Rule::Margin { margin: 1.1 }];
    yard.runner.destruction_mut().set_tuning(&mut yard.world, id, &tuning).unwrap();
    assert!(has_failed(yard.step()));
}

#[test]
fn upward_drops_what_stood_on_a_lost_chunk() {
    for (support, standing) in [(vec![], 19), (vec![Rule::Upward], 16)] {
        let mut design = building([cubes("concrete", [0.0; 3], [5.0, 4.0, 1.0])]);
        design.support = support;
        let mut yard = Yard::new(&design);
        yard.damage(Damage::Remove(region([2.0, 0.0, 0.0], [3.0, 1.0, 1.0]))).run(0.4);
        assert_eq!(yard.pieces(PieceState::Standing).count(), standing);
    }
}

#[test]
fn upward_leaves_a_slab_its_sideways_support() {
    let mut design = frame(1, |_| "concrete");
    design.support = vec![Rule::Upward];
    let mut yard = Yard::new(&design);
    // The cut cube goes, with the one over it and the cube of the slab that stood on that.
    assert_eq!(yard.damage(cut_column(4)).run(0.4).pieces(PieceState::Standing).count(), 27 + 81 - 3);
}
