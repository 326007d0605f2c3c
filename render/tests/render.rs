//! Draws small scenes and looks at their pixels.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use topple_render::glam::{Quat, UVec2, Vec2, Vec3, vec3};
use topple_render::*;

/// The width is one whose rows need padding on their way back from the device.
const SIZE: UVec2 = UVec2::new(200, 150);
const RED: Srgb = Srgb([200, 30, 30]);
const GREEN: Srgb = Srgb([30, 200, 30]);
const GREY: Srgb = Srgb([150, 150, 150]);

/// One renderer serves all tests. wgpu panics on a validation error, which fails the test.
fn renderer() -> Option<MutexGuard<'static, Renderer>> {
    static SHARED: OnceLock<Result<Mutex<Renderer>, RenderError>> = OnceLock::new();
    match SHARED.get_or_init(|| Gpu::headless().map(Renderer::new).map(Mutex::new)) {
        Ok(renderer) => Some(renderer.lock().unwrap_or_else(PoisonError::into_inner)),
        Err(error) => {
            assert!(std::env::var_os("CI").is_none(), "{error}");
            // Unlike `eprintln!`, this is not captured.
            writeln!(std::io::stderr(), "skipped an image test: {error}").ok();
            None
        }
    }
}

/// Two-metre cubes in a row along x, the first centred on the origin. Touching faces are covered.
fn cubes(surfaces: &[Surface]) -> ModelData {
    let pieces = surfaces.len() as u32;
    let mut data = ModelData { surfaces: surfaces.to_vec(), pieces, ..ModelData::default() };
    for piece in 0..pieces {
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let across = vec3(normal.y, normal.z, normal.x);
            let up = normal.cross(across);
            let first = data.vertices.len() as u32;
            data.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
            data.vertices.extend([-across - up, across - up, across + up, up - across].map(|corner| Vertex {
                position: Vec3::X * 2.0 * piece as f32 + normal + corner,
                normal,
                piece,
                surface: piece,

                covered_by:
                    (piece.checked_add_signed(normal.x as i32)).filter(|&other| other != piece && other < pieces),
                ..Vertex::default()
            }));
        }
    }
    data
}

fn glass() -> Surface {
    Surface { opacity: 0.3, pattern: Pattern::Glass, ..Surface::plain(Srgb([60, 90, 250])) }
}

fn at(translation: Vec3) -> Piece {
    Piece { translation, ..Piece::default() }
}

fn whole(model: &Model, piece: Piece) -> Instance<'_> {
    Instance::new(model, Pieces::Together(piece))
}

fn each<'a>(model: &'a Model, pieces: &'a [Piece]) -> Instance<'a> {
    Instance::new(model, Pieces::Each(pieces))
}

struct Shot {
    camera: Camera,
    image: Image,
}

impl Shot {
    fn of(renderer: &mut Renderer, frame: Frame<'_>) -> Self {
        renderer.render(&frame, SIZE);
        Self { camera: frame.camera, image: renderer.read_pixels().expect("a frame was drawn") }
    }

