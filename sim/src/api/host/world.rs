//! A `Destruction` with a rapier world of its own.

use super::bodies::{Bodies, BodyDef, BodyId, BodyState, HOST_GROUPS, Impulse};
use crate::api::destruction::Destruction;
use crate::api::destruction::spawn::Spawn;
use crate::api::net::{Client, NetError, Server, ServerSettings};
use crate::api::recording::capture::Recorder;
use crate::data::design::{Field, Invalid};
use crate::data::id::BuildingId;
use crate::data::math::Vec3;
use crate::data::obstacle::Obstacle;
use crate::data::scene::Scene;
use crate::runtime::physics::Physics;
use crate::runtime::settings::Settings;
use rapier3d::prelude::PhysicsWorld;

/// The range of a step that is not a pause, in seconds.
const STEP_SECS: (f32, f32) = (0.001, 0.1);

/// What a world is in a multiplayer game.
enum Role {
    Alone,
    Server(Box<Server>),
    Client(Box<Client>),
}

/// Buildings, their debris and copies of the host's bodies, in a world that only Topple steps.
///
#[doc = crate::api::example!()]
/// use topple_sim::host::{BodyDef, HostedWorld, Shape};
///
/// let mut hosted = HostedWorld::new(Settings::default(), Vec3::NEG_Y * 9.81)?;
/// let mut ground = BodyDef::default();
/// let slab = Shape::Box { half_size: Vec3::new(50.0, 1.0, 50.0) };
/// ground.shapes.push((math::Pose::from_translation(Vec3::NEG_Y), slab));
/// hosted.add_body(&ground)?;
/// hosted.spawn(Spawn::new(archetype), false)?;
/// hosted.destruction.queue(Blast::new(Vec3::Y))?;
/// hosted.step(1.0 / 60.0)?;
/// assert!(!hosted.destruction.events().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct HostedWorld {
    /// The buildings, for all that needs no physics world. Leave its steps to [`step`](Self::step).
    pub destruction: Destruction,
    /// The private world, to pass to the calls of `destruction` that take one.
    pub physics: PhysicsWorld,
    bodies: Bodies,
    role: Role,
    recorder: Option<Recorder<Vec<u8>>>,
}

/// Why a step failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// Its length is out of range. Nothing has changed.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The world is a client's, and cannot follow its server. The step has been taken.
    #[error(transparent)]
    Net(#[from] NetError),
}

impl HostedWorld {
    /// Makes an empty world. Fails if a setting is out of range, or if gravity does not point down.
    pub fn new(settings: Settings, gravity: Vec3) -> Result<Self, Invalid> {
        let mut physics = PhysicsWorld { gravity, ..PhysicsWorld::new() };
        Field::root().get("gravity").within(gravity.length(), 0.0, 1000.0)?;
        Physics::from(&mut physics).check_axes_and_units()?;
        let destruction = Destruction::new(settings)?;
        Ok(Self { destruction, physics, bodies: Bodies::default(), role: Role::Alone, recorder: None })
    }

    /// Stands a building. With `anchors_to_static`, the chunks that touch the host's static bodies are anchors too, as
    /// they should be on terrain.
    pub fn spawn(&mut self, mut spawn: Spawn, anchors_to_static: bool) -> Result<BuildingId, Invalid> {
        if anchors_to_static {
            let PhysicsWorld { colliders, bodies, .. } = &self.physics;
            for (_, collider) in colliders.iter().filter(|(_, collider)| collider.collision_groups() == HOST_GROUPS) {
                let body = collider.parent().map(|body| &bodies[body]);
                // rapier moves a body's colliders only in the next step.
                let moved = body.zip(collider.position_wrt_parent()).map(|(body, own)| *body.position() * *own);
                let obstacle = Obstacle { pose: moved.unwrap_or(*collider.position()), ..collider.into() };
                spawn.obstacles.extend(body.is_none_or(|body| body.is_fixed()).then_some(obstacle));
            }
        }
        self.destruction.spawn(&mut self.physics, spawn)
    }

