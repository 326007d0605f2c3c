//! Mirrors the colliders that are near cosmetic debris into the solver, as obstacles.

mod parts;

use crate::solver::{ObstacleDef, ObstacleId, ObstacleKind, ObstacleMotion, Solver};
use glam::{IVec3, Vec3};
use parts::{Part, PartKey, Parts, address};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use topple_sim::math::{Aabb, Pose};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;
use topple_sim::rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, RigidBody, SharedShape};
use topple_sim::{BuildingId, CosmeticDebris, Flight, Physics};

/// The world is mirrored in cubes of this many metres.
const CELL: f32 = 8.0;
/// A piece needs what is within this many metres of where it will be for this many seconds.
const REACH: f32 = 2.0;
const FORESIGHT_SECS: f32 = 0.6;

/// The cubes of the world that are wanted.
#[derive(Default)]
pub struct Region(BTreeSet<[i32; 3]>);

/// Adds to a region. Neighbouring slots mostly want the same cubes, which this remembers.
pub struct Widener<'a> {
    region: &'a mut Region,
    last: Option<[IVec3; 2]>,
    pub has_widened: bool,
}

impl Region {
    pub fn widener(&mut self) -> Widener<'_> {
        Widener { region: self, last: None, has_widened: false }
    }

    /// Returns the cubes, joined into rows along z.
    fn boxes(&self) -> Vec<Aabb> {
        let cells: Vec<IVec3> = self.0.iter().map(|&cell| cell.into()).collect();
        let rows = cells.chunk_by(|a, b| *a + IVec3::Z == *b);
        rows.map(|row| Aabb::new(row[0].as_vec3() * CELL, (row[row.len() - 1] + 1).as_vec3() * CELL)).collect()
    }
}

impl Widener<'_> {
    pub fn add(&mut self, flight: &Flight) {
        let drop = Vec3::Y * (flight.fall * FORESIGHT_SECS * FORESIGHT_SECS / 2.0);
        let end = flight.centre + (flight.linear * FORESIGHT_SECS - drop).clamp_length_max(4.0 * CELL);
        let corners = [flight.centre.min(end) - REACH, flight.centre.max(end) + REACH];
        let [low, high] = corners.map(|corner| (corner / CELL).floor().as_ivec3());
        if self.last.is_some_and(|[least, most]| least.cmple(low).all() && most.cmpge(high).all()) {
            return;
        }
        self.last = Some([low, high]);
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                (low.z..=high.z).for_each(|z| self.has_widened |= self.region.0.insert([x, y, z]));
            }
        }
    }
}

/// A fixed part is known by its shape and its place. So rubble that merges into another collider wakes nothing.
type FixedKey = (PartKey, [u32; 7]);

struct Fixed {
    id: ObstacleId,
    users: u32,
    _source: SharedShape,
}

enum Mirrored {
    Fixed(Pose, Vec<FixedKey>),
    /// Each obstacle has its place in the collider.
    Moving(Vec<(ObstacleId, Pose)>),
}

struct Mirror {
    shape: SharedShape,
    mirrored: Mirrored,
    /// The last update that found the collider.
    seen: u64,
}

#[derive(Default)]
pub struct Surroundings {
    pub region: Region,
    /// The region has changed, so shapes of many parts have to be split again.
    pub is_region_new: bool,
    /// How many parts the solver has had no room for, since the region last changed.
    pub overflows: u32,
    mirrors: BTreeMap<(u32, u32), Mirror>,
    fixed: HashMap<FixedKey, Fixed>,
    parts: Parts,
    updates: u64,
}

/// Returns how a part of a body moved in the step that has just ended.
fn motion_of(body: &RigidBody, pose: Pose, secs: f32) -> ObstacleMotion {
    let (linear, angular) = (body.velocity_at_point(pose.translation), body.angvel());
    let rotation = glam::Quat::from_scaled_axis(angular * -secs) * pose.rotation;
    ObstacleMotion { position: pose.translation - linear * secs, rotation, linear, angular }
}

impl Surroundings {
    /// Takes in the region that the pieces need now. The old one stays until it is twice as large, because to drop an
    /// obstacle wakes all that is within its box.
    pub fn adopt_region(&mut self, Region(mut needed): Region) {
        let count = self.region.0.len();
        if count > 2 * needed.len() {
            self.region.0 = needed;
        } else {
            self.region.0.append(&mut needed);
        }
        self.is_region_new |= self.region.0.len() != count;
    }

