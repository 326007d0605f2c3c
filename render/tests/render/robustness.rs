//! What a frame costs, and what cannot go wrong.

use crate::scenes::*;
use topple_render::glam::{Quat, Vec3, vec3};
use topple_render::*;

/// A renderer on a device of its own, for tests that count or spoil things.
fn private() -> Option<(wgpu::Instance, Renderer)> {
    drop(renderer()?);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("the shared one was found");
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).expect("a device");
    Some((instance, Renderer::new(Gpu { device, queue })))
}

#[test]
fn no_pipeline_is_created_after_start_up() {
    let Some((instance, mut renderer)) = private() else { return };
    let made = || {
        let hub = instance.generate_report().expect("a native instance").hub;
        [hub.render_pipelines, hub.compute_pipelines, hub.shader_modules].map(|kind| kind.num_allocated)
    };
    let at_start = made();
    assert!(at_start[0] > 0 && at_start[1] > 0, "wgpu counts them: {at_start:?}");

    let mut data = cubes(&[Surface::plain(RED), glass(), Surface::plain(GREY).with_image(Some(0))]);
    data.images.push(Image { size: [1, 1].into(), rgba: vec![255; 4] }.into());
    let model = renderer.upload(&data).unwrap();
    renderer.emit(&[Burst::default().with_count(9).with_size(1.0)]);
    let instances = [whole(&model, Piece::default()), whole(&model, at(Vec3::Y)).with_sectioned(true)];
    for (tick, quality) in (1..).zip([Quality::Low, Quality::Medium, Quality::High]) {
        renderer.quality = quality;
        let lines = [Line::new(Vec3::ZERO, Vec3::ONE, RED)];
        let puffs = [Puff::new(Vec3::ONE, 1.0, RED)];
        let frame = Frame::default()
            .with_camera(Camera::default())
            .with_ground_height(Some(0.0))
            .with_instances(&instances)
            .with_lines(&lines)
            .with_puffs(&puffs)
            .with_section(Some(Slab::between_heights(0.0, 1.0)))
            .with_hovered(&instances)
            .with_selected(&instances)
            .with_ghosts(&instances)
            .with_tick(tick);
        Shot::of(&mut renderer, frame);
        assert_eq!(made(), at_start, "{quality:?}");
    }
}

#[test]
fn a_lost_device_is_an_error_and_no_panic() {
    let Some((_, mut renderer)) = private() else { return };
    let faults = renderer.gpu().watch();
    assert_eq!(faults.check(), Ok(()));
    renderer.gpu().device.destroy();
    let model = renderer.upload(&cubes(&[Surface::plain(RED)]));
    let instances: Vec<_> = model.iter().map(|model| whole(model, Piece::default())).collect();
    renderer.render(&Frame::default().with_instances(&instances), SIZE);
    assert!(renderer.read_pixels().is_err());
    for _ in 0..2 {
        assert!(matches!(faults.check(), Err(RenderError::DeviceLost(_))));
    }
}

#[test]
fn draw_calls_do_not_grow_with_pieces_or_instances_and_what_is_far_off_is_culled() {
    let Some(renderer) = &mut renderer() else { return };
    let mut cost = |pieces: usize, copies: usize, shift: Vec3| {
        let model = renderer.upload(&cubes(&vec![Surface::plain(RED); pieces])).unwrap();
        let poses: Vec<Piece> = (0..pieces).map(|piece| at(Vec3::Y * 0.01 * piece as f32)).collect();
        let copies = (0..copies).map(|copy| whole(&model, at(shift + Vec3::Z * -0.01 * copy as f32)));
        Shot::from(renderer, FRONT, &copies.chain([each(&model, &poses)]).collect::<Vec<_>>());
        renderer.cost()
    };
    assert_eq!(cost(1, 1, Vec3::ZERO).draw_calls, cost(300, 3, Vec3::ZERO).draw_calls);
    assert_eq!(cost(1, 1, Vec3::ZERO).draw_calls, cost(1, 100, Vec3::ZERO).draw_calls);
    assert_eq!(cost(1, 100, Vec3::Z * 900.0).triangles, cost(1, 0, Vec3::ZERO).triangles);
}

