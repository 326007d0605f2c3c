//! An OpenGL adapter is refused by name.
//!
//! This is a program of its own, since a process that has loaded Mesa's OpenGL beside its Vulkan can crash as it exits.
#![cfg(target_os = "linux")]

use std::io::Write;
use topple_render::{Gpu, wgpu};

#[test]
fn an_opengl_adapter_and_its_device_are_refused_by_name() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::GL;
    let Ok(adapter) = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default())) else {
        assert!(std::env::var_os("CI").is_none(), "CI is set, and there is no OpenGL adapter");
        // Unlike `eprintln!`, this is not captured.
        _ = writeln!(std::io::stderr(), "skipped a test of the renderer: there is no OpenGL adapter");
        return;
    };
    let everything = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&everything)).expect("a device");

    let expected = format!("{} runs on OpenGL", adapter.get_info().name);
    for outcome in [Gpu::open(&adapter).map(drop), Gpu { device, queue }.check()] {
        let refusal = outcome.expect_err("a refusal").to_string();
        assert!(refusal.contains(&expected) && refusal.contains("Vulkan"), "{refusal}");
    }
}
