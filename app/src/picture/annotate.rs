//! Draws egui over a finished frame, so that a PNG gets the same legend and labels as the viewport.

use crate::editor::widgets::theme;
use eframe::egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use topple_render::Gpu;
use topple_render::glam::UVec2;

pub fn annotate(gpu: &Gpu, target: &wgpu::TextureView, size: UVec2, mut add: impl FnMut(&mut egui::Ui)) {
    let context = egui::Context::default();
    theme::apply(&context);
    context.all_styles_mut(|style| style.animation_time = 0.0);
    let mut renderer = Renderer::new(&gpu.device, wgpu::TextureFormat::Rgba8Unorm, RendererOptions::default());
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x as f32, size.y as f32)));

    // egui measures a floating area in one pass and places it in the next.
    let mut shapes = Vec::new();
    for pass in 0..3 {
        let mut output =
            context.run_ui(egui::RawInput { screen_rect, time: Some(pass.into()), ..Default::default() }, &mut add);
        for (id, deltas) in std::mem::take(&mut output.textures_delta.set) {
            deltas.iter().for_each(|delta| renderer.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        output.textures_delta.clear();
        shapes = output.shapes;
    }

    let primitives = context.tessellate(shapes, 1.0);
    let screen = ScreenDescriptor { size_in_pixels: size.to_array(), pixels_per_point: 1.0 };
    let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    let uploads = renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &primitives, &screen);
    let over_the_frame = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
    };
    let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(over_the_frame)], ..Default::default() };
    renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &primitives, &screen);
    gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
}
