//! The events that a client cannot tell from the changes to the pieces, with their numbers rounded.

use super::bits::wire;
use super::course::{from_grid, to_grid};
use crate::data::event::{Event, Instigator};
use crate::data::id::{BondId, BuildingId, MaterialId, PartId, StoreyId};
use crate::data::math::Vec3;
use crate::data::state::Overload;
use std::collections::BTreeMap;

/// Grid steps in a metre, from the building's origin.
const POINT_STEPS: f32 = 8.0;
const POINT_ORDER: u32 = 7;
/// An amount travels as its logarithm, in this many steps for each doubling, which keeps it within 9%.
const AMOUNT_STEPS: f32 = 4.0;
const AMOUNT_ORDER: u32 = 7;

/// A send has about this many impacts of a building at most. They are merged within ever larger cells, in metres.
const MOST_IMPACTS: usize = 10;
const MERGING_CELLS: [f32; 7] = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];

type Point = [i32; 3];

wire! {
    pub enum Told {
        0 => Impact { material: u32 = 1, at: Point = POINT_ORDER, mass: i32 = AMOUNT_ORDER, joules: i32 = AMOUNT_ORDER },
        1 => Hit { material: u32 = 1, at: Point = POINT_ORDER, joules: i32 = AMOUNT_ORDER, broke: bool, by: Option<u64> = 3 },
        2 => Loosened { material: u32 = 1, at: Point = POINT_ORDER, mass: i32 = AMOUNT_ORDER, pieces: u32 = 1 },
        3 => Yielded { bond: u32 = 12, at: Point = POINT_ORDER },
        4 => Parted { bond: u32 = 12, at: Point = POINT_ORDER },
        5 => Overloaded { bond: u32 = 12, at: Point = POINT_ORDER, kind: u32, stress: i32 = AMOUNT_ORDER },
        6 => PartLost { part: u32 = 6, at: Point = POINT_ORDER, by: Option<u64> = 3 },
        7 => StoreyGroans { storey: u32, at: Point = POINT_ORDER, seconds: f32, sags: bool },
        8 => StoreyFailed { storey: u32, by: Option<u64> = 3 },
        9 => Collapsed { by: Option<u64> = 3 },
        10 => Felled,
    }
}

const OVERLOADS: [Overload; 3] = [Overload::Compression, Overload::Tension, Overload::Shear];

impl Told {
    /// Returns nothing for an event that a client makes itself, or that is only about the server's bodies.
    fn of(event: &Event, origin: Vec3) -> Option<Self> {
        let point = |at: Vec3| to_grid(at - origin, POINT_STEPS);
        let amount = |amount: f32| (libm::log2f(amount.max(1e-6)) * AMOUNT_STEPS).round() as i32;
        let who = |by: Option<Instigator>| by.map(|by| by.0);
        Some(match *event {
            Event::Impact { material, at, mass, joules, .. } => {
                Self::Impact { material: material.0, at: point(at), mass: amount(mass), joules: amount(joules) }
            }
            Event::Hit { material, at, joules, broke, by, .. } => {
                Self::Hit { material: material.0, at: point(at), joules: amount(joules), broke, by: who(by) }
            }
            Event::Loosened { material, at, mass, pieces, .. } => {
                Self::Loosened { material: material.0, at: point(at), mass: amount(mass), pieces }
            }
            Event::Yielded { bond, at, .. } => Self::Yielded { bond: bond.0, at: point(at) },
            Event::Parted { bond, at, .. } => Self::Parted { bond: bond.0, at: point(at) },
            Event::Overloaded { bond, at, kind, stress, .. } => {
                Self::Overloaded { bond: bond.0, at: point(at), kind: kind as u32, stress: amount(stress) }
            }
            Event::PartLost { part, at, by, .. } => Self::PartLost { part: part.0, at: point(at), by: who(by) },
            Event::StoreyGroans { storey, at, seconds, sags, .. } => {
                Self::StoreyGroans { storey: storey.0, at: point(at), seconds, sags }
            }
            Event::StoreyFailed { storey, by, .. } => Self::StoreyFailed { storey: storey.0, by: who(by) },
            Event::Collapsed { by, .. } => Self::Collapsed { by: who(by) },
            Event::Felled { .. } => Self::Felled,
            Event::Shattered { .. }
            | Event::Dust { .. }
            | Event::Reset { .. }
            | Event::LodChanged { .. }
            | Event::Debris { .. }
            | Event::Evicted { .. }
            | Event::Resisted { .. } => return None,
        })
    }

