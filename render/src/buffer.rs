//! Buffers that are refilled every frame, and the bind groups of single buffers.

use bytemuck::Pod;

use crate::Gpu;

const INITIAL_BYTES: u64 = 1024;

/// An array on the device that grows to fit, as far as the device allows.
pub(crate) struct GrowingBuffer {
    label: &'static str,
    buffer: wgpu::Buffer,
    len: u32,
}

impl GrowingBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, buffer: writable(&gpu.device, label, INITIAL_BYTES, usage), len: 0 }
    }

    /// Replaces the contents, leaving out items past the device's limit.
    pub fn write<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        let items = &items[..items.len().min(capacity::<T>(gpu))];
        let bytes = size_of_val(items) as u64;
        if bytes > self.buffer.size() {
            let size = bytes.next_power_of_two().min(gpu.max_storage_bytes());
            self.buffer = writable(&gpu.device, self.label, size, self.buffer.usage());
        }
        if bytes > 0 {
            gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
        }
        self.len = items.len() as u32;
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Draws a four-vertex strip for each item.
    pub fn draw_quads(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        if self.len > 0 {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, self.buffer.slice(..));
            pass.draw(0..4, 0..self.len);
        }
    }
}

/// The most items that a [`GrowingBuffer`] holds.
pub(crate) fn capacity<T>(gpu: &Gpu) -> usize {
    (gpu.max_storage_bytes() / size_of::<T>() as u64) as usize
}

pub(crate) fn writable(device: &wgpu::Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// The layout of one storage buffer that vertex shaders read.
pub(crate) fn storage_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    single_layout(device, wgpu::BufferBindingType::Storage { read_only: true })
}

/// The layout of one buffer that vertex shaders read.
pub(crate) fn single_layout(device: &wgpu::Device, ty: wgpu::BufferBindingType) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        }],
    })
}

pub(crate) fn single_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    buffer: &wgpu::Buffer,
) -> wgpu::BindGroup {
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
    })
}
