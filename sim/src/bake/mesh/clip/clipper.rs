//! Makes one cell's skin: its share of the model's surface, and the faces where it was cut through the model.

use super::super::body::Body;
use super::super::shell::{Bounds, Face, Kind};
use super::ModelTransform;
use super::cross_section::{CrossSection, KeepsPoint};
use super::targets::ClipTargets;
use crate::data::geometry::{Coat, Corner, Cover, Plane, Polytope, Side, Skin, polygon};
use crate::data::math::{DVec3, Vec2, Vec3};
use std::collections::BTreeMap;

/// How far relief may stand off a cell and still get a cut face, in the body's units.
const REACH: f64 = 0.5;
/// A cap that faces down more steeply than this is the underside of something, and is always drawn.
const UNDERSIDE: f64 = -0.7;

/// A convex part of one face.
#[derive(Clone)]
struct FacePolygon<'a> {
    face: &'a Face,
    corners: Vec<DVec3>,
}

/// The part of a body's surface that belongs to one cell.
#[derive(Clone, Default)]
pub struct Surface<'a> {
    polygons: Vec<FacePolygon<'a>>,
    /// The small shells, which are never cut, each as its centre and its faces.
    details: Vec<(DVec3, &'a [Face])>,
}

pub struct MeshClipper<'a> {
    pub body: &'a Body,
    pub transform: ModelTransform,
}

impl<'a> MeshClipper<'a> {
    pub fn targets(&self, cells: Vec<Polytope>) -> ClipTargets {
        ClipTargets::new(cells, self.body.unit * REACH, self.body.margin)
    }

