//! The images that a material can have.

use topple_sim::design::{FilePath, Textures};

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
