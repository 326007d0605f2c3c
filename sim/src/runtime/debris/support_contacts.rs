//! What an island in a pile lies on, and whether that is still there.

use super::checks::SETTLING_SPEED;
use super::ground::Ground;
use super::island::Island;
use super::{Debris, ground};
use crate::data::id::IslandId;
use crate::data::math::{Aabb, Vec3, around, grown};
use crate::data::memory::Allocation;
use crate::data::time::Time;
use crate::runtime::colliders::Colliders;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, Ray};

/// Each contact is probed with a ball of this radius, in metres, which lies this far clear of the island itself.
const PROBE_RADIUS: f32 = 0.035;
const PROBE_GAP: f32 = 0.015;
/// The game's ground is looked for along this many metres, from the far side of that ball.
const SURFACE_REACH: f32 = 0.16;
/// It stays balanced with its centre this far outside the contacts that are left, as a share of its radius.
const OVERHANG: f32 = 0.2;
/// The directions of the compass, as x and z.
const WAYS: [[f32; 2]; 8] =
    [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, 0.0], [-1.0, -1.0], [0.0, -1.0], [1.0, -1.0]];

#[derive(Clone, Default)]
pub struct SupportContacts {
    /// The box around its contacts with buildings and debris.
    pub bounds: Option<Aabb>,
    /// The collider of the game's that it lies on, if any.
    pub bearer: Option<ColliderHandle>,
    /// Disturbances before this step do not count.
    first_step: u64,
    /// For each direction, the contact that is farthest out.
    probes: [Option<Probe>; WAYS.len()],
}

#[derive(Clone, Copy, PartialEq)]
struct Probe {
    /// The point is just inside what bore the island, and the normal points out of that.
    at: Vec3,
    normal: Vec3,
}

impl SupportContacts {
    /// Reads the contacts of an island's body.
    pub fn of(debris: &Debris, world: &World, physics: &Physics, id: IslandId) -> Self {
        let mut contacts = Self::default();
        let is_clamped = ground::ground_below(debris, &world.colliders, physics, id) != Ground::Firm;
        let holds = if is_clamped { ground::is_near } else { ground::carries };
        for touch in physics.touches(debris.islands[id].body).filter(holds) {
            if world.colliders.is_ours(touch.other) {
                // A bearer that has sunk a little still counts, so its going must be noticed as far as a probe reaches.
                let reach = Aabb::from_points([touch.at, touch.at - touch.normal * (2.0 * PROBE_RADIUS + PROBE_GAP)]);
                contacts.bounds.get_or_insert(reach).merge(&reach);
            } else if physics.is_fixed(touch.other) {
                contacts.bearer = Some(touch.other);
            }
            let probe = Probe { at: touch.at - touch.normal * (PROBE_RADIUS + PROBE_GAP), normal: touch.normal };
            for (known, [x, z]) in contacts.probes.iter_mut().zip(WAYS) {
                if known.is_none_or(|known| (probe.at - known.at).dot(Vec3::new(x, 0.0, z)) > 0.0) {
                    *known = Some(probe);
                }
            }
        }
        contacts
    }

    /// Stands in for contacts that are not known. Any disturbance in `bounds` wakes the island.
    pub fn guessed(bounds: Option<Aabb>, bearer: Option<ColliderHandle>) -> Self {
        Self { bounds, bearer, ..Self::default() }
    }

    pub fn are_guessed(&self) -> bool {
        self.bounds.is_some() && self.probes().next().is_none()
    }

    pub fn heeding_from(self, first_step: u64) -> Self {
        Self { first_step, ..self }
    }

    fn probes(&self) -> impl Iterator<Item = Probe> {
        self.probes.chunk_by(|a, b| a == b).filter_map(|same| same[0])
    }

    pub fn are_heeded(&self, step: u64) -> bool {
        step >= self.first_step
    }

    pub fn is_in(&self, place: &Aabb, step: u64) -> bool {
        self.are_heeded(step) && self.bounds.is_some_and(|bounds| bounds.intersects(place))
    }
}

/// What a probe finds under an island.
#[derive(Clone, Copy, PartialEq)]
enum Bearer {
    /// The ground, what stands, or a proxy.
    Fixed,
    Island(IslandId),
    /// One of the game's bodies, which moves.
    Body,
}

