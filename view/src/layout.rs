//! Turns a request into the renderer's instances.

use super::coarse::Coarse;
use super::detail::{self, Ranked};
use super::fragments::hidden;
use super::looks::Looks;
use super::models::Models;
use super::ruins::chunk_forms;
use super::{DrawRequest, Outlined, Which, giving_way};
use std::rc::Rc;
use topple_render::{Instance, KeptPieces, Line, Model, Pieces, RenderError, Renderer, Tint};
use topple_sim::math::Pose;
use topple_sim::{BuildingView, Destruction, Id, Piece, PieceState};

type DrawnPiece = topple_render::Piece;

enum Poses {
    Together(DrawnPiece),
    Tinted(DrawnPiece, Rc<[Tint]>),
    Each(Vec<DrawnPiece>),
    Kept(Rc<KeptPieces>),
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
            Poses::Kept(kept) => Pieces::Kept(kept),
        };
        Instance::new(&self.model, pieces).with_sectioned(self.is_sectioned)
    }
}

pub struct Layout<'a> {
    request: &'a DrawRequest<'a>,
    renderer: &'a Renderer,
    models: &'a mut Models,
    /// The overlay's tints for each coarse model, which its intact instances share.
    shared: Vec<(Rc<Coarse>, Rc<[Tint]>)>,
}

fn at(pose: Pose) -> DrawnPiece {
    DrawnPiece::default().with_translation(pose.translation).with_rotation(pose.rotation)
}

/// Places a model of a building's unscaled archetype.
fn whole(building: &BuildingView) -> DrawnPiece {
    at(building.pose()).with_scale(building.archetype().scale())
}

fn hidden_of<'a>(request: &'a DrawRequest, building: &BuildingView) -> impl Iterator<Item = &'a Which> + use<'a> {
    let id = building.id();
    request.hidden.iter().filter(move |own| own.building == id).map(|own| &own.pieces)
}

/// Returns a function that says how each piece of a building is drawn, before any tint.
fn drawing<'b>(request: &DrawRequest, building: &BuildingView<'b>) -> impl Fn(&Piece) -> DrawnPiece + use<'b> {
    let (giving_way, explode) = (giving_way::offsets(*building, request.destruction.elapsed_secs()), request.explode);
    let is_current = request.gpu_debris.is_some();
    let (building, left_out) = (*building, hidden_of(request, building).cloned().collect::<Vec<_>>());
    move |piece| {
        if !piece.is_solid() || left_out.iter().any(|which| which.includes(&building.archetype().chunks()[piece.chunk]))
        {
            return hidden();
        }
        let scale = if piece.state == PieceState::Standing { 1.0 - explode } else { 1.0 };
        let apart = piece.solid.centre() * (1.0 - scale);
        let pose = piece.pose.prepend_translation(apart).append_translation(giving_way(piece));
        at(pose)
            .with_scale(scale)
            .with_damage(piece.damage)
            .with_moving(piece.velocity.length_squared() > 0.25)
            .with_driver(piece.gpu_slot.filter(|_| is_current))
    }
}

impl<'a> Layout<'a> {
    pub fn new(request: &'a DrawRequest<'a>, renderer: &'a Renderer, models: &'a mut Models) -> Self {
        models.set_looks(request.materials.map(Looks::in_library).unwrap_or_default());
        models.free_unused(request.destruction, request.explode > 0.0 || !request.hidden.is_empty());
        Self { request, renderer, models, shared: Vec::new() }
    }

    /// Places everything solid, and gathers the overlay's lines.
    pub fn scene(&mut self, aspect: f32) -> Result<(Vec<Placed>, Vec<Line>), RenderError> {
        let request = self.request;
        let (mut placed, mut lines) = (Vec::new(), Vec::new());
        for ranked in detail::rank(request, aspect) {
            let Ranked { building, is_detailed, .. } = ranked;
            if building.is_intact() && hidden_of(request, &building).any(|which| *which == Which::All) {
                continue;
            }
            let is_partly_hidden = hidden_of(request, &building).next().is_some();
            if !building.is_intact() || is_partly_hidden || (is_detailed && request.explode > 0.0) {
                placed.extend(self.ruin(&ranked)?);
                placed.extend(self.heaps(&building)?);
            } else {
                placed.push(self.intact(&ranked)?);
            }
            if is_detailed && let Some(overlay) = request.overlay {
                let is_shown = |line: &Line| {
                    request.section.is_none_or(|cut| cut.shows(building.id(), line.from.midpoint(line.to)))
                };
                lines.extend(overlay.lines(&building).into_iter().filter(is_shown));
            }
        }

        placed.extend(self.fragments()?);
        let whole = |model, piece| Placed { model, poses: Poses::Together(piece), is_sectioned: false };
        for ball in request.destruction.projectiles() {
            placed.push(whole(self.models.ball.clone(), at(ball.pose).with_scale(ball.radius).with_moving(true)));
        }
        let scenery = self.models.scenery.show(self.renderer, request.scenery)?;
        placed.extend(scenery.into_iter().map(|(model, pose)| whole(model, at(pose))));
        let props = self.models.props(self.renderer, request.props.iter().map(|prop| prop.shape))?;
        let moving = |prop: &super::Prop| at(prop.pose).with_moving(true);
        placed.extend(props.into_iter().zip(&request.props).map(|(model, prop)| whole(model, moving(prop))));
        Ok((placed, lines))
    }

