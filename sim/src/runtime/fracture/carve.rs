//! Takes single voxels out of the clumps that stand.

use super::shatter;
use super::splitter::Splitter;
use crate::data::archetype::Breakup;
use crate::data::event::Event;
use crate::data::id::{BuildingId, ChunkId, Id, IslandId, PieceId};
use crate::data::motion::Motion;
use crate::data::random::Random;
use crate::data::report::Moved;
use crate::data::state::{Lod, PieceState, Pool};
use crate::rules::building::{Group, Instance};
use crate::rules::commands::FractureBatch;
use crate::rules::damage::explosion::Explosion;
use crate::rules::damage::voxels;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::report::Report;
use crate::runtime::standing;
use crate::runtime::world::World;

/// The other voxels at the rim of a hole turn to dust. Cubes that fill a hole exactly would jam in it.
const ONE_THROWN_IN: u64 = 4;

/// Each of `clumps` stands, and keeps some of its voxels. Returns the islands that are made of the others.
///
/// Bonds may break, so the caller must then split the building.
pub fn carve(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    clumps: &[ChunkId],
    explosion: Explosion,
) -> Vec<IslandId> {
    let mut random = Random::new(world.random[building].bits());
    let frame = (world.buildings[building].pose, Motion::default());
    let mut splitter = Splitter::new(debris, world, physics, Group::standing(building), frame, true);
    for &clump in clumps {
        open(&mut splitter.world.buildings[building], &mut splitter.world.report, building, clump, explosion);
        let instance = splitter.instance();
        let mut leaving: Vec<PieceId> = instance.matter(clump.into()).collect();
        let is_spared = |&voxel: &PieceId| !explosion.takes(instance, clump, instance.solid(voxel));
        let kept = voxels::largest_lump(instance, clump, leaving.iter().copied().filter(is_spared).collect());
        leaving.retain(|voxel| !kept.contains(voxel));
        for voxel in leaving {
            let (free, instance) = (splitter.debris.free_bodies(building), splitter.instance());
            let has_body =
                free.available(Pool::Small) > free.capacity(Pool::Small) / shatter::SMALL_POOL_RESERVE_DIVISOR;
            let solid = instance.solid(voxel);
            let is_crushed = explosion.pulverizes(instance, clump, solid)
                || (explosion.takes(instance, clump, solid) && !random.bits().is_multiple_of(ONE_THROWN_IN));
            let is_dust = is_crushed || !has_body || instance.lod != Lod::Full;
            shatter::scatter(&mut splitter, voxel, is_dust, &mut random);
        }
    }
    let born = splitter.born;
    let mut batch = FractureBatch::default();
    clumps.iter().for_each(|&clump| voxels::cut_loose(&world.buildings[building], clump, &mut batch));
    batch.apply_to_graph(&mut world.buildings[building], world.step);
    standing::remove_chunks(debris, &mut world.buildings, &mut world.colliders, physics, building, clumps);
    born
}

/// Makes pieces of a clump's voxels, unless it was carved before.
fn open(instance: &mut Instance, report: &mut Report, building: BuildingId, clump: ChunkId, explosion: Explosion) {
    let baked = &instance.archetype.chunks()[clump];
    let (None, Breakup::Fragments { first: fragment, count }) = (instance.carved(clump), baked.breakup) else { return };
    let (pose, first) = (instance.pose, PieceId::from_index(instance.state.pieces.len()));
    report.events.push(Event::Shattered {
        building,
        piece: clump.into(),
        material: baked.material,
        at: pose.transform_point(baked.solid.centre),
        volume: instance
            .voxels(clump)
            .filter(|voxel| explosion.takes(instance, clump, voxel))
            .map(|voxel| voxel.volume)
            .sum(),
        first,
        fragments: count,
    });
    instance.state.note_end(clump, pose);
    (fragment..fragment + count).for_each(|fragment| instance.add_voxel(clump, fragment));
    report.moved.push(Moved { building, piece: clump.into(), state: PieceState::Split, pose });
    let voxels = instance.matter(clump.into());
    report.moved.extend(voxels.map(|piece| Moved { building, piece, state: PieceState::Standing, pose }));
}
