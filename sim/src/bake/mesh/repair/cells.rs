//! Finds the spaces that a patch encloses where more than two faces meet at an edge, or where faces lie on each other.
//!
//! Going round each edge, the two faces on either side of a gap bound the same space. That needs no face to look the
//! right way, or to be there only once, so it serves doubled faces and blocks that share their walls alike.

use super::super::shell::{Face, Kind, volume_of};
use super::caps;
use super::patch::{Edge, Patch};
use crate::bake::union_find::UnionFind;
use crate::data::math::DVec3;
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

/// Faces that leave an edge within this many radians of each other lie on each other.
const SAME_ANGLE: f64 = 0.01;
/// A space is enclosed if its holes are under this share of its faces.
const MOST_HOLES: f64 = 0.35;
/// A space is a room, and no solid, if this share of its faces are the outsides of solids.
const ROOM: f64 = 0.9;
/// Folds and fins stay with their solid if they have under this share of its surface.
const FINS: f64 = 0.1;

/// One side of a face.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FaceSide {
    /// Backs sort first, since a solid's faces should look away from it.
    is_front: bool,
    face: usize,
}

impl FaceSide {
    fn index(self) -> usize {
        2 * self.face + usize::from(self.is_front)
    }

    fn opposite(self) -> Self {
        Self { is_front: !self.is_front, ..self }
    }
}

/// Returns the faces of one edge in the order in which they go round it, those that lie on each other together.
fn fan(patch: &Patch, shared: &[Edge]) -> Vec<Vec<Edge>> {
    let corner = |edge: &Edge, step: usize| patch.faces[edge.face].corners[(edge.corner + step) % 3];
    let (start, end) = (corner(&shared[0], 0), corner(&shared[0], 1));
    let axis = (end - start).normalize_or(DVec3::X) * if shared[0].from < shared[0].to { 1.0 } else { -1.0 };
    let across = axis.any_orthonormal_vector();
    let angle = |edge: &Edge| {
        let out = corner(edge, 2) - start;
        libm::atan2(out.dot(axis.cross(across)), out.dot(across))
    };
    let mut around: Vec<(f64, Edge)> = shared.iter().map(|edge| (angle(edge), *edge)).collect();
    around.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_near = |a: &(f64, Edge), b: &(f64, Edge)| (b.0 - a.0).rem_euclid(TAU) < SAME_ANGLE;
    let last_gap = (1..around.len()).rfind(|&place| !is_near(&around[place - 1], &around[place]));
    around.rotate_left(last_gap.unwrap_or(0));
    around.chunk_by(is_near).map(|layers| layers.iter().map(|&(_, edge)| edge).collect()).collect()
}

