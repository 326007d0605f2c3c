//! The image files that a project's materials name.

use super::Document;
use crate::disk::Additions;
use crate::import;
use std::path::{Component, Path, PathBuf};
use topple_sim::design::{FilePath, Textures};
use topple_sim::text::Diagnostic;

impl Document {
    /// Returns the folder that the textures' paths start from. A building that is in no project has whole paths.
    pub fn texture_root(&self) -> &Path {
        self.location.root().unwrap_or(Path::new(""))
    }

    pub(super) fn texture_files(&self) -> impl Iterator<Item = PathBuf> {
        let textures = self.materials.get().materials.values().filter_map(|change| change.textures.as_ref());
        textures.flat_map(Textures::files).map(|file| file.from_folder(self.texture_root()))
    }

    /// Copies the textures into `root`, which is about to become the project's folder.
    pub(super) fn move_textures_to(&mut self, root: &Path, additions: &mut Additions) -> Result<(), Diagnostic> {
        let old_root = self.texture_root().to_owned();
        let textures = self.materials.edit().materials.values_mut().filter_map(|change| change.textures.as_mut());
        for file in textures.flat_map(Textures::files_mut) {
            let way = file.spelt_as_in(&old_root);
            let path = old_root.join(&way);
            // A missing texture is only a warning, so it must not stop a save.
            if !path.is_file() {
                continue;
            }
            if way.components().all(|part| matches!(part, Component::Normal(_))) {
                // The folders are kept, since each may hold an image of the same name.
                import::add_file(
                    &file.from_folder(root),
                    &import::read_image(&path, |bytes| Ok(bytes.to_vec()))?,
                    additions,
                )?;
            } else {
                *file = FilePath::new(&import::adopt_texture(&path, root, additions)?);
            }
        }
        Ok(())
    }
}
