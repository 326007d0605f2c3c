//! `topple render`.

use super::output::Report;
use super::{input, number_in};
use crate::overlays::{self, Overlay, Studies};
use crate::picture::{self, Dust, Picture, Subject};
use image::ImageEncoder;
use serde_json::json;
use std::path::PathBuf;
use topple_render::glam::UVec2;
use topple_render::{Camera, Gpu, Image, RenderError};
use topple_sim::limits::MAX_SECONDS;
use topple_sim::math::Vec3;
use topple_sim::text::{Diagnostic, write_atomically};

const LARGEST_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Args {
    /// A project, sample or building, or an exported NAME.topple or scene.ron
    path: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// A file, or a name in scenarios/
    #[arg(long, value_name = "S")]
    scenario: Option<String>,
    /// The moment to draw, in seconds [default: the scenario's end, or 0]
    #[arg(long, value_name = "T", value_parser = number_in(0.0, MAX_SECONDS))]
    time: Option<f32>,
    /// Colour the pieces, and add a legend
    #[arg(long, value_name = "NAME", ignore_case = true)]
    overlay: Option<Overlay>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Where the camera is [default: far enough to see everything]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// What the camera looks at [default: the middle of the buildings]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "eye")]
    target: Option<Vec3>,
    /// Varies the run, never the bake
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(format!("expected a size such as 1280x720, with sides up to {LARGEST_SIDE}"))
}

fn parse_point(text: &str) -> Result<Vec3, String> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| numbers.try_into().ok()).map(Vec3::from_array);
    point.filter(|point| point.is_finite()).ok_or("expected three numbers, such as 12,6,-4.5".into())
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    if !args.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        return Err(Diagnostic::new(&args.output, "only .png files can be written"));
    }
    let baked = input::load(&args.path)?;
    let scenario = input::scenario(&baked.scene, args.scenario.as_deref())?;
    let undrawable = |error: RenderError| Diagnostic::new(&args.output, format!("cannot be drawn: {error}"));
    let mut picture = Gpu::headless().and_then(Picture::new).map_err(undrawable)?;

    let mut dust = Dust::default();
    let seconds = args.time.unwrap_or(if args.scenario.is_some() { scenario.seconds } else { 0.0 });
    let runner = input::play(&baked.scene, &scenario, seconds, args.seed, |runner| {
        dust.step(runner.destruction());
        Ok(())
    })?;

    let (destruction, project, overlay) = (runner.destruction(), &baked.scene.project, args.overlay);
    let bounds = picture::bounds_of(destruction);
    let camera = match args.eye {
        Some(eye) => Camera::looking(eye, args.target.unwrap_or(bounds.center())),
        None => picture::framing(Camera::default(), bounds, args.size.x as f32 / args.size.y as f32),
    };
    let studies = &Studies::finished(overlay, destruction);
    let subject = Subject {
        studies,
        destruction,
        project,
        dust: &dust,
        camera,
        overlay,
        highlight: None,
        lines: Vec::new(),
        explode: 0.0,
    };
    let frame = picture.draw(subject, args.size).map_err(undrawable)?.clone();
    if let Some(overlay) = overlay {
        picture::annotate(picture.renderer.gpu(), &frame, args.size, |ui| {
            overlays::show(ui, ui.max_rect(), overlay, (destruction, studies), &camera, |_| {})
        });
    }

    write_png(&picture.renderer.read_pixels().map_err(undrawable)?, args)
        .map_err(|error| Diagnostic::new(&args.output, format!("cannot be written: {error}")))?;
    Ok(Report {
        lines: vec![format!("Wrote {}, at {seconds} s.", args.output.display())],
        json: json!({ "file": args.output.to_string_lossy(), "time": seconds, "hash": destruction.hash().to_string() }),
        warnings: baked.warnings,
        ..Report::default()
    })
}

fn write_png(image: &Image, args: &Args) -> std::io::Result<()> {
    let rgb: Vec<u8> = image.rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut png = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new_with_quality(
        &mut png,
        image::codecs::png::CompressionType::Default,
        Default::default(),
    );
    encoder
        .write_image(&rgb, image.size.x, image.size.y, image::ExtendedColorType::Rgb8)
        .map_err(std::io::Error::other)?;
    std::fs::create_dir_all(crate::document::location::folder_of(&args.output))?;
    write_atomically(&args.output, &png).map(drop)
}
