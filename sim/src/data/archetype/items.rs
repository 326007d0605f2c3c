//! The records that an archetype lists.

use super::{Archetype, Baked};
use crate::data::Name;
use crate::data::design::{Hinge, Look, Stroke};
use crate::data::geometry::{Section, Solid};
use crate::data::id::{BlockId, BondId, ChunkId, FinishId, Id, MaterialId, PartId, Span, StoreyId};
use crate::data::math::{Pose, Quat, Vec2, Vec3};

/// A position and a rotation in the building.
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
    /// The part's name in the design.
    pub name: Name,
    /// The material that the part is made of.
    pub material: MaterialId,
    /// The units of collapse that the part is in.
    pub units: Vec<Name>,
    /// The part's tags in the design.
    pub tags: Vec<Name>,
    /// The part's chunks are clumps of voxels, and their fragments are the voxels.
    pub is_voxels: bool,
    pub(crate) origin: Origin,
}

impl BakedPart {
    /// Returns the part's name, and then its tags.
    pub fn names(&self) -> impl Iterator<Item = &Name> + Clone {
        [&self.name].into_iter().chain(&self.tags)
    }

    /// Returns whether the part has this name or tag.
    pub fn is_called(&self, name: &Name) -> bool {
        self.names().any(|own| own == name)
    }

    /// Returns the space in which strokes that are tied to this part are written.
    pub fn building_from_part(&self) -> Pose {
        self.origin.pose()
    }
}

/// What is baked of a material. The rest is tuning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedMaterial {
    /// The key of the material's numbers in the tuning.
    pub name: Name,
    /// How the material is drawn.
    pub look: Look,
    /// The factor by which paint multiplies the material's strength. One name can have several baked materials.
    pub strength: f32,
    /// The finish that tiles its outside, and the metres that one tile covers.
    pub texture: Option<(FinishId, f32)>,
}

impl BakedMaterial {
    /// The `strength` of what has been painted unbreakable.
    pub const UNBREAKABLE: f32 = 1e12;

    pub(crate) fn new(name: Name, look: Look) -> Self {
        Self { name, look, strength: 1.0, texture: None }
    }
}

impl Baked {
    /// Adds the material, unless it is there already.
    pub(crate) fn material_id(&mut self, material: BakedMaterial) -> MaterialId {
        let is_it = |known: &BakedMaterial| (&known.name, known.strength) == (&material.name, material.strength);
        let known = self.materials.iter().position(is_it);
        known.map_or_else(|| self.materials.push(material), MaterialId::from_index)
    }

    /// Returns the part that a stroke is tied to, which is the first of its name.
    pub(crate) fn part_of(&self, stroke: &Stroke) -> Option<PartId> {
        let name = stroke.part.as_ref()?;
        self.parts.entries().find(|(_, part)| part.name == *name).map(|(id, _)| id)
    }

    pub(crate) fn building_from_stroke(&self, stroke: &Stroke) -> Pose {
        self.part_of(stroke).map_or(Pose::IDENTITY, |part| self.parts[part].building_from_part())
    }

    pub(crate) fn unpainted_color(&self, chunk: &Chunk) -> [u8; 3] {
        let source = chunk.solid.skin.as_ref().and_then(|skin| skin.color);
        source.unwrap_or(self.materials[self.parts[chunk.part].material].look.color)
    }
}

impl Archetype {
    /// Returns a chunk's colour before any paint, which is what a stroke's `color` is compared with.
    pub fn unpainted_color(&self, chunk: &Chunk) -> [u8; 3] {
        self.baked.unpainted_color(chunk)
    }

    /// Returns the space that a stroke is written in: that of its part's first copy, or else the building's.
    pub fn building_from_stroke(&self, stroke: &Stroke) -> Pose {
        self.baked.building_from_stroke(stroke)
    }
}

/// How surface detail lies on a block of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// The length and height of the bricks, if the block is cut into any.
    pub brick: Option<Vec2>,
    pub(crate) origin: Origin,
}

impl Texture {
    /// Returns the texture's space. Its x runs along the courses or the grain, its y up the wall, and its z through the
    /// wall.
    pub fn building_from_texture(&self) -> Pose {
        self.origin.pose()
    }
}

/// A convex stretch of a part.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// The union of the block's chunks, if it has several.
    pub solid: Option<Solid>,
    pub chunks: Span<ChunkId>,
    pub texture: Texture,
    /// The first block of the object that it is of, if an artist fractured that beforehand. Only the bake knows this.
    pub piece: Option<BlockId>,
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
    /// The chunk's shape and mass properties.
    pub solid: Solid,
    /// The part that the chunk was cut from.
    pub part: PartId,
    /// The material that the chunk is made of.
    pub material: MaterialId,
    /// The chunk is held to the world.
    pub anchor: bool,
    /// The storey that the chunk helps to carry.
    pub storey: Option<StoreyId>,
    /// What the chunk counts for under the storey rules, if paint has replaced its material's value.
    pub support: Option<f32>,
    pub(crate) block: BlockId,
    /// This chunk and the next are boxes that together make a box.
    pub(crate) joins_next: bool,
    pub(crate) breakup: Breakup,
}

