//! The pipelines, one file for each kind of thing drawn.

mod backdrop;
mod casters;
mod lines;
mod occlusion;
mod outlines;
mod particles;
mod pipeline;
mod puffs;
mod shaders;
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

fn compile(device: &wgpu::Device, shader: &shaders::Shader) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(shader.source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.label), source })
}
