//! What a host can ask of the next step.

use crate::buildings::piece_of;
use crate::error::{Result, tpResult};
use crate::ids::{tpBuildingId, tpWorldId};
use crate::math::{tpBounds, tpVec3};
use crate::pointers::{array, given, text};
use crate::world::with_world;
use std::ffi::c_char;
use topple_sim::design::Region;
use topple_sim::{Blast, Damage, Instigator, Ray, SetPiece, Shot, Sweep};

/// A ball that flies under gravity. Start from tpDefaultShotDef, which is a cannonball.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpShotDef {
    /// Who is behind it, for the events to pass on: any number of the host's, or 0 for nobody.
    pub by: u64,
    pub from: tpVec3,
    /// A point in the direction that it leaves in.
    pub toward: tpVec3,
    pub speed: f32,
    pub mass: f32,
    pub radius: f32,
}

/// An explosion. Start from tpDefaultBlastDef, which opens a doorway in a wall.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBlastDef {
    pub by: u64,
    pub at: tpVec3,
    /// The distance within which it breaks materials of medium hardness.
    pub radius: f32,
    /// The same for soft and for hard materials. With 0 they are 1.4 and 0.7 times `radius`.
    pub soft_radius: f32,
    pub hard_radius: f32,
    /// The speed that it gives loose pieces, in m/s.
    pub push: f32,
    /// The share of each radius that goes to dust.
    pub core: f32,
}

/// An instant hit on the first thing along a line. Start from tpDefaultRayDef, which just breaks concrete.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpRayDef {
    pub by: u64,
    pub from: tpVec3,
    pub toward: tpVec3,
    pub joules: f32,
}

/// A capsule that is dragged through buildings within one step. Start from tpDefaultSweepDef.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpSweepDef {
    pub by: u64,
    /// The ends of its axis, at the start.
    pub first_end: tpVec3,
    pub second_end: tpVec3,
    pub displacement: tpVec3,
    pub radius: f32,
    /// The speed that it hits with, and the mass behind it.
    pub speed: f32,
    pub mass: f32,
}

pub(crate) fn instigator(by: u64) -> Option<Instigator> {
    (by != 0).then_some(Instigator(by))
}

fn queue(world: tpWorldId, damage: Result<(impl Into<Damage>, u64)>) -> tpResult {
    with_world(world, |world| {
        let (damage, by) = damage?;
        Ok(match instigator(by) {
            Some(by) => world.hosted.destruction.queue_by(damage, by),
            None => world.hosted.destruction.queue(damage),
        }?)
    })
}

fn region(tpBounds { min, max }: tpBounds) -> Region {
    Region::Box { min: min.into(), max: max.into() }
}

#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultShotDef() -> tpShotDef {
    let Shot { from, toward, speed, mass, radius, .. } = Shot::default();
    tpShotDef { by: 0, from: from.into(), toward: toward.into(), speed, mass, radius }
}

#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultBlastDef() -> tpBlastDef {
    let Blast { at, radius, push, core, .. } = Blast::default();
    tpBlastDef { by: 0, at: at.into(), radius, soft_radius: 0.0, hard_radius: 0.0, push, core }
}

#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultRayDef() -> tpRayDef {
    let Ray { from, toward, energy, .. } = Ray::default();
    tpRayDef { by: 0, from: from.into(), toward: toward.into(), joules: energy }
}

#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultSweepDef() -> tpSweepDef {
    let Sweep { ends: [first, second], by, radius, speed, mass, .. } = Sweep::default();
    tpSweepDef {
        by: 0,
        first_end: first.into(),
        second_end: second.into(),
        displacement: by.into(),
        radius,
        speed,
        mass,
    }
}

/// Fires a ball in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_QueueShot(world: tpWorldId, def: Option<&tpShotDef>) -> tpResult {
    let shot = given(def, "def").map(|def| {
        let mut shot = Shot::new(def.from.into(), def.toward.into());
        shot.speed = def.speed;
        shot.mass = def.mass;
        shot.radius = def.radius;
        (shot, def.by)
    });
    queue(world, shot)
}

