//! A small game that the tests play.

use bevy::asset::LoadState;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use topple_bevy::sim::{Blast, BuildingView, Damage, STEP_SECS};
use topple_bevy::{Building, Spawned, Topple, ToppleError, ToppleEvent, TopplePlugin, ToppleScene};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);

pub const HOUSE: &str = "house/house.topple";
/// It is 6 m wide, 4.2 m high and 0.3 m thick, and faces z.
pub const WALL: &str = "five-walls/brick.topple";

/// Returns the folder that has a folder for each exported sample.
pub fn samples() -> PathBuf {
    std::env::var_os("TOPPLE_SAMPLES").expect("run the tests with the `test` script, which exports the samples").into()
}

/// Returns an empty folder of the test's own.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// Returns the charges that bring the house down, if it stands at `origin`.
pub fn charges(origin: Vec3) -> [Blast; 3] {
    [-3.5, 0.0, 3.5].map(|x| Blast::new(origin + Vec3::new(x, 1.0, 2.8)))
}

/// All the messages so far.
#[derive(Resource, Default)]
pub struct Heard {
    pub events: Vec<ToppleEvent>,
    pub errors: Vec<ToppleError>,
    pub collisions: Vec<CollisionEvent>,
}

fn listen(
    mut heard: ResMut<Heard>,
    mut events: MessageReader<ToppleEvent>,
    mut errors: MessageReader<ToppleError>,
    mut collisions: MessageReader<CollisionEvent>,
) {
    heard.events.extend(events.read());
    heard.errors.extend(errors.read().cloned());
    heard.collisions.extend(collisions.read());
}

#[derive(Deref, DerefMut)]
pub struct Game(App);

impl Game {
    /// Makes a game with flat ground, in which each frame is one of the editor's steps.
    pub fn new() -> Self {
        Self::in_folder(&samples()).with_ground()
    }

    pub fn in_folder(assets: &Path) -> Self {
        Self::with(assets, |app| {
            app.add_plugins((RapierPhysicsPlugin::<NoUserData>::default(), TopplePlugin::default()));
        })
    }

    /// `add_plugins` adds rapier and Topple.
    pub fn with(assets: &Path, add_plugins: impl FnOnce(&mut App)) -> Self {
        // The samples never change, and a machine has only so many watchers.
        let watch_for_changes_override = Some(assets != samples());
        let assets = AssetPlugin { file_path: assets.display().to_string(), watch_for_changes_override, ..default() };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, assets))
            .insert_resource(TimestepMode::Fixed { dt: STEP_SECS, substeps: 1 })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP_SECS)))
            .init_resource::<Heard>()
            .add_systems(Last, listen);
        add_plugins(&mut app);
        app.add_systems(Startup, |mut all: Query<&mut RapierConfiguration>| {
            all.iter_mut().for_each(|configuration| configuration.into_inner().physics_pipeline_active = false);
        });
        app.finish();
        app.cleanup();
        app.update();
        Self(app)
    }

    pub fn with_ground(mut self) -> Self {
        self.add((Collider::cuboid(200.0, 10.0, 200.0), Transform::from_xyz(0.0, -10.0, 0.0)));
        self
    }

    pub fn add(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn load<A: Asset>(&self, path: &str) -> Handle<A> {
        self.world().resource::<AssetServer>().load(path.to_owned())
    }

    /// Returns once the building stands.
    pub fn stand(&mut self, path: &str, transform: Transform) -> Entity {
        let entity = self.add((Building::new(self.load(path)), transform));
        self.wait_for("the building", |game| game.world().get::<Spawned>(entity).is_some());
        entity
    }

    /// Returns once the scene's buildings stand.
    pub fn stand_scene(&mut self, path: &str) -> Entity {
        let entity = self.add(ToppleScene::new(self.load(path)));
        self.wait_for("the scene", |game| game.topple().buildings().next().is_some());
        entity
    }

    /// Returns why the asset cannot be loaded.
    pub fn load_error<A: Asset>(&mut self, handle: &Handle<A>) -> String {
        let error = |game: &Self| match game.world().resource::<AssetServer>().load_state(handle) {
            LoadState::Failed(error) => Some(error.to_string()),
            _ => None,
        };
        self.wait_for("the load to fail", |game| error(game).is_some());
        error(self).unwrap()
    }

    /// Runs frames with the physics paused, so that no outcome depends on how long files take to load.
    pub fn wait_for(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}: {:?}", self.heard().errors);
            std::thread::sleep(Duration::from_millis(5));
            self.update();
        }
    }

    /// Runs frames with the physics on. It is paused again afterwards.
    pub fn run_frames(&mut self, frames: usize) {
        self.configure(|configuration| configuration.physics_pipeline_active = true);
        (0..frames).for_each(|_| self.update());
        self.configure(|configuration| configuration.physics_pipeline_active = false);
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut RapierConfiguration)) {
        let world = self.world_mut();
        change(&mut world.query::<&mut RapierConfiguration>().single_mut(world).unwrap());
    }

    pub fn damage<D: Into<Damage>>(&mut self, all: impl IntoIterator<Item = D>) {
        for damage in all {
            self.world_mut().resource_mut::<Topple>().queue(damage).unwrap();
        }
    }

    pub fn once<Out: 'static, Marker>(&mut self, system: impl IntoSystem<(), Out, Marker>) -> Out {
        self.world_mut().run_system_once(system).unwrap()
    }

    pub fn topple(&self) -> &Topple {
        self.world().resource()
    }

    pub fn heard(&self) -> &Heard {
        self.world().resource()
    }

    pub fn building(&self, entity: Entity) -> BuildingView<'_> {
        self.topple().building(self.world().get::<Spawned>(entity).unwrap().id()).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.world().get::<Transform>(entity).unwrap().translation
    }

    /// Returns how many colliders and how many bodies rapier has.
    pub fn rapier_counts(&mut self) -> (usize, usize) {
        self.once(|context: Single<(&RapierContextColliders, &RapierRigidBodySet)>| {
            (context.0.colliders.len(), context.1.bodies.len())
        })
    }

    /// Returns what `bevy_rapier3d`'s own ray meets, and where.
    pub fn rapier_ray(&mut self, from: Vec3, direction: Vec3) -> Option<(Entity, Vec3)> {
        self.once(move |context: ReadRapierContext| {
            let (entity, distance) = context.single().unwrap().cast_ray(from, direction, 100.0, true, default())?;
            Some((entity, from + direction * distance))
        })
    }
}
