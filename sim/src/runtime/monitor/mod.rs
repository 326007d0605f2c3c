//! Checks, at every step, the things that must never happen.

#[cfg(all(test, feature = "bake"))]
mod tests;

use crate::data::id::{BuildingId, ChunkId, Id, IslandId, PieceId};
use crate::data::state::{DebrisState, Pool};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, island};
use crate::runtime::hits::projectiles::Projectiles;
use crate::runtime::physics::Physics;
use crate::runtime::physics::motion::Motions;
use crate::runtime::settings::Settings;
use crate::runtime::world::World;
use rapier3d::prelude::RigidBodyHandle;
use slotmap::SecondaryMap;

/// A run that has gone wrong is told so this many times at most.
const MOST_VIOLATIONS: usize = 100;
/// In metres: the gap across which a piece still rests on something, and an overlap that is too deep.
const RESTING_GAP: f32 = 0.03;
const DEEP_OVERLAP: f32 = 0.05;
/// rapier's contacts are springs. They may give back this share of a crash, over about this many seconds.
const REBOUND_SHARE: f64 = 0.1;
const REBOUND_SECS: f32 = 0.25;

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
#[non_exhaustive]
pub enum Fault {
    #[error("its pose or velocity is not finite")]
    NotFinite,
    #[error("it was launched at {speed:.1} m/s, over the limit of {limit}")]
    #[non_exhaustive]
    OverLaunchLimit { speed: f32, limit: f32 },
    #[error("pieces and recorded dust come to {found:.4} m³, but the building had {baked:.4}")]
    #[non_exhaustive]
    VolumeChanged { found: f64, baked: f64 },
    #[error("the debris gained {joules:.0} J from nowhere")]
    #[non_exhaustive]
    EnergyFromNowhere { joules: f64 },
    #[error("it was put to rest with nothing under it")]
    RestsInAir,
    #[error("it stands with no path to an anchor, and is not waiting for a body")]
    StandsUnanchored,
    #[error("it is {depth:.2} m under the ground")]
    #[non_exhaustive]
    UnderGround { depth: f32 },
    #[error("it overlapped something by {depth:.3} m when it came loose")]
    #[non_exhaustive]
    OverlapsOnRelease { depth: f32 },
    #[error("{used} bodies are in use where there are {capacity}")]
    #[non_exhaustive]
    OverCapacity { used: u32, capacity: u32 },
    #[error("it and its body do not name each other")]
    Unowned,
}

/// A broken invariant. It is a bug in Topple, or in the design if parts overlap the game's own colliders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Violation {
    /// The step in which it happened, from 0.
    pub step: u64,
    /// The piece, where one is to blame.
    pub piece: Option<(BuildingId, PieceId)>,
    /// What went wrong.
    pub fault: Fault,
}

#[derive(Clone, Default)]
pub struct Monitor {
    pub violations: Vec<Violation>,
    pub longest_wait_steps: u64,
    /// Each awake body's energy before the step.
    energies: Vec<(RigidBodyHandle, f64)>,
    /// What squeezed contacts may still give back, in joules.
    stored_joules: f64,
    /// The bodies in each pool, and in all, that were given out before the budgets last changed.
    over_lowered_budgets: [u32; 4],
    /// What rapier has just put to sleep on something. If the same step breaks that, rapier wakes it in the next.
    slept_held: Vec<IslandId>,
    resting: SecondaryMap<IslandId, DebrisState>,
    /// What each building's counts were when it was last checked whole.
    checked: SecondaryMap<BuildingId, (u64, usize, [u64; 2])>,
}

fn energy(physics: &Physics, body: RigidBodyHandle) -> Option<f64> {
    let body = physics.bodies.get(body)?;
    let potential = -f64::from(body.mass()) * physics.gravity.as_dvec3().dot(body.translation().as_dvec3());
    Some(f64::from(body.kinetic_energy()) + potential)
}

fn is_held(physics: &Physics, island: &Island) -> bool {
    island.hinged.is_held()
        || physics.touches(island.body).any(|touch| touch.gap < RESTING_GAP && touch.normal.y > -0.5)
}

fn blame(island: &Island) -> Option<(BuildingId, PieceId)> {
    Some((island.building, island.pieces[0]))
}

impl Monitor {
    /// Accepts the bodies that are in use now, whatever the budgets have become.
    pub fn note_budgets_changed(&mut self, [small, large, glass]: [u32; 3]) {
        self.over_lowered_budgets = [small, large, glass, small + large + glass];
    }

    fn report(&mut self, step: u64, piece: Option<(BuildingId, PieceId)>, fault: Fault) {
        let kind = std::mem::discriminant(&fault);
        let is_known = |known: &Violation| known.piece == piece && std::mem::discriminant(&known.fault) == kind;
        if self.violations.len() < MOST_VIOLATIONS && !self.violations.iter().any(is_known) {
            self.violations.push(Violation { step, piece, fault });
        }
    }

