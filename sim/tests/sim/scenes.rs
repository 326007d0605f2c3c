//! The words that the tests are written in: parts, buildings, and a yard to knock them down in.

use std::path::Path;
use std::sync::Arc;
use topple_sim::design::{
    Building, Design, Layout, MaterialLibrary, Materials, Part, Physical, Project, Region, Scenario, Shape,
};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{
    Archetype, Bake, Blueprint, BuildingId, BuildingView, Damage, Destruction, Event, Name, Piece, PieceState,
    RunOptions, Runner, Scene, Shot,
};

pub const GRAVITY: f32 = 9.81;
/// A loose piece's collider is this much smaller on each side, in metres.
pub const CLEARANCE: f32 = 0.011;
pub const FIVE_WALLS: [&str; 5] = ["concrete", "stone", "brick", "wood", "glass"];

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} within {tolerance}");
}

pub fn at(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn region(min: [f32; 3], max: [f32; 3]) -> Region {
    Region::Box { min: min.into(), max: max.into() }
}

pub fn from_ron<T: Design>(text: &str) -> Result<T, Diagnostic> {
    T::from_source(&Source::from_bytes("test.ron", text.as_bytes())?)
}

pub fn physical(material: &str) -> Physical {
    MaterialLibrary::default().get(&material.into()).expect("a built-in material").physical
}

/// A box in its material's own layout, named for its material.
pub fn block(material: &str, min: [f32; 3], max: [f32; 3]) -> Part {
    Part::new(material, Shape::Box { min: min.into(), max: max.into() }, material)
}

/// A concrete box that is one chunk.
pub fn whole(min: [f32; 3], max: [f32; 3]) -> Part {
    block("concrete", min, max).with_layout(Layout::Whole)
}

/// A box of one-metre cubes.
pub fn cubes(material: &str, min: [f32; 3], max: [f32; 3]) -> Part {
    block(material, min, max).with_layout(Layout::Grid { cell: 1.0 })
}

pub fn building(parts: impl IntoIterator<Item = Part>) -> Building {
    let mut building = Building::default();
    building.parts.extend(parts);
    building
}

/// Half the width, the height and half the thickness of a material's wall.
pub fn wall_corner(material: &str) -> Vec3 {
    match material {
        "glass" => at(2.5, 3.2, 0.01),
        "steel" | "plaster" | "tile" => at(3.0, 4.2, 0.06),
        _ => at(3.0, 4.2, 0.15),
    }
}

/// A wall in the plane z = 0, centred on x = 0.
pub fn wall(material: &str) -> Building {
    let max = wall_corner(material);
    building([block(material, [-max.x, 0.0, -max.z], max.into())])
}

/// Storeys of one-metre cubes, 4 m apart: a 9 x 9 m slab on nine columns, at x and z = 0, 4 and 8.
pub fn frame(storeys: u8, material_of_column: impl Fn(usize) -> &'static str) -> Building {
    let mut parts = Vec::new();
    for floor in (0..storeys).map(|storey| f32::from(storey) * 4.0) {
        for column in 0..9 {
            let [x, z] = [column % 3, column / 3].map(|place| place as f32 * 4.0);
            parts.push(cubes(material_of_column(column), [x, floor, z], [x + 1.0, floor + 3.0, z + 1.0]));
        }
        parts.push(cubes("concrete", [0.0, floor + 3.0, 0.0], [9.0, floor + 4.0, 9.0]));
    }
    building(parts)
}

/// Takes the middle cube out of one of a [`frame`]'s ground columns.
pub fn cut_column(column: usize) -> Damage {
    let [x, z] = [column % 3, column / 3].map(|place| place as f32 * 4.0);
    Damage::Remove(region([x, 1.0, z], [x + 1.0, 2.0, z + 1.0]))
}

pub fn bake(building: &Building) -> Bake {
    topple_sim::bake(building, &MaterialLibrary::default(), &mut ()).expect("the design bakes")
}

pub fn baked(building: &Building) -> Arc<Archetype> {
    Arc::new(bake(building).archetype)
}

/// One of the sample projects, baked.
pub fn sample_scene(name: &str) -> Scene {
    fn read<T: Design>(path: impl AsRef<Path>) -> T {
        Source::read(path.as_ref()).and_then(|source| T::from_source(&source)).expect("a good sample")
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects").join(name);
    let files = |folder: &str| {
        let paths = std::fs::read_dir(root.join(folder)).expect(folder).map(|entry| entry.expect("an entry").path());
        paths.map(|path| (Name::from(path.file_stem().and_then(|stem| stem.to_str()).expect("a name")), path))
    };
    let path = root.join("materials.ron");
    let materials: Materials = if path.exists() { read(path) } else { Materials::default() };
    let library = materials.resolve().expect("good materials");
    let blueprint =
        |path| Blueprint::new(topple_sim::bake(&read(path), &library, &mut ()).expect("it bakes").archetype);
    let mut scene = Scene::default();
    scene.project = read(root.join("project.ron"));
    scene.buildings = files("buildings").map(|(name, path)| (name, blueprint(path))).collect();
    scene.scenarios = files("scenarios").map(|(name, path)| (name, read(path))).collect();
    scene
}

/// The reference cannonball, about to meet the point `face` square on, along -z.
pub fn point_blank(face: Vec3, speed: f32) -> Shot {
    let mut shot = Shot::new(face + Vec3::Z * 0.3, face);
    shot.speed = speed;
    shot
}

/// The share of a building's volume that has not come loose.
pub fn fixed(building: BuildingView) -> f64 {
    let standing = building.pieces().filter(|piece| piece.state == PieceState::Standing);
    standing.fold(0.0, |sum, piece| sum + f64::from(piece.solid.volume())) / building.archetype().volume()
}

/// Buildings on the ground. Every step checks that the monitor has found nothing.
pub struct Yard {
    pub world: PhysicsWorld,
    pub runner: Runner,
    /// All that have happened.
    pub events: Vec<Event>,
}

impl Yard {
    pub fn new(building: &Building) -> Self {
        Self::seeded(&baked(building), 0)
    }

    pub fn seeded(archetype: &Arc<Archetype>, seed: u64) -> Self {
        Self::with(archetype, seed, |_| {})
    }

    /// The project starts with one placement, at the origin.
    pub fn with(archetype: &Arc<Archetype>, seed: u64, change: impl FnOnce(&mut Project)) -> Self {
        let mut scene = Scene::of("building", Blueprint::new(archetype.clone()));
        change(&mut scene.project);
        Self::start(&scene, &Scenario::default(), seed, 60.0)
    }

    pub fn playing(scene: &Scene, scenario: Option<&str>) -> Self {
        Self::at_rate(scene, scenario, 60.0)
    }

    /// With these many steps in a second.
    pub fn at_rate(scene: &Scene, scenario: Option<&str>, rate: f32) -> Self {
        Self::start(scene, &scenario.map(|name| scene.scenarios[&name.into()].clone()).unwrap_or_default(), 0, rate)
    }

    pub fn start(scene: &Scene, scenario: &Scenario, seed: u64, rate: f32) -> Self {
        let mut options = RunOptions::default();
        options.seed = seed;
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = 1.0 / rate;
        let runner = Runner::new(&mut world, scene, scenario, options).expect("the scene is valid");
        Self { world, runner, events: Vec::new() }
    }

    pub fn destruction(&self) -> &Destruction {
        self.runner.destruction()
    }

    /// The first building's.
    pub fn id(&self) -> BuildingId {
        self.runner.placed()[0]
    }

    /// The first building.
    pub fn building(&self) -> BuildingView<'_> {
        self.destruction().building(self.id()).expect("the building is there")
    }

    pub fn fixed(&self) -> f64 {
        fixed(self.building())
    }

    pub fn pieces(&self, state: PieceState) -> impl Iterator<Item = Piece<'_>> {
        self.building().pieces().filter(move |piece| piece.state == state)
    }

    /// The chunk whose centre was nearest this point of the design.
    pub fn chunk_at(&self, point: Vec3) -> Piece<'_> {
        let chunks = self.building().pieces().take(self.building().archetype().chunks().len());
        let distance = |piece: &Piece| piece.solid.centre().distance(point);
        chunks.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a building has chunks")
    }

    /// Of the newest projectile.
    pub fn ball_velocity(&self) -> Vec3 {
        self.destruction().projectiles().last().expect("a ball was fired").velocity
    }

    pub fn count(&self, is_wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_wanted(event)).count()
    }

    /// Queues damage for the next step.
    pub fn damage(&mut self, damage: impl Into<Damage>) -> &mut Self {
        self.runner.destruction_mut().queue(damage).expect("the damage is valid");
        self
    }

    pub fn view_from(&mut self, viewer: Vec3) -> &mut Self {
        self.runner.destruction_mut().set_viewers(&[viewer]);
        self
    }

    /// One step, with a look between Topple's pushes and rapier's answer to them.
    #[track_caller]
    pub fn step_watching<T>(&mut self, look: impl FnOnce(&Self) -> T) -> T {
        self.runner.before_step(&mut self.world);
        let seen = look(self);
        self.world.step();
        self.runner.after_step(&mut self.world);
        let destruction = self.runner.destruction();
        self.events.extend(destruction.events());
        assert_eq!(destruction.violations(), [], "with seed {}", destruction.settings().seed);
        seen
    }

    #[track_caller]
    pub fn step(&mut self) -> &mut Self {
        self.step_watching(|_| ());
        self
    }

    #[track_caller]
    pub fn run(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..self.runner.step_at(seconds) {
            self.step();
        }
        self
    }
}

