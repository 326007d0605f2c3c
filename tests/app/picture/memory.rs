use super::{Simulation, draw, picture, scene};
use topple_sim::math::Vec3;
use topple_sim::{Blast, Shot};

/// Every order of the small, the middling and the large sample, and each after itself.
const REBUILDS: [usize; 24] = [0, 1, 2, 0, 2, 1, 1, 0, 2, 1, 2, 0, 2, 0, 1, 2, 1, 0, 0, 0, 2, 2, 1, 1];
/// Buffers that are refilled every frame keep up to four times what they need.
const SLACK_BYTES: u64 = 2 << 20;

#[test]
fn graphics_memory_stays_level_over_rebuilds_in_mid_collapse() {
    let Some(mut picture) = picture() else { return };
    let scenes = ["five-walls", "house", "office"].map(scene);
    let mut first = [None; 3];
    for (rebuild, sample) in REBUILDS.into_iter().enumerate() {
        // A scale gives each rebuild archetypes of its own, as a bake would.
        let mut scene = scenes[sample].clone();
        scene.project.placed.iter_mut().for_each(|placement| placement.scale = 1.001);
        let mut simulation = Simulation::new(&scene);
        let building = simulation.runner.destruction().buildings().next().expect("a building");
        let at = building.pieces().next().expect("a chunk").centre();
        simulation.damage(Blast::new(at)).damage(Shot::new(at + Vec3::new(0.0, 1.5, 1.5), at + Vec3::Y * 1.5));
        for _ in 0..2 {
            draw(&mut picture, &simulation.step(2).request());
        }
        assert!(simulation.runner.destruction().counters().moving > 0 && picture.cost().particles > 0);

        let Some(report) = picture.renderer.gpu().device.generate_allocator_report() else {
            return assert!(std::env::var_os("CI").is_none(), "this backend does not report its memory");
        };
        let (blocks, bytes) = (report.allocations.len(), report.total_allocated_bytes);
        let (first_blocks, first_bytes) = *first[sample].get_or_insert((blocks, bytes));
        assert_eq!(blocks, first_blocks, "allocations after rebuild {rebuild}");
        assert!(
            bytes.abs_diff(first_bytes) <= SLACK_BYTES,
            "{bytes} bytes after rebuild {rebuild}, from {first_bytes}"
        );
    }
}