    pub fn before_physics(
        &mut self,
        debris: &Debris,
        settings: &Settings,
        step: u64,
        physics: &mut Physics,
        projectiles: &Projectiles,
    ) {
        self.check_launches(debris, settings, step, physics);
        let bodies =
            debris.live().filter_map(|(_, island)| island.body).chain(projectiles.iter().map(|ball| ball.body));
        self.energies.clear();
        self.energies.extend(bodies.filter_map(|body| Some((body, energy(physics, body)?))));
    }

    /// Looks at what rapier did, before Topple has answered any of it.
    pub fn after_physics(&mut self, debris: &Debris, world: &World, physics: &Physics, motions: &Motions) {
        let (colliders, step) = (&world.colliders, world.step);
        let crosses_scenery = |island: &Island| {
            let instance = &world.buildings[island.building];
            island.pieces.iter().any(|&piece| instance.is_held_by_scenery(instance.chunk_of(piece)))
        };
        for (_, island) in debris.live().filter(|(_, island)| island.released == Some(step) && !crosses_scenery(island))
        {
            let came_loose_with = |collider| match colliders.get(collider).map(|owner| owner.group.holder) {
                Some(Holder::Island(other)) => {
                    debris.islands.get(other).is_some_and(|other| other.released == island.released)
                }

                _ => physics.is_fixed(collider),
            };
            let deepest = physics
                .touches(island.body)
                .filter(|touch| came_loose_with(touch.other))
                .map(|touch| -touch.measured_gap);
            if let Some(depth) = deepest.reduce(f32::max).filter(|&depth| depth > DEEP_OVERLAP) {
                self.report(step, blame(island), Fault::OverlapsOnRelease { depth });
            }
        }

        let fell_asleep = |island: &Island| {
            island.state == DebrisState::Moving && physics.body(island.body).is_some_and(|body| body.is_sleeping())
        };
        self.slept_held.clear();
        self.slept_held
            .extend(debris.live().filter(|(_, own)| fell_asleep(own) && is_held(physics, own)).map(|(id, _)| id));

        // The game's own bodies can bring any energy with them.
        let is_ours = |body: &RigidBodyHandle| self.energies.iter().any(|(ours, _)| ours == body);
        if motions.awake().len() > self.energies.len() || !motions.awake().iter().rev().take(8).all(is_ours) {
            return;
        }
        let (mut gained, mut allowed) = (0.0, 1.0);
        for &(handle, before) in &self.energies {
            let (Some(after), Some(body)) = (energy(physics, handle), physics.bodies.get(handle)) else { continue };
            gained += after - before;
            // rapier lifts overlapping bodies apart, at up to this speed.
            let lift = physics.integration_parameters.max_corrective_velocity() * physics.step_secs();
            allowed += f64::from(body.mass() * physics.gravity.length() * lift + body.kinetic_energy() * 0.05);
        }
        if gained > allowed + self.stored_joules {
            self.report(step, None, Fault::EnergyFromNowhere { joules: gained });
        }
        let kept = 1.0 - f64::from(physics.step_secs() / REBOUND_SECS).min(1.0);
        let stored = if gained < 0.0 { -gained * REBOUND_SHARE } else { (allowed - gained).min(0.0) };
        self.stored_joules = (self.stored_joules * kept + stored).max(0.0);
    }

    pub fn after_step(&mut self, debris: &Debris, world: &World, physics: &Physics) {
        self.check_launches(debris, &world.settings, world.step, physics);
        self.check_pools(debris, &world.settings, world.step, physics);
        for (id, island) in &debris.islands {
            if let Some(fault) = self.fault_of(world, physics, id, island) {
                self.report(world.step, blame(island), fault);
            }
        }
        for &building in &world.active {
            let state = &world.buildings[building].state;
            let counts = (state.bonds_broken, state.pieces.len(), [state.revision, state.dust_volume.to_bits()]);
            let is_settled = !state.support.is_searching() && !state.hooks.is_performing;
            if is_settled
                && (self.checked.insert(building, counts) != Some(counts) || state.support.waiting_islands() > 0)
            {
                self.check_building(debris, world, physics, building);
            }
        }
    }

    fn check_launches(&mut self, debris: &Debris, settings: &Settings, step: u64, physics: &Physics) {
        let limit = settings.budgets.launch_speed;
        for (_, island) in debris.live() {
            let speed = physics.body(island.body).map_or(0.0, |body| island::launch_speed(body.linvel()));
            if speed > limit.max(island::launch_speed(island.velocity_before_step)) * 1.001 {
                self.report(step, blame(island), Fault::OverLaunchLimit { speed, limit });
            }
        }
    }

