//! Cuts a block's cells again under the fracture brushes, one stroke after another.

use super::layout::{self, Cell};
use super::paint::StrokeFilter;
use super::patterns::Disc;
use super::primitives::LayoutFrame;
use crate::data::archetype::Baked;
use crate::data::design::{Brush, Building, Field, Invalid, Layout};
use crate::data::geometry::{Plane, Polytope, polygon};
use crate::data::id::PartId;
use crate::data::limits::MAX_CHUNKS;
use crate::data::math::{DVec3, Vec3, nearest_on_segment};
use crate::data::random::Random;
use std::f64::consts::PI;

/// No cut leaves a piece that is thinner than this, in metres.
const THINNEST: f64 = 0.015;
/// `Denser` leaves a cell whole unless it has this many times the wanted volume, and splits it into no more than that many.
const TOO_LARGE: f64 = 1.5;
const MOST_PIECES_AT_ONCE: f64 = 4.0;

/// The building's fracture strokes, each with its index in the design.
pub(super) struct Recuts<'a> {
    strokes: Vec<(usize, StrokeFilter<'a>)>,
    seed: u64,
}

/// A stroke in the space of one block's layout.
struct Path {
    segments: Vec<[Vec3; 2]>,
    radius: f64,
}

fn middle(cell: &Polytope) -> DVec3 {
    cell.vertices.iter().sum::<DVec3>() / cell.vertices.len() as f64
}

impl Path {
    /// Returns about how far a cell is from the path, as a share of the radius. A stroke that fills is everywhere.
    fn share_to(&self, cell: &Polytope) -> f64 {
        let centre = middle(cell).as_vec3();
        let distance = |&[from, to]: &[Vec3; 2]| {
            let point = nearest_on_segment(from, to, centre).as_dvec3();
            cell.sides.iter().map(|side| side.plane.distance(point)).fold(0.0, f64::max)
        };
        self.segments.iter().map(distance).reduce(f64::min).map_or(0.0, |metres| metres / self.radius)
    }

    fn denser(
        &self,
        cell: &Polytope,
        (times, falloff): (f32, f32),
        layout: Layout,
        random: &mut Random,
    ) -> Vec<Polytope> {
        // A cell that is larger than the brush is first brought down to its size.
        let under_brush = PI * self.radius * self.radius * cell.thickness().min(self.radius * 2.0);
        let coarsest = if self.segments.is_empty() { cell.volume() } else { cell.volume().min(under_brush) };
        let (mut open, mut done) = (vec![cell.clone()], Vec::new());
        while let Some(cell) = open.pop() {
            let weight = ((1.0 - self.share_to(&cell)) / f64::from(falloff).max(1e-6)).min(1.0);
            let wanted = cell.volume() / coarsest * (1.0 + f64::from(times - 1.0) * weight);
            let can_split = weight > 0.0 && wanted >= TOO_LARGE && done.len() <= MAX_CHUNKS;
            let count = if can_split { wanted.round().min(MOST_PIECES_AT_ONCE) as usize } else { 0 };
            let pieces = layout::fragments(layout, &cell, THINNEST as f32, count, Random::new(random.bits()));
            if pieces.len() > 1 && pieces.iter().all(|piece| piece.thickness() > THINNEST) {
                open.extend(pieces);
            } else {
                done.push(cell);
            }
        }
        done
    }

    /// Returns the halves of a cell that one stretch of a seam runs across.
    fn across(&self, cell: &Polytope, [from, to]: [DVec3; 2]) -> Option<Vec<Polytope>> {
        let (along, length) = (to - from).with_z(0.0).normalize_and_length();
        let halves = halves(cell, Plane::through(from, along.cross(DVec3::Z).try_normalize()?))?;
        let section = halves[0].corners_of(halves[0].sides.last()?);
        let [(start, end), (back, front)] =
            [along, DVec3::Z].map(|way| polygon::heights(&section, Plane::through(from, way)));
        (end > THINNEST && start < length - THINNEST && back < self.radius && front > -self.radius).then_some(halves)
    }
}

fn halves(cell: &Polytope, plane: Plane) -> Option<Vec<Polytope>> {
    let (low, high) = polygon::heights(&cell.vertices, plane);
    if low > -THINNEST || high < THINNEST {
        return None;
    }
    [plane, plane.flipped()].map(|side| cell.clone().clipped(side, true)).into_iter().collect()
}

