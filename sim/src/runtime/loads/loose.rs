//! Stress in loose islands, so that a falling chimney or a slab across a wall snaps where it should.

use super::pressure::Push;
use crate::data::id::{BuildingId, ChunkId, IslandId};
use crate::data::math::squared;
use crate::data::memory::Allocation;
use crate::data::state::{DebrisState, Lod};
use crate::data::time::Time;
use crate::rules::building::Group;
use crate::rules::building::state::Holder;
use crate::rules::stress::{Failure, Outcome, Progress};
use crate::rules::support::network::{Network, Situation};
use crate::runtime::debris::Debris;
use crate::runtime::debris::island::Island;
use crate::runtime::hinges::Hinges;
use crate::runtime::physics::Physics;
use crate::runtime::physics::contacts::{Contacts, Force};
use crate::runtime::world::World;
use std::collections::VecDeque;

/// Smaller islands, in metres from the centre, are too stocky for their own weight to break.
pub const LEAST_RADIUS: f32 = 1.0;
/// An island that reaches this far is solved under any rule and however few bodies are free, once it lies askew
/// and is this slow.
const LARGE_RADIUS: f32 = 2.0;
const RESTING_SPEED: f32 = 0.7;
/// What has lain still for this many seconds is left in peace, or a heap would crack on and on as its bodies come free.
const BORNE_SECS: f32 = 3.0;
/// An island is looked at no more often, in seconds.
const PAUSE_SECS: f32 = 0.15;
/// Harder landings are jolts, which have cracks of their own. In multiples of the island's weight.
const HARDEST_LOAD: f32 = 3.0;
/// Islands are added to the queue until it holds about this many chunks.
const QUEUED_CHUNKS: usize = 1000;

/// An island as it was in one step. The answer is applied to whatever has become of its bonds.
#[derive(Clone)]
struct Job {
    building: BuildingId,
    chunks: usize,
    network: Network,
}

#[derive(Clone, Default)]
pub struct Loose {
    jobs: VecDeque<Job>,
    /// The work by which earlier steps have overrun their share.
    debt: u64,
    /// This step has spent most of its share, and has none left to set up more islands.
    is_spent: bool,
    /// A buffer for the islands that are due, each with the time at which it was last looked at.
    due: Vec<(Time, IslandId)>,
}

