//! An OpenGL adapter is refused by name.
//!
//! This is a program of its own, since a process that has loaded Mesa's OpenGL beside its Vulkan can crash as it exits.
#![cfg(target_os = "linux")]

use std::io::Write;
use topple_gpu::{GpuDebris, GpuError, wgpu};

#[test]
fn an_opengl_device_is_refused_by_name() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::GL;
    let Ok(adapter) = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default())) else {
        assert!(std::env::var_os("CI").is_none(), "CI is set, and there is no OpenGL adapter");
        // Unlike `eprintln!`, this is not captured.
        _ = writeln!(std::io::stderr(), "skipped a test of the solver: there is no OpenGL adapter");
        return;
    };
    let everything = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&everything)).expect("a device");

    assert_eq!(GpuDebris::new(&device, &queue, 64).err(), Some(GpuError::OpenGl(adapter.get_info().name)));
}
