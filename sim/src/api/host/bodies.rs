//! The copies of a host's bodies in the private world, and what Topple does to them.

use super::shape::Shape;
use crate::api::destruction::Destruction;
use crate::data::design::{Field, Invalid};
use crate::data::event::{Event, Instigator};
use crate::data::limits::MAX_SPEED;
use crate::data::math::{Pose, Vec3};
use crate::data::obstacle::FRICTION;
use crate::runtime::physics::Physics;
use rapier3d::prelude::{
    ColliderBuilder, Group, InteractionGroups, InteractionTestMode, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use slotmap::SlotMap;

/// The host's things meet only Topple's. The host has its own physics for the rest.
pub const HOST_GROUPS: InteractionGroups =
    InteractionGroups::new(Group::GROUP_32, Group::GROUP_32.complement(), InteractionTestMode::And);
/// A smaller change of velocity, in m/s or rad/s, is rounding.
const LEAST_CHANGE: f32 = 1e-3;

slotmap::new_key_type! {
    /// One of the host's bodies. After it is removed it names nothing.
    pub struct BodyId;
}

/// How a host's body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyKind {
    /// Ground, terrain and walls.
    #[default]
    Static,
    /// It goes where it is told, whatever is in its way, as characters and lifts do.
    Kinematic,
    /// The host's physics moves it, and Topple's impulses should.
    Dynamic,
}

/// Where a host's body is, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyState {
    /// Where it is. A kinematic body gets there in the next step.
    pub pose: Pose,
    /// Of a dynamic body's centre of mass, in m/s.
    pub linear_velocity: Vec3,
    /// Of a dynamic body, in rad/s.
    pub angular_velocity: Vec3,
}

impl BodyState {
    fn validate(&self) -> Result<(), Invalid> {
        check_pose(&self.pose, &Field::root())?;
        Field::root().get("linear_velocity").within(self.linear_velocity.length(), 0.0, MAX_SPEED)?;
        Field::root().get("angular_velocity").within(self.angular_velocity.length(), 0.0, MAX_SPEED)
    }
}

fn check_pose(pose: &Pose, field: &Field) -> Result<(), Invalid> {
    field.get("position").point(pose.translation)?;
    field.get("rotation").require(pose.rotation.is_normalized(), || "have unit length".into())
}

/// What a host's body is made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodyDef {
    /// How it moves.
    pub kind: BodyKind,
    /// Where it starts.
    pub state: BodyState,
    /// Its shapes, each with its place on the body.
    pub shapes: Vec<(Pose, Shape)>,
    /// In kg. It decides what the body breaks, even if that is kinematic. The default is 80.
    pub mass: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Who is behind what it breaks.
    pub by: Option<Instigator>,
}

impl Default for BodyDef {
    fn default() -> Self {
        let (kind, state, shapes) = Default::default();
        Self { kind, state, shapes, mass: 80.0, friction: FRICTION, by: None }
    }
}

/// What buildings, debris and shots did to a host's body in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// The body.
    pub body: BodyId,
    /// Through its centre of mass, in N·s. A kinematic body is told too, and may ignore it.
    pub linear: Vec3,
    /// The change of a dynamic body's angular velocity, in rad/s. That needs no inertia, which engines work out differently.
    pub spin: Vec3,
}

struct Body {
    handle: RigidBodyHandle,
    kind: BodyKind,
    /// What the host last said.
    state: BodyState,
}

#[derive(Default)]
pub struct Bodies {
    all: SlotMap<BodyId, Body>,
    /// Those that are not static.
    movable: Vec<BodyId>,
    pub impulses: Vec<Impulse>,
}

