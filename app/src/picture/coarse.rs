//! An intact building in few solids, to be drawn from afar.

use super::mesh;
use std::ops::Range;
use topple_render::{Model, ModelData, RenderError, Renderer, Srgb, Tint};
use topple_sim::math::Vec3;
use topple_sim::{Archetype, Id};

/// A face with this share of it against other solids cannot be seen.
const HIDDEN_SHARE: f32 = 0.995;
/// A bond this near a face's plane lies on it, in metres.
const ON_PLANE: f32 = 0.006;

pub struct Coarse {
    pub model: Model,
    /// The chunks that each piece stands for.
    pub chunks: Vec<Range<usize>>,
}

impl Coarse {
    pub fn new(renderer: &Renderer, archetype: &Archetype) -> Result<Self, RenderError> {
        let all = &**archetype.chunks();
        let firsts: Vec<usize> = archetype.coarse_solids().filter_map(|(_, chunk)| all.element_offset(chunk)).collect();
        let ends = firsts.iter().copied().skip(1).chain([all.len()]);
        let chunks: Vec<Range<usize>> = firsts.iter().zip(ends).map(|(&first, end)| first..end).collect();
        let mut data = mesh::model(archetype, archetype.coarse_solids());
        cover_hidden_faces(&mut data, archetype, &firsts);
        Ok(Self { model: renderer.upload(&data)?, chunks })
    }

    /// Each piece's tint: the mean of its chunks', which is what would be seen of them from afar.
    pub fn tints(&self, of_chunks: &[Tint]) -> Vec<Tint> {
        let mean = |chunks: &Range<usize>| {
            let tints = &of_chunks[chunks.clone()];
            let strength: f32 = tints.iter().map(|tint| tint.strength).sum();
            let color: Vec3 = tints.iter().map(|tint| Vec3::from(tint.color.0.map(f32::from)) * tint.strength).sum();
            let color = Srgb((color / strength.max(1e-6)).round().to_array().map(|channel| channel as u8));
            Tint { color, strength: strength / tints.len() as f32 }
        };
        self.chunks.iter().map(mean).collect()
    }
}

/// Finds them by their bonds, since several solids may share in hiding one. `firsts` has each piece's first chunk.
fn cover_hidden_faces(data: &mut ModelData, archetype: &Archetype, firsts: &[usize]) {
    let mut joints = vec![Vec::new(); firsts.len()];
    for bond in archetype.bonds().iter() {
        let [a, b] = bond.chunks.map(|chunk| firsts.partition_point(|&first| first <= chunk.index()) - 1);
        let [is_a_clear, is_b_clear] =
            bond.chunks.map(|chunk| archetype.materials()[archetype.chunks()[chunk].material].look.opacity < 1.0);
        for (piece, outward, is_hidden) in
            [(a, bond.normal, is_a_clear || !is_b_clear), (b, -bond.normal, is_b_clear || !is_a_clear)]
        {
            joints[piece].extend((a != b && is_hidden).then_some((outward, bond.centre, bond.area)));
        }
    }

    let vertices = &mut data.vertices;
    vertices.iter_mut().for_each(|vertex| vertex.covered_by = None);
    let side = |triangle: &[u32; 3]| (vertices[triangle[0] as usize].piece, vertices[triangle[0] as usize].normal);
    let is_hidden = |face: &&[[u32; 3]]| {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize].position);
        let ((piece, normal), [corner, ..]) = (side(&face[0]), corners(&face[0]));
        let area: f32 = face.iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        let on_face = joints[piece as usize].iter().filter(|(outward, centre, _)| {
            outward.dot(normal) > 0.999 && (*centre - corner).dot(normal).abs() < ON_PLANE
        });
        on_face.map(|(.., area)| area).sum::<f32>() >= area * HIDDEN_SHARE
    };
    let faces = data.indices.as_chunks::<3>().0.chunk_by(|a, b| side(a) == side(b));
    let hidden: Vec<u32> = faces.filter(is_hidden).flatten().flatten().copied().collect();
    // The pieces never part, so any of them will do as the cover.
    for index in hidden {
        vertices[index as usize].covered_by = Some(vertices[index as usize].piece);
    }
}
