//! The pieces of models: opaque faces, the caps of a section, and glass.

use super::pipeline::{OVER, Pipeline, PipelineDef, SOLID_TRIANGLES};
use super::{compile, shaders};
use crate::batches::{Scene, VERTEX_BUFFERS};
use crate::buffer::storage_layout;
use crate::globals::Globals;
use crate::poses::Poses;
use crate::recorder::Pass;
use crate::textures::Textures;

pub(crate) struct Solids {
    opaque: Pipeline,
    /// This variant reads an image and drops pixels, both of which would slow the common case.
    trimmed: Pipeline,
    with_sheen: Pipeline,
    caps: Pipeline,
    glass: Pipeline,
}

impl Solids {
    pub fn new(device: &wgpu::Device, globals: &Globals, textures: &Textures) -> Self {
        let storage = storage_layout(device);
        let opaque = PipelineDef {
            module: &compile(device, &shaders::SOLIDS),
            vertex: "place_piece",
            fragment: "shade_opaque",
            groups: &[Some(&globals.layout), Some(&Poses::layout(device)), Some(&storage), Some(&textures.layout)],
            buffers: &VERTEX_BUFFERS,
            primitive: SOLID_TRIANGLES,
            blend: None,
        };
        let from_within = wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Front), ..SOLID_TRIANGLES };
        Self {
            opaque: opaque.build(device),
            trimmed: PipelineDef { fragment: "shade_trimmed", ..opaque }.build(device),
            with_sheen: PipelineDef { fragment: "shade_with_sheen", ..opaque }.build(device),
            caps: PipelineDef { vertex: "place_cap", fragment: "shade_cap", primitive: from_within, ..opaque }
                .build(device),
            glass: PipelineDef { fragment: "shade_glass", blend: OVER, ..opaque }.build(device),
        }
    }

    pub fn draw_opaque(&self, pass: &mut Pass<'_>, scene: Scene<'_>) {
        let [opaque, trimmed, with_sheen, caps] =
            [&self.opaque, &self.trimmed, &self.with_sheen, &self.caps].map(|pipeline| pipeline.for_pass(pass));
        scene.draw(pass, |faces, is_sectioned| {
            let matt = if is_sectioned || faces.images.is_some() { trimmed } else { opaque };
            faces.glass.is_none().then_some(if faces.has_sheen { with_sheen } else { matt })
        });
        scene.draw(pass, |faces, is_sectioned| (is_sectioned && faces.glass.is_none()).then_some(caps));
    }

    pub fn draw_glass(&self, pass: &mut Pass<'_>, scene: Scene<'_>) {
        let glass = self.glass.for_pass(pass);
        scene.draw(pass, |faces, _| faces.glass.is_some().then_some(glass));
    }
}