/// Sets off an explosion in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_QueueBlast(world: tpWorldId, def: Option<&tpBlastDef>) -> tpResult {
    let blast = given(def, "def").map(|def| {
        let mut blast = Blast::new(def.at.into());
        blast.radius = def.radius;
        blast.soft_radius = (def.soft_radius != 0.0).then_some(def.soft_radius);
        blast.hard_radius = (def.hard_radius != 0.0).then_some(def.hard_radius);
        blast.push = def.push;
        blast.core = def.core;
        (blast, def.by)
    });
    queue(world, blast)
}

/// Hits the first thing along a line in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_QueueRay(world: tpWorldId, def: Option<&tpRayDef>) -> tpResult {
    let ray = given(def, "def").map(|def| {
        let mut ray = Ray::new(def.from.into(), def.toward.into());
        ray.energy = def.joules;
        (ray, def.by)
    });
    queue(world, ray)
}

/// Drags a capsule through buildings in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_QueueSweep(world: tpWorldId, def: Option<&tpSweepDef>) -> tpResult {
    let sweep = given(def, "def").map(|def| {
        let mut sweep = Sweep::new([def.first_end.into(), def.second_end.into()], def.displacement.into());
        sweep.radius = def.radius;
        sweep.speed = def.speed;
        sweep.mass = def.mass;
        (sweep, def.by)
    });
    queue(world, sweep)
}

/// In the next step, turns the pieces whose centres lie in a box to dust, with no push.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_QueueRemoval(world: tpWorldId, bounds: tpBounds, by: u64) -> tpResult {
    queue(world, Ok((Damage::Remove(region(bounds)), by)))
}

/// In the next step, turns all debris whose centre lies in a box to dust.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_ClearDebris(world: tpWorldId, bounds: tpBounds) -> tpResult {
    with_world(world, |world| Ok(world.hosted.destruction.clear_debris(region(bounds))?))
}

/// From the next step, settles all debris that is supported and slow.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_SettleDebris(world: tpWorldId) -> tpResult {
    with_world(world, |world| {
        world.hosted.destruction.settle_resting();
        Ok(())
    })
}

/// From the next step, makes the parts with this name or tag safe from all damage, or no longer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpBuilding_Protect(
    world: tpWorldId,
    building: tpBuildingId,
    part: *const c_char,
    is_on: bool,
) -> tpResult {
    with_world(world, |world| {
        let id = world.building(building)?.id();
        Ok(world.hosted.destruction.protect(id, &unsafe { text(part, "part") }?.into(), is_on)?)
    })
}

/// In the next step, cuts the parts with this name or tag loose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpBuilding_Release(
    world: tpWorldId,
    building: tpBuildingId,
    part: *const c_char,
    by: u64,
) -> tpResult {
    with_world(world, |world| {
        let id = world.building(building)?.id();
        Ok(world.hosted.destruction.release(id, &unsafe { text(part, "part") }?.into(), instigator(by))?)
    })
}

/// In the next step, gives an impulse in N·s to the loose body that holds a piece.
#[unsafe(no_mangle)]
pub extern "C" fn tpBuilding_PushPiece(
    world: tpWorldId,
    building: tpBuildingId,
    piece: u32,
    impulse: tpVec3,
) -> tpResult {
    with_world(world, |world| {
        let piece = piece_of(&world.building(building)?, piece)?.id;
        Ok(world.hosted.destruction.push(building.key(), piece, impulse.into())?)
    })
}

/// From the next step, has a building fall as the content of a `NAME.setpiece` recorded it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpBuilding_PlaySetPiece(
    world: tpWorldId,
    building: tpBuildingId,
    set_piece: *const u8,
    size: usize,
    by: u64,
) -> tpResult {
    with_world(world, |world| {
        let id = world.building(building)?.id();
        let set_piece = SetPiece::from_bytes(unsafe { array(set_piece, size, "set_piece") }?)?;
        Ok(world.hosted.destruction.play(id, &set_piece.into(), instigator(by))?)
    })
}
