//! What is drawn of a clump: rectangles of one colour, each hidden by the clump that lies against it.

use super::cells::ON_LATTICE;
use super::clumps::VoxelBox;
use super::part::grid_transform;
use super::{Cells, VoxelPart, boxes};
use crate::data::archetype::{Baked, Origin};
use crate::data::geometry::{Coat, Corner, Cover, Hull, Skin, polygon};
use crate::data::id::{ChunkId, FinishId, Id};
use crate::data::math::{Aabb, DVec3, IVec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Returns a box a little smaller than the cells, so that boxes which only touch do not meet.
fn inside(cells: Cells) -> Aabb {
    Aabb::new(cells.min.as_vec3() + 0.25, cells.max.as_vec3() - 0.25)
}

impl VoxelPart {
    pub(super) fn is_opaque(&self, cell: IVec3) -> bool {
        self.grid.get(cell).is_some_and(|swatch| self.panes[self.swatches[usize::from(swatch)]].is_none())
    }

    /// Returns the finish of a voxel that has a colour of its own.
    pub(super) fn finish(&self, cell: IVec3) -> Option<FinishId> {
        if !self.is_opaque(cell) {
            return None;
        }
        let swatch = usize::from(self.grid.get(cell)?);
        self.grid.palette()[swatch].color.map(|_| FinishId::from_index(swatch))
    }

    /// Gives a skin to each of the last chunks of `baked`, which are `clumps`.
    pub(super) fn add_skins(&self, clumps: &[VoxelBox], origin: Origin, baked: &mut Baked) {
        let first = baked.chunks.len() - clumps.len();
        let leaves: Vec<Aabb> = clumps.iter().map(|clump| inside(clump.cells)).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        let against = |layer: Cells| {
            let bounds = inside(layer);
            let near = tree.intersect_aabb(&bounds).map(|index| index as usize);
            let whole = near.filter(|&index| clumps[index].trimmed.is_none());
            whole.map(|index| (clumps[index].cells, ChunkId::from_index(first + index))).collect()
        };
        for (clump, chunk) in clumps.iter().zip(baked.chunks.iter_mut().skip(first)) {
            chunk.solid.skin = Some(Arc::new(self.skin(clump, &chunk.solid.hull, origin, &against)));
        }
    }

    pub(super) fn skin(
        &self,
        clump: &VoxelBox,
        hull: &Hull,
        origin: Origin,
        against: &dyn Fn(Cells) -> Vec<(Cells, ChunkId)>,
    ) -> Skin {
        let (turn, shift) = grid_transform(origin);
        let mut skin =
            self.finish(clump.cells.min).map(|finish| Skin::with_hull_finish(finish, Vec::new())).unwrap_or_default();
        let mut shown: BTreeMap<FinishId, u64> = BTreeMap::new();
        for (index, face) in (0..).zip(hull.faces()) {
            let normal = turn.transpose() * face.normal.as_dvec3();
            let axis = normal.abs().max_position();
            let is_high = normal[axis] > 0.0;
            let level = f64::from(if is_high { clump.cells.max[axis] } else { clump.cells.min[axis] });
            let ring = hull.corners(face).map(|corner| turn.transpose() * (corner.as_dvec3() - shift) / self.cell);
            let ring: Vec<DVec3> = ring.collect();
            if clump.trimmed.is_some() && ring.iter().any(|corner| (corner[axis] - level).abs() > ON_LATTICE) {
                skin.hull_faces.push(index);
                continue;
            }

            let layer = clump.cells.beyond(axis, is_high);
            let (neighbours, inward) = (against(layer), IVec3::AXES[axis] * if is_high { -1 } else { 1 });
            let look = |outer: IVec3| {
                let own = outer + inward;
                let hides = self.is_opaque(outer) || !self.is_opaque(own);
                let neighbour = if hides { neighbours.iter().find(|(cells, _)| cells.contains(outer)) } else { None };
                let bare = if neighbour.is_some() && self.is_opaque(own) { Coat::Interior } else { Coat::Outer };
                let cover = neighbour.map_or(Cover::Face(index), |&(_, chunk)| Cover::Chunk(chunk));
                Some((self.finish(own).map_or(bare, Coat::Finish), cover))
            };
            for (cells, (coat, cover)) in boxes::cover(layer, look, usize::MAX) {
                let mut corners = rectangle(cells, axis, level, is_high);
                if clump.trimmed.is_some() {
                    corners = polygon::overlap(&corners, &ring, normal);
                }
                let placed = |corner: DVec3| Corner::plain((turn * corner * self.cell + shift).as_vec3(), face.normal);
                skin.add(coat, cover, corners.into_iter().map(placed));
                if let Coat::Finish(finish) = coat {
                    // What can be seen outweighs all that cannot.
                    *shown.entry(finish).or_default() +=
                        (cells.count() as u64) << if cover == Cover::Face(index) { 24 } else { 0 };
                }
            }
        }
        let most_shown = shown.into_iter().max_by_key(|&(_, area)| area);
        skin.color = most_shown.and_then(|(finish, _)| self.grid.palette()[finish.index()].color);
        skin
    }
}

/// Returns the corners of one side of a box, in cells and counter-clockwise from outside.
fn rectangle(cells: Cells, axis: usize, level: f64, is_high: bool) -> Vec<DVec3> {
    let (across, up) = ((axis + 1) % 3, (axis + 2) % 3);
    let Cells { min, max } = cells;
    let ring = if is_high {
        [(min, min), (max, min), (max, max), (min, max)]
    } else {
        [(min, min), (min, max), (max, max), (max, min)]
    };
    let corner = |(a, b): (IVec3, IVec3)| {
        DVec3::AXES[axis] * level + DVec3::AXES[across] * f64::from(a[across]) + DVec3::AXES[up] * f64::from(b[up])
    };
    ring.map(corner).into()
}
