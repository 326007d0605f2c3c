//! The textures that a frame is drawn into, and reading one back.

use std::fmt::Display;

use glam::UVec2;
use wgpu::TextureUsages;

use crate::buffer::writable;
use crate::{Gpu, RenderError};

/// Shaders encode sRGB themselves, because egui samples its textures without decoding.
pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(crate) const SAMPLES: u32 = 4;

/// A rendered frame in main memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Width and height in pixels.
    pub size: UVec2,
    /// Opaque sRGB pixels of four bytes, in unpadded rows from the top.
    pub rgba: Vec<u8>,
}

pub(crate) struct Targets {
    pub size: UVec2,
    pub resolved: wgpu::TextureView,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Targets {
    pub fn new(device: &wgpu::Device, size: UVec2) -> Self {
        let target = |label, format, sample_count, usage| {
            device
                .create_texture(&wgpu::TextureDescriptor {
                    label: Some(label),
                    size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                    mip_level_count: 1,
                    sample_count,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage: TextureUsages::RENDER_ATTACHMENT | usage,
                    view_formats: &[],
                })
                .create_view(&Default::default())
        };
        let readable = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        Self {
            size,
            resolved: target("picture", COLOR_FORMAT, 1, readable),
            color: target("color", COLOR_FORMAT, SAMPLES, TextureUsages::empty()),
            depth: target("depth", DEPTH_FORMAT, SAMPLES, TextureUsages::empty()),
        }
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("picture"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: Some(&self.resolved),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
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

        let texture = self.resolved.texture();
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
