//! Draws a [`Destruction`] with `topple-render`. Topple's editor and its example game both draw through this crate.
//!
//! Feed [`Effects`] after each step, and give the [`SceneRenderer`] a [`DrawRequest`] for each frame. It uploads meshes
//! and textures when a building is first seen, picks each building's level of detail by its size on screen, and frees
//! the models of buildings that have gone. Nothing here changes the simulation.
//!
//! ```no_run
//! use topple_render::{Camera, Gpu, glam::UVec2};
//! use topple_sim::rapier3d::prelude::PhysicsWorld;
//! use topple_sim::{Destruction, Scene, Settings};
//! use topple_view::{DrawRequest, Effects, SceneRenderer};
//!
//! let scene = Scene::read("exported/scene.ron")?;
//! let mut world = PhysicsWorld::new();
//! let mut destruction = Destruction::new(Settings::of(&scene.project))?;
//! destruction.spawn_scene(&mut world, &scene)?;
//! let mut scene_renderer = SceneRenderer::new(Gpu::headless()?)?;
//! let (mut effects, scenery) = (Effects::default(), scene.obstacles()?);
//!
//! // For each step:
//! destruction.before_step(&mut world);
//! world.step();
//! destruction.after_step(&mut world);
//! effects.step(&destruction);
//!
//! // For each frame:
//! let camera = topple_view::framing(Camera::default(), topple_view::bounds_of(&destruction), 16.0 / 9.0);
//! let request = DrawRequest::new(&destruction, &effects, camera).with_terrain(scene.project.ground, &scenery);
//! let texture = scene_renderer.draw(&request, UVec2::new(1280, 720))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod bars;
mod bursts;
mod clouds;
mod coarse;
mod detail;
mod effects;
mod finishes;
mod fragments;
mod giving_way;
mod grit;
mod layout;
mod looks;
mod mesh;
mod models;
mod request;
mod rough;
mod ruins;
mod scene_renderer;
mod scenery;
mod variants;

pub use effects::{CueCursor, Effects, RecordedCue};
pub use request::{DrawRequest, Highlight, Outlined, Overlay, PieceTints, Prop, PropShape, Section, Which};
pub use scene_renderer::{Fingerprints, FrameQuality, SceneRenderer};

use topple_render::Camera;
use topple_sim::Destruction;
use topple_sim::math::{Aabb, Vec3};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;

/// Returns the box around all the buildings, or a few metres of ground if there are none.
pub fn bounds_of(destruction: &Destruction) -> Aabb {
    let all = destruction.buildings().map(|building| building.bounds()).reduce(|a, b| a.merged(&b));
    all.unwrap_or(Aabb::from_half_extents(Vec3::Y * 2.0, Vec3::splat(2.0)))
}

/// Moves a camera until it sees all of `bounds`. `aspect` is the picture's width over its height.
pub fn framing(mut camera: Camera, bounds: Aabb, aspect: f32) -> Camera {
    camera.frame(bounds.mins, bounds.maxs, aspect);
    camera
}
pub use mesh::surface as surface_of;
