//! Input past a limit is refused before its memory is taken.

use crate::support::cli::{Folder, assert_mentions};
use crate::support::yard::{self, PROJECT, SHOT};

const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

/// On Linux the program gets 1 GB.
#[track_caller]
fn assert_refused(folder: &Folder, line: &str, words: &str) {
    if cfg!(target_os = "linux") {
        let capped = format!("ulimit -v 1048576; RAYON_NUM_THREADS=2 exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &capped, env!("CARGO_BIN_EXE_topple")]).current_dir(folder.path("")).output();
        assert_eq!(output.expect("there is a shell").status.code(), Some(2), "{words}");
    }
    assert_mentions(&folder.refusal(line)["cause"], words);
}

#[test]
fn a_building_past_a_limit_is_refused_by_that_limit() {
    let part = |side: u32, more: &str| {
        format!(r#"parts: [(shape: Box(min: (0, 0, 0), max: ({side}, {side}, {side})), material: "stone", {more})]"#)
    };
    let repeat = |times: u32, step: f32| format!(r#"repeats: {{"r": (times: {times}, step: ({step}, 0, 0))}}"#);
    let finer = "paint: [(brush: Finer(pieces: 12), region: Sphere(at: (0, 0, 0), radius: 99))]";
    let model = r#"parts: [(shape: Model(file: "many.obj"), material: "stone", repeat: ["r"])]"#;
    let cases = [
        (part(10_000, "layout: Grid(cell: 1)"), "chunks"),
        (format!("{}, {}", repeat(1_000_000_000, 1.0), part(1, r#"repeat: ["r"]"#)), "100000"),
        (format!("{}, {}", repeat(90_000, 1.0), part(1, r#"repeat: ["r"], layout: Grid(cell: 0.1)"#)), "chunks"),
        (format!("{}, {}", repeat(5_000, 1e-5), part(1, r#"repeat: ["r"]"#)), "inside each other"),
        (format!("{}, {model}", repeat(90_000, 1.0)), "triangles"),
        (format!("{}, {finer}", part(30, "layout: Grid(cell: 1)")), "chunks"),
        (part(100, "layout: Voxels(cell: 0.25)"), "voxels"),
        (format!("parts: {}", "[".repeat(100_000)), "nested"),
        (format!("parts: [{}]", "[[[[0]]]],".repeat(1_000_000)), "values"),
    ];
    let folder = Folder::empty();
    folder.write("many.obj", TETRAHEDRON.repeat(20));
    for (fields, words) in cases {
        folder.write("tower.ron", format!("({fields})"));
        assert_refused(&folder, "check tower.ron", words);
    }
}

#[test]
fn so_are_a_crowd_of_actors_and_a_heap_of_scenery() {
    let folder = yard::folder();
    let actor = "(shape: Capsule(radius: 1, height: 3), path: [(time: 0, at: (0, 0, 0))]),";
    folder.replace(SHOT, "seconds: 2.0", &format!("actors: [{}], seconds: 2.0", actor.repeat(20_000)));
    assert_refused(&folder, "run yard --scenario shot", "at most");

    let folder = yard::folder();
    let scenery = "Box(min: (0, 0, 0), max: (1, 1, 1)),".repeat(20_000);
    folder.replace(PROJECT, "version: 1", &format!("scenery: [{scenery}], version: 1"));
    assert_refused(&folder, "run yard", "at most");
}

#[test]
fn so_is_a_small_file_that_claims_gigabytes() {
    let folder = Folder::empty();
    let huge = (1_u64 << 36).to_le_bytes();
    folder.write("a.topple", [&b"TOPPLE\0A\x01\0\0\0"[..], &huge, &[0; 16]].concat());
    assert_refused(&folder, "check a.topple", "cut off");
    folder.write("a.glb", [&b"glTF\x02\0\0\0"[..], &[0xf0; 8], b"JSON{}"].concat());
    assert_refused(&folder, "import a.glb -o a.ron", "cut short");
    let sparse = r#"{"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}"#;
    let accessor = format!(r#"{{"componentType": 5126, "type": "VEC3", "count": 14999997, "sparse": {sparse}}}"#);
    let scene = r#""nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]"#;
    folder.write("a.gltf", format!(r#"{{"asset": {{"version": "2.0"}}, {scene}, "accessors": [{accessor}]}}"#));
    assert_refused(&folder, "import a.gltf -o a.ron", "has no data");
}
