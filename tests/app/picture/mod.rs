//! The picture of a run, drawn without the editor.

mod buildings;
mod editor;
mod effects;
mod memory;
mod variants;

use crate::support::needs::has_adapter;
use std::path::Path;
use topple::project::document::{BakeCache, Document};
use topple_render::glam::UVec2;
use topple_render::{Camera, Gpu, Image, Quality};
use topple_sim::design::Scenario;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Damage, RunOptions, Runner, Scene};
use topple_view::{DrawRequest, Effects, SceneRenderer, bounds_of, framing};

const SIZE: UVec2 = UVec2::new(240, 160);

fn picture() -> Option<SceneRenderer> {
    let mut picture = has_adapter().then(|| Gpu::headless().and_then(SceneRenderer::new).expect("a picture"))?;
    picture.renderer.quality = Quality::Low;
    Some(picture)
}

fn scene(path: impl AsRef<Path>) -> Scene {
    let document = Document::open(path.as_ref()).expect("a good project");
    document.bake(&mut BakeCache::default()).expect("it bakes").scene
}

/// The share of pixels that clearly differ.
fn change(a: &Image, b: &Image) -> f32 {
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 24);
    a.rgba.chunks(4).zip(b.rgba.chunks(4)).filter(differs).count() as f32 / a.size.element_product() as f32
}

struct Simulation<'a> {
    scene: &'a Scene,
    world: PhysicsWorld,
    runner: Runner,
    effects: Effects,
    camera: Camera,
}

impl<'a> Simulation<'a> {
    fn new(scene: &'a Scene) -> Self {
        let mut world = PhysicsWorld::new();
        let runner = Runner::new(&mut world, scene, &Scenario::default(), RunOptions::default()).expect("a good scene");
        let camera = framing(Camera::default(), bounds_of(runner.destruction()), 1.5);
        Self { scene, world, runner, effects: Effects::default(), camera }
    }

    fn damage(&mut self, damage: impl Into<Damage>) -> &mut Self {
        self.runner.destruction_mut().queue(damage).expect("good damage");
        self
    }

    fn step(&mut self, steps: usize) -> &mut Self {
        for _ in 0..steps {
            self.runner.step(&mut self.world);
            self.effects.step(self.runner.destruction());
        }
        self
    }

    fn request(&self) -> DrawRequest<'_> {
        DrawRequest::new(self.runner.destruction(), &self.effects, self.camera)
            .with_terrain(self.scene.project.ground, self.runner.obstacles())
    }
}

fn draw(picture: &mut SceneRenderer, request: &DrawRequest) -> Image {
    picture.draw(request, SIZE).and_then(|_| picture.renderer.read_pixels()).expect("a frame")
}
