//! Samples a volume with lines along the three axes. A line measures a thin wall exactly, where points would miss it.

use super::super::shell::Bounds;
use super::super::volume::Volume;
use crate::data::geometry::Plane;
use crate::data::math::DVec3;
use crate::data::random::Random;

const MOST_PROBES: usize = 1_500_000;

/// What fills a stretch of space: nothing, or one of its part's materials.
pub type Filling = Option<usize>;

/// A stretch of a line that has one filling.
#[derive(Clone, Copy)]
pub struct Probe {
    pub from: DVec3,
    pub length: f64,
    /// The area of the cross-section that the probe's line stands for.
    pub area: f64,
    pub axis: u8,
    /// The index of the probe's filling in [`Volumes`].
    pub slot: u16,
}

/// The empty volume of a cell, followed by the volume of each material.
#[derive(Clone)]
pub struct Volumes(pub Vec<f64>);

impl Volumes {
    pub fn of(probes: &[Probe], materials: usize) -> Self {
        let mut volumes = vec![0.0; materials + 1];
        probes.iter().for_each(|probe| volumes[usize::from(probe.slot)] += probe.volume());
        Self(volumes)
    }

    pub fn empty(&self) -> f64 {
        self.0[0]
    }

    pub fn materials(&self) -> &[f64] {
        &self.0[1..]
    }

    pub fn solid(&self) -> f64 {
        self.materials().iter().sum()
    }

    pub fn main_material(&self) -> usize {
        let volumes = self.materials();
        (0..volumes.len()).max_by(|&a, &b| volumes[a].total_cmp(&volumes[b])).unwrap_or(0)
    }

    /// Scales the sampled volumes so that they add up to one that is known exactly.
    pub fn scaled_to(mut self, volume: f64) -> Self {
        let total: f64 = self.0.iter().sum();
        if total > 0.0 {
            self.0.iter_mut().for_each(|part| *part *= volume / total);
        }
        self
    }
}

impl Probe {
    pub fn volume(&self) -> f64 {
        self.length * self.area / 3.0
    }

    /// Returns how far the probe's two ends are in front of a plane.
    pub fn heights(&self, plane: Plane) -> (f64, f64) {
        let start = plane.distance(self.from);
        (start, start + plane.normal[usize::from(self.axis)] * self.length)
    }

    pub fn share_behind(&self, plane: Plane) -> f64 {
        let (start, end) = self.heights(plane);
        let (low, high) = (start.min(end), start.max(end));
        if high <= 0.0 { 1.0 } else { (-low / (high - low)).max(0.0) }
    }

    /// Returns the parts of the probe behind and in front of the plane.
    pub fn split(self, plane: Plane) -> [Option<Self>; 2] {
        const WHOLE: f64 = 1.0 - 1e-9;
        let share = self.share_behind(plane);
        if share.max(1.0 - share) > WHOLE {
            return [(share > 0.5).then_some(self), (share <= 0.5).then_some(self)];
        }
        let starts_behind = plane.distance(self.from) < 0.0;
        let length = self.length * if starts_behind { share } else { 1.0 - share };
        let from = self.from + DVec3::AXES[usize::from(self.axis)] * length;
        let (first, second) =
            (Some(Self { length, ..self }), Some(Self { from, length: self.length - length, ..self }));
        if starts_behind { [first, second] } else { [second, first] }
    }
}

/// Casts about `lines` lines through the box, or returns `None` if they make too many probes. `filling` is given the
/// shells that hold each stretch.
pub fn cast(
    volume: &Volume,
    bounds: Bounds,
    lines: f64,
    mut filling: impl FnMut(&[usize], f64) -> Filling,
) -> Option<Vec<Probe>> {
    let size = bounds.size();
    let spacing = ((size.x * size.y + size.y * size.z + size.z * size.x) / lines).sqrt();
    let counts = (size / spacing).ceil().clamp(DVec3::splat(4.0), DVec3::splat(lines.sqrt() * 4.0)).ceil();
    let (step, mut random) = (size / counts, Random::new(0));
    let mut probes: Vec<Probe> = Vec::new();
    for axis in 0..3 {
        let (across, up) = ((axis + 1) % 3, (axis + 2) % 3);
        for (column, row) in
            (0..counts[across] as u32).flat_map(|column| (0..counts[up] as u32).map(move |row| (column, row)))
        {
            let mut end = bounds.max;
            end[across] = bounds.min[across] + step[across] * (f64::from(column) + random.between(0.0, 1.0));
            end[up] = bounds.min[up] + step[up] * (f64::from(row) + random.between(0.0, 1.0));
            let first = probes.len();
            if first > MOST_PROBES {
                return None;
            }
            volume.stretches(axis, bounds.min[axis], end, |start, stop, shells| {
                let slot = filling(shells, stop - start).map_or(0, |material| material as u16 + 1);
                match probes[first..].last_mut() {
                    Some(last) if last.slot == slot => last.length = stop - last.from[axis],
                    _ => {
                        let mut from = end;
                        from[axis] = start;
                        probes.push(Probe {
                            from,
                            length: stop - start,
                            area: step[across] * step[up],
                            axis: axis as u8,
                            slot,
                        });
                    }
                }
            });
        }
    }
    Some(probes)
}
