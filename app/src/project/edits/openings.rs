//! Finds, moves, copies and removes one door or window.

use super::change::LEAST_SIZE_METRES;
use super::{Body, Change, tidy};
use topple_sim::design::{Aperture, OpeningIndex, Part, Shape, WallOpening};
use topple_sim::math::{Vec3, turn_degrees};

/// A copy is this many metres clear of its original.
const GAP_METRES: f32 = 0.4;

/// Returns the box of an opening, where its part is written.
pub fn body_of(part: &Part, aperture: &Aperture) -> Body {
    let own = Body::between(aperture.bounds.min, aperture.bounds.max);
    Body {
        centre: part.pivot() + part.turn() * (own.centre - part.pivot()),
        turn: part.turn() * turn_degrees(Vec3::Y, aperture.yaw_degrees),
        half: own.half,
    }
}

/// Returns the first of a row.
pub fn first(part: &Part, index: OpeningIndex) -> Option<Aperture> {
    part.apertures().into_iter().find(|aperture| aperture.index == index)
}

/// Lists every row that is written, whether or not it lies within its wall.
pub fn indices(part: &Part) -> impl Iterator<Item = OpeningIndex> + use<> {
    let [doors, windows] = rows(part).map(<[WallOpening]>::len);
    let in_wall = (0..doors).map(OpeningIndex::Door).chain((0..windows).map(OpeningIndex::Window));
    in_wall.chain((0..part.cutouts.len()).map(OpeningIndex::Cutout))
}

/// Returns a wall's doors and its windows.
pub fn rows(part: &Part) -> [&[WallOpening]; 2] {
    if let Shape::Wall { doors, windows, .. } = &part.shape { [doors, windows] } else { [&[], &[]] }
}

pub fn name(part: &Part, index: OpeningIndex) -> String {
    match index {
        OpeningIndex::Door(at) => format!("door {}", at + 1),
        OpeningIndex::Window(at) => format!("window {}", at + 1),
        OpeningIndex::Cutout(at) => {
            let is_window = part.cutouts.get(at).is_some_and(|cutout| cutout.window);
            format!("cut {} {}", if is_window { "window" } else { "door" }, at + 1)
        }
    }
}

pub fn row_mut(part: &mut Part, index: OpeningIndex) -> Option<&mut WallOpening> {
    match (&mut part.shape, index) {
        (Shape::Wall { doors: rows, .. }, OpeningIndex::Door(at))
        | (Shape::Wall { windows: rows, .. }, OpeningIndex::Window(at)) => rows.get_mut(at),
        _ => None,
    }
}

pub fn remove(part: &mut Part, index: OpeningIndex) {
    match (&mut part.shape, index) {
        (Shape::Wall { doors: rows, .. }, OpeningIndex::Door(at))
        | (Shape::Wall { windows: rows, .. }, OpeningIndex::Window(at)) => _ = rows.remove(at),
        (_, OpeningIndex::Cutout(at)) => _ = part.cutouts.remove(at),
        _ => {}
    }
}

/// The copy stands beside the original, toward the middle of a wall.
pub fn duplicate(part: &mut Part, index: OpeningIndex) -> Option<OpeningIndex> {
    let aperture = first(part, index)?;
    let (body, along) = (body_of(part, &aperture), aperture.along);
    let ahead = body.turn * Vec3::AXES[along];
    let by = ahead * (body.half[along] * 2.0 + GAP_METRES).copysign(ahead.dot(part.pivot() - body.centre));
    fn copy<T: Clone>(rows: &mut Vec<T>, at: usize) -> usize {
        rows.extend_from_within(at..=at);
        rows.len() - 1
    }
    let new = match (&mut part.shape, index) {
        (Shape::Wall { doors, .. }, OpeningIndex::Door(at)) => OpeningIndex::Door(copy(doors, at)),
        (Shape::Wall { windows, .. }, OpeningIndex::Window(at)) => OpeningIndex::Window(copy(windows, at)),
        (_, OpeningIndex::Cutout(at)) => OpeningIndex::Cutout(copy(&mut part.cutouts, at)),
        _ => return None,
    };
    Change::Move(by).apply_to_opening(part, new);
    Some(new)
}

impl Change {
    /// An opening of a wall stays in that wall, and a door stays on its foot.
    pub fn apply_to_opening(self, part: &mut Part, index: OpeningIndex) {
        let Some(aperture) = first(part, index) else { return };
        let (size, yaw) = (aperture.bounds.max - aperture.bounds.min, turn_degrees(Vec3::Y, aperture.yaw_degrees));
        let (shift, growth) = match self {
            Self::Move(by) => (part.turn().inverse() * by, Vec3::ZERO),
            Self::Scale(factor) => (Vec3::ZERO, size * (factor - 1.0)),
            Self::Stretch { axis, side, by } => {
                let growth = Vec3::AXES[axis] * by.max(LEAST_SIZE_METRES - size[axis]);
                (yaw * growth * side / 2.0, growth)
            }
            Self::Turn { .. } => return,
        };
        if let Some(row) = row_mut(part, index) {
            row.at = tidy(row.at + shift[aperture.along]);
            (row.width, row.height) = (tidy(row.width + growth[aperture.along]), tidy(row.height + growth.y));
            row.sill = if aperture.is_window { tidy(row.sill + shift.y - growth.y / 2.0).max(0.0) } else { row.sill };
        } else if let OpeningIndex::Cutout(at) = index {
            let cutout = &mut part.cutouts[at];
            (cutout.at, cutout.size) = ((cutout.at + shift).map(tidy), (cutout.size + growth).map(tidy));
        }
    }
}
