//! Topple and `blast-stress-solver` on the same chunks, bonds, strengths and cuts, on one thread each.

mod collapse;
#[expect(dead_code, reason = "`topple bench` uses the rest")]
#[path = "../../../../app/src/bench/kit/mod.rs"]
mod kit;
mod model;
mod stress;

use kit::frame::{self, CubeFrame};
use kit::sample::{Failure, Run, Sample, interleave};
use std::time::Duration;

const ROUNDS: u32 = 3;

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn main() -> Result<(), Failure> {
    let is_wanted = |part: &str| {
        let mut parts = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).peekable();
        parts.peek().is_none() || parts.any(|wanted| wanted == part)
    };
    for (frame, is_cut) in [CubeFrame::SMALL, CubeFrame::LARGE].into_iter().flat_map(|frame| [(frame, false), (frame, true)]) {
        if is_wanted("stress") {
            compare_stress(frame, is_cut)?;
        }
    }
    if is_wanted("collapse") { compare_collapse() } else { Ok(()) }
}

fn compare_stress(frame: CubeFrame, is_cut: bool) -> Result<(), Failure> {
    let archetype = frame.bake()?;
    let cut = if is_cut { frame::two_columns(&archetype) } else { Vec::new() };
    let peer = stress::Peer::new(&archetype, &cut)?;
    let (iterations, error) = (peer.least_iterations()?, stress::own_error(&archetype, &cut)?);
    let solve = if is_cut { frame::solve_cut } else { frame::solve_cold };
    let mut runs: [Run; 2] = [Box::new(|_| solve(&archetype)), Box::new(|_| peer.time(iterations))];
    let samples = interleave(&mut runs, ROUNDS, drop)?;
    let [own, theirs] = [0, 1].map(|place| ms(samples[place].spread().worst));
    println!(
        "stress, {} chunks, {}: Topple {own:.1} ms ({:.2}% from its final answer); \
         peer {theirs:.1} ms (one call of {iterations} iterations); {:.1} times faster",
        archetype.chunks().len(),
        if is_cut { "two columns cut" } else { "cold" },
        error * 100.0,
        theirs / own,
    );
    Ok(())
}

fn compare_collapse() -> Result<(), Failure> {
    let archetype = CubeFrame::SMALL.bake()?;
    let (scene, scenario) = kit::collapse::of_frame(archetype.clone());
    let cut = frame::ground_columns(&archetype, |at| at.x > 1.0);
    let mut runs: [Run; 3] = [
        Box::new(|_| kit::yardstick::run()),
        Box::new(|is_first| kit::collapse::run(&scene, &scenario, is_first)),
        Box::new(|_| collapse::run(&archetype, &cut, scenario.seconds)),
    ];
    let samples = interleave(&mut runs, ROUNDS, drop)?;
    ["yardstick", "collapse, Topple", "collapse, peer"].into_iter().zip(&samples).for_each(print);
    let (own, theirs) = (samples[1].spread(), samples[2].spread());
    let [p99, worst] = [(own.p99, theirs.p99), (own.worst, theirs.worst)].map(|(a, b)| a.div_duration_f64(b));
    println!("collapse, Topple / peer: p99 {p99:.2}, worst {worst:.2}");
    Ok(())
}

fn print((name, sample): (&str, &Sample)) {
    let spread = sample.spread();
    print!("{name}: median {:.2} ms, p99 {:.2}, worst {:.2}", ms(spread.median), ms(spread.p99), ms(spread.worst));
    if let Some(outcome) = &sample.outcome {
        let ([before, after], kept, pieces) = (outcome.mean_heights, outcome.kept * 100.0, outcome.pieces);
        print!("; mean height {before:.1} to {after:.1} m, {kept:.0}% kept, in {pieces} pieces");
        print!("; {} bodies at most", outcome.peak_bodies);
        outcome.hash.inspect(|hash| print!("; {} violations; hash {hash}", outcome.violations));
    }
    println!();
}