impl Loose {
    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty() || self.debt > 0 || self.is_spent
    }

    pub fn bytes(&self) -> usize {
        self.jobs.iter().map(|job| job.network.bytes()).sum()
    }

    pub fn forget(&mut self, building: BuildingId) {
        self.jobs.retain(|job| job.building != building);
    }

    /// Queues the islands that have waited longest, with the forces on them now.
    pub fn choose(
        &mut self,
        debris: &mut Debris,
        world: &mut World,
        physics: &Physics,
        contacts: &Contacts,
        hinges: &Hinges,
    ) {
        if self.is_busy() {
            return;
        }
        let can_snap = |island: &Island| {
            let instance = &world.buildings[island.building];
            let is_due = island.state == DebrisState::Moving && world.now >= island.looked_at.after(PAUSE_SECS);
            let is_slender = island.pieces.len() > 1 && island.radius >= LEAST_RADIUS;
            let has_borne_it = world.now >= island.last_fell.after(BORNE_SECS);
            if !is_due || !is_slender || has_borne_it || instance.lod == Lod::Far {
                return false;
            }
            // A frame that has folded and stopped is locked by its hinges, whose forces then say nothing of its stresses.
            if island.hinged.is_held() && island.motion.top_speed(island.radius) < RESTING_SPEED {
                return false;
            }
            let has_bodies = !island.awaits_split && !debris.free_bodies(island.building).is_short();
            // Under `Stress` a heap has many such slabs, and broken with no bodies free they would fall apart long after.
            let cannot_wait = !instance.tuned.has_stress() || instance.is_bulk(island.volume, &world.settings.budgets);
            let is_large = !instance.is_prop && island.radius >= LARGE_RADIUS && cannot_wait;
            // rapier puts the weight of what stands flat on any few of its contacts, which says nothing of its stresses.
            let lies_askew = !instance.is_upright(&island.pose) && island.motion.linear.length() < RESTING_SPEED;
            (instance.tuned.has_stress() && has_bodies) || (is_large && lies_askew)
        };
        // A new island's first contacts are those of coming loose, and not yet those of resting.
        let islands = debris.live().filter(|(_, island)| can_snap(island));
        self.due.extend(islands.map(|(id, island)| (island.looked_at, id)));
        self.due.sort_unstable();

        for (_, id) in self.due.drain(..) {
            if self.jobs.iter().map(|job| job.chunks).sum::<usize>() >= QUEUED_CHUNKS {
                break;
            }
            debris.islands[id].looked_at = world.now;
            self.jobs.extend(Job::of(world, physics, contacts, hinges, id, &debris.islands[id]));
        }
    }

    pub fn solve(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics, work: u64) {
        let mut left = work.saturating_sub(self.debt);
        self.debt = self.debt.saturating_sub(work);
        while left > 0
            && let Some(job) = self.jobs.front_mut()
        {
            world.report.switch_timed_building(Some(job.building));
            let (progress, spent) = Allocation::RebuildingSolver.during(|| job.network.solver.advance(left));
            self.debt += spent.saturating_sub(left);
            left = left.saturating_sub(spent);
            let failures = match progress {
                Progress::Working => continue,
                Progress::Idle => Vec::new(),
                Progress::Settled(failures) if only_soften(&failures) => continue,
                Progress::Settled(failures) => failures,
            };
            let building = job.building;
            let breaks = Allocation::RebuildingSolver.during(|| job.network.breaks(&failures));
            self.jobs.pop_front();
            super::break_bonds(debris, world, physics, building, &breaks);
        }
        self.is_spent = left < work / 2;
    }
}

impl Job {
    /// An island that is only falling needs no job.
    fn of(
        world: &World,
        physics: &Physics,
        contacts: &Contacts,
        hinges: &Hinges,
        id: IslandId,
        island: &Island,
    ) -> Option<Self> {
        let instance = &world.buildings[island.building];
        let push = |Force { own, at, newtons: force, .. }| {
            let at = island.pose.inverse_transform_point(at);
            Some((world.colliders.get(own)?.chunk_at(instance, at)?, at, island.pose.inverse_transform_vector(force)))
        };
        let pushes: Vec<Push> = contacts.forces_on(physics, island.body, 0.0).filter_map(push).collect();
        let group = Group { building: island.building, holder: Holder::Island(id) };
        let held: Vec<Push> = hinges.pushes_on(instance, group).collect();
        let gravity = physics.gravity.length();
        if pushes.is_empty() && held.is_empty() && squared(island.motion.angular.length()) * island.radius < gravity {
            return None;
        }
        let total: f32 = pushes.iter().map(|(.., force)| force.length()).sum();
        let scale = (HARDEST_LOAD * island.mass * gravity / total).min(1.0);

        let situation = if held.is_empty() { Situation::Falling } else { Situation::Hinged };
        let mut network =
            Network::new(instance, island.pieces.iter().map(|piece| ChunkId(piece.0)).collect(), situation);
        let pushes = pushes.into_iter().map(|(chunk, at, force)| (chunk, at, force * scale));
        network.set_loads(island.pose.inverse_transform_vector(physics.gravity), pushes.chain(held));
        network.solver.set_spin(island.pose.inverse_transform_vector(island.motion.angular));
        Some(Self { building: island.building, chunks: island.pieces.len(), network })
    }
}

/// Whether the load is still finding its way past plastic joints, so that the answer is yet to come.
fn only_soften(failures: &[Failure]) -> bool {
    !failures.is_empty() && failures.iter().all(|failure| failure.outcome == Outcome::Softened)
}
