//! Turns a subject into the renderer's instances.

use super::detail::{self, Ranked};
use super::models::Models;
use super::{Outlined, Subject, Which, giving_way};
use crate::overlays::Overlay;
use std::rc::Rc;
use std::sync::Arc;
use topple_render::{Instance, Line, Model, Pieces, RenderError, Renderer, Tint};
use topple_sim::design::Scenery;
use topple_sim::math::Pose;
use topple_sim::{Archetype, BuildingView, Id, Piece, PieceState};

type Drawn = topple_render::Piece;

enum Poses {
    Together(Drawn),
    Tinted(Drawn, Rc<[Tint]>),
    Each(Vec<Drawn>),
}

/// An [`Instance`] that owns its poses.
pub struct Placed {
    model: Model,
    poses: Poses,
    is_sectioned: bool,
}

impl Placed {
    pub fn instance(&self) -> Instance<'_> {
        let pieces = match &self.poses {
            Poses::Together(whole) => Pieces::Together(*whole),
            Poses::Tinted(whole, tints) => Pieces::Tinted(*whole, tints),
            Poses::Each(each) => Pieces::Each(each),
        };
        Instance { model: &self.model, pieces, is_sectioned: self.is_sectioned }
    }
}

pub struct Layout<'a> {
    subject: &'a Subject<'a>,
    renderer: &'a Renderer,
    models: &'a mut Models,
    /// The overlay's tints for each coarse model, which its intact instances share.
    shared: Vec<(&'a Arc<Archetype>, Rc<[Tint]>)>,
}

fn at(pose: Pose) -> Drawn {
    Drawn { translation: pose.translation, rotation: pose.rotation, ..Drawn::default() }
}

/// Whether it gives every piece of an intact building one colour. The others give intact twins the same colours.
fn is_uniform(overlay: Overlay) -> bool {
    matches!(overlay, Overlay::Energy | Overlay::Lod | Overlay::Pools | Overlay::Lifecycle)
}

impl<'a> Layout<'a> {
    pub fn new(subject: &'a Subject<'a>, renderer: &'a Renderer, models: &'a mut Models) -> Self {
        models.forget_unused(subject.destruction, subject.project);
        Self { subject, renderer, models, shared: Vec::new() }
    }

    /// Everything solid, and the overlay's lines.
    pub fn scene(&mut self, aspect: f32) -> Result<(Vec<Placed>, Vec<Line>), RenderError> {
        let subject = self.subject;
        let (mut placed, mut lines) = (Vec::new(), Vec::new());
        for ranked in detail::rank(subject, aspect) {
            let Ranked { building, is_detailed, .. } = ranked;
            if !building.is_intact() || (is_detailed && subject.explode > 0.0) {
                let tint = self.tinter(&ranked);
                placed.extend(self.in_pieces(&building, |piece, drawn| Drawn { tint: tint(piece), ..drawn })?);
            } else {
                placed.push(self.intact(&ranked)?);
            }
            if let Some(overlay) = subject.overlay.filter(|_| is_detailed) {
                let is_shown = |line: &Line| {
                    subject.section.is_none_or(|cut| cut.shows(building.id(), line.from.midpoint(line.to)))
                };
                lines.extend(overlay.lines(&building).into_iter().filter(is_shown));
            }
        }

        let whole = |model, piece| Placed { model, poses: Poses::Together(piece), is_sectioned: false };
        for ball in subject.destruction.projectiles() {
            placed
                .push(whole(self.models.ball.clone(), Drawn { scale: ball.radius, is_moving: true, ..at(ball.pose) }));
        }
        for scenery in &subject.project.scenery {
            if let Scenery::Box { min, max } = *scenery {
                let model = self.models.scenery(self.renderer, max - min)?;
                placed.push(whole(model, at(Pose::from_translation(min.midpoint(max)))));
            }
        }
        Ok((placed, lines))
    }

    /// The shapes to draw outlines around.
    pub fn outlined(&mut self, all: &[Outlined]) -> Result<Vec<Placed>, RenderError> {
        let mut placed = Vec::new();
        for Outlined { building, pieces } in all {
            let Some(building) = self.subject.destruction.building(*building) else { continue };
            let chunks = &**building.archetype().chunks();
            if let Which::Pieces(ids) = pieces {
                let mut ids = ids.clone();
                ids.sort_unstable();
                placed.extend(self.only(&building, |piece| ids.binary_search(&piece.id).is_ok())?);
            } else if building.is_intact() && (self.subject.explode == 0.0 || all.len() > 1) {
                let coarse = self.models.coarse(self.renderer, building.archetype())?;
                let drawn = |range: &std::ops::Range<usize>| Drawn {
                    visible: pieces.takes(&chunks[range.start]),
                    ..at(building.pose())
                };
                let poses = match pieces {
                    Which::All => Poses::Together(at(building.pose())),
                    _ => Poses::Each(coarse.chunks.iter().map(drawn).collect()),
                };
                placed.push(self.placed(&building, coarse.model.clone(), poses));
            } else {
                placed.extend(self.only(&building, |piece| pieces.takes(&chunks[piece.chunk.index()]))?);
            }
        }
        Ok(placed)
    }

