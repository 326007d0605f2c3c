//! Splits space by planes, worst cell first, until each cell is nearly all solid or nearly all empty.

use super::ErrorMetric;
use super::planes::{FacePiece, Planes};
use super::probes::{Probe, Volumes};
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::data::geometry::{Plane, Polytope, polygon};
use std::collections::BinaryHeap;

const MOST_CELLS: usize = 6_000;
/// A plane is scored with about this many of the empty probes, and as many solid ones.
const SUBSAMPLE_SIZE: usize = 1_200;
/// Separating materials has this weight, where separating solid from empty has a weight of one.
const MATERIALS: f64 = 0.3;

pub struct Cell {
    pub solid: Polytope,
    pub thickness: f64,
    pub sampled: Volumes,
    /// The index of the first of the cell's two halves, which follow each other and come after the cell.
    pub halves: Option<usize>,
}

pub struct Content {
    pub probes: Vec<Probe>,
    pub pieces: Vec<FacePiece>,
}

pub struct TreeBuilder<'a> {
    pub metric: &'a ErrorMetric,
    pub planes: Planes,
    /// The height of the model's lowest point.
    pub floor: f64,
}

impl TreeBuilder<'_> {
    pub fn build(&self, root: Polytope, content: Content, progress: &ProgressRange) -> Result<Vec<Cell>, Cancelled> {
        let (mut cells, mut contents, mut worst) = (Vec::new(), Vec::new(), BinaryHeap::new());
        let mut fresh = vec![(root, content)];
        loop {
            for (solid, content) in fresh.drain(..) {
                let sampled = Volumes::of(&content.probes, self.metric.weights.len()).scaled_to(solid.volume());
                let cell = Cell { thickness: solid.thickness(), solid, sampled, halves: None };
                let error = self.metric.error_if_empty(&cell).min(self.metric.error_if_solid(&cell));
                // The bits of a positive float order as the float does.
                worst.extend((error > self.metric.least_error()).then_some((error.to_bits(), cells.len())));
                cells.push(cell);
                contents.push(Some(content));
            }
            if cells.len() >= MOST_CELLS {
                return Ok(cells);
            }
            let Some((_, index)) = worst.pop() else { return Ok(cells) };
            progress.report(cells.len() as f64 / (cells.len() + 500) as f64)?;
            let Some(content) = contents[index].take() else { continue };
            if let Some((plane, solids)) = self.best_cut(&cells[index], &content) {
                cells[index].halves = Some(cells.len());
                fresh.extend(solids.into_iter().zip(self.divide(content, plane)));
            }
        }
    }

    fn divide(&self, content: Content, plane: Plane) -> [Content; 2] {
        let mut halves = [(); 2].map(|()| Content { probes: Vec::new(), pieces: Vec::new() });
        for probe in content.probes {
            halves.iter_mut().zip(probe.split(plane)).for_each(|(half, probe)| half.probes.extend(probe));
        }
        for piece in content.pieces {
            let pieces = piece.split(plane, self.metric.margin);
            halves.iter_mut().zip(pieces).for_each(|(half, piece)| half.pieces.extend(piece));
        }
        halves
    }

    fn best_cut(&self, cell: &Cell, content: &Content) -> Option<(Plane, [Polytope; 2])> {
        let subsample = subsample(&content.probes);
        let whole = Volumes::of(&subsample, self.metric.weights.len());
        let scored = |(plane, bias): (Plane, f64)| {
            let mut behind = Volumes(vec![0.0; whole.0.len()]);
            for probe in &subsample {
                behind.0[usize::from(probe.slot)] += probe.volume() * probe.share_behind(plane);
            }
            let front = Volumes(whole.0.iter().zip(&behind.0).map(|(all, part)| (all - part).max(0.0)).collect());
            let gain = self.entropy(&whole) - self.entropy(&behind) - self.entropy(&front);
            (gain * bias, plane, [behind, front])
        };
        let planes = self.planes.for_cell(&cell.solid, &content.pieces, self.metric.margin);
        let mut cuts: Vec<_> = planes.into_iter().map(scored).filter(|(gain, ..)| *gain > 0.0).collect();
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        cuts.into_iter().find_map(|(_, plane, volumes)| {
            let halves =
                [cell.solid.clone().clipped(plane, false)?, cell.solid.clone().clipped(plane.flipped(), false)?];
            let is_bad = |side: usize| self.is_sliver(cell, &halves[side], &volumes[side], &subsample);
            (!is_bad(0) && !is_bad(1)).then_some((plane, halves))
        })
    }

    /// Returns the entropy of a cell's content, which favours a cut that leaves one side pure, however small that side
    /// is.
    fn entropy(&self, sampled: &Volumes) -> f64 {
        let term = |volume: f64| if volume > 0.0 { volume * libm::log(volume) } else { 0.0 };
        let weighted = || sampled.materials().iter().zip(&self.metric.weights).map(|(volume, weight)| volume * weight);
        let solid: f64 = weighted().sum();
        let of_materials = term(solid) - weighted().map(term).sum::<f64>();
        term(solid + sampled.empty()) - term(solid) - term(sampled.empty()) + MATERIALS * of_materials
    }

    /// Returns whether a half is a thin slice off something solid, or the thin air under a foot.
    fn is_sliver(&self, cell: &Cell, half: &Polytope, sampled: &Volumes, subsample: &[Probe]) -> bool {
        let ErrorMetric { thin, margin, .. } = *self.metric;
        if sampled.solid() < sampled.empty() {
            return half.bounds().1.y < self.floor + thin && cell.solid.bounds().1.y > self.floor + thin * 3.0;
        }
        if half.thickness() >= thin.min(cell.thickness * 0.9) {
            return false;
        }
        let Some(cut) = half.sides.last() else { return false };
        let passes = |probe: &&Probe| {
            let (start, end) = probe.heights(cut.plane);
            probe.slot > 0 && start.min(end) < -margin && start.max(end) > margin
        };
        let area = |probe: &Probe| probe.area * cut.plane.normal[usize::from(probe.axis)].abs();
        subsample.iter().filter(passes).map(area).sum::<f64>() > polygon::measure(&half.corners_of(cut)).0 * 0.4
    }
}

/// Returns fewer probes that stand for the same volumes. Each filling is thinned out on its own, so a rare one is kept
/// whole.
fn subsample(probes: &[Probe]) -> Vec<Probe> {
    let slots = probes.iter().map(|probe| usize::from(probe.slot) + 1).max().unwrap_or(0);
    let (mut counts, mut seen) = (vec![0_usize; slots], vec![0_u64; slots]);
    probes.iter().for_each(|probe| counts[usize::from(probe.slot)] += 1);
    let keep = |probe: &Probe| {
        let slot = usize::from(probe.slot);
        let share = (SUBSAMPLE_SIZE as f64 / counts[slot] as f64).min(1.0);
        seen[slot] += 1;
        // Steps of the golden ratio never line up with the rows of the probes.
        let draw = seen[slot].wrapping_mul(0x9E37_79B9_7F4A_7C15) as f64 / u64::MAX as f64;
        (draw <= share).then_some(Probe { area: probe.area / share, ..*probe })
    };
    probes.iter().filter_map(keep).collect()
}