/// Returns the solids of a patch, each facing outward, and then the connected parts that are left, with one layer of
/// faces each.
pub fn separate(patch: Patch) -> Vec<Patch> {
    let edges = patch.edges();
    let fans = || edges.chunk_by(|a, b| a.key() == b.key());
    let is_folded = |a: &Edge, b: &Edge| {
        let facing = patch.faces[a.face].normal().dot(patch.faces[b.face].normal());
        (if a.from == b.from { facing } else { -facing }) > 1.0 - SAME_ANGLE * SAME_ANGLE / 2.0
    };
    if fans().all(|shared| shared.len() < 2 || matches!(shared, [a, b] if !is_folded(a, b))) {
        return vec![patch];
    }

    let (mut spaces, mut layers) = (UnionFind::new(2 * patch.faces.len()), UnionFind::new(patch.faces.len()));
    for fan in fans().map(|shared| fan(&patch, shared)) {
        fan.iter().for_each(|alike| alike.iter().for_each(|edge| layers.join(alike[0].face, edge.face)));
        // A face that runs along the edge from its lower vertex has its front toward the next one.
        let toward = |alike: &[Edge], is_next: bool| {
            alike.iter().map(|edge| FaceSide { is_front: (edge.from < edge.to) == is_next, face: edge.face }).min()
        };
        for (own, next) in fan.iter().zip(fan.iter().cycle().skip(1)).filter(|_| fan.len() > 1) {
            toward(own, true).zip(toward(next, false)).into_iter().for_each(|(a, b)| spaces.join(a.index(), b.index()));
        }
    }

    let solids = solids(&patch, &mut spaces);
    let used: BTreeSet<usize> = solids.iter().flatten().map(|side| layers.root(side.face)).collect();
    let (mut rest, mut seen) = (Patch::default(), BTreeSet::new());
    for (index, (&face, &vertices)) in patch.faces.iter().zip(&patch.vertices).enumerate() {
        let (first, mut key) = (layers.root(index), vertices);
        key.sort_unstable();
        if !used.contains(&first) && face.normal().dot(patch.faces[first].normal()) >= 0.0 && seen.insert(key) {
            rest.push(face, vertices);
        }
    }
    let mut surfaces: Vec<Patch> = solids.iter().map(|sides| surface_of(&patch, sides)).collect();
    let area = |own: &Patch| super::area(&own.faces);
    surfaces.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let Some((main, small)) = surfaces.split_first_mut() else { return rest.split() };
    let materials: BTreeSet<u16> = main.faces.iter().map(|face| face.material).collect();
    let is_alike =
        small.iter().chain([&rest]).flat_map(|own| &own.faces).all(|face| materials.contains(&face.material));
    if !is_alike || small.iter().chain([&rest]).map(area).sum::<f64>() > area(main) * FINS {
        return surfaces.into_iter().chain(rest.split()).collect();
    }
    for own in small.iter().chain([&rest]) {
        own.faces.iter().zip(&own.vertices).for_each(|(&face, &vertices)| main.push(face, vertices));
    }
    // With a back, a fin has no rim and encloses nothing.
    for (face, vertices) in rest.faces.into_iter().zip(rest.vertices) {
        main.push(Face { kind: Kind::Hidden, ..face }, vertices);
        main.flip(main.faces.len() - 1);
    }
    surfaces.truncate(1);
    surfaces
}

/// Returns the faces around a space, turned to look away from it.
fn surface_of(patch: &Patch, sides: &[FaceSide]) -> Patch {
    let mut surface = Patch::default();
    for (place, side) in sides.iter().enumerate() {
        surface.push(patch.faces[side.face], patch.vertices[side.face]);
        if side.is_front {
            surface.flip(place);
        }
    }
    surface
}

/// Returns the sides around each space that is enclosed and is no room.
fn solids(patch: &Patch, spaces: &mut UnionFind) -> Vec<Vec<FaceSide>> {
    let mut around: BTreeMap<usize, Vec<FaceSide>> = BTreeMap::new();
    for side in (0..patch.faces.len()).flat_map(|face| [false, true].map(|is_front| FaceSide { is_front, face })) {
        // A fin has one space on both sides, and bounds nothing.
        if spaces.root(side.index()) != spaces.root(side.opposite().index()) {
            around.entry(spaces.root(side.index())).or_default().push(side);
        }
    }
    around.retain(|_, sides| sides.len() >= 4 && is_enclosed(&surface_of(patch, sides)));
    let area = |side: &FaceSide| patch.faces[side.face].area();
    let mut is_room = |sides: &[FaceSide]| {
        let is_outside = |side: &&FaceSide| side.is_front && around.contains_key(&spaces.root(side.opposite().index()));
        sides.iter().filter(is_outside).map(area).sum::<f64>() > sides.iter().map(area).sum::<f64>() * ROOM
    };
    around.values().filter(|sides| !is_room(sides)).cloned().collect()
}

fn is_enclosed(surface: &Patch) -> bool {
    let caps: Vec<Face> = caps::close(surface).into_iter().flatten().collect();
    let [area, holes] = [&surface.faces, &caps].map(|faces| faces.iter().map(Face::area).sum::<f64>());
    let volume = volume_of(surface.faces.iter().chain(&caps));
    holes <= area * MOST_HOLES && volume > area * area.sqrt() * super::SHEET_VOLUME / 10.0
}