/// Calls `found` for each thing at a probe, other than the island itself.
fn find_bearers(
    debris: &Debris,
    colliders: &Colliders,
    physics: &Physics,
    id: IslandId,
    Probe { at: probe, normal }: Probe,
    mut found: impl FnMut(Bearer),
) {
    let _allocating = Allocation::Rapier.begin();
    let solid = QueryFilter::default().exclude_sensors().groups(colliders.debris_groups(debris.islands[id].building));
    let queries = physics.queries(solid);
    let is_there = |handle: ColliderHandle, collider: &Collider| match colliders.is_ours(handle) {
        true => collider.shape().distance_to_point(collider.position(), probe, true) <= PROBE_RADIUS,
        // Terrain has no inside, so the probe lies under it and must look back up.
        false => collider.shape().intersects_ray(
            collider.position(),
            &Ray::new(probe - normal * PROBE_RADIUS, normal),
            SURFACE_REACH,
        ),
    };
    let is_other = |other: &IslandId| *other != id && debris.islands.contains_key(*other);
    for (collider, near) in queries.intersect_aabb_conservative(around(probe, SURFACE_REACH)) {
        let pile = colliders.building(collider).filter(|&own| debris.rubble_collider(own) == Some(collider));
        match (pile, colliders.get(collider).and_then(|owner| owner.group.holder.island())) {
            (Some(building), _) => {
                let bounds = around(probe, PROBE_RADIUS);
                let merged = debris.piles.merged_at(building, physics, &bounds, probe, PROBE_RADIUS);
                merged.filter(is_other).map(Bearer::Island).for_each(&mut found);
            }
            _ if !is_there(collider, near) => {}
            (_, Some(island)) if is_other(&island) => found(Bearer::Island(island)),
            (_, Some(_)) => {}
            _ => found(if physics.is_fixed(collider) { Bearer::Fixed } else { Bearer::Body }),
        }
    }
}

/// Finds what supports an island whose body has no contacts to tell.
pub fn probe_ground(debris: &Debris, colliders: &Colliders, physics: &Physics, id: IslandId) -> Ground {
    let island = &debris.islands[id];
    let ground_of = |bearer: Bearer| match bearer {
        Bearer::Island(other) if debris.islands[other].timer.settled.is_some() => Ground::Firm,
        Bearer::Fixed => Ground::Firm,
        _ => Ground::Restless,
    };
    let (mut left, mut has_lost_any, mut worst) = (None, false, Ground::Firm);
    for probe in island.contacts.probes() {
        let mut best = None;
        find_bearers(debris, colliders, physics, id, probe, |bearer| best = best.max(Some(ground_of(bearer))));
        match best {
            Some(ground) => {
                left.get_or_insert(Aabb::new_invalid()).take_point(probe.at.with_y(0.0));
                worst = worst.min(ground);
            }
            None => has_lost_any = true,
        }
    }
    let balances =
        |left: Aabb| grown(left, island.radius * OVERHANG).contains_local_point(island.motion.centre.with_y(0.0));
    if left.is_some_and(|left| !has_lost_any || balances(left)) { worst } else { Ground::Nothing }
}

/// Whether an island is going somewhere. A slow one may hang on what lies on it, however it rocks there.
fn is_on_its_way(island: &Island, now: Time) -> bool {
    island.timer.settled.is_none() && !island.timer.is_resting(now) && island.motion.linear.length() >= SETTLING_SPEED
}

/// Searches downward from an island for anything fixed.
#[derive(Clone, Default)]
pub struct GroundSearch {
    seen: Vec<IslandId>,
    open: Vec<IslandId>,
    /// The islands that earlier searches have found a way down from.
    grounded: Vec<IslandId>,
}

impl GroundSearch {
    pub fn reserve(&mut self, islands: usize) {
        for list in [&mut self.seen, &mut self.open, &mut self.grounded] {
            list.reserve(islands * 2);
        }
    }

    pub fn forget_grounded(&mut self) {
        self.grounded.clear();
    }

    /// Returns the island and those under it, if they only hold each other up.
    pub fn floating_with(&mut self, debris: &Debris, world: &World, physics: &Physics, id: IslandId) -> &[IslandId] {
        for list in [&mut self.seen, &mut self.open] {
            list.clear();
            list.push(id);
        }
        while let Some(next) = self.open.pop() {
            let island = &debris.islands[next];
            // What still moves, or has no known contacts, is given the benefit of the doubt.
            let mut is_grounded = is_on_its_way(island, world.now) || island.hinged.to_standing;
            let live = island.pool.filter(|_| !is_grounded).map(|_| SupportContacts::of(debris, world, physics, next));
            let contacts = live.as_ref().unwrap_or(&island.contacts);
            is_grounded |= contacts.probes().next().is_none();
            let mut probes = contacts.probes();
            while !is_grounded && let Some(probe) = probes.next() {
                find_bearers(debris, &world.colliders, physics, next, probe, |bearer| match bearer {
                    Bearer::Island(other) if !self.grounded.contains(&other) => {
                        if !self.seen.contains(&other) {
                            self.seen.push(other);
                            self.open.push(other);
                        }
                    }
                    _ => is_grounded = true,
                });
            }
            if is_grounded {
                self.grounded.extend([id, next]);
                return &[];
            }
        }
        &self.seen
    }

    /// The same, for a body that has rubble on it. It can lose its real support and hang on that, without moving.
    pub fn hooked_with(&mut self, debris: &Debris, world: &World, physics: &Physics, id: IslandId) -> &[IslandId] {
        let is_fixed_on_it =
            |touch: Touch| ground::is_near(&touch) && touch.normal.y < 0.0 && physics.is_fixed(touch.other);
        if !physics.touches(debris.islands[id].body).any(is_fixed_on_it) {
            return &[];
        }
        let is_hooked = self.floating_with(debris, world, physics, id).len() > 1;
        self.forget_grounded();
        if is_hooked { &self.seen } else { &[] }
    }
}
