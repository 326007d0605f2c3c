//! An intact building in few solids, or in its models' own LODs, to be drawn from afar.

use super::looks::Looks;
use super::mesh;
use std::ops::Range;
use topple_render::glam::{Vec3, Vec4};
use topple_render::{Model, ModelData, RenderError, Renderer, Tint};
use topple_sim::archetype::Purpose;
use topple_sim::geometry::Facet;
use topple_sim::{Archetype, Id, PartId};

/// A face with this share of it against other solids cannot be seen.
const HIDDEN_SHARE: f32 = 0.995;
/// A bond this near a face's plane lies on it, in metres.
const ON_PLANE: f32 = 0.006;

pub struct Coarse {
    pub model: Model,
    /// The chunks that each piece stands for.
    pub chunks: Vec<Range<usize>>,
}

/// Returns the coarsest LOD up to `level` that the model of `part`, or of any part, supplies. It is 0 if none does.
pub fn supplied_level(archetype: &Archetype, part: Option<PartId>, level: u8) -> u8 {
    let own = archetype.stand_ins().iter().filter(|stand_in| part.is_none_or(|part| stand_in.part == part));
    let levels = own.filter_map(|stand_in| if let Purpose::Lod(level) = stand_in.purpose { Some(level) } else { None });
    levels.filter(|&supplied| supplied <= level).max().unwrap_or(0)
}

impl Coarse {
    pub fn new(renderer: &Renderer, archetype: &Archetype, looks: &Looks, level: u8) -> Result<Self, RenderError> {
        let all = &**archetype.chunks();
        let mut pieces: Vec<(Vec<Facet>, usize)> = Vec::new();
        for (solid, chunk) in archetype.coarse_solids() {
            let (first, level) =
                (all.element_offset(chunk).unwrap_or(0), supplied_level(archetype, Some(chunk.part), level));
            if level == 0 {
                pieces.push((solid.facets().collect(), first));
            } else if pieces.last().is_none_or(|&(_, last)| all[last].part != chunk.part) {
                let own = archetype
                    .stand_ins()
                    .iter()
                    .filter(|own| (own.part, own.purpose) == (chunk.part, Purpose::Lod(level)));
                pieces.push((own.flat_map(|own| own.facets()).collect(), first));
            }
        }
        let firsts: Vec<usize> = pieces.iter().map(|&(_, first)| first).collect();
        let ends = firsts.iter().copied().skip(1).chain([all.len()]);
        let chunks: Vec<Range<usize>> = firsts.iter().zip(ends).map(|(&first, end)| first..end).collect();
        let mut data = mesh::of_facets(
            archetype,
            looks,
            pieces.into_iter().map(|(facets, first)| (facets.into_iter(), &all[first])),
        );
        cover_hidden_faces(&mut data, archetype, &firsts);
        Ok(Self { model: renderer.upload(&data)?, chunks })
    }

    /// Gives each piece the tint of its most typical chunk. A mean of the tints might be in no legend.
    pub fn tints(&self, of_chunks: &[Tint]) -> Vec<Tint> {
        let point = |tint: &Tint| Vec3::from(tint.color.0.map(f32::from)).extend(255.0) * tint.strength;
        let typical = |chunks: &Range<usize>| {
            let tints = &of_chunks[chunks.clone()];
            let mean = tints.iter().map(point).sum::<Vec4>() / tints.len() as f32;
            let nearest =
                tints.iter().min_by(|a, b| point(a).distance_squared(mean).total_cmp(&point(b).distance_squared(mean)));
            nearest.copied().unwrap_or_default()
        };
        self.chunks.iter().map(typical).collect()
    }
}

/// Marks the faces that lie against other solids. They are found by their bonds, since several solids may share in
/// hiding one face. `firsts` has each piece's first chunk.
fn cover_hidden_faces(data: &mut ModelData, archetype: &Archetype, firsts: &[usize]) {
    let mut joints = vec![Vec::new(); firsts.len()];
    for bond in archetype.bonds().iter() {
        let [a, b] = bond.chunks.map(|chunk| firsts.partition_point(|&first| first <= chunk.index()) - 1);
        let [is_a_clear, is_b_clear] =
            bond.chunks.map(|chunk| archetype.materials()[archetype.chunks()[chunk].material].look.opacity < 1.0);
        for (piece, outward, is_hidden) in
            [(a, bond.normal, is_a_clear || !is_b_clear), (b, -bond.normal, is_b_clear || !is_a_clear)]
        {
            if a != b && is_hidden {
                joints[piece].push((outward, bond.centre, bond.area));
            }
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
