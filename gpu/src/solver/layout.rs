//! The structs and sizes that the processor and the shaders share. `data.wgsl` says what the fields mean.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Each body owns at most this many pairs: those with obstacles, and with bodies that are larger than itself.
pub const PAIRS: u32 = 10;
pub const COLOURS: u32 = 8;
/// The number is even, so that the last iteration writes each body's first move.
pub const ITERATIONS: u32 = 6;
pub const GROUP: u32 = 64;
pub const COUNTERS: u32 = 4 + COLOURS;
/// The cells of the grid's first level are this many metres wide, and those of each other twice the last's.
pub const FINEST_CELL: f32 = 0.125;
pub const LEVELS: usize = 12;

pub const MOST_OBSTACLES: u32 = 32_768;
pub const MOST_VACATED: usize = 1024;
/// The tables begin with two words for each node. The box's hull follows them, and then all other hulls.
pub const BOX: u32 = 4 * (MOST_OBSTACLES + MOST_VACATED as u32);

pub const BODY_BYTES: u64 = 288;
pub const PAIR_BYTES: u64 = 192;
pub const POSE_BYTES: u64 = 32;
pub const STORAGE_BUFFERS: u32 = 8;

pub const AWAKE: u32 = 1;
pub const ASLEEP: u32 = 2;

pub const ADD: u32 = 0;
pub const REMOVE: u32 = 1;
pub const PUSH: u32 = 2;

/// The `leaf` of a node that has children, and that of a place which an obstacle has left.
pub const BRANCH: u32 = u32::MAX;
pub const VACATED: u32 = u32::MAX - 1;

pub type Word = [u32; 4];

pub fn word(vector: Vec3, last: u32) -> Word {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), last]
}

/// Returns the constants above that the shaders need, as WGSL.
pub fn constants() -> String {
    let counts = [("PAIRS", PAIRS), ("COLOURS", COLOURS), ("GROUP", GROUP), ("COUNTERS", COUNTERS), ("BOX", BOX)];
    counts.map(|(name, value)| format!("const {name} = {value}u;\n")).concat()
        + &format!("const FINEST_CELL = {FINEST_CELL:?};\n")
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Step {
    pub gravity: Vec3,
    pub secs: f32,
    pub slots: u32,
    pub capacity: u32,
    pub commands: u32,
    pub nodes: u32,
    pub first_waking_node: u32,
    pub levels: u32,
    pub grid_mask: u32,
    pub top_speed: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Form {
    pub half: Vec3,
    pub radius: f32,
    pub inertia: Vec3,
    pub mass: f32,
    pub origin: Vec3,
    pub friction: f32,
    pub axes: [f32; 4],
    pub shape: u32,
    pub level: u32,
    pub padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct State {
    pub position: Vec3,
    pub life: u32,
    pub rotation: [f32; 4],
    pub linear: Vec3,
    pub is_borne: u32,
    pub angular: Vec3,
    pub calm_secs: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Command {
    pub state: State,
    pub form: Form,
    pub kind: u32,
    pub slot: u32,
    pub padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Obstacle {
    pub position: Vec3,
    pub shape: u32,
    pub rotation: [f32; 4],
    pub half: Vec3,
    pub friction: f32,
    pub linear: Vec3,
    pub yields: u32,
    pub angular: Vec3,
    pub padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Node {
    pub low: Vec3,
    /// The number of nodes in its subtree, which a search skips if it misses this one.
    pub size: u32,
    pub high: Vec3,
    pub leaf: u32,
}

/// What is read back of a body.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Outcome {
    pub position: Vec3,
    pub life: f32,
    pub rotation: [f32; 4],
    pub linear: Vec3,
    pub is_borne: f32,
    pub angular: Vec3,
    pub padding: f32,
}
