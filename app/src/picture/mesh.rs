//! Solids as the renderer's models.

use topple_render::{ModelData, Pattern, Srgb, Surface, Vertex};
use topple_sim::archetype::Chunk;
use topple_sim::design;
use topple_sim::geometry::Solid;
use topple_sim::math::{Affine3A, Vec2, Vec3};
use topple_sim::{Archetype, Id};

const USUAL_BRICK_METRES: Vec2 = Vec2::new(0.36, 0.12);

fn surface(archetype: &Archetype, chunk: &Chunk) -> Surface {
    let (look, texture) = (archetype.materials()[chunk.material].look, archetype.texture(chunk));
    let pattern = match look.pattern {
        design::Pattern::Concrete => Pattern::Concrete,
        design::Pattern::Stone => Pattern::Stone,
        design::Pattern::Brick => Pattern::Brick { size: texture.brick.unwrap_or(USUAL_BRICK_METRES) },
        design::Pattern::Wood => Pattern::Wood,
        design::Pattern::Tile => Pattern::Tile,
        design::Pattern::Plaster => Pattern::Plaster,
        design::Pattern::Metal => Pattern::Metal,
        design::Pattern::Glass => Pattern::Glass,
        _ => Pattern::Plain,
    };
    let pose = texture.building_from_texture().inverse();
    let pattern_from_model = Affine3A::from_rotation_translation(pose.rotation, pose.translation);
    Surface { pattern, opacity: look.opacity, pattern_from_model, ..Surface::plain(Srgb(look.color)) }
}

/// One piece for each solid, in order. Each comes with the chunk that it is or came from.
pub fn model<'a>(archetype: &Archetype, solids: impl Iterator<Item = (&'a Solid, &'a Chunk)>) -> ModelData {
    let mut data = ModelData::default();
    for (solid, chunk) in solids {
        let surface = surface(archetype, chunk);
        if data.surfaces.last() != Some(&surface) {
            data.surfaces.push(surface);
        }
        for face in solid.hull().faces() {
            let first = data.vertices.len() as u32;
            data.vertices.extend(solid.hull().corners(face).map(|position| Vertex {
                position,
                normal: face.normal,
                piece: data.pieces,
                surface: data.surfaces.len() as u32 - 1,
                cut: face.cut,
                covered_by: face.covered_by.map(|chunk| chunk.index() as u32),
                ..Vertex::default()
            }));
            data.indices.extend((first + 2..data.vertices.len() as u32).flat_map(|last| [first, last - 1, last]));
        }
        data.pieces += 1;
    }
    data
}

pub fn cuboid(color: Srgb, size: Vec3) -> ModelData {
    let mut data = ModelData { surfaces: vec![Surface::plain(color)], pieces: 1, ..ModelData::default() };
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (across, up) = normal.any_orthonormal_pair();
        let first = data.vertices.len() as u32;
        let corners =
            [across + up, up - across, -across - up, across - up].map(|corner| (normal + corner) * size / 2.0);
        let vertex = |position| Vertex { position, normal, ..Vertex::default() };
        data.vertices.extend(corners.map(vertex));
        data.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    data
}
