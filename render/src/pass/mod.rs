//! The pipelines, one file for each kind of thing drawn.

/// Compiles the named files of `shaders/` as one module, since WGSL has no imports.
macro_rules! shader {
    ($device:expr, $($file:literal),+) => {
        $device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(concat!($($file, ".wgsl "),+)),
            source: wgpu::ShaderSource::Wgsl(
                concat!($(include_str!(concat!("../shaders/", $file, ".wgsl"))),+).into(),
            ),
        })
    };
}

mod backdrop;
mod casters;
mod lines;
mod occlusion;
mod outlines;
mod particles;
mod pipeline;
mod puffs;
mod shadows;
mod solids;

pub(crate) use backdrop::Backdrop;
pub(crate) use casters::Casters;
pub(crate) use lines::Lines;
pub(crate) use occlusion::Occlusion;
pub(crate) use outlines::Outlines;
pub(crate) use particles::Particles;
pub(crate) use puffs::Puffs;

pub(crate) use shadows::Shadows;
pub(crate) use solids::Solids;