    /// Brings the solver's obstacles up to date with the colliders that the debris of some buildings can meet.
    pub fn update(
        &mut self,
        solver: &mut Solver,
        physics: &Physics,
        debris: &CosmeticDebris,
        buildings: &[BuildingId],
    ) {
        self.updates += 1;
        let boxes = self.region.boxes();
        if self.is_region_new {
            self.overflows = 0;
        }
        let dispatcher = physics.narrow_phase.query_dispatcher();
        let queries =
            physics.broad_phase.as_query_pipeline(dispatcher, physics.bodies, physics.colliders, QueryFilter::new());
        let indexed = boxes.iter().flat_map(|&bounds| queries.intersect_aabb_conservative(bounds));
        let new = debris.new_colliders().iter().filter_map(|&handle| Some((handle, physics.colliders.get(handle)?)));
        let is_near = |collider: &Collider| {
            let own = collider.compute_aabb();
            boxes.iter().any(|bounds| bounds.intersects(&own))
        };
        let mut stale = Vec::new();
        for (handle, collider) in indexed.chain(new.filter(|(_, collider)| is_near(collider))) {
            let known = self.mirrors.get_mut(&handle.into_raw_parts());
            if known.as_ref().is_some_and(|known| known.seen == self.updates)
                || !debris.meets(collider, buildings.iter().copied())
            {
                continue;
            }
            let body = collider.parent().and_then(|body| physics.bodies.get(body));
            let body = body.filter(|body| !body.is_fixed() && !body.is_sleeping());
            let is_same_shape = |known: &&mut Mirror| address(&known.shape) == address(collider.shared_shape());
            let is_current = known.filter(is_same_shape).is_some_and(|known| {
                known.seen = self.updates;
                match (&known.mirrored, body) {
                    (Mirrored::Fixed(pose, _), None) => {
                        pose == collider.position() && !(self.is_region_new && Parts::is_composite(&known.shape))
                    }
                    (Mirrored::Moving(parts), Some(body)) => {
                        let secs = physics.integration_parameters.dt;
                        parts.iter().for_each(|&(id, within)| {
                            solver.move_obstacle(id, motion_of(body, *collider.position() * within, secs))
                        });
                        true
                    }
                    _ => false,
                }
            });
            if !is_current {
                let mirrored = self.mirror(solver, physics, debris, (handle, collider, body), &boxes);
                let mirror = Mirror { shape: collider.shared_shape().clone(), mirrored, seen: self.updates };
                stale.extend(self.mirrors.insert(handle.into_raw_parts(), mirror));
            }
        }
        stale.extend(self.mirrors.extract_if(.., |_, mirror| mirror.seen != self.updates).map(|(_, mirror)| mirror));
        stale.into_iter().for_each(|mirror| self.remove(solver, mirror));
        if std::mem::take(&mut self.is_region_new) {
            self.parts.free_unused();
        }
    }

    /// Adds the obstacles of a collider, whose body is given if that moves.
    fn mirror(
        &mut self,
        solver: &mut Solver,
        physics: &Physics,
        debris: &CosmeticDebris,
        (handle, collider, body): (ColliderHandle, &Collider, Option<&RigidBody>),
        boxes: &[Aabb],
    ) -> Mirrored {
        let (mut parts, pose, friction) = (Vec::new(), *collider.position(), collider.friction());
        let is_loose = collider.parent().and_then(|body| physics.bodies.get(body)).is_some_and(|body| !body.is_fixed());
        let yields = is_loose || debris.is_debris(handle);
        let mut add = |part: &Part, motion, kind| {
            let id = solver.add_obstacle(&ObstacleDef { shape: part.shape.clone(), motion, kind, friction, yields });
            self.overflows += u32::from(id.is_none());
            id
        };
        if let Some(body) = body {
            self.parts.split(
                collider.shared_shape(),
                Pose::IDENTITY,
                &[collider.shape().compute_local_aabb()],
                &mut parts,
            );
            let motion = |part: &Part| motion_of(body, pose * part.pose, physics.integration_parameters.dt);
            return Mirrored::Moving(
                parts
                    .iter()
                    .filter_map(|part| Some((add(part, motion(part), ObstacleKind::Moving)?, part.pose)))
                    .collect(),
            );
        }
        self.parts.split(collider.shared_shape(), pose, boxes, &mut parts);
        let is_terrain = collider.shape().as_heightfield().is_some() || collider.shape().as_trimesh().is_some();
        let kind = if is_terrain { ObstacleKind::Scenery } else { ObstacleKind::Fixed };
        let share = |part: Part| {
            let Pose { translation: position, rotation, .. } = part.pose;
            let key = (
                part.key,
                [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w].map(f32::to_bits),
            );
            if let Some(known) = self.fixed.get_mut(&key) {
                known.users += 1;
            } else {
                let id = add(&part, ObstacleMotion { position, rotation, ..ObstacleMotion::default() }, kind)?;
                self.fixed.insert(key, Fixed { id, users: 1, _source: part.source });
            }
            Some(key)
        };
        Mirrored::Fixed(pose, parts.into_iter().filter_map(share).collect())
    }

    fn remove(&mut self, solver: &mut Solver, mirror: Mirror) {
        match mirror.mirrored {
            Mirrored::Moving(parts) => parts.into_iter().for_each(|(id, _)| solver.remove_obstacle(id)),
            Mirrored::Fixed(_, keys) => {
                for key in keys {
                    let Some(known) = self.fixed.get_mut(&key) else { continue };
                    known.users -= 1;
                    if known.users == 0 {
                        solver.remove_obstacle(known.id);
                        self.fixed.remove(&key);
                    }
                }
            }
        }
    }
}
