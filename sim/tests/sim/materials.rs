//! The built-in materials, and `materials.ron`.

use crate::scenes::*;
use topple_sim::design::{Material, Materials};

fn resolved(changes: &str, name: &str) -> Material {
    let materials: Materials = from_ron(&format!("(materials: {{ {changes} }})")).expect("the text is valid");
    *materials.resolve().expect("it was validated").get(&name.into()).expect("the material exists")
}

fn refusal(changes: &str) -> String {
    from_ron::<Materials>(&format!("(materials: {{ {changes} }})")).expect_err("the text is invalid").to_string()
}

#[test]
fn glass_is_bouncier_and_more_slippery_than_concrete_and_stone() {
    let [concrete, stone, glass] = ["concrete", "stone", "glass"].map(physical);
    assert_eq!([concrete, stone, glass].map(|material| material.break_speed), [8.0, 12.0, 5.0]);
    assert_near(glass.restitution / concrete.restitution, 3.6, 0.01);
    assert_near(glass.restitution / stone.restitution, 18.0, 0.01);
    assert_near(concrete.friction / glass.friction, 2.4, 0.01);
}

#[test]
fn like_passes_changes_down_a_chain_in_any_order_and_letter_case() {
    let changes = r#""a": (like: "B", density: 500), "b": (like: "Glass", friction: 2), "GLASS": (break_speed: 4)"#;
    let material = resolved(changes, "A").physical;
    assert_eq!((material.density, material.friction, material.break_speed), (500.0, 2.0, 4.0));
    assert_eq!(material.restitution, physical("glass").restitution);
    assert_eq!(resolved(changes, "glass").physical.density, 2500.0);
}

#[test]
fn a_material_may_be_like_its_built_in_self() {
    assert_eq!(resolved(r#""wood": (like: "wood")"#, "wood").physical, physical("wood"));
}

#[test]
fn a_cycle_an_unknown_name_and_a_name_given_twice_are_refused() {
    assert!(refusal(r#""a": (like: "b"), "b": (like: "a")"#).contains("in turn like it"));
    assert!(refusal(r#""a": (like: "a")"#).contains("in turn like it"));
    assert!(refusal(r#""a": (like: "concret")"#).contains("did you mean `concrete`"));
    assert!(refusal(r#""glass": (density: 1), "Glass": (density: 2)"#).contains("written twice"));
}
