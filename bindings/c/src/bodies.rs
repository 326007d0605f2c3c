//! The copies of the host's ground, terrain and moving bodies.

use crate::damage::instigator;
use crate::error::{Error, Result, tpResult};
use crate::ids::{tpBodyId, tpWorldId};
use crate::math::{tpPose, tpVec3};
use crate::pointers::{ArrayOut, array, given};
use crate::world::{World, with_world};
use std::mem::MaybeUninit;
use topple_sim::host::{BodyDef, BodyId, BodyKind, BodyState, Shape};
use topple_sim::math::{Pose, Vec3};

/// How a host's body moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tpBodyKind {
    /// Ground, terrain and walls.
    Static,
    /// It goes where it is told, whatever is in its way, as characters and lifts do.
    Kinematic,
    /// The host's physics moves it, and Topple's impulses should.
    Dynamic,
}

/// The kinds of shape. Each names the fields of tpShapeDef that it reads.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tpShapeKind {
    /// `half_size`.
    Box,
    /// `radius`.
    Sphere,
    /// `radius` about an axis along y, which is twice `half_height` long.
    Capsule,
    /// `radius` and `half_height`, along y.
    Cylinder,
    /// The convex hull of `points`.
    Hull,
    /// `points` and `indices`. Only a static body can have it.
    Mesh,
    /// `heights` in rows of `columns`, which span twice the x and z of `half_size`. Each row runs from -x to +x, and the
    /// first is at -z. Only a static body can have it.
    Heights,
}

/// One shape of a body. Start from tpDefaultShapeDef. Its arrays are copied.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpShapeDef {
    /// A tpShapeKind.
    pub kind: u32,
    /// Its place on the body.
    pub pose: tpPose,
    pub half_size: tpVec3,
    pub radius: f32,
    pub half_height: f32,
    pub columns: u32,
    pub points: *const tpVec3,
    pub point_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    pub index_count: usize,
    pub heights: *const f32,
    pub height_count: usize,
}

/// Where a body is, and how it moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBodyState {
    /// A kinematic body gets there in the next step.
    pub pose: tpPose,
    /// Only a dynamic body needs these: that of its centre of mass in m/s, and its spin in rad/s.
    pub linear_velocity: tpVec3,
    pub angular_velocity: tpVec3,
}

/// What a body is made from. Start from tpDefaultBodyDef.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBodyDef {
    /// Who is behind what it breaks, or 0 for nobody.
    pub by: u64,
    /// A tpBodyKind.
    pub kind: u32,
    pub state: tpBodyState,
    /// In kg. It decides what the body breaks, even if that is kinematic.
    pub mass: f32,
    pub friction: f32,
    pub shapes: *const tpShapeDef,
    pub shape_count: usize,
}

/// What buildings, debris and shots did to a body in the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpImpulse {
    pub body: tpBodyId,
    /// Through its centre of mass, in N·s. A kinematic body is told too, and may ignore it.
    pub linear: tpVec3,
    /// What to add to a dynamic body's angular velocity, in rad/s.
    pub spin: tpVec3,
}

impl From<tpBodyState> for BodyState {
    fn from(state: tpBodyState) -> Self {
        let (linear_velocity, angular_velocity) = (state.linear_velocity.into(), state.angular_velocity.into());
        Self { pose: state.pose.into(), linear_velocity, angular_velocity }
    }
}

unsafe fn shape_of(def: &tpShapeDef) -> Result<(Pose, Shape)> {
    use tpShapeKind::*;
    let &tpShapeDef { radius, half_height, half_size, columns, .. } = def;
    let points = || -> Result<Vec<Vec3>> {
        Ok(unsafe { array(def.points, def.point_count, "points") }?.iter().map(|&point| point.into()).collect())
    };
    let shape = match [Box, Sphere, Capsule, Cylinder, Hull, Mesh, Heights].get(def.kind as usize) {
        Some(Box) => Shape::Box { half_size: half_size.into() },
        Some(Sphere) => Shape::Sphere { radius },
        Some(Capsule) => Shape::Capsule { radius, half_height },
        Some(Cylinder) => Shape::Cylinder { radius, half_height },
        Some(Hull) => Shape::Hull { points: points()? },
        Some(Mesh) => {
            let (triangles, []) = unsafe { array(def.indices, def.index_count, "indices") }?.as_chunks() else {
                return Err(Error::argument("`index_count` must be a multiple of three"));
            };
            Shape::Mesh { points: points()?, triangles: triangles.to_vec() }
        }
        Some(Heights) => {
            let heights = unsafe { array(def.heights, def.height_count, "heights") }?.to_vec();
            Shape::Heights { columns, heights, width: half_size.x * 2.0, depth: half_size.z * 2.0 }
        }
        None => return Err(Error::argument(format!("`kind` must be a tpShapeKind, but is {}", def.kind))),
    };
    Ok((def.pose.into(), shape))
}

