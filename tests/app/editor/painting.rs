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
fn each_touch_of_the_density_brush_cuts_more_and_an_unbreakable_wall_outlasts_a_blast() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Paint denser fracture");
    let mut counts = vec![editor.building().archetype().chunks().len()];
    for _ in 0..2 {
        editor.click_at([0.25, 1.25, 0.15]);
        counts.push(editor.building().archetype().chunks().len());
    }
    assert!(counts.is_sorted_by(|fewer, more| fewer < more), "{counts:?}");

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

#[test]
fn a_quick_drag_is_one_stroke_with_no_gaps_and_can_be_moved_and_deleted() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let anchored_at = |editor: &Driver, y: f32| {
        let chunks = editor.building().archetype().chunks().iter();
        chunks.filter(|chunk| chunk.anchor && (chunk.solid.centre().y - y).abs() < 0.1).count()
    };
    editor.click("Paint anchors");
    editor.type_number("Radius", 0.1);
    editor.drag_across([-1.75, 2.25, 0.15], [1.75, 2.25, 0.15]);
    assert_eq!((anchored_at(&editor, 2.25), editor.design("wall").paint.len()), (8, 1));
    assert_eq!(editor.state().session.history().entries().0.count(), 1);

    editor.choose(&["Parts of wall", "anchors on panel"]);
    editor.type_number("Middle y", 2.75);
    assert_eq!([2.25, 2.75].map(|y| anchored_at(&editor, y)), [0, 8]);
    editor.click("Delete");
    assert_eq!((anchored_at(&editor, 2.75), editor.design("wall").parts.len()), (0, 1));
}

#[test]
fn every_fracture_tool_leaves_one_stroke_and_a_sound_wall() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let chunks = |editor: &Driver| editor.building().archetype().chunks().len();
    let bytes = |editor: &Driver| editor.building().archetype().to_bytes();
    let (plain, volume) = (bytes(&editor), editor.building().archetype().volume());
    for (tool, cuts) in [
        ("Place a pattern", true),
        ("Cut", true),
        ("Draw a seam", true),
        ("Paint rough edges", false),
        ("Keep together", false),
    ] {
        editor.click(tool);
        editor.drag_across([-0.9, 1.1, 0.15], [1.1, 2.0, 0.15]);
        assert_eq!((editor.design("wall").paint.len(), editor.problems()), (1, vec![]), "{tool}");
        assert!(bytes(&editor) != plain && (chunks(&editor) > 48) == cuts, "{tool}: {}", chunks(&editor));
        assert!((editor.building().archetype().volume() - volume).abs() < 1e-3, "{tool}");
        editor.press(Modifiers::COMMAND, Key::Z);
        assert!(bytes(&editor) == plain, "{tool}");
    }
}

#[test]
fn the_same_colour_takes_a_shaded_pavement_whole_and_a_blue_wall_without_its_windows() {
    let Some(model) = crate::support::needs::shared_model("artist/kaykit-city/building_A.gltf") else { return };
    let folder = yard::folder();
    let part = format!(r#"(name: "shop", shape: Model(file: {model:?}, scale: 5), material: "concrete")"#);
    folder.write(yard::WALL, format!("(parts: [{part}])"));
    let mut editor = Driver::open(folder.path("yard"));
    // Returns how many of the chunks of some colours are wood, and how many are not.
    let painted = |editor: &Driver, is_wanted: &dyn Fn([u8; 3], f32) -> bool| {
        let archetype = editor.building().archetype();
        let chunks =
            archetype.chunks().iter().filter(|own| is_wanted(archetype.unpainted_color(own), own.solid.centre().y));
        let wood = chunks.clone().filter(|chunk| archetype.materials()[chunk.material].name == "wood".into()).count();
        [wood, chunks.count() - wood]
    };
    let is_pavement =
        |[red, green, blue]: [u8; 3], y: f32| y < 0.5 && (80..130).contains(&red) && green > red && blue < red + 20;
    let is_blue = |[red, _, blue]: [u8; 3], _| (60..90).contains(&red) && blue >= red + 40;
    let is_brown = |[red, _, blue]: [u8; 3], y: f32| y > 4.5 && red < 130 && red > blue;

    editor.choose(&["Paint material", "Applies to", "The same colour"]);
    editor.click_at([4.5, 0.5, 4.5]);
    let counts = [painted(&editor, &is_pavement), painted(&editor, &is_blue), painted(&editor, &is_brown)];
    assert!(matches!(counts, [[(100..), 0], [0, (50..)], [0, (1..)]]), "{counts:?}");

    editor.press(Modifiers::COMMAND, Key::Z);
    editor.click_at([3.0, 6.0, 0.0]);
    let counts = [painted(&editor, &is_pavement), painted(&editor, &is_blue), painted(&editor, &is_brown)];
    assert!(matches!(counts, [[0, _], [(50..), 0], [0, (1..)]]), "{counts:?}");
}

#[test]
fn a_tool_that_can_do_nothing_to_voxels_says_so_and_leaves_no_stroke() {
    let folder = yard::folder_of_voxels();
    let mut editor = Driver::open(folder.path("yard"));
    for tool in ["Paint denser fracture", "Place a pattern", "Cut", "Paint rough edges"] {
        editor.click(tool);
        editor.click_at([0.25, 1.25, 0.15]);
        assert!(editor.shows("Voxels keep to their grid") && editor.design("wall").paint.is_empty(), "{tool}");
    }
    editor.click("Keep together");
    editor.click_at([0.25, 1.25, 0.15]);
    assert_eq!((editor.design("wall").paint.len(), editor.problems()), (1, vec![]));
}

#[test]
fn strokes_of_one_kind_are_listed_by_what_they_paint() {
    let folder = yard::folder();
    let paint =
        r#"paint: [(brush: Material(name: "wood")), (brush: Material(name: "tile")), (brush: Strength(factor: 3))],"#;
    folder.replace(yard::WALL, "parts:", &format!("{paint} parts:"));
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Parts of wall");
    assert!(["wood paint", "tile paint", "strength × 3"].iter().all(|row| editor.shows(row)), "{:?}", editor.texts());
}