    fn from(renderer: &mut Renderer, eye: Vec3, instances: &[Instance<'_>]) -> Self {
        let camera = Camera::looking(eye, Vec3::ZERO);
        Self::of(renderer, Frame { camera, ground_height: Some(-1.0), instances, ..Frame::default() })
    }

    fn color(&self, point: Vec3) -> Vec3 {
        let pixel = self.camera.project(point, SIZE.as_vec2()).expect("in front");
        assert!(pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(SIZE.as_vec2()).all(), "{point} is off screen");
        let start = 4 * (pixel.y as usize * SIZE.x as usize + pixel.x as usize);
        Vec3::from_array([0, 1, 2].map(|channel| self.image.rgba[start + channel].into()))
    }

    /// Whether the pixel is clearly of a primary colour's hue.
    fn shows(&self, primary: Srgb, point: Vec3) -> bool {
        let color = self.color(point);
        let channel = Vec3::from_array(primary.0.map(f32::from)).max_position();
        color[channel] > 0.5 * color.element_sum()
    }

    fn darkness_against(&self, other: &Shot, point: Vec3) -> f32 {
        1.0 - self.color(point).element_sum() / other.color(point).element_sum()
    }
}

const FRONT: Vec3 = vec3(0.0, 0.0, 12.0);

#[test]
fn a_box_casts_a_shadow_at_any_scale_and_glass_does_not() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let [solid, pane] = [Surface::plain(GREY), glass()].map(|surface| renderer.upload(&cubes(&[surface])).unwrap());
    for scale in [0.25, 1.0, 100.0] {
        let mut shoot = |instances: &[Instance<'_>]| {
            let camera = Camera::looking(vec3(0.0, 12.0, 0.1) * scale, Vec3::ZERO);
            Shot::of(renderer, Frame { camera, ground_height: Some(-scale), instances, ..Frame::default() })
        };
        let piece = Piece { scale, ..Piece::default() };
        let (empty, shaded, glazed) = (shoot(&[]), shoot(&[whole(&solid, piece)]), shoot(&[whole(&pane, piece)]));
        let (lee, sunny) = (vec3(-1.8, -1.0, -0.4) * scale, vec3(1.8, -1.0, 0.4) * scale);
        assert!(shaded.darkness_against(&empty, lee) > 0.25, "at scale {scale}");
        assert_eq!(shaded.color(sunny), empty.color(sunny));
        assert_eq!(glazed.color(lee), empty.color(lee));
    }
}

#[test]
fn pieces_move_and_vanish_separately() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let model = renderer.upload(&cubes(&[RED, GREEN].map(Surface::plain))).unwrap();
    let (home, rest) = (Vec3::X * 2.0, Piece::default());
    let mut shoot = |pieces: &[Piece]| Shot::from(renderer, FRONT, &[each(&model, pieces)]);

    assert!(shoot(&[rest, rest]).shows(GREEN, home));
    let turned = shoot(&[rest, Piece { rotation: Quat::from_rotation_z(90f32.to_radians()), ..at(Vec3::Y) }]);
    assert!(turned.shows(GREEN, Vec3::Y * 3.0) && !turned.shows(GREEN, home));

    let hidden = shoot(&[rest, Piece { visible: false, ..rest }]);
    assert!(hidden.shows(RED, Vec3::ZERO) && !hidden.shows(GREEN, home));
    assert!(shoot(&[rest]).image == hidden.image);
    assert!(shoot(&[rest, at(Vec3::NAN)]).image == hidden.image);
}

#[test]
fn covered_faces_appear_only_when_pieces_part() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let rest = Piece::default();
    let (eye, joint) = (vec3(9.0, 0.0, 0.0), Vec3::X);

    // The cover has no faces of its own, so that the joint can be seen.
    let mut data = cubes(&[RED, GREEN].map(Surface::plain));
    data.indices.truncate(data.indices.len() / 2);
    let model = renderer.upload(&data).unwrap();
    let mut joint_shows = |instance: Instance<'_>| Shot::from(renderer, eye, &[instance]).shows(RED, joint);
    assert!(!joint_shows(whole(&model, rest)));
    assert!(!joint_shows(each(&model, &[rest, Piece { damage: 0.5, ..rest }])));
    assert!(joint_shows(each(&model, &[rest, at(Vec3::Y * 0.01)])));
    assert!(joint_shows(each(&model, &[rest, Piece { visible: false, ..rest }])));
    assert!(joint_shows(each(&model, &[rest])));

    let glazed = renderer.upload(&cubes(&[Surface::plain(RED), Surface { opacity: 0.05, ..glass() }])).unwrap();
    assert!(Shot::from(renderer, eye, &[whole(&glazed, rest)]).shows(RED, joint));
}

