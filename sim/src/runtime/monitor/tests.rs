//! Each fault is provoked by spoiling a sound state.

use super::{Fault, Monitor, Violation};
use crate::data::design::{Building, Layout, MaterialLibrary, Part, Shape};
use crate::data::id::PieceId;
use crate::data::math::{Pose, Vec3};
use crate::data::state::DebrisState;
use crate::data::tuned::Tuned;
use crate::rules::building::Instance;
use crate::rules::building::state::{Holder, State};
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, lifecycle};
use crate::runtime::hits::projectiles::Projectiles;
use crate::runtime::physics::Physics;
use crate::runtime::physics::motion::Motions;
use crate::runtime::settings::Settings;
use crate::runtime::simulation::Simulation;
use crate::runtime::world::World;
use crate::runtime::{collapse, standing};
use rapier3d::prelude::{ColliderBuilder, InteractionGroups, PhysicsWorld, RigidBody};
use std::sync::Arc;

/// A post of two cubes, the lower one anchored, and a third cube that falls from 10 m.
struct Rig {
    debris: Debris,
    world: World,
    rapier: PhysicsWorld,
    monitor: Monitor,
}

const TOP_OF_POST: PieceId = PieceId(1);
const FALLING_CUBE: PieceId = PieceId(2);

impl Rig {
    fn new() -> Self {
        let cubes = |min: Vec3, height: f32| {
            let shape = Shape::Box { min, max: min + Vec3::ONE.with_y(height) };
            Part::new("cubes", shape, "concrete").with_layout(Layout::Grid { cell: 1.0 })
        };
        let parts = vec![cubes(Vec3::X * 5.0, 2.0), cubes(Vec3::Y * 10.0, 1.0)];
        let design = Building { parts, ..Building::default() };
        let archetype =
            Arc::new(crate::bake(&design, &MaterialLibrary::default(), &mut ()).expect("it bakes").archetype);
        let tuned = Tuned::new(archetype.tuning(), &archetype).expect("its own tuning fits");
        let Simulation { mut debris, mut world, .. } = Simulation::new(Settings::default());
        let mut rapier = PhysicsWorld::new();
        let id = world.buildings.insert(Instance::new(archetype, Pose::IDENTITY, tuned.into(), Vec::new()));
        world.colliders.add_building(id, [InteractionGroups::all(); 2]);
        standing::stand_intact(&mut debris, &mut world, &mut (&mut rapier).into(), id, false);
        Self { debris, world, rapier, monitor: Monitor::default() }
    }

    /// After one step, in which nothing was wrong.
    fn falling() -> Self {
        let mut rig = Self::new();
        rig.step(|_| {});
        assert_eq!(rig.monitor.violations, []);
        rig
    }

    fn step(&mut self, meddle: impl FnOnce(&mut Self)) {
        let (physics, mut motions) = (&mut Physics::from(&mut self.rapier), Motions::default());
        collapse::step(&mut self.debris, &mut self.world, physics);
        motions.record(physics, self.debris.islands.values().filter_map(|island| island.body));
        self.monitor.before_physics(
            &self.debris,
            &self.world.settings,
            self.world.step,
            physics,
            &Projectiles::default(),
        );
        meddle(self);
        self.rapier.step();
        let physics = &mut Physics::from(&mut self.rapier);
        self.monitor.after_physics(&self.debris, &self.world, physics, &motions);
        lifecycle::read_bodies(&mut self.debris, &mut self.world, physics);
        self.monitor.after_step(&self.debris, &self.world, physics);
        self.world.step += 1;
        self.world.now = self.world.now.after(physics.step_secs());
    }

    fn island(&mut self) -> &mut Island {
        self.debris.islands.values_mut().next().expect("the cube is loose")
    }

    fn body(&mut self) -> &mut RigidBody {
        let body = self.island().body.expect("it has a body");
        &mut self.rapier.bodies[body]
    }

    fn state(&mut self) -> &mut State {
        &mut self.world.buildings.values_mut().next().expect("there is a building").state
    }

    /// The one thing that is wrong: its step, piece and cause.
    fn verdict(mut self) -> (u64, Option<PieceId>, Fault) {
        self.monitor.after_step(&self.debris, &self.world, &(&mut self.rapier).into());
        let [Violation { step, piece, fault }] = self.monitor.violations[..] else {
            panic!("expected one violation: {:?}", self.monitor.violations)
        };
        (step, piece.map(|(_, piece)| piece), fault)
    }
}

