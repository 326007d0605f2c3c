//! Takes single voxels out of the clumps that stand.

use super::shatter;
use super::shatter::Fate;
use super::splitter::Splitter;
use crate::data::archetype::Breakup;
use crate::data::event::Event;
use crate::data::geometry::Solid;
use crate::data::id::{BuildingId, ChunkId, Id, IslandId, PieceId};
use crate::data::motion::Motion;
use crate::data::random::Random;
use crate::data::report::Moved;
use crate::data::state::PieceState;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::FractureBatch;
use crate::rules::damage::chunks::ChunkDamage;
use crate::rules::damage::voxels;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::report::Report;
use crate::runtime::standing;
use crate::runtime::world::World;

/// The other voxels at the rim of a hole get no body. Cubes that fill a hole exactly would jam in it.
const ONE_BODY_IN: u64 = 4;

/// What a hit does to a voxel of a clump that it carves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bite {
    Spared,
    Taken,
    /// It is in the way of a shot.
    Cleared,
    Pulverized,
}

/// Carves the damaged clumps that are marked for it, and returns the islands that are made of their voxels.
///
/// Bonds may break, so the caller must then split the building.
pub fn carve(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    damaged: &[ChunkDamage],
    bite: impl Fn(&Instance, ChunkId, &Solid) -> Bite,
) -> Vec<IslandId> {
    let clumps: &Vec<ChunkId> = &damaged.iter().filter(|hit| hit.is_carved).map(|hit| hit.chunk).collect();
    if clumps.is_empty() {
        return Vec::new();
    }
    let mut random = Random::new(world.random[building].bits());
    let frame = (world.buildings[building].pose, Motion::default());
    let mut splitter = Splitter::new(debris, world, physics, Group::standing(building), frame, true);
    for &clump in clumps {
        let instance = splitter.instance();
        let taken = instance.voxels(clump).filter(|voxel| bite(instance, clump, voxel) != Bite::Spared);
        let volume = taken.map(|voxel| voxel.volume).sum();
        open(&mut splitter.world.buildings[building], &mut splitter.world.report, building, clump, volume);
        let instance = splitter.instance();
        let mut leaving: Vec<PieceId> = instance.matter(clump.into()).collect();
        let is_spared = |&voxel: &PieceId| bite(instance, clump, instance.solid(voxel)) == Bite::Spared;
        let kept = voxels::largest_lump(instance, clump, leaving.iter().copied().filter(is_spared).collect());
        leaving.retain(|voxel| !kept.contains(voxel));
        for voxel in leaving {
            let fate = match bite(splitter.instance(), clump, splitter.instance().solid(voxel)) {
                Bite::Pulverized => Fate::Dust,
                Bite::Taken if random.bits().is_multiple_of(ONE_BODY_IN) => shatter::fate_of_voxel(&splitter),
                Bite::Taken | Bite::Cleared => Fate::Cosmetic,
                Bite::Spared => shatter::fate_of_voxel(&splitter),
            };
            shatter::scatter(&mut splitter, voxel, fate, &mut random);
        }
    }
    let born = splitter.born;
    let mut batch = FractureBatch::default();
    clumps.iter().for_each(|&clump| voxels::cut_loose(&world.buildings[building], clump, &mut batch));
    batch.apply_to_graph(&mut world.buildings[building], world.step);
    standing::remove_chunks(debris, &mut world.buildings, &mut world.colliders, physics, building, clumps);
    born
}

/// Makes pieces of a clump's voxels, unless it was carved before. `volume` is what the hit takes of it.
fn open(instance: &mut Instance, report: &mut Report, building: BuildingId, clump: ChunkId, volume: f32) {
    let baked = &instance.archetype.chunks()[clump];
    let (None, Breakup::Fragments { first: fragment, count }) = (instance.carved(clump), baked.breakup) else { return };
    let (pose, first) = (instance.pose, PieceId::from_index(instance.state.pieces.len()));
    report.events.push(Event::Shattered {
        building,
        piece: clump.into(),
        material: baked.material,
        at: pose.transform_point(baked.solid.centre),
        volume,
        first,
        fragments: count,
    });
    instance.state.note_end(clump, pose);
    (fragment..fragment + count).for_each(|fragment| instance.add_voxel(clump, fragment));
    report.moved.push(Moved { building, piece: clump.into(), state: PieceState::Split, pose });
    let voxels = instance.matter(clump.into());
    report.moved.extend(voxels.map(|piece| Moved { building, piece, state: PieceState::Standing, pose }));
}
