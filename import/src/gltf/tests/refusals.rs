use super::{Fixture, assert_refused, read_bytes};
use serde_json::{Value, json};

#[test]
fn a_bad_number_is_traced_to_its_place() {
    for (pointer, value, words) in [
        ("/scenes/0/nodes/0", 7, "the scene: it refers to node 7"),
        ("/nodes/0/mesh", 7, "object \"Wall\": it refers to mesh 7"),
        ("/meshes/0/primitives/0/attributes/POSITION", 7, "accessor 7"),
        ("/accessors/0/bufferView", 7, "buffer view 7"),
        ("/accessors/0/count", 2, "mesh \"Panel\": a face uses vertex 2"),
        ("/accessors/0/count", 5, "do not fit"),
        ("/accessors/0/componentType", 7, "wrong type"),
        ("/accessors/1/componentType", 5120, "not lists of vertex"),
        ("/bufferViews/0/buffer", 7, "buffer 7"),
        ("/bufferViews/0/byteOffset", u64::MAX, "past the end"),
        ("/accessors/1/count", u64::MAX, "5 million triangles"),
    ] {
        let mut fixture = Fixture::new();
        *fixture.json.pointer_mut(pointer).unwrap() = value.into();
        fixture.assert_refused(words);
    }
}

#[test]
fn refuses_positions_that_are_not_finite() {
    let mut fixture = Fixture::new();
    fixture.json["nodes"][0]["scale"] = json!([1e39, 1, 1]);
    fixture.assert_refused("object \"Wall\": a vertex is infinite");
    let mut fixture = Fixture::new();
    fixture.binary[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    fixture.assert_refused("not a number");
}

#[test]
fn refuses_a_loop_of_parents() {
    let mut fixture = Fixture::new();
    fixture.json["nodes"][0]["children"] = json!([1]);
    fixture.push("nodes", json!({"children": [0]}));
    fixture.assert_refused("object \"Wall\": it is inside itself");
}

#[test]
fn refuses_a_hierarchy_that_doubles_at_every_level() {
    let mut fixture = Fixture::new();
    let fork = |child| json!({"children": [child, child]});
    fixture.json["nodes"] = (1..=60).map(fork).chain([json!({})]).collect();
    fixture.assert_refused("too many objects");
}

#[test]
fn counts_instances_before_reading_them() {
    for (count, words) in [(2_000_000, "too many objects"), (u64::MAX, "million triangles")] {
        let mut fixture = Fixture::new();
        let zeros = json!({"componentType": 5126, "type": "VEC3", "count": count});
        let translations = fixture.push("accessors", zeros);
        fixture.instance(json!({"TRANSLATION": translations}));
        fixture.assert_refused(words);
    }
}

#[test]
fn required_extensions_pass_if_they_only_concern_looks() {
    let mut fixture = Fixture::new();
    fixture.json["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit"]);
    assert_eq!(fixture.read().triangles(), 1);
    fixture.push("extensionsRequired", json!("ACME_nurbs"));
    fixture.assert_refused("the extension ACME_nurbs");
}

#[test]
fn broken_draco_data_needs_a_plain_fallback() {
    let mut fixture = Fixture::new();
    fixture.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": {}});
    assert_eq!(fixture.read().triangles(), 1);
    fixture.json["accessors"][0]["bufferView"] = Value::Null;
    fixture.assert_refused("Draco data");
}

#[test]
fn broken_meshopt_data_is_refused() {
    let mut fixture = Fixture::new();
    fixture.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": {}});
    assert_eq!(fixture.read().triangles(), 1);
    let record = json!({"buffer": 0, "byteLength": 48, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"});
    fixture.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = record;
    fixture.assert_refused("Meshopt data");
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let glb = Fixture::new().glb();
    for length in 4..glb.len() {
        assert_refused(read_bytes(&glb[..length]), "cut short");
    }
}

fn busy_fixture() -> Fixture {
    let mut fixture = Fixture::new();
    fixture.add_sparse_entry();
    let translations = fixture.add_vectors(&[[0.0; 3], [1.0; 3]]);
    fixture.instance(json!({"TRANSLATION": translations}));
    fixture.json["materials"] = json!([{}]);
    fixture.json["bufferViews"][0]["byteStride"] = json!(12);
    fixture.json["accessors"][0]["byteOffset"] = json!(0);
    fixture.json["nodes"][0]["children"] = json!([1]);
    fixture.push("nodes", json!({"mesh": 0, "rotation": [0, 0, 0, 1]}));
    fixture.primitive()["material"] = json!(0);
    fixture.primitive()["mode"] = json!(4);
    assert_eq!(fixture.read().triangles(), 3);
    fixture
}

fn assert_refused_or_sound(glb: &[u8]) {
    let Ok(model) = read_bytes(glb) else { return };
    for object in &model.objects {
        assert!(object.positions.iter().all(|position| position.is_finite()));
        for triangle in &object.triangles {
            assert!(triangle.corners.iter().all(|&corner| (corner as usize) < object.positions.len()));
            assert!(triangle.finish.is_none_or(|finish| topple_sim::Id::index(finish) < model.finishes.len()));
        }
    }
}

fn pointers(value: &Value, path: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(list) => (0..).map(|index: usize| index.to_string()).zip(list).collect(),
        _ => Vec::new(),
    };
    let below = |(key, child)| pointers(child, format!("{path}/{key}"));
    children.into_iter().flat_map(below).chain([path.clone()]).collect()
}

#[test]
fn no_single_wrong_value_or_byte_gives_a_panic_or_an_unsound_model() {
    let mut fixture = busy_fixture();
    let (sound_json, sound_glb) = (fixture.json.clone(), fixture.glb());
    let wrong_values = json!([0, 1, 2, 5, -1, u32::MAX, u64::MAX, 1e39, null, "", [], {}]);
    for pointer in pointers(&sound_json, String::new()) {
        for wrong in wrong_values.as_array().unwrap() {
            fixture.json = sound_json.clone();
            *fixture.json.pointer_mut(&pointer).unwrap() = wrong.clone();
            assert_refused_or_sound(&fixture.glb());
        }
    }
    for index in 0..sound_glb.len() {
        for wrong in [0x00, 0xFF] {
            let mut glb = sound_glb.clone();
            glb[index] = wrong;
            assert_refused_or_sound(&glb);
        }
    }
}
