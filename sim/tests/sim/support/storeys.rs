//! How storeys are edited, and how they go.

use super::*;
use topple_sim::PieceState;
use topple_sim::design::{MaterialLibrary, StoreyChange};

const MARGIN: Rule = Rule::Margin { margin: 1.32 };

fn tower(storeys: u8, material: &'static str, rule: Rule) -> Building {
    ruled(rule, frame(storeys, |_| material))
}

fn changed(mut design: Building, storey: u32, change: impl FnOnce(&mut StoreyChange)) -> Building {
    let mut own = StoreyChange::new(None, storey);
    change(&mut own);
    design.storeys.push(own);
    design
}

fn with_cuts(design: &Building, columns: &[usize]) -> Yard {
    let mut yard = Yard::new(design);
    columns.iter().for_each(|&column| _ = yard.damage(cut_column(column)));
    yard
}

#[test]
fn upward_ripples_from_the_lowest() {
    let mut yard = Yard::new(&ruled(Rule::Upward, building([cubes("concrete", [0.0; 3], [5.0, 14.0, 1.0])])));
    yard.damage(Damage::Remove(region([1.0, 0.0, 0.0], [4.0, 2.0, 1.0])));
    let mut went = [None; 12];
    for step in 0..180 {
        yard.step();
        for (row, when) in went.iter_mut().enumerate() {
            *when =
                when.or((yard.chunk_at(at(2.5, row as f32 + 2.5, 0.5)).state != PieceState::Standing).then_some(step));
        }
    }
    assert!(went[0].is_some() && went.is_sorted() && went[11] > went[5] && went[5] > went[0], "{went:?}");
}

#[test]
fn painted_support_replaces_the_material_s() {
    for rule in [MARGIN, Rule::Counter { threshold: 0.9 }] {
        for (value, cuts, fails) in
            [(1.0, &[0][..], false), (8.0, &[0], true), (1.0, &[1, 2, 3], true), (8.0, &[1, 2, 3], false)]
        {
            let mut design = tower(1, "brick", rule);
            design.paint.push(Stroke::new(Brush::Support { value }, region([0.0; 3], [1.0, 3.0, 1.0])));
            assert_eq!(failed_storeys(with_cuts(&design, cuts).run(0.4)) == [1], fails, "{rule:?}, {value}, {cuts:?}");
        }
    }
}

#[test]
fn a_storey_s_own_threshold_and_margin_apply_to_it_alone() {
    for rule in [MARGIN, Rule::Counter { threshold: 0.5 }] {
        let design = changed(tower(2, "brick", rule), 2, |own| (own.threshold, own.margin) = (Some(0.99), Some(1.05)));
        let mut yard = with_cuts(&design, &[4]);
        assert_eq!(failed_storeys(yard.run(0.5)), [0; 0], "{rule:?}");
        assert_eq!(failed_storeys(yard.damage(remove_at(at(4.5, 5.5, 4.5))).run(0.4)), [2], "{rule:?}");
    }
}

#[test]
fn storeys_can_be_edited_and_added() {
    let storeys = |design: &Building| -> Vec<(f32, f32, usize)> {
        baked(design).storeys().iter().map(|storey| (storey.floor, storey.ceiling, storey.carriers.len())).collect()
    };
    let design = tower(2, "brick", MARGIN);
    assert_eq!(storeys(&design), [(0.0, 3.0, 27), (4.0, 7.0, 27)]);
    let raised = changed(design, 1, |own| own.floor = Some(2.0));
    assert_eq!(storeys(&raised), [(2.0, 3.0, 9), (4.0, 7.0, 27)]);
    assert_eq!(failed_storeys(with_cuts(&raised, &[0, 4, 8]).run(0.5)), [0; 0]);
    let added = changed(raised, 3, |own| (own.floor, own.ceiling) = (Some(0.0), Some(2.0)));
    assert_eq!(storeys(&added)[2], (0.0, 2.0, 18));
    assert_eq!(failed_storeys(with_cuts(&added, &[0, 4, 8]).run(0.3)), [3]);
}

