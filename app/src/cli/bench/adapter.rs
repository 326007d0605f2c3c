//! The tables of the benchmarks that run on the graphics adapter.

use crate::analysis::profile::milliseconds;
use crate::bench::{drawing, gpu};
use crate::cli::output::Report;
use crate::cli::times;
use serde_json::{Value, json};
use topple_gpu::solver::Stage;

pub fn add_piles(report: &mut Report, adapter: &str, piles: &[gpu::Pile]) {
    let stages = Stage::ALL.map(|stage| format!("{stage:?}").to_lowercase());
    report.lines.push(format!("on {adapter}"));
    report.lines.push(format!(
        "{:16}{:>10}{:>10}{:>10}{:>10}{:>10}  {}",
        "median ms",
        "awake",
        "CPU",
        "asleep",
        "rapier",
        "pairs",
        stages.join(", ")
    ));
    let mut cases = Vec::new();
    for pile in piles {
        let [awake, cpu, asleep, rapier] = [pile.awake, pile.processor, pile.asleep, pile.rapier].map(milliseconds);
        let percents = pile.shares.map(|shares| shares.map(|share| format!("{:.0}%", share * 100.0)).join(", "));
        report.lines.push(format!(
            "{:16}{awake:10.2}{cpu:10.2}{asleep:10.2}{rapier:10.2}{:10}  {}",
            pile.name(),
            pile.pairs,
            percents.unwrap_or_default()
        ));
        cases.push(json!({
            "name": pile.name(),
            "pieces": pile.pieces,
            "pairs": pile.pairs,
            "ms": { "awake": awake, "cpu": cpu, "asleep": asleep, "rapier": rapier },
            "shares": pile.shares.map(|shares| stages.iter().cloned().zip(shares).collect::<Value>()),
        }));
    }
    report.lines.push(String::new());
    let mut reaches = Vec::new();
    for gpu::Aim { what, value, aim } in gpu::aims(piles) {
        report
            .lines
            .push(format!("{what:58}{value:>9.4}  aim {aim:<8.4} {}", if value <= aim { "reached" } else { "missed" }));
        reaches.push(json!({ "what": what, "ratio": value, "aim": aim, "reached": value <= aim }));
    }
    report.json["gpu"] = json!({ "adapter": adapter, "cases": cases, "reaches": reaches });
}

pub fn add_frames(report: &mut Report, adapter: &str, samples: &[drawing::Frames]) {
    report.lines.push(format!("at {} by {}, on {adapter}", drawing::SIZE.x, drawing::SIZE.y));
    let mut cases = Vec::new();
    for frames in samples {
        let drawing::Frames { sample, peak_draw_calls, peak_triangles, peak_gpu_pieces, .. } = frames;
        report.lines.push(format!("{sample:44}{:>10}{:>10}{:>10}", "median", "p99", "worst ms"));
        let mut case = json!({
            "name": sample,
            "peak_draw_calls": peak_draw_calls,
            "peak_triangles": peak_triangles,
            "peak_gpu_pieces": peak_gpu_pieces,
        });
        for (name, spread) in [("frame", frames.whole), ("picture_cpu", frames.picture), ("debris_cpu", frames.debris)]
        {
            report.lines.push(format!("  {:42}{}", name.replace("_cpu", ", CPU"), times::in_columns(&spread)));
            case["ms"][name] = times::to_json(&spread);
        }
        report.lines.push(format!(
            "  {peak_draw_calls} draw calls, {peak_triangles} triangles and {peak_gpu_pieces} GPU pieces at most"
        ));
        cases.push(case);
    }
    report.json["draw"] = json!({ "adapter": adapter, "cases": cases });
}
