//! The sky and the endless ground, each one quad over the whole picture.

use super::pipeline::{PipelineDef, TWO_SIDED_STRIP};
use crate::globals::Globals;

pub(crate) struct Backdrop {
    sky: wgpu::RenderPipeline,
    ground: wgpu::RenderPipeline,
}

impl Backdrop {
    pub fn new(device: &wgpu::Device, globals: &Globals) -> Self {
        let sky = PipelineDef {
            module: &shader!(device, "globals", "noise", "light", "backdrop"),
            vertex: "place_sky",
            fragment: "shade_sky",
            groups: &[Some(&globals.layout)],
            buffers: &[],
            primitive: TWO_SIDED_STRIP,
            transparent: false,
        };
        let ground = PipelineDef { vertex: "place_ground", fragment: "shade_ground", ..sky };
        Self { sky: sky.build(device), ground: ground.build(device) }
    }

    pub fn draw_sky(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.sky);
        pass.draw(0..4, 0..1);
    }

    pub fn draw_ground(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.ground);
        pass.draw(0..4, 0..1);
    }
}
