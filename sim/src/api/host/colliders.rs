//! Lists Topple's colliders as they come, move and go, so that a host's characters can walk on rubble.

use super::world::HostedWorld;
use crate::api::view::BuildingView;
use crate::data::id::{BuildingId, IslandId};
use crate::data::math::{Pose, Vec3};
use crate::data::state::{DebrisState, PieceState};
use crate::runtime::debris::island::{Island, is_shard};
use rapier3d::parry::shape::{Shape, TypedShape};
use rapier3d::prelude::{ColliderHandle, InteractionGroups, PhysicsWorld, SharedShape};
use slotmap::{SecondaryMap, SlotMap};
use std::collections::BTreeMap;

/// A round proxy is given as a hull with this many corners around it.
const ROUND_SIDES: u32 = 8;

slotmap::new_key_type! {
    /// A collider of [`Colliders`].
    pub struct ColliderId;
}

/// A convex shape, in its collider's space.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Convex {
    /// A box of twice this size, about the origin of its pose.
    Box { pose: Pose, half_size: Vec3 },
    /// The hull of these points.
    Hull { points: Vec<Vec3> },
}

/// Shapes that move as one: a stretch of what stands, or a piece of debris.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider {
    /// The building that it is or was part of.
    pub building: BuildingId,
    /// Where it is.
    pub pose: Pose,
    /// It is debris, and may move at any time. What is not never moves.
    pub is_debris: bool,
    /// It moves now. In the host it has no mass, so only characters should meet it: other bodies get impulses instead.
    pub is_moving: bool,
    /// They never change.
    pub shapes: Vec<Convex>,
}

/// Something to do in the host's physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum ColliderChange {
    Added(ColliderId),
    /// Its pose has changed, or whether it is moving.
    Moved(ColliderId),
    Removed(ColliderId),
}

/// The colliders of what stands of one building, by the parts of their handles.
#[derive(Default)]
struct Standing {
    /// The building's epoch, whether it was intact, and its revision.
    seen: Option<(u32, bool, u64)>,
    colliders: BTreeMap<(u32, u32), ColliderId>,
}

#[derive(Default)]
struct Store {
    all: SlotMap<ColliderId, Collider>,
    changes: Vec<ColliderChange>,
}

/// Follows the colliders of a [`HostedWorld`].
pub struct Colliders {
    /// Debris that is less than this many metres across is left out, as shards always are. The default is 0.3.
    pub least_size: f32,
    standing: BTreeMap<BuildingId, Standing>,
    /// Each island has the count of pieces that it had, since one on a client can lose some.
    islands: SecondaryMap<IslandId, (ColliderId, usize)>,
    proxies: BTreeMap<(u32, u32), (ColliderId, SharedShape)>,
    store: Store,
}

impl Default for Colliders {
    fn default() -> Self {
        let (standing, islands, proxies, store) = Default::default();
        Self { least_size: 0.3, standing, islands, proxies, store }
    }
}

impl Colliders {
    /// Catches up with the world, after any number of steps.
    pub fn update(&mut self, world: &HostedWorld) {
        self.store.changes.clear();
        for (_, gone) in self.standing.extract_if(.., |&id, _| world.destruction.building(id).is_none()) {
            gone.colliders.into_values().for_each(|id| self.store.remove(id));
        }
        for building in world.destruction.buildings() {
            self.standing.entry(building.id).or_default().update(&mut self.store, &world.physics, &building);
        }
        self.update_islands(world);
        self.update_proxies(world);
    }

    /// Returns what the last update changed.
    pub fn changes(&self) -> &[ColliderChange] {
        &self.store.changes
    }

    /// Returns a collider, until it is removed.
    pub fn get(&self, id: ColliderId) -> Option<&Collider> {
        self.store.all.get(id)
    }

    /// Returns every collider.
    pub fn iter(&self) -> impl Iterator<Item = (ColliderId, &Collider)> {
        self.store.all.iter()
    }

