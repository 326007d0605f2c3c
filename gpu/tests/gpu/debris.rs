//! A wall of voxels that is blown down, with its cosmetic debris on the adapter.

use crate::adapter::{DEVICE, has_adapter, open_device};
use glam::Vec3;
use std::sync::Arc;
use topple_gpu::{GpuDebris, GpuError, Readback};
use topple_sim::design::{Building, Layout, MaterialLibrary, Part, Region, Shape};
use topple_sim::math::Pose;
use topple_sim::rapier3d::parry::utils::Array2;
use topple_sim::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, Ray};
use topple_sim::{Blast, BuildingId, Destruction, Piece, PieceState, Settings, Spawn};

const CHARGE: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const ROOM: u32 = 1024;

struct Game {
    world: PhysicsWorld,
    destruction: Destruction,
    gpu: Option<GpuDebris>,
    wall: BuildingId,
    ground: ColliderHandle,
}

fn flat() -> ColliderBuilder {
    ColliderBuilder::cuboid(60.0, 1.0, 60.0).translation(Vec3::NEG_Y)
}

/// Level under the wall, with hollows of a metre around it.
fn hills() -> ColliderBuilder {
    let height = |place: usize| {
        let [x, z] = [place / 41, place % 41].map(|index| index as f32 - 20.0);
        -(((x / 2.0).hypot(z) - 1.5).max(0.0) / 2.0).sin().powi(2)
    };
    ColliderBuilder::heightfield(Array2::new(41, 41, (0..41 * 41).map(height).collect()), Vec3::new(40.0, 1.0, 40.0))
}

fn solver(capacity: u32, readback: Readback) -> Option<GpuDebris> {
    let mut debris = GpuDebris::new(&DEVICE.0, &DEVICE.1, capacity).expect("a solver");
    debris.readback = readback;
    Some(debris)
}

fn blast(at: Vec3, radius: f32) -> Blast {
    let mut blast = Blast::new(at);
    (blast.radius, blast.core, blast.push) = (radius, 0.0, 3.0);
    blast
}

impl Game {
    /// The charge goes off in the first step. There are few bodies, so most voxels are cosmetic.
    fn new(ground: ColliderBuilder, gpu: Option<GpuDebris>) -> Self {
        let shape = Shape::Box { min: Vec3::new(-2.5, 0.0, -0.25), max: Vec3::new(2.5, 3.5, 0.5) };
        let mut design = Building::default();
        design.parts.push(Part::new("wall", shape, "brick").with_layout(Layout::VOXELS));
        let bake = topple_sim::bake(&design, &MaterialLibrary::default(), &mut ()).expect("it bakes");
        let (mut world, mut settings) = (PhysicsWorld::new(), Settings::default());
        settings.budgets.bodies = 16;
        let ground = world.insert_collider(ground, None);
        let mut destruction = Destruction::new(settings).expect("good settings");
        let wall = destruction.spawn(&mut world, Spawn::new(Arc::new(bake.archetype))).expect("a good spawn");
        destruction.queue(blast(CHARGE, 1.4)).expect("a good blast");
        Self { world, destruction, gpu, wall, ground }
    }

    fn run(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..(seconds * 60.0).round() as u32 {
            self.destruction.before_step(&mut self.world);
            self.world.step();
            self.destruction.after_step(&mut self.world);
            if let Some(gpu) = &mut self.gpu {
                gpu.step(&mut self.destruction, &mut self.world);
                // A game's frames keep the device from falling far behind.
                _ = DEVICE.0.poll(topple_gpu::wgpu::PollType::wait_indefinitely());
            }
        }
        self
    }

