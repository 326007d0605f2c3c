use super::*;
use crate::scenes::{block, frame, region};
use topple_sim::design::{Brush, Layout, Stroke};
use topple_sim::{Oven, Progress};

#[test]
fn an_edit_redoes_only_what_it_touched_and_gives_the_bytes_of_a_fresh_bake() {
    let mut design = model("stone");
    design
        .parts
        .extend([block("brick", [8.0, 0.0, 0.0], [9.0, 1.0, 0.3]), block("wood", [12.0, 0.0, 0.0], [13.0, 1.0, 0.1])]);
    design.parts[2].name = "fence".into();
    let (mut oven, library, mut wall) = (Oven::default(), MaterialLibrary::default(), mesh([wall_with_window()]));

    fn finer() -> Stroke {
        let mut stroke = Stroke::new(Brush::Finer { pieces: 3 }, region([-1.0; 3], [2.0; 3]));
        stroke.part = Some("fence".into());
        stroke
    }
    type Edit = fn(&mut Building, &mut Arc<Mesh>);
    let edits: [(&str, Edit, (usize, usize)); 11] = [
        ("nothing yet", |_, _| {}, (1, 3)),
        ("anchors", |design, _| design.paint.push(Stroke::new(Brush::Anchor, region([0.0; 3], [5.0; 3]))), (0, 0)),
        ("a seed", |design, _| design.parts[1].seed = 1, (0, 1)),
        ("its undoing", |design, _| design.parts[1].seed = 0, (0, 0)),
        ("a move of the model", |design, _| design.parts[0].shift(Vec3::Z * 0.1), (0, 1)),
        ("a part into the model", |design, _| design.parts[1].shift(Vec3::X * -3.5), (0, 2)),
        ("finer paint", |design, _| design.paint.push(finer()), (0, 1)),
        (
            "a part before the rest",
            |design, _| {
                design
                    .parts
                    .insert(0, Part::new("sill", block("tile", [20.0, 0.0, 0.0], [21.0, 0.1, 1.0]).shape, "tile"))
            },
            (0, 1),
        ),
        ("a material", |design, _| design.parts[3].material = "plaster".into(), (0, 1)),
        ("the model's scale", |design, _| *design.parts[1].shape.placing_mut().unwrap().1 = 0.9, (1, 1)),
        ("the model itself", |_, wall| *wall = mesh([cuboid([0.0; 3], [4.0, 3.0, 0.3])]), (1, 1)),
    ];
    for (name, edit, redone) in edits {
        edit(&mut design, &mut wall);
        let again = oven.bake(&design, &library, &mut wall, &Progress::default()).unwrap();
        let fresh = topple_sim::bake(&design, &library, &mut wall).unwrap();
        assert_eq!((again.models_repaired, again.parts_cut), redone, "{name}");
        assert!(again.archetype.to_bytes() == fresh.archetype.to_bytes(), "{name}");
        assert_eq!((again.warnings, again.models), (fresh.warnings, fresh.models), "{name}");
    }
}

#[test]
fn a_cancelled_bake_says_so_and_leaves_the_oven_sound() {
    let (mut oven, library, mut wall) = (Oven::default(), MaterialLibrary::default(), mesh([wall_with_window()]));
    let (cancelled, progress) = (Progress::default(), Progress::default());
    cancelled.cancel();
    assert!(oven.bake(&model("stone"), &library, &mut wall, &cancelled).unwrap_err().cause.contains("cancelled"));
    let bytes = oven.bake(&model("stone"), &library, &mut wall, &progress).unwrap().archetype.to_bytes();
    assert!(cancelled.share() < 0.5 && progress.share() == 1.0);
    assert!(bytes == bake_as(&model("stone"), [wall_with_window()]).archetype.to_bytes());
}

#[test]
fn the_bonds_and_storeys_that_are_kept_are_those_of_a_fresh_bake() {
    let (mut oven, library, mut design) = (Oven::default(), MaterialLibrary::default(), frame(3, |_| "brick"));
    let edits: [fn(&mut Building); 6] = [
        |_| {},
        |design| design.parts[4].layout = Some(Layout::Voronoi { cell: 0.5, unevenness: 0.6 }),
        |design| design.parts[13].shift(Vec3::X * 0.4),
        |design| _ = design.parts.remove(2),
        |design| design.bond_gap = 0.05,
        |design| design.parts.swap(0, 20),
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        edit(&mut design);
        let again = oven.bake(&design, &library, &mut (), &Progress::default()).unwrap();
        let fresh = topple_sim::bake(&design, &library, &mut ()).unwrap();
        assert!(again.archetype.to_bytes() == fresh.archetype.to_bytes(), "edit {number}");
    }
}
