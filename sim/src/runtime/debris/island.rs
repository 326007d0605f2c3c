//! One loose body, and the pieces that it carries.

use super::checks::{SETTLING_SPEED, Timer};
use super::dropping::Path;
use super::mass::Mass;
use super::overlap::{Solidity, Suspects};
use super::proxy::ProxyId;
use super::rest::RestPose;
use super::support_contacts::SupportContacts;
use super::{Debris, body, overlap, remove_first, rest};
use crate::data::archetype::{Covered, Detail};
use crate::data::design::Budgets;
use crate::data::event::Event;
use crate::data::geometry::PlacedShape;
use crate::data::id::{BuildingId, ChunkId, IslandId, PieceId};
use crate::data::math::{Aabb, Pose, Vec3, around, distance_to_bounds};
use crate::data::motion::Motion;
use crate::data::report::Moved;
use crate::data::state::{DebrisState, Lod, PieceState, Pool, Trigger};
use crate::data::time::Time;
use crate::rules::building::state::Holder;
use crate::rules::building::{Buildings, Group, Instance};
use crate::runtime::physics::Physics;
use crate::runtime::report::Report;
use crate::runtime::world::World;
use rapier3d::prelude::{RigidBodyHandle, RigidBodyType};

/// An island of up to this many pieces that comes loose deep in scenery drops to a free place.
const MOST_EMBEDDED_PIECES: usize = 3;

#[derive(Clone)]
pub struct Island {
    pub building: BuildingId,
    /// The pieces are in order, and are either chunks or one fragment.
    pub pieces: Vec<PieceId>,
    /// Some of its pieces stand for the voxels that they carry.
    pub has_carved_clumps: bool,
    /// It has no body while it is dropping or merged.
    pub body: Option<RigidBodyHandle>,
    /// How many colliders its body has.
    pub colliders: u32,
    /// It is in a pool only while it is moving or asleep.
    pub pool: Option<Pool>,
    pub state: DebrisState,
    pub trigger: Trigger,
    pub mass: f32,
    pub volume: f32,
    pub radius: f32,
    /// The centre of mass in the intact building, which is the body's origin.
    pub origin: Vec3,
    /// The pose takes the pieces' solids to the world.
    pub pose: Pose,
    pub motion: Motion,
    /// The velocity that it had before this step's pushes and contacts.
    pub velocity_before_step: Vec3,
    /// Its contacts have lately borne impulses that are large for its mass.
    pub is_strained: bool,
    /// It is really several islands, which found no bodies of their own.
    pub awaits_split: bool,
    /// When it, or an island that it broke from, first had to wait so. Settling clears it.
    pub first_waited: Option<Time>,
    /// The pool that must have bodies to spare before it is worth splitting.
    pub awaited_pool: Pool,
    /// Some of its pieces only touch the rest, and have no bonds to it.
    pub is_bundle: bool,
    /// The changes of velocity that hits have lately given it, and when.
    pub shock: (Motion, Time),
    pub spread: Option<Spread>,
    /// The step at which it came out of a standing building, if it came straight from one.
    pub released: Option<u64>,
    pub born: Time,
    /// When it, or the island that it broke from, last came loose or moved at a falling speed.
    pub last_fell: Time,
    /// When it was made, or the stress rule last looked at it, or it gave up a path.
    pub looked_at: Time,
    /// When it lost its support and found no body.
    pub wants_body_since: Option<Time>,
    /// Its building's level of detail when it broke off.
    pub born_at: Lod,
    pub solidity: Solidity,
    pub hinged: Hinged,
    pub timer: Timer,
    /// Where it last settled, until it leaves there.
    pub rest_pose: Option<RestPose>,
    pub contacts: SupportContacts,
    pub path: Option<Path>,
    /// How often it has looked for a place to drop to since it last lay still.
    pub drop_attempts: u8,
    pub proxy: Option<ProxyId>,
}

/// The part of a throw that a piece gets once it is out of the hole.
#[derive(Clone, Copy)]
pub struct Spread {
    pub at: Time,
    pub linear: Vec3,
    pub angular: Vec3,
}

/// What is at the other ends of an island's hinges.
#[derive(Clone, Copy, Default)]
pub struct Hinged {
    /// One of them is what stands, or has settled.
    pub to_firm: bool,
    /// One of them is what stands.
    pub to_standing: bool,
    /// One of them has not settled.
    pub to_restless: bool,
    /// It is a leaf on a hinge of the design.
    pub swings: bool,
}

