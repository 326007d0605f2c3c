//! What bodies collide with and cannot move, and the trees that find it.

use super::Convex;
use super::layout::{self, BRANCH, MOST_OBSTACLES, MOST_VACATED, Node, VACATED};
use glam::{Mat3, Quat, Vec3};
use std::collections::BTreeSet;

/// What lay within this many metres of an obstacle that goes is woken.
const RESTING_GAP: f32 = 0.02;
/// Obstacles are sent to the device in pages of this many.
const PAGE: usize = 64;

/// How often an obstacle changes. Each kind has a tree of its own, which is built again only when one of them does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObstacleKind {
    /// It is fixed, and seldom comes or goes.
    Scenery,
    /// It is fixed.
    Fixed,
    /// It may move in any step.
    Moving,
}

/// Where an obstacle is at the start of the next step, and how it moves during that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ObstacleMotion {
    /// The place of its shape's origin.
    pub position: Vec3,
    /// The turn of its shape.
    pub rotation: Quat,
    /// The velocity of that origin, in m/s.
    pub linear: Vec3,
    /// In rad/s.
    pub angular: Vec3,
}

/// Something that bodies collide with and cannot move.
#[derive(Clone, Debug)]
pub struct ObstacleDef {
    /// Its shape.
    pub shape: Convex,
    /// Where it is.
    pub motion: ObstacleMotion,
    /// How often it changes.
    pub kind: ObstacleKind,
    /// Its coefficient of friction, which is averaged with a body's.
    pub friction: f32,
    /// It presses a body only so hard, and then lets it in. Of two obstacles that pinch a body, one should yield.
    pub yields: bool,
}

impl ObstacleDef {
    /// Makes firm scenery of a shape at a place.
    pub fn new(shape: Convex, position: Vec3) -> Self {
        let motion = ObstacleMotion { position, ..ObstacleMotion::default() };
        Self { shape, motion, kind: ObstacleKind::Scenery, friction: 0.6, yields: false }
    }
}

/// Names an obstacle until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObstacleId(u32);

#[derive(Default)]
pub(super) struct Obstacles {
    all: Vec<layout::Obstacle>,
    kinds: Vec<Option<ObstacleKind>>,
    free: Vec<u32>,
    unsent_pages: BTreeSet<usize>,
    /// The tree of each kind, and whether it is out of date.
    trees: [(Vec<Node>, bool); 3],
    vacated: Vec<Node>,
}

/// Returns the leaf of an obstacle, which holds all that it sweeps in this many seconds.
fn leaf_of(obstacle: &layout::Obstacle, leaf: u32, secs: f32) -> Node {
    let half = Mat3::from_quat(Quat::from_array(obstacle.rotation)).abs() * obstacle.half
        + obstacle.angular.length() * obstacle.half.length() * secs;
    let (start, end) = (obstacle.position, obstacle.position + obstacle.linear * secs);
    Node { low: start.min(end) - half, size: 1, high: start.max(end) + half, leaf }
}

/// Appends a tree in preorder, split at medians.
fn build(leaves: &mut [Node], nodes: &mut Vec<Node>) {
    if leaves.len() <= 1 {
        return nodes.extend(&*leaves);
    }
    let (mut own, mut least, mut most) = (leaves[0], Vec3::MAX, Vec3::MIN);
    for leaf in &*leaves {
        own.low = own.low.min(leaf.low);
        own.high = own.high.max(leaf.high);
        least = least.min(leaf.low + leaf.high);
        most = most.max(leaf.low + leaf.high);
    }
    nodes.push(Node { size: 2 * leaves.len() as u32 - 1, leaf: BRANCH, ..own });
    let (axis, middle) = ((most - least).max_position(), leaves.len() / 2);
    leaves.select_nth_unstable_by(middle, |a, b| (a.low[axis] + a.high[axis]).total_cmp(&(b.low[axis] + b.high[axis])));
    let (first, second) = leaves.split_at_mut(middle);
    build(first, nodes);
    build(second, nodes);
}

impl Obstacles {
    pub fn has_room(&self) -> bool {
        !self.free.is_empty() || self.all.len() < MOST_OBSTACLES as usize
    }

