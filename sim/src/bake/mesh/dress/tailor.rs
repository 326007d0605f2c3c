//! Makes one cell's skin: its share of the model's surface, and the faces where it was cut through the model.

use super::super::body::Body;
use super::super::shell::{Face, Kind, Span};
use super::Placing;
use super::section::{Keeps, Section};
use super::wearers::Wearers;
use crate::data::geometry::{Coat, Corner, Cover, Plane, Polytope, Side, Skin, polygon};
use crate::data::math::{DVec3, Vec2, Vec3};
use std::collections::BTreeMap;

/// How far relief may stand off a cell and still get a cut face, in the body's units.
const REACH: f64 = 0.5;
/// A cap that faces down more steeply than this is the underside of something, and is always drawn.
const UNDERSIDE: f64 = -0.7;

/// A convex part of one face.
#[derive(Clone)]
struct Scrap<'a> {
    face: &'a Face,
    corners: Vec<DVec3>,
}

/// What one cell has been given.
#[derive(Clone, Default)]
pub struct Bundle<'a> {
    scraps: Vec<Scrap<'a>>,
    /// Small shells, which are never cut: the middle of each, and its faces.
    trinkets: Vec<(DVec3, &'a [Face])>,
}

pub struct Tailor<'a> {
    pub body: &'a Body,
    pub placing: Placing,
}

impl<'a> Tailor<'a> {
    pub fn wearers(&self, cells: Vec<Polytope>) -> Wearers {
        Wearers::new(cells, self.body.unit * REACH, self.body.margin)
    }

    /// All that is to be seen of the body.
    pub fn cloth(&self, linings: &'a [Face]) -> Bundle<'a> {
        let Body { shells, cut_shells, volume, hollows, margin, .. } = self.body;
        let mut bundle = Bundle::default();
        let own = shells[..*cut_shells]
            .iter()
            .enumerate()
            .flat_map(|(index, shell)| shell.faces.iter().map(move |face| (index, face)));
        for (shell, face) in own.chain(linings.iter().map(|face| (0, face))).filter(|(_, face)| face.area() > 0.0) {
            let section =
                |keeps: Keeps| Section { volume, plane: face.plane(), margin: *margin, keeps }.of(face.corners.into());
            let parts = match face.kind {
                Kind::Cap => section(&|_, behind, front| behind.contains(&shell) && !front.contains(&shell)),
                Kind::Lining => section(&|_, behind, _| !behind.is_empty()),
                Kind::Surface | Kind::Twin => {
                    let cut_out = |parts: Vec<Vec<DVec3>>, hollow| {
                        parts.into_iter().flat_map(|part| outside(part, hollow)).collect()
                    };
                    hollows.iter().fold(vec![face.corners.into()], cut_out)
                }
            };
            bundle.scraps.extend(parts.into_iter().map(|corners| Scrap { face, corners }));
        }
        let trinkets = shells[*cut_shells..].iter().map(|shell| (shell.span.centre(), &shell.faces[..]));
        bundle.trinkets.extend(trinkets.filter(|(centre, _)| hollows.iter().all(|hollow| !hollow.contains(*centre))));
        bundle
    }

    /// One bundle for each wearer.
    pub fn share(&self, bundle: &Bundle<'a>, wearers: &Wearers) -> Vec<Bundle<'a>> {
        let mut bundles = vec![Bundle::default(); wearers.cells.len()];
        for &Scrap { face, ref corners } in &bundle.scraps {
            for (wearer, corners) in wearers.share(corners.clone(), face.normal()) {
                bundles[wearer].scraps.push(Scrap { face, corners });
            }
        }
        bundle.trinkets.iter().for_each(|&trinket| bundles[wearers.nearest(trinket.0)].trinkets.push(trinket));
        bundles
    }

    /// The bundle alone, with no cut faces.
    pub fn outside(&self, bundle: &Bundle, has_caps: bool) -> Skin {
        let mut skin = Skin::default();
        let scraps = bundle.scraps.iter().map(|scrap| (scrap.face, &scrap.corners[..]));
        let trinkets = bundle.trinkets.iter().flat_map(|(_, faces)| *faces).map(|face| (face, &face.corners[..]));
        let mut areas: BTreeMap<[u8; 3], f64> = BTreeMap::new();
        for (face, corners) in scraps.chain(trinkets) {
            if matches!(face.coat, Coat::Finish(_)) {
                *areas.entry(face.color).or_default() += polygon::measure(corners).0;
            }
            let is_hidden = face.kind == Kind::Cap && face.normal().y > UNDERSIDE;
            if has_caps || !is_hidden {
                sew(&mut skin, face, corners, if is_hidden { Cover::Any } else { Cover::None }, self.placing);
            }
        }
        skin.color = areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(color, _)| color);
        skin
    }

    /// `owns` tells whether matter that stands off the cell is its to show.
    pub fn skin(&self, cell: &Polytope, bundle: &Bundle, owns: &dyn Fn(DVec3) -> bool) -> Skin {
        let (mut skin, margin) = (self.outside(bundle, true), self.body.margin);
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
            let section = Section { volume: &self.body.volume, plane: side.plane, margin, keeps: &keeps };
            let parts = if widened.len() >= 3 { section.of(widened) } else { Vec::new() };
            let ((area, centre), slack) = (polygon::measure(&own), polygon::perimeter(&own) * margin / 10.0);
            let is_own = |part: &Vec<DVec3>| {
                let (other, middle) = polygon::measure(part);
                (other - area).abs() < slack && middle.distance(centre) < margin
            };
            if matches!(&parts[..], [only] if is_own(only)) {
                skin.bare.push(index);
                continue;
            }
            let corner = |&point: &DVec3| Corner::plain(self.placing.point(point), self.placing.direction(normal));
            parts.iter().for_each(|part| skin.add(Coat::Interior, Cover::Face(index), part.iter().map(corner)));
        }
        skin
    }

    /// A side, carried on past the cell's free sides to take in the relief on them.
    fn widened(&self, cell: &Polytope, side: &Side) -> Vec<DVec3> {
        let (corners, reach) = (cell.corners_of(side), self.body.unit * REACH);
        let span = Span::of(corners.iter().copied());
        let (across, middle) = (side.plane.normal.any_orthonormal_vector(), span.centre());
        let (up, middle) = (side.plane.normal.cross(across), middle - side.plane.normal * side.plane.distance(middle));
        let half = span.size().length() / 2.0 + reach;
        let square = [across + up, up - across, -across - up, across - up].map(|corner| middle + corner * half);
        let others = cell.sides.iter().filter(|other| !std::ptr::eq(*other, side));
        let fence =
            |other: &Side| Plane { offset: other.plane.offset + if other.cut { 0.0 } else { reach }, ..other.plane };
        others.map(fence).fold(square.into(), |rest: Vec<DVec3>, fence| polygon::clipped(&rest, fence))
    }
}

/// Adds a convex part of a face, shaded as the face is there.
pub fn sew(skin: &mut Skin, face: &Face, corners: &[DVec3], cover: Cover, placing: Placing) {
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
            position: placing.point(point),
            normal: placing.direction(shaded.as_dvec3().normalize_or(normal)),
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

/// Convex pieces that make up what a hole leaves of a polygon.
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
