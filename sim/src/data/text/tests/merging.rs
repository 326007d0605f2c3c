use super::super::{Side, Source, merge};
use crate::data::design::{Building, Design};

const BASE: &str = r#"(support: [Margin(margin: 2.0)], parts: [
    (name: "a", shape: Box(min: (0, 0, 0), max: (1, 1, 1)), material: "brick"),
    (name: "b", shape: Box(min: (1, 0, 0), max: (2, 1, 1)), material: "brick"),
])"#;
const PART_B: &str = r#"(name: "b", shape: Box(min: (1, 0, 0), max: (2, 1, 1)), material: "brick"),"#;
const B_IS_WOOD: Edit = (r#"(2, 1, 1)), material: "brick""#, r#"(2, 1, 1)), material: "wood""#);
const ADD_C: Edit = (
    "\n])",
    r#"(name: "c", shape: Box(min: (2, 0, 0), max: (3, 1, 1)), material: "brick"),
])"#,
);
const ADD_D: Edit = (
    "\n])",
    r#"(name: "d", shape: Box(min: (3, 0, 0), max: (4, 1, 1)), material: "brick"),
])"#,
);

/// Text to find in the file, and what to put in its place.
type Edit = (&'static str, &'static str);

fn edited(edits: &[Edit]) -> Building {
    let text = edits.iter().fold(BASE.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    Building::from_source(&Source::from_bytes("", text.as_bytes()).unwrap()).unwrap()
}

fn merged(mine: &[Edit], theirs: &[Edit], winner: Side) -> (Building, Vec<String>) {
    let merged = merge("".as_ref(), &edited(&[]), &edited(mine), &edited(theirs), winner).unwrap();
    let describe = |conflict: &super::super::Conflict| {
        let [mine, theirs] = [&conflict.mine, &conflict.theirs].map(|side| side.as_deref().unwrap_or("gone"));
        format!("{}: {mine:.12} or {theirs:.12}", conflict.field)
    };
    (Building::from_source(&merged.source).unwrap(), merged.conflicts.iter().map(describe).collect())
}

#[test]
fn edits_of_different_fields_are_both_kept() {
    let pairs: [(Edit, Edit); 7] = [
        (("margin: 2.0", "margin: 3.0"), B_IS_WOOD),
        (("min: (1, 0, 0)", "min: (1, 0, 0.5)"), B_IS_WOOD),
        ((r#"name: "b""#, r#"name: "porch""#), B_IS_WOOD),
        (
            ("parts: [", r#"parts: [(name: "z", shape: Box(min: (5, 0, 0), max: (6, 1, 1)), material: "brick"),"#),
            B_IS_WOOD,
        ),
        ((r#"(name: "a", shape: Box(min: (0, 0, 0), max: (1, 1, 1)), material: "brick"),"#, ""), B_IS_WOOD),
        (ADD_C, ("(support", "(prop: true, support")),
        ((PART_B, ""), ADD_C),
    ];
    for (one, other) in pairs {
        let both = (edited(&[one, other]), Vec::new());
        assert_eq!(merged(&[one], &[other], Side::Mine), both);
        assert_eq!(merged(&[other], &[one], Side::Mine), both);
    }
}

#[test]
fn what_both_add_is_kept_and_the_same_addition_only_once() {
    assert_eq!(merged(&[ADD_D], &[ADD_C], Side::Mine), (edited(&[ADD_C, ADD_D]), Vec::new()));
    assert_eq!(merged(&[ADD_C, ADD_D], &[ADD_C, B_IS_WOOD], Side::Mine).0, edited(&[ADD_C, ADD_D, B_IS_WOOD]));
    let mine = ("(support", r#"(overrides: (materials: {"brick": (density: 900)}), support"#);
    let theirs = ("(support", r#"(overrides: (pin_lod0: true, materials: {"Brick": (friction: 0.2)}), support"#);
    let both =
        ("(support", r#"(overrides: (pin_lod0: true, materials: {"brick": (density: 900, friction: 0.2)}), support"#);
    assert_eq!(merged(&[mine], &[theirs], Side::Mine), (edited(&[both]), Vec::new()));
}

#[test]
fn a_conflict_has_both_values_and_costs_the_loser_that_field_alone() {
    let (mine, theirs) = (("margin: 2.0", "margin: 3.0"), ("margin: 2.0", "margin: 5.0"));
    let conflicts = vec!["support[0].margin: 3.0 or 5.0".to_owned()];
    for (winner, kept) in [(Side::Mine, mine), (Side::Theirs, theirs)] {
        let expected = (edited(&[kept, ADD_C, B_IS_WOOD]), conflicts.clone());
        assert_eq!(merged(&[mine, ADD_C], &[theirs, B_IS_WOOD], winner), expected);
    }
}

#[test]
fn an_item_that_was_deleted_or_replaced_conflicts_with_an_edit_of_it() {
    for mine in [&[(PART_B, "")][..], &[(PART_B, ""), ADD_C]] {
        let (building, conflicts) = merged(mine, &[B_IS_WOOD], Side::Mine);
        assert_eq!(building, edited(mine));
        assert!(matches!(&conflicts[..], [only] if only.starts_with("parts[1]: ")), "{conflicts:?}");
    }
    assert_eq!(merged(&[(PART_B, "")], &[B_IS_WOOD], Side::Theirs).0, edited(&[B_IS_WOOD]));
}