impl Bodies {
    pub fn add(
        &mut self,
        world: &mut PhysicsWorld,
        destruction: &mut Destruction,
        def: &BodyDef,
    ) -> Result<BodyId, Invalid> {
        let (root, &BodyDef { kind, state, .. }) = (Field::root(), def);
        state.validate()?;
        root.get("mass").positive(def.mass, 1e9)?;
        root.get("friction").within(def.friction, 0.0, 100.0)?;
        root.get("shapes").require(!def.shapes.is_empty(), || "have a shape at least".into())?;
        let build = |(index, (pose, shape)): (usize, &(Pose, Shape))| {
            let field = root.get("shapes").item(index);
            check_pose(pose, &field)?;
            let must = || "be convex on a body that moves, and not a mesh or heights".into();
            field.require(kind == BodyKind::Static || shape.has_volume(), must)?;
            Ok((*pose, shape.build(&field)?))
        };
        let shapes: Vec<_> = def.shapes.iter().enumerate().map(build).collect::<Result<_, Invalid>>()?;
        let (body, density) = match kind {
            BodyKind::Static => (RigidBodyBuilder::fixed(), 0.0),
            _ => {
                let volume: f32 = shapes.iter().map(|(_, shape)| shape.mass_properties(1.0).mass()).sum();
                let is_dynamic = kind == BodyKind::Dynamic;
                let body =
                    if is_dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::kinematic_position_based() };
                (body.gyroscopic_forces_enabled(false), def.mass / volume.max(1e-9))
            }
        };
        let handle = world.bodies.insert(body.pose(state.pose));
        for (pose, shape) in shapes {
            let collider = ColliderBuilder::new(shape).position(pose).density(density).friction(def.friction);
            world.colliders.insert_with_parent(collider.collision_groups(HOST_GROUPS), handle, &mut world.bodies);
        }
        destruction.credit(handle, def.by);
        let id = self.all.insert(Body { handle, kind, state });
        self.movable.extend((kind != BodyKind::Static).then_some(id));
        Ok(id)
    }

    pub fn handle(&self, id: BodyId) -> Option<RigidBodyHandle> {
        self.all.get(id).map(|body| body.handle)
    }

    pub fn remove(&mut self, world: &mut PhysicsWorld, destruction: &mut Destruction, id: BodyId) -> bool {
        let Some(body) = self.all.remove(id) else { return false };
        self.movable.retain(|&other| other != id);
        destruction.credit(body.handle, None);
        Physics::from(world).remove_body(body.handle);
        true
    }

    /// With `is_jump`, or if it is static, it sweeps nothing on its way.
    pub fn set(
        &mut self,
        world: &mut PhysicsWorld,
        id: BodyId,
        state: BodyState,
        is_jump: bool,
    ) -> Result<(), Invalid> {
        state.validate()?;
        let Some(body) = self.all.get_mut(id) else { return Ok(()) };
        if (is_jump || body.kind == BodyKind::Static) && *world.bodies[body.handle].position() != state.pose {
            world.bodies[body.handle].set_position(state.pose, true);
        }
        body.state = state;
        Ok(())
    }

    /// Puts the copies back to what the host last said, since only the host moves them.
    pub fn before_step(&self, world: &mut PhysicsWorld) {
        for Body { handle, kind, state } in self.movable.iter().map(|&id| &self.all[id]) {
            if *kind == BodyKind::Dynamic {
                let body = &mut world.bodies[*handle];
                body.set_position(state.pose, true);
                body.set_linvel(state.linear_velocity, true);
                body.set_angvel(state.angular_velocity, true);
            } else if *world.bodies[*handle].position() != state.pose {
                world.bodies[*handle].set_next_kinematic_position(state.pose);
            }
        }
    }

    pub fn after_step(&mut self, world: &PhysicsWorld, destruction: &Destruction) {
        let step_secs = world.integration_parameters.dt;
        let impulse_on = |&id: &BodyId| {
            let (Body { handle, kind, state }, mass) = (&self.all[id], world.bodies[self.all[id].handle].mass());
            let (linear, spin) = if *kind == BodyKind::Dynamic {
                let body = &world.bodies[*handle];
                // The host's own step adds gravity. Ours has it too, so that the body weighs on what it stands on.
                let change = body.linvel() - state.linear_velocity - world.gravity * step_secs;
                (change * mass, body.angvel() - state.angular_velocity)
            } else {
                (resistance_to(world, destruction, *handle), Vec3::ZERO)
            };
            let is_felt = linear.length() > LEAST_CHANGE * mass || spin.length() > LEAST_CHANGE;
            (is_felt && step_secs > 0.0).then_some(Impulse { body: id, linear, spin })
        };
        self.impulses.clear();
        self.impulses.extend(self.movable.iter().filter_map(impulse_on));
    }
}

/// Returns the impulse that a kinematic body would have had from what it broke, and from what it touched.
fn resistance_to(world: &PhysicsWorld, destruction: &Destruction, handle: RigidBodyHandle) -> Vec3 {
    let broke = destruction.events().iter().filter_map(|event| match *event {
        Event::Resisted { body, impulse, .. } if body == handle => Some(impulse),
        _ => None,
    });
    let touched = world.bodies[handle].colliders().iter().flat_map(|&own| {
        let pairs = world.narrow_phase.contact_pairs_with(own);
        pairs.map(move |pair| if pair.collider1 == own { -pair.total_impulse() } else { pair.total_impulse() })
    });
    broke.chain(touched).sum()
}
