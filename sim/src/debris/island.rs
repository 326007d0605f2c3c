//! One loose body, and the pieces that it carries.

use super::Pool;
use super::mass::Mass;
use crate::building::{BuildingId, Group, Holder, Instance, PieceState};
use crate::design::Budgets;
use crate::geometry::Fit;
use crate::id::{ChunkId, PieceId, Span};
use crate::math::{Aabb, Pose, Vec3, around};
use crate::physics::{Motion, Owner, Physics};
use crate::report::{Moved, Report};
use crate::site::Site;
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle};

slotmap::new_key_type! {
    pub(crate) struct IslandId;
}

/// Stands in for the rolling resistance of rough, broken faces, which matters less to larger pieces.
const ANGULAR_DAMPING: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    Awake,
    Asleep,
    /// Fixed where it lay.
    Rubble,
}

#[derive(Clone)]
pub(crate) struct Island {
    pub building: BuildingId,
    /// In order. Either chunks or one fragment.
    pub pieces: Vec<PieceId>,
    pub body: RigidBodyHandle,
    /// Nothing for rubble.
    pub pool: Option<Pool>,
    pub rest: Rest,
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
    /// The changes of velocity that hits have lately given it, as of a step.
    pub shock: (Motion, u64),
    /// Where the body was when it last moved noticeably, and at which step.
    pub calm_since: (Pose, u64),
    /// The same for where its centre was when it last got anywhere.
    pub stuck_since: (Vec3, u64),
    /// As rubble, it lies on something that can go, and not only on the ground.
    pub leans: bool,
    /// It was rubble here, and other rubble may still lie on that place.
    pub lay_in: Option<Aabb>,
    /// The step at which it came out of a standing building, if it came straight from one.
    pub released: Option<u64>,
}

/// The speed of everything but falling.
pub(crate) fn launch_speed(velocity: Vec3) -> f32 {
    velocity.with_y(velocity.y.max(0.0)).length()
}

impl Island {
    pub fn piece_state(&self) -> PieceState {
        if self.rest == Rest::Awake { PieceState::Moving } else { PieceState::Resting }
    }

    pub fn bounds(&self) -> Aabb {
        around(self.motion.centre, self.radius)
    }

    pub fn report(&self, report: &mut Report) {
        let (building, state, pose) = (self.building, self.piece_state(), self.pose);
        report.moved.extend(self.pieces.iter().map(|&piece| Moved { building, piece, state, pose }));
    }

    /// Sets the velocity and wakes the body. It is never launched faster than `limit`.
    pub fn set_velocity(&mut self, physics: &mut Physics, linear: Vec3, angular: Vec3, limit: f32) {
        let scale = (limit.max(launch_speed(self.carried)) / launch_speed(linear)).min(1.0);
        self.motion.linear = (linear * scale).with_y(linear.y.min(linear.y * scale));
        self.motion.angular = angular;
        if let Some(body) = physics.bodies.get_mut(self.body) {
            body.set_linvel(self.motion.linear, true);
            body.set_angvel(angular, true);
        }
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

/// Makes one body of `pieces`, which keep their place and their point velocities.
pub(super) fn create(
    site: &mut Site,
    physics: &mut Physics,
    building: BuildingId,
    mut pieces: Vec<PieceId>,
    (pose, motion): (Pose, Motion),
    pool: Pool,
) -> IslandId {
    pieces.sort_unstable();
    let instance = &mut site.buildings[building];
    let mass = Mass::of(instance, &pieces);
    let body_pose = pose.prepend_translation(mass.centre);
    let motion = Motion { centre: body_pose.translation, linear: motion.at(body_pose.translation), ..motion };
    let body = physics.bodies.insert(
        RigidBodyBuilder::dynamic()
            .pose(body_pose)
            .linvel(motion.linear)
            .angvel(motion.angular)
            .angular_damping(ANGULAR_DAMPING / mass.radius.max(1.0))
            .additional_mass_properties(mass.properties()),
    );

    site.debris.pools.take(pool);
    let id = site.debris.islands.insert(Island {
        building,
        pieces,
        body,
        pool: Some(pool),
        rest: Rest::Awake,
        mass: mass.kilograms,
        radius: mass.radius,
        origin: mass.centre,
        pose,
        motion,
        carried: motion.linear,
        calm_since: (body_pose, site.step),
        shock: (Motion::default(), site.step),
        is_overdue: false,
        stuck_since: (body_pose.translation, site.step),
        leans: false,
        lay_in: None,
        released: None,
    });
    let island = &site.debris.islands[id];
    island.report(&mut site.report);
    let group = Group { building, holder: Holder::Island(id) };
    island.pieces.iter().for_each(|&piece| instance.state.pieces[piece].holder = group.holder);

    let mut attach = |chunks, piece: PieceId, (building_from_shape, shape): (Pose, _)| {
        let placed = (building_from_shape.append_translation(-mass.centre), shape);
        site.owners.insert(physics, placed, instance.material(piece), Some(body), Owner { group, chunks });
    };
    let chunks: Vec<ChunkId> = island.pieces.iter().filter_map(|&piece| instance.as_chunk(piece)).collect();
    instance.archetype.cover(&chunks, Fit::Loose, |span, shape| attach(span, span.first().into(), shape));
    for &fragment in &island.pieces[chunks.len()..] {
        attach(Span::new(0, 0), fragment, instance.solid(fragment).shape(Fit::Loose).clone());
    }
    // rapier would do this only in the step, and the mass is read before then.
    physics.bodies[body].recompute_mass_properties_from_colliders(physics.colliders);
    id
}

/// Takes an island and its body out of the world. Its pieces are the caller's to place.
pub(crate) fn remove(site: &mut Site, physics: &mut Physics, id: IslandId) -> Option<Island> {
    let island = site.debris.islands.remove(id)?;
    physics.remove_body(island.body);
    if let Some(pool) = island.pool {
        site.debris.pools.give_back(pool);
    }
    if island.rest != Rest::Awake || island.lay_in.is_some() {
        site.debris.disturb(island.lay_in.unwrap_or(island.bounds()));
    }
    Some(island)
}
