//! Islands that a capture moves. They have no bodies, and nothing looks after them.

use super::island::Island;
use super::mass::Mass;
use super::{Debris, DebrisState, IslandId, Pool, Trigger};
use crate::building::{BuildingId, Holder};
use crate::id::PieceId;
use crate::math::{Pose, Vec3};
use crate::physics::Motion;
use crate::site::Site;

pub(crate) fn create(site: &mut Site, building: BuildingId, pieces: &[PieceId]) {
    let instance = &mut site.buildings[building];
    let frame = (instance.pose, Motion::default());
    let mut island = Island::new(
        building,
        instance,
        pieces.iter().copied().collect(),
        &Mass::of(instance, pieces),
        frame,
        site.step,
    );
    // So that its first move gives it no speed.
    island.looked_at = u64::MAX;
    let id = site.debris.islands.insert(island);
    site.debris.piles.add(id, &site.debris.islands[id]);
    pieces.iter().for_each(|&piece| instance.state.pieces[piece].holder = Holder::Island(id));
}

pub(crate) fn place(
    site: &mut Site,
    id: IslandId,
    (pose, step_secs): (Pose, f32),
    states: (DebrisState, Trigger, Option<Pool>),
) {
    let island = &mut site.debris.islands[id];
    let centre = pose.transform_point(island.origin);
    let turn = pose.rotation * island.pose.rotation.inverse();
    let rate = if std::mem::replace(&mut island.looked_at, site.step) == u64::MAX { 0.0 } else { 1.0 / step_secs };
    let (linear, angular): (Vec3, Vec3) =
        ((centre - island.motion.centre) * rate, turn.xyz() * (2.0 * turn.w.signum() * rate));
    (island.pose, island.motion) = (pose, Motion { centre, linear, angular });
    (island.state, island.trigger, island.pool) = states;
    island.report(&site.buildings[island.building], &mut site.report);
    site.debris.piles.reach(island.building, &island.bounds());
}

pub(crate) fn release(debris: &mut Debris, id: IslandId, piece: PieceId) {
    let island = &mut debris.islands[id];
    island.pieces.remove_item(&piece);
    if island.pieces.is_empty() {
        debris.piles.of(island.building).members.remove_item(&id);
        debris.islands.remove(id);
    }
}

pub(crate) fn clear(debris: &mut Debris, building: BuildingId) {
    debris.piles.of(building).members.clear();
    debris.islands.retain(|_, island| island.building != building);
}
