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

    let mut data = cubes(&[Surface::plain(RED), glass(), Surface { image: Some(0), ..Surface::plain(GREY) }]);
    data.images.push(Image { size: [1, 1].into(), rgba: vec![255; 4] }.into());
    let model = renderer.upload(&data).unwrap();
    renderer.emit(&[Burst { count: 9, size: 1.0, ..Burst::default() }]);
    let instances = [whole(&model, Piece::default()), Instance { is_sectioned: true, ..whole(&model, at(Vec3::Y)) }];
    for (tick, quality) in (1..).zip([Quality::Low, Quality::Medium, Quality::High]) {
        renderer.quality = quality;
        let frame = Frame {
            camera: Camera::default(),
            ground_height: Some(0.0),
            instances: &instances,
            lines: &[Line { from: Vec3::ZERO, to: Vec3::ONE, color: RED, opacity: 1.0, width_px: 1.0, on_top: false }],
            puffs: &[Puff { at: Vec3::ONE, radius: 1.0, color: RED, opacity: 1.0, seed: 0.0 }],
            section: Some(Slab::between_heights(0.0, 1.0)),
            hovered: &instances,
            selected: &instances,
            ghosts: &instances,
            tick,
        };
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
    renderer.render(&Frame { instances: &instances, ..Frame::default() }, SIZE);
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
        whole(&model, Piece { damage: 0.1, ..rest }),
        Instance::new(&model, Pieces::Tinted(rest, &red)),
        Instance::new(&model, Pieces::Tinted(rest, &green)),
        Instance { is_sectioned: true, ..whole(&model, rest) },
    ];
    let (empty, one) = (Frame::default(), &instances[..1]);
    let mut frames = vec![
        empty,
        Frame { hovered: one, ..empty },
        Frame { selected: one, ..empty },
        Frame { ghosts: one, ..empty },
        Frame { tick: 1, ..empty },
        Frame { ground_height: Some(0.0), ..empty },
        Frame { section: Some(Slab::between_heights(0.0, 1.0)), ..empty },
        Frame { camera: Camera { distance: 3.0, ..empty.camera }, ..empty },
        Frame {
            lines: &[Line { from: Vec3::ZERO, to: Vec3::ONE, color: RED, opacity: 1.0, width_px: 1.0, on_top: false }],
            ..empty
        },
        Frame { puffs: &[Puff { at: Vec3::ONE, radius: 1.0, color: RED, opacity: 1.0, seed: 0.0 }], ..empty },
    ];
    frames.extend(instances.chunks(1).map(|instances| Frame { instances, ..empty }));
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
        ghosts: &[each(&model, &too_many)],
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
