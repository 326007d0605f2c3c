//! Making and stepping worlds.

use crate::assets::{Registry, SCENES};
use crate::error::{Error, Result, guard, tpResult};
use crate::ids::{tpBuildingId, tpSceneId, tpWorldId};
use crate::math::tpVec3;
use crate::pointers::{Lent, array, given};
use crate::{bodies, colliders, drawing, events, net};
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::sync::Mutex;
use topple_sim::draw::Batches;
use topple_sim::effects::Cues;
use topple_sim::host::{Colliders, HostedWorld};
use topple_sim::math::Vec3;
use topple_sim::{BuildingView, Settings};

static WORLDS: Registry<Mutex<World>> = Registry::new("world");

pub(crate) struct World {
    pub hosted: HostedWorld,
    pub colliders: Colliders,
    pub batches: Batches,
    /// There are none until the host first asks for them. The number is the step that they were last given.
    pub cues: Option<(Cues, u64)>,
    #[cfg(feature = "files")]
    pub live: Option<topple_sim::LiveTuning>,
    pub lent: Buffers,
}

/// What the arrays and strings that have been given out point into.
#[derive(Default)]
pub(crate) struct Buffers {
    pub buildings: Vec<tpBuildingId>,
    pub events: Vec<events::tpEvent>,
    pub moved: Vec<events::tpMovedPiece>,
    pub cues: Vec<events::tpCue>,
    pub projectiles: Vec<events::tpProjectile>,
    pub impulses: Vec<bodies::tpImpulse>,
    pub collider_changes: Vec<colliders::tpColliderChange>,
    pub convexes: Lent<colliders::tpConvex>,
    pub draw_changes: Vec<drawing::tpDrawChange>,
    pub meshes: Lent<drawing::tpMesh>,
    pub bones: Vec<drawing::tpBone>,
    pub packets: Lent<net::tpPacket>,
    pub save: Vec<u8>,
    pub capture: Vec<u8>,
    pub name: CString,
    viewers: Vec<Vec3>,
}

impl World {
    pub fn building(&self, id: tpBuildingId) -> Result<BuildingView<'_>> {
        self.hosted.destruction.building(id.key()).ok_or_else(|| Error::no_such("building"))
    }
}

/// Runs the body of a function on a world. A panic leaves the lock poisoned, which keeps that world from further use.
pub(crate) fn with_world(id: tpWorldId, body: impl FnOnce(&mut World) -> Result) -> tpResult {
    guard(|| {
        let world = WORLDS.get(id.key())?;
        let broken = |_| Error(tpResult::Internal, "an earlier bug has left this world unusable; destroy it".into());
        body(&mut *world.lock().map_err(broken)?)
    })
}

/// What a world is made from. Start from tpDefaultWorldDef.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpWorldDef {
    /// The scene whose budgets, LOD distances and lifecycle it takes. With none it has the defaults.
    pub scene: tpSceneId,
    /// Varies how pieces scatter.
    pub seed: u64,
    /// In m/s². It must point along -y, to within 30°.
    pub gravity: tpVec3,
    /// The most debris bodies that can move at once. With 0 it is the scene's budget.
    pub most_bodies: u32,
    /// Debris that is less than this many metres across is left out of the colliders for the host.
    pub least_collider_size: f32,
    /// Checks the invariants at every step, and counts what it finds in tpCounters.
    pub monitor: bool,
}

/// How much there is of everything, after a step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpCounters {
    pub steps: u64,
    pub bonds_broken: u64,
    /// Debris that moves, and debris bodies that are asleep.
    pub moving: u32,
    pub asleep: u32,
    /// Islands that have come to rest for good.
    pub rubble: u32,
    /// Pieces that are only seen, and those of them that move.
    pub cosmetic: u32,
    pub cosmetic_moving: u32,
    pub projectiles: u32,
    /// What the monitor has found.
    pub violations: u32,
    /// How long the simulation took in the last step. It is zero in WebAssembly.
    pub step_seconds: f32,
}

