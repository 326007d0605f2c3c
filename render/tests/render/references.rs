//! Compares small scenes with stored images, to catch changes of look that no other test asks about.
//!
//! After a change that is meant, run these with `TOPPLE_RENEW_IMAGES=1`, and look at the new files in `references/`.

use crate::scenes::*;
use std::path::Path;
use std::sync::Arc;
use topple_render::glam::{UVec2, Vec2, Vec3, vec3};
use topple_render::*;

const SIZE: UVec2 = UVec2::new(128, 96);
/// Adapters round and filter differently, so a channel may be off by this much.
const CHANNEL_TOLERANCE: u8 = 12;
/// Adapters also disagree about edges, so this share of the pixels may be off by more.
const PIXEL_TOLERANCE: f32 = 0.01;

fn assert_matches(name: &str, renderer: &mut Renderer, frame: Frame<'_>) {
    renderer.render(&frame.with_ground_height(Some(-1.0)), SIZE);
    let rgba = renderer.read_pixels().expect("a frame was drawn").rgba;
    let drawn = image::DynamicImage::from(image::RgbaImage::from_raw(SIZE.x, SIZE.y, rgba).expect("a whole image"));
    let drawn = drawn.into_rgb8();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/references/{name}.png"));
    if std::env::var_os("TOPPLE_RENEW_IMAGES").is_some() {
        drawn.save(&path).expect("the reference can be written");
    }

    let reference = image::open(&path).expect("a reference image").into_rgb8();
    assert_eq!(reference.dimensions(), drawn.dimensions());
    let differs = |a: [u8; 3], b: [u8; 3]| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > CHANNEL_TOLERANCE);
    let different = reference.pixels().zip(drawn.pixels()).filter(|(a, b)| differs(a.0, b.0)).count();
    let share = different as f32 / SIZE.element_product() as f32;
    if share > PIXEL_TOLERANCE {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        drawn.save(&kept).expect("the frame can be written");
        panic!("{:.1}% of the pixels of {} differ from {}", share * 100.0, kept.display(), path.display());
    }
}

fn camera() -> Camera {
    Camera::looking(vec3(4.5, 2.8, 6.5), vec3(2.0, 0.0, 0.0))
}

#[test]
fn patterns_in_sun_and_shadow() {
    let Some(renderer) = &mut renderer() else { return };
    let surfaces = [
        Surface::plain(Srgb([170, 80, 60])).with_pattern(Pattern::Brick { size: Vec2::new(0.8, 0.4) }),
        Surface::plain(GREY).with_pattern(Pattern::Concrete),
        Surface::plain(Srgb([160, 115, 70])).with_pattern(Pattern::Wood),
    ];
    let model = renderer.upload(&cubes(&surfaces)).unwrap();
    let instances = [whole(&model, Piece::default())];
    assert_matches("patterns", renderer, Frame::default().with_camera(camera()).with_instances(&instances));
}

#[test]
fn a_texture_cracks_and_glass() {
    let Some(renderer) = &mut renderer() else { return };
    let rgba = [[230, 40, 40, 255], [240, 240, 240, 255], [240, 240, 240, 255], [40, 40, 230, 255]].concat();
    let mut data = cubes(&[Surface::plain(Srgb([255; 3])).with_image(Some(0)), Surface::plain(GREY), glass()])
        .with_images(vec![Arc::new(Image { size: UVec2::splat(2), rgba })]);
    for vertex in &mut data.vertices {
        vertex.uv = (vertex.position.truncate() + 1.0) / 2.0;
    }
    let model = renderer.upload(&data).unwrap();
    let pieces = [Piece::default(), Piece::default().with_damage(0.9), at(Vec3::X * 0.5)];
    let instances = [each(&model, &pieces)];
    assert_matches("surfaces", renderer, Frame::default().with_camera(camera()).with_instances(&instances));
}

#[test]
fn dust_particles_a_section_and_marks() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(GREY)])).unwrap();
    renderer.emit(&[Burst::default()
        .with_at(Vec3::X * 4.0)
        .with_radius(0.8)
        .with_count(60)
        .with_size(0.4)
        .with_color(RED)]);
    let instances = [whole(&model, at(Vec3::X * 2.0)).with_sectioned(true)];
    let lines = [Line::new(vec3(0.0, -0.9, 2.0), vec3(5.0, -0.9, 2.0), GREEN).with_width_px(3.0)];
    let puffs = [Puff::new(vec3(-0.5, 0.0, 0.5), 1.5, Srgb([200, 190, 170]))];
    let frame = Frame::default()
        .with_camera(camera())
        .with_instances(&instances)
        .with_section(Some(Slab::between_heights(-2.0, 0.6)))
        .with_selected(&instances)
        .with_lines(&lines)
        .with_puffs(&puffs);
    assert_matches("effects", renderer, frame);
}