    fn cosmetic(&self) -> impl Iterator<Item = Piece<'_>> {
        self.destruction.building(self.wall).expect("the wall").pieces().filter(Piece::is_cosmetic)
    }

    fn moving(&self) -> usize {
        self.cosmetic().filter(|piece| piece.state == PieceState::Moving).count()
    }

    fn on_the_adapter(&self) -> usize {
        self.cosmetic().filter(|piece| piece.gpu_slot.is_some()).count()
    }

    /// Every cosmetic piece lies still, above the ground, and within reach of it or of some other piece under it.
    #[track_caller]
    fn assert_at_rest(&self) {
        assert!(self.cosmetic().count() > 80 && self.moving() == 0, "{:?}", self.destruction.counters());
        let ground = &self.world.colliders[self.ground];
        let wall = self.destruction.building(self.wall).expect("the wall");
        let others: Vec<_> = wall.pieces().filter(Piece::is_solid).map(|own| own.solid.bounds_at(&own.pose)).collect();
        for centre in self.cosmetic().map(|piece| piece.centre()) {
            let ray = Ray::new(centre.with_y(20.0), Vec3::NEG_Y);
            let drop = ground.shape().cast_ray(ground.position(), &ray, 100.0, true).expect("ground");
            let (height, foot) = (centre.y - 20.0 + drop, centre - Vec3::Y * 0.25);
            let is_near = |own: &topple_sim::math::Aabb| foot.clamp(own.mins, own.maxs).distance(foot) < 0.3;
            let is_borne = others.iter().any(|own| own.center().y < centre.y - 0.05 && is_near(own));
            assert!(height > 0.1 && (height < 0.3 || is_borne), "a voxel is at {centre}, {height} m up");
        }
    }

    /// Returns how many cosmetic pieces are over 2.5 cm deep in another, or in what stands.
    fn overlapping(&self) -> usize {
        let wall = self.destruction.building(self.wall).expect("the wall");
        let is_inside = |own: &Piece| {
            wall.pieces()
                .filter(|other| (other.is_cosmetic() || other.state == PieceState::Standing) && other.id != own.id)
                .any(|other| {
                    let (bounds, at) = (other.solid.hull().bounds(), other.pose.inverse_transform_point(own.centre()));
                    at.clamp(bounds.mins, bounds.maxs).distance(at) < 0.1
                })
        };
        self.cosmetic().filter(is_inside).count()
    }
}

#[test]
fn the_hash_is_the_same_in_every_step_with_the_adapter_and_without() {
    if !has_adapter() {
        return;
    }
    let solvers = [None, solver(ROOM, Readback::Waiting), solver(40, Readback::Seldom)];
    let mut games = solvers.map(|gpu| Game::new(flat(), gpu));
    for step in 0..200 {
        let seen = games.each_mut().map(|game| {
            if step == 120 {
                game.destruction.queue(blast(Vec3::new(0.5, 0.3, 1.0), 1.5)).expect("a good blast");
            }
            (game.run(1.0 / 60.0).destruction.hash(), format!("{:?}", game.destruction.events()))
        });
        assert!(seen.iter().all(|own| *own == seen[0]), "in step {step}");
    }
    assert_eq!(games.each_ref().map(Game::on_the_adapter), [0, games[0].cosmetic().count(), 40]);
}

#[test]
fn voxels_pile_up_on_any_ground_and_on_what_stands() {
    if !has_adapter() {
        return;
    }
    let half_space = ColliderBuilder::new(topple_sim::rapier3d::prelude::SharedShape::halfspace(Vec3::Y));
    let (corners, triangles) = hills().shape.as_heightfield().expect("a heightfield").to_trimesh();
    let mesh = ColliderBuilder::trimesh(corners, triangles).expect("a good mesh");
    let mut gpu = solver(ROOM, Readback::Waiting);
    for ground in [flat(), half_space, hills(), mesh] {
        gpu.iter_mut().for_each(GpuDebris::restart);
        let mut game = Game::new(ground, gpu);
        game.run(8.0).assert_at_rest();
        assert_eq!(game.on_the_adapter(), game.cosmetic().count());
        // Rubble that lands on voxels can press a few into each other.
        assert!(game.overlapping() * 25 <= game.cosmetic().count(), "{} overlap", game.overlapping());
        let is_on_the_sill = |centre: Vec3| centre.x.abs() < 1.0 && (-0.25..0.5).contains(&centre.z);
        assert!(game.cosmetic().any(|piece| is_on_the_sill(piece.centre())));
        assert_eq!(game.destruction.counters().gpu_overflows, 0);
        gpu = game.gpu;
    }
}

