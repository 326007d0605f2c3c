//! The simple colliders that stand in for disabled pieces.

use super::island::Island;
use super::{Debris, Leaving, island, remove_first};
use crate::data::design::ProxyShape;
use crate::data::geometry::{PlacedShape, convex_shape};
use crate::data::id::{BuildingId, IslandId};
use crate::data::math::{Aabb, Pose, Vec3, cube_root, grown};
use crate::data::memory::Allocation;
use crate::data::state::{DebrisState, Trigger};
use crate::data::time::Time;
use crate::rules::building::Instance;
use crate::runtime::colliders::Colliders;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, InteractionGroups, QueryFilter, SharedShape};
use slotmap::SlotMap;
use std::f32::consts::PI;

slotmap::new_key_type! {
    pub struct ProxyId;
}

/// Hulls merge while they have this many vertices together, at most.
const MOST_VERTICES: usize = 2000;
/// They also merge only while the hull of all is no more than this many times their own volumes, so that it bridges no doorway.
const MOST_SWELLING: f32 = 2.5;
/// How near two hulls must be, in metres, and how many of the nearest are tried.
const NEIGHBOURING_GAP: f32 = 0.1;
const NEIGHBOURS_TRIED: usize = 3;

/// A piece whose proxy was taken away waits this many seconds for another.
const PAUSE_SECS: f32 = 0.25;

/// A collider that stands in for disabled debris.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proxy {
    /// The building that the debris came from.
    pub building: BuildingId,
    /// It has no body.
    pub collider: ColliderHandle,
    /// The game's navigation should take it in.
    pub navigation: bool,
}

#[derive(Clone)]
struct Entry {
    proxy: Proxy,
    members: Vec<IslandId>,
    bounds: Aabb,
    collides: bool,
    /// The members' own hulls together, if it may merge with others.
    mergeable_volume: Option<f32>,
    expires: Time,
}

#[derive(Clone, Default)]
pub struct Proxies {
    entries: SlotMap<ProxyId, Entry>,
    next_expiry: Option<Time>,
}

impl Proxies {
    pub fn iter(&self) -> impl Iterator<Item = Proxy> {
        self.entries.values().map(|entry| entry.proxy)
    }

    pub fn collider_of(&self, island: &Island) -> Option<ColliderHandle> {
        Some(self.entries.get(island.proxy?)?.proxy.collider)
    }

