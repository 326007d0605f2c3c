use crate::support::driver::Driver;
use crate::support::{glb, yard};
use egui::{Modifiers, PointerButton, vec2};
use topple_sim::math::Vec3;

fn corners(editor: &Driver) -> [[f32; 3]; 2] {
    editor.design("wall").parts[0].shape.corners().expect("a box").map(|corner| corner.to_array())
}

fn select_the_panel(editor: &mut Driver) {
    editor.scroll(-200.0);
    editor.choose(&["Parts of wall", "panel"]);
}

#[test]
fn a_part_is_moved_resized_and_turned_in_whole_steps_with_one_undo_entry_each() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    select_the_panel(&mut editor);
    editor.type_into("Name", "slab");
    editor.press(Modifiers::NONE, egui::Key::Escape);
    let camera = editor.state().view.camera;

    editor.drag_handle("Resize +x", [2.0, 1.5, 0.0], [2.52, 1.5, 0.0]);
    assert_eq!(corners(&editor), [[-2.0, 0.0, -0.15], [2.5, 3.0, 0.15]]);
    editor.drag_handle("Move on the level", [0.25, 1.5, 0.0], [-0.78, 1.5, 0.0]);
    assert_eq!(corners(&editor), [[-3.0, 0.0, -0.15], [1.5, 3.0, 0.15]]);
    let (grip, centre) = (editor.rect_of("Turn about y").center(), editor.on_screen([-0.75, 1.5, 0.0]));
    editor.drag(PointerButton::Primary, Modifiers::NONE, grip, centre + vec2(0.0, 30.0));
    let turn = editor.design("wall").parts[0].rotation_degrees.y;
    assert!(turn != 0.0 && turn % 15.0 == 0.0, "{turn}");

    let (entries, _) = editor.state().session.history().entries();
    assert_eq!(entries.collect::<Vec<_>>(), ["resizing panel", "moving panel", "turning panel"]);
    assert_eq!(editor.state().view.camera, camera);
}

#[test]
fn ctrl_drags_freely_and_escape_gives_a_drag_up() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    select_the_panel(&mut editor);
    let (before, grip) = (corners(&editor), editor.rect_of("Move along y").center());
    assert_eq!(editor.drag_and_escape(grip, grip - vec2(0.0, 40.0)).as_deref(), Some("moving panel"));
    assert_eq!((corners(&editor), editor.state().session.history().undo_name()), (before, None));

    editor.drag(PointerButton::Primary, Modifiers::COMMAND, grip, grip - vec2(0.0, 37.0));
    let [x, y, _] = corners(&editor)[0];
    assert!(x == -2.0 && y > 0.1 && (y * 10.0).fract() > 0.001, "{y}");
    editor.type_number("Place y", 0.0);
    editor.type_number("Size z", 0.5);
    assert_eq!(corners(&editor), [[-2.0, 0.0, -0.15], [2.0, 3.0, 0.35]]);
}

#[test]
fn doors_stay_put_when_a_turned_wall_of_a_scaled_building_is_lengthened() {
    let folder = yard::folder();
    folder.replace(yard::PROJECT, r#""wall""#, r#""wall", scale: 2.0"#);
    folder.replace(
        yard::WALL,
        "shape: Box(",
        "rotation_degrees: (0, 180, 0), shape: Wall(doors: [(at: 1, width: 1, height: 2)], ",
    );
    let mut editor = Driver::open(folder.path("yard"));
    select_the_panel(&mut editor);
    editor.drag_handle("Resize -x", [4.0, 3.0, 0.0], [6.0, 3.0, 0.0]);

    let bounds = editor.building().bounds();
    assert!((bounds.mins.x + 4.0).abs() < 1e-3 && (bounds.maxs.x - 6.0).abs() < 1e-3, "{bounds:?}");
    let is_open =
        |x| editor.state().run.destruction().cast_ray(Vec3::new(x, 1.0, 5.0), Vec3::new(x, 1.0, -5.0)).is_none();
    assert_eq!([0.9, 1.1, 2.9, 3.1].map(is_open), [false, true, true, false]);
}

#[test]
fn kit_models_snap_face_to_face_into_one_building() {
    let folder = yard::folder();
    folder.write("art/pier.glb", glb::cubes(&[[0.0; 3]], "Stone"));
    folder.json("import art/pier.glb -o yard/buildings/pier.ron --height 1.37");
    let mut editor = Driver::open(folder.path("yard"));
    editor.scroll(-300.0);
    editor.choose(&["Build", "Kit model", "Piece", "pier"]);
    editor.click_at([1.0, 0.0, 3.0]);
    editor.choose(&["Select", "Duplicate"]);
    let pieces_meet = |editor: &Driver| {
        let archetype = editor.building().archetype();
        archetype
            .bonds()
            .iter()
            .any(|bond| bond.chunks.map(|chunk| topple_sim::Id::index(archetype.chunks()[chunk].part)) == [1, 2])
    };
    assert!(pieces_meet(&editor));

    // Its size is no whole number of steps, so the grid alone would leave a gap.
    editor.type_number("Place x", 4.0);
    assert!(!pieces_meet(&editor));
    editor.drag_handle("Move on the level", [4.685, 0.685, 3.685], [3.1, 0.685, 3.685]);
    assert!(pieces_meet(&editor), "{:?}", editor.design("wall").parts);
}