/// Emits shapes that fill some pieces, which are in order, in the intact building's space.
pub fn cover(
    instance: &Instance,
    pieces: &[PieceId],
    detail: Detail,
    mut emit: impl FnMut(Covered, PieceId, PlacedShape),
) {
    let chunks: Vec<ChunkId> = pieces.iter().filter_map(|&piece| instance.as_chunk(piece)).collect();
    instance.archetype.cover(&instance.uncarved(&chunks), detail, |own, shape| {
        let piece = own.first().into();
        emit(own, piece, shape)
    });
    for &clump in chunks.iter().filter(|&&chunk| instance.carved(chunk).is_some()) {
        for voxel in instance.voxels(clump) {
            emit(Covered::of(&[clump]), clump.into(), voxel.shape(detail.fit()).clone());
        }
    }
    for &fragment in &pieces[chunks.len()..] {
        emit(Covered::NOTHING, fragment, instance.solid(fragment).shape(detail.fit()).clone());
    }
}

/// The speed of everything but falling.
pub fn launch_speed(velocity: Vec3) -> f32 {
    velocity.with_y(velocity.y.max(0.0)).length()
}

/// Scales sideways and upward speed down to a limit, and never slows a fall.
fn limit_launch(velocity: Vec3, limit: f32) -> Vec3 {
    let scaled = velocity * (limit / launch_speed(velocity)).min(1.0);
    scaled.with_y(scaled.y.min(velocity.y))
}

impl Hinged {
    pub fn is_held(self) -> bool {
        self.to_firm || self.to_restless
    }
}

impl Island {
    /// The pieces keep the place and the point velocities that they have in the frame. It has no body yet.
    pub fn new(
        building: BuildingId,
        instance: &Instance,
        pieces: Vec<PieceId>,
        mass: &Mass,
        (pose, motion): (Pose, Motion),
        now: Time,
    ) -> Self {
        let centre = pose.prepend_translation(mass.centre).translation;
        let motion = Motion { centre, linear: motion.at(centre), ..motion };
        Self {
            building,
            volume: instance.volume_of(&pieces),
            has_carved_clumps: pieces.iter().any(|&piece| instance.carved(piece).is_some()),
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
            velocity_before_step: motion.linear,
            shock: (Motion::default(), now),
            spread: None,
            // It may take over the contacts of the island that it broke from.
            is_strained: true,
            awaits_split: false,
            first_waited: None,
            awaited_pool: Pool::Small,
            is_bundle: false,
            released: None,
            born: now,
            last_fell: now,
            looked_at: now,
            wants_body_since: None,
            born_at: instance.lod,
            solidity: Solidity::Always,
            hinged: Hinged::default(),
            timer: Timer::default(),
            rest_pose: None,
            contacts: SupportContacts::default(),
            path: None,
            drop_attempts: 0,
            proxy: None,
        }
    }

