//! Fills a set of chunks with few collision shapes. A step's cost follows the pairs of colliders, not the chunks.
//!
//! Neighbours in a block share one box, which never reaches outside the set. So a hole stays open, and pieces that
//! part never overlap. A moving piece's box may stop short of a ragged edge, such as the teeth of a brick wall.

use super::{Archetype, Chunk};
use crate::data::geometry::{Fit, PlacedShape, Solid};
use crate::data::id::{BlockId, ChunkId, Id, Span, Table};
use crate::data::math::{Aabb, Quat, Vec3, distance_to_bounds};
use rapier3d::parry::bounding_volume::BoundingVolume;
use std::sync::Arc;

/// How far a chunk of a moving piece may stick out of its box, in metres. Its middle is always inside.
const LONGEST_TOOTH: f32 = 0.18;
/// A box holds at least this share of the volume of its chunks.
const LEAST_FILL: f32 = 0.6;
/// Boxes overlap only if they do so by more than this share of a chunk's least side.
const ROUNDING: f32 = 0.004;
/// The search takes quadratic time, so a large block is covered in runs of this many chunks.
const LONGEST_RUN: usize = 256;

/// A building whose chunks average under the first size is covered by cells of the second, both in metres. rapier tests
/// all that lies within a few centimetres, so each of its pieces would otherwise be paired with hundreds.
const MINIATURE_CHUNK: f32 = 0.012;
const MINIATURE_CELL: f32 = 0.04;

/// How closely boxes follow a ragged edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// What stands is covered exactly, because the game's rays and characters meet it.
    Exact,
    Near,
    /// Any chunk may stick out by half of its size.
    Far,
}

impl Detail {
    pub fn fit(self) -> Fit {
        if self == Self::Exact { Fit::Exact } else { Fit::Loose }
    }
}

/// The chunks that one shape stands for, in order.
#[derive(Clone, Debug)]
pub(crate) enum Covered {
    Run(Span<ChunkId>),
    List(Arc<[ChunkId]>),
}

impl Covered {
    pub const NOTHING: Self = Self::Run(Span::EMPTY);

    pub fn of(chunks: &[ChunkId]) -> Self {
        let (first, last) = (chunks[0].index(), chunks[chunks.len() - 1].index());
        if last - first < chunks.len() { Self::Run(Span::new(first, last + 1)) } else { Self::List(chunks.into()) }
    }

    pub fn iter(&self) -> impl Iterator<Item = ChunkId> + use<'_> {
        let (run, list) = match self {
            Self::Run(run) => (*run, &[][..]),
            Self::List(list) => (Span::EMPTY, &**list),
        };
        run.iter().chain(list.iter().copied())
    }

    /// The first chunk, of a set that has any.
    pub fn first(&self) -> ChunkId {
        match self {
            Self::Run(run) => run.first(),
            Self::List(list) => list[0],
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::List(list) => list.len(),
        }
    }

    pub fn contains(&self, chunk: ChunkId) -> bool {
        match self {
            Self::Run(run) => run.range().contains(&chunk.index()),
            Self::List(list) => list.binary_search(&chunk).is_ok(),
        }
    }
}

/// The box around each chunk, along the axes of its block.
pub(super) struct Boxes {
    axes: Table<BlockId, Quat>,
    bounds: Table<ChunkId, Aabb>,
    /// The chunk is that box.
    is_box: Table<ChunkId, bool>,
}

impl Boxes {
    fn new(archetype: &Archetype) -> Self {
        let blocks = archetype.baked.blocks.iter();
        let axes: Table<BlockId, Quat> = blocks
            .map(|block| block.solid.as_ref().and_then(Solid::box_axes).unwrap_or(block.texture.origin.turn))
            .collect();
        let bounds = archetype.chunks().iter().map(|chunk| {
            Aabb::from_points(chunk.solid.hull.vertices().iter().map(|&corner| axes[chunk.block].inverse() * corner))
        });
        let bounds: Table<ChunkId, Aabb> = bounds.collect();
        let fills = |(id, chunk): (ChunkId, &Chunk)| chunk.solid.volume >= bounds[id].volume() * 0.999;
        Self { is_box: archetype.chunks().entries().map(fills).collect(), bounds, axes }
    }
}

