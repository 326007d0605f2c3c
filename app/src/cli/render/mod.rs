//! `topple render`.

mod frame_writer;
mod gif_encoder;

use super::gpu_debris::MeasuredDebris;
use super::output::Report;
use super::{input, number_in};
use crate::editor::overlays::{self, Analyses, Overlay};
use crate::picture::{ShownOverlays, annotate};
use crate::run::AdapterDebris;
use frame_writer::{Format, FrameWriter};
use serde_json::json;
use std::path::PathBuf;
use topple_render::glam::UVec2;
use topple_render::{Camera, FrameCost, Gpu, Image, Quality, RenderError};
use topple_sim::Runner;
use topple_sim::design::Project;
use topple_sim::limits::MAX_SECONDS;
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::text::Diagnostic;
use topple_view::{DrawRequest, Effects, Prop, SceneRenderer, bounds_of, framing};

const MAX_FRAMES: usize = 20_000;
const MAX_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Args {
    /// A project, sample or building, or an exported NAME.topple or scene.ron
    path: PathBuf,
    /// FILE.png for one frame, FILE.gif for an animation, or FILE-####.png for numbered frames
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A file, or a name in scenarios/
    #[arg(long, value_name = "S")]
    scenario: Option<String>,
    /// The moment to draw, or at which an animation ends, in seconds [default: the scenario's end, or 0]
    #[arg(long, value_name = "T", value_parser = number_in(0.0, MAX_SECONDS))]
    time: Option<f32>,
    /// The moment at which an animation begins, in seconds [default: 0]
    #[arg(long, value_name = "T", value_parser = number_in(0.0, MAX_SECONDS))]
    from: Option<f32>,
    /// An animation's frames a second [default: 20]
    #[arg(long, value_name = "N", value_parser = number_in(0.1, 60.0))]
    fps: Option<f32>,
    /// How fast an animation plays: 0.25 is slow motion [default: 1]
    #[arg(long, value_name = "X", value_parser = number_in(0.05, 100.0))]
    speed: Option<f32>,
    /// How finely to draw
    #[arg(long, value_name = "NAME", default_value = "high", ignore_case = true)]
    quality: QualityName,
    /// Colour the pieces, and add a legend
    #[arg(long, value_name = "NAME", ignore_case = true)]
    overlay: Option<Overlay>,
    /// In pixels [default: 1280x720, or 640x360 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Where the camera is [default: far enough to see everything]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// What the camera looks at [default: the middle of the buildings]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "eye")]
    target: Option<Vec3>,
    /// Varies the run, never the bake
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also simulate the small pieces on the graphics adapter. The hash is the same without it
    #[arg(long)]
    gpu_debris: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum QualityName {
    Low,
    Medium,
    High,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(format!("expected a size such as 1280x720, with sides up to {MAX_SIDE}"))
}

pub(super) fn parse_point(text: &str) -> Result<Vec3, String> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| numbers.try_into().ok()).map(Vec3::from_array);
    point.filter(|point| point.is_finite()).ok_or("expected three numbers, such as 12,6,-4.5".into())
}

impl Args {
    fn refusal(&self, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.output, cause.into())
    }

    fn fps(&self) -> f32 {
        self.fps.unwrap_or(20.0)
    }

    /// Returns the times of the frames, in the run's seconds.
    fn frame_times(&self, format: &Format, end: f32) -> Result<Vec<f32>, Diagnostic> {
        if *format == Format::Still {
            let is_animated = self.from.or(self.fps).or(self.speed).is_some();
            let refusal = self.refusal("--from, --fps and --speed are for animations, and this is one frame");
            return if is_animated {
                Err(refusal.with_help("name a .gif, or put #### in the name for the frame's number"))
            } else {
                Ok(vec![end])
            };
        }
        let (start, apart) = (self.from.unwrap_or(0.0), self.speed.unwrap_or(1.0) / self.fps());
        if end <= start {
            let refusal = self.refusal(format!("the animation would begin at {start} s and end at {end} s"));
            return Err(refusal.with_help("give a --scenario, or a --time that is later than --from"));
        }
        let frames = ((end - start) / apart + 1e-3) as usize + 1;
        if frames > MAX_FRAMES {
            return Err(
                self.refusal(format!("the animation would have {frames} frames, and the limit is {MAX_FRAMES}"))
            );
        }
        Ok((0..frames).map(|frame| (start + frame as f32 * apart).min(end)).collect())
    }
}

/// Draws the frames of one run with no window.
struct HeadlessView<'a> {
    args: &'a Args,
    project: &'a Project,
    size: UVec2,
    scene_renderer: SceneRenderer,
    effects: Effects,
    gpu_debris: Option<MeasuredDebris>,
    /// The overlay's analyses, with the revision that each building had when they were made.
    analyses: Option<(Vec<u64>, Analyses)>,
    costs: Vec<FrameCost>,
}

