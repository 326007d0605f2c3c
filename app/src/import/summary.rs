//! A model's repairs, in an artist's words.

use topple_sim::mesh::{ModelReport, Repair, RepairKind};

pub struct RepairLine<'a> {
    pub kind: RepairKind,
    /// The kind of repair in one word, for scripts.
    pub key: &'static str,
    pub text: String,
    pub repairs: Vec<&'a Repair>,
}

/// Returns one line for each kind of repair that was made.
pub fn repair_lines(report: &ModelReport) -> Vec<RepairLine<'_>> {
    let kinds = [
        (RepairKind::Welded, "welded", ["object had gaps welded", "objects had gaps welded"]),
        (RepairKind::Flipped, "flipped", ["surface turned outward", "surfaces turned outward"]),
        (RepairKind::Capped, "capped", ["hole capped", "holes capped"]),
        (RepairKind::Thickened, "thickened", ["sheet given a thickness", "sheets given a thickness"]),
        (RepairKind::Overlap, "overlap", ["overlap counted once", "overlaps counted once"]),
        (RepairKind::Trim, "trim", ["bit of trim riding on a chunk", "bits of trim riding on chunks"]),
        (
            RepairKind::Mismatch,
            "mismatch",
            ["place where chunks leave the surface", "places where chunks leave the surface"],
        ),
    ];
    let line = |(kind, key, words): (RepairKind, &'static str, [&str; 2])| {
        let repairs: Vec<&Repair> = report.repairs.iter().filter(|repair| repair.kind == kind).collect();
        let text = format!("{} {}", repairs.len(), words[usize::from(repairs.len() > 1)]);
        (!repairs.is_empty()).then_some(RepairLine { kind, key, text, repairs })
    };
    kinds.into_iter().filter_map(line).collect()
}

/// Tells whether the model is somewhere as thick as a room, and so is probably a house that was modelled as a block.
pub fn is_solid_block(report: &ModelReport) -> bool {
    report.thickest >= 2.0 && report.pieces == 0
}
