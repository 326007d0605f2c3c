//! The graphics adapter, which some machines lack.

use std::io::Write;
use std::sync::LazyLock;
use topple_gpu::wgpu;

pub static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(open_device);

fn find_adapter() -> Result<wgpu::Adapter, wgpu::RequestAdapterError> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default()))
}

pub fn open_device() -> (wgpu::Device, wgpu::Queue) {
    let adapter = find_adapter().expect("the test has asked for one");
    let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
    pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_features, ..Default::default() }))
        .expect("a device")
}

/// Returns whether there is one. Under CI there must be.
pub fn has_adapter() -> bool {
    static ERROR: LazyLock<Option<String>> = LazyLock::new(|| find_adapter().err().map(|error| error.to_string()));
    if let Some(error) = &*ERROR {
        assert!(std::env::var_os("CI").is_none(), "CI is set, and {error}");
        // Unlike `eprintln!`, this is not captured.
        _ = writeln!(std::io::stderr(), "skipped a test of the solver: {error}");
    }
    ERROR.is_none()
}
