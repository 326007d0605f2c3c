//! Finds debris that hangs in the air, from the pieces' own shapes. It shares nothing with the code that it checks.

use topple_sim::math::{Aabb, Pose, Vec3};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;
use topple_sim::rapier3d::parry::query;
use topple_sim::rapier3d::prelude::{PhysicsWorld, SharedShape};
use topple_sim::{BuildingView, ChunkId, DebrisState, Destruction, Piece, PieceId, PieceState};

/// Things touch across this many metres. The monitor allows as much.
const GAP: f32 = 0.03;
/// Cosmetic pieces lie on a coarse map of their heap's heights.
const COSMETIC_GAP: f32 = 0.3;

/// While a run goes on, the air is searched this often, in seconds.
const LOOK_SECS: f32 = 1.0;
/// Until all is at rest, rubble stays where it is if its support sinks by less than this many metres.
const SINKING_GAP: f32 = 0.1;

struct Solid {
    pose: Pose,
    shape: SharedShape,
    bounds: Aabb,
}

impl Solid {
    fn new(pose: Pose, shape: SharedShape) -> Self {
        Self { bounds: shape.compute_aabb(&pose), pose, shape }
    }

    fn of(piece: &Piece) -> Self {
        Self::new(piece.pose, shape_of(piece))
    }

    fn is_within(&self, gap: f32, other: &Self) -> bool {
        if !self.bounds.loosened(gap).intersects(&other.bounds) {
            return false;
        }
        // parry's general test can miss a small hull on a box as wide as the ground, so the corners are tried too.
        let mut corners = self.shape.as_convex_polyhedron().into_iter().flat_map(|hull| hull.points());
        // On such a box it also returns contacts that are farther than it was asked for.
        let contact = query::contact(&self.pose, &*self.shape, &other.pose, &*other.shape, gap).ok().flatten();
        contact.is_some_and(|contact| contact.dist <= gap)
            || corners.any(|&at| other.shape.distance_to_point(&other.pose, self.pose * at, true) <= gap)
    }
}

/// parry can find no hull of corners that nearly coincide. Such a piece is given its faces instead.
fn shape_of(piece: &Piece) -> SharedShape {
    let hull = piece.solid.hull();
    SharedShape::convex_hull(hull.vertices()).unwrap_or_else(|| {
        let (mut corners, mut triangles) = (Vec::new(), Vec::new());
        for face in hull.faces() {
            let first = corners.len() as u32;
            corners.extend(hull.corners(face));
            triangles.extend((first + 2..corners.len() as u32).map(|last| [first, last - 1, last]));
        }
        SharedShape::trimesh(corners, triangles).expect("a hull has faces")
    })
}

/// The pieces that move as one.
struct Loose<'a> {
    first: Piece<'a>,
    solids: Vec<Solid>,
}

/// Returns a chunk, or else the part of it that was built nearest to a point, if that is still there.
fn matter_at(building: BuildingView<'_>, chunk: ChunkId, point: Vec3) -> Option<Piece<'_>> {
    let distance = |piece: &Piece| shape_of(piece).distance_to_local_point(point, true);
    let parts = || building.pieces().filter(|piece| piece.chunk == chunk && piece.state != PieceState::Split);
    let nearest = parts().map(|piece| distance(&piece)).fold(f32::MAX, f32::min);
    parts().find(|piece| piece.is_solid() && distance(piece) < nearest + 1e-3)
}

/// Returns the chunks and the ends of each bar from which a piece can hang: a bond that has yielded, or a door's hinge.
fn bars(building: BuildingView) -> Vec<([ChunkId; 2], [Vec3; 2])> {
    let bonds = building.archetype().bonds();
    let hinges = bonds.iter().skip(bonds.len() - building.archetype().hinge_count()).filter_map(|hinge| {
        let [first, second] = hinge.chunks.map(|chunk| matter_at(building, chunk, hinge.centre));
        let pieces = [first?, second?];
        let [one, other] = pieces.map(|piece| piece.pose.transform_point(hinge.centre));
        (one.distance(other) <= GAP).then(|| (hinge.chunks, pieces.map(|piece| piece.centre())))
    });
    building.yielded().map(|bar| (bonds[bar.bond].chunks, bar.ends)).chain(hinges).collect()
}

fn loose<'a>(building: BuildingView<'a>) -> Vec<Loose<'a>> {
    let mut pieces: Vec<_> = building.pieces().filter(|piece| piece.is_solid() && piece.debris.is_some()).collect();
    let place = |piece: &Piece| {
        (piece.pose.translation.to_array().map(f32::to_bits), piece.pose.rotation.to_array().map(f32::to_bits))
    };
    pieces.sort_by_key(place);
    let islands = pieces.chunk_by(|a, b| place(a) == place(b));
    let bars = bars(building);
    let of = |island: &[Piece<'a>]| {
        let is_own = |(chunks, _): &&([ChunkId; 2], _)| island.iter().any(|piece| chunks.contains(&piece.chunk));
        let bars = bars.iter().filter(is_own).map(|(_, ends)| SharedShape::capsule(ends[0], ends[1], GAP));
        let solids = island.iter().map(Solid::of).chain(bars.map(|bar| Solid::new(Pose::IDENTITY, bar)));
        Loose { first: island[0], solids: solids.collect() }
    };
    islands.map(of).collect()
}

