//! What an island in a pile lies on, and whether that is still there.

use super::IslandId;
use super::ground::{self, Ground};
use crate::data::math::{Aabb, Pose, Vec3, grown};
use crate::data::memory::{Allocation, List};
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::site::Site;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::shape::Ball;
use rapier3d::prelude::{ColliderHandle, QueryFilter};

/// A foot is felt for with a ball of this radius, in metres, which lies this far clear of the island itself.
const FEELER_RADIUS: f32 = 0.035;
const FEELER_GAP: f32 = 0.015;
/// It stays balanced with its centre this far outside the feet that are left, as a share of its radius.
const OVERHANG: f32 = 0.2;
/// Around the compass, as x and z.
const WAYS: [[f32; 2]; 8] =
    [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, 0.0], [-1.0, -1.0], [0.0, -1.0], [1.0, -1.0]];

#[derive(Clone, Default)]
pub(super) struct Footing {
    /// The box around its contacts with buildings and debris.
    pub bounds: Option<Aabb>,
    /// One of the game's colliders.
    pub bearer: Option<ColliderHandle>,
    /// Disturbances before this step do not count.
    first_step: u64,
    /// Just under the contact that carries it farthest out, each way.
    feelers: [Option<Vec3>; WAYS.len()],
}

impl Footing {
    /// From the contacts of its body.
    pub fn of(site: &Site, physics: &Physics, id: IslandId) -> Self {
        let mut footing = Self::default();
        let is_clamped = ground::ground_below(site, physics, id) != Ground::Firm;
        let holds = if is_clamped { ground::is_near } else { ground::carries };
        for touch in physics.touches(site.debris.islands[id].body).filter(holds) {
            if site.owners.is_ours(touch.other) {
                footing.bounds.get_or_insert(Aabb::new_invalid()).take_point(touch.at);
            } else if physics.is_fixed(touch.other) {
                footing.bearer = Some(touch.other);
            }
            let feeler = touch.at - touch.normal * (FEELER_RADIUS + FEELER_GAP);
            for (known, [x, z]) in footing.feelers.iter_mut().zip(WAYS) {
                if known.is_none_or(|known| (feeler - known).dot(Vec3::new(x, 0.0, z)) > 0.0) {
                    *known = Some(feeler);
                }
            }
        }
        footing
    }

    /// For what has no contacts to go by. Any disturbance in `bounds` lets it down.
    pub fn guessed(bounds: Option<Aabb>, bearer: Option<ColliderHandle>) -> Self {
        Self { bounds, bearer, ..Self::default() }
    }

    pub fn heeding_from(self, first_step: u64) -> Self {
        Self { first_step, ..self }
    }

    fn feelers(&self) -> impl Iterator<Item = Vec3> {
        self.feelers.chunk_by(|a, b| a == b).filter_map(|same| same[0])
    }

    pub fn is_in(&self, place: &Aabb, step: u64) -> bool {
        step >= self.first_step && self.bounds.is_some_and(|bounds| bounds.intersects(place))
    }
}

/// What is felt at a point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bearer {
    /// The ground, what stands, or a proxy.
    Fixed,
    Island(IslandId),
    /// One of the game's that moves.
    Body,
}

fn bearers_at(site: &Site, physics: &Physics, id: IslandId, feeler: Vec3) -> List<Bearer> {
    let _reason = Allocation::Rapier.begin();
    let (queries, ball) = (physics.queries(QueryFilter::default().exclude_sensors()), Ball::new(FEELER_RADIUS));
    let mut found = List::new();
    for (collider, _) in queries.intersect_shape(Pose::from_translation(feeler), &ball) {
        let pile = site.owners.building(collider).filter(|&own| site.debris.rubble_collider(own) == Some(collider));
        match (pile, site.owners.get(collider).and_then(|owner| owner.group.holder.island())) {
            (Some(building), _) => {
                let merged = site.debris.piles.merged_at(building, physics, feeler, FEELER_RADIUS);
                found.extend(merged.into_iter().map(Bearer::Island));
            }
            (_, Some(island)) => found.push(Bearer::Island(island)),
            _ => found.push(if physics.is_fixed(collider) { Bearer::Fixed } else { Bearer::Body }),
        }
    }
    found.retain(
        |&bearer| !matches!(bearer, Bearer::Island(other) if other == id || !site.debris.islands.contains_key(other)),
    );
    found
}

/// Feels under an island that has no body to find out with.
pub(super) fn feel(site: &Site, physics: &Physics, id: IslandId) -> Ground {
    let island = &site.debris.islands[id];
    let ground_of = |bearer: Bearer| match bearer {
        Bearer::Island(other) if site.debris.islands[other].timer.settled.is_some() => Ground::Firm,
        Bearer::Fixed => Ground::Firm,
        _ => Ground::Restless,
    };
    let (mut left, mut has_lost_any, mut worst) = (None, false, Ground::Firm);
    for feeler in island.footing.feelers() {
        match bearers_at(site, physics, id, feeler).into_iter().map(ground_of).max() {
            Some(ground) => {
                left.get_or_insert(Aabb::new_invalid()).take_point(feeler.with_y(0.0));
                worst = worst.min(ground);
            }
            None => has_lost_any = true,
        }
    }
    let balances =
        |left: Aabb| grown(left, island.radius * OVERHANG).contains_local_point(island.motion.centre.with_y(0.0));
    if left.is_some_and(|left| !has_lost_any || balances(left)) { worst } else { Ground::Nothing }
}

/// The island and those under it, if they only hold each other up. `grounded` collects those that are known not to.
pub(super) fn floating_with(
    site: &Site,
    physics: &Physics,
    id: IslandId,
    grounded: &mut List<IslandId>,
) -> List<IslandId> {
    let (mut seen, mut open) = (List::from([id]), List::from([id]));
    while let Some(next) = open.pop() {
        let island = &site.debris.islands[next];
        let live = island.pool.map(|_| Footing::of(site, physics, next));
        let footing = live.as_ref().unwrap_or(&island.footing);
        let bearers: List<Bearer> =
            footing.feelers().flat_map(|feeler| bearers_at(site, physics, next, feeler)).collect();
        let is_unknown = island.timer.settled.is_none() || footing.feelers().next().is_none();
        let is_grounded =
            |bearer: &Bearer| if let Bearer::Island(other) = bearer { grounded.contains(other) } else { true };
        if is_unknown || bearers.iter().any(is_grounded) {
            grounded.extend([id, next]);
            return List::new();
        }
        for bearer in bearers {
            if let Bearer::Island(other) = bearer
                && !seen.contains(&other)
            {
                seen.push(other);
                open.push(other);
            }
        }
    }
    seen
}

/// The same, for a body that has rubble on it. It can lose its real support and hang on that, with no move to tell of it.
pub(super) fn hooked_with(site: &Site, physics: &Physics, id: IslandId) -> List<IslandId> {
    let is_fixed_on_it =
        |touch: Touch| ground::is_near(&touch) && touch.normal.y < 0.0 && physics.is_fixed(touch.other);
    if !physics.touches(site.debris.islands[id].body).any(is_fixed_on_it) {
        return List::new();
    }
    Some(floating_with(site, physics, id, &mut List::new())).filter(|floating| floating.len() > 1).unwrap_or_default()
}
