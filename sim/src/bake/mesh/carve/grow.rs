//! Splits space by planes, worst cell first, until each cell is nearly all solid or nearly all empty.

use super::Standards;
use super::planes::{Flake, Planes};
use super::probes::{Probe, Tally};
use crate::bake::progress::{Cancelled, Stage};
use crate::data::geometry::{Plane, Polytope, polygon};
use std::collections::BinaryHeap;

const MOST_CELLS: usize = 6_000;
/// A plane is judged by about this many of the empty probes, and as many solid ones.
const JURY: usize = 1_200;
/// Telling materials apart counts this much, beside telling solid from empty.
const MATERIALS: f64 = 0.3;

pub struct Cell {
    pub solid: Polytope,
    pub thickness: f64,
    pub tally: Tally,
    /// The first of its two halves, which follow each other and come after it.
    pub halves: Option<usize>,
}

pub struct Content {
    pub probes: Vec<Probe>,
    pub flakes: Vec<Flake>,
}

pub struct Grower<'a> {
    pub standards: &'a Standards,
    pub planes: Planes,
    /// The height of the model's lowest point.
    pub floor: f64,
}

impl Grower<'_> {
    pub fn grow(&self, root: Polytope, content: Content, stage: &Stage) -> Result<Vec<Cell>, Cancelled> {
        let (mut cells, mut contents, mut worst) = (Vec::new(), Vec::new(), BinaryHeap::new());
        let mut fresh = vec![(root, content)];
        loop {
            for (solid, content) in fresh.drain(..) {
                let tally = Tally::of(&content.probes, self.standards.worth.len()).scaled_to(solid.volume());
                let cell = Cell { thickness: solid.thickness(), solid, tally, halves: None };
                let error = self.standards.error_if_empty(&cell).min(self.standards.error_if_solid(&cell));
                // The bits of a positive float order as the float does.
                worst.extend((error > self.standards.least_error()).then_some((error.to_bits(), cells.len())));
                cells.push(cell);
                contents.push(Some(content));
            }
            let Some((_, index)) = worst.pop().filter(|_| cells.len() < MOST_CELLS) else { return Ok(cells) };
            stage.reach(cells.len() as f64 / (cells.len() + 500) as f64)?;
            let Some(content) = contents[index].take() else { continue };
            if let Some((plane, solids)) = self.best_cut(&cells[index], &content) {
                cells[index].halves = Some(cells.len());
                fresh.extend(solids.into_iter().zip(self.divide(content, plane)));
            }
        }
    }

    fn divide(&self, content: Content, plane: Plane) -> [Content; 2] {
        let mut halves = [(); 2].map(|()| Content { probes: Vec::new(), flakes: Vec::new() });
        for probe in content.probes {
            halves.iter_mut().zip(probe.split(plane)).for_each(|(half, probe)| half.probes.extend(probe));
        }
        for flake in content.flakes {
            let flakes = flake.split(plane, self.standards.margin);
            halves.iter_mut().zip(flakes).for_each(|(half, flake)| half.flakes.extend(flake));
        }
        halves
    }

    fn best_cut(&self, cell: &Cell, content: &Content) -> Option<(Plane, [Polytope; 2])> {
        let jury = jury(&content.probes);
        let whole = Tally::of(&jury, self.standards.worth.len());
        let judged = |(plane, favour): (Plane, f64)| {
            let mut behind = Tally(vec![0.0; whole.0.len()]);
            for probe in &jury {
                behind.0[usize::from(probe.slot)] += probe.volume() * probe.share_behind(plane);
            }
            let front = Tally(whole.0.iter().zip(&behind.0).map(|(all, part)| (all - part).max(0.0)).collect());
            let gain = self.disorder(&whole) - self.disorder(&behind) - self.disorder(&front);
            (gain * favour, plane, [behind, front])
        };
        let planes = self.planes.for_cell(&cell.solid, &content.flakes, self.standards.margin);
        let mut cuts: Vec<_> = planes.into_iter().map(judged).filter(|(gain, ..)| *gain > 0.0).collect();
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        cuts.into_iter().find_map(|(_, plane, tallies)| {
            let halves =
                [cell.solid.clone().clipped(plane, false)?, cell.solid.clone().clipped(plane.flipped(), false)?];
            let is_bad = |side: usize| self.is_sliver(cell, &halves[side], &tallies[side], &jury);
            (!is_bad(0) && !is_bad(1)).then_some((plane, halves))
        })
    }

    /// Entropy, which favours a cut that leaves one side pure, however small that side is.
    fn disorder(&self, tally: &Tally) -> f64 {
        let term = |volume: f64| if volume > 0.0 { volume * libm::log(volume) } else { 0.0 };
        let weighted = || tally.materials().iter().zip(&self.standards.worth).map(|(volume, worth)| volume * worth);
        let solid: f64 = weighted().sum();
        let of_materials = term(solid) - weighted().map(term).sum::<f64>();
        term(solid + tally.empty()) - term(solid) - term(tally.empty()) + MATERIALS * of_materials
    }

    /// Whether a half is a thin slice off something solid, or the thin air under a foot.
    fn is_sliver(&self, cell: &Cell, half: &Polytope, tally: &Tally, jury: &[Probe]) -> bool {
        let Standards { thin, margin, .. } = *self.standards;
        if tally.solid() < tally.empty() {
            return half.bounds().1.y < self.floor + thin && cell.solid.bounds().1.y > self.floor + thin * 3.0;
        }
        let Some(cut) = half.sides.last().filter(|_| half.thickness() < thin.min(cell.thickness * 0.9)) else {
            return false;
        };
        let passes = |probe: &&Probe| {
            let (start, end) = probe.heights(cut.plane);
            probe.slot > 0 && start.min(end) < -margin && start.max(end) > margin
        };
        let area = |probe: &Probe| probe.area * cut.plane.normal[usize::from(probe.axis)].abs();
        jury.iter().filter(passes).map(area).sum::<f64>() > polygon::measure(&half.corners_of(cut)).0 * 0.4
    }
}

/// Fewer probes that stand for the same volumes. Each filling is thinned out on its own, so a rare one is kept whole.
fn jury(probes: &[Probe]) -> Vec<Probe> {
    let slots = probes.iter().map(|probe| usize::from(probe.slot) + 1).max().unwrap_or(0);
    let (mut counts, mut seen) = (vec![0_usize; slots], vec![0_u64; slots]);
    probes.iter().for_each(|probe| counts[usize::from(probe.slot)] += 1);
    let called = |probe: &Probe| {
        let slot = usize::from(probe.slot);
        let share = (JURY as f64 / counts[slot] as f64).min(1.0);
        seen[slot] += 1;
        // Steps of the golden ratio never fall in with the rows of the lines.
        let lot = seen[slot].wrapping_mul(0x9E37_79B9_7F4A_7C15) as f64 / u64::MAX as f64;
        (lot <= share).then_some(Probe { area: probe.area / share, ..*probe })
    };
    probes.iter().filter_map(called).collect()
}
