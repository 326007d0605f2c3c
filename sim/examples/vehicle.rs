//! A world with hills, a truck and a character of its own. The truck goes through the house and over its rubble.
//!
//! Run `topple export house -o exported` first.

use topple_sim::math::{Pose, Vec3};
use topple_sim::rapier3d::control::{DynamicRayCastVehicleController, KinematicCharacterController, WheelTuning};
use topple_sim::rapier3d::parry::utils::Array2;
use topple_sim::rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder};
use topple_sim::{Blueprint, Destruction, Event, Instigator, Obstacle, PieceState, STEP_SECS, Settings, Spawn};

const DRIVER: Instigator = Instigator(1);
const SPEED: f32 = 14.0;
/// Each wheel pushes with this many newtons while the truck is slower than that.
const ENGINE_FORCE: f32 = 15_000.0;

/// Hills, which level out around the house.
fn height(x: f32, z: f32) -> f32 {
    let hilliness = ((x.hypot(z) - 6.0) / 14.0).clamp(0.0, 1.0);
    hilliness * hilliness * (3.0 - 2.0 * hilliness) * (1.0 + (z / 7.0).sin() * (x / 9.0).cos())
}

fn hills() -> ColliderBuilder {
    let heights = (0..129 * 129).map(|place: u16| height(f32::from(place / 129) - 64.0, f32::from(place % 129) - 64.0));
    ColliderBuilder::heightfield(Array2::new(129, 129, heights.collect()), Vec3::new(128.0, 1.0, 128.0))
}

fn truck(world: &mut PhysicsWorld) -> DynamicRayCastVehicleController {
    let start = Vec3::new(-1.5, height(-1.5, 40.0) + 1.4, 40.0);
    let body = RigidBodyBuilder::dynamic().translation(start).linvel(Vec3::NEG_Z * SPEED);
    let (chassis, _) = world.insert(body, ColliderBuilder::cuboid(1.1, 0.6, 2.5).mass(16_000.0));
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
    let force = if -bodies[truck.chassis].linvel().z < SPEED { ENGINE_FORCE } else { 0.0 };
    truck.wheels_mut().iter_mut().for_each(|wheel| wheel.engine_force = force);
    let filter = QueryFilter::default().exclude_rigid_body(truck.chassis);
    truck.update_vehicle(
        STEP_SECS,
        broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter),
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = PhysicsWorld::new();
    let terrain = world.insert_collider(hills(), None);
    let mut destruction = Destruction::new(Settings::default())?;
    let mut house = Spawn::from(&Blueprint::read("exported/house.topple")?);
    house.obstacles.push(Obstacle::from(&world.colliders[terrain]));
    destruction.spawn(&mut world, house)?;

    // The game's bodies break buildings by contact. This only puts a name to what they break.
    let mut truck = truck(&mut world);
    destruction.credit(truck.chassis, Some(DRIVER));
    let (walker, capsule) = (KinematicCharacterController::default(), Capsule::new_y(0.6, 0.3));
    let mut walker_at = Pose::from_translation(Vec3::new(3.0, height(3.0, 9.0) + 0.95, 9.0));

    let (mut joules_dealt, mut touched) = (0.0, None);
    let (mut slowest, mut steps_on_rubble) = (SPEED, 0);
    for _ in 0..360 {
        drive(&mut truck, &mut world);
        slowest = slowest.min(-world.bodies[truck.chassis].linvel().z);
        let mut contacts = truck.wheels().iter().map(|wheel| wheel.raycast_info());
        steps_on_rubble += u32::from(contacts.any(|contact| {
            let under = contact.ground_object.and_then(|ground| destruction.piece_at(ground, contact.contact_point_ws));
            under.is_some_and(|(_, piece)| piece.state != PieceState::Standing)
        }));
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
    println!("The truck kept at least {slowest:.1} m/s, and had a wheel on rubble for {steps_on_rubble} steps.");
    println!("The walker ran into {}.", touched.unwrap_or("nothing".into()));
    Ok(())
}
