//! The rules of the game. They need no window.

use super::truck::Truck;
use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use topple_gpu::GpuDebris;
use topple_render::Camera;
use topple_sim::capture::Recorder;
use topple_sim::math::{Pose, Quat, Vec2, Vec3};
use topple_sim::net::Client;
use topple_sim::rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use topple_sim::rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld};
use topple_sim::{Damage, Destruction, Event, Instigator, Obstacle, STEP_SECS, Scene, Settings, Shot, Sweep};
use topple_view::{DrawRequest, Effects};

const PLAYER: Instigator = Instigator(1);
const RADIUS: f32 = 0.35;
const HALF_HEIGHT: f32 = 0.9;
/// Speeds are in m/s.
const WALK_SPEED: f32 = 5.0;
const CHARGE_SPEED: f32 = 12.0;
const JUMP_SPEED: f32 = 6.0;
/// The player starts this many metres before the first building, and the truck this far before all of them.
const START: f32 = 8.0;
const PARKING: f32 = 16.0;
/// The flat ground is made of squares of this many metres.
const TILE: f32 = 100.0;

/// What the player asks of one step.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// How far to walk or drive to the right, and forward, each from -1 to 1.
    pub walk: Vec2,
    /// How far the player has turned to the left, and up, in radians.
    pub look: Vec2,
    pub charges: bool,
    pub jumps: bool,
    pub shoots: bool,
    /// Gets into the truck from anywhere, or out of it.
    pub boards: bool,
}

pub struct Game {
    pub world: PhysicsWorld,
    pub destruction: Destruction,
    /// Without it, small pieces follow paths to their heaps.
    pub gpu_debris: Option<GpuDebris>,
    /// With one, the world follows a server.
    pub client: Option<Client>,
    /// Who the events say that this player is.
    pub player: Instigator,
    ground: Option<f32>,
    scenery: Vec<Obstacle>,
    truck: Truck,
    is_driving: bool,
    effects: Effects,
    /// The middle of the player's capsule.
    pub at: Vec3,
    /// The buildings that the player has brought down, and the parts.
    pub score: [u32; 2],
    rise: f32,
    is_grounded: bool,
    controller: KinematicCharacterController,
    recorder: Recorder<BufWriter<File>>,
}

/// Returns the point of the terrain that is over or under a point.
fn surface_at(ground: Option<f32>, scenery: &[Obstacle], point: Vec3) -> Vec3 {
    let tops = scenery.iter().filter_map(|obstacle| obstacle.cast_ray(point + Vec3::Y * 1e3, point - Vec3::Y * 1e3));
    point.with_y(tops.map(|(at, _)| at.y).chain(ground).reduce(f32::max).unwrap_or(point.y))
}

fn aim(look: Vec2) -> Vec3 {
    Quat::from_rotation_y(look.x) * Quat::from_rotation_x(look.y) * Vec3::NEG_Z
}

pub fn eye_over(at: Vec3) -> Vec3 {
    at + Vec3::Y * (HALF_HEIGHT - 0.15)
}

/// Returns the damage that a player at this place asks for. With others in the game, the server does it.
pub fn attacks(at: Vec3, controls: Controls) -> impl Iterator<Item = Damage> {
    let (eye, ahead, aim) = (eye_over(at), aim(controls.look.with_y(0.0)), aim(controls.look));
    // A sweep clears the way just ahead, so that the player never stalls at a wall.
    let mut shoulder = Sweep::new([at + ahead * 0.5, eye + Vec3::Y * 0.3 + ahead * 0.5], ahead * 0.6);
    shoulder.radius = 0.8;
    shoulder.speed = CHARGE_SPEED;
    shoulder.mass = 40_000.0;
    let shot = Shot::new(eye + aim, eye + aim * 2.0);
    controls.shoots.then(|| shot.into()).into_iter().chain(controls.charges.then(|| shoulder.into()))
}

