//! The buildings that a server has, and what it keeps of each for all its clients.

use super::ledger::Ledger;
use super::message::{Message, Spawned};
use super::stream::framed;
use super::tracks::Tracks;
use crate::api::destruction::Destruction;
use crate::api::view::BuildingView;
use crate::data::event::Event;
use crate::data::id::BuildingId;
use crate::data::math::Aabb;
use crate::data::text::Source;
use crate::data::tuning::Tuning;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A tuning with its message. Buildings with equal tunings share one, so that a client hears it once for them all.
pub struct SharedTuning {
    /// A later one has a higher number.
    pub number: u32,
    tuning: Tuning,
    pub message: Vec<u8>,
}

#[derive(Clone)]
pub struct Entry {
    pub number: u32,
    pub spawn: Vec<u8>,
    pub tuning: Arc<SharedTuning>,
    own_tuning: Option<Arc<Tuning>>,
    pub bounds: Aabb,
    /// How often it has been stood again or loaded. Changes follow on from each other only while this is the same.
    pub epoch: u32,
    pub is_intact: bool,
    /// This send's changes start from the intact building, and have all just happened.
    pub was_intact: bool,
    ledger: Ledger,
    /// The message of what has changed at this send, if anything has.
    pub changes: Option<Vec<u8>>,
    /// The message of its whole state at this send, once a client has needed that.
    state: Option<Vec<u8>>,
}

#[derive(Clone, Default)]
pub struct Roster {
    pub entries: BTreeMap<BuildingId, Entry>,
    /// It rises whenever a building comes or goes, or is retuned.
    pub revision: u64,
    tunings: Vec<Arc<SharedTuning>>,
    made: u32,
    has_looked: bool,
}

impl Roster {
    /// Keeps a step's events for the next send.
    pub fn note_events(&mut self, destruction: &Destruction, tracks: &mut Tracks) {
        for same in destruction.events().chunk_by(|a, b| a.building() == b.building()) {
            let Some(building) = same.first().and_then(Event::building).and_then(|id| destruction.building(id)) else {
                continue;
            };
            let ledger = &mut self.entry_of(&building, tracks).ledger;
            same.iter().for_each(|event| ledger.note(building.instance, event));
        }
    }

    /// Brings every building's entry up to date, for a send.
    pub fn update(&mut self, destruction: &Destruction, tracks: &mut Tracks, least_size: f32) {
        for (_, mut gone) in self.entries.extract_if(.., |&id, _| destruction.building(id).is_none()) {
            gone.ledger.clear(tracks);
            self.revision += 1;
        }
        for building in destruction.buildings() {
            let (entry, time) = (self.entry_of(&building, tracks), tracks.now);
            let changes = entry.ledger.update(&building, tracks, least_size);
            entry.changes = changes
                .map(|changes| framed(&Message::Changed { building: entry.number, time, changes: changes.into() }));
            entry.state = None;
            entry.was_intact = std::mem::replace(&mut entry.is_intact, building.is_intact());
            let (old, new) = (&entry.own_tuning, &building.instance.tuning);
            if old.as_ref().map(Arc::as_ptr) != new.as_ref().map(Arc::as_ptr) {
                let tuning = self.share(building.tuning());
                self.entries.entry(building.id).and_modify(|entry| {
                    entry.tuning = tuning;
                    entry.own_tuning = new.clone();
                });
                self.revision += 1;
            }
        }
        self.has_looked = true;
        self.tunings.retain(|tuning| Arc::strong_count(tuning) > 1);
    }

    fn entry_of(&mut self, building: &BuildingView, tracks: &mut Tracks) -> &mut Entry {
        if !self.entries.contains_key(&building.id) {
            let entry = self.new_entry(building);
            self.entries.insert(building.id, entry);
        }
        let entry = self.entries.get_mut(&building.id).expect("it has just been added");
        if std::mem::replace(&mut entry.epoch, building.instance.epoch()) != entry.epoch {
            entry.ledger.clear(tracks);
            entry.is_intact = false;
        }
        entry
    }

    fn new_entry(&mut self, building: &BuildingView) -> Entry {
        self.made += 1;
        self.revision += 1;
        let (number, pose) = (self.made, building.pose());
        let spawn = Spawned {
            name: building.name().to_string(),
            checksum: building.archetype().unscaled().checksum(),
            position: pose.translation.into(),
            rotation: pose.rotation.into(),
            scale: building.archetype().scale(),
            user_data: building.user_data(),
        };
        Entry {
            number,
            spawn: framed(&Message::Spawn { building: number, spawn: spawn.into() }),
            tuning: self.share(building.tuning()),
            own_tuning: building.instance.tuning.clone(),
            bounds: building.bounds(),
            epoch: building.instance.epoch(),
            // One that was found damaged, or has been loaded, has a past that no client saw.
            is_intact: building.is_intact() || (self.has_looked && building.instance.loads == 0),
            was_intact: false,
            ledger: Ledger::default(),
            changes: None,
            state: None,
        }
    }

    fn share(&mut self, tuning: &Tuning) -> Arc<SharedTuning> {
        self.tunings.iter().find(|known| known.tuning == *tuning).cloned().unwrap_or_else(|| {
            let text = Source::new("", tuning).map(|source| source.text().to_owned()).unwrap_or_default();
            let message = framed(&Message::Tuning { text });
            self.made += 1;
            let shared = Arc::new(SharedTuning { number: self.made, tuning: tuning.clone(), message });
            self.tunings.push(shared.clone());
            shared
        })
    }
}

impl Entry {
    /// Returns the message of its whole state. Making one for a ruin uses up `may_make`, which keeps a send short.
    pub fn state(&mut self, building: &BuildingView, tracks: &Tracks, may_make: &mut bool) -> Option<&[u8]> {
        if self.state.is_none() && (self.is_intact || std::mem::take(may_make)) {
            let changes = self.ledger.state(building, tracks).into();
            self.state = Some(framed(&Message::State { building: self.number, time: tracks.now, changes }));
        }
        self.state.as_deref()
    }
}
