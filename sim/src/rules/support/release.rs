//! How what a rule has given up comes loose: in small groups of chunks, so that it does not fall as one lump.

use super::{bundles, islands};
use crate::data::archetype::{Archetype, Seam};
use crate::data::id::ChunkId;
use crate::rules::building::Instance;
use crate::rules::building::state::{Holder, State};
use crate::rules::building::support_state::Release;
use crate::rules::commands::{FractureBatch, FractureCommand};

/// Which third of its storey's height a chunk is in. A taller group could prop the storey up again.
fn tier(archetype: &Archetype, chunk: ChunkId) -> Option<i32> {
    let chunk = &archetype.chunks()[chunk];
    let storey = &archetype.storeys()[chunk.storey?];
    Some(((chunk.solid.centre.y - storey.floor) / (storey.ceiling - storey.floor) * 3.0) as i32)
}

/// Splits `chunks` along their seams and tiers, then joins the smallest groups until there are `most` or fewer.
pub fn groups(archetype: &Archetype, state: &mut State, chunks: &[ChunkId], most: usize) -> Vec<Vec<ChunkId>> {
    let mut sorted: Vec<ChunkId> = chunks.to_vec();
    sorted.sort_unstable();

    let mut seen = std::mem::take(&mut state.support.scratch);
    seen.clear();
    let groups = islands::flood(archetype, &mut seen, sorted.iter().copied(), |link| {
        let bond = &archetype.bonds()[link.bond];
        let [first, second] = bond.chunks.map(|chunk| tier(archetype, chunk));
        state.holds(link.bond)
            && (bond.seam == Seam::Fused || (bond.seam == Seam::None && first == second))
            && sorted.binary_search(&link.other).is_ok()
    });
    state.support.scratch = seen;

    let groups = bundles::join_smallest(archetype, groups, most, |link| state.holds(link.bond));
    groups.into_iter().map(|(chunks, _)| chunks).collect()
}

/// Breaks the bonds between some chunks, which are in order, and everything else.
pub fn cut_loose(instance: &Instance, chunks: &[ChunkId], batch: &mut FractureBatch) {
    for &chunk in chunks.iter().filter(|&&chunk| !instance.is_protected(chunk)) {
        batch.push(FractureCommand::Loosen(chunk));
        let links = instance.archetype.graph.links(chunk).iter();
        let outward = links.filter(|link| chunks.binary_search(&link.other).is_err());
        batch.commands.extend(outward.map(|link| FractureCommand::break_bond(link.bond)));
    }
}

/// Lets go of chunks whose turn has come.
pub fn let_go(instance: &Instance, release: &Release, chunks: &[ChunkId], batch: &mut FractureBatch) {
    batch.push(FractureCommand::Resume(release.cause));
    cut_loose(instance, chunks, batch);
    let Some(storey) = release.storey.map(|storey| &instance.archetype.storeys()[storey]) else { return };
    for &chunk in chunks {
        // Panes burst, and so does a chunk that is tall enough to prop the storey up by itself.
        let baked = &instance.archetype.chunks()[chunk];
        if baked.is_pane() || baked.solid.hull.bounds().extents().y > (storey.ceiling - storey.floor) * 0.6 {
            batch.push(FractureCommand::Shatter { chunk, at: baked.solid.centre });
        }
    }
}

/// Breaks all that a holder has along its coarse seams, except what is anchored or unbreakable.
pub fn crumble(instance: &Instance, holder: Holder, batch: &mut FractureBatch) {
    let Instance { archetype, state, .. } = instance;
    let stays = |chunk: ChunkId| state.chunk(chunk).anchored || instance.material(chunk).is_unbreakable();
    for (id, chunk) in archetype.chunks().entries() {
        if state.chunk(id).holder != holder || stays(id) {
            continue;
        }
        if chunk.is_pane() {
            batch.push(FractureCommand::Crumble(id));
        }
        for link in archetype.graph.links(id) {
            if state.holds(link.bond) && (archetype.bonds()[link.bond].seam >= Seam::Coarse || stays(link.other)) {
                batch.push(FractureCommand::break_bond(link.bond));
            }
        }
    }
}
