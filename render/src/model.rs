//! A model on the device.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::util::DeviceExt;

use crate::buffer::{single_group, storage_layout};
use crate::surface::GpuSurface;
use crate::{Gpu, ModelData, RenderError, Vertex};

/// `UNCOVERED` in `poses.wgsl`.
const UNCOVERED: u32 = u32::MAX;

/// An uploaded [`ModelData`]. Clones share its buffers, which are freed with the last of them.
#[derive(Clone, Debug)]
pub struct Model {
    pieces: u32,
    /// `None` when there are no triangles, since wgpu cannot bind an empty buffer.
    pub(crate) geometry: Option<Arc<Geometry>>,
}

#[derive(Debug)]
pub(crate) struct Geometry {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub surfaces: wgpu::BindGroup,
    opaque: Faces,
    glass: Faces,
}

#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Opaque,
    Glass,
}

/// Covered faces come last in the index buffer, so that an intact instance can stop short of them.
#[derive(Debug)]
struct Faces {
    exposed: Range<u32>,
    all: Range<u32>,
}

/// `Vertex` in `poses.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct GpuVertex {
    position: Vec3,
    normal: Vec3,
    piece: u32,
    covered_by: u32,
    /// The surface's index, shifted left, and `cut` in the lowest bit.
    surface_and_cut: u32,
}

impl GpuVertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Uint32, 3 => Uint32, 4 => Uint32
        ],
    };
}

impl Model {
    /// How many pieces it has.
    pub fn pieces(&self) -> u32 {
        self.pieces
    }

    pub(crate) fn upload(gpu: &Gpu, data: &ModelData) -> Result<Self, RenderError> {
        check_sizes(gpu, data)?;
        data.validate()?;
        let geometry = (!data.indices.is_empty()).then(|| Arc::new(Geometry::new(gpu, data)));
        Ok(Self { pieces: data.pieces, geometry })
    }
}

fn check_sizes(gpu: &Gpu, data: &ModelData) -> Result<(), RenderError> {
    let (buffer, storage) = (gpu.device.limits().max_buffer_size, gpu.max_storage_bytes());
    [
        ("vertices", data.vertices.len(), size_of::<GpuVertex>(), buffer),
        ("indices", data.indices.len(), size_of::<u32>(), buffer),
        ("surfaces", data.surfaces.len(), size_of::<GpuSurface>(), storage),
        ("pieces", data.pieces as usize, size_of::<crate::poses::GpuPose>(), storage),
    ]
    .into_iter()
    .try_for_each(|(what, count, stride, limit)| RenderError::check_size(what, count as u64 * stride as u64, limit))
}

impl Geometry {
    fn new(gpu: &Gpu, data: &ModelData) -> Self {
        let vertices = pack_vertices(data);
        let surfaces: Vec<GpuSurface> = data.surfaces.iter().map(GpuSurface::from).collect();

        let mut indices = Vec::with_capacity(data.indices.len());
        let mut append = |transparent: bool, covered: bool| {
            let start = indices.len() as u32;
            let triangles = data.indices.as_chunks::<3>().0.iter().filter(|&&[first, ..]| {
                is_transparent(data, &data.vertices[first as usize]) == transparent
                    && (vertices[first as usize].covered_by != UNCOVERED) == covered
            });
            indices.extend(triangles.flatten().copied());
            start..indices.len() as u32
        };
        let [opaque, glass] = [false, true].map(|transparent| {
            let exposed = append(transparent, false);
            let all = exposed.start..append(transparent, true).end;
            Faces { exposed, all }
        });

        let device = &gpu.device;
        let buffer = |label, contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage })
        };
        let surfaces = buffer("surfaces", bytemuck::cast_slice(&surfaces), wgpu::BufferUsages::STORAGE);
        Self {
            vertices: buffer("vertices", bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            indices: buffer("indices", bytemuck::cast_slice::<u32, u8>(&indices), wgpu::BufferUsages::INDEX),
            surfaces: single_group(device, &storage_layout(device), &surfaces),
            opaque,
            glass,
        }
    }

    pub fn index_range(&self, layer: Layer, intact: bool) -> Range<u32> {
        let faces = match layer {
            Layer::Opaque => &self.opaque,
            Layer::Glass => &self.glass,
        };
        if intact { faces.exposed.clone() } else { faces.all.clone() }
    }
}

fn is_transparent(data: &ModelData, vertex: &Vertex) -> bool {
    data.surfaces[vertex.surface as usize].is_transparent()
}

fn pack_vertices(data: &ModelData) -> Vec<GpuVertex> {
    let glass_pieces: HashSet<u32> =
        (data.vertices.iter()).filter(|vertex| is_transparent(data, vertex)).map(|vertex| vertex.piece).collect();
    let pack = |vertex: &Vertex| GpuVertex {
        position: vertex.position,
        normal: vertex.normal.normalize_or(Vec3::Y),
        piece: vertex.piece,
        // Dropping a face behind glass would open a view into the wall.
        covered_by: (vertex.covered_by)
            .filter(|cover| is_transparent(data, vertex) || !glass_pieces.contains(cover))
            .unwrap_or(UNCOVERED),
        surface_and_cut: vertex.surface << 1 | u32::from(vertex.cut),
    };
    data.vertices.iter().map(pack).collect()
}
