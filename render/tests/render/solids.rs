//! Pieces, surfaces, light and lines.

use crate::scenes::*;
use topple_render::glam::{Quat, Vec2, Vec3, vec3};
use topple_render::*;

#[test]
fn a_box_casts_a_shadow_at_any_scale_and_glass_does_not() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    // Without ambient occlusion, only a shadow can darken the ground.
    renderer.quality = Quality::Medium;
    let [solid, pane] = [Surface::plain(GREY), glass()].map(|surface| renderer.upload(&cubes(&[surface])).unwrap());
    for scale in [0.25, 1.0, 100.0] {
        let mut shoot = |instances: &[Instance<'_>]| {
            let camera = Camera::looking(vec3(0.0, 12.0, 0.1) * scale, Vec3::ZERO);
            Shot::of(
                renderer,
                Frame::default().with_camera(camera).with_ground_height(Some(-scale)).with_instances(instances),
            )
        };
        let piece = Piece::default().with_scale(scale);
        let (empty, shaded, glazed) = (shoot(&[]), shoot(&[whole(&solid, piece)]), shoot(&[whole(&pane, piece)]));
        let (lee, sunny) = (vec3(1.5, -1.0, -1.7) * scale, vec3(-1.5, -1.0, 1.7) * scale);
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
    let turned = shoot(&[rest, at(Vec3::Y).with_rotation(Quat::from_rotation_z(90f32.to_radians()))]);
    assert!(turned.shows(GREEN, Vec3::Y * 3.0) && !turned.shows(GREEN, home));

    let hidden = shoot(&[rest, rest.with_visible(false)]);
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
    assert!(!joint_shows(each(&model, &[rest, rest.with_damage(0.5)])));
    assert!(joint_shows(each(&model, &[rest, at(Vec3::Y * 0.01)])));
    assert!(joint_shows(each(&model, &[rest, rest.with_visible(false)])));
    assert!(joint_shows(each(&model, &[rest])));

    let glazed = renderer.upload(&cubes(&[Surface::plain(RED), glass().with_opacity(0.05)])).unwrap();
    assert!(Shot::from(renderer, eye, &[whole(&glazed, rest)]).shows(RED, joint));
}

#[test]
fn a_full_tint_matches_its_swatch() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let model = renderer.upload(&cubes(&[Surface::plain(RED)])).unwrap();
    let tint = Tint { color: Srgb([43, 107, 214]), strength: 1.0 };
    let instances = [whole(&model, Piece::default().with_tint(tint))];
    let swatch = vec3(43.0, 107.0, 214.0);
    let lit = Shot::from(renderer, vec3(0.0, 3.0, 8.0), &instances).color(Vec3::Z);
    assert!(lit.abs_diff_eq(swatch, 10.0), "{lit}");
    let shaded = Shot::from(renderer, vec3(0.0, 3.0, -8.0), &instances).color(-Vec3::Z);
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
    let green = at(Vec3::X * 3.0).with_tint(Tint { color: GREEN, strength: 1.0 });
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
    let model = renderer.upload(&cubes(&[Surface::plain(RED).with_pattern(pattern)])).unwrap();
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
        let shot = Shot::from(renderer, Vec3::Z * 3.0, &[whole(&model, Piece::default().with_damage(damage))]);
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
    let line = |from, to, on_top| Line::new(from, to, GREEN).with_width_px(4.0).with_on_top(on_top);
    let puff = |at| Puff::new(at, 1.0, RED);
    let instances = [whole(&model, Piece::default())];
    let lines = [
        line(vec3(-4.0, 0.7, -3.0), vec3(4.0, 0.7, -3.0), false),
        line(vec3(-4.0, -0.7, -3.0), vec3(4.0, -0.7, -3.0), true),
        line(vec3(1.0, -2.0, 0.0), vec3(1.0, -2.0, 40.0), false),
    ];
    let puffs = [puff(Vec3::Y * 3.0), puff(Vec3::Z * -4.0)];
    let frame = Frame::default()
        .with_camera(Camera::looking(FRONT, Vec3::ZERO))
        .with_ground_height(None)
        .with_instances(&instances)
        .with_lines(&lines)
        .with_puffs(&puffs);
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
fn occlusion_darkens_the_ground_beside_a_box_and_not_open_ground() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(GREY)])).unwrap();
    let [without, with] = [Quality::Medium, Quality::High].map(|quality| {
        renderer.quality = quality;
        Shot::from(renderer, vec3(7.0, 5.0, 3.0), &[whole(&model, Piece::default())])
    });
    assert!(with.darkness_against(&without, vec3(1.12, -1.0, 0.0)) > 0.08);
    assert!(with.darkness_against(&without, vec3(2.6, -1.0, 0.4)).abs() < 0.01);
    assert!(with.darkness_against(&without, Vec3::Y).abs() < 0.01, "the top of the box");
}

