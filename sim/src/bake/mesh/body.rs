//! A set of shells that is decomposed into blocks as one, and whose surface those blocks then share.

use super::decompose::{self, Decomposition, Input};
use super::misfit::Misfit;
use super::shell::{Bounds, Face, Kind, Shell};
use super::volume::Volume;
use super::{RepairKind, Repairs, Settings};
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::bake::shapes::hull_of;
use crate::data::geometry::{Coat, Polytope, polygon};
use crate::data::math::Vec3;

/// A model that is smaller than this across is judged as a building would be at its scale.
const BUILDING_METRES: f64 = 12.0;
/// Lengths under this share of a body's size are rounding.
const MARGIN: f64 = 1e-4;
/// A piece that fills this share of its hull is that hull.
const CONVEX_ENOUGH: f64 = 0.95;
/// Pieces and shreds are followed as a model that is this many times their size would be.
const PIECE_UNITS: f64 = 3.0;
const SHRED_UNITS: f64 = 9.0;
/// A shell that is no more than this many units across rides whole on one chunk.
const DETAIL_SIZE: f64 = 1.0;

pub struct Body {
    /// The shells, with the inlays and then the largest first.
    pub shells: Vec<Shell>,
    /// The number of shells that are cut along with the chunks. The rest are details, which ride whole on one chunk.
    pub cut_shells: usize,
    /// The space inside the shells that are cut.
    pub volume: Volume,
    pub hollows: Vec<Polytope>,
    pub bounds: Bounds,
    pub unit: f64,
    pub margin: f64,
    /// The body was fractured beforehand, so its blocks stay whole unless the part has a layout.
    pub is_piece: bool,
    /// The pieces that an artist made for the body to break into.
    pub debris: Vec<(Polytope, Body)>,
}

impl Body {
    pub fn new(mut shells: Vec<Shell>, hollows: &[Polytope], is_piece: bool) -> Self {
        let bounds = Bounds::around(&shells);
        let size = bounds.size().length();
        let unit = (size / BUILDING_METRES).min(1.0);
        let is_detail = |shell: &Shell| shell.bounds.size().length() <= unit * DETAIL_SIZE;
        let rank = |shell: &Shell| (is_detail(shell), !shell.is_inlay);
        shells.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.volume.total_cmp(&a.volume)));
        let cut_shells = shells.iter().filter(|shell| !is_detail(shell)).count();
        let margin = size.min(BUILDING_METRES * 2.0) * MARGIN;
        let roomy = bounds.grown(unit);
        let roomy = Polytope::cuboid(roomy.min, roomy.max);
        let hollows: Vec<Polytope> = hollows.iter().filter_map(|hollow| hollow.intersection(&roomy)).collect();
        let volume = Volume::new(&shells[..cut_shells], &hollows);
        Self { shells, cut_shells, volume, hollows, bounds, unit, margin, is_piece, debris: Vec::new() }
    }

    /// Returns the faces of the body's rooms and openings, turned to look into them.
    pub fn linings(&self) -> Vec<Face> {
        let sides = self.hollows.iter().flat_map(|hollow| hollow.sides.iter().map(|side| hollow.corners_of(side)));
        let lining = |[a, b, c]: [_; 3]| Face::plain([a, c, b], Coat::Outer, Kind::Lining);
        sides.flat_map(|corners| polygon::triangles(&corners).map(lining).collect::<Vec<_>>()).collect()
    }

    /// Returns the convex hull of the body without its details.
    pub fn hull(&self) -> Option<Polytope> {
        let faces = self.shells[..self.cut_shells].iter().flat_map(|shell| &shell.faces);
        hull_of(&faces.flat_map(|face| face.corners.map(|corner| corner.as_vec3())).collect::<Vec<Vec3>>())
    }

    /// Decomposes the body into convex blocks. `share` is the fraction of its model that the body is.
    pub(super) fn decompose(
        &self,
        settings: &Settings,
        share: f64,
        repairs: &mut Repairs,
        progress: &ProgressRange,
    ) -> Result<Decomposition, Cancelled> {
        let materials: Vec<usize> = self.shells.iter().map(|shell| material_of(shell, settings)).collect();
        let kept = self.shells[0].volume;
        if self.is_piece
            && self.hollows.is_empty()
            && let Some(hull) = self.hull()
            && kept >= hull.volume() * CONVEX_ENOUGH
        {
            return Ok(Decomposition { blocks: vec![(hull, materials[0])], kept, ..Decomposition::default() });
        }

        // A piece is to stay one thing, so it is followed less closely.
        let is_shred = self.shells[0].is_shred;
        let looser = if is_shred { SHRED_UNITS } else { PIECE_UNITS };
        let unit = if self.is_piece { (self.unit * looser).min(1.0) } else { self.unit };
        let with_details = (self.cut_shells < self.shells.len()).then(|| Volume::new(&self.shells, &self.hollows));
        let volume = with_details.as_ref().unwrap_or(&self.volume);
        let Self { bounds, margin, .. } = *self;
        let input = Input { volume, bounds, unit, margin, materials: &materials, is_pane: &settings.is_pane, share };
        let mut decomposition = decompose::decompose(&input, progress)?;
        decomposition.misfit = Misfit::of(volume, &decomposition.blocks, unit, margin, share);
        let repair = |kind, shell: &Shell| (kind, shell.object, shell.bounds);
        repairs.extend(decomposition.overlapping.iter().map(|&shell| repair(RepairKind::Overlap, &self.shells[shell])));
        let boxes: Vec<Bounds> =
            decomposition.blocks.iter().map(|(block, _)| Bounds::of(block.vertices.iter().copied())).collect();
        let is_held = |&(face, point): &(&Face, crate::data::math::DVec3)| {
            let point = point - face.normal() * margin;
            boxes
                .iter()
                .zip(&decomposition.blocks)
                .any(|(bounds, (block, _))| bounds.distance(point) == 0.0 && block.contains(point))
        };
        let rides = |shell: &&Shell| shell.samples(8).filter(is_held).count() < 4;
        repairs.extend(self.shells.iter().filter(rides).map(|shell| repair(RepairKind::Trim, shell)));
        Ok(decomposition)
    }
}

/// Returns the material that most of a shell's surface says it is made of.
fn material_of(shell: &Shell, settings: &Settings) -> usize {
    let mut areas = vec![0.0; settings.is_pane.len()];
    for face in shell.faces.iter().filter(|face| face.kind == Kind::Surface) {
        areas[usize::from(face.material)] += face.area();
    }
    (0..areas.len()).max_by(|&a, &b| areas[a].total_cmp(&areas[b])).unwrap_or(0)
}
