//! One loose body, and the pieces that it carries.

use super::checks::{SETTLING_SPEED, Timer};
use super::dropping::Path;
use super::footing::Footing;
use super::mass::Mass;
use super::overlap::{self, Solidity};
use super::proxy::ProxyId;
use super::rest::{self, Bed};
use super::{DebrisState, Pool, Trigger};
use crate::data::design::Budgets;
use crate::data::geometry::Fit;
use crate::data::id::{ChunkId, Id, PieceId, Span};
use crate::data::math::{Aabb, Pose, Vec3, around};
use crate::data::memory::{Allocation, List};
use crate::data::report::{Event, Moved, Report};
use crate::rules::building::{BuildingId, Group, Holder, Instance, PieceState};
use crate::runtime::lod::Lod;
use crate::runtime::physics::{Motion, Owner, Physics};
use crate::runtime::site::Site;
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

slotmap::new_key_type! {
    pub(crate) struct IslandId;
}

/// Stands in for the rolling resistance of rough, broken faces, which matters less to larger pieces.
const ANGULAR_DAMPING: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct Island {
    pub building: BuildingId,
    /// In order. Either chunks or one fragment.
    pub pieces: List<PieceId>,
    /// Nothing while it is dropping or merged.
    pub body: Option<RigidBodyHandle>,
    /// How many its body has.
    pub colliders: u32,
    /// Only while it is moving or asleep.
    pub pool: Option<Pool>,
    pub state: DebrisState,
    pub trigger: Trigger,
    pub mass: f32,
    pub radius: f32,
    /// The centre of mass in the intact building, which is the body's origin.
    pub origin: Vec3,
    /// Takes the pieces' solids to the world.
    pub pose: Pose,
    pub motion: Motion,
    /// The velocity that it had before this step's pushes and contacts.
    pub carried: Vec3,
    /// It is really several islands, which found no bodies of their own.
    pub is_overdue: bool,
    /// Some of its pieces only touch the rest, and have no bonds to it.
    pub(super) is_block: bool,
    /// The changes of velocity that hits have lately given it, as of a step.
    pub shock: (Motion, u64),
    /// The step at which it came out of a standing building, if it came straight from one.
    pub released: Option<u64>,
    /// The step at which it was made, or the stress rule last looked at it, or it gave up a path.
    pub looked_at: u64,
    /// Its building's level of detail when it broke off.
    pub(super) born_at: Lod,
    pub(super) solidity: Solidity,
    pub(super) timer: Timer,
    /// Where it last settled, until it leaves there.
    pub(super) bed: Option<Bed>,
    pub(super) footing: Footing,
    pub(super) path: Option<Path>,
    pub(super) proxy: Option<ProxyId>,
}

/// The speed of everything but falling.
pub(crate) fn launch_speed(velocity: Vec3) -> f32 {
    velocity.with_y(velocity.y.max(0.0)).length()
}

impl Island {
    /// The pieces keep the place and the point velocities that they have in the frame. It has no body yet.
    pub(super) fn new(
        building: BuildingId,
        instance: &Instance,
        pieces: List<PieceId>,
        mass: &Mass,
        (pose, motion): (Pose, Motion),
        step: u64,
    ) -> Self {
        let centre = pose.prepend_translation(mass.centre).translation;
        let motion = Motion { centre, linear: motion.at(centre), ..motion };
        Self {
            building,
            pieces,
            body: None,
            colliders: 0,
            pool: None,
            state: DebrisState::Moving,
            trigger: Trigger::Broke,
            mass: mass.kilograms,
            radius: mass.radius,
            origin: mass.centre,
            pose,
            motion,
            carried: motion.linear,
            shock: (Motion::default(), step),
            is_overdue: false,
            is_block: false,
            released: None,
            looked_at: step,
            born_at: instance.lod,
            solidity: Solidity::Always,
            timer: Timer::default(),
            bed: None,
            footing: Footing::default(),
            path: None,
            proxy: None,
        }
    }

    pub fn piece_state(&self) -> PieceState {
        match self.state {
            DebrisState::Moving | DebrisState::Dropping | DebrisState::Scripted => PieceState::Moving,
            _ => PieceState::Resting,
        }
    }

    pub fn bounds(&self) -> Aabb {
        around(self.motion.centre, self.radius)
    }

    pub fn body_pose(&self) -> Pose {
        self.pose.prepend_translation(self.origin)
    }