    /// Treats this layout as an earlier result, and places its pieces that do not stand in the same place in `now`.
    pub fn ghosts(&mut self, now: &Destruction) -> Result<Vec<Placed>, RenderError> {
        let mut placed = Vec::new();
        for (then, now) in self.request.destruction.buildings().zip(now.buildings()) {
            // Another bake has other chunks, so then only what was loose can be told.
            let can_compare = !now.is_intact() && then.archetype().checksum() == now.archetype().checksum();
            let has_fallen =
                |piece: &Piece| now.piece(piece.chunk.into()).is_some_and(|now| now.state != PieceState::Standing);
            if can_compare || !then.is_intact() {
                placed.extend(
                    self.only(&then, |piece| {
                        piece.state != PieceState::Standing || (can_compare && has_fallen(piece))
                    })?,
                );
            }
        }
        Ok(placed)
    }

    /// Places the shapes to draw outlines around.
    pub fn outlined(&mut self, all: &[Outlined]) -> Result<Vec<Placed>, RenderError> {
        let mut placed = Vec::new();
        for Outlined { building, pieces } in all {
            let Some(building) = self.request.destruction.building(*building) else { continue };
            let chunks = &**building.archetype().unscaled().chunks();
            if let Which::Pieces(ids) = pieces {
                let mut ids = ids.clone();
                ids.sort_unstable();
                placed.extend(self.only(&building, |piece| ids.binary_search(&piece.id).is_ok())?);
            } else if building.is_intact() && (self.request.explode == 0.0 || all.len() > 1) {
                let coarse = self.models.coarse(self.renderer, building.archetype(), 0)?;
                let drawn = |range: &std::ops::Range<usize>| {
                    whole(&building).with_visible(pieces.includes(&chunks[range.start]))
                };
                let poses = match pieces {
                    Which::All => Poses::Together(whole(&building)),
                    _ => Poses::Each(coarse.chunks.iter().map(drawn).collect()),
                };
                placed.push(self.placed(&building, coarse.model.clone(), poses));
            } else {
                placed.extend(self.only(&building, |piece| pieces.includes(&chunks[piece.chunk.index()]))?);
            }
        }
        Ok(placed)
    }

    /// Places some of a building's pieces, for one frame.
    fn only(&mut self, building: &BuildingView, includes: impl Fn(&Piece) -> bool) -> Result<Vec<Placed>, RenderError> {
        let (archetype, draw) = (building.archetype(), drawing(self.request, building));
        let draw = |piece: &Piece| if includes(piece) { draw(piece) } else { hidden() };
        let (count, mut placed) = (archetype.chunks().len(), Vec::new());
        if building.piece_count() > count {
            let fragments = &mut self.models.ruins.fragments;
            fragments.check(building);
            fragments.add(building);
            fragments.upload(self.renderer, &self.models.looks)?;
            let own = |id, number| (id == building.id()).then(|| building.piece(Id::from_index(count + number)))?;
            placed = fragments.each(|id, number, _| own(id, number).map(|piece| draw(&piece)));
        }
        let forms = building.pieces().take(count).map(|piece| chunk_forms(archetype, &piece, draw(&piece)).into());
        let (chunks, damaged): (Vec<_>, Vec<_>) = forms.unzip();
        placed.extend(self.models.variants(self.renderer, archetype)?.damaged.map(|model| (model, damaged)));
        placed.push((self.models.chunks(self.renderer, archetype)?, chunks));
        Ok(placed.into_iter().map(|(model, each)| self.placed(building, model, Poses::Each(each))).collect())
    }

    fn placed(&self, building: &BuildingView, model: Model, poses: Poses) -> Placed {
        Placed { model, poses, is_sectioned: self.request.section.is_some_and(|section| section.cuts(building.id())) }
    }

