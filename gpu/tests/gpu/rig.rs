//! A solver over flat ground, and bodies to fill it with.

use crate::adapter::DEVICE;
use glam::{Quat, Vec3};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use topple_gpu::solver::{BodyDef, BodyState, Convex, ObstacleDef, ObstacleId, Slot, Solver, StepDef};

pub const G: f32 = 9.81;
pub const DT: f32 = 1.0 / 60.0;
pub const VOXEL: Vec3 = Vec3::splat(0.125);

/// A software adapter takes seconds to compile the shaders, so the tests take turns with one solver.
static SOLVER: LazyLock<Mutex<Solver>> =
    LazyLock::new(|| Solver::new(&DEVICE.0, &DEVICE.1, 1024).expect("a solver").into());

pub struct Rig {
    pub solver: MutexGuard<'static, Solver>,
    pub bodies: Vec<(Slot, BodyDef)>,
    pub obstacles: Vec<ObstacleId>,
    pub step: StepDef,
}

impl Rig {
    pub fn empty() -> Self {
        let solver = SOLVER.lock().unwrap_or_else(PoisonError::into_inner);
        Self { solver, bodies: Vec::new(), obstacles: Vec::new(), step: StepDef::default() }
    }

    /// The top of the ground is at y = 0.
    pub fn on_ground() -> Self {
        let mut rig = Self::empty();
        rig.add_obstacle(&ObstacleDef::new(Convex::cuboid(Vec3::new(200.0, 10.0, 200.0)), Vec3::NEG_Y * 10.0));
        rig
    }

    pub fn add_obstacle(&mut self, def: &ObstacleDef) -> ObstacleId {
        let id = self.solver.add_obstacle(def).expect("room");
        self.obstacles.push(id);
        id
    }

    pub fn remove_obstacle(&mut self, id: ObstacleId) {
        self.obstacles.retain(|&own| own != id);
        self.solver.remove_obstacle(id);
    }

    pub fn add(&mut self, def: BodyDef) -> Slot {
        let slot = self.solver.add(&def).expect("room");
        self.bodies.push((slot, def));
        slot
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..(seconds / self.step.secs).round() as u32 {
            self.solver.step(&self.step);
            self.solver.wait().expect("the device works");
        }
        self
    }

    pub fn state(&self, slot: Slot) -> BodyState {
        self.solver.results().body(slot).expect("the body is there")
    }

    pub fn states(&self) -> Vec<BodyState> {
        self.bodies.iter().map(|&(slot, _)| self.state(slot)).collect()
    }

    pub fn awake(&self) -> usize {
        self.states().iter().filter(|state| !state.is_asleep).count()
    }

    /// Returns the kinetic and potential energy of all the bodies, in joules.
    pub fn energy(&self) -> f64 {
        let energy = |(slot, def): &(Slot, BodyDef)| {
            let state = self.state(*slot);
            let spin = (state.rotation * def.axes).inverse() * state.angular;
            f64::from(
                def.mass
                    * (G * state.position.y + (state.linear.length_squared() + spin.dot(def.inertia * spin)) / 2.0),
            )
        };
        self.bodies.iter().map(energy).sum()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.bodies.iter().for_each(|&(slot, _)| self.solver.remove(slot));
        self.obstacles.iter().rev().for_each(|&id| self.solver.remove_obstacle(id));
        self.solver.step(&self.step);
        _ = self.solver.wait();
    }
}

/// Returns a number from -1 to 1 that looks random.
pub fn noise(seed: u32) -> f32 {
    let mixed = (seed.wrapping_add(1).wrapping_mul(0x9e37_79b1) >> 7 ^ seed).wrapping_mul(0x85eb_ca77);
    ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae3d) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

pub fn noise3(seed: u32) -> Vec3 {
    Vec3::new(noise(seed * 3), noise(seed * 3 + 1), noise(seed * 3 + 2))
}

pub fn corners_of_box(half: Vec3) -> Vec<Vec3> {
    topple_sim::math::Aabb::from_half_extents(Vec3::ZERO, half).vertices().to_vec()
}

/// Returns the corners of a rock about as large as a voxel.
pub fn rock(seed: u32) -> Vec<Vec3> {
    let octant =
        |index: u32| Vec3::new((index & 1) as f32, (index >> 1 & 1) as f32, (index >> 2 & 1) as f32) * 2.0 - 1.0;
    (0..12)
        .map(|index| (octant(index) * f32::from(index < 8) + noise3(seed * 12 + index) * 0.6).normalize() * 0.19)
        .collect()
}

/// Returns the corners of a three-cornered shard of glass that is 6 mm thick.
pub fn shard(seed: u32) -> Vec<Vec3> {
    let flat = [
        Vec3::X * 0.2,
        Vec3::new(-0.1, 0.0, 0.1 + 0.05 * noise(seed)),
        Vec3::new(-0.1, 0.0, -0.1 - 0.05 * noise(seed)),
    ];
    flat.iter().flat_map(|&corner| [corner + Vec3::Y * 0.003, corner - Vec3::Y * 0.003]).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Boxes,
    Hulls,
    /// Boxes, rocks and shards, of which the heaviest weigh over a thousand times the lightest.
    Mixed,
}

impl Kind {
    pub const EACH: [Self; 3] = [Self::Boxes, Self::Hulls, Self::Mixed];
}

/// Returns tumbled bodies in layers over the origin, each with its corners.
pub fn heap(kind: Kind, count: u32) -> impl Iterator<Item = (BodyDef, Vec<Vec3>)> {
    let side = (count as f32 / 1.5).cbrt().ceil() as u32;
    (0..count).map(move |index| {
        let cell = Vec3::new((index % side) as f32, (index / side / side) as f32, (index / side % side) as f32);
        let position = (cell - Vec3::new(0.5, 0.0, 0.5) * side as f32) * 0.46 + Vec3::Y * 0.3 + noise3(index) * 0.01;
        let cube = corners_of_box(VOXEL);
        let hull = |corners: Vec<Vec3>, half, mass| {
            (BodyDef { shape: Convex::hull(&corners, 16), ..BodyDef::cuboid(half, mass, position) }, corners)
        };
        let (mut def, corners) = match (kind, index % 7) {
            (Kind::Hulls, _) | (Kind::Mixed, 1 | 4) => hull(rock(index), VOXEL * 0.9, 20.0),
            (Kind::Mixed, 2 | 5) => hull(shard(index), Vec3::new(0.12, 0.003, 0.07), 0.12),
            (Kind::Mixed, 3) => (BodyDef::cuboid(VOXEL, 125.0, position), cube),
            _ => (BodyDef::cuboid(VOXEL, 30.0, position), cube),
        };
        def.state.rotation = Quat::from_scaled_axis(noise3(index + count) * 3.0);
        (def, corners)
    })
}
