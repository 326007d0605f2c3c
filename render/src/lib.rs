//! Draws Topple's buildings and debris off screen with wgpu.
//!
//! A [`Model`] is uploaded once. Each [`Frame`] then gives a pose to each of its pieces, so draw
//! calls grow only with the number of different models.
//!
//! ```no_run
//! use topple_render::{glam::UVec2, *};
//!
//! let mut renderer = Renderer::new(Gpu::headless()?);
//! let ball = renderer.upload(&ModelData::sphere(1.0, Surface::plain(Srgb([200, 80, 60]))))?;
//! let instances = [Instance::new(&ball, Pieces::Together(Piece::default()))];
//! let frame = Frame::default().with_ground_height(Some(-1.0)).with_instances(&instances);
//! renderer.render(&frame, UVec2::new(640, 480));
//! let image = renderer.read_pixels()?;
//! # Ok::<(), RenderError>(())
//! ```
//!
//! All that these pages show keeps working in later versions. wgpu 30 and glam are part of that surface.

#![warn(missing_docs)]

mod batches;
mod buffer;
mod burst;
mod camera;
mod color;
mod error;
mod fingerprint;
mod frame;
mod glass;
mod globals;
mod gpu;
mod kept;
mod mesh;
mod model;
mod pass;
mod pose;
mod poses;
mod quality;
mod recorder;
mod renderer;
mod setters;
mod slab;
mod sun;
mod surface;
mod targets;
mod textures;
mod tile;

pub use glam;
pub use wgpu;

pub use burst::{Burst, Grain, MOST_PARTICLES};
pub use camera::Camera;
pub use color::{Srgb, Tint};
pub use error::RenderError;
pub use frame::{DrivenPoses, Frame, Instance, Line, Piece, Pieces, Puff};
pub use gpu::{Faults, Gpu};
pub use kept::KeptPieces;
pub use mesh::{ModelData, Vertex};
pub use model::Model;
pub use quality::Quality;
pub use renderer::{FrameCost, Renderer};
pub use slab::Slab;
pub use surface::{Pattern, Sheen, Surface};
pub use targets::Image;
