//! The few calls of `PhysicsServer3D` that Topple makes.
//!
//! They go by name, since gdext has this class only among all of Godot's, which take several times as long to compile.

use godot::classes::Engine;
use godot::prelude::*;

const BODY_MODE_STATIC: i32 = 0;
const BODY_STATE_TRANSFORM: i32 = 0;
const BODY_STATE_LINEAR_VELOCITY: i32 = 1;
const BODY_STATE_ANGULAR_VELOCITY: i32 = 2;

pub struct PhysicsServer {
    server: Gd<Object>,
    // These two are called thousands of times in a step.
    body_add_shape: StringName,
    body_set_state: StringName,
}

impl PhysicsServer {
    pub fn find() -> Option<Self> {
        let server = Engine::singleton().get_singleton("PhysicsServer3D")?;
        Some(Self { server, body_add_shape: "body_add_shape".into(), body_set_state: "body_set_state".into() })
    }

    pub fn create_box(&mut self, half_size: Vector3) -> Rid {
        self.create_shape("box_shape_create", half_size.to_variant())
    }

    pub fn create_hull(&mut self, points: &PackedVector3Array) -> Rid {
        self.create_shape("convex_polygon_shape_create", points.to_variant())
    }

    /// Makes a body that meets nothing by itself, and is in no space yet.
    pub fn create_body(&mut self, owner: i64) -> Rid {
        let body = self.create("body_create");
        // Even moving debris is static, since kinematic bodies made Jolt's step cost a fifth of Topple's.
        self.server.call("body_set_mode", vslice![body, BODY_MODE_STATIC]);
        self.server.call("body_set_collision_mask", vslice![body, 0]);
        self.set_owner(body, owner);
        body
    }

    pub fn set_owner(&mut self, body: Rid, owner: i64) {
        self.server.call("body_attach_object_instance_id", vslice![body, owner]);
    }

    pub fn add_shape(&mut self, body: Rid, shape: Rid, transform: Transform3D) {
        self.server.call(&self.body_add_shape, vslice![body, shape, transform]);
    }

    pub fn set_space(&mut self, body: Rid, space: Rid) {
        self.server.call("body_set_space", vslice![body, space]);
    }

    pub fn set_layers(&mut self, body: Rid, layers: u32) {
        self.server.call("body_set_collision_layer", vslice![body, layers]);
    }

    pub fn set_transform(&mut self, body: Rid, transform: Transform3D) {
        self.server.call(&self.body_set_state, vslice![body, BODY_STATE_TRANSFORM, transform]);
    }

    /// A static body stays where it is, but carries the characters that stand on it at these velocities.
    pub fn set_velocities(&mut self, body: Rid, linear: Vector3, angular: Vector3) {
        self.server.call(&self.body_set_state, vslice![body, BODY_STATE_LINEAR_VELOCITY, linear]);
        self.server.call(&self.body_set_state, vslice![body, BODY_STATE_ANGULAR_VELOCITY, angular]);
    }

    pub fn free(&mut self, rid: Rid) {
        self.server.call("free_rid", vslice![rid]);
    }

    fn create(&mut self, method: &str) -> Rid {
        self.server.call(method, &[]).try_to().unwrap_or(Rid::Invalid)
    }

    fn create_shape(&mut self, method: &str, data: Variant) -> Rid {
        let shape = self.create(method);
        self.server.call("shape_set_data", &[shape.to_variant(), data]);
        shape
    }
}
