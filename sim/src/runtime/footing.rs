//! Finds the chunks that scenery holds: anchors that touch it, and foundations that are buried in it.

use crate::data::archetype::Archetype;
use crate::data::geometry::Fit;
use crate::data::id::{BondId, ChunkId};
use crate::data::math::{Aabb, Pose, Vec3, grown};
use crate::data::obstacle::Obstacle;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::shape::SharedShape;

const TOUCH_METRES: f32 = 0.005;
/// A chunk of up to this height is a foundation if it dips this far in, since rapier would throw it out. Both are metres.
const STUB_HEIGHT: f32 = 0.6;
const STUB_INSET: Vec3 = Vec3::splat(0.02);
/// A taller one is embedded if it dips this far in.
const EMBEDDED_INSET: Vec3 = Vec3::splat(0.08);

/// The lists are in order, and every foundation is an anchor.
#[derive(Default)]
pub struct Footing {
    pub anchors: Vec<ChunkId>,
    pub foundations: Vec<ChunkId>,
    /// The other anchors that reach so far in that rapier would throw them out.
    pub embedded: Vec<ChunkId>,
    /// The hinges of the leaves that reach into scenery, and so cannot swing.
    jammed: Vec<BondId>,
}

impl Footing {
    /// `boxes` only anchor what touches them.
    pub fn of(archetype: &Archetype, pose: &Pose, boxes: &[Aabb], obstacles: &[Obstacle]) -> Self {
        let (mut footing, bounds) = (Self::default(), grown(archetype.bounds().transform_by(pose), TOUCH_METRES));
        let as_obstacle = |bounds: &Aabb| {
            let half = bounds.half_extents();
            Obstacle {
                pose: Pose::from_translation(bounds.center()),
                shape: SharedShape::cuboid(half.x, half.y, half.z),
            }
        };
        for own in boxes.iter().filter(|own| own.intersects(&bounds)) {
            footing.add(archetype, pose, &bounds, &as_obstacle(own), false);
        }
        obstacles.iter().for_each(|obstacle| footing.add(archetype, pose, &bounds, obstacle, true));
        for list in [&mut footing.anchors, &mut footing.foundations, &mut footing.embedded] {
            // A leaf that only brushes the ground still swings.
            let pivot_of = |chunk| archetype.base().baked.pivot_of(chunk);
            list.retain(|&chunk| pivot_of(chunk).is_none_or(|pivot| footing.jammed.contains(&pivot.bond)));
            list.sort_unstable();
            list.dedup();
        }
        footing
    }

    fn add(&mut self, archetype: &Archetype, pose: &Pose, bounds: &Aabb, obstacle: &Obstacle, can_bury: bool) {
        // What is under a surface may be far below its box.
        let own = grown(obstacle.bounds(), TOUCH_METRES);
        let Some(shared) = Aabb::new(own.mins.with_y(f32::MIN), own.maxs).intersection(bounds) else { return };
        for chunk in archetype.chunks_near(&shared.transform_by(&pose.inverse())) {
            let solid = &archetype.chunks()[chunk].solid;
            let (building_from_shape, shape) = solid.shape(Fit::Exact);
            let touches = obstacle.touches(&(*pose * *building_from_shape), &**shape, TOUCH_METRES);
            let is_buried = |point| obstacle.buries(pose.transform_point(point));
            let dips = |inset: Vec3| {
                let mut corners = solid.hull.vertices().iter();
                corners.any(|&corner| is_buried(corner + (solid.centre - corner).clamp(-inset, inset)))
            };
            let is_stub = touches && solid.bounds_at(pose).extents().y <= STUB_HEIGHT;
            let is_foundation = can_bury && (is_buried(solid.centre) || (is_stub && dips(STUB_INSET)));
            let crosses = || {
                let (building_from_shape, shape) = solid.shape(Fit::Loose);
                obstacle.touches(&(*pose * *building_from_shape), &**shape, 0.0)
            };
            let pivot = archetype.base().baked.pivot_of(chunk).filter(|_| can_bury && (is_foundation || crosses()));
            self.jammed.extend(pivot.map(|pivot| pivot.bond));
            self.embedded.extend((can_bury && touches && !is_foundation && dips(EMBEDDED_INSET)).then_some(chunk));
            self.anchors.extend((touches || is_foundation).then_some(chunk));
            self.foundations.extend(is_foundation.then_some(chunk));
        }
    }
}
