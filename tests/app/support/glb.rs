//! Builds small glTF binaries.

use serde_json::json;

const TRIANGLES: [u16; 36] =
    [0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5];

/// A model with one object for each 1 m cube, given by its lowest corner.
pub fn cubes(corners: &[[f32; 3]], material: &str) -> Vec<u8> {
    let coordinates = (0..8_u8).flat_map(|corner| [0, 1, 2].map(|axis| f32::from(corner >> axis & 1)));
    let binary: Vec<u8> =
        coordinates.flat_map(f32::to_le_bytes).chain(TRIANGLES.into_iter().flat_map(u16::to_le_bytes)).collect();
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": (0..corners.len()).collect::<Vec<_>>() }],
        "nodes": corners.iter().map(|corner| json!({ "mesh": 0, "translation": corner })).collect::<Vec<_>>(),
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "name": material }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1] },
            { "bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 72 }],
        "buffers": [{ "byteLength": binary.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let word = |number: usize| (number as u32).to_le_bytes();
    let chunks = [&word(text.len())[..], b"JSON", &text, &word(binary.len()), b"BIN\0", &binary].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}

/// A 1 m cube as OBJ text, whose one material is defined in `cube.mtl`.
pub fn cube_as_obj() -> String {
    let corners = (0..8).map(|corner| format!("v {} {} {}\n", corner & 1, corner >> 1 & 1, corner >> 2));
    let faces = TRIANGLES.chunks(3).map(|face| format!("f {}/1 {}/1 {}/1\n", face[0] + 1, face[1] + 1, face[2] + 1));
    format!("mtllib cube.mtl\nusemtl stone\nvt 0 0\n{}", corners.chain(faces).collect::<String>())
}

/// A square texture of one colour.
pub fn png(side: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(side, side).write_to(&mut bytes, image::ImageFormat::Png).expect("a PNG");
    bytes.into_inner()
}
