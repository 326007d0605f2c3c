//! A world with a truck and a character of its own. The truck rams the house, and the character walks up to the hole.
//!
//! Run `topple export house -o exported` first.

use topple_sim::math::{Pose, Vec3};
use topple_sim::rapier3d::control::{DynamicRayCastVehicleController, KinematicCharacterController, WheelTuning};
use topple_sim::rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder};
use topple_sim::{Blueprint, Destruction, Event, Instigator, STEP_SECS, Settings, Spawn};

const DRIVER: Instigator = Instigator(1);

fn truck(world: &mut PhysicsWorld) -> DynamicRayCastVehicleController {
    let body = RigidBodyBuilder::dynamic().translation(Vec3::new(-1.5, 1.3, 30.0)).linvel(Vec3::NEG_Z * 14.0);
    let (chassis, _) = world.insert(body, ColliderBuilder::cuboid(1.1, 0.6, 2.5).mass(9000.0));
    let mut truck = DynamicRayCastVehicleController::new(chassis);
    truck.index_forward_axis = 2;
    let tuning = WheelTuning {
        suspension_stiffness: 40.0,
        suspension_damping: 4.0,
        max_suspension_force: 1e6,
        ..Default::default()
    };
    for [x, z] in [[-1.0, -1.8], [1.0, -1.8], [-1.0, 1.8], [1.0, 1.8]] {
        truck.add_wheel(Vec3::new(x, -0.5, z), Vec3::NEG_Y, Vec3::X, 0.35, 0.45, &tuning);
    }
    truck
}

fn drive(truck: &mut DynamicRayCastVehicleController, world: &mut PhysicsWorld) {
    let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = world;
    let filter = QueryFilter::default().exclude_rigid_body(truck.chassis);
    truck.update_vehicle(
        STEP_SECS,
        broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter),
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(200.0, 10.0, 200.0).translation(Vec3::NEG_Y * 10.0), None);
    let mut destruction = Destruction::new(Settings::default())?;
    destruction.spawn(&mut world, Spawn::from(&Blueprint::read("exported/house.topple")?))?;

    // The game's bodies break buildings by contact. This only puts a name to what they break.
    let mut truck = truck(&mut world);
    destruction.credit(truck.chassis, Some(DRIVER));
    let (walker, capsule) = (KinematicCharacterController::default(), Capsule::new_y(0.6, 0.3));
    let mut walker_at = Pose::from_translation(Vec3::new(3.0, 0.95, 9.0));

    let (mut joules_dealt, mut touched) = (0.0, None);
    for _ in 0..240 {
        drive(&mut truck, &mut world);
        let stride = Vec3::new(0.0, -2.0, -3.0) * STEP_SECS;
        let moved = walker.move_shape(STEP_SECS, &world.query_pipeline(), &capsule, &walker_at, stride, |bump| {
            // Any collider that the game meets can be asked what it is.
            if let Some((building, piece)) = destruction.piece_at(bump.handle, bump.hit.witness1) {
                touched = touched.take().or(Some(building.archetype().materials()[piece.material].name.clone()));
            }
        });
        walker_at.translation += moved.translation;

        destruction.before_step(&mut world);
        world.step();
        destruction.after_step(&mut world);
        for event in destruction.events() {
            if let Event::Hit { by: Some(DRIVER), joules, .. } = event {
                joules_dealt += joules;
            }
        }
    }
    println!(
        "The driver dealt {:.0} kJ and broke {} bonds.",
        joules_dealt / 1000.0,
        destruction.counters().bonds_broken
    );
    println!("The walker ran into {}.", touched.unwrap_or("nothing".into()));
    Ok(())
}
