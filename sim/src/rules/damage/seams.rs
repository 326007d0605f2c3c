//! What a hit does to chunks that a designer has kept together, and to seams that one has drawn.

use super::chunks::{ChunkDamage, breaks};
use crate::data::archetype::{Link, Seam};
use crate::data::id::ChunkId;
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::commands::{FractureBatch, FractureCommand};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// A seam opens once a chunk on it takes this share of full health.
const OPENING_DAMAGE: f32 = 0.1;

/// Returns a chunk's bonds of one kind that still hold.
fn holding(instance: &Instance, chunk: ChunkId, seam: Seam) -> impl Iterator<Item = &Link> {
    let links = instance.archetype.graph.links(chunk).iter();
    links.filter(move |link| instance.archetype.bonds()[link.bond].seam == seam && instance.state.holds(link.bond))
}

/// Returns whether a chunk is one of several that are kept together. A pane shatters all the same.
pub fn is_kept_whole(instance: &Instance, chunk: ChunkId) -> bool {
    holding(instance, chunk, Seam::Fused).next().is_some() && !instance.archetype.chunks()[chunk].is_pane()
}

/// Returns the damage with all of each fused group broken wherever one of its chunks is, and none of them shattered.
pub fn spread_through_groups<'a>(instance: &Instance, damaged: &'a [ChunkDamage]) -> Cow<'a, [ChunkDamage]> {
    let breaks_group =
        |hit: &&ChunkDamage| breaks(instance, hit.chunk, hit.damage) && is_kept_whole(instance, hit.chunk);
    let mut open: Vec<ChunkId> = damaged.iter().filter(breaks_group).map(|hit| hit.chunk).collect();
    if open.is_empty() {
        return Cow::Borrowed(damaged);
    }
    let (mut all, mut seen): (BTreeMap<_, _>, BTreeSet<_>) =
        (damaged.iter().map(|hit| (hit.chunk, *hit)).collect(), BTreeSet::new());
    while let Some(chunk) = open.pop() {
        if !seen.insert(chunk) {
            continue;
        }
        let untouched =
            ChunkDamage { chunk, damage: 1.0, is_struck: false, crumbles: true, is_carved: false, destruction: None };
        let hit = all.entry(chunk).or_insert(untouched);
        (hit.damage, hit.crumbles) = (1.0, true);
        hit.destruction
            .take_if(|command| matches!(command, FractureCommand::Shatter { .. }) && is_kept_whole(instance, chunk));
        open.extend(holding(instance, chunk, Seam::Fused).map(|link| link.other));
    }
    all.into_values().collect()
}

/// Breaks all of each drawn seam that the damage reaches.
pub fn open_seams(instance: &Instance, holder: Holder, damaged: &[ChunkDamage], batch: &mut FractureBatch) {
    let is_on_seam =
        |&chunk: &ChunkId| instance.holder(chunk) == holder && holding(instance, chunk, Seam::Drawn).next().is_some();
    let hits = damaged.iter().filter(|hit| hit.damage >= OPENING_DAMAGE);
    let (mut open, mut seen): (Vec<ChunkId>, _) =
        (hits.map(|hit| hit.chunk).filter(is_on_seam).collect(), BTreeSet::new());
    while let Some(chunk) = open.pop() {
        if seen.insert(chunk) {
            batch
                .commands
                .extend(holding(instance, chunk, Seam::Drawn).map(|link| FractureCommand::break_bond(link.bond)));
            open.extend(instance.archetype.graph.links(chunk).iter().map(|link| link.other).filter(is_on_seam));
        }
    }
}
