//! Writes down what happens to one building, in its own space.

use super::{Note, PieceChange, Place, growth, note_pieces};
use crate::data::id::{BondId, ChunkId, Id, PieceId, StoreyId};
use crate::data::math::{Pose, Vec3};
use crate::data::report::Event;
use crate::rules::building::{BuildingId, Holder, Instance};
use crate::rules::support::storeys;
use crate::runtime::debris::{IslandId, drift, puppet};
use crate::runtime::site::Site;
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

/// Islands are numbered in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct IslandNumber(pub u32);

/// What happens in one step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Beat {
    pub changes: Vec<PieceChange>,
    pub poses: Vec<(IslandNumber, Place)>,
    pub events: Vec<Event>,
}

impl Beat {
    pub fn is_still(&self) -> bool {
        self.changes.is_empty() && self.poses.is_empty()
    }
}

/// In 255ths, rounded up so that nothing breaks by being stored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Health(u8);

impl Health {
    fn of(share: f32) -> Self {
        Self((share * 255.0).ceil() as u8)
    }

    pub fn share(self) -> f32 {
        f32::from(self.0) / 255.0
    }
}

/// What cannot be seen of a building's state, which it needs to go on from there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ending {
    pub bonds: Vec<(BondId, Health)>,
    pub chunks: Vec<(ChunkId, Health)>,
    /// The anchors that have let go, and have not fallen.
    pub unanchored: Vec<ChunkId>,
    pub crushed_storeys: Vec<StoreyId>,
    /// Each with its linear and angular velocity.
    pub flying: Vec<(IslandNumber, [Vec3; 2])>,
    /// Those that may lie inside others.
    pub wedged: Vec<IslandNumber>,
}

/// Remembers what it has written, so that each beat holds only what is new.
pub(super) struct Scribe {
    building: BuildingId,
    fragments: usize,
    /// Each with its last pose that was written.
    islands: SecondaryMap<IslandId, (IslandNumber, Pose)>,
    count: u32,
}

impl Scribe {
    pub fn new(building: BuildingId) -> Self {
        Self { building, fragments: 0, islands: SecondaryMap::new(), count: 0 }
    }

    /// What has become of these pieces. An island that has moved no more than `tolerance` metres is left out.
    pub fn beat(&mut self, site: &Site, pieces: impl Iterator<Item = PieceId>, tolerance: f32) -> Beat {
        let (building, instance) = (self.building, &site.buildings[self.building]);
        let mut beat = Beat { changes: growth(instance, self.fragments).collect(), ..Beat::default() };
        let first_new = instance.archetype.chunks().len() + self.fragments;
        self.fragments = instance.state.fragments.len();
        note_pieces(site, pieces.map(|piece| (building, piece)), |_, note| match note {
            // A new fragment is dust until it is said to be something else.
            Note::Ended(PieceChange::Dust(piece, _))
                if piece.index() >= first_new && instance.carved(instance.chunk_of(piece)).is_none() => {}
            Note::Ended(PieceChange::Dust(piece, _)) => beat.changes.push(PieceChange::Dust(piece, None)),
            Note::Ended(PieceChange::Split(piece, _)) => beat.changes.push(PieceChange::Split(piece, None)),
            Note::Ended(other) => beat.changes.push(other),
            Note::Island(id) => {
                let island = &site.debris.islands[id];
                let number = match self.islands.get(id) {
                    Some((_, last)) if drift(last, &island.body_pose(), island.radius) <= tolerance => return,
                    Some(&(number, _)) => number,
                    None => {
                        beat.changes.push(PieceChange::Island(island.pieces.to_vec()));
                        self.count += 1;
                        IslandNumber(self.count - 1)
                    }
                };
                self.islands.insert(id, (number, island.body_pose()));
                let local = instance.pose.inv_mul(&island.pose);
                beat.poses.push((number, Pose::from_parts(local.translation, local.rotation.normalize()).into()));
            }
        });
        beat
    }

    /// As of the last beat.
    pub fn ending(&self, site: &Site) -> Ending {
        let instance = &site.buildings[self.building];
        let mut ending = structure_of(instance);
        for (id, island) in site.debris.of(self.building) {
            let Some(&(number, _)) = self.islands.get(id) else { continue };
            let local = |vector| instance.pose.inverse_transform_vector(vector);
            let velocity = [island.motion.linear, island.motion.angular].map(local);
            ending.flying.extend(puppet::is_flying(island).then_some((number, velocity)));
            ending.wedged.extend(puppet::is_wedged(island).then_some(number));
        }
        ending
    }
}

fn structure_of(instance: &Instance) -> Ending {
    let Instance { archetype, state, .. } = instance;
    if !instance.is_awake() {
        return Ending::default();
    }
    // Bonds between pieces that have parted are gone, and need no mention.
    let is_within = |bond: BondId| {
        let [first, second] = archetype.bonds()[bond].chunks.map(|chunk| instance.holder(chunk));
        first == second && first.is_solid()
    };
    let bonds = state.bonds.entries().filter(|&(bond, &health)| health < 1.0 && is_within(bond));
    let chunks = || archetype.chunks().ids().map(|chunk| (chunk, state.chunk(chunk)));
    let cracked = chunks().filter(|(_, slot)| slot.holder.is_solid() && slot.health < 1.0);
    let was_anchor = |chunk: &ChunkId| archetype.chunks()[*chunk].anchor || instance.extra_anchors.contains(chunk);
    let free = chunks().filter(|(_, slot)| slot.holder == Holder::Standing && !slot.anchored);
    // One that has failed and not yet gone will fail again by its rule.
    let is_crushed = |&storey: &StoreyId| {
        state.support.has_failed(storey)
            && storeys::crushed(instance, storey, |holder| holder == Holder::Standing).is_empty()
    };
    Ending {
        bonds: bonds.map(|(bond, &health)| (bond, Health::of(health))).collect(),
        chunks: cracked.map(|(chunk, slot)| (chunk, Health::of(slot.health))).collect(),
        unanchored: free.map(|(chunk, _)| chunk).filter(was_anchor).collect(),
        crushed_storeys: archetype.storeys().ids().filter(is_crushed).collect(),
        ..Ending::default()
    }
}
