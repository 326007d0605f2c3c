//! What the inspector asks to have done to a material, beyond a change of its values.

use topple_sim::design::{FilePath, Textures};

#[derive(Clone, Debug)]
pub enum MaterialAction {
    Rename(String),
    /// Asks for an image file, and copies it into the project.
    ChooseTexture(TextureKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    Color,
    Normals,
}

impl TextureKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Color => "Colour texture",
            Self::Normals => "Normal map",
        }
    }

    pub fn file(self, textures: &Textures) -> Option<&FilePath> {
        match self {
            Self::Color => textures.color.as_ref(),
            Self::Normals => textures.normals.as_ref(),
        }
    }

    pub fn file_mut(self, textures: &mut Textures) -> &mut Option<FilePath> {
        match self {
            Self::Color => &mut textures.color,
            Self::Normals => &mut textures.normals,
        }
    }
}
