//! Piles of boxes and of hulls in the GPU's solver, beside rapier on the same piles.

use super::kit::sample::{Failure, timed};
use super::kit::yardstick::scatter;
use std::time::{Duration, Instant};
use topple_gpu::solver::{BodyDef, Convex, ObstacleDef, Slot, Solver, Stage, StepDef};
use topple_render::Gpu;
use topple_sim::capture::Spread;
use topple_sim::math::{Aabb, Quat, Vec3};
use topple_sim::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

/// Two pairs of the sizes are ten times apart.
const SIZES: [u32; 6] = [1000, 1600, 6400, 16_000, 50_000, 64_000];
const LAYERS: u32 = 8;
const HALF: Vec3 = Vec3::splat(0.125);
const MASS: f32 = 30.0;
const FRICTION: f32 = 0.6;
const SPACING: Vec3 = Vec3::new(0.3, 0.28, 0.3);
const GROUND: Vec3 = Vec3::new(100.0, 1.0, 100.0);
/// The layers have all landed after the first of these many steps, and no piece has slept before the second.
const FALLING_STEPS: u32 = 12;
const STEPS: u32 = 20;
const WARM_UP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Boxes,
    Hulls,
}

/// The median times of a step of one pile.
pub struct Pile {
    pub shape: Shape,
    pub pieces: u32,
    /// The pairs that the last step tested.
    pub pairs: u32,
    /// From the call to the end of the device's work, and the call alone.
    pub awake: Duration,
    pub processor: Duration,
    /// The share of each [`Stage`], if the device has timestamps.
    pub shares: Option<[f64; Stage::ALL.len()]>,
    /// The same pile asleep, with one piece that falls elsewhere. With none, no step is run.
    pub asleep: Duration,
    pub rapier: Duration,
}

pub struct Aim {
    pub what: String,
    pub value: f64,
    pub aim: f64,
}

impl Pile {
    pub fn name(&self) -> String {
        format!("{} {:?}", self.pieces, self.shape).to_lowercase()
    }
}

/// Returns the corners of a box with two of its corners cut off, and the rest pulled in at random: twelve in all.
fn corners(index: u32) -> Vec<Vec3> {
    let cube = Aabb::from_half_extents(Vec3::ZERO, HALF).vertices();
    let cut = [cube[0], cube[6]].into_iter().flat_map(|corner| Vec3::AXES.map(|axis| corner * (1.0 - axis)));
    let all = cube.into_iter().filter(|corner| ![cube[0], cube[6]].contains(corner)).chain(cut);
    all.zip(index * 12..).map(|(corner, seed)| corner * (0.95 + 0.1 * scatter(seed))).collect()
}

/// Returns each piece's place and turn. Every other layer is shifted by half a piece, so that each lands on four.
fn places(pieces: u32) -> impl Iterator<Item = (u32, Vec3, Quat)> {
    let side = (pieces as f32 / LAYERS as f32).sqrt().ceil() as u32;
    (0..pieces).map(move |index| {
        let layer = index / (side * side);
        let cell = Vec3::new((index % side) as f32, layer as f32, (index / side % side) as f32);
        let shift = Vec3::new(1.0, 0.0, 1.0) * ((layer % 2) as f32 - side as f32) / 2.0;
        (index, (cell + shift + Vec3::Y * 0.5) * SPACING, Quat::from_scaled_axis(scatter(index) * 0.12))
    })
}

fn median(times: impl Iterator<Item = Duration>) -> Duration {
    times.collect::<Spread>().median
}

fn in_rapier(shape: Shape, pieces: u32) -> Result<Duration, Failure> {
    let mut world = PhysicsWorld::new();
    let ground = ColliderBuilder::cuboid(GROUND.x, GROUND.y, GROUND.z).translation(Vec3::NEG_Y * GROUND.y);
    world.insert_collider(ground.friction(FRICTION), None);
    for (index, at, turn) in places(pieces) {
        let collider = match shape {
            Shape::Boxes => ColliderBuilder::cuboid(HALF.x, HALF.y, HALF.z),
            Shape::Hulls => ColliderBuilder::convex_hull(&corners(index)).ok_or("a hull is flat")?,
        };
        let body = RigidBodyBuilder::dynamic().translation(at).rotation(turn.to_scaled_axis());
        world.insert(body, collider.mass(MASS).friction(FRICTION));
    }
    let times: Vec<Duration> = (0..STEPS).map(|_| timed(|| world.step()).1).collect();
    Ok(median(times.into_iter().skip(FALLING_STEPS as usize)))
}

/// Takes steps, and returns the median times of those after the fall: the whole, and the processor's.
fn time_steps(gpu: &Gpu, solver: &mut Solver) -> Result<[Duration; 2], Failure> {
    let mut times = Vec::new();
    for _ in 0..STEPS {
        let ((), call) = timed(|| solver.step(&StepDef { reads_back: false, ..StepDef::default() }));
        let (polled, wait) = timed(|| gpu.device.poll(wgpu::PollType::wait_indefinitely()));
        polled?;
        times.push([call + wait, call]);
    }
    solver.wait()?;
    Ok([0, 1].map(|which| median(times[FALLING_STEPS as usize..].iter().map(|both| both[which]))))
}

