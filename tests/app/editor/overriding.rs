use crate::support::driver::Driver;
use crate::support::yard;
use topple_sim::design::Policy;

/// What the inspector says beside the row of this name.
fn origin(editor: &Driver, row: &str) -> String {
    let texts = editor.texts();
    let origins = ["default", "preset", "project", "building", "placement"];
    let after = texts.iter().skip_while(|text| *text != row);
    after.into_iter().find(|text| origins.contains(&text.as_str())).expect("an origin").clone()
}

#[test]
fn the_inspector_says_where_a_value_comes_from_and_reverts_it() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "parts: [", "overrides: (lifecycle: (preset: Scenery)),\n    parts: [");
    folder.replace(yard::PROJECT, r#"(building: "wall")"#, r#"(building: "wall", overrides: (pin_lod0: false))"#);
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Arrange");
    editor.click_at([0.25, 1.25, 0.15]);
    assert_eq!(
        ["Pin LOD0", "LOD1 from", "Preset", "Pieces"].map(|row| origin(&editor, row)),
        ["placement", "project", "building", "preset"]
    );
    assert_eq!(editor.building().lifecycle().policy, Policy::Disable);

    editor.type_number("LOD1 from", 25.0);
    assert_eq!(
        (origin(&editor, "LOD1 from"), editor.building().lod_distances().unwrap().lod1),
        ("placement".into(), 25.0)
    );
    editor.choose(&["Material", "concrete"]);
    editor.type_number("Break speed", 900.0);
    editor.click("Save");
    let saved = folder.read(yard::PROJECT);
    assert!(saved.contains("lod1: 25.0") && saved.contains("break_speed: 900.0"), "{saved}");
    assert_eq!(folder.topple("run yard --scenario shot --json").exits(1).json()["standing"], 1.0);

    editor.choose(&["Revert lod1 from", "Revert break speed", "Pin LOD0", "Revert to inherited"]);
    assert_eq!((origin(&editor, "LOD1 from"), &editor.placed()[0].overrides), ("project".into(), &Default::default()));
}
