//! Takes single voxels out of the clumps that stand.

use super::split::{Doom, Splitter};
use super::{IslandId, Pool, shatter};
use crate::data::archetype::{Bond, Breakup};
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, Id, PieceId};
use crate::data::memory::List;
use crate::data::random::Random;
use crate::data::report::{Event, Moved};
use crate::rules::building::{self, BuildingId, Group, Instance, PieceState};
use crate::runtime::lod::Lod;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// Voxels whose centres are within this many sides share a face. Those that share an edge are 1.41 apart.
const FACE_TO_FACE: f32 = 1.2;
/// A voxel this near a point, as a share of its thickness, is at it.
const TOUCHING: f32 = 0.1;
/// The other voxels at the rim of a hole turn to dust. Cubes that fill a hole exactly would jam in it.
const ONE_THROWN_IN: u64 = 4;

/// What a blast does to the voxels of a clump.
#[derive(Clone, Copy)]
pub(crate) struct Bite<'a> {
    pub takes: &'a dyn Fn(ChunkId, &Solid) -> bool,
    pub is_dust: &'a dyn Fn(ChunkId, &Solid) -> bool,
}

/// Each of `clumps` stands, and keeps some of its voxels. The caller then splits the building, since bonds may break.
pub(crate) fn carve(
    site: &mut Site,
    physics: &mut Physics,
    building: BuildingId,
    clumps: &[ChunkId],
    bite: Bite,
) -> List<IslandId> {
    let Some(mut splitter) = Splitter::of_standing(site, physics, building).filter(|_| !clumps.is_empty()) else {
        return List::new();
    };
    let mut random = Random::new(splitter.site.random.bits());
    for &clump in clumps {
        open(splitter.site, building, clump, bite);
        let instance = splitter.instance();
        let mut leaving: List<PieceId> = instance.matter(clump.into()).collect();
        let spared = leaving.iter().copied().filter(|&voxel| !(bite.takes)(clump, instance.solid(voxel))).collect();
        let kept = largest_lump(instance, clump, spared);
        leaving.retain(|voxel| !kept.contains(voxel));
        for voxel in leaving {
            splitter.site.buildings[building].note_carved_off(voxel);
            let (room, instance) = (splitter.site.room(building), splitter.instance());
            let has_room = room.of(Pool::Small) > room.capacity(Pool::Small) / shatter::KEPT_FOR_CHUNKS;
            let solid = instance.solid(voxel);
            let is_crushed = (bite.is_dust)(clump, solid)
                || ((bite.takes)(clump, solid) && !random.bits().is_multiple_of(ONE_THROWN_IN));
            let is_dust = is_crushed || !has_room || instance.lod != Lod::Full;
            shatter::scatter(&mut splitter, voxel, is_dust, &mut random);
        }
    }
    let born = splitter.born;
    clumps.iter().for_each(|&clump| cut_loose(&mut site.buildings[building], clump));
    building::take_standing(site, physics, building, clumps);
    born
}

/// Makes pieces of a clump's voxels, unless it was carved before.
fn open(site: &mut Site, building: BuildingId, clump: ChunkId, bite: Bite) {
    let instance = &mut site.buildings[building];
    let baked = &instance.archetype.chunks()[clump];
    let (None, Breakup::Fragments { first: fragment, count }) = (instance.carved(clump), baked.breakup) else { return };
    let (pose, first) = (instance.pose, PieceId::from_index(instance.state.pieces.len()));
    site.report.events.push(Event::Shattered {
        building,
        piece: clump.into(),
        material: baked.material,
        at: pose.transform_point(baked.solid.centre),
        volume: instance.voxels(clump).filter(|voxel| (bite.takes)(clump, voxel)).map(|voxel| voxel.volume).sum(),
        first,
        fragments: count,
    });
    instance.state.chunk_mut(clump).ended_at = pose;
    (fragment..fragment + count).for_each(|fragment| instance.add_voxel(clump, fragment));
    site.report.moved.push(Moved { building, piece: clump.into(), state: PieceState::Split, pose });
    let voxels = instance.matter(clump.into());
    site.report.moved.extend(voxels.map(|piece| Moved { building, piece, state: PieceState::Standing, pose }));
}