fn measure_pile(
    gpu: &Gpu,
    solver: &mut Solver,
    (shape, pieces): (Shape, u32),
    rapier: Duration,
) -> Result<Pile, Failure> {
    let body = |(index, at, rotation)| {
        let mut def = BodyDef { friction: FRICTION, ..BodyDef::cuboid(HALF, MASS, at) };
        def.state.rotation = rotation;
        if shape == Shape::Hulls {
            def.shape = Convex::hull(&corners(index), 16);
        }
        def
    };
    let mut defs: Vec<BodyDef> = places(pieces).map(body).collect();
    let add_all = |solver: &mut Solver, defs: &[BodyDef]| -> Vec<Slot> {
        defs.iter().filter_map(|def| solver.add(def)).collect()
    };
    let slots = add_all(solver, &defs);
    let [awake, processor] = time_steps(gpu, solver)?;
    let results = solver.results();
    if results.awake != pieces || results.overflows > 0 {
        return Err(
            format!("{} of {pieces} pieces were awake, with {} overflows", results.awake, results.overflows).into()
        );
    }
    let shares =
        results.stage_times.zip(results.time()).map(|(times, all)| times.map(|time| time.div_duration_f64(all)));
    let pairs = results.pairs;

    for (def, &slot) in defs.iter_mut().zip(&slots) {
        let state = results.body(slot).ok_or("a piece is lost")?;
        def.state = topple_gpu::solver::BodyState { linear: Vec3::ZERO, angular: Vec3::ZERO, is_asleep: true, ..state };
    }
    defs.push(BodyDef::cuboid(HALF, MASS, Vec3::Y * 100.0));
    slots.into_iter().for_each(|slot| solver.remove(slot));
    let slots = add_all(solver, &defs);
    let [asleep, _] = time_steps(gpu, solver)?;
    slots.into_iter().for_each(|slot| solver.remove(slot));
    solver.step(&StepDef::default());
    solver.wait()?;
    Ok(Pile { shape, pieces, pairs, awake, processor, shares, asleep, rapier })
}

/// Returns the adapter's name, and the times of each pile of up to `most` pieces. `starting` is called before each.
pub fn measure(most: u32, starting: impl Fn(Shape, u32)) -> Result<(String, Vec<Pile>), Failure> {
    let gpu = Gpu::headless()?;
    let (faults, sizes) = (gpu.watch(), SIZES.into_iter().filter(|&size| size <= most));
    let mut solver = Solver::new(&gpu.device, &gpu.queue, sizes.clone().max().unwrap_or(0) + 1)?;
    let ground = ObstacleDef::new(Convex::cuboid(GROUND), Vec3::NEG_Y * GROUND.y);
    solver.add_obstacle(&ObstacleDef { friction: FRICTION, ..ground });
    let cases = [Shape::Boxes, Shape::Hulls].into_iter().flat_map(|shape| sizes.clone().map(move |size| (shape, size)));
    let cases = cases.inspect(|&(shape, pieces)| starting(shape, pieces));
    // A card that has been idle runs several times slower. So it does not wait for rapier between piles, and is warmed up.
    let rapier = cases.clone().map(|(shape, pieces)| in_rapier(shape, pieces)).collect::<Result<Vec<_>, _>>()?;
    let (started, largest) = (Instant::now(), sizes.clone().max().unwrap_or(0));
    while !gpu.is_software() && started.elapsed() < WARM_UP {
        measure_pile(&gpu, &mut solver, (Shape::Boxes, largest), Duration::ZERO)?;
    }
    let mut piles = Vec::new();
    for (case, rapier) in cases.zip(rapier) {
        piles.push(measure_pile(&gpu, &mut solver, case, rapier)?);
        faults.check()?;
    }
    Ok((gpu.device.adapter_info().name, piles))
}

/// The aims in milliseconds are for a graphics card, and the ratios for any adapter.
pub fn aims(piles: &[Pile]) -> Vec<Aim> {
    let mut aims = Vec::new();
    for pile in piles {
        let mut add = |what: &str, value, aim| aims.push(Aim { what: format!("{}: {what}", pile.name()), value, aim });
        if let Some(aim) = [(16_000, 4.0), (50_000, 12.0)].into_iter().find(|own| own.0 == pile.pieces).map(|own| own.1)
        {
            add("ms", pile.awake.as_secs_f64() * 1e3, aim);
            add("ms of the CPU", pile.processor.as_secs_f64() * 1e3, 0.3);
            add("asleep / awake", pile.asleep.div_duration_f64(pile.awake), 0.1);
        }
        if let Some(small) = piles.iter().find(|small| (small.shape, small.pieces * 10) == (pile.shape, pile.pieces)) {
            add("time / that of a tenth", pile.awake.div_duration_f64(small.awake), 12.0);
        }
    }
    aims
}