impl HeadlessView<'_> {
    fn draw(&mut self, runner: &Runner) -> Result<Image, RenderError> {
        let destruction = runner.destruction();
        let (&Args { eye, target, overlay, .. }, size) = (self.args, self.size);
        let bounds = bounds_of(destruction);
        let camera = match eye {
            Some(eye) => Camera::looking(eye, target.unwrap_or(bounds.center())),
            None => framing(Camera::default(), bounds, size.x as f32 / size.y as f32),
        };
        let revisions: Vec<u64> = destruction.buildings().map(|building| building.revision()).collect();
        self.analyses.take_if(|(known, _)| *known != revisions);
        let (_, analyses) =
            &*self.analyses.get_or_insert_with(|| (revisions, Analyses::finished(overlay, destruction)));

        let shown_overlays = ShownOverlays(overlay.as_slice(), analyses);
        let request = DrawRequest::new(destruction, &self.effects, camera)
            .with_terrain(self.project.ground, runner.obstacles())
            .with_gpu_debris(self.gpu_debris.as_ref().and_then(|own| own.adapter.solver()))
            .with_overlay(Some(&shown_overlays))
            .with_props(Prop::actors(runner, runner.elapsed_secs()));
        let frame = self.scene_renderer.draw(&request, size)?;
        self.costs.push(self.scene_renderer.cost());
        if let Some(overlay) = overlay {
            annotate(self.scene_renderer.renderer.gpu(), &frame, size, |ui| {
                overlays::show(ui, ui.max_rect(), &[overlay], (destruction, analyses), &camera, |_, _| {})
            });
        }
        let image = self.scene_renderer.renderer.read_pixels();
        self.scene_renderer.faults.check().and(image)
    }
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let format = Format::of(&args.output).ok_or_else(|| args.refusal("only .png and .gif files can be written"))?;
    let size = args.size.unwrap_or(UVec2::new(1280, 720) / if format == Format::Gif { 2 } else { 1 });
    let baked = input::load(&args.path)?;
    let scenario = input::scenario(&baked.scene, args.scenario.as_deref())?;
    let seconds = args.time.unwrap_or(if args.scenario.is_some() { scenario.seconds } else { 0.0 });
    let frame_times = args.frame_times(&format, seconds)?;

    let undrawable = |error: RenderError| args.refusal(format!("cannot be drawn: {error}"));
    let inputs = crate::project::document::inputs_near(&args.output, &baked.inputs);
    let mut frame_writer = FrameWriter::new(&args.output, format, size, frame_times.len(), args.fps(), &inputs)?;
    let mut scene_renderer = Gpu::headless().and_then(SceneRenderer::new).map_err(undrawable)?;
    scene_renderer.renderer.waits = true;
    scene_renderer.renderer.quality = match args.quality {
        QualityName::Low => Quality::Low,
        QualityName::Medium => Quality::Medium,
        QualityName::High => Quality::High,
    };

    let mut view = HeadlessView {
        args,
        project: &baked.scene.project,
        size,
        gpu_debris: args
            .gpu_debris
            .then(|| MeasuredDebris::new(AdapterDebris::on(scene_renderer.renderer.gpu().clone()))),
        scene_renderer,
        effects: Effects::default(),
        analyses: None,
        costs: Vec::new(),
    };
    let mut due = frame_times.iter().peekable();
    let mut observe = |runner: &mut Runner, world: &mut PhysicsWorld| {
        view.gpu_debris.iter_mut().for_each(|gpu_debris| gpu_debris.step(runner, world));
        let destruction = runner.destruction();
        view.effects.step(destruction);
        while due.next_if(|&&moment| runner.step_at(moment) <= destruction.steps()).is_some() {
            frame_writer.add(&view.draw(runner).map_err(undrawable)?)?;
        }
        Ok(())
    };
    let conditions = crate::analysis::trials::Conditions { seed: args.seed, monitor: true, ..Default::default() };
    observe(&mut input::play(&baked.scene, &scenario, 0.0, conditions, |_, _| Ok(()))?, &mut PhysicsWorld::new())?;
    let runner = input::play(&baked.scene, &scenario, seconds, conditions, observe)?;
    frame_writer.finish()?;

    let what = match frame_times[..] {
        [start, .., end] => format!("{} frames from {start} s to {end:.2} s", frame_times.len()),
        _ => format!("at {} s", frame_times[0]),
    };
    let (file, hash) = (args.output.to_string_lossy(), runner.destruction().hash().to_string());
    let mut report = Report {
        lines: vec![format!("Wrote {file}, {what}.")],
        json: json!({ "file": file, "time": seconds, "frames": frame_times.len(), "hash": hash, "cost": median_cost(&view.costs) }),
        warnings: baked.warnings,
        ..Report::default()
    };
    view.gpu_debris.into_iter().for_each(|gpu_debris| gpu_debris.add_to(&mut report));
    Ok(report)
}

fn median_cost(costs: &[FrameCost]) -> serde_json::Value {
    let median = |of: fn(&FrameCost) -> f64| {
        let mut values: Vec<f64> = costs.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    json!({
        "draw_calls": median(|cost| cost.draw_calls.into()),
        "triangles": median(|cost| cost.triangles as f64),
        "particles": median(|cost| cost.particles.into()),
        "particle_ms": median(|cost| cost.particle_time.as_secs_f64() * 1e3),
        "render_ms": median(|cost| cost.render_time.as_secs_f64() * 1e3),
    })
}