/// A clump moves as one, so it keeps only voxels that hang together.
fn largest_lump(instance: &Instance, clump: ChunkId, mut voxels: List<PieceId>) -> List<PieceId> {
    let baked = instance.archetype.fragments(&instance.archetype.chunks()[clump]);
    let sides = baked
        .iter()
        .flat_map(|voxel| voxel.hull.faces().iter().map(|face| -2.0 * voxel.hull.height_over(face, voxel.centre)));
    let reach = sides.fold(0.0, f32::max) * FACE_TO_FACE;
    let mut largest = List::new();
    while let Some(seed) = voxels.pop() {
        let (mut lump, mut next) = (List::from([seed]), 0);
        while let Some(centre) = lump.get(next).map(|&voxel| instance.solid(voxel).centre) {
            lump.append(&mut voxels.extract_if(|voxel| instance.solid(*voxel).centre.distance(centre) < reach));
            next += 1;
        }
        if lump.len() > largest.len() {
            largest = lump;
        }
    }
    largest
}

/// Breaks the bonds, and the anchor, that a clump has no voxels left for.
fn cut_loose(instance: &mut Instance, clump: ChunkId) {
    let links = instance.archetype.graph.links(clump).iter();
    let lost = links.filter(|link| {
        instance.state.holds(link.bond) && !meets(instance, clump, link.other, &instance.archetype.bonds()[link.bond])
    });
    let lost: List<_> = lost.map(|link| link.bond).collect();
    let foot = instance.archetype.chunks()[clump].solid.hull.bounds().mins.y;
    let has_foot =
        instance.voxels(clump).any(|voxel| voxel.hull.bounds().mins.y - foot < voxel.hull.thickness() * TOUCHING);

    let Instance { archetype, state, .. } = instance;
    lost.into_iter().for_each(|bond| state.weaken(archetype, bond, 1.0));
    if state.chunk(clump).anchored && !has_foot {
        state.unanchor(clump);
    }
}

fn meets(instance: &Instance, clump: ChunkId, other: ChunkId, bond: &Bond) -> bool {
    instance.voxels(clump).any(|voxel| {
        let near = voxel.hull.thickness() * TOUCHING;
        let facing = voxel.centre - bond.normal * bond.normal.dot(voxel.centre - bond.centre);
        [facing, bond.centre].into_iter().any(|point| {
            let is_at =
                |solid: &Solid| solid.hull.faces().iter().all(|face| solid.hull.height_over(face, point) < near);
            is_at(voxel) && instance.matter(other.into()).any(|piece| is_at(instance.solid(piece)))
        })
    })
}

/// Glass voxels that join face to face are one pane, however many boxes it takes to fill them.
pub(super) fn doom_whole_panes(instance: &Instance, group: Group, doomed: &mut List<(ChunkId, Doom)>) {
    let (archetype, mut next) = (&instance.archetype, 0);
    while let Some(&(chunk, doom)) = doomed.get(next) {
        next += 1;
        let part = archetype.chunks()[chunk].part;
        let is_of_it = |chunk: ChunkId| {
            let baked = &archetype.chunks()[chunk];
            baked.is_pane() && baked.part == part && !instance.material(chunk).is_unbreakable()
        };
        if !archetype.parts()[part].is_voxels || !is_of_it(chunk) || !matches!(doom, Doom::Shatter { .. }) {
            continue;
        }
        for other in archetype.graph.links(chunk).iter().map(|link| link.other) {
            if is_of_it(other)
                && instance.holder(other) == group.holder
                && doomed.iter().all(|&(known, _)| known != other)
            {
                doomed.push((other, doom));
            }
        }
    }
}

/// Lets go of the voxels of a carved clump that breaks up.
pub(super) fn spill(splitter: &mut Splitter, clump: ChunkId, must_go: impl Fn(&Solid) -> bool, random: &mut Random) {
    let voxels: List<PieceId> = splitter.instance().matter(clump.into()).collect();
    for voxel in voxels {
        let is_dust = must_go(splitter.instance().solid(voxel));
        shatter::scatter(splitter, voxel, is_dust, random);
    }
    splitter.site.turn_to_dust(splitter.group.building, clump.into(), splitter.frame);
}
