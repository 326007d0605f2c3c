//! After warm-up, a step takes memory only for the reasons that [`Allocation`] lists.

use super::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use topple_sim::design::WhenFull;
use topple_sim::{Allocation, Blast, RunOptions, Runner, Scene, Shot};

thread_local! {
    /// While it counts: the allocations with no reason, and those with one.
    static COUNTS: Cell<Option<[u64; 2]>> = const { Cell::new(None) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to the system's allocator unchanged. The default `realloc` calls `alloc`.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(mut counts) = COUNTS.take() {
            counts[usize::from(Allocation::current().is_some())] += 1;
            COUNTS.set(Some(counts));
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn counted(total: &mut [u64; 2], work: impl FnOnce()) {
    COUNTS.set(Some(*total));
    work();
    *total = COUNTS.take().unwrap_or_default();
}

/// The allocations of Topple's two calls in each of two rounds. A round has other hits, on buildings stood up anew.
fn rounds(scene: &Scene, viewer: Option<Vec3>, seconds: f32, hits: impl Fn(f32) -> Vec<Damage>) -> [[u64; 2]; 2] {
    let mut options = RunOptions::default();
    options.monitor = false;
    let mut world = PhysicsWorld::new();
    let mut runner = Runner::new(&mut world, scene, &Default::default(), options).expect("the scene is valid");
    runner.destruction_mut().set_viewers(viewer.as_slice());
    [0.0, 1.0].map(|round| {
        runner.placed().to_vec().into_iter().for_each(|id| runner.destruction_mut().reset(&mut world, id));
        let (mut total, mut hits) = ([0; 2], hits(round).into_iter());
        for step in 0..runner.step_at(seconds) {
            if let Some(hit) = (step % 60 == 0).then(|| hits.next()).flatten() {
                runner.destruction_mut().queue(hit).expect("the damage is valid");
            }
            counted(&mut total, || runner.before_step(&mut world));
            world.step();
            counted(&mut total, || runner.after_step(&mut world));
        }
        assert!(runner.standing() < 0.7 && runner.destruction().counters().rubble() > 20);
        total
    })
}

#[track_caller]
fn assert_warms_up([cold, warm]: [[u64; 2]; 2]) {
    assert!(cold[0] > 0 && warm[1] > 0, "the allocator counts nothing");
    assert_eq!(warm[0], 0);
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
fn shots_blasts_and_a_storey_s_failure_allocate_nothing_once_warm() {
    assert_warms_up(rounds(&sample_scene("house"), None, 16.0, house_hits));
}

#[test]
fn nor_do_eviction_proxies_and_the_far_levels() {
    let mut scene = sample_scene("house");
    (scene.project.budgets.when_full, scene.project.budgets.bodies) = (WhenFull::Evict, 150);
    scene.project.lifecycle = lifecycle("preset: Walkable, proxy_seconds: 3");
    for distance in [10.0, 120.0, 400.0] {
        // A thread keeps its spare buffers, so each gets a new one to start cold on.
        let run = || rounds(&scene, Some(Vec3::Z * distance), 16.0, house_hits);
        assert_warms_up(std::thread::scope(|scope| scope.spawn(run).join()).unwrap());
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