/// Everything about the pieces that a picture shows. Cosmetic debris is recorded as flights, so its poses are the same
/// only to within rounding.
#[derive(Clone, Debug)]
pub struct Look(String, Vec<topple_sim::math::Pose>);

impl Look {
    pub fn of(destruction: &topple_sim::Destruction) -> Self {
        let pieces = || destruction.buildings().flat_map(|building| building.pieces());
        let exact = |piece: topple_sim::Piece| {
            (piece.state, (!piece.is_cosmetic()).then_some(piece.pose), piece.solid.centre(), piece.debris, piece.pool)
        };
        let balls: Vec<_> = destruction.projectiles().map(|ball| ball.pose).collect();
        let standing: Vec<_> = destruction.buildings().map(|building| (building.standing() * 1e5).round()).collect();
        let text = format!(
            "{:?} {balls:?} {standing:?} {:?}",
            pieces().map(exact).collect::<Vec<_>>(),
            destruction.counters()
        );
        let cosmetic = pieces().filter(topple_sim::Piece::is_cosmetic);
        Self(text, cosmetic.map(|piece| piece.pose.prepend_translation(piece.solid.centre())).collect())
    }
}

impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.1.iter().zip(&other.1);
        self.0 == other.0
            && pairs.all(|(a, b)| {
                a.translation.distance(b.translation) < 2e-4 && a.rotation.dot(b.rotation).abs() > 0.999_99
            })
    }
}