#[test]
fn a_full_tint_matches_its_swatch() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let model = renderer.upload(&cubes(&[Surface::plain(RED)])).unwrap();
    let tint = Tint { color: Srgb([43, 107, 214]), strength: 1.0 };
    let instances = [whole(&model, Piece { tint, ..Piece::default() })];
    let swatch = vec3(43.0, 107.0, 214.0);
    let lit = Shot::from(renderer, vec3(8.0, 3.0, 0.0), &instances).color(Vec3::X);
    assert!(lit.abs_diff_eq(swatch, 10.0), "{lit}");
    let shaded = Shot::from(renderer, vec3(-8.0, 3.0, 0.0), &instances).color(-Vec3::X);
    assert!(shaded.abs_diff_eq(swatch * 0.72, 10.0), "{shaded}");
}

#[test]
fn glass_tints_what_is_behind_it() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let pane = renderer.upload(&cubes(&[glass()])).unwrap();
    let ball = renderer.upload(&ModelData::sphere(1.0, Surface::plain(RED))).unwrap();
    let instances = [whole(&pane, at(Vec3::Z * 3.0)), whole(&ball, Piece::default())];
    let [through, bare, empty] = [&instances[..], &instances[1..], &instances[..1]]
        .map(|instances| Shot::from(renderer, FRONT, instances).color(Vec3::ZERO));
    assert!(through.z > bare.z + 30.0, "{through} against {bare}");
    assert!(through.y < empty.y - 30.0, "{through} against {empty}");
}

#[test]
fn instances_of_one_model_differ() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let model = renderer.upload(&cubes(&[Surface::plain(RED)])).unwrap();
    let green = Piece { tint: Tint { color: GREEN, strength: 1.0 }, ..at(Vec3::X * 3.0) };
    let above = [at(Vec3::Y * 3.0)];
    // Enough to outgrow the buffers that the renderer starts with.
    let mut instances = vec![whole(&model, at(Vec3::Z * 50.0)); 500];
    instances.extend([whole(&model, at(Vec3::X * -3.0)), each(&model, &above), whole(&model, green)]);
    let shot = Shot::from(renderer, FRONT, &instances);
    assert!(shot.shows(RED, Vec3::X * -3.0) && shot.shows(RED, Vec3::Y * 3.0));
    assert!(shot.shows(GREEN, Vec3::X * 3.0) && !shot.shows(RED, Vec3::ZERO));
}

#[test]
fn mortar_follows_the_bond_and_moves_with_the_piece() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let pattern = Pattern::Brick { size: Vec2::new(0.5, 0.25) };
    let model = renderer.upload(&cubes(&[Surface { pattern, ..Surface::plain(RED) }])).unwrap();
    for shift in [Vec3::ZERO, vec3(0.13, 0.07, 0.0)] {
        let shot = Shot::from(renderer, Vec3::Z * 2.3, &[whole(&model, at(shift))]);
        let is_brick = |x, y| shot.shows(RED, vec3(x, y, 1.0) + shift);
        assert!(!is_brick(0.0, 0.125) && is_brick(0.25, 0.125), "even course");
        assert!(is_brick(0.0, -0.125) && !is_brick(0.25, -0.125), "odd course");
        assert!(!is_brick(0.125, 0.0), "bed joint");
    }
}

#[test]
fn cracks_grow_with_damage() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let model = renderer.upload(&cubes(&[Surface::plain(GREY)])).unwrap();
    let brightness = [0.0, 0.4, 1.0].map(|damage| {
        let shot = Shot::from(renderer, Vec3::Z * 3.0, &[whole(&model, Piece { damage, ..Piece::default() })]);
        shot.image.rgba.iter().map(|&value| u64::from(value)).sum::<u64>()
    });
    assert!(brightness.is_sorted_by(|a, b| a > b), "{brightness:?}");
}

