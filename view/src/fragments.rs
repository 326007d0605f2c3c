//! The fragments that have appeared in all the buildings. Most fragments never do, and shards are not baked.
//!
//! They share models, so that draw calls do not grow with the number of ruins. The newest are in the smallest model, and
//! a full one is left alone, so that no frame of a collapse builds them all again.

use super::looks::Looks;
use super::mesh::Builder;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use topple_render::{KeptPieces, Model, Piece, RenderError, Renderer};
use topple_sim::geometry::Solid;
use topple_sim::{Archetype, BuildingId, BuildingView, ChunkId, Id, PieceId};

/// Up to three models still grow. The newest holds this many fragments, and the middle one that many.
const MOST_NEWEST: usize = 128;
const MOST_IN_THE_MIDDLE: usize = 512;
/// A model of this many is full.
const FULL: u32 = 1024;

struct Fragment {
    building: BuildingId,
    /// Its place among its building's fragments. One that has been forgotten has none.
    number: Option<usize>,
    chunk: ChunkId,
    solid: Solid,
    drawn: Piece,
}

/// A model, and where its pieces start among all the fragments.
struct Tier {
    first: usize,
    model: Model,
    pieces: Rc<KeptPieces>,
}

struct OfBuilding {
    archetype: Arc<Archetype>,
    /// Where each of its fragments is among all.
    places: Vec<usize>,
}

#[derive(Default)]
pub struct Fragments {
    all: Vec<Fragment>,
    /// The oldest comes first. The fragments from `uploaded` on are in none yet.
    tiers: Vec<Tier>,
    uploaded: usize,
    forgotten: usize,
    buildings: BTreeMap<BuildingId, OfBuilding>,
}

pub fn hidden() -> Piece {
    Piece::default().with_visible(false)
}

fn fragment_of<'a>(building: &BuildingView<'a>, number: usize) -> Option<topple_sim::Piece<'a>> {
    building.piece(PieceId::from_index(building.archetype().chunks().len() + number))
}

impl Fragments {
    /// Forgets the buildings that are not `wanted`, given their archetypes.
    pub fn retain(&mut self, wanted: impl Fn(BuildingId, &Arc<Archetype>) -> bool) {
        let gone: Vec<_> = self.buildings.extract_if(.., |&id, own| !wanted(id, &own.archetype)).collect();
        gone.into_iter().flat_map(|(_, own)| own.places).for_each(|place| self.forget(place));
        if self.buildings.is_empty() {
            *self = Self::default();
        }
    }

    fn forget(&mut self, place: usize) {
        self.set_at(place, hidden());
        self.all[place].number = None;
        self.forgotten += 1;
    }

    /// Forgets the fragments that a building no longer has, as after a rewind and another shot. Those that it has not
    /// yet got to are only hidden, because a scrub will soon want them again.
    pub fn check(&mut self, building: &BuildingView) {
        let Some(own) = self.buildings.get_mut(&building.id()) else { return };
        let differs = |(number, &place): (usize, &usize)| {
            fragment_of(building, number).is_some_and(|now| now.solid.centre() != self.all[place].solid.centre())
        };
        let same = own.places.iter().enumerate().position(differs).unwrap_or(own.places.len());
        let (stale, count) = (own.places.split_off(same), building.piece_count() - own.archetype.chunks().len());
        let later = own.places.get(count..).unwrap_or_default().to_vec();
        later.into_iter().for_each(|place| self.set_at(place, hidden()));
        stale.into_iter().for_each(|place| self.forget(place));
    }

    /// Takes in the fragments that a building has gained. They are hidden until they are set.
    pub fn add(&mut self, building: &BuildingView) {
        let new = || OfBuilding { archetype: building.archetype().clone(), places: Vec::new() };
        let places = &mut self.buildings.entry(building.id()).or_insert_with(new).places;
        while let Some(piece) = fragment_of(building, places.len()) {
            let (number, solid) = (Some(places.len()), piece.solid.clone());
            places.push(self.all.len());
            self.all.push(Fragment { building: building.id(), number, chunk: piece.chunk, solid, drawn: hidden() });
        }
    }

    pub fn set(&mut self, building: BuildingId, number: usize, drawn: Piece) {
        if let Some(&place) = self.buildings.get(&building).and_then(|own| own.places.get(number)) {
            self.set_at(place, drawn);
        }
    }

    fn set_at(&mut self, place: usize, drawn: Piece) {
        // The frame may already hold these pieces. Writing would then copy them, and the scene would seem to have changed.
        if self.all[place].drawn == drawn {
            return;
        }
        self.all[place].drawn = drawn;
        if let Some(tier) = self.tiers.iter_mut().rfind(|tier| tier.first <= place) {
            Rc::make_mut(&mut tier.pieces).set(place - tier.first, &drawn);
        }
    }

    /// Returns how many of the oldest models can stay as they are.
    fn lasting_tiers(&self) -> usize {
        let from = |tier: usize| self.all.len() - self.tiers.get(tier).map_or(self.uploaded, |tier| tier.first);
        let full = self.tiers.iter().take_while(|tier| tier.model.pieces() >= FULL).count();
        if self.forgotten * 2 > self.all.len() {
            0
        } else if self.uploaded == self.all.len() {
            self.tiers.len()
        } else if from(full + 1) > MOST_IN_THE_MIDDLE {
            full
        } else if from(full + 2) > MOST_NEWEST {
            full + 1
        } else {
            full + 2
        }
    }

    /// Gives the new fragments a model.
    pub fn upload(&mut self, renderer: &Renderer, looks: &Looks) -> Result<(), RenderError> {
        let lasting = self.lasting_tiers();
        let first = self.tiers.get(lasting).map_or(self.uploaded, |tier| tier.first);
        self.tiers.truncate(lasting);
        self.uploaded = first;
        self.forgotten -= self.all.extract_if(first.., |own| own.number.is_none()).count();
        if first == self.all.len() {
            return Ok(());
        }
        let (mut builder, mut pieces) = (Builder::default(), KeptPieces::new(self.all.len() - first));
        for (place, fragment) in self.all.iter().enumerate().skip(first) {
            let Some((own, number)) = self.buildings.get_mut(&fragment.building).zip(fragment.number) else { continue };
            own.places[number] = place;
            builder.add(&own.archetype, looks, fragment.solid.facets(), &own.archetype.chunks()[fragment.chunk]);
            pieces.set(place - first, &fragment.drawn);
        }
        self.tiers.push(Tier { first, model: renderer.upload(&builder.data)?, pieces: pieces.into() });
        self.uploaded = self.all.len();
        Ok(())
    }

    /// Returns each model, with its pieces as they were last set.
    pub fn kept(&self) -> impl Iterator<Item = (Model, Rc<KeptPieces>)> {
        self.tiers.iter().map(|tier| (tier.model.clone(), tier.pieces.clone()))
    }

    /// Returns each model, with a state for each piece from its building, its number there and its kept state.
    pub fn each(&self, state: impl Fn(BuildingId, usize, Piece) -> Option<Piece>) -> Vec<(Model, Vec<Piece>)> {
        let state = |own: &Fragment| own.number.and_then(|number| state(own.building, number, own.drawn));
        let of_tier = |tier: &Tier| {
            let own = self.all[tier.first..].iter().take(tier.model.pieces() as usize);
            (tier.model.clone(), own.map(|own| state(own).unwrap_or_else(hidden)).collect())
        };
        self.tiers.iter().map(of_tier).collect()
    }
}