#[test]
fn a_sunlit_face_does_not_shade_itself_at_any_angle_or_quality() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(GREY)])).unwrap();
    for (quality, degrees) in [Quality::Low, Quality::High]
        .into_iter()
        .flat_map(|quality| [(quality, 42f32), (quality, 10.0), (quality, -50.0)])
    {
        renderer.quality = quality;
        let rotation = Quat::from_rotation_y(degrees.to_radians());
        let shot =
            Shot::from(renderer, rotation * Vec3::Z * 5.0, &[whole(&model, at(Vec3::ZERO).with_rotation(rotation))]);
        let across = (-20..=20).map(|step| shot.color(rotation * vec3(0.04 * step as f32, 0.5, 1.0)).x);
        let (darkest, lightest) = (across.clone().fold(255.0, f32::min), across.fold(0.0, f32::max));
        assert!(lightest - darkest <= 2.0, "{darkest} to {lightest} at {degrees} degrees, {quality:?}");
    }
}

#[test]
fn an_image_lies_on_the_skin_and_not_on_cut_faces() {
    let Some(renderer) = &mut renderer() else { return };
    let white = Surface::plain(Srgb([255; 3]));
    let mut data = cubes(&[white.with_image(Some(0)), white]);
    // Red beside green, over a hole beside green. Each is many pixels, so that filtering leaves its middle alone.
    let quarters = [[[200, 30, 30, 255], [30, 200, 30, 255]], [[0; 4], [30, 200, 30, 255]]];
    let rgba = (0..256).flat_map(|pixel| quarters[pixel / 128][pixel % 16 / 8]).collect();
    data.images.push(Image { size: [16, 16].into(), rgba }.into());
    for vertex in &mut data.vertices {
        vertex.uv = vertex.position.truncate() * Vec2::new(0.5, -0.5) + 0.5;
        vertex.cut = vertex.normal == Vec3::NEG_Z;
        vertex.color = (vertex.piece == 1).then_some(RED);
    }
    let model = renderer.upload(&data).unwrap();
    let [front, empty] =
        [&[whole(&model, Piece::default())][..], &[]].map(|instances| Shot::from(renderer, Vec3::Z * 7.0, instances));
    assert!(front.shows(RED, vec3(-0.5, 0.5, 1.0)) && front.shows(GREEN, vec3(0.5, 0.5, 1.0)));
    assert!(front.darkness_against(&empty, vec3(-0.5, -0.3, 1.0)).abs() < 0.5, "the hole is not black");
    assert!(front.shows(RED, vec3(2.0, 0.0, 1.0)), "a vertex colour");
    let back = Shot::from(renderer, Vec3::Z * -7.0, &[whole(&model, Piece::default())]);
    assert!(!back.shows(RED, vec3(-0.5, 0.5, -1.0)) && !back.shows(GREEN, vec3(0.5, 0.5, -1.0)));
}

#[test]
fn instances_that_share_tints_show_them_piece_by_piece() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(GREY); 2])).unwrap();
    let tints = [RED, GREEN].map(|color| Tint { color, strength: 1.0 });
    let tinted = |x: f32, tints| Instance::new(&model, Pieces::Tinted(at(vec3(x, 0.0, 0.0)), tints));
    let shot = Shot::from(renderer, FRONT, &[tinted(-4.0, &tints[1..]), tinted(2.0, &tints)]);
    assert!(shot.shows(RED, Vec3::X * 2.0) && shot.shows(GREEN, Vec3::X * 4.0));
    assert!(shot.shows(GREEN, Vec3::X * -4.0) && !shot.shows(RED, Vec3::X * -2.0), "a short slice tints no more");
}

#[test]
fn the_nearer_of_two_panes_is_drawn_over_the_other_from_either_side() {
    let Some(renderer) = &mut renderer() else { return };
    let model =
        renderer.upload(&cubes(&[RED, GREEN].map(|color| glass().with_color(color).with_opacity(0.9)))).unwrap();
    let pieces = [at(Vec3::Z * 2.0), at(vec3(-2.0, 0.0, -2.0))];
    let [front, back] =
        [FRONT, -FRONT].map(|eye| Shot::from(renderer, eye, &[each(&model, &pieces)]).color(Vec3::ZERO));
    assert!(front.x > front.y + 20.0 && back.y > back.x + 20.0, "{front} from the front, {back} from behind");
}

#[test]
fn a_map_of_normals_turns_a_face_to_the_sun_and_one_of_emission_lights_it() {
    let Some(renderer) = &mut renderer() else { return };
    let mut color_with = |texel: [u8; 4], set: fn(&mut Sheen)| {
        let mut sheen = Sheen::default();
        set(&mut sheen);
        let mut data = cubes(&[Surface::plain(GREY).with_sheen(sheen)]);
        data.images.push(Image { size: [2, 2].into(), rgba: texel.repeat(4) }.into());
        data.vertices.iter_mut().for_each(|vertex| vertex.uv = vertex.position.truncate() * Vec2::new(0.5, -0.5));
        let model = renderer.upload(&data).unwrap();
        Shot::from(renderer, FRONT, &[whole(&model, Piece::default())]).color(Vec3::Z)
    };
    let [down, flat, up] = [[128, 40, 220, 255], [128, 128, 255, 255], [128, 215, 220, 255]]
        .map(|texel| color_with(texel, |sheen| sheen.normal_image = Some(0)).element_sum());
    assert!(down + 20.0 < flat && flat < up, "{down}, {flat}, {up}");
    let glowing =
        color_with([0, 255, 0, 255], |sheen| (sheen.emission, sheen.emission_image) = (Srgb([255; 3]), Some(0)));
    assert!(glowing.y > glowing.x + 60.0, "{glowing}");
}