    /// Adds a scene's ground and scenery, as the editor's runs have them. The host needs its own for its own bodies.
    pub fn add_scenery(&mut self, scene: &Scene) -> Result<(), Invalid> {
        for obstacle in scene.ground().iter().chain(&scene.obstacles()?) {
            self.physics.colliders.insert(obstacle.collider().collision_groups(HOST_GROUPS));
        }
        Ok(())
    }

    /// Adds a copy of one of the host's bodies.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId, Invalid> {
        self.bodies.add(&mut self.physics, &mut self.destruction, def)
    }

    /// Returns whether a body has been added, and not removed.
    pub fn has_body(&self, body: BodyId) -> bool {
        self.bodies.handle(body).is_some()
    }

    /// Says where a body is now. It stays so until the next such call.
    pub fn move_body(&mut self, body: BodyId, state: BodyState) -> Result<(), Invalid> {
        self.bodies.set(&mut self.physics, body, state, false)
    }

    /// The same, and a kinematic body breaks nothing on its way there.
    pub fn teleport_body(&mut self, body: BodyId, state: BodyState) -> Result<(), Invalid> {
        self.bodies.set(&mut self.physics, body, state, true)
    }

    /// Takes a body away, and returns whether there was one. What lay on it falls.
    pub fn remove_body(&mut self, body: BodyId) -> bool {
        self.bodies.remove(&mut self.physics, &mut self.destruction, body)
    }

    /// Takes a step of 0.001 to 0.1 seconds, or of none for a pause. A server's packets and a recording follow it.
    pub fn step(&mut self, seconds: f32) -> Result<(), StepError> {
        if seconds != 0.0 {
            Field::root().get("seconds").within(seconds, STEP_SECS.0, STEP_SECS.1)?;
        }
        let Self { destruction, physics, bodies, role, recorder } = self;
        physics.integration_parameters.dt = seconds;
        bodies.before_step(physics);
        let followed = if let Role::Client(client) = role {
            client.before_step(&mut *physics, destruction)
        } else {
            destruction.before_step(&mut *physics);
            Ok(())
        };
        physics.step();
        destruction.after_step(&mut *physics);
        bodies.after_step(physics, destruction);
        if let Role::Server(server) = role {
            server.update(destruction);
        }
        if let Some(recorder) = recorder {
            recorder.record(destruction).expect("memory takes whatever is written");
        }
        Ok(followed?)
    }

    /// Returns what the last step did to the host's bodies. Those that felt nothing are left out.
    pub fn impulses(&self) -> &[Impulse] {
        &self.bodies.impulses
    }

    /// Begins a capture for the editor's profiler, in memory and in place of any that is under way.
    pub fn start_recording(&mut self, title: &str) {
        self.recorder = Recorder::new(Vec::new(), title).ok();
    }

    /// Ends the capture, and returns the content of its file if there was one.
    pub fn stop_recording(&mut self) -> Option<Vec<u8>> {
        self.recorder.take()?.finish().ok()
    }

    /// Makes it a server, which has no clients yet. Fails in a client's world.
    pub fn start_server(&mut self, settings: ServerSettings) -> Result<(), Invalid> {
        self.destruction.check_authority()?;
        self.role = Role::Server(Server::new(settings)?.into());
        Ok(())
    }

    /// Makes it a client's world for good. Call it again for each new connection.
    pub fn start_client(&mut self) {
        self.role = Role::Client(Client::new(&mut self.destruction).into());
    }

    /// Returns its server, if it is one.
    pub fn server(&mut self) -> Option<&mut Server> {
        if let Role::Server(server) = &mut self.role { Some(server) } else { None }
    }

    /// Returns its client, if it is one.
    pub fn client(&mut self) -> Option<&mut Client> {
        if let Role::Client(client) = &mut self.role { Some(client) } else { None }
    }
}