fn shrunk(bounds: &Aabb, by: Vec3) -> Aabb {
    Aabb::new(bounds.mins + by, bounds.maxs - by)
}

fn slack(bounds: &Aabb) -> Vec3 {
    Vec3::splat(bounds.extents().min_element() * ROUNDING)
}

/// A chunk that is yet to be covered.
#[derive(Clone, Copy)]
struct Member {
    chunk: ChunkId,
    bounds: Aabb,
    /// The part of it that its box must hold.
    core: Aabb,
}

/// The space in one block that boxes may fill, along the block's axes.
struct Room {
    /// Each is the outward normal of a side of the block, and that side's distance from the origin.
    sides: Vec<(Vec3, f32)>,
    /// The boxes of the block's other chunks that border on the set, each less its slack.
    obstacles: Vec<Aabb>,
}

/// Returns how far a box stays behind a plane.
fn gap_to((normal, offset): (Vec3, f32), bounds: &Aabb) -> f32 {
    offset - normal.dot(bounds.center()) - normal.abs().dot(bounds.half_extents())
}

impl Room {
    fn holds(&self, bounds: &Aabb) -> bool {
        !self.obstacles.iter().any(|obstacle| obstacle.intersects(bounds))
            && self.sides.iter().all(|&side| gap_to(side, bounds) >= 0.0)
    }

    /// Moves each face of a box that it holds outward, until that meets something or reaches `limit`.
    fn widen(&self, mut bounds: Aabb, limit: &Aabb) -> Aabb {
        let mut axes = [0, 1, 2];
        axes.sort_unstable_by(|&a, &b| limit.extents()[a].total_cmp(&limit.extents()[b]).then(a.cmp(&b)));
        for (axis, sign) in axes.into_iter().flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let face = |of: &Aabb, sign: f32| if sign < 0.0 { of.mins[axis] } else { of.maxs[axis] };
            let moved = |by: f32| {
                let mut moved = bounds;
                *(if sign < 0.0 { &mut moved.mins[axis] } else { &mut moved.maxs[axis] }) += sign * by;
                moved
            };
            let most = sign * (face(limit, sign) - face(&bounds, sign));
            let widest = moved(most);
            let obstacles = self.obstacles.iter().filter(|obstacle| obstacle.intersects(&widest));
            let to_obstacles =
                obstacles.map(|other| sign * (face(other, -sign) - face(&bounds, sign)) - 2.0 * slack(other).x);
            let sides = self.sides.iter().filter(|(normal, _)| normal[axis] * sign > 0.0);
            let to_sides = sides.map(|&side| gap_to(side, &bounds) / side.0[axis].abs());
            bounds = moved(to_obstacles.chain(to_sides).fold(most, f32::min).max(0.0));
        }
        bounds
    }

    /// Moves the last of `left` to `taken`, with the others that can share its box. Returns that box.
    fn gather(&self, left: &mut Vec<Member>, taken: &mut Vec<ChunkId>) -> Option<Aabb> {
        let Member { chunk, mut bounds, mut core } = left.pop()?;
        taken.push(chunk);
        if left.is_empty() || !self.holds(&core) {
            return None;
        }
        let mut count = 0;
        while count != taken.len() {
            count = taken.len();
            let reach = slack(&bounds);
            for place in (0..left.len()).rev() {
                let (other, both) = (left[place], core.merged(&left[place].core));
                if shrunk(&other.bounds, -reach).intersects(&bounds) && (both == core || self.holds(&both)) {
                    core = both;
                    bounds.merge(&other.bounds);
                    taken.push(left.remove(place).chunk);
                }
            }
        }
        (taken.len() > 1).then(|| self.widen(core, &bounds))
    }
}

impl Archetype {
    pub(super) fn boxes(&self) -> &Boxes {
        self.lazy.boxes.get_or_init(|| Boxes::new(self))
    }

