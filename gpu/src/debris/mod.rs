//! Takes a simulation's cosmetic debris to the solver, and the results back.

mod stand_in;

use crate::GpuError;
use crate::solver::{Results, Slot, Solver, StepDef};
use crate::surroundings::{Region, Surroundings};
use glam::Vec3;
use std::collections::BTreeMap;
use topple_sim::{BuildingId, CosmeticDebris, Destruction, Flight, Physics, PieceId};

/// Resting poses come back this often, in seconds, and the region around the pieces is drawn again.
const READ_EVERY_SECS: f32 = 0.25;
/// A piece that has slept for this many seconds gives its slot to a new one that needs it.
const EVICTABLE_SECS: f32 = 1.0;
/// A piece that goes wakes those within this many metres of its centre.
const NEIGHBOUR_METRES: f32 = 0.5;

/// How the poses get from the graphics card back to the [`Destruction`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readback {
    /// A few times a second, with no wait. That serves saves, and a renderer that draws from [`GpuDebris::poses`].
    #[default]
    Seldom,
    /// After every step, with no wait, for a renderer that draws from [`Destruction::moved`]. Poses are a step or two
    /// old, and are carried forward by their velocities.
    EveryStep,
    /// Each step waits for its own. That is for tools: the same run then gives the same poses on one device.
    Waiting,
}

#[derive(Clone, Copy)]
struct Occupant {
    building: BuildingId,
    piece: PieceId,
    /// Results from before this step of the solver's are of an earlier occupant, or from before a push.
    first_step: u64,
    /// Where it was last known to be.
    centre: Vec3,
    asleep_since: Option<f64>,
}

/// Simulates the cosmetic debris of one [`Destruction`] on a graphics card.
///
/// Whatever it has no room for follows Topple's own paths, and so does everything once the device is lost.
pub struct GpuDebris {
    /// How the poses come back.
    pub readback: Readback,
    solver: Solver,
    surroundings: Surroundings,
    occupants: Vec<Option<Occupant>>,
    /// How many of the slots each building has.
    shares: BTreeMap<BuildingId, u32>,
    /// The simulation's count of steps when it was last seen. With any other next, this starts anew.
    last_step: Option<u64>,
    secs: f64,
    last_asked_secs: f64,
    last_region_secs: f64,
    error: Option<GpuError>,
}