    fn check_pools(&mut self, debris: &Debris, settings: &Settings, step: u64, physics: &Physics) {
        let budgets = &settings.budgets;
        let is_dynamic = |island: &&Island| physics.body(island.body).is_some_and(|body| body.is_dynamic());
        let in_use = |pool: Option<Pool>| {
            let dynamic = debris.islands.values().filter(is_dynamic);
            dynamic.filter(|island| pool.is_none() || island.pool == pool).count() as u32
        };
        let pools = Pool::EACH.map(|pool| (in_use(Some(pool)), pool.capacity(budgets)));
        for (index, (used, capacity)) in pools.into_iter().chain([(in_use(None), budgets.bodies)]).enumerate() {
            // A budget that was lowered below what is in use may only drain.
            let surplus = &mut self.over_lowered_budgets[index];
            *surplus = used.min(*surplus);
            if used > capacity.max(*surplus) {
                self.report(step, None, Fault::OverCapacity { used, capacity });
            }
        }
    }

    fn fault_of(&mut self, world: &World, physics: &Physics, id: IslandId, island: &Island) -> Option<Fault> {
        let was = self.resting.insert(id, island.state);
        if island.state != DebrisState::Moving && was == Some(island.state) {
            return None;
        }
        let instance = &world.buildings[island.building];
        let Some(body) = physics.body(island.body) else {
            let needs_none = matches!(island.state, DebrisState::Dropping | DebrisState::Merged);
            return if island.pose.is_finite() {
                (!needs_none).then_some(Fault::Unowned)
            } else {
                Some(Fault::NotFinite)
            };
        };
        let names_it =
            |&collider: &_| world.colliders.get(collider).is_some_and(|owner| owner.group.holder == Holder::Island(id));
        if !body.colliders().iter().all(names_it)
            || island.pieces.iter().any(|&piece| instance.holder(piece) != Holder::Island(id))
        {
            return Some(Fault::Unowned);
        }
        if !(body.position().is_finite() && body.linvel().is_finite() && body.angvel().is_finite()) {
            return Some(Fault::NotFinite);
        }
        // A fast piece dips into the ground for a step before rapier sees it.
        let dip = island.radius
            + RESTING_GAP
            + island.velocity_before_step.length().max(island.motion.linear.length()) * physics.step_secs() * 2.0;
        if let Some(depth) =
            world.settings.ground.map(|ground| ground - body.translation().y).filter(|&depth| depth > dip)
        {
            return Some(Fault::UnderGround { depth });
        }
        let has_just_stopped = island.state != DebrisState::Moving && was == Some(DebrisState::Moving);
        let was_held_asleep = island.state == DebrisState::Asleep && self.slept_held.contains(&id);
        (has_just_stopped && !is_held(physics, island) && !was_held_asleep).then_some(Fault::RestsInAir)
    }

    fn check_building(&mut self, debris: &Debris, world: &World, physics: &Physics, building: BuildingId) {
        let (instance, step) = (&world.buildings[building], world.step);
        let Instance { archetype, state, .. } = instance;
        let mut found = state.dust_volume;
        for (piece, slot) in state.pieces.entries() {
            match slot.holder {
                Holder::Island(id) if !debris.islands.contains_key(id) => {
                    self.report(step, Some((building, piece)), Fault::Unowned)
                }
                Holder::Standing | Holder::Island(_) | Holder::Cosmetic(_) => {
                    found += f64::from(instance.volume_of(&[piece]))
                }
                Holder::Dust | Holder::Split | Holder::Carried => {}
            }
        }
        if (found - archetype.volume()).abs() > archetype.volume() * 1e-3 {
            self.report(step, None, Fault::VolumeChanged { found, baked: archetype.volume() });
        }

        // A plain flood from the anchors, which shares nothing with the searches that it checks.
        let mut is_reached: Vec<bool> =
            archetype.chunks().ids().map(|chunk| state.stands(chunk) && state.chunk(chunk).anchored).collect();
        let mut open: Vec<ChunkId> = archetype.chunks().ids().filter(|chunk| is_reached[chunk.index()]).collect();
        while let Some(chunk) = open.pop() {
            let links =
                archetype.graph.links(chunk).iter().filter(|link| state.holds(link.bond) && state.stands(link.other));
            for other in links.map(|link| link.other) {
                if !is_reached[other.index()] {
                    is_reached[other.index()] = true;
                    open.push(other);
                }
            }
        }
        for chunk in archetype.chunks().ids().filter(|&chunk| state.stands(chunk) && !is_reached[chunk.index()]) {
            match state.support.waiting_since(&[chunk]) {
                Some(since) => {
                    let steps = (world.now.since(since) / physics.step_secs()).round() as u64;
                    self.longest_wait_steps = self.longest_wait_steps.max(steps);
                }
                None => return self.report(step, Some((building, chunk.into())), Fault::StandsUnanchored),
            }
        }
    }
}