    pub fn take_mass(&mut self, mass: &Mass) {
        self.origin = mass.centre;
        self.radius = mass.radius;
        self.mass = mass.kilograms;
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

    pub fn may_reach(&self, bounds: &Aabb) -> bool {
        distance_to_bounds(bounds, self.motion.centre) <= self.radius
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

    /// Emits the collision shapes of some of its pieces in the intact building's space, each with its chunks
    /// and a piece of its material.
    pub fn shapes(&self, instance: &Instance, pieces: &[PieceId], emit: impl FnMut(Covered, PieceId, PlacedShape)) {
        cover(instance, pieces, self.detail(), emit);
    }

    /// How closely its colliders follow its pieces.
    pub fn detail(&self) -> Detail {
        if self.born_at == Lod::Full { Detail::Near } else { Detail::Far }
    }

    pub fn report(&self, instance: &Instance, report: &mut Report) {
        let (building, state, pose) = (self.building, self.piece_state(), self.pose);
        let moved = |piece| Moved { building, piece, state, pose };
        if self.has_carved_clumps {
            report.moved.extend(self.matter(instance).map(moved));
        } else {
            report.moved.extend(self.pieces.iter().copied().map(moved));
        }
    }

    /// Sets the velocity and wakes the body. It is never launched faster than `limit`.
    pub fn set_velocity(&mut self, physics: &mut Physics, linear: Vec3, angular: Vec3, limit: f32) {
        if self.pool.is_none() && (self.state != DebrisState::Dropping || self.path.is_some()) {
            return;
        }
        self.motion.linear = limit_launch(linear, limit.max(launch_speed(self.velocity_before_step)));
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

pub fn is_shard(instance: &Instance, pieces: &[PieceId]) -> bool {
    instance.as_chunk(pieces[0]).is_none() && instance.archetype.chunks()[instance.chunk_of(pieces[0])].is_pane()
}

/// The pool that these pieces belong in.
pub fn pool_for(instance: &Instance, pieces: &[PieceId], budgets: &Budgets) -> Pool {
    if is_shard(instance, pieces) {
        Pool::Glass
    } else if instance.volume_of(pieces) >= budgets.large_volume {
        Pool::Large
    } else {
        Pool::Small
    }
}

/// Makes one island of `pieces` that leave `group`, and keep their place and their point velocities.
/// With no pool it gets no body, and drops to its place in the rubble. With `old` it takes over that island's body.
pub fn create(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    group: Group,
    mut pieces: Vec<PieceId>,
    frame: (Pose, Motion),
    (pool, old): (Option<Pool>, Option<&Island>),
) -> IslandId {
    pieces.sort_unstable();
    let building = group.building;
    let instance = &mut world.buildings[building];
    instance.state.islands_made = instance.state.islands_made.wrapping_add(1);
    let mass = Mass::of(instance, &pieces);
    // rapier would shoot it out of the ground.
    let is_embedded = group.holder == Holder::Standing
        && pieces.len() <= MOST_EMBEDDED_PIECES
        && instance.embedded_among(&pieces).next().is_some();
    let pool = pool.filter(|_| !is_embedded);
    let mut island = Island::new(building, instance, pieces, &mass, frame, world.now);
    // The rim of something that spins is faster than its centre, which is all that the limit has seen.
    let limit = world.settings.budgets.launch_speed.max(launch_speed(frame.1.linear));
    island.motion.linear = limit_launch(island.motion.linear, limit);
    island.velocity_before_step = island.motion.linear;
    let mut timer = Timer::start(instance, island.body_pose(), world.now);
    // What cracks off something that lies still has done its moving.
    if group.holder != Holder::Standing && island.motion.top_speed(island.radius) < SETTLING_SPEED {
        timer.put_on_trial(world.now);
    }
    let (state, trigger) = match (pool, instance.lod) {
        (Some(_), _) => (DebrisState::Moving, Trigger::Broke),
        (None, Lod::Far) => (DebrisState::Dropping, Trigger::FarAway),
        (None, _) if is_embedded => (DebrisState::Dropping, Trigger::Broke),
        (None, _) => (DebrisState::Dropping, Trigger::PoolFull),
    };
    let id = debris.islands.insert(Island {
        pool,
        state,
        trigger,
        released: (group.holder == Holder::Standing).then_some(world.step),
        solidity: if pool.is_some() { Solidity::Always } else { Solidity::Overlapping },
        timer,
        ..island
    });
    debris.counts[state as usize] += 1;
    let island = &debris.islands[id];
    island.report(instance, &mut world.report);
    island.pieces.iter().for_each(|&piece| instance.state.pieces[piece].holder = Holder::Island(id));
    if let Some(pool) = pool {
        debris.pools.take(pool);
        debris.live.push(id);
        match old {
            Some(old) => body::take_over(debris, world, physics, id, &mass, old),
            None => body::create(debris, world, physics, id, &mass, RigidBodyType::Dynamic),
        }
        if group.holder == Holder::Standing {
            overlap::make_way_for(debris, world, physics, id, Suspects::Unsound);
        }
    } else {
        debris.piles.add(id, island);
        debris.dropping.push(id);
    }
    id
}

/// Records and reports a transition.
pub fn enter(
    debris: &mut Debris,
    buildings: &Buildings,
    report: &mut Report,
    id: IslandId,
    state: DebrisState,
    trigger: Trigger,
) {
    let island = &mut debris.islands[id];
    debris.counts[island.state as usize] -= 1;
    debris.counts[state as usize] += 1;
    let looked = island.piece_state();
    island.state = state;
    island.trigger = trigger;
    let (building, piece) = (island.building, island.pieces[0]);
    let by = buildings[building].state.hooks.instigator;
    report.events.push(Event::Debris { building, piece, state, trigger, by });
    if island.piece_state() != looked {
        debris.survey.note_change(building);
        island.report(&buildings[island.building], report);
    }
}

/// Takes an island and its body out of the world. Its pieces are the caller's to place.
pub fn remove(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> Option<Island> {
    let island = detach(debris, world, physics, id)?;
    island.body.into_iter().for_each(|body| physics.remove_body(body));
    Some(island)
}

/// Gives an island's place back to its pool, or takes it out of its pile.
pub fn leave_pool_or_pile(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    match debris.islands[id].pool {
        Some(pool) => {
            debris.pools.give_back(pool);
            remove_first(&mut debris.live, id);
        }
        None => rest::leave_pile(debris, world, physics, id),
    }
}

/// Takes an island out of the world, and leaves its body to the caller.
pub fn detach(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> Option<Island> {
    debris.islands.get(id)?;
    leave_pool_or_pile(debris, world, physics, id);
    let island = debris.islands.remove(id)?;
    debris.counts[island.state as usize] -= 1;
    debris.survey.note_change(island.building);
    // Others may have planned to land on it.
    if let Some(path) = &island.path {
        debris.disturb(path.to.bounds);
    }
    match island.rest_pose {
        Some(rest_pose) => debris.disturb(rest_pose.bounds),
        None if island.state != DebrisState::Moving => debris.disturb(island.bounds()),
        None => {}
    }
    Some(island)
}