    fn find(&self, is_wanted: impl Fn(&Entry) -> bool) -> Option<ProxyId> {
        self.entries.iter().find(|(_, entry)| is_wanted(entry)).map(|(id, _)| id)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

fn shape_for(island: &Island, instance: &Instance) -> Option<PlacedShape> {
    let (frame, half) = island.own_box(instance);
    let cuboid = || (island.pose * frame, SharedShape::cuboid(half.x, half.y, half.z));
    Some(match instance.lifecycle.proxy {
        ProxyShape::Nothing => return None,
        ProxyShape::Box => cuboid(),
        ProxyShape::Sphere => {
            (island.body_pose(), SharedShape::ball(cube_root(instance.volume_of(&island.pieces) * 0.75 / PI)))
        }
        ProxyShape::Capsule => {
            let longest = half.max_position();
            let radius = (half.element_sum() - half[longest]) / 2.0;
            let end = Vec3::AXES[longest] * (half[longest] - radius).max(1e-3);
            (island.pose * frame, SharedShape::capsule(-end, end, radius))
        }
        ProxyShape::Hull => convex_shape(island.corners(instance).map(|corner| corner - island.origin).collect())
            .map_or_else(cuboid, |hull| (island.body_pose(), hull)),
    })
}

fn volume_of(shape: &SharedShape) -> f32 {
    shape.mass_properties(1.0).mass()
}

/// A body is where the proxy would be.
pub struct Occupied;

fn is_occupied(
    colliders: &Colliders,
    physics: &Physics,
    building: BuildingId,
    pose: &Pose,
    shape: &SharedShape,
) -> bool {
    let bodies = QueryFilter::only_dynamic().exclude_sensors().groups(colliders.debris_groups(building));
    // No query finds what has come loose in this step.
    let is_in_the_way = |&handle: &ColliderHandle| {
        let new = physics.colliders.get(handle).filter(|new| bodies.test(physics.bodies, handle, new));
        new.is_some_and(|new| {
            intersection_test(new.position(), new.shape(), pose, &**shape).is_ok_and(|found| found.intersecting)
        })
    };
    physics.queries(bodies).intersect_shape(*pose, &**shape).next().is_some()
        || colliders.unindexed.iter().any(is_in_the_way)
}

/// Gives a frozen island the proxy that its lifecycle asks for, and returns whether it asks for any.
pub fn leave(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> Result<bool, Occupied> {
    let _allocating = Allocation::Rapier.begin();
    let island = &debris.islands[id];
    let (building, instance) = (island.building, &world.buildings[island.building]);
    let Some((pose, shape)) = shape_for(island, instance) else { return Ok(false) };
    let lifecycle = &instance.lifecycle;
    if lifecycle.proxy_collides && is_occupied(&world.colliders, physics, building, &pose, &shape) {
        return Err(Occupied);
    }
    let lasts = (lifecycle.proxy_seconds > 0.0).then(|| world.now.after(lifecycle.proxy_seconds));
    let proxies = &mut debris.proxies;
    proxies.next_expiry = proxies.next_expiry.into_iter().chain(lasts).min();
    let expires = lasts.unwrap_or(Time::NEVER);

    let merges = lifecycle.merge_hulls && shape.as_convex_polyhedron().is_some();
    let joined =
        merges.then(|| join_neighbour(proxies, &world.colliders, physics, building, &(pose, shape.clone()))).flatten();
    let proxy = joined.unwrap_or_else(|| {
        let (bounds, mergeable_volume) = (shape.compute_aabb(&pose), merges.then(|| volume_of(&shape)));
        let groups = if lifecycle.proxy_collides { InteractionGroups::all() } else { InteractionGroups::none() };
        let friction = instance.material(island.pieces[0]).friction;
        let collider = ColliderBuilder::new(shape).position(pose).friction(friction).solver_groups(groups);
        let collider = world.colliders.insert_rubble(physics, building, collider);
        let proxy = Proxy { building, collider, navigation: lifecycle.proxy_navigation };
        proxies.entries.insert(Entry {
            proxy,
            members: Vec::new(),
            bounds,
            collides: lifecycle.proxy_collides,
            mergeable_volume,
            expires,
        })
    });
    let entry = &mut proxies.entries[proxy];
    entry.members.push(id);
    entry.expires = expires;
    debris.islands[id].proxy = Some(proxy);
    Ok(true)
}

/// Grows a neighbouring hull around this one.
fn join_neighbour(
    proxies: &mut Proxies,
    colliders: &Colliders,
    physics: &mut Physics,
    building: BuildingId,
    (pose, shape): &PlacedShape,
) -> Option<ProxyId> {
    let (bounds, own) = (shape.compute_aabb(pose), shape.as_convex_polyhedron()?.points());
    let reach = grown(bounds, NEIGHBOURING_GAP);
    let near = proxies.entries.iter().filter(|(_, entry)| {
        entry.proxy.building == building && entry.mergeable_volume.is_some() && entry.bounds.intersects(&reach)
    });
    // The bits of a positive float order as the float does.
    let mut near: Vec<_> =
        near.map(|(id, entry)| (entry.bounds.center().distance_squared(bounds.center()).to_bits(), id)).collect();
    near.sort_unstable();
    near.into_iter().take(NEIGHBOURS_TRIED).find_map(|(_, id)| {
        let entry = &mut proxies.entries[id];
        let collider = physics.colliders.get(entry.proxy.collider)?;
        let theirs = collider.shape().as_convex_polyhedron()?.points();
        let theirs_from_own: Pose = collider.position().inv_mul(pose);
        let points = theirs.iter().copied().chain(own.iter().map(|&point| theirs_from_own.transform_point(point)));
        let volume = entry.mergeable_volume? + volume_of(shape);
        let hull = (theirs.len() + own.len() <= MOST_VERTICES).then(|| convex_shape(points.collect()))??;
        if volume_of(&hull) > volume * MOST_SWELLING
            || is_occupied(colliders, physics, building, collider.position(), &hull)
        {
            return None;
        }
        physics.colliders.get_mut(entry.proxy.collider)?.set_shape(hull);
        entry.bounds = entry.bounds.merged(&bounds);
        entry.mergeable_volume = Some(volume);
        Some(id)
    })
}

/// Takes away the proxies that a body in these bounds could be inside of.
pub fn withdraw_around(debris: &mut Debris, world: &mut World, physics: &mut Physics, bounds: &Aabb) {
    let is_near = |entry: &Entry| entry.collides && entry.bounds.intersects(bounds);
    while let Some(proxy) = debris.proxies.find(is_near) {
        withdraw(debris, world, physics, proxy, None);
    }
}

/// Takes a proxy away at once. Its members, but for one that is `leaving`, are frozen until they get another.
pub fn withdraw(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    proxy: ProxyId,
    leaving: Option<IslandId>,
) {
    let Some(entry) = debris.proxies.entries.remove(proxy) else { return };
    physics.remove_collider(entry.proxy.collider);
    for member in entry.members {
        let island = &mut debris.islands[member];
        island.proxy = None;
        island.timer.due = world.now.after(PAUSE_SECS);
        if Some(member) != leaving {
            physics.change_body(island.body, |body| body.set_enabled(true));
            remove_first(&mut debris.pending, member);
            debris.pending.push(member);
            island::enter(debris, &world.buildings, &mut world.report, member, DebrisState::Frozen, Trigger::Touched);
        }
    }
}

/// Takes an island that is solid again out of its proxy. The proxy goes with its last member.
pub fn hand_over(debris: &mut Debris, id: IslandId) {
    let Some(proxy) = debris.islands[id].proxy.take() else { return };
    let entries = &mut debris.proxies.entries;
    entries[proxy].members.retain(|&member| member != id);
    if entries[proxy].members.is_empty() {
        debris.leaving.extend(entries.remove(proxy).map(|entry| Leaving::Collider(entry.proxy.collider)));
    }
}

pub fn expire(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    if debris.proxies.next_expiry.is_none_or(|time| time > world.now) {
        return;
    }
    while let Some(proxy) = debris.proxies.find(|entry| entry.expires <= world.now) {
        if !debris.spend_transition() {
            break;
        }
        let Some(entry) = debris.proxies.entries.remove(proxy) else { break };
        physics.remove_collider(entry.proxy.collider);
        for member in entry.members {
            debris.islands[member].proxy = None;
            island::enter(
                debris,
                &world.buildings,
                &mut world.report,
                member,
                DebrisState::Disabled,
                Trigger::ProxyExpired,
            );
        }
    }
    let proxies = &mut debris.proxies;
    proxies.next_expiry = proxies.entries.values().map(|entry| entry.expires).min().filter(|&time| time != Time::NEVER);
}