    fn update_islands(&mut self, world: &HostedWorld) {
        let (islands, store) = (&world.destruction.debris().islands, &mut self.store);
        let collides = |island: &Island| {
            !matches!(island.state, DebrisState::Dropping | DebrisState::Disabled | DebrisState::Proxy)
        };
        self.islands.retain(|id, &mut (collider, pieces)| {
            let lasts = islands.get(id).is_some_and(|island| collides(island) && island.pieces.len() == pieces);
            if !lasts {
                store.remove(collider);
            }
            lasts
        });
        for (id, island) in
            islands.iter().filter(|(_, island)| collides(island) && island.radius * 2.0 >= self.least_size)
        {
            let (pose, is_moving) = (island.body_pose(), island.piece_state() == PieceState::Moving);
            if let Some(&(id, _)) = self.islands.get(id) {
                let collider = &mut store.all[id];
                if (collider.pose, collider.is_moving) != (pose, is_moving) {
                    collider.pose = pose;
                    collider.is_moving = is_moving;
                    store.changes.push(ColliderChange::Moved(id));
                }
                continue;
            }
            let instance = &world.destruction.world().buildings[island.building];
            if is_shard(instance, &island.pieces) {
                continue;
            }
            let mut shapes = Vec::new();
            match island.body.and_then(|body| world.physics.bodies.get(body)) {
                Some(body) => body.colliders().iter().map(|&own| &world.physics.colliders[own]).for_each(|own| {
                    add_convex(&mut shapes, own.position_wrt_parent().copied().unwrap_or_default(), own.shape());
                }),
                None => island.shapes(instance, &island.pieces, |_, _, (pose, shape)| {
                    add_convex(&mut shapes, pose.append_translation(-island.origin), &*shape);
                }),
            }
            let collider = Collider { building: island.building, pose, is_debris: true, is_moving, shapes };
            self.islands.insert(id, (store.add(collider), island.pieces.len()));
        }
    }

    fn update_proxies(&mut self, world: &HostedWorld) {
        let (colliders, store) = (&world.physics.colliders, &mut self.store);
        self.proxies.retain(|&(index, generation), (id, shape)| {
            let now = colliders.get(ColliderHandle::from_raw_parts(index, generation));
            let lasts = now.is_some_and(|now| std::sync::Arc::ptr_eq(&now.shared_shape().0, &shape.0));
            if !lasts {
                store.remove(*id);
            }
            lasts
        });
        for proxy in world.destruction.proxies() {
            let solid = colliders.get(proxy.collider).filter(|own| own.solver_groups().test(InteractionGroups::all()));
            let Some(collider) = solid else { continue };
            let new = || (store.add_fixed(proxy.building, collider), collider.shared_shape().clone());
            self.proxies.entry(proxy.collider.into_raw_parts()).or_insert_with(new);
        }
    }
}

impl Standing {
    fn update(&mut self, store: &mut Store, physics: &PhysicsWorld, building: &BuildingView) {
        let seen = Some((building.instance.epoch(), building.is_intact(), building.revision()));
        if std::mem::replace(&mut self.seen, seen) == seen {
            return;
        }
        let is_gone = |&(index, generation): &(u32, u32), _: &mut ColliderId| {
            !physics.colliders.contains(ColliderHandle::from_raw_parts(index, generation))
        };
        self.colliders.extract_if(.., is_gone).for_each(|(_, id)| store.remove(id));
        let mut last = None;
        for (handle, _) in building.world.colliders.standing[building.id].iter() {
            // Neighbouring chunks share a collider.
            if last.replace(handle) != Some(handle) {
                let new = || store.add_fixed(building.id, &physics.colliders[handle]);
                self.colliders.entry(handle.into_raw_parts()).or_insert_with(new);
            }
        }
    }
}

impl Store {
    fn add(&mut self, collider: Collider) -> ColliderId {
        let id = self.all.insert(collider);
        self.changes.push(ColliderChange::Added(id));
        id
    }

    fn add_fixed(&mut self, building: BuildingId, collider: &rapier3d::prelude::Collider) -> ColliderId {
        let mut shapes = Vec::new();
        add_convex(&mut shapes, Pose::IDENTITY, collider.shape());
        self.add(Collider { building, pose: *collider.position(), is_debris: false, is_moving: false, shapes })
    }

    fn remove(&mut self, id: ColliderId) {
        self.all.remove(id);
        self.changes.push(ColliderChange::Removed(id));
    }
}

fn add_convex(shapes: &mut Vec<Convex>, pose: Pose, shape: &dyn Shape) {
    let hull =
        |points: &[Vec3]| Convex::Hull { points: points.iter().map(|&point| pose.transform_point(point)).collect() };
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => shapes.push(Convex::Box { pose, half_size: cuboid.half_extents }),
        TypedShape::ConvexPolyhedron(polyhedron) => shapes.push(hull(polyhedron.points())),
        TypedShape::Ball(ball) => shapes.push(hull(&ball.to_trimesh(ROUND_SIDES, ROUND_SIDES / 2).0)),
        TypedShape::Capsule(capsule) => shapes.push(hull(&capsule.to_trimesh(ROUND_SIDES, ROUND_SIDES / 2).0)),
        TypedShape::Compound(compound) => {
            compound.shapes().iter().for_each(|(own, shape)| add_convex(shapes, pose * *own, &**shape));
        }
        // Topple makes no other shapes.
        _ => {}
    }
}
