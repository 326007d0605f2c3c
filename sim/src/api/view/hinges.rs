//! What a game can read of yielded bonds, and the bars to draw at breaks.

use super::BuildingView;
use crate::data::archetype::Bond;
use crate::data::design::Joints;
use crate::data::id::{BondId, ChunkId, Id};
use crate::data::math::{Pose, Vec3, spread_evenly};
use crate::rules::yielding;

/// Bars lie about this many metres apart along a face, and there are no more than this many along one.
const BAR_SPACING: f32 = 0.45;
const MOST_BARS: f32 = 3.0;
/// They lie within this share of the face, and in two rows if it is this many metres wide.
const CORE_SHARE: f32 = 0.7;
const TWO_ROWS_FROM: f32 = 0.35;
/// A torn bar sticks out by between these many metres, and is bent by up to this slope.
const STUB_METRES: (f32, f32) = (0.12, 0.35);
const STUB_BEND: f32 = 0.5;

/// A bond that has given way, and still joins its chunks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct YieldedBond {
    /// Which bond.
    pub bond: BondId,
    /// The middle of its face on each of its chunks, in the world.
    pub ends: [Vec3; 2],
    /// How far it has turned or stretched, from 0 to 1, at which it parts.
    pub strain: f32,
}

/// A reinforcing bar that shows, or a strip of the metal or wood that spans a hinge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    /// The chunk that it comes out of.
    pub chunk: ChunkId,
    /// Its ends, in the world. The first is on that chunk.
    pub ends: [Vec3; 2],
    /// It is reinforcement, and not the chunk's own material.
    pub is_reinforcement: bool,
}

/// Returns the points at which bars cross a face.
fn crossings(face: &Bond) -> impl Iterator<Item = Vec3> {
    let [first, second] = face.half_sides();
    let (long, short) = if first.length() > second.length() { (first, second) } else { (second, first) };
    let rows: u8 = if short.length() * 2.0 >= TWO_ROWS_FROM { 2 } else { 1 };
    let count = (long.length() * 2.0 / BAR_SPACING).round().clamp(f32::from(rows), MOST_BARS) as u8;
    let offset = |index: u8, of: u8| (f32::from(index * 2 + 1) - f32::from(of)) / f32::from(of.max(2) - 1) * CORE_SHARE;
    (0..rows * count).map(move |bar| face.centre + long * offset(bar / rows, count) + short * offset(bar % rows, rows))
}

/// Returns where a torn bar ends, against where it leaves its face. The same number always gives the same bar.
fn stub(outward: Vec3, number: u32) -> Vec3 {
    let [length, x, y, z] = [1, 7, 19, 43].map(|stride| spread_evenly(number.wrapping_mul(stride)));
    let bend = (Vec3::new(x, y, z) * 2.0 - 1.0) * STUB_BEND;
    (outward + bend).normalize_or(outward) * (STUB_METRES.0 + (STUB_METRES.1 - STUB_METRES.0) * length)
}

impl<'a> BuildingView<'a> {
    /// A carved clump is no piece any more, but the voxels that it keeps still move as one.
    fn pose_of(&self, chunk: ChunkId) -> Option<Pose> {
        self.piece(self.instance.matter(chunk.into()).next()?).filter(|piece| piece.is_solid()).map(|piece| piece.pose)
    }

    fn poses_at(&self, face: &Bond) -> Option<[Pose; 2]> {
        Some([self.pose_of(face.chunks[0])?, self.pose_of(face.chunks[1])?])
    }

    /// The bonds that have yielded, and not yet parted.
    pub fn yielded(&self) -> impl Iterator<Item = YieldedBond> + use<'a> {
        let view = *self;
        self.instance.state.yielded.iter().filter_map(move |&bond| {
            let face = &view.archetype().bonds()[bond];
            let poses = view.poses_at(face).filter(|_| view.archetype().pivot(bond).is_none())?;
            let ends = poses.map(|pose| pose.transform_point(face.centre));
            Some(YieldedBond { bond, ends, strain: yielding::strain(view.instance, bond, poses).min(1.0) })
        })
    }

    /// The bars to draw: across each hinge, and out of both sides of each break in a `Reinforced` material.
    pub fn bars(&self) -> Vec<Bar> {
        let (instance, mut bars) = (self.instance, Vec::new());
        let is_reinforced = |chunk: ChunkId| instance.material(chunk).joints == Joints::Reinforced;
        let has_bars = instance.tuned.materials.iter().any(|material| material.joints == Joints::Reinforced);
        let (mut all, mut yielded) = (instance.archetype.bonds().ids(), instance.state.yielded.iter().copied());
        // Without reinforcement only a hinge shows a bar.
        let bonds: &mut dyn Iterator<Item = _> = if has_bars { &mut all } else { &mut yielded };
        for bond in bonds {
            let face = &instance.archetype.bonds()[bond];
            if instance.holder(face.chunks[0]) == instance.holder(face.chunks[1])
                || instance.archetype.pivot(bond).is_some()
            {
                continue;
            }
            let is_reinforcement = face.chunks.iter().all(|&chunk| is_reinforced(chunk));
            let is_spanned = instance.state.yielded.contains(&bond) && yielding::ductility(instance, face) > 0.0;
            if let Some(poses) = is_spanned.then(|| self.poses_at(face)).flatten() {
                let span = |at| Bar {
                    chunk: face.chunks[0],
                    ends: poses.map(|pose| pose.transform_point(at)),
                    is_reinforcement,
                };
                if is_reinforcement {
                    bars.extend(crossings(face).map(span));
                } else {
                    bars.extend(face.corners().map(|corner| span(face.centre.lerp(corner, CORE_SHARE))));
                }
            } else if is_reinforcement {
                for (side, (chunk, outward)) in (0..).zip(face.chunks.into_iter().zip([face.normal, -face.normal])) {
                    let Some(pose) = self.pose_of(chunk) else { continue };
                    bars.extend(crossings(face).zip(bond.index() as u32 * 16 + side * 8..).map(|(at, number)| {
                        let ends = [at, at + stub(outward, number)].map(|end| pose.transform_point(end));
                        Bar { chunk, ends, is_reinforcement }
                    }));
                }
            }
        }
        bars
    }
}