impl<'a> Recuts<'a> {
    pub fn of(building: &'a Building, baked: &Baked) -> Self {
        let recuts = |brush: &Brush| brush.cuts() && !matches!(brush, Brush::Finer { .. });
        let strokes = building.paint.iter().enumerate().filter(|(_, stroke)| recuts(&stroke.brush));
        Self {
            strokes: strokes.map(|(index, own)| (index, StrokeFilter::of(own, baked))).collect(),
            seed: building.seed,
        }
    }

    /// `color` gives the colour of the cell with some centre. A pane stays whole, since it cracks where it is hit.
    pub fn apply(
        &self,
        mut cells: Vec<Cell>,
        layout: Layout,
        (block, frame): (&Polytope, &LayoutFrame),
        random: &Random,
        part: PartId,
        color: &dyn Fn(Vec3) -> [u8; 3],
    ) -> Result<Vec<Cell>, Invalid> {
        let mut random = random.named("denser");
        let own =
            self.strokes.iter().filter(|(_, filter)| filter.is_for(part) && !matches!(layout, Layout::Pane { .. }));
        for (index, filter) in own {
            let (stroke, pose) = (filter.stroke, filter.building_from_stroke);
            let point = |own: Vec3| frame.axes.transpose() * (pose.transform_point(own).as_dvec3() - frame.corner);
            let direction = |own: Vec3| (frame.axes.transpose() * (pose.rotation * own).as_dvec3()).normalize();
            let (at, radius) = stroke.sphere().unwrap_or((Vec3::ZERO, 1.0));
            let segments = stroke.segments().map(|ends| ends.map(|end| point(end).as_vec3())).collect();
            let path = Path { segments, radius: radius.into() };
            let is_taken = |cell: &Polytope| {
                let centre = (frame.axes * middle(cell) + frame.corner).as_vec3();
                let is_reached = stroke.sphere().is_some() || stroke.reaches(pose.inverse_transform_point(centre));
                is_reached && path.share_to(cell) < 1.0 && (stroke.color.is_none() || stroke.takes_color(color(centre)))
            };
            // Every block must draw the same pattern.
            let mut shared =
                at.to_array().into_iter().fold(Random::new(self.seed), |all, own| all.keyed(own.to_bits().into()));
            let disc = |normal: Vec3| Disc {
                centre: point(at),
                normal: direction(normal),
                across: direction(normal.normalize().any_orthonormal_vector()),
                radius: path.radius,
            };
            let pattern = match stroke.brush {
                Brush::Radial { normal, spokes, rings } => Some(disc(normal).radial(spokes, rings, shared)),
                Brush::Cluster { normal, pieces } => Some(disc(normal).cluster(pieces, shared)),
                Brush::Denser { times, falloff } => {
                    let mut made = 0;
                    cells = layout::replaced(cells, |cell| {
                        let pieces = (made <= MAX_CHUNKS && is_taken(cell))
                            .then(|| path.denser(cell, (times, falloff), layout, &mut random))?;
                        made += pieces.len();
                        (pieces.len() > 1).then_some(pieces)
                    });
                    None
                }
                Brush::Cut { normal, slices, spacing, tilt_degrees } => {
                    for slice in 0..slices {
                        let offset = normal.normalize() * spacing * (slice as f32 - (slices - 1) as f32 / 2.0);
                        let tilted = normal.normalize() + shared.in_unit_ball() * libm::sinf(tilt_degrees.to_radians());
                        let plane = Plane::through(point(at + offset), direction(tilted));
                        cells = layout::replaced(cells, |cell| halves(cell, plane).filter(|_| is_taken(cell)));
                    }
                    None
                }
                _ => {
                    for ends in &path.segments {
                        cells = layout::replaced(cells, |cell| path.across(cell, ends.map(|end| end.as_dvec3())));
                    }
                    None
                }
            };
            if let Some(pattern) = pattern {
                cells = layout::replaced(cells, |cell| pattern.rest_of(cell));
                cells.last_mut().into_iter().for_each(|last| last.continues = false);
                let inside = pattern.cells_in(&frame.in_frame(block.clone()));
                cells.extend(inside.into_iter().map(|solid| Cell { solid, continues: false }));
            }
            if cells.len() > MAX_CHUNKS {
                let cause = format!("this stroke takes the building past its limit of {MAX_CHUNKS} chunks");
                return Err(Field::root().get("paint").item(*index).invalid(cause));
            }
        }
        Ok(cells)
    }
}