#[test]
fn the_fingerprint_follows_everything_that_shows() {
    let Some(renderer) = &mut renderer() else { return };
    let [model, other] = [RED, GREEN].map(|color| renderer.upload(&cubes(&[Surface::plain(color)])).unwrap());
    let [red, green] = [RED, GREEN].map(|color| [Tint { color, strength: 1.0 }]);
    let rest = Piece::default();
    let instances = [
        whole(&model, rest),
        whole(&other, rest),
        whole(&model, at(vec3(0.0, 1e-3, 0.0))),
        whole(&model, rest.with_damage(0.1)),
        Instance::new(&model, Pieces::Tinted(rest, &red)),
        Instance::new(&model, Pieces::Tinted(rest, &green)),
        whole(&model, rest).with_sectioned(true),
    ];
    let (empty, one) = (Frame::default(), &instances[..1]);
    let lines = [Line::new(Vec3::ZERO, Vec3::ONE, RED)];
    let puffs = [Puff::new(Vec3::ONE, 1.0, RED)];
    let mut frames = vec![
        empty,
        empty.with_hovered(one),
        empty.with_selected(one),
        empty.with_ghosts(one),
        empty.with_tick(1),
        empty.with_ground_height(Some(0.0)),
        empty.with_section(Some(Slab::between_heights(0.0, 1.0))),
        empty.with_camera(empty.camera.with_distance(3.0)),
        empty.with_lines(&lines),
        empty.with_puffs(&puffs),
    ];
    frames.extend(instances.chunks(1).map(|instances| empty.with_instances(instances)));
    let distinct: std::collections::BTreeSet<_> =
        frames.iter().chain(&frames).map(|frame| (frame.scene_fingerprint(), frame.marks_fingerprint())).collect();
    assert_eq!(distinct.len(), frames.len());
}

#[test]
fn bad_input_causes_no_validation_error() {
    let Some(renderer) = &mut renderer() else {
        return;
    };
    let scope = renderer.gpu().device.push_error_scope(wgpu::ErrorFilter::Validation);
    let huge = ModelData::default().with_pieces(u32::MAX);
    assert!(matches!(renderer.upload(&huge), Err(RenderError::TooLarge { .. })));

    let empty = renderer.upload(&ModelData::default()).unwrap();
    let model = renderer.upload(&cubes(&[glass(), Surface::plain(RED)])).unwrap();
    let nan = f32::NAN;
    let too_many = [Piece::default(); 9];
    let instances = [
        whole(&empty, Piece::default()),
        whole(&model, Piece::default().with_rotation(Quat::NAN).with_damage(nan)),
        each(&model, &[]),
        each(&model, &too_many),
    ];
    let lines = [Line::new(Vec3::NAN, Vec3::ZERO, RED).with_opacity(nan).with_width_px(nan).with_on_top(true)];
    let puffs = [Puff::new(Vec3::INFINITY, -1.0, RED).with_opacity(nan).with_seed(nan)];
    let hovered = [each(&model, &[]), whole(&empty, Piece::default())];
    let selected = [each(&model, &too_many)];
    let ghosts = [each(&model, &too_many)];
    let frame = Frame::default()
        .with_camera(Camera::default().with_target(Vec3::NAN).with_distance(0.0).with_fov_y_radians(nan))
        .with_ground_height(Some(nan))
        .with_instances(&instances)
        .with_lines(&lines)
        .with_puffs(&puffs)
        .with_section(Some(Slab::behind(Vec3::NAN, Vec3::ZERO)))
        .with_hovered(&hovered)
        .with_selected(&selected)
        .with_ghosts(&ghosts)
        .with_tick(u32::MAX);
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