#[test]
fn a_wrong_storey_is_refused_with_its_cause() {
    for (storeys, words) in [
        ("(storey: 3)", "number it 3 and give its `floor` and `ceiling`"),
        ("(storey: 4, floor: 8.0, ceiling: 9.0)", "there is no storey 4"),
        ("(storey: 2, ceiling: 3.0)", "above the floor"),
        ("(storey: 1), (storey: 1)", "listed twice"),
        ("(storey: 0)", "storey"),
        ("(storey: 1, margin: 0.5)", "margin"),
        (r#"(unit: "wing", storey: 1)"#, "wing"),
        ("(storey: 3, floor: 20.0, ceiling: 23.0)", "no chunk"),
    ] {
        let part = r#"(shape: Box(min: (0, 0, 0), max: (1, 1, 1)), material: "brick")"#;
        let refusal = match from_ron::<Building>(&format!("Building(parts: [{part}], storeys: [{storeys}])")) {
            Err(error) => error.to_string(),
            Ok(mut design) => {
                design.parts = frame(2, |_| "brick").parts;
                topple_sim::bake(&design, &MaterialLibrary::default(), &mut ()).expect_err(storeys).to_string()
            }
        };
        assert!(refusal.contains(words), "{storeys}: {refusal}");
    }
}

#[test]
fn a_tuning_for_a_storey_that_is_not_there_is_refused() {
    let archetype = baked(&tower(2, "brick", MARGIN));
    for (unit, storey, words) in [(None, 3, "no storey 3"), (Some("wing".into()), 1, "wing")] {
        let mut tuning = archetype.tuning().clone();
        tuning.storeys.push(StoreyChange::new(unit, storey));
        assert!(Structure::new(archetype.clone(), &tuning).is_err_and(|invalid| invalid.cause.contains(words)));
    }
}

#[test]
fn a_unit_falls_without_the_one_that_it_is_bonded_to() {
    let mut design = tower(1, "brick", MARGIN);
    design.parts.iter_mut().for_each(|part| part.units = vec!["house".into()]);
    for mut part in
        [cubes("brick", [11.0, 0.0, 0.0], [12.0, 3.0, 9.0]), cubes("concrete", [9.0, 3.0, 0.0], [14.0, 4.0, 9.0])]
    {
        part.units = vec!["porch".into()];
        design.parts.push(part);
    }
    let mut yard = with_cuts(&design, &[0, 3, 6]);
    assert_eq!(yard.run(0.8).chunk_at(at(8.5, 3.5, 4.5)).state, PieceState::Moving);
    assert_eq!(yard.pieces(PieceState::Standing).filter(|piece| piece.centre().x > 9.0).count(), 27 + 45);
}

#[test]
fn a_storey_groans_before_it_fails_and_folds_only_on_steel() {
    for (material, should_fold) in [("brick", false), ("concrete", false), ("steel", true)] {
        let mut yard = with_cuts(&tower(1, material, MARGIN), &[0, 4, 8]);
        let groan = |event: &Event| {
            if let &Event::StoreyGroans { seconds, sags, .. } = event { Some((seconds, sags)) } else { None }
        };
        let (seconds, sags) = yard.step().events.iter().find_map(groan).expect("a groan");
        assert!(yard.building().storeys().all(|storey| storey.is_groaning) && seconds > 0.1);
        let waited = seconds_until(&mut yard, 2.0, |yard| !failed_storeys(yard).is_empty()).expect("a failure");
        assert_near(waited, seconds, 0.02);
        let folds = yard.run(0.3).count(|event| matches!(event, Event::Yielded { .. })) > 0;
        assert_eq!((sags, folds), (should_fold, should_fold), "{material}");
    }
}

#[test]
fn carriers_let_go_with_a_seeded_stagger() {
    let archetype = baked(&tower(1, "brick", Rule::Counter { threshold: 0.99 }));
    let delays = |seed| {
        let mut yard = Yard::seeded(&archetype, seed);
        seconds_until(yard.damage(cut_column(4)), 1.0, |yard| !failed_storeys(yard).is_empty());
        let is_carrier = |piece: &topple_sim::Piece| piece.solid.centre().y < 2.0;
        let standing = |yard: &Yard| yard.pieces(PieceState::Standing).filter(is_carrier).count();
        let mut left = vec![standing(&yard)];
        left.extend((0..20).map(|_| standing(yard.step())));
        left
    };
    let left = delays(1);
    // By steps: 0.05 s is the third and 0.25 s the fifteenth. The nine anchors stay.
    assert_eq!((left[2], left[15]), (17, 9), "{left:?}");
    assert!(left.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 4, "{left:?}");
    assert!(left == delays(1) && left != delays(2));
}

#[test]
fn each_storey_fails_once_even_if_it_breaks_up_before_its_turn() {
    let archetype = baked(&tower(3, "brick", Rule::Counter { threshold: 0.99 }));
    for seed in 1..6 {
        let mut yard = Yard::seeded(&archetype, seed);
        assert_eq!(failed_storeys(yard.damage(cut_column(4)).run(5.0)), [1, 2, 3], "with seed {seed}");
    }
}

#[test]
fn the_storeys_above_pancake_and_no_carriers_stay_stacked() {
    let mut yard = with_cuts(&tower(3, "brick", Rule::Counter { threshold: 0.99 }), &[4]);
    assert_eq!(failed_storeys(yard.run(7.0)), [1, 2, 3]);
    let solid = || yard.building().pieces().filter(|piece| piece.is_solid());
    assert!(solid().map(|piece| piece.solid.volume()).sum::<f32>() > 0.8 * 324.0, "it vanished");
    // On the anchors, two slabs and any one storey's columns, the roof would be at 6.5 m.
    let roof: Vec<f32> = solid().filter(|piece| piece.solid.centre().y > 11.0).map(|piece| piece.centre().y).collect();
    let height = roof.iter().sum::<f32>() / roof.len() as f32;
    assert!(height < 6.0, "{height}");
}
