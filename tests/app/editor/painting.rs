use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::project::document::Item;
use topple_sim::archetype::BakedMaterial;
use topple_sim::{Id, PartId};

/// Three storeys of metre cubes, each a ring of 16 by 3 walls, a post of 3 in the middle, and a floor of 36.
fn tower() -> Folder {
    let folder = yard::folder();
    folder.write(
        yard::WALL,
        r#"Building(repeats: {"storey": (times: 3, step: (0, 3.25, 0))}, parts: [
            (name: "ring", shape: Box(min: (-2.5, 0, -2.5), max: (2.5, 3, 2.5)), material: "brick", layout: Grid(cell: 1),
             openings: [(min: (-1.5, -1, -1.5), max: (1.5, 4, 1.5))], repeat: ["storey"]),
            (name: "post", shape: Column(min: (-0.3, 0, -0.3), max: (0.3, 3, 0.3)), material: "concrete", layout: Grid(cell: 1),
             repeat: ["storey"]),
            (name: "floor", shape: Slab(min: (-3, 3, -3), max: (3, 3.25, 3)), material: "concrete", layout: Grid(cell: 1),
             repeat: ["storey"]),
        ])"#,
    );
    folder
}

fn count(editor: &Driver, holds: impl Fn(&BakedMaterial) -> bool) -> usize {
    let archetype = editor.building().archetype();
    archetype.chunks().iter().filter(|chunk| holds(&archetype.materials()[chunk.material])).count()
}

#[test]
fn a_brush_fills_a_part_a_storey_or_a_colour() {
    let folder = tower();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Paint strength", "Applies to", "The whole part"]);
    editor.click_at([0.0, 4.5, 2.5]);
    assert_eq!(count(&editor, |material| material.strength == 2.0), 3 * 48);

    editor.choose(&["Paint unbreakable", "Applies to", "The whole storey"]);
    editor.click_at([0.0, 4.5, 2.5]);
    assert_eq!(count(&editor, |material| material.strength == BakedMaterial::UNBREAKABLE), 48 + 3 + 36);

    editor.choose(&["Paint material", "Applies to", "The same colour"]);
    editor.click_at([0.0, 9.75, 0.0]);
    assert_eq!(count(&editor, |material| material.name == "wood".into()), 3 * (3 + 36));
    assert_eq!((editor.design("wall").paint.len(), editor.problems()), (3, vec![]));
}

#[test]
fn a_brush_shows_the_chunks_that_it_would_take() {
    let folder = tower();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    editor.click("Paint material");
    let mut tinted = Vec::new();
    for reach in ["The whole storey", "The whole part"] {
        editor.choose(&["Applies to", reach]);
        let plain = editor.picture();
        editor.hover_at([0.0, 4.5, 2.5]);
        tinted.push(editor.picture_with_pointer().pixels().zip(plain.pixels()).filter(|(a, b)| a != b).count());
    }
    assert!(tinted[0] > 1000 && tinted[1] > tinted[0] * 2, "{tinted:?}");
    assert!(!editor.state().session.has_unsaved_edits());
}

#[test]
fn the_finer_brush_cuts_what_it_touches_and_an_unbreakable_wall_outlasts_a_blast() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Paint finer fracture");
    editor.type_number("Radius", 0.2);
    editor.click_at([0.25, 1.25, 0.15]);
    assert_eq!(editor.building().archetype().chunks().len(), 47 + 6);

    editor.choose(&["Paint unbreakable", "Applies to", "The whole part"]);
    editor.click_at([0.25, 1.25, 0.15]);
    editor.click("Blast");
    editor.click_at([0.25, 1.25, 0.15]);
    editor.run_for(0.5);
    assert_eq!(editor.building().standing(), 1.0);
}

#[test]
fn the_pointer_reaches_inside_through_a_section_and_an_isolated_storey() {
    let folder = tower();
    let mut editor = Driver::open(folder.path("yard"));
    let part = |index| Item::Part("wall".into(), PartId::from_index(index));
    editor.click("Select");
    editor.click_at([0.0, 5.5, 0.3]);
    assert_ne!(editor.state().selected(), &part(1));

    editor.click("Section plane");
    editor.click_at([0.0, 4.5, 0.3]);
    assert_eq!(editor.state().selected(), &part(1));

    editor.choose(&["Isolate a storey", "Paint anchors"]);
    editor.press(Modifiers::NONE, Key::PageUp);
    assert!(editor.shows("Storey 2 of 3"));
    editor.click_at([0.0, 6.15, 0.0]);
    let archetype = editor.building().archetype();
    let painted: Vec<_> =
        archetype.chunks().iter().filter(|chunk| chunk.anchor && chunk.solid.centre().y > 1.0).collect();
    assert!(
        matches!(painted[..], [only] if only.solid.centre().distance([0.0, 5.75, 0.0].into()) < 0.01),
        "{painted:?}"
    );
}