    /// `shape` is the place of its hull.
    pub fn add(&mut self, def: &ObstacleDef, shape: u32) -> ObstacleId {
        let (half, friction, yields) = (def.shape.half, def.friction, def.yields.into());
        let obstacle = layout::Obstacle { shape, half, friction, yields, ..bytemuck::Zeroable::zeroed() };
        let id = self.free.pop().unwrap_or_else(|| {
            self.all.push(obstacle);
            self.kinds.push(None);
            self.all.len() as u32 - 1
        });
        self.all[id as usize] = obstacle;
        self.kinds[id as usize] = Some(def.kind);
        self.set_motion(ObstacleId(id), def.motion);
        ObstacleId(id)
    }

    pub fn set_motion(&mut self, ObstacleId(id): ObstacleId, motion: ObstacleMotion) {
        let Some(kind) = self.kinds[id as usize] else { return };
        let (own, ObstacleMotion { position, rotation, linear, angular }) = (&mut self.all[id as usize], motion);
        *own = layout::Obstacle { position, rotation: rotation.into(), linear, angular, ..*own };
        self.unsent_pages.insert(id as usize / PAGE);
        self.trees[kind as usize].1 = true;
    }

    /// Returns the place of its hull.
    pub fn remove(&mut self, id: ObstacleId) -> Option<u32> {
        let kind = self.kinds[id.0 as usize].take()?;
        self.trees[kind as usize].1 = true;
        self.free.push(id.0);
        self.disturb_around(id);
        Some(self.all[id.0 as usize].shape)
    }

    pub fn disturb_around(&mut self, ObstacleId(id): ObstacleId) {
        let Node { low, high, .. } = leaf_of(&self.all[id as usize], VACATED, 0.0);
        self.disturb(low, high);
    }

    /// Has the next step wake the bodies in a box.
    pub fn disturb(&mut self, low: Vec3, high: Vec3) {
        let mut place = Node { low: low - RESTING_GAP, size: 1, high: high + RESTING_GAP, leaf: VACATED };
        if self.vacated.len() == MOST_VACATED
            && let Some(last) = self.vacated.pop()
        {
            place.low = place.low.min(last.low);
            place.high = place.high.max(last.high);
        }
        self.vacated.push(place);
    }

    /// Returns whether anything has happened since the last upload that could wake a body.
    pub fn may_wake(&self) -> bool {
        !self.vacated.is_empty() || self.trees[ObstacleKind::Moving as usize].1
    }

    /// Sends what has changed. Returns the first node that can wake a body, and the number of all.
    pub fn upload(&mut self, queue: &wgpu::Queue, [obstacles, tables]: [&wgpu::Buffer; 2], secs: f32) -> (u32, u32) {
        let pages: Vec<usize> = std::mem::take(&mut self.unsent_pages).into_iter().collect();
        for run in pages.chunk_by(|a, b| b - a <= 2) {
            let range = run[0] * PAGE..((run[run.len() - 1] + 1) * PAGE).min(self.all.len());
            let offset = range.start * size_of::<layout::Obstacle>();
            queue.write_buffer(obstacles, offset as u64, bytemuck::cast_slice(&self.all[range]));
        }
        let write = |first: usize, nodes: &[Node]| {
            if !nodes.is_empty() {
                queue.write_buffer(tables, (first * size_of::<Node>()) as u64, bytemuck::cast_slice(nodes));
            }
        };
        let (mut end, mut has_shifted) = (0, false);
        for (index, (nodes, is_stale)) in self.trees.iter_mut().enumerate() {
            if std::mem::take(is_stale) {
                let own = (0..self.all.len()).filter(|&id| self.kinds[id].is_some_and(|kind| kind as usize == index));
                nodes.clear();
                build(&mut own.map(|id| leaf_of(&self.all[id], id as u32, secs)).collect::<Vec<_>>(), nodes);
                has_shifted = true;
            }
            write(end, if has_shifted { nodes } else { &[] });
            end += nodes.len();
        }
        let mut vacated = Vec::new();
        build(&mut std::mem::take(&mut self.vacated), &mut vacated);
        write(end, &vacated);
        ((end - self.trees[ObstacleKind::Moving as usize].0.len()) as u32, (end + vacated.len()) as u32)
    }
}
