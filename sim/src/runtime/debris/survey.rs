//! Once a building's debris has stopped, finds any of it that no chain of touching pieces joins to the ground.
//!
//! Rubble wakes when what it was seen to lie on goes. Pieces that hold each other up, or whose support crept away, escape that.

use super::island::Island;
use super::world_shapes::WorldShapes;
use super::{Debris, overlap};
use crate::data::archetype::Detail;
use crate::data::id::{BondId, BuildingId, IslandId};
use crate::data::math::Pose;
use crate::data::memory::Allocation;
use crate::data::state::PieceState;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, Shape};

/// Pieces touch across this many metres.
const GAP: f32 = 0.025;
const ISLANDS_PER_STEP: usize = 12;

#[derive(Clone)]
struct Member {
    id: IslandId,
    /// They are exact. Which edges its colliders stop short of depends on how it has split.
    shapes: WorldShapes,
}

/// One building's search, which takes several steps.
#[derive(Clone)]
struct Search {
    building: BuildingId,
    unread: Vec<IslandId>,
    /// The islands that share a hinge, in order, and each pair both ways round.
    hinges: Vec<[IslandId; 2]>,
    /// Those that are known to be held, and whose neighbours are yet to be found.
    held: Vec<Member>,
    unproven: Vec<Member>,
}

#[derive(Clone, Default)]
pub struct Survey {
    /// The buildings whose rubble has changed since their last search began.
    due: Vec<BuildingId>,
    search: Option<Search>,
}

impl Survey {
    /// Notes that one of a building's islands has come to rest, has left its rest, or has gone.
    pub fn note_change(&mut self, building: BuildingId) {
        self.search.take_if(|search| search.building == building);
        if !self.due.contains(&building) {
            Allocation::MergingRubble.during(|| self.due.push(building));
        }
    }
}

/// Asks as rapier's step does. A plain query of the distance is far less exact on a wide ground.
fn are_touching(first: (&Pose, &dyn Shape), second: (&Pose, &dyn Shape)) -> bool {
    let (between, mut manifolds) = (first.0.inv_mul(second.0), Vec::<ContactManifold<(), ()>>::new());
    let found = DefaultQueryDispatcher.contact_manifolds(&between, first.1, second.1, GAP, &mut manifolds, &mut None);
    found.is_ok() && manifolds.iter().flat_map(|manifold| &manifold.points).any(|point| point.dist <= GAP)
}

impl Member {
    fn of(world: &World, id: IslandId, island: &Island) -> Self {
        Self { id, shapes: WorldShapes::of(world, island, Detail::Exact, GAP / 2.0) }
    }

    /// Whether it touches anything solid but its own building's debris.
    fn is_grounded(&self, debris: &Debris, world: &World, physics: &Physics, building: BuildingId) -> bool {
        let is_other = |handle: ColliderHandle, _: &Collider| {
            let group = world.colliders.get(handle).map(|owner| owner.group);
            debris.rubble_collider(building) != Some(handle)
                && group.is_none_or(|group| group.building != building || group.holder.island().is_none())
        };
        let queries = physics.queries(QueryFilter::default().exclude_sensors().predicate(&is_other));
        self.shapes.iter().any(|(bounds, own)| {
            queries.intersect_aabb_conservative(bounds.loosened(GAP / 2.0)).any(|(handle, other)| {
                let other = (other.position(), other.shape());
                // A tooth that no collider covers can be so far through terrain that rapier's step would not push it back.
                are_touching(other, own)
                    || (!world.colliders.is_ours(handle) && overlap::is_deeper_than(GAP, other, own))
            })
        })
    }
}

/// Goes on with the search, and wakes what it has found in the air.
pub fn step(debris: &mut Debris, world: &World, physics: &Physics) {
    // No query finds a new collider until rapier has stepped.
    if (debris.survey.search.is_none() && debris.survey.due.is_empty()) || !world.colliders.unindexed.is_empty() {
        return;
    }
    let _allocating = Allocation::MergingRubble.begin();
    let Some(mut search) = debris.survey.search.take().or_else(|| begin(debris, world)) else { return };
    for _ in 0..ISLANDS_PER_STEP {
        if let Some(id) = search.unread.pop() {
            let island = &debris.islands[id];
            let member = Member::of(world, id, island);
            let is_held = island.hinged.to_standing || member.is_grounded(debris, world, physics, search.building);
            if is_held { &mut search.held } else { &mut search.unproven }.push(member);
        } else if let Some(bearer) = search.held.pop().filter(|_| !search.unproven.is_empty()) {
            let is_borne = |member: &mut Member| {
                search.hinges.binary_search(&[member.id, bearer.id]).is_ok()
                    || member.shapes.any_pair(&bearer.shapes, are_touching)
            };
            search.held.extend(search.unproven.extract_if(.., is_borne));
        } else {
            return debris.disturbances.thawing.extend(search.unproven.iter().map(|member| member.id));
        }
    }
    debris.survey.search = Some(search);
}

/// Starts on a building that is due, if all its debris is at rest.
fn begin(debris: &mut Debris, world: &World) -> Option<Search> {
    let is_still =
        |&building: &BuildingId| debris.of(building).all(|(_, island)| island.piece_state() == PieceState::Resting);
    let building = debris.survey.due.remove(debris.survey.due.iter().position(is_still)?);
    let unread = debris.of(building).map(|(id, _)| id).collect();
    let instance = world.buildings.get(building)?;
    let both_ways = |&bond: &BondId| {
        let [first, second] = instance.archetype.bonds()[bond].chunks.map(|end| instance.holder(end).island());
        Some([[first?, second?], [second?, first?]])
    };
    let mut hinges: Vec<_> = instance.state.yielded.iter().filter_map(both_ways).flatten().collect();
    hinges.sort_unstable();
    Some(Search { building, unread, hinges, held: Vec::new(), unproven: Vec::new() })
}