    fn only(&mut self, building: &BuildingView, takes: impl Fn(&Piece) -> bool) -> Result<Vec<Placed>, RenderError> {
        self.in_pieces(building, |piece, drawn| Drawn { visible: drawn.visible && takes(piece), ..drawn })
    }

    fn placed(&self, building: &BuildingView, model: Model, poses: Poses) -> Placed {
        Placed { model, poses, is_sectioned: self.subject.section.is_some_and(|section| section.cuts(building.id())) }
    }

    fn tinter(&self, ranked: &Ranked<'a>) -> impl Fn(&Piece) -> Tint + use<'a> {
        let (subject, building) = (self.subject, ranked.building);
        let overlay = subject.overlay.map(|overlay| overlay.tints(&building, subject.studies));
        let highlight = subject
            .highlight
            .as_ref()
            .filter(|_| ranked.is_highlighted && (ranked.is_detailed || !building.is_intact()));
        move |piece| {
            let highlight = highlight.and_then(|highlight| (highlight.tint)(&building, piece));
            highlight.or_else(|| overlay.as_ref().and_then(|tint| tint(piece))).unwrap_or_default()
        }
    }

    fn intact(&mut self, ranked: &Ranked<'a>) -> Result<Placed, RenderError> {
        let Ranked { building, is_detailed, is_highlighted } = *ranked;
        let (archetype, whole, overlay) = (building.archetype(), at(building.pose()), self.subject.overlay);
        let coarse = if is_detailed { None } else { Some(self.models.coarse(self.renderer, archetype)?) };
        let of_chunks = |layout: &Self| {
            let tint = layout.tinter(ranked);
            building.pieces().map(|piece| tint(&piece)).collect::<Vec<_>>()
        };
        let poses = if overlay.is_none_or(is_uniform) && !(is_detailed && is_highlighted) {
            let tint = building.pieces().next().map(|piece| self.tinter(ranked)(&piece));
            Poses::Together(Drawn { tint: tint.unwrap_or_default(), ..whole })
        } else if let Some(coarse) = &coarse {
            let known = self.shared.iter().position(|(known, _)| Arc::ptr_eq(known, archetype));
            let index = known.unwrap_or_else(|| {
                self.shared.push((archetype, coarse.tints(&of_chunks(self)).into()));
                self.shared.len() - 1
            });
            Poses::Tinted(whole, self.shared[index].1.clone())
        } else {
            Poses::Tinted(whole, of_chunks(self).into())
        };
        let model = match coarse {
            Some(coarse) => coarse.model.clone(),
            None => self.models.chunks(self.renderer, archetype)?,
        };
        Ok(self.placed(&building, model, poses))
    }

    /// `finish` has the last word on each piece that is still there.
    fn in_pieces(
        &mut self,
        building: &BuildingView,
        finish: impl Fn(&Piece, Drawn) -> Drawn,
    ) -> Result<Vec<Placed>, RenderError> {
        let giving_way = giving_way::offsets(*building, self.subject.destruction.steps());
        let drawn = |piece: Piece| {
            if !piece.is_solid() {
                return Drawn { visible: false, ..Drawn::default() };
            }
            let scale = if piece.state == PieceState::Standing { 1.0 - self.subject.explode } else { 1.0 };
            let apart = piece.solid.centre() * (1.0 - scale);
            let pose = piece.pose.prepend_translation(apart).append_translation(giving_way(&piece));
            let is_moving = piece.velocity.length_squared() > 0.25;
            finish(&piece, Drawn { scale, damage: piece.damage, is_moving, ..at(pose) })
        };
        let pieces: Vec<Drawn> = building.pieces().map(drawn).collect();
        let chunks = 0..building.archetype().chunks().len();
        let mut models = vec![(chunks, self.models.chunks(self.renderer, building.archetype())?)];
        models.extend_from_slice(self.models.fragments(self.renderer, building)?);
        Ok(models
            .into_iter()
            .map(|(range, model)| self.placed(building, model, Poses::Each(pieces[range].to_vec())))
            .collect())
    }
}
