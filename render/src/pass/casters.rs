//! Maps of the depth of opaque faces: as the sun sees them, or from straight above.

use bytemuck::{Pod, Zeroable};
use glam::Mat4;

use super::pipeline::{SOLID_TRIANGLES, layout};
use super::{compile, shaders};
use crate::Slab;
use crate::batches::{Scene, VERTEX_BUFFERS};
use crate::buffer::{Slot, bind_group, bind_layout, writable};
use crate::fingerprint::Fingerprint;
use crate::poses::Poses;
use crate::recorder::PassRecorder;
use crate::targets::DEPTH_FORMAT;

/// `Sight` in `casters.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Sight {
    clip_from_world: [f32; 16],
    section: [f32; 8],
    sees_moving: [u32; 4],
}

impl Sight {
    pub fn new(clip_from_world: Mat4, section: Option<Slab>, sees_moving: bool) -> Self {
        let section = section.unwrap_or(Slab::EVERYWHERE).to_array();
        Self { clip_from_world: clip_from_world.to_cols_array(), section, sees_moving: [sees_moving.into(); 4] }
    }
}

pub(super) struct DepthMap {
    pub view: wgpu::TextureView,
    sight: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// What the map holds now.
    drawn: Option<Fingerprint>,
}

pub(crate) struct Casters {
    sight: wgpu::BindGroupLayout,
    whole: wgpu::RenderPipeline,
    sectioned: wgpu::RenderPipeline,
}

impl Casters {
    pub fn new(device: &wgpu::Device) -> Self {
        let sight = bind_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[Slot::Uniform]);
        let module = &compile(device, &shaders::CASTERS);
        let [whole, sectioned] = [false, true].map(|is_sectioned| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("casters"),
                layout: Some(&layout(device, &[Some(&sight), Some(&Poses::layout(device))])),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("place_caster"),
                    compilation_options: Default::default(),
                    buffers: &VERTEX_BUFFERS,
                },
                // Light that enters by a cut is stopped by the solid's far side.
                primitive: wgpu::PrimitiveState {
                    cull_mode: (!is_sectioned).then_some(wgpu::Face::Back),
                    ..SOLID_TRIANGLES
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: wgpu::DepthBiasState { constant: 4, slope_scale: 1.0, clamp: 0.0 },
                }),
                multisample: Default::default(),
                fragment: is_sectioned.then(|| wgpu::FragmentState {
                    module,
                    entry_point: Some("trim_caster"),
                    compilation_options: Default::default(),
                    targets: &[],
                }),
                multiview_mask: None,
                cache: None,
            })
        });
        Self { sight, whole, sectioned }
    }

    pub(super) fn map(&self, device: &wgpu::Device, view: wgpu::TextureView) -> DepthMap {
        let sight = writable(device, "sight", size_of::<Sight>() as u64, wgpu::BufferUsages::UNIFORM);
        DepthMap { view, group: bind_group(device, &self.sight, [sight.as_entire_binding()]), sight, drawn: None }
    }

    /// Does nothing if the map already holds these `solids`, as it does while the camera orbits a still scene.
    pub(super) fn draw(
        &self,
        recorder: &mut PassRecorder<'_>,
        map: &mut DepthMap,
        sight: Sight,
        scene: Scene<'_>,
        solids: Fingerprint,
    ) {
        let wanted = solids.with(sight);
        if map.drawn.replace(wanted) != Some(wanted) {
            recorder.gpu.queue.write_buffer(&map.sight, 0, bytemuck::bytes_of(&sight));
            let mut pass = recorder.depth(&map.view);
            pass.set_bind_group(0, &map.group, &[]);
            scene.draw(&mut pass, |faces, is_sectioned| {
                (faces.glass.is_none()).then_some(if is_sectioned { &self.sectioned } else { &self.whole })
            });
        }
    }
}