/// Returns the loose pieces from which no chain of touching things leads to the ground, or to what stands.
pub fn hovering<'a>(destruction: &'a Destruction, world: &PhysicsWorld) -> Vec<Piece<'a>> {
    hovering_by(GAP, destruction, world)
}

fn hovering_by<'a>(gap: f32, destruction: &'a Destruction, world: &PhysicsWorld) -> Vec<Piece<'a>> {
    let is_proxy = |handle| destruction.proxies().any(|proxy| proxy.collider == handle);
    let is_a_piece = |handle, pose: &Pose| destruction.piece_at(handle, pose.translation).is_some();
    let others = world
        .colliders
        .iter_enabled()
        .filter(|&(handle, collider)| is_proxy(handle) || !is_a_piece(handle, collider.position()));
    let mut open: Vec<_> =
        others.map(|(_, collider)| Solid::new(*collider.position(), collider.shared_shape().clone())).collect();
    let standing = destruction
        .buildings()
        .flat_map(|building| building.pieces())
        .filter(|piece| piece.state == PieceState::Standing);
    open.extend(standing.map(|piece| Solid::of(&piece)));

    let (mut cosmetic, mut real): (Vec<_>, Vec<_>) =
        destruction.buildings().flat_map(loose).partition(|island| island.first.is_cosmetic());
    let mut reached = flood(&mut real, open, gap);
    reached.extend(real.iter_mut().flat_map(|island| island.solids.drain(..)));
    flood(&mut cosmetic, reached, COSMETIC_GAP);
    real.iter().chain(&cosmetic).map(|island| island.first).collect()
}

/// Finds debris that hangs in the air for a time, even if it falls in the end.
#[derive(Default)]
pub struct Lookout {
    next_look: f32,
    /// What was in the air at the last look: where, and whether it was dropping.
    seen: Vec<(PieceId, Vec3, bool)>,
}

impl Lookout {
    /// Returns the pieces that are in the air just where they were at the last look.
    ///
    /// With no body free, a piece first waits for one, and then for room to drop into. Each wait is timed by itself.
    pub fn hanging<'a>(&mut self, destruction: &'a Destruction, world: &PhysicsWorld, now: f32) -> Vec<Piece<'a>> {
        if now < self.next_look {
            return Vec::new();
        }
        self.next_look = now + LOOK_SECS;
        let mut pieces = hovering_by(SINKING_GAP, destruction, world);
        let drops = |piece: &Piece| matches!(piece.debris, Some((DebrisState::Dropping, _)));
        let seen = pieces.iter().map(|piece| (piece.id, piece.centre(), drops(piece))).collect();
        let before = std::mem::replace(&mut self.seen, seen);
        pieces.retain(|piece| {
            let mut same = before.iter().filter(|&&(id, _, dropped)| id == piece.id && dropped == drops(piece));
            same.any(|(_, at, _)| at.distance(piece.centre()) < GAP)
        });
        pieces
    }
}

/// Takes out of `loose` all that is joined to `open` by touches, and returns the solids of both.
fn flood(loose: &mut Vec<Loose>, mut open: Vec<Solid>, gap: f32) -> Vec<Solid> {
    let mut next = 0;
    while let Some(bearer) = open.get(next) {
        let touches = |island: &mut Loose| island.solids.iter().any(|solid| solid.is_within(gap, bearer));
        let borne: Vec<_> = loose.extract_if(.., touches).flat_map(|island| island.solids).collect();
        open.extend(borne);
        next += 1;
    }
    open
}