    /// Returns all of the body's surface that can be seen.
    pub fn visible_surface(&self, linings: &'a [Face]) -> Surface<'a> {
        let Body { shells, cut_shells, volume, hollows, margin, .. } = self.body;
        let mut surface = Surface::default();
        let own = shells[..*cut_shells]
            .iter()
            .enumerate()
            .flat_map(|(index, shell)| shell.faces.iter().map(move |face| (index, face)));
        for (shell, face) in own.chain(linings.iter().map(|face| (0, face))).filter(|(_, face)| face.area() > 0.0) {
            let section = |keeps: KeepsPoint| {
                CrossSection { volume, plane: face.plane(), margin: *margin, keeps }.of(face.corners.into())
            };
            let parts = match face.kind {
                Kind::Cap => section(&|_, behind, front| behind.contains(&shell) && !front.contains(&shell)),
                Kind::Lining => section(&|_, behind, _| !behind.is_empty()),
                Kind::Hidden => Vec::new(),
                Kind::Surface => {
                    let cut_out = |parts: Vec<Vec<DVec3>>, hollow| {
                        parts.into_iter().flat_map(|part| outside(part, hollow)).collect()
                    };
                    hollows.iter().fold(vec![face.corners.into()], cut_out)
                }
            };
            surface.polygons.extend(parts.into_iter().map(|corners| FacePolygon { face, corners }));
        }
        let details = shells[*cut_shells..].iter().map(|shell| (shell.bounds.centre(), &shell.faces[..]));
        surface.details.extend(details.filter(|(centre, _)| hollows.iter().all(|hollow| !hollow.contains(*centre))));
        surface
    }

    /// Divides a surface among the targets, and returns one surface for each.
    pub fn distribute(&self, surface: &Surface<'a>, targets: &ClipTargets) -> Vec<Surface<'a>> {
        let mut surfaces = vec![Surface::default(); targets.cells.len()];
        for &FacePolygon { face, ref corners } in &surface.polygons {
            for (target, corners) in targets.distribute(corners.clone(), face.normal()) {
                surfaces[target].polygons.push(FacePolygon { face, corners });
            }
        }
        surface.details.iter().for_each(|&detail| surfaces[targets.nearest(detail.0)].details.push(detail));
        surfaces
    }

    /// Returns a skin of the surface alone, with no cut faces.
    pub fn outer_skin(&self, surface: &Surface, has_caps: bool) -> Skin {
        let mut skin = Skin::default();
        let polygons = surface.polygons.iter().map(|piece| (piece.face, &piece.corners[..]));
        let details = surface.details.iter().flat_map(|(_, faces)| *faces).map(|face| (face, &face.corners[..]));
        let mut areas: BTreeMap<[u8; 3], f64> = BTreeMap::new();
        for (face, corners) in polygons.chain(details).filter(|(face, _)| face.kind != Kind::Hidden) {
            if matches!(face.coat, Coat::Finish(_)) {
                *areas.entry(face.color).or_default() += polygon::measure(corners).0;
            }
            let is_hidden = face.kind == Kind::Cap && face.normal().y > UNDERSIDE;
            if has_caps || !is_hidden {
                add_polygon(&mut skin, face, corners, if is_hidden { Cover::Any } else { Cover::None }, self.transform);
            }
        }
        skin.color = areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(color, _)| color);
        skin
    }

    /// Returns a cell's skin with its cut faces. `owns` tells whether a point that stands off the cell is the cell's to
    /// show.
    pub fn skin(&self, cell: &Polytope, surface: &Surface, owns: &dyn Fn(DVec3) -> bool) -> Skin {
        let (mut skin, margin) = (self.outer_skin(surface, true), self.body.margin);
        for (index, side) in (0..).zip(&cell.sides).filter(|(_, side)| side.cut) {
            let normal = side.plane.normal;
            // Where a shell ends in the plane, its own face is there to be seen.
            let keeps = |point: DVec3, behind: &[usize], front: &[usize]| {
                let within = point - normal * margin;
                !behind.is_empty()
                    && behind.iter().all(|shell| front.contains(shell))
                    && (cell.contains(within) || owns(within))
            };
            let (own, widened) = (cell.corners_of(side), self.widened(cell, side));
            let section = CrossSection { volume: &self.body.volume, plane: side.plane, margin, keeps: &keeps };
            let parts = if widened.len() >= 3 { section.of(widened) } else { Vec::new() };
            let ((area, centre), slack) = (polygon::measure(&own), polygon::perimeter(&own) * margin / 10.0);
            let is_own = |part: &Vec<DVec3>| {
                let (other, middle) = polygon::measure(part);
                (other - area).abs() < slack && middle.distance(centre) < margin
            };
            if matches!(&parts[..], [only] if is_own(only)) {
                skin.hull_faces.push(index);
                continue;
            }
            let corner = |&point: &DVec3| Corner::plain(self.transform.point(point), self.transform.direction(normal));
            parts.iter().for_each(|part| skin.add(Coat::Interior, Cover::Face(index), part.iter().map(corner)));
        }
        skin.shrunk()
    }

    /// Returns a side that is extended past the cell's free sides, to take in the relief on them.
    fn widened(&self, cell: &Polytope, side: &Side) -> Vec<DVec3> {
        let (corners, reach) = (cell.corners_of(side), self.body.unit * REACH);
        let bounds = Bounds::of(corners.iter().copied());
        let (across, middle) = (side.plane.normal.any_orthonormal_vector(), bounds.centre());
        let (up, middle) = (side.plane.normal.cross(across), middle - side.plane.normal * side.plane.distance(middle));
        let half = bounds.size().length() / 2.0 + reach;
        let square = [across + up, up - across, -across - up, across - up].map(|corner| middle + corner * half);
        let others = cell.sides.iter().filter(|other| !std::ptr::eq(*other, side));
        let limit =
            |other: &Side| Plane { offset: other.plane.offset + if other.cut { 0.0 } else { reach }, ..other.plane };
        others.map(limit).fold(square.into(), |rest: Vec<DVec3>, limit| polygon::clipped(&rest, limit))
    }
}

/// Adds a convex part of a face, shaded as the face is there.
pub fn add_polygon(skin: &mut Skin, face: &Face, corners: &[DVec3], cover: Cover, transform: ModelTransform) {
    let ([a, b, c], normal, doubled_area) = (face.corners, face.normal(), face.area() * 2.0);
    let corner = |&point: &DVec3| {
        let weight = |from: DVec3, to: DVec3| {
            ((from - point).cross(to - point).dot(normal) / doubled_area).clamp(0.0, 1.0) as f32
        };
        let weights = Vec3::new(weight(b, c), weight(c, a), weight(a, b));
        let weights = (weights / weights.element_sum().max(f32::MIN_POSITIVE)).to_array();
        let mix = || face.shading.iter().zip(weights);
        let shaded: Vec3 = mix().map(|(shading, weight)| shading.normal * weight).sum();
        let channel =
            |channel: usize| mix().map(|(shading, weight)| f32::from(shading.color[channel]) * weight).sum::<f32>();
        Corner {
            position: transform.point(point),
            normal: transform.direction(shaded.as_dvec3().normalize_or(normal)),
            uv: Some(mix().map(|(shading, weight)| shading.uv * weight).sum::<Vec2>())
                .filter(|uv| uv.is_finite())
                .unwrap_or_default(),
            color: std::array::from_fn(|index| channel(index).round() as u8),
        }
    };
    if doubled_area > 0.0 {
        skin.add(face.coat, cover, corners.iter().map(corner));
    }
}

/// Returns convex pieces that make up what a hole leaves of a polygon.
fn outside(corners: Vec<DVec3>, hole: &Polytope) -> Vec<Vec<DVec3>> {
    let (mut pieces, mut rest) = (Vec::new(), corners.clone());
    for side in &hole.sides {
        let (low, high) = polygon::heights(&rest, side.plane);
        if low > -1e-6 {
            return vec![corners];
        }
        if high > 1e-6 {
            pieces.push(polygon::clipped(&rest, side.plane.flipped()));
            rest = polygon::clipped(&rest, side.plane);
        }
    }
    pieces
}
