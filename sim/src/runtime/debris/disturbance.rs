//! Lets down whatever rested on something that has gone.

use super::ground::Ground;
use super::rest;
use super::{DebrisState, IslandId, Trigger, dropping, footing};
use crate::data::math::{Aabb, Pose, grown};
use crate::data::memory::{Allocation, List};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{ColliderHandle, QueryFilter};

/// What rests within this many metres of a support that goes is woken.
const RESTING_GAP: f32 = 0.05;
/// Rubble that may have lost its support is looked at once in this many steps, as a thaw rebuilds its collider.
const BATCH_STEPS: u64 = 4;

#[derive(Clone, Default)]
pub(super) struct Disturbances {
    places: List<Aabb>,
    /// Rubble from under which something has gone, or is moving.
    doubtful: List<IslandId>,
    /// Rubble that should be moving, and waits for a body.
    pub thawing: List<IslandId>,
    /// The game's colliders that rubble lies on, and where they were then.
    bearers: List<(ColliderHandle, Pose)>,
}

impl Disturbances {
    pub fn add(&mut self, bounds: Aabb) {
        let bounds = grown(bounds, RESTING_GAP);
        match self.places.last_mut() {
            // Chunks come in rows, so one query serves many.
            Some(last) if last.merged(&bounds).volume() <= (last.volume() + bounds.volume()) * 1.5 => {
                last.merge(&bounds)
            }
            _ => self.places.push(bounds),
        }
    }

    pub fn watch(&mut self, bearer: Option<ColliderHandle>, physics: &Physics) {
        let new = bearer.filter(|bearer| self.bearers.iter().all(|(known, _)| known != bearer));
        self.bearers.extend(new.and_then(|handle| Some((handle, *physics.colliders.get(handle)?.position()))));
    }
}

pub(super) fn wake(site: &mut Site, physics: &mut Physics) {
    // These are from earlier steps, so rapier has the colliders as they now are.
    if site.step.is_multiple_of(BATCH_STEPS) {
        settle_doubts(site, physics);
    }
    let debris = &mut site.debris;
    let Disturbances { places, doubtful, thawing, bearers } = &mut debris.disturbances;
    let has_gone = |&mut (handle, pose): &mut (ColliderHandle, Pose)| {
        !physics.colliders.get(handle).is_some_and(|now| now.is_enabled() && *now.position() == pose)
    };
    for (bearer, _) in bearers.extract_if(has_gone) {
        let borne = debris.islands.iter().filter(|(_, island)| island.footing.bearer == Some(bearer));
        thawing.extend(borne.map(|(id, _)| id));
    }

    let mut sleepers = List::new();
    for bounds in std::mem::take(places) {
        doubtful.extend(debris.piles.near(&bounds).filter(|&id| debris.islands[id].footing.is_in(&bounds, site.step)));
        // Removing a fixed collider does not always wake what sleeps on it.
        let _reason = Allocation::Rapier.begin();
        let queries = physics.queries(QueryFilter::only_dynamic());
        let bodies = queries.intersect_aabb_conservative(bounds).filter_map(|(_, collider)| collider.parent());
        sleepers.extend(bodies.filter(|&body| physics.body(Some(body)).is_some_and(|body| body.is_sleeping())));
    }
    sleepers.into_iter().for_each(|body| physics.wake(body));

    let mut thawing = std::mem::take(thawing);
    thawing.sort_and_dedup();
    thawing.retain(|&id| match site.debris.islands.get(id).map(|island| island.state) {
        Some(DebrisState::Dropping) => {
            dropping::drop_farther(site, id);
            false
        }

        Some(_) => !rest::thaw(site, physics, id, Trigger::SupportLost),
        None => false,
    });
    site.debris.disturbances.thawing = thawing;
}

fn settle_doubts(site: &mut Site, physics: &Physics) {
    let mut doubtful = std::mem::take(&mut site.debris.disturbances.doubtful);
    doubtful.sort_and_dedup();
    let mut grounded = List::new();
    doubtful.retain(|&id| {
        if site.debris.islands.get(id).is_none_or(|island| island.pool.is_some()) {
            return false;
        }
        let ground = footing::feel(site, physics, id);
        let falling = match ground {
            Ground::Nothing => List::from([id]),
            Ground::Restless => List::new(),
            Ground::Firm => footing::floating_with(site, physics, id, &mut grounded),
        };
        site.debris.disturbances.thawing.extend(falling);
        ground == Ground::Restless
    });
    site.debris.disturbances.doubtful = doubtful;
}