    /// Returns a length that no two points of a chunk are farther apart than.
    pub(crate) fn diagonal(&self, chunk: ChunkId) -> f32 {
        self.boxes().bounds[chunk].extents().length()
    }

    /// Returns the distance from a chunk to a point, or any that is over `farthest` if it is farther than that.
    pub(crate) fn distance_to(&self, chunk: ChunkId, point: Vec3, farthest: f32) -> f32 {
        let (Boxes { axes, bounds, is_box }, own) = (self.boxes(), &self.chunks()[chunk]);
        let least = distance_to_bounds(&bounds[chunk], axes[own.block].inverse() * point);
        if is_box[chunk] || least > farthest { least } else { own.solid.distance_to_point(point) }
    }

    /// Emits shapes that fill `chunks`, which must be in order.
    pub(crate) fn cover(&self, chunks: &[ChunkId], detail: Detail, mut emit: impl FnMut(Covered, PlacedShape)) {
        let fit = detail.fit();
        if self.is_miniature() {
            return self.cover_cells(chunks, fit, &mut emit);
        }
        for chunks in chunks.chunk_by(|&a, &b| self.chunks()[a].block == self.chunks()[b].block) {
            let block = &self.baked.blocks[self.chunks()[chunks[0]].block];
            match &block.solid {
                Some(solid) if chunks.len() == block.chunks.len() => {
                    emit(Covered::of(chunks), solid.shape(fit).clone())
                }
                Some(solid) if chunks.len() > 1 => {
                    chunks.chunks(LONGEST_RUN).for_each(|run| self.cover_run(solid, run, detail, &mut emit))
                }
                _ => chunks
                    .iter()
                    .for_each(|&own| emit(Covered::of(&[own]), self.chunks()[own].solid.shape(fit).clone())),
            }
        }
    }

    /// Returns the nearest of some chunks to a point that is at or near their surface.
    pub(crate) fn nearest(&self, chunks: impl Iterator<Item = ChunkId>, point: Vec3) -> Option<ChunkId> {
        let (Boxes { axes, bounds, is_box }, mut best) = (self.boxes(), None);
        // The chunks of one shape are nearly always of one block.
        let (mut block, mut along_axes) = (None, point);
        for chunk in chunks {
            let own = &self.chunks()[chunk];
            if block.replace(own.block) != Some(own.block) {
                along_axes = axes[own.block].inverse() * point;
            }
            let outside = (along_axes - bounds[chunk].center()).abs();
            let least = (outside - bounds[chunk].half_extents()).max_element();
            if best.is_none_or(|best| (least, chunk) < best) {
                let found = (if is_box[chunk] { least } else { own.solid.hull.height(point) }, chunk);
                best = best.filter(|&best| best < found).or(Some(found));
            }
        }
        best.map(|(_, chunk)| chunk)
    }

    /// Returns whether the shape that [`cover`](Self::cover) made of some chunks may reach into any of `others`, which
    /// are in order.
    pub(crate) fn reaches_any(&self, covered: &Covered, others: &[ChunkId]) -> bool {
        if covered.len() == 1 || self.is_miniature() {
            return covered.iter().any(|chunk| others.binary_search(&chunk).is_ok());
        }
        let block = self.baked.blocks[self.chunks()[covered.first()].block].chunks.range();
        let [first, end] = [block.start, block.end].map(|index| others.partition_point(|other| other.index() < index));
        let (others, bounds) = (&others[first..end], &self.boxes().bounds);
        if others.is_empty() {
            return false;
        }
        let all = covered.iter().fold(Aabb::new_invalid(), |all, chunk| all.merged(&bounds[chunk]));
        others.iter().any(|&other| all.intersects(&shrunk(&bounds[other], slack(&bounds[other]))))
    }

    /// Returns the chunks that may share a shape with this one.
    pub(crate) fn covered_with(&self, chunk: ChunkId) -> Span<ChunkId> {
        let block = self.baked.blocks[self.chunks()[chunk].block].chunks;
        if self.is_miniature() { Span::new(0, self.chunks().len()) } else { block }
    }