    /// Its pieces' corners, in the intact building's space.
    pub fn corners<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = Vec3> + 'a {
        self.matter(instance).flat_map(|piece| instance.solid(piece).hull.vertices()).copied()
    }

    /// Its pieces, with the voxels of a carved clump in place of the clump.
    pub fn matter<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = PieceId> + 'a {
        self.pieces.iter().flat_map(|&piece| instance.matter(piece))
    }

    /// The box around it along the axes of its wall or slab, in the intact building's space, as pose and half size.
    pub fn own_box(&self, instance: &Instance) -> (Pose, Vec3) {
        let archetype = &instance.archetype;
        let axes = archetype.texture(&archetype.chunks()[instance.chunk_of(self.pieces[0])]).origin.turn;
        let bounds = Aabb::from_points(self.corners(instance).map(|corner| axes.inverse() * corner));
        (Pose::from_parts(axes * bounds.center(), axes), bounds.half_extents())
    }

    pub fn report(&self, instance: &Instance, report: &mut Report) {
        let (building, state, pose) = (self.building, self.piece_state(), self.pose);
        report.moved.extend(self.matter(instance).map(|piece| Moved { building, piece, state, pose }));
    }

    /// Sets the velocity and wakes the body. It is never launched faster than `limit`.
    pub fn set_velocity(&mut self, physics: &mut Physics, linear: Vec3, angular: Vec3, limit: f32) {
        if self.pool.is_none() && (self.state != DebrisState::Dropping || self.path.is_some()) {
            return;
        }
        let scale = (limit.max(launch_speed(self.carried)) / launch_speed(linear)).min(1.0);
        self.motion.linear = (linear * scale).with_y(linear.y.min(linear.y * scale));
        self.motion.angular = angular;
        physics.change_body(self.body, |body| {
            body.set_linvel(self.motion.linear, true);
            body.set_angvel(angular, true);
        });
    }

    /// Adds to the velocity, scaling the sum down if that would take it past `limit`.
    pub fn push(&mut self, physics: &mut Physics, linear: Vec3, angular: Vec3, limit: f32) {
        let sum = (self.motion.linear + linear).clamp_length_max(limit.max(self.motion.linear.length()));
        self.set_velocity(physics, sum, self.motion.angular + angular, limit);
    }
}

/// The pool that these pieces belong in.
pub(super) fn pool_for(instance: &Instance, pieces: &[PieceId], budgets: &Budgets) -> Pool {
    let is_shard =
        instance.as_chunk(pieces[0]).is_none() && instance.archetype.chunks()[instance.chunk_of(pieces[0])].is_pane();
    if is_shard {
        Pool::Glass
    } else if instance.volume_of(pieces) >= budgets.large_volume {
        Pool::Large
    } else {
        Pool::Small
    }
}

/// Makes one island of `pieces` that leave `group`, and keep their place and their point velocities.
/// With no pool it gets no body, and drops to its place in the rubble.
pub(super) fn create(
    site: &mut Site,
    physics: &mut Physics,
    group: Group,
    mut pieces: List<PieceId>,
    frame: (Pose, Motion),
    pool: Option<Pool>,
) -> IslandId {
    pieces.sort_unstable();
    let (building, debris) = (group.building, &mut site.debris);
    let instance = &mut site.buildings[building];
    let mass = Mass::of(instance, &pieces);
    let island = Island::new(building, instance, pieces, &mass, frame, site.step);
    let mut timer = Timer::start(&mut debris.timers, &instance.lifecycle, island.body_pose(), site.step, physics);
    // What cracks off something that lies still has done its moving.
    if group.holder != Holder::Standing && island.motion.top_speed(island.radius) < SETTLING_SPEED {
        timer.put_on_trial(site.step, physics);
    }
    let (state, trigger) = match (pool, instance.lod) {
        (Some(_), _) => (DebrisState::Moving, Trigger::Broke),
        (None, Lod::Far) => (DebrisState::Dropping, Trigger::FarAway),
        (None, _) => (DebrisState::Dropping, Trigger::PoolFull),
    };
    let id = debris.islands.insert(Island {
        pool,
        state,
        trigger,
        released: (group.holder == Holder::Standing).then_some(site.step),
        solidity: if pool.is_some() { Solidity::Always } else { Solidity::Never },
        timer,
        ..island
    });
    debris.counts[state as usize] += 1;
    let island = &debris.islands[id];
    island.report(instance, &mut site.report);
    island.pieces.iter().for_each(|&piece| instance.state.pieces[piece].holder = Holder::Island(id));
    if let Some(pool) = pool {
        debris.pools.take(pool);
        debris.live.push(id);
        embody(site, physics, id, &mass, RigidBodyType::Dynamic);
        if group.holder == Holder::Standing {
            overlap::make_way_for(site, physics, id);
        }
    } else {
        debris.piles.add(id, island);
        debris.dropping.push(id);
        debris.has_had_overlaps = true;
    }
    id
}

