//! A window, and the device that draws to it.

use std::error::Error;
use std::sync::Arc;
use topple_render::glam::UVec2;
use topple_render::{Gpu, wgpu};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    blitter: wgpu::util::TextureBlitter,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(events.create_window(Window::default_attributes())?);
        let display = Box::new(events.owned_display_handle());
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends: Gpu::backends(), ..descriptor });
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let gpu = Gpu::open(&adapter)?;
        let mut configuration =
            surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw to a window")?;
        // The renderer's picture is already encoded as sRGB.
        configuration.format = configuration.format.remove_srgb_suffix();
        let blitter = wgpu::util::TextureBlitter::new(&gpu.device, configuration.format);
        Ok(Self { window, gpu, surface, configuration, blitter })
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.window.inner_size().width, self.window.inner_size().height).max(UVec2::ONE)
    }

    pub fn show(&mut self, picture: &wgpu::TextureView) {
        let (size, configuration) = (self.size(), &mut self.configuration);
        if size != UVec2::new(configuration.width, configuration.height) {
            configuration.width = size.x;
            configuration.height = size.y;
            self.surface.configure(&self.gpu.device, configuration);
        }
        let (wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            // A wrong size makes the next frame configure the surface again.
            configuration.width = 0;
            return;
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.blitter.copy(&self.gpu.device, &mut encoder, picture, &frame.texture.create_view(&Default::default()));
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(frame);
    }
}
