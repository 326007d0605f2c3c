//! The pieces of models: opaque faces, and glass.

use super::pipeline::{PipelineDef, SOLID_TRIANGLES};
use crate::buffer::storage_layout;
use crate::globals::Globals;
use crate::model::Layer;
use crate::poses::Poses;

pub(crate) struct Solids {
    opaque: wgpu::RenderPipeline,
    glass: wgpu::RenderPipeline,
}

impl Solids {
    pub fn new(device: &wgpu::Device, globals: &Globals) -> Self {
        let storage = storage_layout(device);
        let opaque = PipelineDef {
            module: &shader!(device, "globals", "noise", "light", "poses", "patterns", "solids"),
            vertex: "place_piece",
            fragment: "shade_opaque",
            groups: &[Some(&globals.layout), Some(&storage), Some(&storage)],
            buffers: &Poses::VERTEX_BUFFERS,
            primitive: SOLID_TRIANGLES,
            transparent: false,
        };
        let glass = PipelineDef { fragment: "shade_glass", transparent: true, ..opaque };
        Self { opaque: opaque.build(device), glass: glass.build(device) }
    }

    pub fn draw_opaque(&self, pass: &mut wgpu::RenderPass<'_>, poses: &Poses) {
        pass.set_pipeline(&self.opaque);
        poses.draw(pass, Layer::Opaque);
    }

    /// Glass is not sorted: panes are faint and alike in colour, so their order hardly shows.
    pub fn draw_glass(&self, pass: &mut wgpu::RenderPass<'_>, poses: &Poses) {
        pass.set_pipeline(&self.glass);
        poses.draw(pass, Layer::Glass);
    }
}
