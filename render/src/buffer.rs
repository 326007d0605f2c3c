//! Buffers that are refilled every frame, and bind groups.

use bytemuck::Pod;

use crate::Gpu;

const INITIAL_BYTES: u64 = 1024;
const KEPT_BYTES: u64 = 1 << 16;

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
        self.resize::<T>(gpu, items.len());
        self.write_at(gpu, 0, items);
    }

    /// Makes room for this many items, and returns whether the contents were lost.
    pub fn resize<T>(&mut self, gpu: &Gpu, count: usize) -> bool {
        let bytes = (count * size_of::<T>()) as u64;
        // It shrinks too, so that a small scene does not keep a large one's memory.
        let is_replaced = bytes > self.buffer.size() || bytes.max(KEPT_BYTES) * 4 < self.buffer.size();
        if is_replaced {
            let size = bytes.next_power_of_two().clamp(INITIAL_BYTES, gpu.max_storage_bytes());
            self.buffer = writable(&gpu.device, self.label, size, self.buffer.usage());
        }
        self.len = count as u32;
        is_replaced
    }

    pub fn write_at<T: Pod>(&self, gpu: &Gpu, first: usize, items: &[T]) {
        if !items.is_empty() {
            gpu.queue.write_buffer(&self.buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(items));
        }
    }

    pub fn count(&self) -> u32 {
        self.len
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}

/// Returns the most items that a [`GrowingBuffer`] holds.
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

/// Makes a buffer with these contents. Unlike wgpu's `create_buffer_init`, it does not panic on a lost or full device.
pub(crate) fn filled<T: Pod>(gpu: &Gpu, label: &str, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let buffer = writable(&gpu.device, label, size_of_val(items) as u64, usage);
    gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    buffer
}

/// What a shader finds at one binding.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Uniform,
    Storage,
    WritableStorage,
    Color,
    Depth,
    MultisampledDepth,
    DepthLayers,
    Sampler,
    ComparingSampler,
}

/// Bindings are numbered in order.
pub(crate) fn bind_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    slots: &[Slot],
) -> wgpu::BindGroupLayout {
    use wgpu::TextureViewDimension::{D2, D2Array};
    use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType};
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let texture =
        |sample_type, view_dimension, multisampled| BindingType::Texture { sample_type, view_dimension, multisampled };
    let entry = |(binding, slot): (u32, &Slot)| {
        let ty = match slot {
            Slot::Uniform => buffer(BufferBindingType::Uniform),
            Slot::Storage => buffer(BufferBindingType::Storage { read_only: true }),
            Slot::WritableStorage => buffer(BufferBindingType::Storage { read_only: false }),
            Slot::Color => texture(TextureSampleType::Float { filterable: true }, D2, false),
            Slot::Depth => texture(TextureSampleType::Depth, D2, false),
            Slot::MultisampledDepth => texture(TextureSampleType::Depth, D2, true),
            Slot::DepthLayers => texture(TextureSampleType::Depth, D2Array, false),
            Slot::Sampler => BindingType::Sampler(SamplerBindingType::Filtering),
            Slot::ComparingSampler => BindingType::Sampler(SamplerBindingType::Comparison),
        };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = (0..).zip(slots).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// The layout of one storage buffer that vertex shaders read.
pub(crate) fn storage_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bind_layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Storage])
}

pub(crate) fn bind_group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
