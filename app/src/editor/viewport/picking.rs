//! What the pointer is on, through whatever is hidden or the section has cut away.

use crate::editor::state::{Inside, State};
use crate::editor::tools::Aim;
use crate::picture::{Section, Which};
use crate::project::document::Item;
use egui::Response;
use topple_render::{Camera, Slab};
use topple_sim::math::{Aabb, Vec2, Vec3};
use topple_sim::{BuildingId, RayHit};

/// The pointer reaches this far, and the sky is taken to be this far away, in metres.
const REACH: f32 = 20_000.0;
const SKY: f32 = 60.0;
/// An isolated storey keeps its floor and loses its ceiling, in metres.
const UNDER_FLOOR: f32 = 0.15;
const UNDER_CEILING: f32 = 0.1;
const SHARE_UNDER_EAVES: f32 = 0.55;

/// A cut shows the points of one building whose distance along `normal` is from `low` to `high`.
#[derive(Clone, Copy)]
pub struct Cut {
    building: BuildingId,
    normal: Vec3,
    low: f32,
    high: f32,
    bounds: Aabb,
}

impl Cut {
    pub fn of(state: &State, camera: &Camera) -> Option<Self> {
        let (inside, focus) = (state.view.inside?, state.focus()?);
        let (normal, low, high) = match inside {
            Inside::Section { axis, share } => {
                let bounds = focus.archetype.bounds();
                let through = focus.space.to_world(bounds.mins.lerp(bounds.maxs, share));
                let normal = focus.instance.pose().rotation * Vec3::AXES[axis];
                let normal =
                    if axis == 1 { normal } else { normal * -normal.dot(camera.direction_to(through)).signum() };
                (normal, f32::MIN, normal.dot(through))
            }
            Inside::Storey(level) => {
                let levels = focus.levels();
                let [floor, ceiling] = levels[level.min(levels.len() - 1)];
                // With no floor over it, a storey reaches to the ridge, and is cut under the eaves.
                let is_under_the_roof = ceiling > focus.archetype.bounds().maxs.y - UNDER_CEILING;
                let ceiling = if is_under_the_roof { floor + (ceiling - floor) * SHARE_UNDER_EAVES } else { ceiling };
                let height = |y| focus.space.to_world(Vec3::Y * y).y;
                (Vec3::Y, height(floor - UNDER_FLOOR), height(ceiling - UNDER_CEILING))
            }
        };
        Some(Self { building: focus.instance.id(), normal, low, high, bounds: focus.instance.bounds() })
    }

    pub fn section(&self) -> Section {
        let slab = if self.low == f32::MIN {
            Slab::behind(self.normal * self.high, self.normal)
        } else {
            Slab::between_heights(self.low, self.high)
        };
        Section { building: Some(self.building), slab }
    }

    fn cast(
        &self,
        cast: impl Fn(Vec3, Vec3) -> Option<RayHit>,
        eye: Vec3,
        direction: Vec3,
        reach: f32,
    ) -> Option<RayHit> {
        let between = |from: f32, to: f32| (from < to).then(|| cast(eye + direction * from, eye + direction * to))?;
        let is_shown = |hit: &RayHit| {
            hit.building != self.building || (self.low - 1e-3..=self.high + 1e-3).contains(&self.normal.dot(hit.at))
        };
        let first = between(0.0, reach)?;
        if is_shown(&first) {
            return Some(first);
        }
        let [a, b] = [self.low, self.high].map(|level| (level - self.normal.dot(eye)) / self.normal.dot(direction));
        let enters = a.min(b).max(0.0);
        let mut within = between(enters, a.max(b).min(reach));
        // A ray that starts in a solid is on the face of the cut.
        if let Some(cap) = within.as_mut().filter(|hit| hit.at.distance(eye) < enters + 1e-3) {
            cap.normal = self.normal * -self.normal.dot(direction).signum();
        }
        let leaves = ((self.bounds.mins - eye) / direction).max((self.bounds.maxs - eye) / direction).min_element();
        within.or_else(|| between(leaves + 0.01, reach).filter(is_shown))
    }
}

pub fn aim(response: &Response, camera: &Camera, state: &State, cut: Option<&Cut>) -> Option<Aim> {
    let pointer = response.interact_pointer_pos().or(response.hover_pos())? - response.rect.min;
    let (eye, direction) =
        camera.ray(Vec2::new(pointer.x, pointer.y), Vec2::new(response.rect.width(), response.rect.height()));
    let spot =
        state.run.terrain().cast_where(eye, eye + direction * REACH, |index| !state.is_hidden(&Item::Scenery(index)));
    let (destruction, reach) = (state.run.destruction(), spot.map_or(REACH, |spot| spot.at.distance(eye)));
    let hidden = super::outlines::hidden(state);
    let is_shown = |hit: &RayHit| {
        let part = || Some(Which::Part(destruction.building(hit.building)?.piece(hit.piece)?.part));
        !hidden.iter().any(|own| {
            own.building == hit.building && (own.pieces == Which::All || part().as_ref() == Some(&own.pieces))
        })
    };
    let cast = |from, to| destruction.cast_ray_where(from, to, is_shown);
    let hit = match cut {
        Some(cut) => cut.cast(cast, eye, direction, reach),
        None => cast(eye, eye + direction * reach),
    };
    let (at, normal) = match (hit, spot) {
        (Some(hit), _) => (hit.at, hit.normal),
        (None, Some(spot)) => (spot.at, spot.normal),
        // An orthographic ray starts far behind the camera.
        (None, None) => (eye + direction * ((camera.eye() - eye).dot(direction) + SKY), -direction),
    };
    Some(Aim { eye, at, normal, hit, spot: spot.filter(|_| hit.is_none()) })
}
