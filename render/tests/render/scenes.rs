//! The words that the tests are written in.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use topple_render::glam::{UVec2, Vec2, Vec3, vec3};
use topple_render::*;

/// The width is one whose rows need padding on their way back from the device.
pub const SIZE: UVec2 = UVec2::new(200, 150);
pub const RED: Srgb = Srgb([200, 30, 30]);
pub const GREEN: Srgb = Srgb([30, 200, 30]);
pub const GREY: Srgb = Srgb([150, 150, 150]);

/// One renderer serves all tests. wgpu panics on a validation error, which fails the test.
pub fn renderer() -> Option<MutexGuard<'static, Renderer>> {
    static SHARED: OnceLock<Result<Mutex<Renderer>, RenderError>> = OnceLock::new();
    match SHARED.get_or_init(|| Gpu::headless().map(Renderer::new).map(Mutex::new)) {
        Ok(renderer) => {
            let mut renderer = renderer.lock().unwrap_or_else(PoisonError::into_inner);
            renderer.quality = Quality::High;
            renderer.clear_particles();
            Some(renderer)
        }
        Err(error) => {
            assert!(std::env::var_os("CI").is_none(), "{error}");
            // Unlike `eprintln!`, this is not captured.
            writeln!(std::io::stderr(), "skipped an image test: {error}").ok();
            None
        }
    }
}

/// Two-metre cubes in a row along x, the first centred on the origin. Touching faces are covered.
pub fn cubes(surfaces: &[Surface]) -> ModelData {
    let pieces = surfaces.len() as u32;
    let mut data = ModelData::default().with_surfaces(surfaces.to_vec()).with_pieces(pieces);
    for piece in 0..pieces {
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let across = vec3(normal.y, normal.z, normal.x);
            let up = normal.cross(across);
            let first = data.vertices.len() as u32;
            data.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
            data.vertices.extend([-across - up, across - up, across + up, up - across].map(|corner| {
                Vertex::default()
                    .with_position(Vec3::X * 2.0 * piece as f32 + normal + corner)
                    .with_normal(normal)
                    .with_piece(piece)
                    .with_surface(piece)
                    .with_covered_by(
                        (piece.checked_add_signed(normal.x as i32)).filter(|&other| other != piece && other < pieces),
                    )
            }));
        }
    }
    data
}

pub fn glass() -> Surface {
    Surface::plain(Srgb([60, 90, 250])).with_opacity(0.3).with_pattern(Pattern::Glass)
}

pub fn at(translation: Vec3) -> Piece {
    Piece::default().with_translation(translation)
}

pub fn whole(model: &Model, piece: Piece) -> Instance<'_> {
    Instance::new(model, Pieces::Together(piece))
}

pub fn each<'a>(model: &'a Model, pieces: &'a [Piece]) -> Instance<'a> {
    Instance::new(model, Pieces::Each(pieces))
}

pub struct Shot {
    pub camera: Camera,
    pub image: Image,
}

impl Shot {
    pub fn of(renderer: &mut Renderer, frame: Frame<'_>) -> Self {
        renderer.render(&frame, SIZE);
        Self { camera: frame.camera, image: renderer.read_pixels().expect("a frame was drawn") }
    }

    pub fn from(renderer: &mut Renderer, eye: Vec3, instances: &[Instance<'_>]) -> Self {
        let camera = Camera::looking(eye, Vec3::ZERO);
        Self::of(
            renderer,
            Frame::default().with_camera(camera).with_ground_height(Some(-1.0)).with_instances(instances),
        )
    }

    pub fn color(&self, point: Vec3) -> Vec3 {
        let pixel = self.camera.project(point, SIZE.as_vec2()).expect("in front");
        assert!(pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(SIZE.as_vec2()).all(), "{point} is off screen");
        let start = 4 * (pixel.y as usize * SIZE.x as usize + pixel.x as usize);
        Vec3::from_array([0, 1, 2].map(|channel| self.image.rgba[start + channel].into()))
    }

    /// Whether the pixel is clearly of a primary colour's hue.
    pub fn shows(&self, primary: Srgb, point: Vec3) -> bool {
        is_of(primary, self.color(point))
    }

    /// How many pixels are clearly of a primary colour's hue.
    pub fn count(&self, primary: Srgb) -> usize {
        self.image
            .rgba
            .chunks(4)
            .filter(|pixel| is_of(primary, Vec3::from_array([0, 1, 2].map(|channel| pixel[channel].into()))))
            .count()
    }

    pub fn darkness_against(&self, other: &Shot, point: Vec3) -> f32 {
        1.0 - self.color(point).element_sum() / other.color(point).element_sum()
    }
}

pub const FRONT: Vec3 = vec3(0.0, 0.0, 12.0);

fn is_of(primary: Srgb, color: Vec3) -> bool {
    color[Vec3::from_array(primary.0.map(f32::from)).max_position()] > 0.5 * color.element_sum()
}
