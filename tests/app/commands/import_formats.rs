//! One wall in each format, and its looks on the way out again.

use crate::support::cli::{Folder, assert_at, assert_mentions, assert_near, list};
use crate::support::obj::{SIDES, boxes, corners};
use serde_json::Value;
use std::collections::BTreeSet;

const SIZE: [f64; 3] = [4.0, 3.0, 0.25];

fn assert_is_the_wall(file: &str, content: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::empty();
    folder.write(file, content);
    assert_near(&folder.json(&format!("import {file} -o a.ron"))["volume"], 3.0, 1e-3);
    assert_at(&folder.json("check a.ron")["buildings"][0]["max"], SIZE);
    folder
}

fn triangles() -> impl Iterator<Item = [[f64; 3]; 3]> {
    let halves = SIDES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    halves.map(|half| half.map(|corner| corners([0.0; 3], SIZE)[corner]))
}

#[test]
fn stl_is_read_as_text_and_in_binary() {
    let facet = |corners: [[f64; 3]; 3]| {
        let vertices = corners.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    assert_is_the_wall("a.stl", format!("solid a\n{}endsolid a\n", triangles().map(facet).collect::<String>()));

    // Some programs begin a binary file with the word that marks a text one.
    let mut bytes = format!("{:80}", "solid a").into_bytes();
    bytes.extend(12u32.to_le_bytes());
    for corners in triangles() {
        bytes.extend([0.0; 3].iter().chain(corners.as_flattened()).flat_map(|&value| (value as f32).to_le_bytes()));
        bytes.extend([0; 2]);
    }
    assert_is_the_wall("a.STL", bytes);
}

#[test]
fn ply_is_read_with_faces_of_four_corners() {
    let header = "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n\
                  element face 6\nproperty list uchar int vertex_indices\nend_header\n";
    let vertices = corners([0.0; 3], SIZE).map(|[x, y, z]| format!("{x} {y} {z}\n")).concat();
    let faces = SIDES.map(|[a, b, c, d]| format!("4 {a} {b} {c} {d}\n")).concat();
    assert_is_the_wall("a.ply", format!("{header}{vertices}{faces}"));
}

#[test]
fn fbx_is_read_in_its_own_unit_and_axes() {
    // It is in centimetres, with z up.
    let vertices = corners([0.0, -25.0, 0.0], [400.0, 0.0, 300.0]).map(|[x, y, z]| format!("{x},{y},{z}")).join(",");
    let faces = SIDES.map(|[a, b, c, d]| format!("{a},{b},{c},-{}", d + 1)).join(",");
    let axes = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    let axes = axes.map(|(name, value)| format!("P: \"{name}\", \"int\", \"Integer\", \"\",{value}\n")).concat();
    let fbx = format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
}}
GlobalSettings: {{
Properties70: {{
{axes}P: "UnitScaleFactor", "double", "Number", "",1
}}
}}
Objects: {{
Geometry: 1, "Geometry::Wall", "Mesh" {{
Vertices: *24 {{
a: {vertices}
}}
PolygonVertexIndex: *24 {{
a: {faces}
}}
}}
Model: 2, "Model::Wall", "Mesh" {{
}}
Material: 3, "Material::Bricks", "" {{
}}
Texture: 4, "Texture::Bricks", "" {{
RelativeFilename: "C:\artist\maps\red.png"
}}
}}
Connections: {{
C: "OO",2,0
C: "OO",1,2
C: "OO",3,2
C: "OP",4,3,"DiffuseColor"
}}
"#
    );
    let folder = assert_is_the_wall("a.fbx", fbx);
    assert!(folder.read("a.ron").contains(r#"material: "brick""#));

    // A record that claims to end before it begins.
    folder.write("bad.fbx", [&b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\x01"[..], &[1; 200]].concat());
    assert_mentions(&folder.refusal("import bad.fbx -o bad.ron")["cause"], "it is damaged");

    // Its texture is found beside it, wherever the artist had it.
    image::RgbImage::from_pixel(4, 4, [200, 0, 0].into()).save(folder.path("red.png")).unwrap();
    assert_eq!(exported_texture(&folder)[(0, 0)].0, [200, 0, 0]);
}

/// Exports `a.ron`, and returns the colour map of its first finish.
fn exported_texture(folder: &Folder) -> image::RgbImage {
    folder.json("export a.ron -o out --unchecked");
    let stored = topple_sim::Archetype::read(folder.path("out/a.topple")).expect("a sound archetype");
    let image = stored.finishes().iter().next().expect("it has an image").image.expect("a texture");
    image::load_from_memory(&stored.images()[image]).expect("a sound image").to_rgb8()
}

#[test]
fn ktx2_is_read_in_both_of_its_codings() {
    let files: [&[u8]; 2] =
        [include_bytes!("../../fixtures/textures/etc1s.ktx2"), include_bytes!("../../fixtures/textures/uastc.ktx2")];
    for ktx2 in files {
        let folder = Folder::empty();
        folder.write("halves.ktx2", ktx2);
        folder.write("a.mtl", "newmtl Paint\nmap_Kd halves.ktx2\n");
        folder.write("a.obj", format!("mtllib a.mtl\nusemtl Paint\n{}", boxes(&[("Wall", [0.0; 3], SIZE)])));
        folder.json("import a.obj -o a.ron --material brick");
        let texture = exported_texture(&folder);
        let [left, right] = [1, 6].map(|x| texture[(x, 4)].0.map(|channel| channel > 128));
        assert_eq!((left, right), ([true, false, false], [false, false, true]));
    }
}

#[test]
fn a_damaged_file_is_refused_and_a_foreign_one_is_told_how_to_convert() {
    let folder = Folder::empty();
    let words =
        [("usdz", "Blender"), ("dae", "assimp"), ("ifc", "IfcConvert"), ("fbx", "FBX"), ("stl", "STL"), ("ply", "PLY")];
    for (ending, word) in words {
        folder.write(&format!("a.{ending}"), "nonsense");
        let refusal = folder.topple(&format!("import a.{ending} -o a.ron --json")).exits(2).json();
        assert_mentions(&refusal.to_string().into(), word);
    }
}

#[test]
fn maps_last_through_the_bake_and_the_export() {
    let folder = Folder::empty();
    for (name, color) in
        [("color.webp", [200, 0, 0]), ("normal.png", [128, 128, 255]), ("rough.tga", [90; 3]), ("glow.png", [0, 9, 0])]
    {
        image::RgbImage::from_pixel(4, 4, color.into()).save(folder.path(name)).unwrap();
    }
    folder
        .write("a.mtl", "newmtl Paint\nmap_Kd color.webp\nnorm normal.png\nmap_Pr rough.tga\nmap_Ke glow.png\nPm 1\n");
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl Paint\n{}", boxes(&[("Wall", [0.0; 3], SIZE)])));
    folder.json("import a.obj -o a.ron --material brick");
    folder.json("export a.ron -o out --unchecked");

    let stored = topple_sim::Archetype::from_bytes(&std::fs::read(folder.path("out/a.topple")).unwrap()).unwrap();
    let pixel =
        |image: Option<_>| image::load_from_memory(&stored.images()[image.unwrap()]).unwrap().to_rgb8()[(0, 0)].0;
    let [color, roughness, normal, emission] = stored.finishes().iter().next().unwrap().images().map(pixel);
    assert_eq!((color, roughness[1], normal, emission), ([200, 0, 0], 90, [128, 128, 255], [0, 9, 0]));
    let inside = stored.inner_color(stored.chunks().iter().next().unwrap());
    assert!(inside[0] > 180 && inside[1] < 40, "a red wall breaks {inside:?}");

    let glb = std::fs::read(folder.path("out/a.glb")).unwrap();
    let json: Value = serde_json::Deserializer::from_slice(&glb[20..]).into_iter().next().unwrap().unwrap();
    let named = |name: &str| list(&json["materials"]).iter().find(|material| material["name"] == name).unwrap();
    for map in ["/normalTexture", "/emissiveTexture", "/pbrMetallicRoughness/metallicRoughnessTexture"] {
        assert!(named("Paint").pointer(map).is_some(), "{map}");
    }
    assert!(named("brick").pointer("/pbrMetallicRoughness/baseColorTexture").is_some());
}

#[test]
fn a_voxelised_model_keeps_its_colours() {
    let folder = Folder::empty();
    folder.write("a.mtl", "newmtl Red\nKd 1 0 0\nnewmtl Blue\nKd 0 0 1\n");
    let cubes = boxes(&[("Red", [0.0; 3], [1.0; 3]), ("Blue", [1.0, 0.0, 0.0], [2.0, 1.0, 1.0])]);
    folder.write("a.obj", format!("mtllib a.mtl\n{cubes}"));
    folder.json("import a.obj -o a.ron --material brick");
    folder.replace("a.ron", r#"material: "brick""#, r#"material: "brick", layout: Voxels(cell: 0.25)"#);
    folder.json("export a.ron -o out --unchecked");

    let file = gltf::Gltf::open(folder.path("out/a.glb")).unwrap();
    let materials = file.meshes().flat_map(|mesh| mesh.primitives()).map(|primitive| primitive.material());
    let colors = materials.map(|own| own.pbr_metallic_roughness().base_color_factor().map(|share| share.round() as u8));
    assert_eq!(colors.collect::<BTreeSet<_>>(), BTreeSet::from([[1, 0, 0, 1], [0, 0, 1, 1]]));
}
