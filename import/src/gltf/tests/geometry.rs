use super::{Fixture, float_bytes};
use serde_json::json;
use topple_sim::math::Vec3;
use topple_sim::mesh::Object;
use topple_sim::{FinishId, Id};

fn normals(object: &Object) -> Vec<Vec3> {
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize();
    let triangles = object.triangles.iter();
    triangles.map(|triangle| normal(triangle.corners.map(|corner| object.positions[corner as usize]))).collect()
}

#[track_caller]
fn assert_positions(object: &Object, expected: [[f32; 3]; 3]) {
    assert_eq!(object.positions.len(), 3);
    for (found, expected) in object.positions.iter().zip(expected) {
        assert!(found.abs_diff_eq(expected.into(), 1e-5), "{:?}", object.positions);
    }
}

#[test]
fn keeps_only_the_vertices_in_use() {
    let model = Fixture::new().read();
    assert_eq!(model.objects[0].positions, [Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(model.bounds(), Some((Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0))));
    assert!(model.warnings.is_empty());
}

#[test]
fn a_parent_scales_its_rotated_child() {
    let mut fixture = Fixture::new();
    fixture.json["nodes"] = json!([
        {"children": [1], "matrix": [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]},
        {"mesh": 0, "rotation": [0, 0, 0.7, 0.7], "translation": [0, 0, 4]},
    ]);
    assert_positions(&fixture.read().objects[0], [[10., 0., 4.], [10., 3., 4.], [8., 0., 4.]]);
}

#[test]
fn mirrored_faces_still_face_out() {
    for (scale, normal) in [([-1, 1, 1], Vec3::Z), ([1, 1, -1], -Vec3::Z), ([-1, -1, 1], Vec3::Z)] {
        let mut fixture = Fixture::new();
        fixture.json["nodes"] = json!([{"children": [1], "scale": scale}, {"mesh": 0}]);
        assert_eq!(normals(&fixture.read().objects[0]), [normal], "{scale:?}");
    }
}

#[test]
fn names_come_from_the_node_then_the_mesh() {
    let mut fixture = Fixture::new();
    let unnamed = json!({"primitives": [fixture.primitive()]});
    fixture.push("meshes", unnamed);
    fixture.push("nodes", json!({"mesh": 0, "name": ""}));
    fixture.push("nodes", json!({"mesh": 1}));
    fixture.json["scenes"] = json!([]);
    let names: Vec<_> = fixture.read().objects.into_iter().map(|object| object.name).collect();
    assert_eq!(names, ["Wall", "Panel", "object 3"]);
}

#[test]
fn the_default_scene_wins_over_the_first() {
    let mut fixture = Fixture::new();
    fixture.json["scenes"] = json!([{}, {"nodes": [0]}]);
    let empty = fixture.read();
    assert_eq!(empty.bounds(), None);
    assert!(empty.warnings[0].contains("no faces"));
    fixture.json["scene"] = json!(1);
    assert_eq!(fixture.read().triangles(), 1);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, order) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut fixture = Fixture::new();
        let indices = fixture.add_accessor(&order, 5121, "SCALAR", 4);
        fixture.primitive()["indices"] = indices.into();
        fixture.primitive()["mode"] = mode.into();
        assert_eq!(normals(&fixture.read().objects[0]), [Vec3::Z; 2]);
    }
}

#[test]
fn primitives_join_and_lines_are_skipped() {
    let mut fixture = Fixture::new();
    fixture.json["materials"] =
        json!([{}, {"name": "Brick", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.5]}}]);
    fixture.json["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": 0}, "indices": 1, "material": 1},
        {"attributes": {"POSITION": 0}, "mode": 1},
        {"attributes": {"POSITION": 0}, "mode": 5},
    ]);
    let model = fixture.read();
    let object = &model.objects[0];
    let materials: Vec<_> = object.triangles.iter().map(|triangle| triangle.finish).collect();
    assert_eq!(materials, [Some(FinishId::from_index(1)), None, None]);
    assert_eq!(object.positions.len(), 4);
    assert_eq!(model.finishes[1].name.as_str(), "Brick");
    assert_eq!(model.finishes[1].color, [1.0, 0.0, 0.0, 0.5]);
    assert!(model.warnings[0].starts_with("mesh \"Panel\": points and lines"));
}

#[test]
fn reads_interleaved_quantised_positions() {
    let mut fixture = Fixture::new();
    let shorts: [i16; 12] = [9, 0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0];
    let index = fixture.add_accessor(shorts.map(i16::to_le_bytes).as_flattened(), 5122, "VEC3", 3);
    fixture.json["bufferViews"][index]["byteStride"] = json!(8);
    fixture.json["accessors"][index]["byteOffset"] = json!(2);
    fixture.primitive()["attributes"]["POSITION"] = index.into();
    assert_eq!(fixture.read().objects[0].positions[1].x, 32767.0);
    fixture.json["accessors"][index]["normalized"] = json!(true);
    assert_eq!(fixture.read().objects[0].positions, [Vec3::ZERO, Vec3::X, -Vec3::Y]);
}

#[test]
fn sparse_entries_replace_data_or_zeros() {
    let mut fixture = Fixture::new();
    fixture.add_sparse_entry();
    assert_positions(&fixture.read().objects[0], [[0.; 3], [5., 0., 0.], [0., 1., 0.]]);
    fixture.json["accessors"][0]["bufferView"] = json!(null);
    fixture.json["accessors"][0]["count"] = json!(3);
    assert_positions(&fixture.read().objects[0], [[0.; 3], [5., 0., 0.], [0.; 3]]);
}

#[test]
fn gpu_instances_stand_within_their_node() {
    let mut fixture = Fixture::new();
    let translations = fixture.add_vectors(&[[0., 0., 0.], [3., 0., 0.]]);
    let scales = fixture.add_vectors(&[[1., 1., 1.], [-1., 1., 1.]]);
    let turns = float_bytes(&[0., 0., 1., 0., 0., 0., 0., 1.]);
    let rotations = fixture.add_accessor(&turns, 5126, "VEC4", 2);
    fixture.instance(json!({"TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales}));
    fixture.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let objects = fixture.read().objects;
    assert_positions(&objects[0], [[0.; 3], [-2., 0., 0.], [0., -2., 0.]]);
    assert_positions(&objects[1], [[6., 0., 0.], [4., 0., 0.], [6., 2., 0.]]);
    assert_eq!(normals(&objects[1]), [Vec3::Z]);
}

#[test]
fn a_deep_hierarchy_does_not_overflow_the_stack() {
    let mut fixture = Fixture::new();
    let link = |child| json!({"children": [child], "translation": [0, 0, 1]});
    fixture.json["nodes"] = (1..=50_000).map(link).chain([json!({"mesh": 0})]).collect();
    let model = fixture.read();
    assert_eq!(model.origin.z + f64::from(model.objects[0].positions[0].z), 50_000.0);
}

#[test]
fn a_pose_that_is_left_out_is_reported() {
    let mut fixture = Fixture::new();
    fixture.json["meshes"][0]["weights"] = json!([0.5]);
    assert!(fixture.read().warnings[0].contains("shape keys"));
}
