//! The models of the scenery: boxes, meshes and terrain.

use super::mesh;
use std::collections::BTreeMap;
use std::sync::Arc;
use topple_render::{Model, ModelData, Pattern, RenderError, Renderer, Srgb, Surface, Vertex};
use topple_sim::Obstacle;
use topple_sim::math::{Pose, Vec3};
use topple_sim::rapier3d::prelude::SharedShape;

const ROCK: Srgb = Srgb([132, 136, 128]);
const GRASS: Srgb = Srgb([112, 128, 88]);
/// Grass thins as the upward part of a slope's normal falls from the first of these to the second.
const GRASSY: [f32; 2] = [0.92, 0.7];

/// Each model is listed by the address of its shape.
#[derive(Default)]
pub struct SceneryModels(BTreeMap<usize, (SharedShape, Model)>);

impl SceneryModels {
    /// Returns each obstacle's model and pose. Models of the last call that are not asked for again are freed.
    pub fn show(&mut self, renderer: &Renderer, scenery: &[Obstacle]) -> Result<Vec<(Model, Pose)>, RenderError> {
        let (old, mut shown) = (std::mem::take(&mut self.0), Vec::new());
        for obstacle in scenery {
            let address = Arc::as_ptr(&obstacle.shape.0).addr();
            let model = match old.get(&address).or(self.0.get(&address)) {
                Some((_, model)) => model.clone(),
                None => match model_data(obstacle) {
                    Some(data) => renderer.upload(&data)?,
                    None => continue,
                },
            };
            shown.push((model.clone(), obstacle.pose));
            self.0.insert(address, (obstacle.shape.clone(), model));
        }
        Ok(shown)
    }
}

fn model_data(obstacle: &Obstacle) -> Option<ModelData> {
    if let Some(cuboid) = obstacle.shape.as_cuboid() {
        return Some(mesh::cuboid(ROCK, cuboid.half_extents * 2.0));
    }
    let (positions, triangles) = obstacle.triangles()?;
    Some(match obstacle.shape.as_heightfield() {
        Some(_) => terrain(&positions, &triangles),
        None => two_sided(&positions, &triangles),
    })
}

fn mottled(color: Srgb) -> ModelData {
    ModelData::default().with_surfaces(vec![Surface::plain(color).with_pattern(Pattern::Concrete)]).with_pieces(1)
}

/// Its length is twice the triangle's area.
fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn terrain(positions: &[Vec3], triangles: &[[u32; 3]]) -> ModelData {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for corners in triangles {
        let normal = normal(corners.map(|corner| positions[corner as usize]));
        corners.iter().for_each(|&corner| normals[corner as usize] += normal);
    }
    let vertex = |(&position, normal): (&Vec3, Vec3)| {
        let normal = normal.normalize_or(Vec3::Y);
        let bare = ((GRASSY[0] - normal.y) / (GRASSY[0] - GRASSY[1])).clamp(0.0, 1.0);
        let mixed = |channel: usize| f32::from(GRASS.0[channel]) * (1.0 - bare) + f32::from(ROCK.0[channel]) * bare;
        let color = Srgb([0, 1, 2].map(|channel| mixed(channel) as u8));
        Vertex::default().with_position(position).with_normal(normal).with_color(Some(color))
    };
    let mut data = mottled(Srgb([255; 3]));
    data.vertices.extend(positions.iter().zip(normals).map(vertex));
    data.indices.extend(triangles.iter().flatten());
    data
}

/// A mesh may be an open surface, and its triangles may face either way.
fn two_sided(positions: &[Vec3], triangles: &[[u32; 3]]) -> ModelData {
    let mut data = mottled(ROCK);
    for side in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]) {
        let corners = side.map(|corner| positions[corner as usize]);
        let normal = normal(corners).normalize_or(Vec3::Y);
        data.vertices.extend(corners.map(|position| Vertex::default().with_position(position).with_normal(normal)));
    }
    data.indices.extend(0..data.vertices.len() as u32);
    data
}
