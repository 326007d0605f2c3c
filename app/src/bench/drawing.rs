//! The frames of a collapse, drawn as a game would: one for each step, with the small pieces on the adapter.

use super::kit::sample::{Failure, timed};
use super::scenes;
use crate::project::document::BakeCache;
use std::time::Duration;
use topple_gpu::GpuDebris;
use topple_render::glam::UVec2;
use topple_render::{Camera, Gpu, Quality};
use topple_sim::capture::Spread;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{RunOptions, Runner};
use topple_view::{DrawRequest, Effects, SceneRenderer, bounds_of, framing};

pub const SIZE: UVec2 = UVec2::new(1920, 1080);
/// Each sample, with the scenario that is played in it.
const SHOWS: [[&str; 2]; 3] = [["office", "topple"], ["town-block", "demolition"], ["district", "neighbour"]];

/// The times of one sample's frames.
pub struct Frames {
    pub sample: &'static str,
    /// The processor's time for a step of the GPU debris, and for laying out and submitting the picture.
    pub debris: Spread,
    pub picture: Spread,
    /// From the start of both to the end of the device's work.
    pub whole: Spread,
    pub peak_draw_calls: u32,
    pub peak_triangles: u64,
    pub peak_gpu_pieces: u32,
}

fn measure_sample(gpu: &Gpu, [sample, scenario]: [&'static str; 2], frames: u32) -> Result<Frames, Failure> {
    let scene = scenes::open(sample)?.bake(&mut BakeCache::default())?.scene;
    let mut world = PhysicsWorld::new();
    let mut runner = Runner::new(&mut world, &scene, &scenes::scenario(&scene, scenario)?, RunOptions::default())?;
    let mut debris = GpuDebris::new(&gpu.device, &gpu.queue, scene.project.budgets.gpu_pieces)?;
    let (mut view, mut effects) = (SceneRenderer::new(gpu.clone())?, Effects::default());
    view.renderer.quality = Quality::High;
    let camera = framing(Camera::default(), bounds_of(runner.destruction()), SIZE.x as f32 / SIZE.y as f32);

    let mut times: Vec<[Duration; 3]> = Vec::new();
    let (mut peak_draw_calls, mut peak_triangles, mut peak_gpu_pieces) = (0, 0, 0);
    for _ in 0..=frames {
        runner.step(&mut world);
        let ((), stepping) = timed(|| debris.step(runner.destruction_mut(), &mut world));
        let (drawn, drawing) = timed(|| {
            effects.step(runner.destruction());
            let request = DrawRequest::new(runner.destruction(), &effects, camera)
                .with_terrain(scene.project.ground, runner.obstacles())
                .with_gpu_debris(Some(&debris));
            view.draw(&request, SIZE)
        });
        drawn?;
        let (polled, waiting) = timed(|| gpu.device.poll(wgpu::PollType::wait_indefinitely()));
        polled?;
        times.push([stepping, drawing, stepping + drawing + waiting]);
        peak_draw_calls = view.cost().draw_calls.max(peak_draw_calls);
        peak_triangles = view.cost().triangles.max(peak_triangles);
        peak_gpu_pieces = runner.destruction().counters().gpu_pieces.max(peak_gpu_pieces);
    }
    if let Some(error) = debris.error() {
        return Err(error.clone().into());
    }
    // The first frame uploads the level, which a game does while it loads.
    let [debris, picture, whole] = [0, 1, 2].map(|which| times[1..].iter().map(|frame| frame[which]).collect());
    Ok(Frames { sample, debris, picture, whole, peak_draw_calls, peak_triangles, peak_gpu_pieces })
}

/// Returns the adapter's name, and the times of each sample's first `frames`. `starting` is called before each sample.
pub fn measure(frames: u32, starting: impl Fn(&str)) -> Result<(String, Vec<Frames>), Failure> {
    let gpu = Gpu::headless()?;
    let each = SHOWS.into_iter().inspect(|show| starting(show[0])).map(|show| measure_sample(&gpu, show, frames));
    Ok((gpu.device.adapter_info().name, each.collect::<Result<_, _>>()?))
}
