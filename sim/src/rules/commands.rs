//! The vocabulary in which the rules say what breaks. Commands are plain data, in the intact building's space.

use crate::data::geometry::Solid;
use crate::data::id::{BondId, ChunkId};
use crate::data::math::Vec3;
use crate::rules::building::Instance;
use crate::rules::building::causes::{CauseId, Reason};
use crate::rules::building::state::Holder;

/// What is left to a chunk that was knocked out whole, as a share of full health.
const HEALTH_WHEN_LOOSE: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FractureCommand {
    /// The commands that follow have this reason. It is recorded only if they break something.
    SetCause { reason: Reason, parent: Option<CauseId> },
    /// The commands that follow have a cause that was recorded earlier.
    Resume(CauseId),
    /// Takes a share of full health from a bond. A share of 1 always breaks it.
    DamageBond { bond: BondId, damage: f32 },
    /// Breaks a bond that holds, and leaves it as a hinge.
    YieldBond(BondId),
    /// Takes a leaf off its hinge, which damage to the bond would only unlatch.
    Unhinge(BondId),
    /// Takes a share of full health from a chunk that stays where it is.
    DamageChunk { chunk: ChunkId, damage: f32 },
    /// Frees a chunk from its anchor, and has its path to another checked.
    Loosen(ChunkId),
    /// Loosens a chunk, and leaves it cracked.
    KnockOut(ChunkId),
    /// Breaks a chunk into fragments about a point, if it has any and there are bodies for them.
    Shatter { chunk: ChunkId, at: Vec3 },
    /// Makes cosmetic debris of a chunk.
    Crumble(ChunkId),
    /// Turns a chunk to dust.
    Pulverize(ChunkId),
}

impl FractureCommand {
    pub fn break_bond(bond: BondId) -> Self {
        Self::DamageBond { bond, damage: 1.0 }
    }

    /// The chunk that the command shatters, crumbles or pulverizes.
    pub fn destroyed_chunk(&self) -> Option<ChunkId> {
        match *self {
            Self::Shatter { chunk, .. } | Self::Crumble(chunk) | Self::Pulverize(chunk) => Some(chunk),
            _ => None,
        }
    }
}

/// The space that damage must leave empty. Whatever shatters into it gets no body.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Clearance {
    #[default]
    None,
    /// The core of a blast takes the pieces whose centres are inside it, and turns them to dust.
    Core { centre: Vec3, radius: f32 },
    /// Each sphere is a centre and a radius, and takes the pieces whose centres are inside it.
    Spheres(Vec<(Vec3, f32)>),
    /// The capsule takes the pieces that it touches.
    Capsule { from: Vec3, to: Vec3, radius: f32 },
}

impl Clearance {
    pub fn pulverizes(&self, solid: &Solid) -> bool {
        matches!(self, Self::Core { .. }) && self.takes(solid)
    }

    pub fn takes(&self, solid: &Solid) -> bool {
        match self {
            Self::None => false,
            &Self::Core { centre, radius } => solid.centre.distance(centre) < radius,
            Self::Spheres(spheres) => spheres.iter().any(|&(centre, radius)| solid.centre.distance(centre) < radius),
            &Self::Capsule { from, to, radius } => solid.distance_to_segment(from, to) < radius,
        }
    }
}

/// The commands for one group of pieces, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FractureBatch {
    pub commands: Vec<FractureCommand>,
    pub clearance: Clearance,
}

impl FractureBatch {
    pub fn blaming(reason: Reason, parent: Option<CauseId>) -> Self {
        Self { commands: vec![FractureCommand::SetCause { reason, parent }], clearance: Clearance::None }
    }

    pub fn push(&mut self, command: FractureCommand) {
        self.commands.push(command);
    }

    /// Carries out the commands that change only the support graph of an active building.
    ///
    /// Those that destroy chunks stay in the batch, because fragments need bodies, which only the runtime has.
    pub fn apply_to_graph(&mut self, instance: &mut Instance, step: u64) {
        let Instance { archetype, state, .. } = instance;
        for &command in &self.commands {
            match command {
                FractureCommand::SetCause { reason, parent } => state.causes.blame(step, reason, parent),
                FractureCommand::Resume(cause) => state.causes.resume(cause),
                FractureCommand::DamageBond { bond, damage } => state.weaken(archetype, bond, damage),
                FractureCommand::YieldBond(bond) => state.give_way(archetype, bond),
                FractureCommand::Unhinge(bond) => state.unhinge(archetype, bond),
                FractureCommand::DamageChunk { chunk, damage } => state.chunk_mut(chunk).health -= damage,
                FractureCommand::Loosen(chunk) => state.unanchor(chunk),
                FractureCommand::KnockOut(chunk) => {
                    state.unanchor(chunk);
                    state.chunk_mut(chunk).health = HEALTH_WHEN_LOOSE;
                }
                FractureCommand::Shatter { .. } | FractureCommand::Crumble(_) | FractureCommand::Pulverize(_) => {}
            }
        }
        self.commands.retain(|command| command.destroyed_chunk().is_some());
    }

    /// Cuts the chunks that are to be destroyed out of the graph, and leaves one command for each, in their order.
    pub fn detach_destroyed(&mut self, instance: &mut Instance, holder: Holder) {
        self.commands.retain(|command| command.destroyed_chunk().is_some_and(|chunk| !instance.is_protected(chunk)));
        shatter_whole_panes(instance, holder, &mut self.commands);
        // Of several commands for one chunk, the first holds.
        self.commands.sort_by_key(FractureCommand::destroyed_chunk);
        self.commands.dedup_by_key(|command| command.destroyed_chunk());
        self.destroyed_chunks().for_each(|chunk| instance.state.detach(&instance.archetype, chunk));
    }

    pub fn destroyed_chunks(&self) -> impl Iterator<Item = ChunkId> {
        self.commands.iter().filter_map(FractureCommand::destroyed_chunk)
    }
}

/// Glass voxels that join face to face are one pane, however many boxes it takes to fill them.
fn shatter_whole_panes(instance: &Instance, holder: Holder, commands: &mut Vec<FractureCommand>) {
    let archetype = &instance.archetype;
    let mut next = 0;
    while let Some(&command) = commands.get(next) {
        next += 1;
        let FractureCommand::Shatter { chunk, at } = command else { continue };
        let part = archetype.chunks()[chunk].part;
        let is_of_the_pane = |chunk: ChunkId| {
            let baked = &archetype.chunks()[chunk];
            baked.is_pane() && baked.part == part && !instance.material(chunk).is_unbreakable()
        };
        if !archetype.parts()[part].is_voxels || !is_of_the_pane(chunk) {
            continue;
        }
        for other in archetype.graph.links(chunk).iter().map(|link| link.other) {
            let is_new = || commands.iter().all(|known| known.destroyed_chunk() != Some(other));
            if is_of_the_pane(other) && instance.holder(other) == holder && is_new() {
                commands.push(FractureCommand::Shatter { chunk: other, at });
            }
        }
    }
}
