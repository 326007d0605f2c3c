//! A small model that each test bends in its own way.

mod files;
mod geometry;
mod refusals;
mod shading;

use super::read;
use crate::{Error, Model};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// One triangle in the plane z = 0, facing +z, with a fourth vertex that it does not use.
struct Fixture {
    json: Value,
    binary: Vec<u8>,
}

impl Fixture {
    fn new() -> Self {
        let mut fixture = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "scenes": [{"nodes": [0]}],
                "nodes": [{"name": "Wall", "mesh": 0}],
                "meshes": [{
                    "name": "Panel",
                    "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}],
                }],
                "accessors": [],
                "bufferViews": [],
                "buffers": [{"byteLength": 0}],
            }),
            binary: Vec::new(),
        };
        fixture.add_vectors(&[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]]);
        fixture.add_accessor(&[0, 1, 2], 5121, "SCALAR", 3);
        fixture
    }

    fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    fn add_accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.add_view(bytes);
        let accessor = json!({"bufferView": view, "componentType": component, "type": kind, "count": count});
        self.push("accessors", accessor)
    }

    fn add_vectors(&mut self, vectors: &[[f32; 3]]) -> usize {
        self.add_accessor(&float_bytes(vectors.as_flattened()), 5126, "VEC3", vectors.len())
    }

    /// Moves the second vertex to (5, 0, 0).
    fn add_sparse_entry(&mut self) {
        let indices = self.add_view(&[1]);
        let values = self.add_view(&float_bytes(&[5.0, 0.0, 0.0]));
        self.json["accessors"][0]["sparse"] = json!({
            "count": 1,
            "indices": {"bufferView": indices, "componentType": 5121},
            "values": {"bufferView": values},
        });
    }

    fn instance(&mut self, attributes: Value) {
        self.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
        self.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn glb(&self) -> Vec<u8> {
        let mut chunks = Vec::new();
        let text = self.json.to_string();
        for (kind, data) in [(b"JSON", text.as_bytes()), (b"BIN\0", &self.binary)] {
            chunks.extend((data.len() as u32).to_le_bytes());
            chunks.extend(kind);
            chunks.extend(data);
        }
        let length = (chunks.len() as u32 + 12).to_le_bytes();
        [b"glTF\x02\0\0\0".as_slice(), &length, &chunks].concat()
    }

    fn read(&self) -> Model {
        read_bytes(&self.glb()).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        assert_refused(read_bytes(&self.glb()), words);
    }
}

fn float_bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn read_bytes(bytes: &[u8]) -> Result<Model, Error> {
    read(bytes, &BTreeMap::new())
}

#[track_caller]
fn assert_refused(result: Result<Model, Error>, words: &str) {
    let message = result.map(|model| model.triangles()).unwrap_err().in_file("hut.glb".as_ref()).to_string();
    assert!(message.contains("hut.gl") && message.contains(words), "{message}");
}