    fn piece_tints(&self, ranked: &Ranked<'a>) -> impl Fn(&Piece) -> Tint + use<'a> {
        let (request, building) = (self.request, ranked.building);
        let overlay = request.overlay.map(|overlay| overlay.tints(&building));
        let shows_highlight = ranked.is_highlighted && (ranked.is_detailed || !building.is_intact());
        let highlight = if shows_highlight { request.highlight.as_ref() } else { None };
        move |piece| {
            let highlight = highlight.and_then(|highlight| (highlight.tint)(&building, piece));
            highlight.or_else(|| overlay.as_ref().and_then(|tint| tint(piece))).unwrap_or_default()
        }
    }

    fn intact(&mut self, ranked: &Ranked<'a>) -> Result<Placed, RenderError> {
        let Ranked { building, is_detailed, is_highlighted, level } = *ranked;
        let (archetype, whole, overlay) = (building.archetype(), whole(&building), self.request.overlay);
        let coarse = if is_detailed { None } else { Some(self.models.coarse(self.renderer, archetype, level)?) };
        let of_chunks = |layout: &Self| {
            let tint = layout.piece_tints(ranked);
            building.pieces().map(|piece| tint(&piece)).collect::<Vec<_>>()
        };
        let poses = if overlay.is_none_or(|overlay| overlay.is_uniform()) && !(is_detailed && is_highlighted) {
            // Asking for a piece fills in a scaled archetype, so it is done only for an overlay.
            let tint = overlay.and_then(|_| building.pieces().next()).map(|piece| self.piece_tints(ranked)(&piece));
            Poses::Together(whole.with_tint(tint.unwrap_or_default()))
        } else if let Some(coarse) = &coarse {
            let known = self.shared.iter().position(|(known, _)| Rc::ptr_eq(known, coarse));
            let index = known.unwrap_or_else(|| {
                self.shared.push((coarse.clone(), coarse.tints(&of_chunks(self)).into()));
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

    /// Places a building chunk by chunk, with its rods, and brings the poses of its fragments up to date.
    fn ruin(&mut self, ranked: &Ranked<'a>) -> Result<Vec<Placed>, RenderError> {
        let (request, building) = (self.request, &ranked.building);
        let is_as_it_lies = request.explode == 0.0 && request.hidden.is_empty() && !building.is_giving_way();
        let is_plain = request.overlay.is_none() && !ranked.is_highlighted && is_as_it_lies;
        let (draw, tint) = (drawing(request, building), self.piece_tints(ranked));
        let chunks = self.models.chunks(self.renderer, building.archetype())?;
        let (damaged, rods) =
            (self.models.variants(self.renderer, building.archetype())?.damaged, self.models.rods.clone());
        let ruin =
            self.models.ruins.update(building, (is_plain, ranked.is_detailed), |own| draw(own).with_tint(tint(own)));
        let mut kept: Vec<_> = damaged.map(|model| (model, ruin.damaged.clone())).into_iter().collect();
        kept.push((chunks, ruin.chunks.clone()));
        kept.extend(ruin.rods.iter().flatten().map(|own| (rods.clone(), own.clone())));
        Ok(kept.into_iter().map(|(model, pieces)| self.placed(building, model, Poses::Kept(pieces))).collect())
    }

    /// Places the fragments of all the buildings.
    fn fragments(&mut self) -> Result<Vec<Placed>, RenderError> {
        let (fragments, section) = (&mut self.models.ruins.fragments, self.request.section);
        fragments.upload(self.renderer, &self.models.looks)?;
        let Some(cut) = section.and_then(|section| section.building) else {
            let placed = |(model, kept)| Placed { model, poses: Poses::Kept(kept), is_sectioned: section.is_some() };
            return Ok(fragments.kept().map(placed).collect());
        };
        let side = |is_sectioned: bool| {
            let own = fragments.each(|building, _, drawn| ((building == cut) == is_sectioned).then_some(drawn));
            own.into_iter().map(move |(model, each)| Placed { model, poses: Poses::Each(each), is_sectioned })
        };
        Ok(side(false).chain(side(true)).collect())
    }

    /// Places the rubble that a model supplies, for each part that has left no debris of its own.
    fn heaps(&mut self, building: &BuildingView) -> Result<Vec<Placed>, RenderError> {
        let chunks = building.archetype().chunks();
        let is_gone = |part| !building.pieces().any(|piece| piece.is_solid() && chunks[piece.chunk].part == part);
        let heaps = self
            .models
            .variants(self.renderer, building.archetype())?
            .heaps
            .into_iter()
            .filter(|&(part, _)| is_gone(part));
        Ok(heaps.map(|(_, model)| self.placed(building, model, Poses::Together(whole(building)))).collect())
    }
}
