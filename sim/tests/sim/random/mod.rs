//! Random buildings under random attacks. Nothing may panic, break an invariant, hover, or go on moving.
//!
//! A seed that fails is shrunk and written to a file. Once its cause is mended, that file goes into `cases`.

mod buildings;
mod case;
pub mod dice;
mod generate;
mod hovering;
mod play;
mod shrink;

use crate::scenes::*;
use case::Case;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// Returns what went wrong with a seed, if anything did.
fn failure_of(seed: u64) -> Option<String> {
    let case = generate::case(seed);
    let failure = play::play(&case).err()?;
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{seed}.ron"));
    std::fs::write(&path, shrink::shrink(case, failure.kind).to_ron()).expect("the target folder takes a file");
    Some(format!("seed {seed}: {}. A smaller case is in {}", failure.message, path.display()))
}

fn assert_seeds_pass(seeds: Range<u64>) {
    let next = AtomicU64::new(seeds.start);
    let work = || -> Vec<String> {
        let own = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        own.take_while(|seed| seeds.contains(seed)).filter_map(failure_of).collect()
    };
    let failures: Vec<String> = std::thread::scope(|scope| {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("panics are caught")).collect()
    });
    assert!(failures.is_empty(), "{} of {seeds:?} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn a_few_random_runs_come_to_rest() {
    assert_seeds_pass(0..24);
}

#[test]
#[ignore = "it takes a quarter of an hour on one core"]
fn so_do_two_thousand() {
    let seeds = std::env::var("TOPPLE_SEEDS").unwrap_or_else(|_| "0..2000".into());
    let (first, end) = seeds.split_once("..").expect("TOPPLE_SEEDS is a range, such as 0..2000");
    assert_seeds_pass(first.parse().unwrap()..end.parse().unwrap());
}

#[test]
fn so_do_the_cases_that_once_failed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sim/random/cases");
    let paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let outcome = play::play(&Case::from_ron(&std::fs::read_to_string(&path).unwrap()));
        assert!(outcome.is_ok(), "{}: {outcome:?}", path.display());
    }
}

#[test]
fn a_failing_case_shrinks_to_its_cause() {
    let mut case = generate::case(3);
    case.changes.push((0.5, case::Change::Retune { property: "density".into(), factor: -1.0 }));
    let small = shrink::shrink(case, play::Kind::Refused);
    assert!(small.scenario.actions.is_empty() && small.changes.len() <= 1 && small.project.placed.len() <= 1);
    assert_eq!(Case::from_ron(&small.to_ron()), small);
}

#[test]
fn a_piece_in_the_air_is_found_to_hover_until_it_has_landed() {
    let mut yard =
        Yard::new(&building([whole([0.0, 0.0, 0.0], [1.0, 1.0, 1.0]), whole([2.0, 3.0, 0.0], [3.0, 4.0, 1.0])]));
    let count = |yard: &mut Yard| hovering::hovering(yard.destruction(), &yard.world).len();
    assert_eq!([count(yard.run(0.3)), count(yard.run(6.0))], [1, 0]);
}
