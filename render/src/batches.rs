//! The draws of each view of a frame: one for each model, however many instances and pieces it has.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::Gpu;
use crate::buffer::GrowingBuffer;
use crate::model::{Faces, Geometry, GpuVertex};
use crate::poses::{Placed, Span};
use crate::recorder::Pass;

pub(crate) const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
    Some(GpuVertex::LAYOUT),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Span>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![7 => Uint32x4, 8 => Uint32],
    }),
];

/// Instances that are drawn together.
struct Batch<'a> {
    geometry: &'a Geometry,
    skips_covered: bool,
    is_sectioned: bool,
    spans: Range<u32>,
}

/// The batches of one view.
pub(crate) struct Batches<'a>(Vec<Batch<'a>>);

/// What every batch of a frame draws from.
pub(crate) struct Spans {
    buffer: GrowingBuffer,
    staged: Vec<Span>,
}

impl Spans {
    pub fn new(gpu: &Gpu) -> Self {
        Self { buffer: GrowingBuffer::new(gpu, "instances", wgpu::BufferUsages::VERTEX), staged: Vec::new() }
    }

    /// Batches what a view can see, in order of first appearance, so that glass blends alike on every run.
    pub fn batch<'a>(&mut self, placed: &[Placed<'a>], clip_from_world: &glam::Mat4) -> Batches<'a> {
        let mut indices = HashMap::new();
        let mut groups: Vec<Vec<&Placed>> = Vec::new();
        for one in placed.iter().filter(|one| one.is_within(clip_from_world)) {
            let key = (Arc::as_ptr(one.geometry), one.span.stride, one.span.is_sectioned);
            let index = *indices.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(one);
        }
        let batch = |group: Vec<&Placed<'a>>| {
            let (start, is_sectioned) = (self.staged.len() as u32, group[0].span.is_sectioned != 0);
            self.staged.extend(group.iter().map(|one| one.span));
            // Caps are the far sides of solids, seen from within, so a section needs every face.
            let skips_covered = group[0].span.stride == 0 && !is_sectioned;
            Batch { geometry: group[0].geometry, skips_covered, is_sectioned, spans: start..self.staged.len() as u32 }
        };
        Batches(groups.into_iter().map(batch).collect())
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        self.buffer.write(gpu, &self.staged);
        self.staged.clear();
    }
}

/// A view's batches, with what they draw from.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub batches: &'a Batches<'a>,
    pub poses: &'a wgpu::BindGroup,
    pub spans: &'a Spans,
    /// The image of faces that have none.
    pub white: &'a wgpu::BindGroup,
}

impl Scene<'_> {
    pub fn is_empty(&self) -> bool {
        self.batches.0.is_empty()
    }

    /// Draws the faces for which `choose` gives a pipeline. It is told whether they are sectioned.
    ///
    /// Poses are bound to group 1, surfaces to group 2, and the faces' image to group 3.
    pub fn draw<'p>(&self, pass: &mut Pass<'_>, choose: impl Fn(&Faces, bool) -> Option<&'p wgpu::RenderPipeline>) {
        pass.set_bind_group(1, self.poses, &[]);
        pass.set_vertex_buffer(1, self.spans.buffer.buffer().slice(..));
        for Batch { geometry, skips_covered, is_sectioned, spans } in &self.batches.0 {
            for faces in &geometry.faces {
                let indices = if *skips_covered { &faces.exposed } else { &faces.all };
                if indices.is_empty() {
                    continue;
                }
                let Some(pipeline) = choose(faces, *is_sectioned) else { continue };
                pass.set_pipeline(pipeline);
                pass.set_bind_group(2, &geometry.surfaces, &[]);
                pass.set_bind_group(3, faces.image.as_deref().unwrap_or(self.white), &[]);
                pass.set_vertex_buffer(0, geometry.vertices.slice(..));
                pass.set_index_buffer(geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_triangles(indices.clone(), spans.clone());
            }
        }
    }
}
