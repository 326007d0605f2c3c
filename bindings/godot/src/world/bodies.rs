//! Copies of Godot's bodies in Topple's world.

use super::ToppleNativeWorld;
use crate::colliders::Ball;
use crate::convert::{NONE, instigator, key_of, number_of, report, split, transform, vec3, vector3};
use crate::shapes;
use godot::prelude::*;
use std::error::Error;
use topple_sim::host::{BodyDef, BodyKind, BodyState};
use topple_sim::limits::MAX_SPEED;

/// Debris is copied this many seconds ahead of a body.
const LOOK_AHEAD_SECS: f32 = 0.1;
/// A kinematic body that is this many metres from where it was a step ago has been put there, and has not flown.
const JUMP_METRES: f32 = 3.0;

#[godot_api(secondary)]
impl ToppleNativeWorld {
    /// `description` is what `level_body.gd` makes. Returns the body's number, or -1 if it has no shape or is refused.
    #[func]
    fn add_body(&mut self, path: String, description: VarDictionary) -> i64 {
        report(format_args!("collide with {path}"), self.try_add_body(&description)).unwrap_or(NONE)
    }

    #[func]
    fn remove_body(&mut self, body: i64) {
        self.movers.remove(key_of(body));
        self.hosted.remove_body(key_of(body));
    }

    /// A body that has no usable place, as when it has fallen out of the world, stays where it last was.
    #[func]
    fn move_body(&mut self, body: i64, transform: Transform3D, velocity: Vector3, spin: Vector3) {
        let (id, Ok((pose, _))) = (key_of(body), split(transform)) else { return };
        let [linear_velocity, angular_velocity] =
            [velocity, spin].map(|rate| vec3(rate).clamp_length_max(MAX_SPEED - 1.0));
        let state = BodyState { pose, linear_velocity, angular_velocity };
        let centre = pose.translation + linear_velocity * LOOK_AHEAD_SECS;
        let mover = self.movers.get_mut(id);
        let is_jump = mover.as_ref().is_some_and(|mover| mover.centre.distance(centre) > JUMP_METRES);
        let moved = if is_jump { self.hosted.teleport_body(id, state) } else { self.hosted.move_body(id, state) };
        if let (Ok(()), Some(mover)) = (moved, mover) {
            mover.centre = centre;
        }
    }

    /// Returns three values for each body that the last step pushed: its number, the impulse and the change of spin.
    #[func]
    fn impulses(&self) -> VarArray {
        let impulses = self.hosted.impulses().iter();
        impulses.flat_map(|one| vslice![number_of(one.body), vector3(one.linear), vector3(one.spin)].clone()).collect()
    }
}

impl ToppleNativeWorld {
    fn try_add_body(&mut self, description: &VarDictionary) -> Result<i64, Box<dyn Error>> {
        let mut def = BodyDef::default();
        def.kind = match field::<i64>(description, "kind")? {
            0 => BodyKind::Static,
            1 => BodyKind::Kinematic,
            _ => BodyKind::Dynamic,
        };
        let can_move = def.kind != BodyKind::Static;
        def.mass = field(description, "mass")?;
        def.friction = field(description, "friction")?;
        def.by = instigator(field(description, "by")?);
        let world_from_body: Transform3D = field(description, "transform")?;
        def.state.pose = split(world_from_body)?.0;
        // Topple's bodies have no scale, so it goes into their shapes.
        let stretch = transform(def.state.pose.inverse()) * world_from_body;
        let transforms: Array<Transform3D> = field(description, "shape_transforms")?;
        for (shape, place) in field::<VarArray>(description, "shapes")?.iter_shared().zip(transforms.iter_shared()) {
            let shape = shape.try_to().map_err(|_| "one of its shapes is not a resource")?;
            def.shapes.extend(shapes::read(&shape, stretch * place, can_move)?);
        }
        if def.shapes.is_empty() {
            return Ok(NONE);
        }
        let id = self.hosted.add_body(&def)?;
        if can_move {
            let radius = def.shapes.iter().map(shapes::reach_of).fold(0.0, f32::max);
            self.movers.insert(id, Ball { centre: def.state.pose.translation, radius });
        }
        Ok(number_of(id))
    }
}

fn field<T: FromGodot>(description: &VarDictionary, name: &str) -> Result<T, String> {
    let value = description.get(&name.to_variant()).and_then(|value| value.try_to_relaxed().ok());
    value.ok_or_else(|| format!("its `{name}` has the wrong type"))
}
