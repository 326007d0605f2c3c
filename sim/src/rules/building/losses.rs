//! What still stands to a player's eye, and the events that tell the game when a part or a building is down.

use super::Instance;
use super::state::Holder;
use crate::data::archetype::Archetype;
use crate::data::design::Expectation;
use crate::data::event::Event;
use crate::data::id::{BuildingId, ChunkId, Id, PartId, PieceId, Table};
use crate::data::math::{Pose, Vec3};

/// A piece has gone once it is this many metres from its place, or has turned by 15°, half of which has this cosine.
const GONE_METRES: f32 = 0.5;
const GONE_HALF_COSINE: f32 = 0.991_444_9;
/// A leaf has gone once its hinge is this many metres from its place.
const OFF_PIN_METRES: f32 = 0.1;

#[derive(Clone, Default)]
pub struct Losses {
    /// The volume that still stands of each chunk, in m³, and of the whole building.
    volumes: Table<ChunkId, f32>,
    total: f64,
    /// Some piece has gone since the volumes were measured.
    is_stale: bool,
    /// By how much each part's volume that stands is over half, and whether its loss has been reported.
    parts: Table<PartId, (f32, bool)>,
    has_collapsed: bool,
}

impl Losses {
    pub fn new(archetype: &Archetype) -> Self {
        Self {
            volumes: archetype.chunks().iter().map(|chunk| chunk.solid.volume).collect(),
            total: archetype.volume(),
            parts: Table::filled(archetype.parts().len(), (0.0, false)),
            ..Self::default()
        }
    }
}

impl Instance {
    /// The share of its volume that still stands.
    pub fn standing(&self) -> f64 {
        if self.is_active() { self.state.losses.total / self.archetype.volume() } else { 1.0 }
    }

    /// Returns the volume that stands of the parts that are `wanted`, and their whole volume, in m³.
    pub fn volumes_of(&self, wanted: impl Fn(PartId) -> bool) -> (f64, f64) {
        let chunks = self.archetype.chunks().entries().filter(|(_, chunk)| wanted(chunk.part));
        chunks.fold((0.0, 0.0), |(stands, all), (id, chunk)| {
            let left = self.state.losses.volumes.get(id).unwrap_or(&chunk.solid.volume);
            (stands + f64::from(*left), all + f64::from(chunk.solid.volume))
        })
    }

    /// Whether something at this pose is still turned as the building is.
    pub fn is_upright(&self, pose: &Pose) -> bool {
        pose.rotation.dot(self.pose.rotation).abs() > GONE_HALF_COSINE
    }

    /// Whether a piece at this pose looks as if it stood.
    pub fn is_in_place(&self, piece: PieceId, pose: &Pose) -> bool {
        let centre = self.solid(piece).centre;
        self.is_upright(pose) && pose.transform_point(centre).distance(self.pose.transform_point(centre)) < GONE_METRES
    }

    /// Takes note of a piece that has moved or ended.
    pub fn note_moved(&mut self, piece: PieceId, pose: &Pose) {
        let Some(slot) = self.state.pieces.get(piece).filter(|slot| !slot.has_gone) else { return };
        // What has split is judged by its fragments.
        let has_left_the_run = matches!(slot.holder, Holder::Dust | Holder::Cosmetic(_));
        if has_left_the_run
            || (slot.holder != Holder::Split && !self.is_in_place(piece, pose) && !self.is_on_its_pin(piece, pose))
        {
            self.note_gone(piece);
        }
    }

    /// A door that has only been opened still stands.
    fn is_on_its_pin(&self, piece: PieceId, pose: &Pose) -> bool {
        let pin = self.archetype.baked.pivot_of(self.chunk_of(piece)).map(|pivot| pivot.hinge.at);
        pin.is_some_and(|pin| pose.transform_point(pin).distance(self.pose.transform_point(pin)) < OFF_PIN_METRES)
    }

    /// A piece that has gone never stands again.
    pub fn note_gone(&mut self, piece: PieceId) {
        self.state.pieces.get_mut(piece.index()).into_iter().for_each(|slot| slot.has_gone = true);
        self.state.losses.is_stale = true;
    }

    /// Sums up what stands, and returns whether anything had gone since the last time.
    pub fn measure_losses(&mut self) -> bool {
        if !std::mem::take(&mut self.state.losses.is_stale) {
            return false;
        }
        let mut volumes = std::mem::take(&mut self.state.losses.volumes);
        volumes.fill(0.0);
        for (piece, slot) in self.state.pieces.entries() {
            let chunk = self.chunk_of(piece);
            let is_there = slot.holder.is_solid() || slot.holder == Holder::Carried;
            if is_there && slot.carved.is_none() && !slot.has_gone && !self.state.chunk(chunk).has_gone {
                volumes[chunk] += self.solid(piece).volume;
            }
        }
        let losses = &mut self.state.losses;
        // Fragments add up to their chunk only to within rounding.
        losses.total = losses.total.min(volumes.iter().map(|&volume| f64::from(volume)).sum());
        losses.volumes = volumes;
        true
    }
}

/// Reports each loss once.
pub fn report(instance: &mut Instance, building: BuildingId, events: &mut Vec<Event>) {
    if !instance.measure_losses() {
        return;
    }
    let is_down = instance.standing() <= f64::from(Expectation::COLLAPSED);
    let Instance { archetype, state, pose, is_prop, .. } = instance;
    let (losses, by) = (&mut state.losses, state.hooks.instigator);
    losses.parts.iter_mut().for_each(|(surplus, _)| *surplus = 0.0);
    for (id, chunk) in archetype.chunks().entries() {
        losses.parts[chunk.part].0 += losses.volumes[id] - chunk.solid.volume * Expectation::COLLAPSED;
    }
    for (index, (surplus, is_reported)) in losses.parts.iter_mut().enumerate() {
        if *surplus > 0.0 || *is_reported {
            continue;
        }
        *is_reported = true;
        let part = PartId::from_index(index);
        if let Some(centre) = centre_of(archetype, part) {
            events.push(Event::PartLost { building, part, at: pose.transform_point(centre), by });
        }
    }
    if is_down && !*is_prop && !losses.has_collapsed {
        losses.has_collapsed = true;
        events.push(Event::Collapsed { building, by });
    }
}

/// A part that later ones have overlapped completely has no centre.
fn centre_of(archetype: &Archetype, part: PartId) -> Option<Vec3> {
    let solids = || archetype.chunks().iter().filter(|chunk| chunk.part == part).map(|chunk| &chunk.solid);
    let volume: f32 = solids().map(|solid| solid.volume).sum();
    (volume > 0.0).then(|| solids().map(|solid| solid.centre * (solid.volume / volume)).sum())
}