    /// The ids that it names are still to be checked.
    pub fn event(&self, building: BuildingId, origin: Vec3) -> Event {
        let point = |at: Point| origin + from_grid(at, POINT_STEPS);
        let amount = |steps: i32| libm::exp2f((steps as f32 / AMOUNT_STEPS).min(100.0));
        match *self {
            Self::Impact { material, at, mass, joules } => {
                let (mass, joules) = (amount(mass), amount(joules));
                Event::Impact { building, material: MaterialId(material), at: point(at), mass, joules }
            }
            Self::Hit { material, at, joules, broke, by } => {
                let (material, by) = (MaterialId(material), by.map(Instigator));
                Event::Hit { building, material, at: point(at), joules: amount(joules), broke, by }
            }
            Self::Loosened { material, at, mass, pieces } => {
                Event::Loosened { building, material: MaterialId(material), at: point(at), mass: amount(mass), pieces }
            }
            Self::Yielded { bond, at } => Event::Yielded { building, bond: BondId(bond), at: point(at) },
            Self::Parted { bond, at } => Event::Parted { building, bond: BondId(bond), at: point(at) },
            Self::Overloaded { bond, at, kind, stress } => {
                let kind = OVERLOADS.get(kind as usize).copied().unwrap_or_default();
                Event::Overloaded { building, bond: BondId(bond), at: point(at), kind, stress: amount(stress) }
            }
            Self::PartLost { part, at, by } => {
                Event::PartLost { building, part: PartId(part), at: point(at), by: by.map(Instigator) }
            }
            Self::StoreyGroans { storey, at, seconds, sags } => {
                Event::StoreyGroans { building, storey: StoreyId(storey), at: point(at), seconds, sags }
            }
            Self::StoreyFailed { storey, by } => {
                Event::StoreyFailed { building, storey: StoreyId(storey), by: by.map(Instigator) }
            }
            Self::Collapsed { by } => Event::Collapsed { building, by: by.map(Instigator) },
            Self::Felled => Event::Felled { building },
        }
    }
}

/// One building's events between two sends.
#[derive(Clone, Default)]
pub struct Backlog {
    told: Vec<Told>,
    impacts: Vec<Impacts>,
}

/// One or more impacts of one material.
#[derive(Clone, Copy)]
struct Impacts {
    material: MaterialId,
    at: Vec3,
    mass: f32,
    joules: f32,
}

impl Backlog {
    pub fn add(&mut self, event: &Event, origin: Vec3) {
        if let Event::Impact { material, at, mass, joules, .. } = *event {
            self.impacts.push(Impacts { material, at, mass, joules });
        } else {
            self.told.extend(Told::of(event, origin));
        }
    }

    /// Takes the events. A collapse has thousands of impacts in a second, which alone would fill a client's budget,
    /// so near ones are merged until there are few. Their masses and energies add up to the same.
    pub fn take(&mut self, origin: Vec3) -> Vec<Told> {
        let Self { mut told, mut impacts } = std::mem::take(self);
        for cell in MERGING_CELLS {
            if impacts.len() > MOST_IMPACTS {
                let mut merged = BTreeMap::new();
                for own in impacts {
                    let key = (own.material, to_grid(own.at - origin, 1.0 / cell));
                    merged.entry(key).and_modify(|sum: &mut Impacts| sum.absorb(&own)).or_insert(own);
                }
                impacts = merged.into_values().collect();
            }
        }
        let events = impacts.into_iter().map(|Impacts { material, at, mass, joules }| Event::Impact {
            building: BuildingId::default(),
            material,
            at,
            mass,
            joules,
        });
        told.extend(events.filter_map(|event| Told::of(&event, origin)));
        told
    }
}

impl Impacts {
    fn absorb(&mut self, other: &Self) {
        self.mass += other.mass;
        self.joules += other.joules;
        self.at = self.at.lerp(other.at, other.joules / self.joules.max(f32::MIN_POSITIVE));
    }
}
