//! Solids as the renderer's models.

use super::finishes::Finishes;
use super::looks::Looks;
use super::rough;
use std::collections::BTreeMap;
use topple_render::{ModelData, Pattern, Srgb, Surface, Vertex};
use topple_sim::archetype::Chunk;
use topple_sim::geometry::{Coat, Facet, Solid};
use topple_sim::math::{Affine3A, Vec2, Vec3};
use topple_sim::{Archetype, Id, design};

const USUAL_BRICK_METRES: Vec2 = Vec2::new(0.36, 0.12);

/// Returns the procedural surface of a chunk's material, as it lies on that chunk.
pub fn surface(archetype: &Archetype, chunk: &Chunk) -> Surface {
    surface_in(archetype.materials()[chunk.material].look, archetype, chunk)
}

fn surface_in(look: design::Look, archetype: &Archetype, chunk: &Chunk) -> Surface {
    let texture = archetype.texture(chunk);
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
    Surface::plain(Srgb(look.color))
        .with_pattern(pattern)
        .with_opacity(look.opacity)
        .with_pattern_from_model(pattern_from_model)
}

/// Makes a model with one piece for each solid, in order. Each solid comes with the chunk that it is or came from.
pub fn model<'a>(
    archetype: &Archetype,
    looks: &Looks,
    solids: impl Iterator<Item = (&'a Solid, &'a Chunk)>,
) -> ModelData {
    of_facets(archetype, looks, solids.map(|(solid, chunk)| (solid.facets(), chunk)))
}

/// Makes a model with one piece for each list of facets. The chunk gives the look of facets that have no finish.
pub fn of_facets<'a>(
    archetype: &Archetype,
    looks: &Looks,
    pieces: impl Iterator<Item = (impl Iterator<Item = Facet>, &'a Chunk)>,
) -> ModelData {
    let mut builder = Builder::default();
    pieces.for_each(|(facets, chunk)| builder.add(archetype, looks, facets, chunk));
    builder.data
}

/// Makes a model of pieces from any archetypes, all of which must outlive it.
#[derive(Default)]
pub struct Builder {
    pub data: ModelData,
    /// The finishes of each archetype, by its address.
    finishes: BTreeMap<*const Archetype, Finishes>,
    /// The surfaces of the outside and the inside of the last piece's chunk.
    own: [usize; 2],
    face: Vec<Vertex>,
}

impl Builder {
    pub fn add(&mut self, archetype: &Archetype, looks: &Looks, facets: impl Iterator<Item = Facet>, chunk: &Chunk) {
        let Self { data, finishes, own, face } = self;
        let finishes = finishes.entry(archetype).or_default();
        let look = looks.of(&archetype.materials()[chunk.material]);
        let surface = surface_in(look, archetype, chunk);
        // A pattern would tint the colour that the designer has chosen.
        let pattern = if look.interior_color.is_some() { Pattern::Plain } else { surface.pattern };
        let inside = surface.with_color(Srgb(archetype.inner_color_in(look, chunk))).with_pattern(pattern);
        for (side, wanted) in [surface, inside].into_iter().enumerate() {
            own[side] =
                own.iter().copied().find(|&known| data.surfaces.get(known) == Some(&wanted)).unwrap_or_else(|| {
                    data.surfaces.push(wanted);
                    data.surfaces.len() - 1
                });
        }
        let crumbles = matches!(surface.pattern, Pattern::Concrete | Pattern::Stone);
        for facet in facets.into_iter().map(|facet| archetype.textured(facet, chunk)) {
            let finish = if let Coat::Finish(id) = facet.coat { Some(finishes.add(archetype, id, data)) } else { None };
            face.clear();
            face.extend(facet.corners.iter().map(|corner| {
                Vertex::default()
                    .with_position(corner.position)
                    .with_normal(corner.normal)
                    .with_piece(data.pieces)
                    .with_surface(
                        finish.map_or(own[usize::from(facet.coat == Coat::Interior)] as u32, |finish| finish.surface),
                    )
                    .with_cut(facet.coat == Coat::Interior)
                    .with_covered_by(facet.covered_by.map(|chunk| chunk.index() as u32))
                    .with_uv(finish.map_or(Vec2::ZERO, |finish| finish.uv(corner.uv)))
                    .with_color(finish.map(|_| Srgb([0, 1, 2].map(|channel| corner.color[channel]))))
            }));
            let is_break = facet.coat == Coat::Interior && facet.covered_by.is_some();
            if crumbles && is_break && rough::add_teeth(data, face) {
                continue;
            }
            let first = data.vertices.len() as u32;
            data.vertices.extend(&*face);
            data.indices.extend((first + 2..data.vertices.len() as u32).flat_map(|last| [first, last - 1, last]));
        }
        data.pieces += 1;
    }
}

pub fn cuboid(color: Srgb, size: Vec3) -> ModelData {
    let mut data = ModelData::default().with_surfaces(vec![Surface::plain(color)]).with_pieces(1);
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (across, up) = normal.any_orthonormal_pair();
        let first = data.vertices.len() as u32;
        let corners =
            [across + up, up - across, -across - up, across - up].map(|corner| (normal + corner) * size / 2.0);
        let vertex = |position| Vertex::default().with_position(position).with_normal(normal);
        data.vertices.extend(corners.map(vertex));
        data.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    data
}
