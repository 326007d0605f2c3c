//! The hidden first lines of the examples in the docs.

/// Opens a code block that has an `archetype`, a `world`, a `destruction` with a `wall` in it, and `run`.
macro_rules! example {
    () => {
        "```
# use topple_sim::{*, math::Vec3, rapier3d::prelude::PhysicsWorld};
# let shape = design::Shape::Box { min: Vec3::new(-3.0, 0.0, -0.15), max: Vec3::new(3.0, 4.2, 0.15) };
# let mut building = design::Building::default();
# building.parts.push(design::Part::new(\"wall\", shape, \"concrete\"));
# let archetype = std::sync::Arc::new(bake(&building, &Default::default(), &mut ())?.archetype);
# let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::default())?);
# let wall = destruction.spawn(&mut world, Spawn::new(archetype.clone()))?;
# fn run(destruction: &mut Destruction, world: &mut PhysicsWorld, steps: u32) {
#     for _ in 0..steps {
#         destruction.before_step(&mut *world);
#         world.step();
#         destruction.after_step(&mut *world);
#     }
# }"
    };
}
pub(crate) use example;
