//! The nodes and joints as flat arrays, and which of them bear load.

use super::crack::Crack;
use super::linear::Adjacency;
use super::model::Span;
use super::spatial::Vec6;
use super::spring::{Spring, torsion_constant};
use super::{Joint, Node, Strength};
use crate::data::geometry::section::Moments;
use crate::data::math::{DVec2, Mat3, Vec2};
use std::ops::Range;
use std::sync::Arc;

/// Young's modulus over the shear modulus, at a Poisson's ratio of 0.2.
const YOUNG_PER_SHEAR: f64 = 2.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Sound,
    Cracked,
    Gone,
}

/// What is known of a joint besides its springs.
#[derive(Clone, Debug)]
pub struct Face {
    pub state: State,
    pub strength: Strength,
    /// How many times less stiff it is than its material, since it began to yield.
    pub softness: f32,
    pub area: f64,
    pub spread: DVec2,
    pub outline_area: f64,
    outline: Range<usize>,
}

/// What seldom changes is shared, so that a building starts from the answer at rest without copying it.
#[derive(Clone, Default)]
pub struct Structure {
    pub nodes: Arc<Vec<Node>>,
    pub removed: Vec<bool>,
    pub springs: Arc<Vec<Spring>>,
    pub faces: Vec<Face>,
    pub joints_of: Arc<Adjacency>,
    pub spans: Vec<Span>,
    corners: Arc<Vec<Vec2>>,
}

/// The part of a structure that is solved.
#[derive(Clone, Default)]
pub struct ActiveSet {
    /// The nodes that move, in order.
    pub free: Vec<u32>,
    /// The joints that bear load, in order.
    pub bearing: Vec<u32>,
    /// The connected sets of a structure with no fixed node. The first node of each is held, and is not in `free`.
    pub islands: Vec<Vec<u32>>,
}

