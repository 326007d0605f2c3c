//! The device that the renderer draws with.

use crate::RenderError;

/// Poses and surfaces.
const STORAGE_BUFFERS: u32 = 2;

/// A device and its queue: a window's own, or [`Gpu::headless`].
#[derive(Clone, Debug)]
pub struct Gpu {
    /// Needs no optional features, and no more than the default limits.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the best adapter, without a display. `WGPU_BACKEND` and `WGPU_POWER_PREF` apply.
    pub fn headless() -> Result<Gpu, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))
            .map_err(|error| RenderError::UnusableAdapter(error.to_string()))?;
        Ok(Gpu { device, queue })
    }

    /// Says whether a [`Renderer`](crate::Renderer) can be built on this device.
    ///
    /// Ask this of a device made elsewhere: when egui falls back to OpenGL, it requests WebGL 2's
    /// limits, which allow no storage buffers.
    pub fn check(&self) -> Result<(), RenderError> {
        if self.device.limits().max_storage_buffers_per_shader_stage < STORAGE_BUFFERS {
            return Err(RenderError::UnusableAdapter(
                "it has no storage buffers; install a Vulkan, Metal or DirectX 12 driver".into(),
            ));
        }
        Ok(())
    }

    pub(crate) fn max_storage_bytes(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }
}
