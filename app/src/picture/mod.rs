//! Draws a run. The viewport and `topple render` share this path.

mod annotate;
mod dust;
mod giving_way;
mod mesh;
mod models;

pub use annotate::annotate;
pub use dust::Dust;

use crate::overlays::{Overlay, Studies};
use models::Models;
use topple_render::glam::UVec2;
use topple_render::{Camera, Frame, Gpu, Instance, Line, Model, Pieces, RenderError, Renderer, Tint};
use topple_sim::design::{Project, Scenery};
use topple_sim::math::{Aabb, Pose, Vec3};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;
use topple_sim::{BuildingView, Destruction, Piece, PieceState};

/// Colours a piece for a reason of the editor's, over any overlay.
pub type Highlight<'a> = &'a dyn Fn(&BuildingView, &Piece) -> Option<Tint>;

pub struct Subject<'a> {
    pub destruction: &'a Destruction,
    pub project: &'a Project,
    pub dust: &'a Dust,
    pub camera: Camera,
    pub overlay: Option<Overlay>,
    pub studies: &'a Studies,
    pub highlight: Option<Highlight<'a>>,
    pub lines: Vec<Line>,
    /// The share by which standing chunks shrink in place, which parts them and keeps them in view.
    pub explode: f32,
}

/// The box around all the buildings, or a few metres of ground if there are none.
pub fn bounds_of(destruction: &Destruction) -> Aabb {
    let all = destruction.buildings().map(|building| building.bounds()).reduce(|a, b| a.merged(&b));
    all.unwrap_or(Aabb::from_half_extents(Vec3::Y * 2.0, Vec3::splat(2.0)))
}

/// The camera moved to see `bounds`.
pub fn framing(mut camera: Camera, bounds: Aabb, aspect: f32) -> Camera {
    camera.frame(bounds.mins, bounds.maxs, aspect);
    camera
}

pub struct Picture {
    pub renderer: Renderer,
    models: Models,
}

fn placed(pose: Pose) -> topple_render::Piece {
    topple_render::Piece { translation: pose.translation, rotation: pose.rotation, ..Default::default() }
}

impl Picture {
    pub fn new(gpu: Gpu) -> Result<Self, RenderError> {
        gpu.check()?;
        let renderer = Renderer::new(gpu);
        Ok(Self { models: Models::new(&renderer)?, renderer })
    }

    pub fn draw(&mut self, mut subject: Subject, size: UVec2) -> Result<&wgpu::TextureView, RenderError> {
        let mut whole: Vec<(Model, topple_render::Piece)> = Vec::new();
        let mut in_pieces: Vec<(Model, Vec<topple_render::Piece>)> = Vec::new();
        self.models.forget_unused(subject.destruction, subject.project);

        for building in subject.destruction.buildings() {
            let chunks = self.models.chunks(&self.renderer, building.archetype())?;
            if building.is_intact()
                && subject.overlay.is_none()
                && subject.highlight.is_none()
                && subject.explode == 0.0
            {
                whole.push((chunks, placed(building.pose())));
                continue;
            }
            let overlay = subject.overlay.map(|overlay| overlay.tints(&building, subject.studies));
            let giving_way = giving_way::offsets(building, subject.destruction.steps());
            let drawn = |piece: Piece| {
                let scale = if piece.state == PieceState::Standing { 1.0 - subject.explode } else { 1.0 };
                let apart = piece.solid.centre() * (1.0 - scale);
                let highlight = subject.highlight.and_then(|highlight| highlight(&building, &piece));
                topple_render::Piece {
                    scale,
                    visible: piece.is_solid(),
                    damage: piece.damage,
                    tint: highlight.or_else(|| overlay.as_ref().and_then(|tint| tint(&piece))).unwrap_or_default(),
                    ..placed(piece.pose.prepend_translation(apart).append_translation(giving_way(&piece)))
                }
            };
            let mut pieces: Vec<_> = building.pieces().map(drawn).collect();
            let fragments = pieces.split_off(building.archetype().chunks().len());
            in_pieces.push((chunks, pieces));
            if !fragments.is_empty() {
                in_pieces.push((self.models.fragments(&self.renderer, &building)?, fragments));
            }
            subject.lines.extend(subject.overlay.into_iter().flat_map(|overlay| overlay.lines(&building)));
        }
        for ball in subject.destruction.projectiles() {
            whole.push((self.models.ball.clone(), topple_render::Piece { scale: ball.radius, ..placed(ball.pose) }));
        }
        for scenery in &subject.project.scenery {
            if let Scenery::Box { min, max } = *scenery {
                whole.push((
                    self.models.scenery(&self.renderer, max - min)?,
                    placed(Pose::from_translation(min.midpoint(max))),
                ));
            }
        }

        let whole = whole.iter().map(|(model, piece)| Instance { model, pieces: Pieces::Together(*piece) });
        let in_pieces = in_pieces.iter().map(|(model, pieces)| Instance { model, pieces: Pieces::Each(pieces) });
        let frame = Frame {
            camera: subject.camera,
            ground_height: subject.project.ground,
            instances: &whole.chain(in_pieces).collect::<Vec<_>>(),
            lines: &subject.lines,
            puffs: &subject.dust.puffs(),
        };
        Ok(self.renderer.render(&frame, size))
    }
}
