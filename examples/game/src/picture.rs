//! Draws the game with `topple-render`.

use crate::play::Game;
use std::collections::BTreeMap;
use std::sync::Arc;
use topple_render::glam::UVec2;
use topple_render::{
    Burst, Camera, Frame, Grain, Instance, Model, ModelData, Pattern, Pieces, RenderError, Renderer, Srgb, Surface,
    Vertex, wgpu,
};
use topple_sim::draw::Mesh;
use topple_sim::effects::{CueKind, Cues};
use topple_sim::geometry::Coat;
use topple_sim::math::{Affine3A, Pose, Vec2};
use topple_sim::{Archetype, BuildingId, BuildingView, Lod, Piece, design};

pub struct Picture {
    pub renderer: Renderer,
    ball: Model,
    /// One for all the intact instances of an archetype.
    whole: Vec<(Arc<Archetype>, Model)>,
    /// Those of a damaged building's pieces, in order. Another is added when it gains fragments.
    broken: BTreeMap<BuildingId, Vec<Model>>,
    cues: Cues,
}

fn surface(archetype: &Archetype, mesh: &Mesh, piece: &Piece) -> Surface {
    let (look, texture) =
        (archetype.materials()[mesh.material].look, archetype.texture(&archetype.chunks()[piece.chunk]));
    let pattern = match (mesh.coat, look.pattern) {
        (Coat::Finish(_), _) => Pattern::Plain,
        (_, design::Pattern::Brick) => Pattern::Brick { size: texture.brick.unwrap_or(Vec2::new(0.36, 0.12)) },
        (_, design::Pattern::Glass) => Pattern::Glass,
        (_, design::Pattern::Wood) => Pattern::Wood,
        _ => Pattern::Concrete,
    };
    let wall = texture.building_from_texture().inverse();
    let pattern_from_model = Affine3A::from_rotation_translation(wall.rotation, wall.translation);
    Surface::plain(Srgb(look.color))
        .with_pattern(pattern)
        .with_opacity(look.opacity)
        .with_pattern_from_model(pattern_from_model)
}

/// Adds one piece to a model.
fn add(data: &mut ModelData, meshes: impl Iterator<Item = (Surface, Mesh)>) {
    for (surface, mesh) in meshes {
        let (first, piece, cut) = (data.vertices.len() as u32, data.pieces, mesh.coat == Coat::Interior);
        let surface = {
            data.surfaces.push(surface);
            data.surfaces.len() as u32 - 1
        };
        let corners = mesh.positions.into_iter().zip(mesh.normals);
        let vertex = |(at, normal): ([f32; 3], [f32; 3])| {
            Vertex::default()
                .with_position(at.into())
                .with_normal(normal.into())
                .with_piece(piece)
                .with_surface(surface)
                .with_cut(cut)
        };
        data.vertices.extend(corners.map(vertex));
        data.indices.extend(mesh.indices.into_iter().map(|index| first + index));
    }
    data.pieces += 1;
}

fn placed(pose: Pose) -> topple_render::Piece {
    topple_render::Piece::default().with_translation(pose.translation).with_rotation(pose.rotation)
}

impl Picture {
    pub fn new(renderer: Renderer) -> Result<Self, RenderError> {
        let ball = renderer.upload(&ModelData::sphere(1.0, Surface::plain(Srgb([50, 52, 58]))))?;
        Ok(Self { renderer, ball, whole: Vec::new(), broken: BTreeMap::new(), cues: Cues::default() })
    }

    /// Throws chips for what broke in the last step.
    pub fn follow(&mut self, game: &Game) {
        let tick = game.destruction.steps() as u32;
        for cue in
            self.cues.step(&game.destruction).iter().filter(|cue| matches!(cue.kind, CueKind::Break | CueKind::Crumble))
        {
            let Some(building) = game.destruction.building(cue.building) else { continue };
            let (color, grain) = (Srgb(building.archetype().materials()[cue.material].look.color), Grain::Chip);
            let (at, velocity, count) = (cue.at, cue.velocity, (cue.volume.cbrt() * 120.0) as u32);
            self.renderer.emit(&[Burst::default()
                .with_tick(tick)
                .with_at(at)
                .with_radius(cue.spread + 0.2)
                .with_velocity(velocity)
                .with_scatter(3.0)
                .with_count(count)
                .with_size(0.1)
                .with_grain(grain)
                .with_color(color)]);
        }
    }

    fn whole(&mut self, building: &BuildingView) -> Result<Model, RenderError> {
        let archetype = building.archetype();
        if let Some((_, model)) = self.whole.iter().find(|(known, _)| Arc::ptr_eq(known, archetype)) {
            return Ok(model.clone());
        }
        let dressed = |mesh: Mesh| {
            let piece = building.pieces().find(|piece| piece.material == mesh.material)?;
            Some((surface(archetype, &mesh, &piece), mesh))
        };
        let mut data = ModelData::default();
        add(&mut data, Mesh::intact(archetype, Lod::Coarse).into_iter().filter_map(dressed));
        let model = self.renderer.upload(&data)?;
        self.whole.push((archetype.clone(), model.clone()));
        Ok(model)
    }

    fn broken(&mut self, building: &BuildingView) -> Result<Vec<(Model, Vec<topple_render::Piece>)>, RenderError> {
        let (archetype, models) = (building.archetype(), self.broken.entry(building.id()).or_default());
        let mut data = ModelData::default();
        for piece in building.pieces().skip(models.iter().map(|model| model.pieces() as usize).sum()) {
            let meshes = Mesh::of_piece(archetype, &piece).into_iter();
            add(&mut data, meshes.map(|mesh| (surface(archetype, &mesh, &piece), mesh)));
        }
        if data.pieces > 0 {
            models.push(self.renderer.upload(&data)?);
        }
        let mut poses = building.pieces().map(|piece| {
            placed(piece.pose)
                .with_visible(piece.is_solid())
                .with_damage(piece.damage)
                .with_moving(piece.velocity.length() > 0.5)
        });
        Ok(models.iter().map(|model| (model.clone(), poses.by_ref().take(model.pieces() as usize).collect())).collect())
    }

    pub fn draw(&mut self, game: &Game, camera: Camera, size: UVec2) -> Result<wgpu::TextureView, RenderError> {
        let mut drawn = Vec::new();
        for building in game.destruction.buildings() {
            match building.is_intact() {
                true => drawn.push((self.whole(&building)?, vec![placed(building.pose())])),
                false => drawn.extend(self.broken(&building)?),
            }
        }
        for ball in game.destruction.projectiles() {
            drawn.push((self.ball.clone(), vec![placed(ball.pose).with_scale(ball.radius).with_moving(true)]));
        }
        let instances: Vec<_> = drawn.iter().map(|(model, poses)| Instance::new(model, Pieces::Each(poses))).collect();
        let (ground_height, tick) = (game.scene.project.ground, game.destruction.steps() as u32);
        Ok(self
            .renderer
            .render(
                &Frame::default()
                    .with_camera(camera)
                    .with_ground_height(ground_height)
                    .with_instances(&instances)
                    .with_tick(tick),
                size,
            )
            .clone())
    }
}
