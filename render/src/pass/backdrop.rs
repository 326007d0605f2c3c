//! The sky and the endless ground, each one quad over the whole picture.

use super::pipeline::{Pipeline, PipelineDef, TWO_SIDED_STRIP};
use super::{compile, shaders};
use crate::globals::Globals;
use crate::recorder::Pass;

pub(crate) struct Backdrop {
    sky: Pipeline,
    ground: Pipeline,
}

impl Backdrop {
    pub fn new(device: &wgpu::Device, globals: &Globals) -> Self {
        let sky = PipelineDef {
            module: &compile(device, &shaders::BACKDROP),
            vertex: "place_sky",
            fragment: "shade_sky",
            groups: &[Some(&globals.layout)],
            buffers: &[],
            primitive: TWO_SIDED_STRIP,
            blend: None,
        };
        let ground = PipelineDef { vertex: "place_ground", fragment: "shade_ground", ..sky };
        Self { sky: sky.build(device), ground: ground.build(device) }
    }

    pub fn draw_sky(&self, pass: &mut Pass<'_>) {
        let pipeline = self.sky.for_pass(pass);
        pass.set_pipeline(pipeline);
        pass.draw_quads(1);
    }

    pub fn draw_ground(&self, pass: &mut Pass<'_>) {
        let pipeline = self.ground.for_pass(pass);
        pass.set_pipeline(pipeline);
        pass.draw_quads(1);
    }
}
