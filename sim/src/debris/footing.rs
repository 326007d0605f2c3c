//! What an island in a pile lies on, and whether that is still there.

use super::IslandId;
use super::ground::{self, Ground};
use crate::math::{Aabb, Pose, Vec3, grown};
use crate::memory::Allocation;
use crate::physics::Physics;
use crate::site::Site;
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

    pub fn is_in(&self, place: &Aabb) -> bool {
        self.bounds.is_some_and(|bounds| bounds.intersects(place))
    }
}

/// Feels under an island that has no body to find out with.
pub(super) fn feel(site: &Site, physics: &Physics, id: IslandId) -> Ground {
    let _reason = Allocation::Rapier.begin();
    let island = &site.debris.islands[id];
    let filter = QueryFilter { exclude_rigid_body: island.body, ..QueryFilter::default() }.exclude_sensors();
    let (queries, ball) = (physics.queries(filter), Ball::new(FEELER_RADIUS));
    let (mut left, mut has_lost_any, mut worst) = (None, false, Ground::Firm);
    for feeler in island.footing.feelers.chunk_by(|a, b| a == b).filter_map(|same| same[0]) {
        let found = queries.intersect_shape(Pose::from_translation(feeler), &ball);
        match found.map(|(collider, _)| ground::ground_of(site, physics, collider)).max() {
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
