//! Turns damage to chunks into commands for their bonds.

use super::seams;
use crate::data::archetype::Seam;
use crate::data::id::ChunkId;
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::commands::{FractureBatch, FractureCommand};

/// What a hit does to one chunk.
#[derive(Clone, Copy, Debug)]
pub struct ChunkDamage {
    pub chunk: ChunkId,
    /// The share of full health that it loses.
    pub damage: f32,
    /// The hit touches it directly.
    pub is_struck: bool,
    /// If it breaks, it also parts from the broken neighbours that no seam divides it from.
    pub crumbles: bool,
    /// It is a clump that goes on standing, and loses some of its voxels.
    pub is_carved: bool,
    /// If it breaks, this command destroys it.
    pub destruction: Option<FractureCommand>,
}

/// What a hit broke, which the striker pays for.
#[derive(Clone, Copy, Debug, Default)]
pub struct DamageResult {
    /// The energy that it took to break the chunks that were struck, in joules.
    pub joules: f32,
    /// The mass of all the chunks that broke, other than panes, in kg.
    pub mass: f32,
    /// The mass of the thickest pane, in kg/m². Only the shards in front of the striker are thrown.
    pub pane_mass_per_area: f32,
    /// Something that was struck broke, now or earlier in the step.
    pub gave_way: bool,
}

/// Whether this much damage breaks the chunk.
pub fn breaks(instance: &Instance, chunk: ChunkId, damage: f32) -> bool {
    damage >= instance.state.pieces.get(chunk.into()).map_or(1.0, |slot| slot.health) - 1e-6
}

/// Adds the commands for damage to chunks of an active building. The chunks are in order, and `holder` has them all.
pub fn fracture(
    instance: &Instance,
    holder: Holder,
    damaged: &[ChunkDamage],
    batch: &mut FractureBatch,
) -> DamageResult {
    let Instance { archetype, state, tuned, .. } = instance;
    let damaged = &*seams::spread_through_groups(instance, damaged);
    seams::open_seams(instance, holder, damaged, batch);
    let is_broken = |hit: &ChunkDamage| breaks(instance, hit.chunk, hit.damage);
    let mut result = DamageResult::default();
    for (index, own) in damaged.iter().enumerate() {
        let links = archetype.graph.links(own.chunk);
        for link in links.iter().filter(|link| archetype.bonds()[link.bond].seam != Seam::Fused) {
            let other = match damaged.binary_search_by_key(&link.other, |other| other.chunk) {
                // Each bond is damaged once, from its first chunk.
                Ok(other) if other < index => continue,
                found => found.ok().map(|other| &damaged[other]),
            };
            let damage = match other {
                Some(other) if is_broken(own) && is_broken(other) => {
                    let has_seam = archetype.bonds()[link.bond].seam != Seam::None;
                    if has_seam || own.crumbles || other.crumbles { 1.0 } else { 0.0 }
                }
                _ if is_broken(own) || other.is_some_and(is_broken) => 1.0,
                Some(other) => own.damage.max(other.damage),
                None => own.damage,
            };
            batch.push(FractureCommand::DamageBond { bond: link.bond, damage });
        }
        if !is_broken(own) {
            batch.push(FractureCommand::DamageChunk { chunk: own.chunk, damage: own.damage });
            continue;
        }
        batch.push(FractureCommand::KnockOut(own.chunk));
        batch.commands.extend(own.destruction);
        result.gave_way |= own.is_struck;

        // Several contacts of one step can strike the same chunk, which is paid for once.
        let is_held = state.chunk(own.chunk).anchored || links.iter().any(|link| state.holds(link.bond));
        if holder == Holder::Standing && !is_held {
            continue;
        }
        let baked = &archetype.chunks()[own.chunk];
        let material = &tuned.materials[baked.material];
        if own.is_struck {
            result.joules += material.break_energy();
        }
        if baked.is_pane() {
            result.pane_mass_per_area = result.pane_mass_per_area.max(material.density * baked.solid.hull.thickness());
        } else {
            result.mass += material.density * baked.solid.volume;
        }
    }
    result
}
