//! Real files against figures that were measured with other software.

use std::io::Write;
use std::path::Path;

use super::super::error::Cause;
use super::super::read;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/models");

#[test]
fn shared_models_match_their_manifest() {
    let folder = Path::new(MODELS);
    if !folder.is_dir() {
        // The test harness would swallow `eprintln!`.
        writeln!(std::io::stderr(), "skipped the glTF models: no folder {MODELS}").unwrap();
        return;
    }
    let manifest = std::fs::read_to_string(folder.join("MANIFEST.tsv")).unwrap();
    let mut rows = manifest.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let [path, triangles, bbox_size, notes] =
        ["path", "triangles", "bbox_size", "notes"].map(|name| header.iter().position(|&title| title == name).unwrap());

    let mut checked = 0;
    for row in rows.filter(|row| row[path].ends_with(".gltf") || row[path].ends_with(".glb")) {
        checked += 1;
        let name = row[path];
        let result = read(&folder.join(name));
        if row[notes].contains("Draco") {
            assert!(matches!(result.unwrap_err().cause, Cause::Draco), "{name}");
        } else if row[notes].contains("meshopt") {
            assert!(matches!(result.unwrap_err().cause, Cause::Meshopt), "{name}");
        } else {
            let model = result.unwrap();
            assert_eq!(model.triangles().to_string(), row[triangles], "{name}");
            let (min, max) = model.bounds().unwrap();
            let sizes: Vec<f32> = row[bbox_size].split(" x ").map(|size| size.parse().unwrap()).collect();
            for axis in 0..3 {
                // The manifest has five significant digits.
                let error = (max[axis] - min[axis] - sizes[axis]).abs();
                assert!(error <= 1e-4 * sizes[axis] + 1e-6, "{name}: {}", max - min);
            }
        }
    }
    assert!(checked > 0, "the manifest lists no glTF files");
}
