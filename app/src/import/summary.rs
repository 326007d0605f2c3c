//! A model's repairs, in an artist's words.

use topple_sim::mesh::{Mend, ModelReport, Repair};

pub struct RepairLine<'a> {
    pub mend: Mend,
    /// The kind of repair in one word, for scripts.
    pub key: &'static str,
    pub text: String,
    pub repairs: Vec<&'a Repair>,
}

/// Returns one line for each kind of repair that was made.
pub fn repair_lines(report: &ModelReport) -> Vec<RepairLine<'_>> {
    let kinds = [
        (Mend::Welded, "welded", ["object had gaps welded", "objects had gaps welded"]),
        (Mend::Flipped, "flipped", ["surface turned outward", "surfaces turned outward"]),
        (Mend::Capped, "capped", ["hole capped", "holes capped"]),
        (Mend::Thickened, "thickened", ["sheet given a thickness", "sheets given a thickness"]),
        (Mend::Overlap, "overlap", ["overlap counted once", "overlaps counted once"]),
        (Mend::Trim, "trim", ["bit of trim riding on a chunk", "bits of trim riding on chunks"]),
    ];
    let line = |(mend, key, words): (Mend, &'static str, [&str; 2])| {
        let repairs: Vec<&Repair> = report.repairs.iter().filter(|repair| repair.mend == mend).collect();
        let text = format!("{} {}", repairs.len(), words[usize::from(repairs.len() > 1)]);
        (!repairs.is_empty()).then_some(RepairLine { mend, key, text, repairs })
    };
    kinds.into_iter().filter_map(line).collect()
}
