//! Objects and connected pieces of a model as parts of their own, and textures for materials.

use super::*;
use crate::scenes::{assert_near, from_ron, wall};
use topple_sim::design::Materials;
use topple_sim::{Lod, Models, draw};

/// A wall of 2 m³, a roof of 1 m³ on it, and two posts of 0.25 and 0.5 m³ that are one object.
fn house(roof_height: f32) -> Vec<Object> {
    let posts = [sides([5.0, 0.0, 0.0], [5.5, 1.0, 0.5]), sides([8.0, 0.0, 0.0], [8.5, 2.0, 0.5])];
    vec![
        cuboid([0.0; 3], [2.0, 2.0, 0.5]),
        named("Roof", cuboid([0.0, 2.0, 0.0], [2.0, 2.0 + roof_height, 0.5])),
        named("Posts", of_quads(posts.into_iter().flatten())),
    ]
}

fn design(in_model: &str, picks: &str) -> Building {
    let text = format!(
        r#"(parts: [(name: "house", shape: Model(file: "house.glb", {in_model}), material: "stone"),
            (name: "picked", shape: PiecesOf(part: "house", picks: [{picks}]), material: "wood")])"#
    );
    from_ron(&text).expect("a sound design")
}

fn volume_of(archetype: &Archetype, material: &str) -> f32 {
    let own = archetype.chunks().iter().filter(|chunk| archetype.materials()[chunk.material].name == material.into());
    own.map(|chunk| chunk.solid.volume()).sum()
}

#[test]
fn a_picked_object_keeps_its_own_material_through_a_new_export() {
    let design = design("", r#"(object: "Roof")"#);
    for (objects, roof) in [(house(1.0), 1.0), (house(1.5).into_iter().rev().collect(), 1.5)] {
        let archetype = bake_as(&design, objects).archetype;
        assert_near(volume_of(&archetype, "wood"), roof, 0.005);
        assert_near(volume_of(&archetype, "stone"), 2.75, 0.005);
        assert_eq!(archetype.unsupported(), []);
    }
}

#[test]
fn one_piece_of_an_object_is_picked_and_another_left_out() {
    let design = design(
        r#"skip_pieces: [(object: "Posts", near: (5.2, 0.5, 0.2))]"#,
        r#"(object: "Posts", near: (8.1, 1, 0.2))"#,
    );
    let archetype = bake_as(&design, house(1.0)).archetype;
    assert_near(volume_of(&archetype, "wood"), 0.5, 0.005);
    assert_near(volume_of(&archetype, "stone"), 3.0, 0.005);
}

#[test]
fn all_the_pieces_of_one_material_are_picked_together() {
    let tile = |x: f32| sides([x, 0.0, 0.0], [x + 1.0, 1.0, 0.5]);
    let mut object = of_quads([0.0, 2.0, 4.0].into_iter().flat_map(tile));
    object.triangles[12..].iter_mut().for_each(|triangle| triangle.finish = Some(FinishId::from_index(1)));
    let archetype = bake_as(&design("", r#"(object: "Wall", material: "Trim")"#), [object]).archetype;
    assert_near(volume_of(&archetype, "wood"), 1.0, 0.005);
    assert_near(volume_of(&archetype, "stone"), 0.5, 0.005);
}

#[test]
fn a_part_of_pieces_bakes_the_same_as_a_model_of_its_own() {
    let mut design = design("", r#"(object: "Posts", near: (8.1, 1, 0.2))"#);
    design.parts = vec![design.as_own_model(1, &MaterialLibrary::default()).unwrap()];
    let bake = bake_as(&design, house(1.0));
    assert_near(volume_of(&bake.archetype, "wood"), 0.5, 0.005);
    assert_near(bake.archetype.volume(), 0.5, 0.005);
    assert_eq!(bake.warnings, []);
}

struct OneImage;

impl Models for OneImage {
    fn texture(&mut self, _: &FilePath) -> Result<Arc<[u8]>, String> {
        Ok(Arc::from(&b"an image"[..]))
    }
}

#[test]
fn a_material_is_drawn_in_its_texture_at_its_size_and_keeps_its_interior_colour() {
    let text = r#"(materials: {"concrete": (interior_color: (9, 8, 7), textures: (color: "wall.png", size: 2))})"#;
    let library = from_ron::<Materials>(text).unwrap().resolve().unwrap();
    let bytes = topple_sim::bake(&wall("concrete"), &library, &mut OneImage).unwrap().archetype.to_bytes();
    let archetype = Archetype::from_bytes(&bytes).unwrap();
    assert_eq!(archetype.inner_color(archetype.chunks().iter().next().unwrap()), [9, 8, 7]);
    let [mesh] = &draw::Mesh::intact(&archetype, Lod::Coarse)[..] else { panic!("the wall has one look") };
    let Coat::Finish(finish) = mesh.coat else { panic!("the wall is not textured") };
    assert_eq!(&*archetype.images()[archetype.finishes()[finish].image.unwrap()], b"an image");
    let across = || mesh.uvs.iter().map(|uv| uv[0]);
    assert_near(across().fold(f32::MIN, f32::max) - across().fold(f32::MAX, f32::min), 3.0, 0.1);
}
