//! Finds, names, adds, moves, copies and removes one door or window.

use super::change::LEAST_SIZE_METRES;
use super::{Body, Change, tidy};
use serde::{Deserialize, Serialize};
use topple_sim::Name;
use topple_sim::design::{Aperture, Cutout, Jamb, OpeningIndex, Part, Shape, WallOpening, long_axis};
use topple_sim::math::{Vec3, turn_degrees};

/// A copy is this many metres clear of its original.
const GAP_METRES: f32 = 0.4;

/// A door or a window, or a row of them, apart from any part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opening {
    Door(WallOpening),
    Window(WallOpening),
    Cutout(Cutout),
}

impl Opening {
    pub fn of(part: &Part, index: OpeningIndex) -> Option<Self> {
        let [doors, windows] = rows(part);
        Some(match index {
            OpeningIndex::Door(at) => Self::Door(doors.get(at)?.clone()),
            OpeningIndex::Window(at) => Self::Window(windows.get(at)?.clone()),
            OpeningIndex::Cutout(at) => Self::Cutout(part.cutouts.get(at)?.clone()),
        })
    }

    /// A wall's door or window needs a wall or a box, which becomes a wall.
    pub fn add_to(self, part: &mut Part) -> Option<OpeningIndex> {
        fn push<T>(list: &mut Vec<T>, new: T) -> usize {
            list.push(new);
            list.len() - 1
        }
        if let (&Shape::Box { min, max }, Self::Door(_) | Self::Window(_)) = (&part.shape, &self) {
            part.shape = Shape::Wall { min, max, doors: Vec::new(), windows: Vec::new() };
        }
        match (self, &mut part.shape) {
            (Self::Door(row), Shape::Wall { doors, .. }) => Some(OpeningIndex::Door(push(doors, row))),
            (Self::Window(row), Shape::Wall { windows, .. }) => Some(OpeningIndex::Window(push(windows, row))),
            (Self::Cutout(cutout), shape) if !shape.is_fitting() => {
                Some(OpeningIndex::Cutout(push(&mut part.cutouts, cutout)))
            }
            _ => None,
        }
    }

    /// Adds it where it was in its own part. It goes beside a twin, and to the middle of a wall that is too short.
    pub fn paste_into(self, part: &mut Part) -> Option<OpeningIndex> {
        if let Some(twin) = indices(part).find(|&index| Self::of(part, index).as_ref() == Some(&self)) {
            return duplicate(part, twin);
        }
        let (index, size) = (self.add_to(part)?, part.shape.corners().map_or(Vec3::ZERO, |[min, max]| max - min));
        let length = size[long_axis(size)];
        if let Some(row) = row_mut(part, index).filter(|row| row.at + row.width / 2.0 > length) {
            row.at = tidy(length / 2.0);
        }
        Some(index)
    }
}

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
    if let Some(
        Opening::Door(WallOpening { name: Some(name), .. })
        | Opening::Window(WallOpening { name: Some(name), .. })
        | Opening::Cutout(Cutout { name: Some(name), .. }),
    ) = Opening::of(part, index)
    {
        return name.to_string();
    }
    match index {
        OpeningIndex::Door(at) => format!("door {}", at + 1),
        OpeningIndex::Window(at) => format!("window {}", at + 1),
        OpeningIndex::Cutout(at) => {
            let is_window = part.cutouts.get(at).is_some_and(|cutout| cutout.window);
            format!("cut {} {}", if is_window { "window" } else { "door" }, at + 1)
        }
    }
}

/// Returns an opening's name and its leaf, for changing them.
fn fields_mut(part: &mut Part, index: OpeningIndex) -> Option<(&mut Option<Name>, &mut Option<Jamb>)> {
    match index {
        OpeningIndex::Cutout(at) => part.cutouts.get_mut(at).map(|own| (&mut own.name, &mut own.leaf)),
        _ => row_mut(part, index).map(|own| (&mut own.name, &mut own.leaf)),
    }
}

pub fn rename(part: &mut Part, index: OpeningIndex, new: Option<Name>) {
    if let Some((name, _)) = fields_mut(part, index) {
        *name = new;
    }
}

/// Hangs its leaf on the other jamb.
pub fn swap_jambs(part: &mut Part, index: OpeningIndex) {
    if let Some((_, Some(jamb))) = fields_mut(part, index) {
        *jamb = if *jamb == Jamb::Left { Jamb::Right } else { Jamb::Left };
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
    let new = Opening::of(part, index)?.add_to(part)?;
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