#[test]
fn lines_and_puffs_respect_depth() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let model = renderer.upload(&cubes(&[Surface::plain(GREY)])).unwrap();
    let line = |from, to, on_top| Line { from, to, color: GREEN, opacity: 1.0, width_px: 4.0, on_top };
    let puff = |at| Puff { at, radius: 1.0, color: RED, opacity: 1.0, seed: 0.0 };
    let frame = Frame {
        camera: Camera::looking(FRONT, Vec3::ZERO),
        ground_height: None,
        instances: &[whole(&model, Piece::default())],
        lines: &[
            line(vec3(-4.0, 0.7, -3.0), vec3(4.0, 0.7, -3.0), false),
            line(vec3(-4.0, -0.7, -3.0), vec3(4.0, -0.7, -3.0), true),
            line(vec3(1.0, -2.0, 0.0), vec3(1.0, -2.0, 40.0), false),
        ],
        puffs: &[puff(Vec3::Y * 3.0), puff(Vec3::Z * -4.0)],
        ..Frame::default()
    };
    let shot = Shot::of(renderer, frame);
    assert!(shot.shows(GREEN, vec3(3.0, 0.7, -3.0)) && !shot.shows(GREEN, vec3(0.0, 0.7, -3.0)));
    assert!(shot.shows(GREEN, vec3(0.0, -0.7, -3.0)), "on top");
    assert!(shot.shows(GREEN, vec3(1.0, -2.0, 5.0)), "ends behind the eye");
    assert!(shot.shows(RED, Vec3::Y * 3.0) && !shot.shows(RED, Vec3::ZERO));
}

#[test]
fn the_ground_hides_things_only_from_above_and_yields_to_faces_on_it() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let model = renderer.upload(&cubes(&[Surface::plain(RED)])).unwrap();
    let mut shows = |eye, top: f32| {
        let shot = Shot::from(renderer, eye, &[whole(&model, at(Vec3::Y * (top - 1.0)))]);
        (-4..=4).all(|step| shot.shows(RED, vec3(0.2 * step as f32, top, 0.0)))
    };
    assert!(shows(vec3(3.0, 5.0, 9.0), -1.0));
    assert!(!shows(vec3(3.0, 5.0, 9.0), -1.05));
    assert!(shows(vec3(0.0, -9.0, 3.0), 1.5));
}

#[test]
fn bad_input_causes_no_validation_error() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let scope = renderer.gpu().device.push_error_scope(wgpu::ErrorFilter::Validation);
    let huge = ModelData { pieces: u32::MAX, ..ModelData::default() };
    assert!(matches!(renderer.upload(&huge), Err(RenderError::TooLarge { .. })));

    let empty = renderer.upload(&ModelData::default()).unwrap();
    let model = renderer.upload(&cubes(&[glass(), Surface::plain(RED)])).unwrap();
    let nan = f32::NAN;
    let too_many = [Piece::default(); 9];
    let frame = Frame {
        camera: Camera { target: Vec3::NAN, distance: 0.0, fov_y_radians: nan, ..Camera::default() },
        ground_height: Some(nan),
        instances: &[
            whole(&empty, Piece::default()),
            whole(&model, Piece { rotation: Quat::NAN, damage: nan, ..Piece::default() }),
            each(&model, &[]),
            each(&model, &too_many),
        ],
        lines: &[Line { from: Vec3::NAN, to: Vec3::ZERO, color: RED, opacity: nan, width_px: nan, on_top: true }],
        puffs: &[Puff { at: Vec3::INFINITY, radius: -1.0, color: RED, opacity: nan, seed: nan }],
        section: Some(Slab::behind(Vec3::NAN, Vec3::ZERO)),
        hovered: &[each(&model, &[]), whole(&empty, Piece::default())],
        selected: &[each(&model, &too_many)],
        tick: u32::MAX,
    };
    let widest = renderer.gpu().device.limits().max_texture_dimension_2d;
    for (asked, given) in [([0, 0], [1, 1]), ([u32::MAX, 2], [widest, 2])] {
        let view = renderer.render(&frame, asked.into()).clone();
        assert_eq!(renderer.render(&frame, asked.into()), &view, "targets are kept");
        let image = renderer.read_pixels().unwrap();
        assert_eq!(image.size.to_array(), given);
        assert_eq!(image.rgba.len(), 4 * image.size.element_product() as usize);
        assert!(image.rgba.chunks(4).all(|pixel| pixel[3] == 255));
    }
    assert!(pollster::block_on(scope.pop()).is_none());
}