fn known(world: &World, body: tpBodyId) -> Result<BodyId> {
    Some(body.key()).filter(|&id| world.hosted.has_body(id)).ok_or_else(|| Error::no_such("body"))
}

/// Returns a box of one metre.
#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultShapeDef() -> tpShapeDef {
    tpShapeDef {
        kind: tpShapeKind::Box as u32,
        pose: Pose::IDENTITY.into(),
        half_size: Vec3::splat(0.5).into(),
        radius: 0.5,
        half_height: 0.5,
        columns: 0,
        points: std::ptr::null(),
        point_count: 0,
        indices: std::ptr::null(),
        index_count: 0,
        heights: std::ptr::null(),
        height_count: 0,
    }
}

/// Returns a static body at the origin, with no shapes yet.
#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultBodyDef() -> tpBodyDef {
    let (BodyDef { mass, friction, .. }, still) = (BodyDef::default(), tpVec3::default());
    let state = tpBodyState { pose: Pose::IDENTITY.into(), linear_velocity: still, angular_velocity: still };
    tpBodyDef {
        by: 0,
        kind: tpBodyKind::Static as u32,
        state,
        mass,
        friction,
        shapes: std::ptr::null(),
        shape_count: 0,
    }
}

/// Adds a copy of one of the host's bodies. The copies meet Topple's things, and not each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpCreateBody(
    world: tpWorldId,
    def: Option<&tpBodyDef>,
    body: Option<&mut MaybeUninit<tpBodyId>>,
) -> tpResult {
    with_world(world, |world| {
        let (def, out, mut made) = (given(def, "def")?, given(body, "body")?, BodyDef::default());
        let kind = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic].get(def.kind as usize).copied();
        made.kind = kind.ok_or_else(|| Error::argument(format!("`kind` must be a tpBodyKind, but is {}", def.kind)))?;
        let shapes = unsafe { array(def.shapes, def.shape_count, "shapes") }?;
        made.shapes = shapes.iter().map(|shape| unsafe { shape_of(shape) }).collect::<Result<_>>()?;
        made.state = def.state.into();
        made.mass = def.mass;
        made.friction = def.friction;
        made.by = instigator(def.by);
        out.write(world.hosted.add_body(&made)?.into());
        Ok(())
    })
}

/// Takes a body away. What lay on it falls.
#[unsafe(no_mangle)]
pub extern "C" fn tpDestroyBody(world: tpWorldId, body: tpBodyId) -> tpResult {
    with_world(world, |world| {
        world.hosted.remove_body(known(world, body)?);
        Ok(())
    })
}

/// Says where a body is now. Call it before each step for each body that has moved.
#[unsafe(no_mangle)]
pub extern "C" fn tpBody_Move(world: tpWorldId, body: tpBodyId, state: Option<&tpBodyState>) -> tpResult {
    with_world(world, |world| Ok(world.hosted.move_body(known(world, body)?, (*given(state, "state")?).into())?))
}

/// The same, and a kinematic body breaks nothing on its way there.
#[unsafe(no_mangle)]
pub extern "C" fn tpBody_Teleport(world: tpWorldId, body: tpBodyId, state: Option<&tpBodyState>) -> tpResult {
    with_world(world, |world| Ok(world.hosted.teleport_body(known(world, body)?, (*given(state, "state")?).into())?))
}

/// Gives what the last step did to the bodies. Apply it before the host's own step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetImpulses(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpImpulse>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        let all = hosted.impulses().iter();
        let all = all.map(|own| tpImpulse { body: own.body.into(), linear: own.linear.into(), spin: own.spin.into() });
        ArrayOut::new(items, count)?.fill(&mut lent.impulses, all);
        Ok(())
    })
}
