//! The records that an archetype lists.

use super::{Archetype, Baked};
use crate::data::Name;
use crate::data::design::Look;
use crate::data::geometry::{Section, Solid};
use crate::data::id::{BlockId, ChunkId, Id, MaterialId, PartId, Span, StoreyId};
use crate::data::math::{Pose, Quat, Vec2, Vec3};

/// A place and turn in the building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    pub at: Vec3,
    pub turn: Quat,
}

impl Origin {
    fn pose(self) -> Pose {
        Pose::from_parts(self.at, self.turn)
    }
}

/// What is kept of a part after the bake.
#[derive(Clone, Debug)]
pub struct BakedPart {
    /// As in the design.
    pub name: Name,
    /// What it is made of.
    pub material: MaterialId,
    /// The units of collapse that it is in.
    pub units: Vec<Name>,
    /// As in the design.
    pub tags: Vec<Name>,
    /// Its chunks are clumps of voxels, and their fragments the voxels.
    pub is_voxels: bool,
    pub(crate) origin: Origin,
}

impl BakedPart {
    /// Its name, then its tags.
    pub fn names(&self) -> impl Iterator<Item = &Name> + Clone {
        [&self.name].into_iter().chain(&self.tags)
    }

    /// Whether it has this name or tag.
    pub fn is_called(&self, name: &Name) -> bool {
        self.names().any(|own| own == name)
    }

    /// The space in which strokes that are tied to this part are written.
    pub fn building_from_part(&self) -> Pose {
        self.origin.pose()
    }
}

/// What is baked of a material. The rest is tuning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedMaterial {
    /// The key of its numbers in the tuning.
    pub name: Name,
    /// How it is drawn.
    pub look: Look,
    /// What paint multiplies the material's strength by. One name can have several baked materials.
    pub strength: f32,
}

impl BakedMaterial {
    /// The `strength` of what has been painted unbreakable.
    pub const UNBREAKABLE: f32 = 1e12;

    pub(crate) fn new(name: Name, look: Look) -> Self {
        Self { name, look, strength: 1.0 }
    }
}

impl Baked {
    /// Adds the material, unless it is there already.
    pub(crate) fn material_id(&mut self, material: BakedMaterial) -> MaterialId {
        let is_it = |known: &BakedMaterial| (&known.name, known.strength) == (&material.name, material.strength);
        let known = self.materials.iter().position(is_it);
        known.map_or_else(|| self.materials.push(material), MaterialId::from_index)
    }

    pub(crate) fn unpainted_color(&self, chunk: &Chunk) -> [u8; 3] {
        let source = chunk.solid.skin.as_ref().and_then(|skin| skin.color);
        source.unwrap_or(self.materials[self.parts[chunk.part].material].look.color)
    }
}

impl Archetype {
    /// What a stroke's `color` is compared with.
    pub fn unpainted_color(&self, chunk: &Chunk) -> [u8; 3] {
        self.baked.unpainted_color(chunk)
    }
}

/// How surface detail lies on a stretch of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// Length and height of the bricks, if it is cut into any.
    pub brick: Option<Vec2>,
    pub(crate) origin: Origin,
}

impl Texture {
    /// Its x runs along the courses or the grain, its y up the wall, and its z through it.
    pub fn building_from_texture(&self) -> Pose {
        self.origin.pose()
    }
}

/// A convex stretch of a part.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// The union of its chunks, if it has several.
    pub solid: Option<Solid>,
    pub chunks: Span<ChunkId>,
    pub texture: Texture,
}

impl Block {
    pub(super) fn scale(&mut self, scale: f32) {
        self.solid = self.solid.as_ref().map(|solid| solid.scaled(scale));
        self.texture.origin.at *= scale;
        self.texture.brick = self.texture.brick.map(|size| size * scale);
    }
}

/// What becomes of a chunk that is hit hard enough.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Breakup {
    Fragments { first: u32, count: u32 },
    Shards { count: u32 },
}

/// A convex cell of a part.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// Its shape and mass.
    pub solid: Solid,
    /// The part it was cut from.
    pub part: PartId,
    /// What it is made of.
    pub material: MaterialId,
    /// It is held to the world.
    pub anchor: bool,
    /// The storey that it helps to carry.
    pub storey: Option<StoreyId>,
    /// What it counts for under the storey rules, if paint has replaced its material's value.
    pub support: Option<f32>,
    pub(crate) block: BlockId,
    /// It and the next chunk are boxes that together make a box.
    pub(crate) joins_next: bool,
    pub(crate) breakup: Breakup,
}

impl Chunk {
    /// It cracks into shards about the hit that breaks it.
    pub fn is_pane(&self) -> bool {
        matches!(self.breakup, Breakup::Shards { .. })
    }

    pub(super) fn scale(&mut self, scale: f32) {
        self.solid = self.solid.scaled(scale);
    }
}

/// Which of the baked lines of weakness a bond lies on. Cracks follow them, so that things break
/// into clumps before they break into chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Seam {
    /// Within a clump.
    None,
    /// Between clumps of a few chunks.
    Fine,
    /// Between slabs of a few clumps, or between parts.
    Coarse,
}

/// The face that two chunks share.
#[derive(Clone, Debug)]
pub struct Bond {
    /// The lower id comes first.
    pub chunks: [ChunkId; 2],
    /// The middle of the face.
    pub centre: Vec3,
    /// From the first chunk to the second.
    pub normal: Vec3,
    /// In m².
    pub area: f32,
    /// How readily cracks follow it.
    pub(crate) seam: Seam,
    pub(crate) section: Section,
}

impl Bond {
    pub(super) fn scale(&mut self, scale: f32) {
        self.centre *= scale;
        self.area *= scale * scale;
        self.section = self.section.scaled(scale);
    }
}

/// A share of a storey's plan that is solid from floor to ceiling. One lost chunk breaks it.
#[derive(Clone, Debug)]
pub(crate) struct PlumbLine {
    pub area: f32,
    pub chunks: Vec<ChunkId>,
}

/// A band of chunks that carries what is above it.
#[derive(Clone, Debug)]
pub struct Storey {
    /// Its unit of collapse.
    pub unit: Option<Name>,
    /// Which of that unit's storeys it is, from 1.
    pub number: u32,
    /// The height of its floor.
    pub floor: f32,
    /// The height of the underside of what it carries.
    pub ceiling: f32,
    /// The middle of its walls and columns.
    pub centre: Vec3,
    /// Its walls and columns, in order.
    pub carriers: Vec<ChunkId>,
    pub(crate) lines: Vec<PlumbLine>,
}

impl Storey {
    pub(super) fn scale(&mut self, scale: f32) {
        self.floor *= scale;
        self.ceiling *= scale;
        self.centre *= scale;
        self.lines.iter_mut().for_each(|line| line.area *= scale * scale);
    }
}
