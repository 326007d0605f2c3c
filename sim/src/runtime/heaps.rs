//! The heaps that cosmetic debris makes when no solver has it: columns on a grid, each standing on some floor.

use crate::data::id::{BuildingId, PieceId};
use crate::data::math::{Aabb, Pose, Vec3};
use rapier3d::prelude::ColliderHandle;
use std::collections::{BTreeMap, BTreeSet};

/// The side of a column, in metres.
pub const CELL: f32 = 0.5;
/// The share of a heap that is solid.
const PACKING: f32 = 0.62;
/// Floors that are this many metres apart, or less, carry one column.
pub const SAME_FLOOR: f32 = 0.6;

/// A column's cell along x and z, and the height of its floor in centimetres.
pub type ColumnKey = [i32; 3];

#[derive(Clone, Copy)]
pub struct Member {
    pub building: BuildingId,
    pub piece: PieceId,
    /// The point of the floor that is under the piece.
    pub foot: Vec3,
}

#[derive(Clone, Default)]
struct Column {
    depth: f32,
    members: Vec<Member>,
}

#[derive(Clone, Default)]
pub struct Heaps {
    columns: BTreeMap<ColumnKey, Column>,
    /// The columns whose floor may have gone.
    doubtful: BTreeSet<ColumnKey>,
    /// The game's colliders that columns stand on, and where they were then.
    bearers: Vec<(ColliderHandle, Pose)>,
}

fn cell_of(point: Vec3) -> [i32; 2] {
    [point.x, point.z].map(|along| (along / CELL).floor() as i32)
}

fn floor_of(key: ColumnKey) -> f32 {
    key[2] as f32 / 100.0
}

/// Returns how far a foot is over its column's floor. What lies on the lower floor is no part of the heap there.
fn ledge(key: ColumnKey, foot: Vec3) -> f32 {
    // The floor is known only to a centimetre.
    (foot.y - floor_of(key) - 0.01).max(0.0)
}

impl Heaps {
    fn over(&self, point: Vec3) -> impl DoubleEndedIterator<Item = (ColumnKey, &Column)> {
        let [x, z] = cell_of(point);
        self.columns.range([x, z, i32::MIN]..=[x, z, i32::MAX]).map(|(&key, column)| (key, column))
    }

    fn on(&self, foot: Vec3) -> Option<(ColumnKey, &Column)> {
        self.over(foot).find(|&(key, _)| (floor_of(key) - foot.y).abs() <= SAME_FLOOR)
    }

    /// Returns how deep the heap on a point of a floor is, in metres.
    pub fn depth_on(&self, foot: Vec3) -> f32 {
        self.on(foot).map_or(0.0, |(key, column)| (column.depth - ledge(key, foot)).max(0.0))
    }

    /// Returns the height of the floor of the heap that a point is in, if it is in one.
    pub fn floor_under(&self, point: Vec3) -> Option<f32> {
        let mut floors = self.over(point).rev().map(|(key, column)| (floor_of(key), column.depth));
        floors.find(|&(floor, depth)| (floor..floor + depth).contains(&point.y)).map(|(floor, _)| floor)
    }

    /// Adds a piece of this many m³ to the column at its foot. The column grows no higher than the piece's `top`,
    /// in metres over the foot, or the next piece would lie on air.
    pub fn add(&mut self, member: Member, volume: f32, top: f32) {
        let [x, z] = cell_of(member.foot);
        let key = self.on(member.foot).map_or([x, z, (member.foot.y * 100.0) as i32], |(key, _)| key);
        let column = self.columns.entry(key).or_default();
        let top = top + ledge(key, member.foot);
        column.depth = (column.depth + volume / (CELL * CELL * PACKING)).min(top).max(column.depth);
        column.members.push(member);
    }

    /// Takes away the column that has a piece, which lies over this point, and returns its members.
    pub fn remove_column_of(&mut self, (building, piece): (BuildingId, PieceId), point: Vec3) -> Vec<Member> {
        let has_it = |column: &Column| column.members.iter().any(|own| (own.building, own.piece) == (building, piece));
        let key = self.over(point).find(|(_, column)| has_it(column)).map(|(key, _)| key);
        key.map(|key| self.remove(key)).unwrap_or_default()
    }

    pub fn remove(&mut self, key: ColumnKey) -> Vec<Member> {
        self.columns.remove(&key).map(|column| column.members).unwrap_or_default()
    }

    /// Takes away the columns that have any of a building's pieces, and returns their other members.
    pub fn forget(&mut self, building: BuildingId) -> Vec<Member> {
        let gone = self.columns.extract_if(.., |_, column| column.members.iter().any(|own| own.building == building));
        gone.flat_map(|(_, column)| column.members).filter(|own| own.building != building).collect()
    }

    /// Notes that something has gone from these bounds.
    pub fn disturb(&mut self, bounds: &Aabb) {
        let [[left, back], [right, front]] = [bounds.mins, bounds.maxs].map(cell_of);
        let heights = bounds.mins.y - SAME_FLOOR..bounds.maxs.y + SAME_FLOOR;
        let keys = self.columns.range([left, back, i32::MIN]..=[right, front, i32::MAX]).map(|(&key, _)| key);
        self.doubtful.extend(keys.filter(|&key| (back..=front).contains(&key[1]) && heights.contains(&floor_of(key))));
    }

    pub fn watch(&mut self, bearer: ColliderHandle, pose: Pose) {
        if self.bearers.iter().all(|&(known, _)| known != bearer) {
            self.bearers.push((bearer, pose));
        }
    }

    /// Doubts every column if one of the game's colliders under any has moved or gone.
    pub fn check_bearers(&mut self, pose_of: impl Fn(ColliderHandle) -> Option<Pose>) {
        if self.bearers.extract_if(.., |&mut (bearer, pose)| pose_of(bearer) != Some(pose)).count() > 0 {
            self.doubtful.extend(self.columns.keys());
        }
    }

    pub fn next_doubtful(&mut self) -> Option<(ColumnKey, &[Member])> {
        let key = self.doubtful.pop_first()?;
        Some((key, self.columns.get(&key).map_or(&[], |column| &column.members)))
    }
}
