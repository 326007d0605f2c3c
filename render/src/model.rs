//! A model on the device.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::buffer::{bind_group, filled, storage_layout};
use crate::glass::Glass;
use crate::surface::GpuSurface;
use crate::textures::{Bound, Textures};
use crate::{Gpu, ModelData, RenderError, Srgb, Surface, Vertex};

/// `UNCOVERED` in `poses.wgsl`.
const UNCOVERED: u32 = u32::MAX;

/// An uploaded [`ModelData`]. Clones share its buffers, which are freed with the last of them.
#[derive(Clone, Debug)]
pub struct Model {
    pieces: u32,
    /// The buffers, or `None` when there are no triangles, since wgpu cannot bind an empty buffer.
    pub(crate) geometry: Option<Arc<Geometry>>,
}

#[derive(Debug)]
pub(crate) struct Geometry {
    /// A number that no two uploads share.
    pub serial: u64,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub surfaces: wgpu::BindGroup,
    pub faces: Vec<Faces>,
    /// The middle of the box around the model. `reach` is half that box's size.
    pub centre: Vec3,
    pub reach: Vec3,
}

/// The triangles that one call draws. Covered ones come last, so that an intact instance can stop short of them.
#[derive(Debug)]
pub(crate) struct Faces {
    /// The triangles again, if they are glass, so that they can be sorted.
    pub glass: Option<Glass>,
    pub images: Option<Bound>,
    pub has_sheen: bool,
    pub exposed: Range<u32>,
    pub all: Range<u32>,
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
    uv: Vec2,
    color: [u8; 4],
}

impl GpuVertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Uint32, 3 => Uint32, 4 => Uint32, 5 => Float32x2, 6 => Unorm8x4
        ],
    };
}

impl Model {
    /// Returns how many pieces the model has.
    pub fn pieces(&self) -> u32 {
        self.pieces
    }

    pub(crate) fn upload(gpu: &Gpu, textures: &Textures, data: &ModelData) -> Result<Self, RenderError> {
        check_sizes(gpu, data)?;
        data.validate()?;
        let geometry = (!data.indices.is_empty()).then(|| Arc::new(Geometry::new(gpu, textures, data)));
        Ok(Self { pieces: data.pieces, geometry })
    }
}

fn check_sizes(gpu: &Gpu, data: &ModelData) -> Result<(), RenderError> {
    let (buffer, storage) = (gpu.device.limits().max_buffer_size, gpu.max_storage_bytes());
    [
        ("vertices", data.vertices.len(), size_of::<GpuVertex>(), buffer),
        ("indices", data.indices.len(), size_of::<u32>(), buffer),
        ("surfaces", data.surfaces.len(), size_of::<[GpuSurface; 2]>(), storage),
        ("pieces", data.pieces as usize, size_of::<crate::pose::GpuPose>(), storage),
    ]
    .into_iter()
    .try_for_each(|(what, count, stride, limit)| RenderError::check_size(what, count as u64 * stride as u64, limit))
}

impl Geometry {
    fn new(gpu: &Gpu, textures: &Textures, data: &ModelData) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        let vertices = pack_vertices(data);
        let surfaces: Vec<_> = data.surfaces.iter().map(GpuSurface::outside_and_interior).collect();

        let kind = |&[first, ..]: &[u32; 3]| {
            let vertex = &data.vertices[first as usize];
            let outside = Some(&data.surfaces[vertex.surface as usize]).filter(|_| !vertex.cut);
            (
                is_transparent(data, vertex),
                outside.map_or([None; 4], Surface::images),
                outside.is_some_and(Surface::has_sheen),
            )
        };
        let is_covered = |&[first, ..]: &[u32; 3]| vertices[first as usize].covered_by != UNCOVERED;
        let mut triangles = data.indices.as_chunks::<3>().0.to_vec();
        triangles.sort_by_cached_key(|triangle| (kind(triangle), is_covered(triangle)));
        let mut end = 0;
        let faces = triangles.chunk_by(|a, b| kind(a) == kind(b)).map(|alike| {
            let ((is_glass, images, has_sheen), start) = (kind(&alike[0]), end);
            end += 3 * alike.len() as u32;
            Faces {
                glass: is_glass.then(|| Glass::new(alike, &data.vertices, is_covered)),
                images: (images != [None; 4])
                    .then(|| textures.bind(gpu, images.map(|image| Some(&data.images[image? as usize])))),
                has_sheen,
                exposed: start..start + 3 * alike.partition_point(|triangle| !is_covered(triangle)) as u32,
                all: start..end,
            }
        });

        let device = &gpu.device;
        let surfaces = filled(gpu, "surfaces", &surfaces, wgpu::BufferUsages::STORAGE);
        let positions = || vertices.iter().map(|vertex| vertex.position);
        let (min, max) = (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max));
        Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            faces: faces.collect(),
            vertices: filled(gpu, "vertices", &vertices, wgpu::BufferUsages::VERTEX),
            indices: filled(gpu, "indices", &triangles, wgpu::BufferUsages::INDEX),
            surfaces: bind_group(device, &storage_layout(device), [surfaces.as_entire_binding()]),
            centre: min.midpoint(max),
            reach: (max - min) / 2.0,
        }
    }
}

fn is_transparent(data: &ModelData, vertex: &Vertex) -> bool {
    data.surfaces[vertex.surface as usize].is_transparent()
}

fn pack_vertices(data: &ModelData) -> Vec<GpuVertex> {
    let mut glass_pieces: HashSet<u32> =
        (data.vertices.iter()).filter(|vertex| is_transparent(data, vertex)).map(|vertex| vertex.piece).collect();
    // A piece that only has a clear skin must still hide the cuts between it and its neighbours.
    let solid = data.vertices.iter().filter(|vertex| vertex.cut && !is_transparent(data, vertex));
    solid.for_each(|vertex| _ = glass_pieces.remove(&vertex.piece));
    let pack = |vertex: &Vertex| GpuVertex {
        position: vertex.position,
        normal: vertex.normal.normalize_or(Vec3::Y),
        piece: vertex.piece,
        // Dropping a face behind glass would open a view into the wall.
        covered_by: (vertex.covered_by)
            .filter(|cover| is_transparent(data, vertex) || !glass_pieces.contains(cover))
            .unwrap_or(UNCOVERED),
        surface_and_cut: vertex.surface << 1 | u32::from(vertex.cut),
        uv: if vertex.uv.is_finite() { vertex.uv } else { Vec2::ZERO },
        color: vertex.color.unwrap_or(Srgb([255; 3])).with_alpha(1.0),
    };
    data.vertices.iter().map(pack).collect()
}