#[test]
fn sleepers_wake_to_a_blast_and_to_the_loss_of_their_ground_and_end_with_a_clearing_or_a_reset() {
    if !has_adapter() {
        return;
    }
    let mut game = Game::new(flat(), solver(ROOM, Readback::Waiting));
    game.run(6.0).assert_at_rest();
    let farthest = game.cosmetic().map(|piece| piece.centre()).max_by(|a, b| a.z.total_cmp(&b.z)).unwrap();
    game.destruction.queue(blast(farthest - Vec3::Y * 0.1, 0.6)).unwrap();
    assert!((1..game.cosmetic().count() / 2).contains(&game.run(0.1).moving()), "{} move", game.moving());
    game.run(6.0).assert_at_rest();

    game.world.colliders[game.ground].set_position(Pose::from_translation(Vec3::NEG_Y * 3.0));
    game.run(7.0).assert_at_rest();
    assert!(game.cosmetic().filter(|piece| piece.centre().y < -1.0).count() > 50);

    let before = game.cosmetic().count();
    let half = Region::Box { min: Vec3::splat(-50.0), max: Vec3::new(0.0, 50.0, 50.0) };
    game.destruction.clear_debris(half).unwrap();
    game.run(0.1);
    assert!((1..before * 2 / 3).contains(&game.on_the_adapter()) && game.on_the_adapter() == game.cosmetic().count());

    game.destruction.reset(&mut game.world, game.wall);
    assert_eq!((game.run(0.1).cosmetic().count(), game.destruction.counters().gpu_pieces), (0, 0));
    game.world.colliders[game.ground].set_position(Pose::from_translation(Vec3::NEG_Y));
    game.destruction.queue(blast(CHARGE, 1.4)).unwrap();
    game.run(6.0).assert_at_rest();
}

#[test]
fn a_full_budget_deletes_nothing_and_sleepers_give_their_slots_to_new_pieces() {
    if !has_adapter() {
        return;
    }
    let (mut game, mut unaided) = (Game::new(flat(), solver(64, Readback::Waiting)), Game::new(flat(), None));
    game.run(6.0).assert_at_rest();
    assert_eq!((game.on_the_adapter(), game.cosmetic().count()), (64, unaided.run(6.0).cosmetic().count()));
    game.destruction.queue(blast(Vec3::new(2.0, 3.2, 0.0), 0.7)).unwrap();
    assert!(game.run(0.1).cosmetic().any(|piece| piece.gpu_slot.is_some() && piece.centre().y > 2.8));
    game.run(6.0).assert_at_rest();
}

#[test]
fn pieces_still_come_to_rest_when_the_device_is_lost_in_mid_air() {
    if !has_adapter() {
        return;
    }
    let (device, queue) = open_device();
    let mut game = Game::new(flat(), Some(GpuDebris::new(&device, &queue, ROOM).unwrap()));
    let pieces = game.run(0.3).on_the_adapter();
    device.destroy();
    game.run(6.0).assert_at_rest();
    assert_eq!(game.gpu.as_ref().and_then(GpuDebris::error), Some(&GpuError::Lost));
    assert!(pieces > 80 && game.cosmetic().count() >= pieces && game.on_the_adapter() == 0);
}

#[test]
fn poses_that_come_back_with_no_wait_are_listed_as_moved_and_are_near_the_true_ones() {
    if !has_adapter() {
        return;
    }
    // On a device of its own, which ends each frame's work, the poses are one step old however busy the machine is.
    let (device, queue) = open_device();
    let mut own = GpuDebris::new(&device, &queue, ROOM).unwrap();
    own.readback = Readback::EveryStep;
    let [mut waiting, mut prompt] = [solver(ROOM, Readback::Waiting), Some(own)].map(|gpu| Game::new(flat(), gpu));
    let mut told = std::collections::BTreeMap::new();
    for step in 0..360 {
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        told.extend(prompt.run(1.0 / 60.0).destruction.moved().iter().map(|moved| (moved.piece, moved.pose)));
        let pairs = waiting.run(1.0 / 60.0).cosmetic().map(|own| (own.centre(), told[&own.id] * own.solid.centre()));
        let mut errors: Vec<f32> = pairs.map(|(exact, found)| exact.distance(found)).collect();
        errors.sort_by(f32::total_cmp);
        assert!(errors[errors.len() / 2] < 0.02, "in step {step}: {errors:?}");
    }
    prompt.assert_at_rest();
}
