//! The device that the renderer draws with.

use std::sync::{Arc, Mutex, PoisonError};

use crate::RenderError;

/// The shaders need two storage buffers for poses, and one for surfaces.
const STORAGE_BUFFERS: u32 = 3;

/// A device and its queue: a window's own, or [`Gpu::headless`].
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device. It needs no optional features, and no more than the default limits.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the best adapter, without a display, and with timestamps if it has them. `WGPU_BACKEND` and `WGPU_POWER_PREF` apply.
    pub fn headless() -> Result<Gpu, RenderError> {
        // OpenGL is loaded only if nothing else serves. With Mesa's beside Vulkan, the process can crash as it exits.
        let adapter = best_adapter(wgpu::Backends::PRIMARY)
            .or_else(|_| best_adapter(wgpu::Backends::SECONDARY))
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        Gpu::open(&adapter)
    }

    /// Returns the backends to make a window's instance with, among those that `WGPU_BACKEND` allows.
    ///
    /// They include OpenGL only if no other has an adapter. Given all, wgpu would prefer an old card's OpenGL, which
    /// the renderer cannot use, to a software Vulkan adapter, which it can.
    pub fn backends() -> wgpu::Backends {
        let allowed = wgpu::Backends::all().with_env();
        if best_adapter(wgpu::Backends::PRIMARY).is_ok() { allowed & wgpu::Backends::PRIMARY } else { allowed }
    }

    /// Opens an adapter, with timestamps if it has them. It refuses one that runs on OpenGL.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Gpu, RenderError> {
        refuse_opengl(&adapter.get_info())?;
        let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let (device, queue) = pollster::block_on(
            adapter.request_device(&wgpu::DeviceDescriptor { required_features, ..Default::default() }),
        )
        .map_err(|error| RenderError::UnusableAdapter(error.to_string()))?;
        Ok(Gpu { device, queue })
    }

    /// Says whether a [`Renderer`](crate::Renderer) can be built on this device.
    ///
    /// Ask this of a device made elsewhere, which may run on OpenGL or have lower limits than wgpu's default.
    pub fn check(&self) -> Result<(), RenderError> {
        refuse_opengl(&self.device.adapter_info())?;
        if self.device.limits().max_storage_buffers_per_shader_stage < STORAGE_BUFFERS {
            return Err(RenderError::UnusableAdapter(
                "it has no storage buffers; install a Vulkan, Metal or DirectX 12 driver".into(),
            ));
        }
        Ok(())
    }

    /// Returns whether the processor stands in for a graphics card.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Starts keeping the device's errors, where wgpu would panic. A later call takes over from an earlier one.
    pub fn watch(&self) -> Faults {
        let faults = Faults::default();
        let (lost, failed) = (faults.clone(), faults.clone());
        self.device.set_device_lost_callback(move |reason, message| {
            let cause = match reason {
                _ if !message.is_empty() => message,
                wgpu::DeviceLostReason::Destroyed => "it was shut down".into(),
                wgpu::DeviceLostReason::Unknown => "its driver gave no reason".into(),
            };
            *lost.first() = Some(RenderError::DeviceLost(cause));
        });
        self.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            failed.first().get_or_insert_with(|| RenderError::DeviceFailed(error.to_string()));
        }));
        faults
    }

    /// Waits for all the work that has been submitted. A lost device has none.
    pub(crate) fn finish(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }

    pub(crate) fn max_storage_bytes(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }
}

fn best_adapter(backends: wgpu::Backends) -> Result<wgpu::Adapter, wgpu::RequestAdapterError> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
        ..Default::default()
    };
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends &= backends;
    pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&options))
}

/// The shaders read single texels of depth textures, which wgpu cannot translate to GLSL.
fn refuse_opengl(adapter: &wgpu::AdapterInfo) -> Result<(), RenderError> {
    if adapter.backend != wgpu::Backend::Gl {
        return Ok(());
    }
    Err(RenderError::UnusableAdapter(format!(
        "{} runs on OpenGL, which Topple does not support; install a Vulkan, Metal or DirectX 12 driver \
         (on Linux, mesa-vulkan-drivers also works without a GPU), and leave WGPU_BACKEND unset",
        adapter.name
    )))
}

/// What has gone wrong on a device since [`Gpu::watch`]. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Faults(Arc<Mutex<Option<RenderError>>>);

impl Faults {
    /// Returns the first fault. A loss is reported for ever, and any other fault once.
    pub fn check(&self) -> Result<(), RenderError> {
        self.loss().or_else(|| self.first().take()).map_or(Ok(()), Err)
    }

    /// Returns why the device was lost, if it was.
    pub fn loss(&self) -> Option<RenderError> {
        self.first().clone().filter(|fault| matches!(fault, RenderError::DeviceLost(_)))
    }

    fn first(&self) -> std::sync::MutexGuard<'_, Option<RenderError>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
