//! Reads model files from the disk, with the reader that the file's ending calls for.

use crate::paths::folder_of;
use std::path::{Path, PathBuf};
use topple_import::{Cause, Error, MAX_FILE_BYTES, Model, Resolver, fbx, gltf, obj, ply, stl, vox};
use topple_sim::design::FilePath;
use topple_sim::text::Diagnostic;

/// Finds a model's side files in the folder that holds the model.
struct FolderResolver<'a>(&'a Path);

impl Resolver for FolderResolver<'_> {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        let found = FilePath::new(path).spelt_as_in(self.0);
        self.0.join(&found).is_file().then_some(found)
    }

    fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>, Cause> {
        read_file(&self.0.join(path), max_bytes)
    }
}

fn read_file(path: &Path, max_bytes: u64) -> Result<Vec<u8>, Cause> {
    let metadata = path.metadata().map_err(Cause::Unreadable)?;
    if !metadata.is_file() {
        return Err(Cause::NotAFile);
    }
    if metadata.len() > max_bytes {
        return Err(Cause::TooManyBytes);
    }
    std::fs::read(path).map_err(Cause::Unreadable)
}

pub fn read_with<T>(path: &Path, reader: impl FnOnce(&[u8]) -> Result<T, Error>) -> Result<T, Diagnostic> {
    let bytes = read_file(path, MAX_FILE_BYTES).map_err(Error::from);
    bytes.and_then(|bytes| reader(&bytes)).map_err(|error| error.in_file(path))
}

/// Returns the endings of the files that can be imported.
pub fn endings() -> [&'static str; 7] {
    ["glb", "gltf", "fbx", "obj", "stl", "ply", "vox"]
}

fn ending_of(path: &Path) -> Option<&'static str> {
    let own = path.extension()?;
    endings().into_iter().find(|ending| own.eq_ignore_ascii_case(ending))
}

pub fn is_model(path: &Path) -> bool {
    ending_of(path).is_some()
}

pub fn is_vox(path: &Path) -> bool {
    ending_of(path) == Some("vox")
}

pub fn read_vox(path: &Path) -> Result<vox::Vox, Diagnostic> {
    read_with(path, vox::read)
}

pub fn read_model(path: &Path) -> Result<Model, Diagnostic> {
    let resolver = FolderResolver(folder_of(path));
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    match ending_of(path) {
        Some("glb" | "gltf") => read_with(path, |bytes| gltf::read(bytes, &resolver)),
        Some("obj") => read_with(path, |bytes| obj::read(bytes, &name, &resolver)),
        Some("fbx") => read_with(path, |bytes| fbx::read(bytes, &resolver)),
        Some("stl") => read_with(path, |bytes| stl::read(bytes, &name)),
        Some("ply") => read_with(path, |bytes| ply::read(bytes, &name)),
        Some("vox") => {
            Err(Diagnostic::new(path, "it holds voxels, and not meshes").with_help("name it in a `Voxels` shape"))
        }
        _ => {
            let cause = format!("only .{} files can be imported", endings().join(", ."));
            Err(Diagnostic::new(path, cause).with_help(way_to_convert(path)))
        }
    }
}

fn way_to_convert(path: &Path) -> &'static str {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("usd" | "usda" | "usdc" | "usdz") => {
            "in Blender, use File > Import > Universal Scene Description, and then File > Export > glTF 2.0"
        }
        Some("dae") => "convert it with Assimp: assimp export MODEL.dae MODEL.glb",
        Some("ifc") => "convert it with IfcOpenShell: IfcConvert --use-element-names MODEL.ifc MODEL.glb",
        _ => "export it as glTF 2.0",
    }
}

/// Returns the path of a file that a model names, with its folders spelt as the disk spells them.
pub fn beside(model: &Path, file: &Path) -> PathBuf {
    FilePath::new(file).from_folder(folder_of(model))
}

/// Lists the model and every file that it uses or lacks, whether or not the model can be read.
pub fn files_of(model: &Path) -> Vec<PathBuf> {
    let named = read_with(model, |bytes| gltf::sought_files(bytes, &FolderResolver(folder_of(model))));
    let named = named.or_else(|_| read_model(model).map(|read| read.sought_files)).unwrap_or_default();
    named.iter().map(|file| beside(model, file)).chain([model.to_owned()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_missing_or_oversized_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hut.glb");
        let refusal = || read_model(&path).unwrap_err().to_string();
        assert!(refusal().contains("hut.glb: the file cannot be read"));
        fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
        assert!(refusal().contains("limit of 1 GiB"));
    }

    #[test]
    fn textures_that_are_missing_or_outside_the_folder_are_listed_for_watching() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("hut");
        fs::create_dir_all(folder.join("maps")).unwrap();
        fs::write(root.path().join("atlas.png"), "").unwrap();
        let obj = "mtllib HUT.mtl\nv 0 0 0\nusemtl a\nusemtl b\n";
        let gltf = r#"{"asset": {"version": "2.0"}, "images": [{"uri": "../atlas.png"}, {"uri": "MAPS/gone.png"}]}"#;
        let mtl = "newmtl a\nmap_Kd ../atlas.png\nnewmtl b\nmap_Kd MAPS\\gone.png\n";
        fs::write(folder.join("hut.mtl"), mtl).unwrap();

        for (name, text) in [("hut.obj", obj), ("hut.gltf", gltf)] {
            fs::write(folder.join(name), text).unwrap();
            let files = files_of(&folder.join(name));
            let is_missing_texture = |file: &PathBuf| file.ends_with("gone.png") && folder_of(file).is_dir();
            assert!(files.contains(&folder.join("../atlas.png")) && files.iter().any(is_missing_texture), "{files:?}");
        }
    }
}
