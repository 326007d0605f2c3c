//! After warm-up, a step takes memory only for the reasons that [`Allocation`] lists, and a steady step for none of its own.

use super::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use topple_sim::design::WhenFull;
use topple_sim::{Allocation, Blast, Event, RunOptions, Runner, Scene, Shot};

thread_local! {
    /// While it counts: the allocations with no reason, those for fracturing, and those with another reason.
    static COUNTS: Cell<Option<[u64; 3]>> = const { Cell::new(None) };
    /// The bytes that this thread has taken, less those that it has given back.
    static HELD: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count_allocation(bytes: isize) {
    if let Some(mut counts) = COUNTS.take() {
        let kind = Allocation::current().map_or(0, |reason| if reason == Allocation::Fracturing { 1 } else { 2 });
        counts[kind] += 1;
        COUNTS.set(Some(counts));
    }
    HELD.set(HELD.get() + bytes);
}

// SAFETY: every request goes to the system's allocator unchanged.
// The default methods would copy and clear by hand, and the soak would then read more memory than a game takes.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation(layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count_allocation(layout.size().cast_signed());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count_allocation(size.cast_signed() - layout.size().cast_signed());
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn counted(total: &mut [u64; 3], work: impl FnOnce()) {
    COUNTS.set(Some(*total));
    work();
    *total = COUNTS.take().unwrap_or_default();
}

#[derive(Debug, Default)]
struct Round {
    without_reason: u64,
    fracturing: u64,
    /// The steps in which debris moved and nothing broke, and those of them that claimed to be fracturing.
    steady_steps: u64,
    steady_fracturing: Vec<u64>,
}

/// Changes whenever a building is hit, cracked or split.
fn damage_so_far(runner: &Runner) -> Vec<(u64, f64, usize)> {
    let buildings = runner.destruction().buildings();
    buildings.map(|building| (building.revision(), building.total_energy(), building.islands().count())).collect()
}

/// The allocations of Topple's two calls in each of two rounds. A round has other hits, on buildings stood up anew.
fn rounds(scene: &Scene, viewer: Option<Vec3>, seconds: f32, hits: impl Fn(f32) -> Vec<Damage>) -> [Round; 2] {
    let mut options = RunOptions::default();
    options.monitor = false;
    let mut world = PhysicsWorld::new();
    let mut runner = Runner::new(&mut world, scene, &Default::default(), options).expect("the scene is valid");
    runner.destruction_mut().set_viewers(viewer.as_slice());
    [0.0, 1.0].map(|round| {
        runner.placed().to_vec().into_iter().for_each(|id| runner.destruction_mut().reset(&mut world, id));
        let (mut total, mut hits) = (Round::default(), hits(round).into_iter());
        for step in 0..runner.step_at(seconds) {
            let hit = if step % 60 == 0 { hits.next() } else { None };
            let (mut counts, before) = ([0; 3], damage_so_far(&runner));
            let islands = runner.destruction().buildings().flat_map(|building| building.islands());
            let has_split_to_do = { islands }.any(|island| island.awaits_split && island.body.is_some());
            if let Some(hit) = hit {
                runner.destruction_mut().queue(hit).expect("the damage is valid");
            }
            counted(&mut counts, || runner.before_step(&mut world));
            world.step();
            counted(&mut counts, || runner.after_step(&mut world));
            let destruction = runner.destruction();
            let is_fracture = |event: &Event| !matches!(event, Event::Debris { .. } | Event::Impact { .. });
            let is_steady = hit.is_none()
                && !has_split_to_do
                && before == damage_so_far(&runner)
                && !destruction.events().iter().any(is_fracture)
                && destruction.counters().waiting == 0;
            total.without_reason += counts[0];
            total.fracturing += counts[1];
            if is_steady && destruction.counters().moving + destruction.counters().dropping > 0 {
                total.steady_steps += 1;
                total.steady_fracturing.extend((counts[1] > 0).then_some(step));
            }
        }
        assert!(runner.standing() < 0.7 && runner.destruction().counters().rubble() > 20);
        total
    })
}

#[track_caller]
fn assert_warms_up([_, warm]: [Round; 2]) {
    assert!(warm.fracturing > 0, "the allocator counts nothing");
    assert!(warm.without_reason == 0 && warm.steady_steps > 10 && warm.steady_fracturing.is_empty(), "{warm:?}");
}

fn house_hits(round: f32) -> Vec<Damage> {
    let side = 1.0 - 2.0 * round;
    vec![
        Shot::new(at(side * 2.3, 1.6, 10.0), at(side * 2.3, 1.6, 0.0)).into(),
        topple_sim::Ray::new(at(side, 4.0, 10.0), at(side, 4.0, 0.0)).into(),
        Shot::new(at(side * 12.0, 1.6, 1.1), at(0.0, 1.6, 1.1)).into(),
        Blast::new(at(side * 3.8, 1.0, -2.0)).into(),
        Damage::Remove(region([-5.0, 0.5, side * 2.9 - 0.5], [5.0, 1.0, side * 2.9 + 0.5])),
    ]
}

#[test]
fn shots_blasts_and_a_storey_s_failure_allocate_only_for_their_reasons_once_warm() {
    assert_warms_up(rounds(&sample_scene("house"), None, 16.0, house_hits));
}

#[test]
fn nor_do_eviction_proxies_and_the_far_levels() {
    let mut scene = sample_scene("house");
    (scene.project.budgets.when_full, scene.project.budgets.bodies) = (WhenFull::Evict, 150);
    scene.project.lifecycle = lifecycle("preset: Walkable, proxy_seconds: 3");
    for distance in [10.0, 120.0, 400.0] {
        assert_warms_up(rounds(&scene, Some(Vec3::Z * distance), 16.0, house_hits));
    }
}

#[test]
fn nor_does_a_collapse_under_stress() {
    let wedge = |round: f32| {
        let [west, east] = if round == 0.0 { [-3.0, 8.0] } else { [-8.0, 3.0] };
        vec![Damage::Remove(region([west, 0.0, -8.0], [east, 3.1, 8.0]))]
    };
    assert_warms_up(rounds(&sample_scene("office"), None, 14.0, wedge));
}

#[test]
fn nor_does_the_carving_of_voxels() {
    let mut scene = sample_scene("town-block");
    scene.project.placed.truncate(1);
    let hits = |round: f32| {
        let charges = [at(-19.0 + round * 4.0, 4.0, 3.9), at(-20.9 + round * 7.8, 1.5, 0.0)];
        let blasts = charges.into_iter().map(|charge| Blast::new(charge).into());
        blasts.chain([Damage::Remove(region([-22.0, 0.3, -5.0], [-12.0, 1.5, 5.0]))]).collect()
    };
    assert_warms_up(rounds(&scene, None, 8.0, hits));
}

#[test]
fn a_damaged_building_gives_back_its_solver_s_memory_when_idle_and_still_falls() {
    let mut yard = Yard::playing(&sample_scene("office"), None);
    let bounds = yard.building().bounds();
    let high = yard.building().pieces().map(|piece| piece.centre()).max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    yard.damage(Damage::Remove(topple_sim::design::Region::Sphere { at: high, radius: 0.01 })).run(0.8);
    let held = HELD.get();
    yard.run(3.0);
    let freed = held - HELD.get();
    assert!(freed > 3_000_000, "{freed} bytes");

    let most_of_the_ground_storey = bounds.maxs.with_y(2.5).with_x(bounds.center().x + bounds.half_extents().x / 2.0);
    yard.damage(Damage::Remove(region(bounds.mins.into(), most_of_the_ground_storey.into()))).run(2.0);
    assert!(yard.count(|event| matches!(event, Event::Overloaded { .. })) > 0);
}