#[test]
fn a_value_that_is_not_finite_is_reported() {
    let mut rig = Rig::falling();
    rig.body().set_angvel(Vec3::NAN, true);
    assert_eq!(rig.verdict(), (1, Some(FALLING_CUBE), Fault::NotFinite));
}

#[test]
fn a_launch_over_the_limit_is_reported() {
    let mut rig = Rig::falling();
    rig.body().set_linvel(Vec3::Y * 19.0, true);
    assert_eq!(rig.verdict(), (1, Some(FALLING_CUBE), Fault::OverLaunchLimit { speed: 19.0, limit: 18.0 }));
}

#[test]
fn volume_that_grows_or_goes_with_no_dust_recorded_is_reported() {
    let mut rig = Rig::falling();
    rig.state().dust_volume += 1.0;
    assert_eq!(rig.verdict(), (1, None, Fault::VolumeChanged { found: 4.0, baked: 3.0 }));
    let mut rig = Rig::falling();
    rig.state().pieces[TOP_OF_POST].holder = Holder::Dust;
    rig.state().bonds_broken += 1;
    assert_eq!(rig.verdict(), (1, None, Fault::VolumeChanged { found: 2.0, baked: 3.0 }));
}

#[test]
fn energy_from_nowhere_is_reported() {
    let mut rig = Rig::falling();
    rig.step(|rig| rig.body().set_linvel(Vec3::X * 5.0, true));
    let (step, _, Fault::EnergyFromNowhere { joules }) = rig.verdict() else { panic!("another fault") };
    assert!(step == 1 && (joules - 2400.0 * 25.0 / 2.0).abs() < 100.0, "{joules} J");
}

#[test]
fn a_piece_put_to_rest_in_the_air_is_reported() {
    for state in [DebrisState::Asleep, DebrisState::Frozen] {
        let mut rig = Rig::falling();
        rig.island().state = state;
        assert_eq!(rig.verdict(), (1, Some(FALLING_CUBE), Fault::RestsInAir));
    }
}

#[test]
fn a_piece_that_stands_with_no_path_to_an_anchor_is_reported() {
    let mut rig = Rig::falling();
    rig.state().bonds.fill(0.0);
    rig.state().bonds_broken += 1;
    assert_eq!(rig.verdict(), (1, Some(TOP_OF_POST), Fault::StandsUnanchored));
}

#[test]
fn a_piece_that_waits_for_a_body_is_timed_and_not_reported() {
    let mut rig = Rig::new();
    rig.debris.pools.used = [rig.world.settings.budgets.bodies, 0, 0];
    (0..11).for_each(|_| rig.step(|_| {}));
    assert_eq!((rig.monitor.longest_wait_steps, rig.monitor.violations), (10, vec![]));
}

#[test]
fn a_piece_under_the_ground_is_reported() {
    let mut rig = Rig::falling();
    rig.world.settings.ground = Some(0.0);
    rig.body().set_translation(Vec3::NEG_Y * 2.0, true);
    assert_eq!(rig.verdict(), (1, Some(FALLING_CUBE), Fault::UnderGround { depth: 2.0 }));
}

#[test]
fn a_deep_overlap_on_release_is_reported() {
    let mut rig = Rig::new();
    rig.rapier.colliders.insert(ColliderBuilder::cuboid(2.0, 1.0, 2.0).translation(Vec3::Y * 9.2));
    rig.step(|_| {});
    // Being pushed out of the overlap is also energy from nowhere.
    rig.monitor.violations.retain(|violation| violation.piece.is_some());
    let (0, Some(FALLING_CUBE), Fault::OverlapsOnRelease { depth }) = rig.verdict() else { panic!("another fault") };
    assert!((depth - 0.189).abs() < 0.002, "{depth} m, of 0.2 less the clearance");
}

#[test]
fn a_pool_over_capacity_is_reported() {
    let mut rig = Rig::falling();
    rig.world.settings.budgets.large = 0;
    assert_eq!(rig.verdict(), (1, None, Fault::OverCapacity { used: 1, capacity: 0 }));
}

#[test]
fn a_body_that_nobody_owns_is_reported() {
    let mut rig = Rig::falling();
    rig.world.colliders = Default::default();
    assert_eq!(rig.verdict(), (1, Some(FALLING_CUBE), Fault::Unowned));
}