/// Gives an island a body and colliders.
pub(super) fn embody(site: &mut Site, physics: &mut Physics, id: IslandId, mass: &Mass, kind: RigidBodyType) {
    let _reason = Allocation::Rapier.begin();
    let island = &mut site.debris.islands[id];
    let instance = &site.buildings[island.building];
    let body = physics.bodies.insert(
        RigidBodyBuilder::new(kind)
            .pose(island.body_pose())
            .linvel(island.motion.linear)
            .angvel(island.motion.angular)
            .angular_damping(ANGULAR_DAMPING / mass.radius.max(1.0))
            .additional_mass_properties(mass.properties()),
    );
    island.body = Some(body);

    let group = Group { building: island.building, holder: Holder::Island(id) };
    let mut attach = |chunks, piece: PieceId, (building_from_shape, shape): (Pose, _)| {
        let placed = (building_from_shape.append_translation(-mass.centre), shape);
        site.owners.insert(physics, placed, instance.material(piece), Some(body), Owner { group, chunks });
    };
    let chunks: List<ChunkId> = island.pieces.iter().filter_map(|&piece| instance.as_chunk(piece)).collect();
    let whole = instance.uncarved(&chunks);
    let emit = |span: Span<ChunkId>, shape| attach(span, span.first().into(), shape);
    // Coarse cells fit each other and not the chunks that stand, so what comes straight from those keeps its own.
    if island.born_at != Lod::Full && (island.released.is_none() || kind == RigidBodyType::Fixed) {
        instance.archetype.cover_coarsely(&whole, emit);
    } else {
        instance.archetype.cover(&whole, Fit::Loose, emit);
    }
    for &clump in chunks.iter().filter(|&&chunk| instance.carved(chunk).is_some()) {
        let own = Span::new(clump.index(), clump.index() + 1);
        instance.voxels(clump).for_each(|voxel| attach(own, clump.into(), voxel.shape(Fit::Loose).clone()));
    }
    for &fragment in &island.pieces[chunks.len()..] {
        attach(Span::new(0, 0), fragment, instance.solid(fragment).shape(Fit::Loose).clone());
    }
    island.colliders = physics.bodies[body].colliders().len() as u32;
    // rapier would do this only in the step, and the mass is read before then.
    physics.bodies[body].recompute_mass_properties_from_colliders(physics.colliders);
}

/// Records and reports a transition.
pub(super) fn enter(site: &mut Site, id: IslandId, state: DebrisState, trigger: Trigger) {
    let island = &mut site.debris.islands[id];
    site.debris.counts[island.state as usize] -= 1;
    site.debris.counts[state as usize] += 1;
    let looked = island.piece_state();
    (island.state, island.trigger) = (state, trigger);
    let (building, piece) = (island.building, island.pieces[0]);
    let by = site.buildings[building].state.hooks.instigator;
    site.report.events.push(Event::Debris { building, piece, state, trigger, by });
    if island.piece_state() != looked {
        island.report(&site.buildings[island.building], &mut site.report);
    }
}

/// Takes an island and its body out of the world. Its pieces are the caller's to place.
pub(super) fn remove(site: &mut Site, physics: &mut Physics, id: IslandId) -> Option<Island> {
    match site.debris.islands.get(id)?.pool {
        Some(pool) => {
            site.debris.pools.give_back(pool);
            site.debris.live.remove_item(&id);
        }
        None => rest::leave_pile(site, physics, id),
    }
    let island = site.debris.islands.remove(id)?;
    site.debris.counts[island.state as usize] -= 1;
    island.body.into_iter().for_each(|body| physics.remove_body(body));
    match island.bed {
        Some(bed) => site.debris.disturb(bed.bounds),
        None if island.state != DebrisState::Moving => site.debris.disturb(island.bounds()),
        None => {}
    }
    Some(island)
}