#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultWorldDef() -> tpWorldDef {
    tpWorldDef {
        scene: tpSceneId::default(),
        seed: 0,
        gravity: tpVec3 { x: 0.0, y: -9.81, z: 0.0 },
        most_bodies: 0,
        least_collider_size: Colliders::default().least_size,
        monitor: false,
    }
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn tpCreateWorld(def: Option<&tpWorldDef>, world: Option<&mut MaybeUninit<tpWorldId>>) -> tpResult {
    guard(|| {
        let (def, out) = (given(def, "def")?, given(world, "world")?);
        if !(0.0..f32::INFINITY).contains(&def.least_collider_size) {
            return Err(Error::argument("`least_collider_size` must be finite, and not negative"));
        }
        let mut settings = Settings::default();
        if def.scene.bits != 0 {
            settings = Settings::of(&SCENES.get(def.scene.key())?.scene.project);
        }
        settings.seed = def.seed;
        settings.monitor = def.monitor;
        if def.most_bodies != 0 {
            settings.budgets.bodies = def.most_bodies;
        }
        let mut colliders = Colliders::default();
        colliders.least_size = def.least_collider_size;
        let world = World {
            hosted: HostedWorld::new(settings, def.gravity.into())?,
            colliders,
            batches: Batches::default(),
            cues: None,
            #[cfg(feature = "files")]
            live: None,
            lent: Buffers::default(),
        };
        out.write(WORLDS.add(Mutex::new(world)).into());
        Ok(())
    })
}

/// Destroys a world, with all that is in it and all that it has given out.
#[unsafe(no_mangle)]
pub extern "C" fn tpDestroyWorld(world: tpWorldId) -> tpResult {
    guard(|| WORLDS.remove(world.key()))
}

/// Takes a step of 0.001 to 0.1 seconds, or of none for a pause. The editor's are 1/60.
/// With TP_RESULT_NETWORK the step has been taken, and this client cannot follow its server.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_Step(world: tpWorldId, seconds: f32) -> tpResult {
    with_world(world, |world| Ok(world.hosted.step(seconds)?))
}

/// Sets the points that the level of detail is measured from. With none, everything has full detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpWorld_SetViewers(world: tpWorldId, viewers: *const tpVec3, count: usize) -> tpResult {
    with_world(world, |world| {
        world.lent.viewers.clear();
        world
            .lent
            .viewers
            .extend(unsafe { array(viewers, count, "viewers") }?.iter().map(|&viewer| Vec3::from(viewer)));
        if !world.lent.viewers.iter().all(|viewer| viewer.is_finite()) {
            return Err(Error::argument("`viewers` must be finite"));
        }
        world.hosted.destruction.set_viewers(&world.lent.viewers);
        Ok(())
    })
}

/// Changes the most debris bodies that can move at once. Those beyond a lowered budget stay until they rest.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_SetMostBodies(world: tpWorldId, bodies: u32) -> tpResult {
    with_world(world, |world| {
        let mut settings = *world.hosted.destruction.settings();
        settings.budgets.bodies = bodies;
        Ok(world.hosted.destruction.set_settings(&settings)?)
    })
}

/// Gives one number for the whole state. The same calls give the same in every binding, on Linux and in WebAssembly.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetHash(world: tpWorldId, hash: Option<&mut MaybeUninit<u64>>) -> tpResult {
    with_world(world, |world| {
        given(hash, "hash")?.write(world.hosted.destruction.hash().into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetCounters(world: tpWorldId, counters: Option<&mut MaybeUninit<tpCounters>>) -> tpResult {
    with_world(world, |world| {
        let (destruction, own) = (&world.hosted.destruction, world.hosted.destruction.counters());
        given(counters, "counters")?.write(tpCounters {
            steps: destruction.steps(),
            bonds_broken: own.bonds_broken,
            moving: own.moving + own.dropping + own.scripted,
            asleep: own.asleep,
            rubble: own.rubble(),
            cosmetic: own.cosmetic,
            cosmetic_moving: own.cosmetic_moving,
            projectiles: own.projectiles,
            violations: destruction.violations().len() as u32,
            step_seconds: destruction.timings().total().as_secs_f32(),
        });
        Ok(())
    })
}