impl Game {
    /// The player starts in front of the first building. Everything is recorded to `capture`.
    pub fn new(scene_file: &Path, capture: &Path) -> Result<Self, Box<dyn Error>> {
        let (scene, mut world) = (Scene::read(scene_file)?, PhysicsWorld::new());
        let (ground, scenery) = (scene.project.ground, scene.obstacles()?);
        if let Some(height) = ground {
            // Against one huge box, the character's casts are so inexact that it sticks.
            for [x, z] in
                (-10..=10).flat_map(|x| (-10..=10).map(move |z| [x, z].map(|tile: i8| f32::from(tile) * TILE)))
            {
                let tile = ColliderBuilder::cuboid(TILE / 2.0, 10.0, TILE / 2.0).friction(0.8);
                world.insert_collider(tile.translation(Vec3::new(x, height - 10.0, z)), None);
            }
        }
        scenery.iter().for_each(|obstacle| _ = world.insert_collider(obstacle.collider(), None));
        let mut destruction = Destruction::new(Settings::of(&scene.project))?;
        let placed = destruction.spawn_scene(&mut world, &scene)?;
        let first = placed.first().and_then(|&first| destruction.building(first)).ok_or("the scene is empty")?.bounds();
        let before = |z: f32| surface_at(ground, &scenery, first.center().with_z(z));
        let truck = Truck::new(&mut world, before(topple_view::bounds_of(&destruction).maxs.z + PARKING));
        destruction.credit(truck.body(), Some(PLAYER));
        let autostep = CharacterAutostep {
            max_height: CharacterLength::Absolute(0.7),
            min_width: CharacterLength::Absolute(0.05),
            include_dynamic_bodies: true,
        };
        let (max_slope_climb_angle, min_slope_slide_angle) = (1.15, 1.15);
        Ok(Self {
            at: before(first.maxs.z + START) + Vec3::Y * (HALF_HEIGHT + 0.15),
            controller: KinematicCharacterController {
                autostep: Some(autostep),
                max_slope_climb_angle,
                min_slope_slide_angle,
                ..Default::default()
            },
            recorder: Recorder::new(BufWriter::new(File::create(capture)?), "the example game")?,
            effects: Effects::default(),
            gpu_debris: None,
            client: None,
            player: PLAYER,
            score: [0; 2],
            rise: 0.0,
            is_grounded: false,
            world,
            destruction,
            ground,
            scenery,
            truck,
            is_driving: false,
        })
    }

    pub fn eye(&self) -> Vec3 {
        eye_over(self.at)
    }

    /// Describes what the player sees.
    pub fn draw_request(&self, look: Vec2) -> DrawRequest<'_> {
        let eye = if self.is_driving { self.eye() + Vec3::Y * 1.5 - aim(look) * 9.0 } else { self.eye() };
        let camera = Camera::looking(eye, eye + aim(look) * 12.0).with_fov_y_radians(1.1);
        DrawRequest::new(&self.destruction, &self.effects, camera)
            .with_terrain(self.ground, &self.scenery)
            .with_gpu_debris(self.gpu_debris.as_ref())
            .with_props(vec![self.truck.prop(&self.world)])
    }

    pub fn step(&mut self, controls: Controls) -> Result<(), Box<dyn Error>> {
        // The truck is not the server's, so it could break nothing there.
        self.is_driving ^= controls.boards && self.client.is_none();
        let heading = Quat::from_rotation_y(controls.look.x);
        let (eye, ahead) = (self.eye(), heading * Vec3::NEG_Z);
        if self.client.is_none() {
            let controls = Controls { charges: controls.charges && !self.is_driving, ..controls };
            attacks(self.at, controls).try_for_each(|damage| self.destruction.queue_by(damage, self.player))?;
        }
        self.destruction.set_viewers(&[eye]);
        self.truck.drive(&mut self.world, if self.is_driving { controls.walk } else { Vec2::ZERO });

        match &mut self.client {
            Some(client) => client.before_step(&mut self.world, &mut self.destruction)?,
            None => self.destruction.before_step(&mut self.world),
        }
        self.world.step();
        self.destruction.after_step(&mut self.world);
        if let Some(gpu_debris) = &mut self.gpu_debris {
            gpu_debris.step(&mut self.destruction, &mut self.world);
        }
        self.effects.step(&self.destruction);
        self.recorder.record(&self.destruction)?;

        for event in self.destruction.events() {
            self.score[0] += u32::from(matches!(event, Event::Collapsed { by, .. } if *by == Some(self.player)));
            self.score[1] += u32::from(matches!(event, Event::PartLost { by, .. } if *by == Some(self.player)));
        }
        if self.is_driving {
            // The player rides just over the roof, and so is on it on getting out.
            self.at = self.world.bodies[self.truck.body()].translation() + Vec3::Y * (HALF_HEIGHT + 1.0);
            return Ok(());
        }
        let walk = heading * Vec3::new(controls.walk.x, 0.0, -controls.walk.y).clamp_length_max(1.0) * WALK_SPEED;
        self.travel(if controls.charges { ahead * CHARGE_SPEED } else { walk }, controls.jumps);
        Ok(())
    }

    fn travel(&mut self, across: Vec3, jumps: bool) {
        let rise = if self.is_grounded { JUMP_SPEED * f32::from(jumps) } else { self.rise };
        self.rise = rise + self.world.gravity.y * STEP_SECS;
        let (capsule, from) = (Capsule::new_y(HALF_HEIGHT - RADIUS, RADIUS), Pose::from_translation(self.at));
        let wanted = across.with_y(self.rise) * STEP_SECS;
        let moved =
            self.controller.move_shape(STEP_SECS, &self.world.query_pipeline(), &capsule, &from, wanted, |_| {});
        self.at += moved.translation;
        self.is_grounded = moved.grounded && self.rise <= 0.0;
    }

    /// Closes the capture.
    pub fn finish(self) -> std::io::Result<()> {
        self.recorder.finish().map(drop)
    }
}