impl GpuDebris {
    /// Makes room for `capacity` pieces, which a game takes from [`Budgets::gpu_pieces`](topple_sim::design::Budgets).
    /// That takes about 3.8 kB of the card's memory for each, and 13 MB beside.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, capacity: u32) -> Result<Self, GpuError> {
        Ok(Self {
            readback: Readback::default(),
            solver: Solver::new(device, queue, capacity)?,
            surroundings: Surroundings::default(),
            occupants: vec![None; capacity as usize],
            shares: BTreeMap::new(),
            last_step: None,
            secs: 0.0,
            last_asked_secs: 0.0,
            last_region_secs: 0.0,
            error: None,
        })
    }

    /// Returns how many pieces it has room for.
    pub fn capacity(&self) -> u32 {
        self.solver.capacity()
    }

    /// Returns why it has stopped, if it has. It then does nothing more.
    pub fn error(&self) -> Option<&GpuError> {
        self.error.as_ref()
    }

    /// Returns the buffer that [`Piece::gpu_slot`](topple_sim::Piece::gpu_slot) indexes, as [`Solver::poses`] describes
    /// it, with a number that changes whenever its content does.
    pub fn poses(&self) -> (&wgpu::Buffer, u64) {
        (self.solver.poses(), self.solver.steps())
    }

    /// Returns the latest results that have come back, with their counts and timings.
    pub fn results(&self) -> &Results {
        self.solver.results()
    }

    /// Has the next step start anew from where the simulation has its pieces. It does so by itself after a gap in the
    /// count of steps, so this is needed only for another simulation at the same count.
    pub fn restart(&mut self) {
        self.last_step = None;
    }

    /// Takes the pieces through the step that has just ended. Call it after each [`Destruction::after_step`].
    pub fn step<'a>(&mut self, destruction: &mut Destruction, physics: impl Into<Physics<'a>>) {
        if self.error.is_some() {
            return;
        }
        let physics = physics.into();
        let (number, budgets, held) =
            (destruction.steps(), destruction.settings().budgets, destruction.counters().gpu_pieces);
        let (debris, secs) = (&mut destruction.cosmetic_debris(), physics.integration_parameters.dt.max(0.0));
        let mut wanted = Vec::new();
        if self.last_step.replace(number).is_none_or(|last| last + 1 != number) {
            (0..self.capacity()).for_each(|slot| self.vacate(Slot(slot)));
            debris.release_all();
            wanted.extend(debris.all());
        } else if held != self.solver.bodies() {
            self.vacate_ended(debris);
        }
        self.take_launches(debris, &mut wanted);
        self.adopt(debris, &wanted, budgets.gpu_pieces.min(self.capacity()), secs);
        if secs == 0.0 {
            return;
        }
        self.secs += f64::from(secs);
        if self.shares.is_empty() {
            self.surroundings.region = Region::default();
        }
        self.surroundings.update(&mut self.solver, &physics, debris, &self.shares.keys().copied().collect::<Vec<_>>());

        let reads_back =
            self.readback != Readback::Seldom || self.secs - self.last_asked_secs >= f64::from(READ_EVERY_SECS);
        if reads_back {
            self.last_asked_secs = self.secs;
        }
        self.solver.step(&StepDef { gravity: physics.gravity, secs, top_speed: budgets.launch_speed, reads_back });
        match if self.readback == Readback::Waiting { self.solver.wait() } else { self.solver.poll() } {
            Ok(true) => self.place_all(debris, -physics.gravity.y, secs),
            Ok(false) => debris.report(None, self.results().overflows + self.surroundings.overflows),
            Err(error) => {
                debris.release_all();
                self.error = Some(error);
            }
        }
    }

    fn vacate(&mut self, slot: Slot) {
        let Some(Occupant { building, .. }) = self.occupants[slot.0 as usize].take() else { return };
        self.solver.remove(slot);
        self.shares.entry(building).and_modify(|count| *count -= 1);
        self.shares.retain(|_, count| *count > 0);
    }

    fn occupied(&self) -> impl Iterator<Item = (Slot, Occupant)> {
        self.occupants.iter().zip(0..).filter_map(|(occupant, slot)| Some((Slot(slot), (*occupant)?)))
    }

    /// Frees the slots of the pieces that have been cleared away, or whose buildings have been reset.
    fn vacate_ended(&mut self, debris: &CosmeticDebris) {
        let has_ended = |&(slot, own): &(Slot, Occupant)| {
            debris.get(own.building, own.piece).is_none_or(|now| now.slot != Some(slot.0))
        };
        for (slot, Occupant { centre, .. }) in self.occupied().filter(has_ended).collect::<Vec<_>>() {
            self.vacate(slot);
            self.solver.wake_within(centre - NEIGHBOUR_METRES, centre + NEIGHBOUR_METRES);
        }
    }

    /// Pushes the launched pieces that the solver has, and adds the others to `wanted`.
    fn take_launches(&mut self, debris: &CosmeticDebris, wanted: &mut Vec<(BuildingId, PieceId)>) {
        let mut widener = self.surroundings.region.widener();
        for launch in debris.launches() {
            let Some(piece) = debris.get(launch.building, launch.piece) else { continue };
            match (piece.slot, launch.push) {
                (Some(slot), Some([linear, angular])) => {
                    self.solver.push(Slot(slot), linear, angular);
                    widener.add(&piece.flight);
                    if let Some(own) = &mut self.occupants[slot as usize] {
                        own.first_step = self.solver.steps() + 1;
                        own.asleep_since = None;
                    }
                }
                (Some(_), None) => {}
                (None, _) => wanted.push((launch.building, launch.piece)),
            }
        }
        self.surroundings.is_region_new |= widener.has_widened;
    }

    /// Gives slots to as many pieces as the budget allows, which start `secs` before now.
    fn adopt(&mut self, debris: &mut CosmeticDebris, wanted: &[(BuildingId, PieceId)], budget: u32, secs: f32) {
        let mut distinct = wanted.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        // Those that move come first.
        distinct.sort_by_cached_key(|&(building, piece)| {
            debris.get(building, piece).is_none_or(|own| own.flight.is_at_rest())
        });
        let lacking = (self.solver.bodies() as usize + distinct.len()).saturating_sub(budget as usize);
        if lacking > 0 {
            let near = distinct.first().and_then(|&(building, piece)| debris.get(building, piece));
            self.evict(debris, lacking, near.map_or(Vec3::ZERO, |own| own.flight.centre));
        }
        let mut widener = self.surroundings.region.widener();
        for (building, piece) in distinct.into_iter().take(budget.saturating_sub(self.solver.bodies()) as usize) {
            let Some(own) = debris.get(building, piece) else { continue };
            let flight = own.flight;
            let Some(slot) = self.solver.add(&stand_in::body_of(&own, &flight.after(-secs))) else { break };
            let (first_step, asleep_since) = (self.solver.steps() + 1, flight.is_at_rest().then_some(self.secs));
            self.occupants[slot.0 as usize] =
                Some(Occupant { building, piece, first_step, centre: flight.centre, asleep_since });
            *self.shares.entry(building).or_default() += 1;
            widener.add(&flight);
            debris.place(building, piece, slot.0, flight);
        }
        self.surroundings.is_region_new |= widener.has_widened;
    }

    /// Frees the slots of up to `count` sleepers, the farthest from a point first. They stay where they lie.
    fn evict(&mut self, debris: &mut CosmeticDebris, count: usize, point: Vec3) {
        let has_slept =
            |own: &Occupant| own.asleep_since.is_some_and(|since| self.secs - since >= f64::from(EVICTABLE_SECS));
        let mut sleepers: Vec<(Slot, Occupant)> = self.occupied().filter(|(_, own)| has_slept(own)).collect();
        sleepers.sort_by(|a, b| b.1.centre.distance_squared(point).total_cmp(&a.1.centre.distance_squared(point)));
        for (slot, own) in sleepers.into_iter().take(count) {
            self.vacate(slot);
            debris.release(own.building, own.piece);
        }
    }

    /// Tells the simulation where the latest results have its pieces.
    fn place_all(&mut self, debris: &mut CosmeticDebris, gravity: f32, secs: f32) {
        let results = self.solver.results();
        let age = (self.solver.steps() - results.step) as f32 * secs;
        let redraws =
            self.secs - self.last_region_secs >= f64::from(READ_EVERY_SECS) * 0.9 || self.readback == Readback::Seldom;
        let mut region = Region::default();
        let mut widener = region.widener();
        for (own, slot) in self.occupants.iter_mut().zip(0..) {
            let Some(own) = own else { continue };
            let Some(body) = results.body(Slot(slot)).filter(|_| results.step >= own.first_step) else {
                debris
                    .get(own.building, own.piece)
                    .filter(|_| redraws)
                    .into_iter()
                    .for_each(|piece| widener.add(&piece.flight));
                continue;
            };
            // An awake body may have no speed for a moment, and must not pass for one at rest.
            let fall = if body.is_asleep {
                0.0
            } else if body.is_borne {
                f32::MIN_POSITIVE
            } else {
                gravity
            };
            let flight = Flight {
                centre: body.position,
                rotation: body.rotation,
                linear: body.linear,
                angular: body.angular,
                fall,
            }
            .after(age);
            if redraws {
                widener.add(&flight);
            }
            if !(body.is_asleep && own.asleep_since.is_some() && own.centre == flight.centre) {
                own.centre = flight.centre;
                own.asleep_since = body.is_asleep.then_some(self.secs);
                debris.place(own.building, own.piece, slot, flight);
            }
        }
        if redraws {
            self.last_region_secs = self.secs;
            self.surroundings.adopt_region(region);
        }
        debris.report(results.time(), results.overflows + self.surroundings.overflows);
    }
}
