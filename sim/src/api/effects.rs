//! Turns a step's events into a few cues for dust, particles, sound and camera shake.
//!
//! A collapse raises thousands of events a second. [`Cues`] merges those that are alike and near one another, and
//! lets them out at a bounded rate. It only reads, so it never changes a run.
//!
//! ```
//! use topple_sim::effects::{CueKind, Cues};
//! # let destruction = topple_sim::Destruction::new(Default::default())?;
//! let mut cues = Cues::default();
//! // After each step:
//! for cue in cues.step(&destruction) {
//!     if cue.kind == CueKind::Impact {
//!         println!("{} kg landed at {}", cue.mass, cue.at);
//!     }
//! }
//! # Ok::<(), topple_sim::design::Invalid>(())
//! ```

use crate::api::destruction::Destruction;
use crate::api::runner::STEP_SECS;
use crate::api::view::BuildingView;
use crate::data::event::Event;
use crate::data::id::{BuildingId, MaterialId};
use crate::data::math::Vec3;
use crate::data::time::Time;

/// How many cues of a kind may come at once, after a lull.
const MOST_AT_ONCE: f32 = 4.0;
/// No cue waits much longer than this for its turn: those that would are merged, however far apart,
/// and if no two are alike the least is dropped.
const LONGEST_WAIT_SECS: f32 = 0.2;
/// What comes loose with this mass, in kg, is a collapse, and with less it is a break.
const COLLAPSE_MASS: f32 = 5000.0;
/// The share of a piece that breaks as it comes loose.
const JOINT_SHARE: f32 = 0.1;
/// The volume that a hit knocks off the face of what it breaks, in m³ for each joule, and at most.
const SPALL_PER_JOULE: f32 = 1e-7;
const MOST_SPALL: f32 = 0.02;

/// What a cue stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CueKind {
    /// Something cracked, shattered or came loose.
    Break,
    /// Debris landed, or a hit broke nothing.
    Impact,
    /// Pieces left the simulation. At LOD1 and LOD2 this is all that is told of small debris.
    Crumble,
    /// A storey is about to go.
    Groan,
    /// Much of a building began to fall.
    Collapse,
}

impl CueKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Break, Self::Impact, Self::Crumble, Self::Groan, Self::Collapse];
}

/// One or more events of one kind and material, near one another. Amounts are their sums.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// What happened.
    pub kind: CueKind,
    /// To which building.
    pub building: BuildingId,
    /// One of that building's materials.
    pub material: MaterialId,
    /// Their middle, in the world.
    pub at: Vec3,
    /// How far they lie from it on average, in metres.
    pub spread: f32,
    /// Of crumbled pieces, on average, in m/s.
    pub velocity: Vec3,
    /// In m³.
    pub volume: f32,
    /// In kg.
    pub mass: f32,
    /// The energy of hits and landings.
    pub joules: f32,
    /// How long a groan lasts.
    pub seconds: f32,
    /// How many events it stands for.
    pub events: u32,
}

impl Cue {
    fn weight(&self) -> f32 {
        self.mass + self.joules / 100.0 + 1e-3
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.building, self.material) == (other.kind, other.building, other.material)
    }

    fn absorb(&mut self, other: &Self) {
        let share = other.weight() / (self.weight() + other.weight());
        let mean = |own: f32, others: f32| own + (others - own) * share;
        let apart = self.at.distance_squared(other.at) * share * (1.0 - share);
        self.spread = (mean(self.spread * self.spread, other.spread * other.spread) + apart).sqrt();
        self.at = self.at.lerp(other.at, share);
        self.velocity = self.velocity.lerp(other.velocity, share);
        self.volume += other.volume;
        self.mass += other.mass;
        self.joules += other.joules;
        self.seconds = self.seconds.max(other.seconds);
        self.events += other.events;
    }
}

/// Merges and rations events. Give it every step.
#[derive(Clone, Debug)]
pub struct Cues {
    /// The most cues of each kind in a second of the world's time. The default is 40.
    pub per_second: f32,
    /// Events within this many metres of one another are merged. The default is 1.5.
    pub merge_metres: f32,
    queues: [Queue; CueKind::ALL.len()],
    ready: Vec<Cue>,
    /// The world's time at the last step.
    time: Option<Time>,
}

#[derive(Clone, Debug, Default)]
struct Queue {
    /// Oldest first.
    waiting: Vec<Cue>,
    /// Rises by one with each cue, and drains at the permitted rate.
    debt: f32,
}

impl Default for Cues {
    fn default() -> Self {
        Self { per_second: 40.0, merge_metres: 1.5, queues: Default::default(), ready: Vec::new(), time: None }
    }
}

impl Cues {
    /// Takes in the last step's events, and returns the cues that are due.
    pub fn step(&mut self, destruction: &Destruction) -> &[Cue] {
        let room = (MOST_AT_ONCE + self.per_second.max(0.0) * LONGEST_WAIT_SECS) as usize;
        for cue in destruction.events().iter().filter_map(|event| cue_of(event, destruction)) {
            self.queues[cue.kind as usize].add(cue, self.merge_metres, room);
        }
        self.ready.clear();
        let now = destruction.world().now;
        // The first step has no last one to measure from, and neither has one after a rewind.
        let step_secs = self.time.replace(now).filter(|&last| last <= now).map_or(STEP_SECS, |last| now.since(last));
        for queue in &mut self.queues {
            queue.debt = (queue.debt - self.per_second * step_secs).max(0.0);
            let due = queue.waiting.len().min((MOST_AT_ONCE - queue.debt) as usize);
            queue.debt += due as f32;
            self.ready.extend(queue.waiting.drain(..due));
        }
        &self.ready
    }

