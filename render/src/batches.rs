//! The draws of each view of a frame: one for each model, however many instances and pieces it has.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::Gpu;
use crate::buffer::GrowingBuffer;
use crate::model::{Faces, Geometry, GpuVertex};
use crate::poses::{Placed, Poses, Span};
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
    /// The place among the sorted triangles of each of its sets of glass faces, if it has been sorted.
    sorted: Vec<Range<u32>>,
}

/// The batches of one view.
pub(crate) struct Batches<'a>(Vec<Batch<'a>>);

/// What every batch of a frame draws from.
pub(crate) struct Spans {
    buffer: GrowingBuffer,
    staged: Vec<Span>,
    sorted_buffer: GrowingBuffer,
    sorted: Vec<[u32; 3]>,
}

impl Spans {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: GrowingBuffer::new(gpu, "instances", wgpu::BufferUsages::VERTEX),
            staged: Vec::new(),
            sorted_buffer: GrowingBuffer::new(gpu, "sorted glass", wgpu::BufferUsages::INDEX),
            sorted: Vec::new(),
        }
    }

    /// Batches what a view can see.
    pub fn batch<'a>(&mut self, placed: &[Placed<'a>], clip_from_world: &glam::Mat4) -> Batches<'a> {
        let seen = placed.iter().filter(|one| one.is_within(clip_from_world));
        Batches(self.batches(seen).into_iter().map(|(batch, _)| batch).collect())
    }

    /// Batches the glass that a view can see, from back to front. The instances of one model share one order of their
    /// panes, which is right for the nearest.
    pub fn batch_glass<'a>(
        &mut self,
        placed: &[Placed<'a>],
        clip_from_world: &glam::Mat4,
        eye: glam::Vec3,
        poses: &Poses,
    ) -> Batches<'a> {
        let has_glass = |one: &&Placed| one.geometry.faces.iter().any(|faces| faces.glass.is_some());
        let mut seen: Vec<&Placed> =
            placed.iter().filter(has_glass).filter(|one| one.is_within(clip_from_world)).collect();
        let farther =
            |a: &Placed, b: &Placed| b.centre().distance_squared(eye).total_cmp(&a.centre().distance_squared(eye));
        seen.sort_by(|a, b| farther(a, b));
        let mut batches = self.batches(seen.into_iter());
        batches.sort_by(|a, b| farther(a.1, b.1));
        for (batch, nearest) in &mut batches {
            for glass in batch.geometry.faces.iter().filter_map(|faces| faces.glass.as_ref()) {
                let start = 3 * self.sorted.len() as u32;
                glass.sort_into(&mut self.sorted, eye, batch.skips_covered, |piece| poses.pose_of(nearest, piece));
                batch.sorted.push(start..3 * self.sorted.len() as u32);
            }
        }
        Batches(batches.into_iter().map(|(batch, _)| batch).collect())
    }

    /// Returns the batches in order of first appearance, each with its last instance.
    fn batches<'a, 'p>(&mut self, placed: impl Iterator<Item = &'p Placed<'a>>) -> Vec<(Batch<'a>, &'p Placed<'a>)> {
        let mut indices = HashMap::new();
        let mut groups: Vec<Vec<&Placed>> = Vec::new();
        for one in placed {
            let key = (Arc::as_ptr(one.geometry), one.span.stride, one.span.is_sectioned);
            let index = *indices.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(one);
        }
        let batch = |group: Vec<&'p Placed<'a>>| {
            let (start, is_sectioned) = (self.staged.len() as u32, group[0].span.is_sectioned != 0);
            self.staged.extend(group.iter().map(|one| one.span));
            // Caps are the far sides of solids, seen from within, so a section needs every face.
            let skips_covered = group[0].span.stride == 0 && !is_sectioned;
            let (geometry, spans) = (group[0].geometry, start..self.staged.len() as u32);
            (Batch { geometry, skips_covered, is_sectioned, spans, sorted: Vec::new() }, group[group.len() - 1])
        };
        groups.into_iter().map(batch).collect()
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        self.buffer.write(gpu, &self.staged);
        self.staged.clear();
        self.sorted_buffer.write(gpu, &self.sorted);
        self.sorted.clear();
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
        for Batch { geometry, skips_covered, is_sectioned, spans, sorted } in &self.batches.0 {
            let mut sorted = sorted.iter().filter(|range| range.end <= 3 * self.spans.sorted_buffer.count());
            for faces in &geometry.faces {
                let own = (&geometry.indices, if *skips_covered { &faces.exposed } else { &faces.all });
                let sorted = faces.glass.as_ref().and_then(|_| sorted.next());
                let (index_buffer, indices) = sorted.map_or(own, |range| (self.spans.sorted_buffer.buffer(), range));
                if indices.is_empty() {
                    continue;
                }
                let Some(pipeline) = choose(faces, *is_sectioned) else { continue };
                pass.set_pipeline(pipeline);
                pass.set_bind_group(2, &geometry.surfaces, &[]);
                pass.set_bind_group(3, faces.images.as_ref().map_or(self.white, |images| &images.group), &[]);
                pass.set_vertex_buffer(0, geometry.vertices.slice(..));
                pass.set_index_buffer(index_buffer.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_triangles(indices.clone(), spans.clone());
            }
        }
    }
}
