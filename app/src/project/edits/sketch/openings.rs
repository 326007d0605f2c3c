//! The door, window or hole that a sketch would cut in a part.

use super::Sketch;
use crate::project::edits::openings::Opening;
use crate::project::edits::{Body, Draft, Kind, tidy};
use topple_sim::design::{Building, Cutout, Hole, Jamb, Shape, WallOpening, long_axis};
use topple_sim::math::{Vec3, turn_degrees};
use topple_sim::{Id, PartId};

/// A cut opening reaches this many metres past each face, so that it takes trim and goes through a curved wall.
const OVERCUT_METRES: f32 = 0.15;

impl Sketch<'_> {
    fn usual_opening(&self) -> [f32; 2] {
        if self.kind == Kind::Window { [1.2, 1.2] } else { [1.0, 2.16] }
    }

    /// Returns the leaf of a new opening, and whether it has a frame.
    fn joinery(&self) -> (Option<Jamb>, bool) {
        let is_fitted = !self.style.has_bare_openings;
        ((is_fitted && self.kind == Kind::Door).then_some(Jamb::Left), is_fitted && self.kind == Kind::Window)
    }

    /// Returns an opening square to the face that was clicked, for a part that is no plain wall.
    fn cutout(&self, building: &Building) -> Option<Draft> {
        let (clicked, copy) = self.on?;
        let id = building.owner_of(building.parts.get(clicked.index())?).map_or(clicked, PartId::from_index);
        let (part, is_window) = (&building.parts[id.index()], self.kind == Kind::Window);
        let out = self.surface.normal.with_y(0.0).try_normalize().filter(|_| !part.shape.is_fitting())?;
        let drag = self.to - self.from;
        let [width, height] =
            if self.is_click() { self.usual_opening() } else { [drag.with_y(0.0).length(), drag.y.abs()] };
        let size = Vec3::new(width, height, self.surface.depth + OVERCUT_METRES * 2.0).map(tidy);
        let (mut centre, foot) = (self.from.midpoint(self.to) - out * self.surface.depth / 2.0, copy.bounds().mins.y);
        if !is_window && self.is_click() && centre.y < foot + height {
            centre.y = foot + height / 2.0;
        }
        let distance = |offset: &Vec3| (part.pivot() + offset).distance(copy.centre);
        let offset = building.offsets(part).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let [at, facing] = [centre - offset - part.pivot(), out].map(|vector| part.turn().inverse() * vector);
        let yaw = tidy((facing.x.atan2(facing.z).to_degrees() * 100.0).round() / 100.0);
        let mut cutout = Cutout::new((at + part.pivot() - part.origin()).map(tidy), size, yaw);
        (cutout.window, (cutout.leaf, cutout.frame)) = (is_window, self.joinery());
        let outline = Body { centre, turn: part.turn() * turn_degrees(Vec3::Y, yaw), half: size / 2.0 };
        (width.min(height) > 0.1).then_some(Draft::Opening { part: id, opening: Opening::Cutout(cutout), outline })
    }

    /// The part that it began on, with both ends of the drag measured from that part's `min`.
    fn within<'b>(&self, building: &'b Building) -> Option<(PartId, &'b Shape, Body, [Vec3; 2])> {
        let (id, body) = self.on?;
        let [from, to] = [self.from, self.to].map(|point| body.turn.inverse() * (point - body.centre) + body.half);
        let ends = [from.min(to), from.max(to)].map(|end| end.clamp(Vec3::ZERO, body.half * 2.0));
        Some((id, &building.parts.get(id.index())?.shape, body, ends))
    }

    pub(super) fn opening(&self, building: &Building) -> Option<Draft> {
        let (wall, shape, body, [mut low, mut high]) = self.within(building)?;
        if !matches!(shape, Shape::Wall { .. } | Shape::Box { .. }) {
            return self.cutout(building);
        }
        let (size, is_window) = (body.half * 2.0, self.kind == Kind::Window);
        let along = long_axis(size);
        if self.is_click() {
            let [width, height] = self.usual_opening();
            // In a wall of one storey, windows line up however roughly they are clicked.
            let sill = if !is_window {
                0.0
            } else if size.y <= 4.0 {
                0.96
            } else {
                (low.y - height / 2.0).max(0.0)
            };
            let start = (low[along] - width / 2.0).min(size[along] - width).max(0.0);
            low[along] = start;
            high[along] = start + width;
            low.y = sill;
            high.y = sill + height;
        }
        low.y = if is_window { low.y } else { 0.0 };
        low[2 - along] = 0.0;
        high[2 - along] = size[2 - along];
        let extent = (high - low).map(tidy);
        let mut opening =
            WallOpening::new(tidy(low[along] + extent[along] / 2.0), tidy(low.y), extent[along], extent.y);
        (opening.leaf, opening.frame) = self.joinery();
        let fits = extent.min_element() > 0.0 && low.y < size.y;
        let opening = if is_window { Opening::Window(opening) } else { Opening::Door(opening) };
        fits.then(|| Draft::Opening { part: wall, opening, outline: outline(&body, low, high) })
    }

    pub(super) fn hole(&self, building: &Building) -> Option<Draft> {
        let (slab, shape, body, [mut low, mut high]) = self.within(building)?;
        if self.is_click() {
            high = low + 0.5;
            low -= 0.5;
        }
        let (low, high) = (low.with_y(0.0), high.with_y(body.half.y * 2.0));
        let size = (high - low).map(tidy);
        let hole = Hole::new([tidy(low.x), tidy(low.z)], [size.x, size.z]);
        let fits =
            matches!(shape, Shape::Slab { .. } | Shape::Floor { .. } | Shape::Box { .. }) && size.min_element() > 0.0;
        fits.then(|| Draft::Hole { slab, hole, outline: outline(&body, low, high) })
    }
}

fn outline(part: &Body, low: Vec3, high: Vec3) -> Body {
    Body {
        centre: part.centre + part.turn * (low.midpoint(high) - part.half),
        turn: part.turn,
        half: (high - low) / 2.0,
    }
}
