//! Simulates Topple's cosmetic debris as rigid bodies on the graphics card, with wgpu.
//!
//! Voxels, fragments and shards that get no rapier body collide here with each other and with everything in the game's
//! physics world, and push nothing back. The run and its hash are the same with this crate and without it.
//!
//! ```no_run
//! use topple_gpu::GpuDebris;
//! use topple_sim::rapier3d::prelude::PhysicsWorld;
//! use topple_sim::{Destruction, Settings};
//!
//! # fn game(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), Box<dyn std::error::Error>> {
//! let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::default())?);
//! let mut debris = GpuDebris::new(device, queue, destruction.settings().budgets.gpu_pieces)?;
//!
//! // For each step:
//! destruction.before_step(&mut world);
//! world.step();
//! destruction.after_step(&mut world);
//! debris.step(&mut destruction, &mut world);
//! # Ok(())
//! # }
//! ```
//!
//! [`solver`] is the solver by itself, which knows nothing of buildings.

#![warn(missing_docs)]

mod debris;
mod error;
pub mod solver;
mod surroundings;

pub use debris::{GpuDebris, Readback};
pub use error::GpuError;
pub use wgpu;
