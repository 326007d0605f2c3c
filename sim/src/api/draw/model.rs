//! The skinned meshes that a batch is drawn with.

use super::interior;
use super::material::{Material, MaterialKey, Style};
use crate::data::archetype::{Archetype, Chunk};
use crate::data::geometry::{Coat, Facet};
use crate::data::math::{Aabb, Vec3, linear_from_srgb};
use slotmap::SlotMap;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The linear value of each sRGB byte.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as u8)));

slotmap::new_key_type! {
    /// A model of [`Batches`](super::Batches).
    pub struct ModelId;
}

/// Triangles that share a material. Each vertex follows one bone, with all its weight.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SkinnedMesh {
    /// What it is drawn with.
    pub material: MaterialKey,
    /// In metres, in the intact building's space. Every bone's bind pose is the identity.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// With (0, 0) at the top left of the image.
    pub uvs: Vec<[f32; 2]>,
    /// They multiply the material: linear red, green and blue, then opacity.
    pub colors: Vec<[f32; 4]>,
    /// The bone of each vertex.
    pub bones: Vec<u8>,
    /// Three for each triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
}

/// The meshes of some pieces. Batches of the same building design share one.
#[derive(Clone, Debug, Default)]
pub struct Model {
    meshes: Vec<SkinnedMesh>,
    /// The box around each bone's vertices.
    pub(super) boxes: Vec<Aabb>,
}

/// The materials of one archetype, and the table that they are kept in.
pub(super) struct Palette<'a> {
    pub archetype: &'a Archetype,
    pub styles: &'a mut BTreeMap<Style, MaterialKey>,
    pub materials: &'a mut SlotMap<MaterialKey, Material>,
    pub added: &'a mut dyn FnMut(MaterialKey),
}

impl Palette<'_> {
    fn key_of(&mut self, style: Style) -> MaterialKey {
        *self.styles.entry(style).or_insert_with(|| {
            let key = self.materials.insert(style.material(self.archetype));
            (self.added)(key);
            key
        })
    }
}

impl Model {
    /// Returns a mesh for each material.
    pub fn meshes(&self) -> &[SkinnedMesh] {
        &self.meshes
    }

    /// Returns how many bones it has. With one, it can be drawn as a plain mesh at that bone.
    pub fn bone_count(&self) -> usize {
        self.boxes.len()
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.positions.len()).sum()
    }

    /// Adds a bone that carries these facets. Each comes with the chunk that gives it its look.
    pub(super) fn add_bone<'a>(&mut self, palette: &mut Palette, facets: impl Iterator<Item = (Facet, &'a Chunk)>) {
        let (archetype, bone, mut bounds) = (palette.archetype, self.boxes.len() as u8, Aabb::new_invalid());
        for (facet, chunk) in facets {
            let mut facet = archetype.textured(facet, chunk);
            let style = Style::of(archetype, chunk, facet.coat);
            let look = archetype.materials()[chunk.material].look;
            let tint = match facet.coat {
                Coat::Finish(_) => None,
                Coat::Interior => Some(interior::break_color(archetype.inner_color(chunk), look)),
                _ => Some(look.color),
            };
            if tint.is_some() {
                archetype.tile(&mut facet, chunk, 1.0);
                let metres = style.image_metres(archetype, chunk);
                facet.corners.iter_mut().for_each(|corner| corner.uv /= metres);
            }
            let mesh = self.mesh_of(palette.key_of(style));
            let first = mesh.positions.len() as u32;
            for corner in &facet.corners {
                let [red, green, blue, opacity] = corner.color;
                let [red, green, blue] = tint.unwrap_or([red, green, blue]).map(|byte| LINEAR[usize::from(byte)]);
                let opacity = if tint.is_some() { look.opacity } else { f32::from(opacity) / 255.0 };
                mesh.positions.push(corner.position.into());
                mesh.normals.push(corner.normal.normalize_or(Vec3::Y).into());
                mesh.uvs.push(corner.uv.into());
                mesh.colors.push([red, green, blue, opacity]);
                mesh.bones.push(bone);
                bounds.take_point(corner.position);
            }
            mesh.indices.extend((first + 2..mesh.positions.len() as u32).flat_map(|last| [first, last - 1, last]));
        }
        self.boxes.push(if bounds.mins.x <= bounds.maxs.x { bounds } else { Aabb::new(Vec3::ZERO, Vec3::ZERO) });
    }

    fn mesh_of(&mut self, material: MaterialKey) -> &mut SkinnedMesh {
        let place = self.meshes.iter().position(|mesh| mesh.material == material).unwrap_or_else(|| {
            self.meshes.push(SkinnedMesh { material, ..SkinnedMesh::default() });
            self.meshes.len() - 1
        });
        &mut self.meshes[place]
    }
}