impl Structure {
    pub fn new<'a>(nodes: &[Node], joints: impl Iterator<Item = Joint<'a>>) -> Self {
        let count = joints.size_hint().0;
        let mut structure = Self {
            nodes: Arc::new(nodes.iter().map(sanitised).collect()),
            removed: nodes.iter().map(|node| !node.centre.is_finite()).collect(),
            faces: Vec::with_capacity(count),
            ..Self::default()
        };
        let mut corners = Vec::with_capacity(4 * count);
        structure.springs = Arc::new(joints.map(|joint| structure.add(&joint, &mut corners)).collect());
        structure.corners = corners.into();
        structure.joints_of = Adjacency::new(nodes.len(), structure.springs.iter().map(|spring| spring.nodes)).into();
        structure
    }

    /// Adds a joint's face and its corners, and returns its spring. A joint that makes no sense keeps its id, and is
    /// gone from the start.
    fn add(&mut self, joint: &Joint, corners: &mut Vec<Vec2>) -> Spring {
        let nodes = joint.nodes.map(|node| node.0);
        let is_valid = nodes[0] != nodes[1]
            && nodes.iter().all(|&node| self.removed.get(node as usize) == Some(&false))
            && joint.centre.is_finite()
            && (1e-12..1e12).contains(&joint.area);

        let (area, start) = (f64::from(joint.area), corners.len());
        let spread = if joint.section.has_area() {
            corners.extend_from_slice(&joint.section.outline);
            joint.section.spread.as_dvec2()
        } else {
            let corner = Vec2::splat(joint.area.sqrt() / 2.0);
            corners.extend([corner, corner.perp(), -corner, -corner.perp()]);
            DVec2::splat(area / 12.0)
        };
        let outline_area = Moments::of(corners[start..].iter().map(|corner| corner.as_dvec2())).area;
        let mut spring = Spring { nodes, arms: Default::default(), axes: Default::default(), stiffness: [1.0; 6] };
        let mut state = State::Gone;
        if is_valid
            && outline_area > 0.0
            && let Some(normal) = joint.normal.as_dvec3().try_normalize()
        {
            let x = joint.section.axis.as_dvec3().reject_from_normalized(normal);
            let x = if x.length_squared() > 0.01 { x.normalize_or_zero() } else { normal.any_orthonormal_vector() };
            spring.axes = [normal, x, normal.cross(x)];
            spring.arms = spring.ends().map(|node| joint.centre.as_dvec3() - self.nodes[node].centre.as_dvec3());
            state = if joint.cracked { State::Cracked } else { State::Sound };
        }
        let outline = start..corners.len();
        let face = Face { state, strength: joint.strength, softness: 1.0, area, spread, outline_area, outline };
        if state != State::Gone {
            spring.stiffness = self.stiffness_of(&spring, &face);
        }
        self.faces.push(face);
        spring
    }

    /// Sets a joint's stiffness again, after a change to its face or its nodes.
    pub fn set_stiffness(&mut self, joint: usize) {
        if self.faces[joint].state != State::Gone {
            let stiffness = self.stiffness_of(&self.springs[joint], &self.faces[joint]);
            Arc::make_mut(&mut self.springs)[joint].stiffness = stiffness;
        }
    }

    /// The two halves of a joint act in series, and an anchor's half is rigid.
    fn stiffness_of(&self, spring: &Spring, face: &Face) -> Vec6 {
        let least_depth = face.area.sqrt() * 1e-3;
        let half = |end: usize| {
            let node = &self.nodes[spring.nodes[end] as usize];
            let depth = if node.fixed { 0.0 } else { spring.arms[end].dot(spring.axes[0]).abs() };
            depth.max(if node.fixed { 1e-30 } else { least_depth }) / f64::from(node.young)
        };
        let normal = face.area / ((half(0) + half(1)) * f64::from(face.softness));
        let shear = normal / YOUNG_PER_SHEAR;
        let twist = shear * torsion_constant(face.area, face.spread) / face.area;
        [normal, shear, shear, twist, normal * face.spread.y, normal * face.spread.x]
    }

    pub fn outline(&self, joint: usize) -> &[Vec2] {
        &self.corners[self.faces[joint].outline.clone()]
    }

    pub fn crack(&self, joint: usize) -> Crack<'_> {
        let (spring, face) = (&self.springs[joint], &self.faces[joint]);
        let contact_modulus = spring.stiffness[0] / face.outline_area;
        Crack { spring, outline: self.outline(joint), contact_modulus, friction: face.friction() }
    }

    /// Returns the joints that a node still has, each with the node at its other end.
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.joints_of.edges(node).filter(|&(joint, _)| self.faces[joint].state != State::Gone)
    }

    pub fn active_set(&self) -> ActiveSet {
        let present = || (0..self.nodes.len() as u32).filter(|&node| !self.removed[node as usize]);
        let mut moves = vec![false; self.nodes.len()];
        let mut islands = Vec::new();
        let anchors: Vec<u32> = present().filter(|&node| self.nodes[node as usize].fixed).collect();
        if anchors.is_empty() {
            for node in present() {
                if !moves[node as usize] {
                    let mut island = self.flood(vec![node], &mut moves);
                    self.put_stiffest_first(&mut island);
                    islands.push(island);
                }
            }
            islands.iter().for_each(|island| moves[island[0] as usize] = false);
        } else {
            self.flood(anchors.clone(), &mut moves);
            anchors.iter().for_each(|&anchor| moves[anchor as usize] = false);
        }
        let bears = |&joint: &u32| {
            self.faces[joint as usize].state != State::Gone
                && self.springs[joint as usize].ends().iter().any(|&node| moves[node])
        };
        let bearing = (0..self.springs.len() as u32).filter(bears).collect();
        ActiveSet { free: present().filter(|&node| moves[node as usize]).collect(), bearing, islands }
    }

    /// Chooses the node by which an island is held. Any node would give the same answer, but an island that is held by
    /// a sliver converges slowly.
    fn put_stiffest_first(&self, island: &mut [u32]) {
        let stiffness = |&node: &u32| -> f64 {
            let sound = self.neighbours(node as usize).filter(|&(joint, _)| self.faces[joint].state == State::Sound);
            sound.map(|(joint, _)| self.springs[joint].stiffness[3]).sum()
        };
        let stiffest = island.iter().map(stiffness).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        island.swap(0, stiffest.map_or(0, |(place, _)| place));
    }

    fn flood(&self, mut found: Vec<u32>, reached: &mut [bool]) -> Vec<u32> {
        found.iter().for_each(|&node| reached[node as usize] = true);
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            next += 1;
            for (_, other) in self.neighbours(node as usize) {
                if !reached[other] {
                    reached[other] = true;
                    found.push(other as u32);
                }
            }
        }
        found
    }
}

impl Face {
    pub fn friction(&self) -> f64 {
        within(self.strength.friction, 0.0, 10.0).into()
    }
}

fn sanitised(node: &Node) -> Node {
    let inertia = if node.inertia.is_finite() { node.inertia } else { Mat3::ZERO };
    Node { mass: within(node.mass, 1e-9, 1e15), young: within(node.young, 1e3, 1e15), inertia, ..*node }
}

/// Clamps a value, and takes NaN to the lower bound.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value > least { value.min(most) } else { least }
}
