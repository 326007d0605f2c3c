//! The textures that a frame is drawn into, and reading one back.

use std::fmt::Display;

use glam::UVec2;
use wgpu::TextureUsages;

use crate::buffer::writable;
use crate::{Gpu, Quality, RenderError};

/// Shaders encode sRGB themselves, because egui samples its textures without decoding.
pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(crate) const SAMPLES: u32 = 4;

/// Pixels in main memory: a rendered frame, or a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Width and height in pixels.
    pub size: UVec2,
    /// sRGB pixels of four bytes, in unpadded rows from the top. A frame is opaque.
    pub rgba: Vec<u8>,
}

/// A texture that passes draw into and shaders read.
pub(crate) fn target(
    device: &wgpu::Device,
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
    samples: u32,
) -> wgpu::TextureView {
    let copied = if format == COLOR_FORMAT && samples == 1 {
        TextureUsages::COPY_SRC | TextureUsages::COPY_DST
    } else {
        TextureUsages::empty()
    };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copied,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// A frame is one pass over the picture, or two with ambient occlusion worked out between them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PassKind {
    Whole,
    Opaque,
    Transparent,
}

pub(crate) struct Targets {
    pub size: UVec2,
    pub quality: Quality,
    /// The scene with its marks.
    pub picture: wgpu::TextureView,
    /// The scene alone, and its fingerprint.
    pub scene: wgpu::TextureView,
    pub drawn: Option<u64>,
    pub depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Targets {
    pub fn new(device: &wgpu::Device, size: UVec2, quality: Quality) -> Self {
        let samples = if quality.is_multisampled() { SAMPLES } else { 1 };
        Self {
            size,
            quality,
            picture: target(device, "picture", size, COLOR_FORMAT, 1),
            scene: target(device, "scene", size, COLOR_FORMAT, 1),
            drawn: None,
            depth: target(device, "depth", size, DEPTH_FORMAT, samples),
            multisampled: quality.is_multisampled().then(|| target(device, "color", size, COLOR_FORMAT, samples)),
        }
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, stage: PassKind) -> wgpu::RenderPass<'a> {
        fn ops<T>(stage: PassKind, clear: T, is_kept: bool) -> wgpu::Operations<T> {
            wgpu::Operations {
                load: if stage == PassKind::Transparent { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(clear) },
                store: if stage == PassKind::Opaque || is_kept { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
            }
        }
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("picture"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.scene),
                depth_slice: None,
                resolve_target: (self.multisampled.is_some() && stage != PassKind::Opaque).then_some(&self.scene),
                ops: ops(stage, wgpu::Color::BLACK, self.multisampled.is_none()),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(ops(stage, 0.0, true)),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    pub fn read(&self, gpu: &Gpu) -> Result<Image, RenderError> {
        let row_bytes = self.size.x * 4;
        let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(padded_row_bytes) * u64::from(self.size.y);
        RenderError::check_size("pixels", bytes, gpu.device.limits().max_buffer_size)?;
        let buffer = writable(&gpu.device, "readback", bytes, wgpu::BufferUsages::MAP_READ);

        let texture = self.picture.texture();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row_bytes), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);

        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            // The receiver is gone only if the wait below has already failed.
            sender.send(result).ok();
        });
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        mapped.recv().map_err(failed)?.map_err(failed)?;

        let padded = buffer.get_mapped_range(..).map_err(failed)?;
        let mut rgba = Vec::with_capacity(padded.len());
        for row in padded.chunks_exact(padded_row_bytes as usize) {
            rgba.extend_from_slice(&row[..row_bytes as usize]);
        }
        Ok(Image { size: self.size, rgba })
    }
}

fn failed(error: impl Display) -> RenderError {
    RenderError::Readback(error.to_string())
}