    /// Forgets what is waiting, as after a rewind.
    pub fn clear(&mut self) {
        self.queues = Default::default();
    }
}

impl Queue {
    fn add(&mut self, cue: Cue, merge_metres: f32, room: usize) {
        let is_full = self.waiting.len() >= room;
        let gap = |other: &Cue| other.at.distance(cue.at) - other.spread;
        let nearest =
            self.waiting.iter_mut().filter(|other| other.is_like(&cue)).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        if let Some(nearest) = nearest.filter(|nearest| is_full || gap(nearest) < merge_metres) {
            nearest.absorb(&cue);
        } else if !is_full || self.make_room() {
            self.waiting.push(cue);
        } else if let Some(least) = self.waiting.iter_mut().min_by(|a, b| a.weight().total_cmp(&b.weight()))
            && least.weight() < cue.weight()
        {
            *least = cue;
        }
    }

    /// Merges the two nearest that are alike, if any are.
    fn make_room(&mut self) -> bool {
        let waiting = &mut self.waiting;
        let pairs = (0..waiting.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let gap = |&(a, b): &(usize, usize)| waiting[a].at.distance_squared(waiting[b].at);
        let nearest = pairs.filter(|&(a, b)| waiting[a].is_like(&waiting[b])).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let Some((earlier, later)) = nearest else { return false };
        let later = waiting.remove(later);
        waiting[earlier].absorb(&later);
        true
    }
}

/// A cue of this volume, with the mass that the building was baked with.
fn of_volume(kind: CueKind, building: &BuildingView, material: MaterialId, at: Vec3, volume: f32) -> Cue {
    let archetype = building.archetype();
    let density =
        archetype.tuning().materials.get(&archetype.materials()[material].name).map_or(0.0, |found| found.density);
    let (building, mass) = (building.id(), volume * density);
    Cue {
        kind,
        building,
        material,
        at,
        spread: 0.0,
        velocity: Vec3::ZERO,
        volume,
        mass,
        joules: 0.0,
        seconds: 0.0,
        events: 1,
    }
}

fn of_mass(kind: CueKind, building: &BuildingView, material: MaterialId, at: Vec3, mass: f32) -> Cue {
    let unit = of_volume(kind, building, material, at, 1.0);
    Cue { volume: mass / unit.mass.max(1.0), mass, ..unit }
}

fn cue_of(event: &Event, destruction: &Destruction) -> Option<Cue> {
    use CueKind::{Break, Collapse, Crumble, Groan, Impact};
    let view = |building| destruction.building(building);
    Some(match *event {
        Event::Hit { building, material, at, joules, broke, .. } => {
            let (kind, spall) = if broke { (Break, 1.0) } else { (Impact, 0.1) };
            let volume = (joules * SPALL_PER_JOULE).min(MOST_SPALL) * spall;
            Cue { joules, ..of_volume(kind, &view(building)?, material, at, volume) }
        }
        Event::Shattered { building, material, at, volume, .. } => {
            of_volume(Break, &view(building)?, material, at, volume)
        }
        Event::Dust { building, material, at, volume, velocity } => {
            Cue { velocity, ..of_volume(Crumble, &view(building)?, material, at, volume) }
        }
        Event::Impact { building, material, at, mass, joules } => {
            Cue { joules, ..of_mass(Impact, &view(building)?, material, at, mass) }
        }
        Event::Loosened { building, material, at, mass, .. } => {
            let (kind, share) = if mass >= COLLAPSE_MASS { (Collapse, 1.0) } else { (Break, JOINT_SHARE) };
            of_mass(kind, &view(building)?, material, at, mass * share)
        }
        Event::Overloaded { building, bond, at, .. } | Event::Parted { building, bond, at } => {
            let building = view(building)?;
            let (archetype, bond) = (building.archetype(), &building.archetype().bonds()[bond]);
            of_volume(
                Break,
                &building,
                archetype.chunks()[bond.chunks[0]].material,
                at,
                (0.01 * bond.area).min(MOST_SPALL),
            )
        }
        Event::StoreyGroans { building, storey, at, seconds, .. } => {
            let building = view(building)?;
            let chunks = building.archetype().chunks();
            let carriers = || building.archetype().storeys()[storey].carriers.iter().map(|&chunk| &chunks[chunk]);
            let main = carriers()
                .filter(|chunk| !chunk.is_pane())
                .max_by(|a, b| a.solid.volume().total_cmp(&b.solid.volume()));
            let volume = carriers().map(|chunk| chunk.solid.volume()).sum();
            Cue { seconds, ..of_volume(Groan, &building, main.or(carriers().next())?.material, at, volume) }
        }
        Event::Felled { building } => {
            let building = view(building)?;
            let (archetype, at) = (building.archetype(), building.bounds().center());
            of_volume(Collapse, &building, archetype.chunks().first()?.material, at, archetype.volume() as f32)
        }
        _ => return None,
    })
}
