//! Reads the files that scenery is made from: models and heightmaps.

use super::reading::{read_model, read_with};
use super::stamps::Stamps;
use std::path::Path;
use std::sync::Arc;
use topple_sim::Surface;
use topple_sim::text::Diagnostic;

const HEIGHTMAP_ENDING: &str = "png";

/// Returns the endings of the files that can be scenery: any model that has a surface, and heightmaps.
pub fn scenery_endings() -> Vec<&'static str> {
    super::endings().into_iter().filter(|&ending| ending != "vox").chain([HEIGHTMAP_ENDING]).collect()
}

pub fn is_heightmap(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(HEIGHTMAP_ENDING))
}

pub struct SurfaceFile {
    pub surface: Arc<Surface>,
    pub stamps: Stamps,
}

impl SurfaceFile {
    pub fn model(path: &Path) -> Result<Self, Diagnostic> {
        let (mut stamps, model) = (Stamps::of(path), read_model(path)?);
        stamps.add_side_files(path, &model);
        let (mesh, _) = model.into_mesh().map_err(|error| error.in_file(path))?;
        let (mut positions, mut triangles) = (Vec::new(), Vec::new());
        for object in mesh.objects() {
            let first = positions.len() as u32;
            positions.extend(object.positions.iter().map(|at| (at.as_dvec3() + mesh.origin()).as_vec3()));
            triangles.extend(object.triangles.iter().map(|triangle| triangle.corners.map(|corner| first + corner)));
        }
        let surface = Surface::mesh(positions, triangles).map_err(|invalid| Diagnostic::new(path, invalid.cause))?;
        Ok(Self { surface: surface.into(), stamps })
    }

    pub fn heightmap(path: &Path) -> Result<Self, Diagnostic> {
        let stamps = Stamps::of(path);
        Ok(Self { stamps, ..read_with(path, |bytes| Ok(Self::heightmap_of(path, bytes)))?? })
    }

    pub fn heightmap_of(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let unreadable = |error| {
            Diagnostic::new(path, format!("it cannot be read as an image: {error}")).with_help("save it as a grey PNG")
        };
        let image = image::load_from_memory(bytes).map_err(unreadable)?.into_luma16();
        let surface = Surface::heights(image.width(), image.into_raw());
        let surface = surface.map_err(|invalid| Diagnostic::new(path, invalid.cause))?;
        Ok(Self { surface: surface.into(), stamps: Stamps::default() })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn scenery_can_be_any_mesh_format_or_a_heightmap() {
        assert_eq!(super::scenery_endings(), ["glb", "gltf", "fbx", "obj", "stl", "ply", "png"]);
    }
}
