//! Writes down what happens to one building, in its own space.

use super::flights::FlightLog;
use crate::data::id::{BondId, BuildingId, ChunkId, Id, IslandId, PieceId, StoreyId};
use crate::data::math::Pose;
use crate::rules::building::state::Holder;
use crate::rules::building::{Buildings, Instance};
use crate::rules::support::storeys;
use crate::runtime::debris::{Debris, checks, kinematic};
use crate::runtime::playback::changes;
use crate::runtime::playback::changes::Note;
use crate::runtime::playback::recorded::{EndState, Frame, Health, IslandNumber, PieceChange};
use crate::runtime::world::World;
use slotmap::SecondaryMap;
use std::collections::BTreeSet;

/// Remembers what it has written, so that each frame holds only what is new.
pub struct FrameRecorder {
    building: BuildingId,
    fragments: usize,
    /// Each island has its number, and the last pose that was written.
    islands: SecondaryMap<IslandId, (IslandNumber, Pose)>,
    count: u32,
    yielded: BTreeSet<BondId>,
    flights: FlightLog,
}

impl FrameRecorder {
    pub fn new(building: BuildingId) -> Self {
        Self {
            building,
            fragments: 0,
            islands: SecondaryMap::new(),
            count: 0,
            yielded: BTreeSet::new(),
            flights: FlightLog::default(),
        }
    }

    /// Records what has become of these pieces. An island that has moved no more than `tolerance` metres is left out.
    pub fn frame(
        &mut self,
        debris: &Debris,
        world: &World,
        pieces: impl Iterator<Item = PieceId>,
        tolerance: f32,
    ) -> Frame {
        let (building, instance) = (self.building, &world.buildings[self.building]);
        let mut frame = Frame { changes: changes::growth(instance, self.fragments).collect(), ..Frame::default() };
        let first_new = instance.archetype.chunks().len() + self.fragments;
        self.fragments = instance.state.fragments.len();
        changes::note_pieces(&world.buildings, pieces.map(|piece| (building, piece)), |_, note| match note {
            // A new fragment is dust until it is said to be something else.
            Note::Ended(PieceChange::Dust(piece, _))
                if piece.index() >= first_new && instance.carved(instance.chunk_of(piece)).is_none() => {}
            Note::Ended(PieceChange::Dust(piece, _)) => frame.changes.push(PieceChange::Dust(piece, None)),
            Note::Ended(PieceChange::Split(piece, _)) => frame.changes.push(PieceChange::Split(piece, None)),
            Note::Ended(other) => frame.changes.push(other),
            Note::Cosmetic(own) => frame.changes.extend(self.flights.note(instance, own, world.now)),
            Note::Island(id) => {
                let island = &debris.islands[id];
                let number = match self.islands.get(id) {
                    Some((_, last)) if checks::drift(last, &island.body_pose(), island.radius) <= tolerance => return,
                    Some(&(number, _)) => number,
                    None => {
                        frame.changes.push(PieceChange::Island(island.pieces.to_vec()));
                        self.count += 1;
                        IslandNumber(self.count - 1)
                    }
                };
                self.islands.insert(id, (number, island.body_pose()));
                let local = instance.pose.inv_mul(&island.pose);
                frame.poses.push((number, Pose::from_parts(local.translation, local.rotation.normalize()).into()));
            }
        });
        frame.changes.extend(changes::yields(instance, &mut self.yielded));
        frame
    }

    /// The state as of the last frame.
    pub fn end_state(&self, debris: &Debris, buildings: &Buildings) -> EndState {
        let instance = &buildings[self.building];
        let mut end_state = structure_of(instance);
        for (id, island) in debris.of(self.building) {
            let Some(&(number, _)) = self.islands.get(id) else { continue };
            let local = |vector| instance.pose.inverse_transform_vector(vector);
            let velocity = [island.motion.linear, island.motion.angular].map(local);
            end_state.flying.extend(kinematic::is_flying(island).then_some((number, velocity)));
            end_state.wedged.extend(kinematic::is_wedged(island).then_some(number));
        }
        end_state
    }
}

fn structure_of(instance: &Instance) -> EndState {
    let Instance { archetype, state, .. } = instance;
    if !instance.is_active() {
        return EndState::default();
    }
    // Bonds between pieces that have parted are gone, and need no mention.
    let is_within = |bond: BondId| {
        let [first, second] = archetype.bonds()[bond].chunks.map(|chunk| instance.holder(chunk));
        first == second && first.is_solid()
    };
    let bonds = state.bonds.entries().filter(|&(bond, &health)| health < 1.0 && is_within(bond));
    let chunks = || archetype.chunks().ids().map(|chunk| (chunk, state.chunk(chunk)));
    let cracked = chunks().filter(|(_, slot)| slot.holder.is_solid() && slot.health < 1.0);
    let was_anchor = |chunk: &ChunkId| instance.starts_anchored(*chunk);
    let free = chunks().filter(|(_, slot)| slot.holder == Holder::Standing && !slot.anchored);
    // One that has failed and not yet gone will fail again by its rule.
    let is_crushed = |&storey: &StoreyId| {
        state.support.has_failed(storey)
            && storeys::crushed(instance, storey, |holder| holder == Holder::Standing).is_empty()
    };
    EndState {
        bonds: bonds.map(|(bond, &health)| (bond, Health::of(health))).collect(),
        chunks: cracked.map(|(chunk, slot)| (chunk, Health::of(slot.health))).collect(),
        unanchored: free.map(|(chunk, _)| chunk).filter(was_anchor).collect(),
        crushed_storeys: archetype.storeys().ids().filter(is_crushed).collect(),
        ..EndState::default()
    }
}