impl Chunk {
    /// Returns whether the chunk cracks into shards about the hit that breaks it.
    pub fn is_pane(&self) -> bool {
        matches!(self.breakup, Breakup::Shards { .. })
    }

    pub(in crate::data) fn scale(&mut self, scale: f32) {
        self.solid = self.solid.scaled(scale);
    }
}

/// Which of the baked lines of weakness a bond lies on. Cracks follow them, so that things break into groups of chunks
/// before they break into chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Seam {
    /// The bond lies within what a designer or an artist has made one piece.
    Fused,
    /// The bond lies within a group of a few chunks.
    None,
    /// The bond lies between two groups of one cluster.
    Fine,
    /// The bond lies between two clusters, or between two parts.
    Coarse,
    /// The bond lies on a line that a designer drew to break along.
    Drawn,
}

/// A hinge of the design. Its bond holds the leaf shut until something could move it, and then yields.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot {
    pub bond: BondId,
    /// The chunks that swing.
    pub leaf: Span<ChunkId>,
    /// It is in the intact building's space, with an axis of unit length.
    pub hinge: Hinge,
}

/// A chunk that is in the way of a leaf, for as long as it stays with the chunk that the leaf hangs on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    /// The bond of the leaf's hinge.
    pub bond: BondId,
    pub chunk: ChunkId,
    /// How far the leaf can turn before it. The sign says which way, even of a zero.
    pub degrees: f32,
}

impl Pivot {
    pub(super) fn scale(&mut self, scale: f32) {
        self.hinge.at *= scale;
        self.hinge.breaking_force = self.hinge.breaking_force.map(|newtons| newtons * scale * scale);
    }
}

impl Archetype {
    /// Returns the number of hinges. Each has a place among the [bonds](Self::bonds).
    pub fn hinge_count(&self) -> usize {
        self.base().baked.pivots.len()
    }

    pub(crate) fn pivot(&self, bond: BondId) -> Option<&Pivot> {
        let pivots = &self.baked.pivots;
        pivots.get(bond.index().checked_sub(pivots.first()?.bond.index())?)
    }
}

impl Baked {
    /// Returns the hinge that a chunk swings on.
    pub(crate) fn pivot_of(&self, chunk: ChunkId) -> Option<&Pivot> {
        let place = self.pivots.partition_point(|pivot| pivot.leaf.range().end <= chunk.index());
        self.pivots.get(place).filter(|pivot| pivot.leaf.first() <= chunk)
    }

    /// Returns what is in the way of the leaf that hangs on a bond.
    pub(crate) fn stops_of(&self, bond: BondId) -> &[Stop] {
        let first = self.stops.partition_point(|stop| stop.bond < bond);
        &self.stops[first..self.stops.partition_point(|stop| stop.bond <= bond)]
    }
}

/// The face that two chunks share.
#[derive(Clone, Debug)]
pub struct Bond {
    /// The two chunks, with the lower id first.
    pub chunks: [ChunkId; 2],
    /// The middle of the face.
    pub centre: Vec3,
    /// The face's normal, which points from the first chunk to the second.
    pub normal: Vec3,
    /// The face's area, in m².
    pub area: f32,
    /// The seam decides how readily cracks follow the bond.
    pub(crate) seam: Seam,
    pub(crate) section: Section,
}

impl Bond {
    /// Returns the face's two principal axes.
    pub(crate) fn axes(&self) -> [Vec3; 2] {
        let first = if self.section.has_area() { self.section.axis } else { self.normal.any_orthonormal_vector() };
        [first, self.normal.cross(first)]
    }

    /// Returns half the sides of the rectangle that has the face's second moments, along its axes.
    pub(crate) fn half_sides(&self) -> [Vec3; 2] {
        let spread = if self.section.has_area() { self.section.spread } else { Vec2::splat(self.area / 12.0) };
        let [first, second] = self.axes();
        [first * (3.0 * spread.x).sqrt(), second * (3.0 * spread.y).sqrt()]
    }

    /// Returns the corners of that rectangle.
    pub(crate) fn corners(&self) -> [Vec3; 4] {
        let [first, second] = self.half_sides();
        [first + second, first - second, -first - second, second - first].map(|corner| self.centre + corner)
    }

    pub(in crate::data) fn scale(&mut self, scale: f32) {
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
    /// The storey's unit of collapse.
    pub unit: Option<Name>,
    /// The storey's number within its unit, from 1.
    pub number: u32,
    /// The height of the storey's floor.
    pub floor: f32,
    /// The height of the underside of what the storey carries.
    pub ceiling: f32,
    /// The middle of the storey's walls and columns.
    pub centre: Vec3,
    /// The chunks of the storey's walls and columns, in order.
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
