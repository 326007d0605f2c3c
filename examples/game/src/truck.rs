//! A truck on rapier's own vehicle controller. Topple needs to be told nothing about it.

use topple_sim::STEP_SECS;
use topple_sim::math::{Pose, Quat, Vec2, Vec3};
use topple_sim::rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use topple_sim::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle};
use topple_view::{Prop, PropShape};

const HALF: Vec3 = Vec3::new(1.2, 0.7, 2.5);
const KILOGRAMS: f32 = 12_000.0;
/// Its middle is this many metres above the ground, with its springs at rest.
const RIDE_HEIGHT: f32 = 1.4;
/// Each wheel pushes with this many newtons up to this many m/s, and brakes with this impulse in each step.
const ENGINE_FORCE: f32 = 18_000.0;
const TOP_SPEED: f32 = 18.0;
const BRAKE_IMPULSE: f32 = 300.0;
const LOCK_RADIANS: f32 = 0.45;

pub struct Truck(DynamicRayCastVehicleController);

impl Truck {
    /// Parks it over a point of the ground, facing -z.
    pub fn new(world: &mut PhysicsWorld, ground: Vec3) -> Self {
        let pose = Pose::from_parts(ground + Vec3::Y * RIDE_HEIGHT, Quat::from_rotation_y(std::f32::consts::PI));
        let body = RigidBodyBuilder::dynamic().pose(pose).angular_damping(1.0).can_sleep(false);
        let (chassis, _) = world.insert(body, ColliderBuilder::cuboid(HALF.x, HALF.y, HALF.z).mass(KILOGRAMS));
        let mut controller = DynamicRayCastVehicleController::new(chassis);
        controller.index_forward_axis = 2;
        let tuning = WheelTuning {
            suspension_stiffness: 30.0,
            suspension_compression: 3.0,
            suspension_damping: 4.0,
            max_suspension_force: 1e6,
            friction_slip: 1.2,
            ..Default::default()
        };
        for [x, z] in [[-1.1, 1.9], [1.1, 1.9], [-1.1, -1.9], [1.1, -1.9]] {
            controller.add_wheel(Vec3::new(x, -0.5, z), Vec3::NEG_Y, Vec3::NEG_X, 0.45, 0.45, &tuning);
        }
        Self(controller)
    }

    pub fn body(&self) -> RigidBodyHandle {
        self.0.chassis
    }

    pub fn prop(&self, world: &PhysicsWorld) -> Prop {
        Prop { pose: *world.bodies[self.body()].position(), shape: PropShape::Box { size: HALF * 2.0 } }
    }

    /// `pedals` is how far to steer to the right, and to drive forward, each from -1 to 1.
    pub fn drive(&mut self, world: &mut PhysicsWorld, pedals: Vec2) {
        let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = world;
        let has_power = bodies[self.body()].linvel().length() < TOP_SPEED;
        for wheel in self.0.wheels_mut() {
            wheel.engine_force = if has_power { pedals.y * ENGINE_FORCE } else { 0.0 };
            wheel.brake = if pedals.y == 0.0 { BRAKE_IMPULSE } else { 0.0 };
            wheel.steering = if wheel.chassis_connection_point_cs.z > 0.0 { -pedals.x * LOCK_RADIANS } else { 0.0 };
        }
        let filter = QueryFilter::default().exclude_rigid_body(self.body());
        let queries = broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter);
        self.0.update_vehicle(STEP_SECS, queries);
    }
}