    fn is_miniature(&self) -> bool {
        self.volume() < self.chunks().len() as f64 * f64::from(MINIATURE_CHUNK).powi(3)
    }

    fn cover_cells(&self, chunks: &[ChunkId], fit: Fit, emit: &mut dyn FnMut(Covered, PlacedShape)) {
        let cell = |chunk: ChunkId| (self.chunks()[chunk].solid.centre / MINIATURE_CELL).floor().as_ivec3().to_array();
        let mut by_cell = chunks.to_vec();
        by_cell.sort_by_cached_key(|&chunk| cell(chunk));
        for own in by_cell.chunk_by(|&a, &b| cell(a) == cell(b)) {
            let corners = own.iter().flat_map(|&chunk| self.chunks()[chunk].solid.hull.vertices());
            emit(Covered::of(own), fit.cuboid(Quat::IDENTITY, Aabb::from_points_ref(corners)));
        }
    }

    fn room_for(&self, block: &Solid, chunks: &[ChunkId]) -> Room {
        let (Boxes { axes, bounds, .. }, own) = (self.boxes(), self.chunks()[chunks[0]].block);
        let (span, margin) = (self.baked.blocks[own].chunks.range(), slack(&bounds[chunks[0]]).x);
        let neighbours = chunks.iter().flat_map(|&chunk| self.graph.links(chunk)).map(|link| link.other);
        let mut others: Vec<ChunkId> =
            neighbours.filter(|other| span.contains(&other.index()) && chunks.binary_search(other).is_err()).collect();
        others.sort_unstable();
        others.dedup();
        // No box is made wider than its chunks' own, so only the sides that slant can be crossed.
        let sides = block.hull.faces().iter().filter_map(|face| {
            let normal = axes[own].inverse() * face.normal;
            let offset = margin - block.hull.height_over(face, Vec3::ZERO);
            (normal.abs().max_element() < 1.0 - 1e-7).then_some((normal, offset))
        });
        let obstacles = others.into_iter().map(|other| shrunk(&bounds[other], slack(&bounds[other])));
        Room { sides: sides.collect(), obstacles: obstacles.collect() }
    }

    /// Covers some of the chunks of one block.
    fn cover_run(&self, block: &Solid, chunks: &[ChunkId], detail: Detail, emit: &mut dyn FnMut(Covered, PlacedShape)) {
        let (fit, tooth) = match detail {
            Detail::Exact => (Fit::Exact, 0.0),
            Detail::Near => (Fit::Loose, LONGEST_TOOTH),
            Detail::Far => (Fit::Loose, f32::MAX),
        };
        let (room, Boxes { axes, bounds, .. }) = (self.room_for(block, chunks), self.boxes());
        let axes = axes[self.chunks()[chunks[0]].block];
        let members = |chunks: &[ChunkId], tooth: f32| -> Vec<Member> {
            let member = |&chunk: &ChunkId| {
                let bounds = bounds[chunk];
                let by = bounds.half_extents().min(Vec3::splat(tooth)).max(slack(&bounds));
                Member { chunk, bounds, core: shrunk(&bounds, by) }
            };
            chunks.iter().rev().map(member).collect()
        };
        let (mut taken, mut left, mut too_ragged) = (Vec::new(), members(chunks, tooth), Vec::new());
        for may_trim in [tooth > 0.0, false] {
            while !left.is_empty() {
                let shared = room.gather(&mut left, &mut taken);
                let volume: f32 = taken.iter().map(|&chunk| self.chunks()[chunk].solid.volume).sum();
                taken.sort_unstable();
                match shared {
                    Some(shared) if may_trim && shared.volume() < volume * LEAST_FILL => too_ragged.extend(&taken),
                    Some(shared) => emit(Covered::of(&taken), fit.cuboid(axes, shared)),
                    None => emit(Covered::of(&taken), self.chunks()[taken[0]].solid.shape(fit).clone()),
                }
                taken.clear();
            }
            too_ragged.sort_unstable();
            left = members(&too_ragged, 0.0);
        }
    }
}
