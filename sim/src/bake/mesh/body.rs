//! Shells that are filled with blocks together, and whose surface those blocks share out.

use super::carve::{self, Carved, Job};
use super::shell::{Face, Kind, Shell, Span};
use super::volume::Volume;
use super::{Mend, Mends, Settings};
use crate::bake::progress::{Cancelled, Stage};
use crate::bake::shapes::hull_of;
use crate::data::geometry::{Coat, Polytope, polygon};
use crate::data::id::Id;
use crate::data::math::Vec3;

/// A model that is smaller than this across is judged as a building would be at its scale.
const BUILDING_METRES: f64 = 12.0;
/// Lengths under this share of a body's size are rounding.
const MARGIN: f64 = 1e-4;
/// A piece that fills this share of its hull is that hull.
const CONVEX_ENOUGH: f64 = 0.95;
/// A shell that is no more than this many units across rides whole on one chunk.
const TRINKET: f64 = 1.0;

pub struct Body {
    /// The largest first.
    pub shells: Vec<Shell>,
    /// How many of them are cut along with the chunks. The rest are trinkets.
    pub cut_shells: usize,
    /// Of the shells that are cut.
    pub volume: Volume,
    pub hollows: Vec<Polytope>,
    pub span: Span,
    pub unit: f64,
    pub margin: f64,
    /// Its blocks stay whole unless the part has a layout.
    pub is_piece: bool,
    /// What an artist made for it to break into.
    pub debris: Vec<(Polytope, Body)>,
}

impl Body {
    pub fn new(mut shells: Vec<Shell>, hollows: &[Polytope], is_piece: bool) -> Self {
        let span = Span::around(&shells);
        let size = span.size().length();
        let unit = (size / BUILDING_METRES).min(1.0);
        let is_trinket = |shell: &Shell| shell.span.size().length() <= unit * TRINKET;
        shells.sort_by(|a, b| is_trinket(a).cmp(&is_trinket(b)).then(b.volume.total_cmp(&a.volume)));
        let cut_shells = shells.iter().filter(|shell| !is_trinket(shell)).count();
        let margin = size.min(BUILDING_METRES * 2.0) * MARGIN;
        let roomy = span.grown(unit);
        let roomy = Polytope::cuboid(roomy.min, roomy.max);
        let hollows: Vec<Polytope> = hollows.iter().filter_map(|hollow| hollow.intersection(&roomy)).collect();
        let volume = Volume::new(&shells[..cut_shells], &hollows);
        Self { shells, cut_shells, volume, hollows, span, unit, margin, is_piece, debris: Vec::new() }
    }

    /// The faces of its rooms and openings, turned to look into them.
    pub fn linings(&self) -> Vec<Face> {
        let sides = self.hollows.iter().flat_map(|hollow| hollow.sides.iter().map(|side| hollow.corners_of(side)));
        let lining = |[a, b, c]: [_; 3]| Face::plain([a, c, b], Coat::Outer, Kind::Lining);
        sides.flat_map(|corners| polygon::triangles(&corners).map(lining).collect::<Vec<_>>()).collect()
    }

    /// The convex hull of all but its trinkets.
    pub fn hull(&self) -> Option<Polytope> {
        let faces = self.shells[..self.cut_shells].iter().flat_map(|shell| &shell.faces);
        hull_of(&faces.flat_map(|face| face.corners.map(|corner| corner.as_vec3())).collect::<Vec<Vec3>>())
    }

    /// `share` is how much of its model it is.
    pub(super) fn carve(
        &self,
        settings: &Settings,
        share: f64,
        mends: &mut Mends,
        stage: &Stage,
    ) -> Result<Carved, Cancelled> {
        let materials: Vec<usize> = self.shells.iter().map(|shell| material_of(shell, settings)).collect();
        let kept = self.shells[0].volume;
        let hull = (self.is_piece && self.hollows.is_empty()).then(|| self.hull()).flatten();
        if let Some(hull) = hull.filter(|hull| kept >= hull.volume() * CONVEX_ENOUGH) {
            return Ok(Carved { blocks: vec![(hull, materials[0])], kept, ..Carved::default() });
        }

        // A piece is to stay one thing, so it is followed less closely.
        let unit = if self.is_piece { (self.unit * 3.0).min(1.0) } else { self.unit };
        let volume = Volume::new(&self.shells, &self.hollows);
        let Self { span, margin, .. } = *self;
        let job = Job { volume: &volume, span, unit, margin, materials: &materials, is_pane: &settings.is_pane, share };
        let carved = carve::carve(&job, stage)?;
        let mend = |kind, shell: &Shell| (kind, shell.object, shell.span);
        mends.extend(carved.overlapping.iter().map(|&shell| mend(Mend::Overlap, &self.shells[shell])));
        let spans: Vec<Span> =
            carved.blocks.iter().map(|(block, _)| Span::of(block.vertices.iter().copied())).collect();
        let is_held = |face: &&Face| {
            let point = face.centre() - face.normal() * margin;
            spans
                .iter()
                .zip(&carved.blocks)
                .any(|(span, (block, _))| span.distance(point) == 0.0 && block.contains(point))
        };
        let rides = |shell: &&Shell| shell.samples(8).into_iter().filter(is_held).count() < 4;
        mends.extend(self.shells.iter().filter(rides).map(|shell| mend(Mend::Trim, shell)));
        Ok(carved)
    }
}

/// The material that most of a shell's surface says it is made of.
fn material_of(shell: &Shell, settings: &Settings) -> usize {
    let mut areas = vec![0.0; settings.is_pane.len()];
    for face in shell.faces.iter().filter(|face| face.kind == Kind::Surface) {
        let material = if let Coat::Finish(finish) = face.coat { settings.materials[finish.index()] } else { 0 };
        areas[material] += face.area();
    }
    (0..areas.len()).max_by(|&a, &b| areas[a].total_cmp(&areas[b])).unwrap_or(0)
}
