//! Doors, windows and holes. They are measured from their part's `min`, so they move with it.

use super::{Bounds, Field, Invalid, Part, Shape, is_default, long_axis};
use crate::data::Name;
use crate::data::limits::MAX_OPENINGS;
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};

/// A door or a window, or a row of them. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Opening")]
#[non_exhaustive]
pub struct WallOpening {
    /// The name that the editor lists it by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// The distance along the wall from its `min` to the middle of the opening.
    pub at: f32,
    /// The height from the foot of the wall to the bottom of the opening.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sill: f32,
    /// The opening's width along the wall.
    pub width: f32,
    /// The opening's height above the sill.
    pub height: f32,
    /// The number of openings in the row.
    #[serde(default = "once", skip_serializing_if = "is_once")]
    pub times: u32,
    /// The distance from the middle of one opening to the middle of the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: f32,
    /// The side on which a leaf hangs in it, if the building has a [`Leaves`](Shape::Leaves) part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leaf: Option<Jamb>,
    /// It has a frame, if the building has a [`Frames`](Shape::Frames) part.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: bool,
}

/// A side of an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Jamb {
    /// The side that is nearer to the wall's `min`.
    Left,
    /// The other side.
    Right,
}

pub(super) fn once() -> u32 {
    1
}

pub(super) fn is_once(times: &u32) -> bool {
    *times == 1
}

impl WallOpening {
    /// Makes a single opening.
    pub fn new(at: f32, sill: f32, width: f32, height: f32) -> Self {
        Self { name: None, at, sill, width, height, times: 1, step: 0.0, leaf: None, frame: false }
    }

    /// Returns the boxes that the row takes out of the wall between `min` and `max`. Openings that miss the wall are
    /// left out.
    pub(crate) fn boxes(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = Bounds> {
        let along = long_axis(max - min);
        (0..self.times).filter_map(move |number| {
            let middle = min[along] + self.at + self.step * number as f32;
            let mut low = min.with_y(min.y + self.sill);
            let mut high = max.with_y(min.y + self.sill + self.height);
            low[along] = middle - self.width / 2.0;
            high[along] = middle + self.width / 2.0;
            intersection(low, high, min, max)
        })
    }

    pub(super) fn validate_all(rows: &[Self], field: &Field) -> Result<(), Invalid> {
        field.each(rows, |row, field| {
            field.get("at").point(Vec3::X * row.at)?;
            field.get("sill").point(Vec3::Y * row.sill)?;
            field.get("width").length(row.width)?;
            field.get("height").length(row.height)?;
            field.get("times").within(row.times as usize, 1, MAX_OPENINGS)?;
            field.get("step").point(Vec3::X * row.step)?;
            let are_apart = row.times == 1 || row.step.abs() >= row.width;
            field.get("step").require(are_apart, || format!("be at least the width, which is {}", row.width))
        })?;
        let count: usize = rows.iter().map(|row| row.times as usize).sum();
        field.require(count <= MAX_OPENINGS, || format!("number {MAX_OPENINGS} at most"))
    }
}

/// A door or a window in a part of any shape, such as a model or a tower. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cutout {
    /// The name that the editor lists it by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// The offset from the part's `min` or `at` to the middle of the opening.
    pub at: Vec3,
    /// Its width, its height, and its depth through the wall.
    pub size: Vec3,
    /// Its turn about y. At 0 its width lies along x.
    #[serde(default, skip_serializing_if = "is_default")]
    pub yaw_degrees: f32,
    /// It is a window, and so gets a pane from the building's [`Glazing`](Shape::Glazing).
    #[serde(default, skip_serializing_if = "is_default")]
    pub window: bool,
    /// As in a [`WallOpening`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leaf: Option<Jamb>,
    /// As in a [`WallOpening`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: bool,
}

impl Cutout {
    /// Makes an open doorway.
    pub fn new(at: Vec3, size: Vec3, yaw_degrees: f32) -> Self {
        Self { name: None, at, size, yaw_degrees, window: false, leaf: None, frame: false }
    }

    pub(super) fn validate_all(cutouts: &[Self], field: &Field) -> Result<(), Invalid> {
        field.require(cutouts.len() <= MAX_OPENINGS, || format!("number {MAX_OPENINGS} at most"))?;
        field.each(cutouts, |cutout, field| {
            field.get("at").point(cutout.at)?;
            field.get("size").each(&cutout.size.to_array(), |&metres, field| field.length(metres))?;
            field.get("yaw_degrees").within(cutout.yaw_degrees, -3600.0, 3600.0)
        })
    }
}

/// The place of a door or a window in one of its part's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum OpeningIndex {
    Door(usize),
    Window(usize),
    Cutout(usize),
}

/// One door or window of a part, however it is written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Aperture {
    /// Where it is written. All of a row share that.
    pub index: OpeningIndex,
    /// Its box, in the space of the part's shape, before its own turn.
    pub bounds: Bounds,
    /// The axis of that box that is its width: 0 or 2.
    pub along: usize,
    /// Its turn about its middle.
    pub yaw_degrees: f32,
    /// Whether it is a window.
    pub is_window: bool,
    /// The side on which its leaf hangs.
    pub leaf: Option<Jamb>,
    /// Whether it has a frame.
    pub has_frame: bool,
}

impl Part {
    /// Lists the part's doors and windows.
    pub fn apertures(&self) -> Vec<Aperture> {
        let mut all = Vec::new();
        if let Shape::Wall { min, max, ref doors, ref windows } = self.shape {
            let doors = doors.iter().enumerate().map(|(index, row)| (OpeningIndex::Door(index), row));
            let windows = windows.iter().enumerate().map(|(index, row)| (OpeningIndex::Window(index), row));
            for (index, row) in doors.chain(windows) {
                all.extend(row.boxes(min, max).map(|bounds| Aperture {
                    index,
                    bounds,
                    along: long_axis(max - min),
                    yaw_degrees: 0.0,
                    is_window: matches!(index, OpeningIndex::Window(_)),
                    leaf: row.leaf,
                    has_frame: row.frame,
                }));
            }
        }
        all.extend(self.cutouts.iter().enumerate().map(|(index, cutout)| {
            let [min, max] = [-0.5, 0.5].map(|side| self.origin() + cutout.at + cutout.size * side);
            Aperture {
                index: OpeningIndex::Cutout(index),
                bounds: Bounds { min, max },
                along: 0,
                yaw_degrees: cutout.yaw_degrees,
                is_window: cutout.window,
                leaf: cutout.leaf,
                has_frame: cutout.frame,
            }
        }));
        all
    }
}

/// A hole through a slab. Both pairs are x and z, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hole {
    /// The offset from the slab's `min` to the hole's nearest corner.
    pub at: [f32; 2],
    /// The offset from the hole's nearest corner to the opposite one.
    pub size: [f32; 2],
}

impl Hole {
    /// Makes a hole from its nearest corner and its size.
    pub fn new(at: [f32; 2], size: [f32; 2]) -> Self {
        Self { at, size }
    }

    /// Returns the box that the hole takes out of the slab between `min` and `max`, unless it misses the slab.
    pub fn bounds(self, min: Vec3, max: Vec3) -> Option<Bounds> {
        let low = min + Vec3::new(self.at[0], 0.0, self.at[1]);
        intersection(low, (low + Vec3::new(self.size[0], 0.0, self.size[1])).with_y(max.y), min, max)
    }

    pub(super) fn validate_all(holes: &[Self], field: &Field) -> Result<(), Invalid> {
        field.require(holes.len() <= MAX_OPENINGS, || format!("number {MAX_OPENINGS} at most"))?;
        field.each(holes, |hole, field| {
            field.get("at").point(Vec3::new(hole.at[0], 0.0, hole.at[1]))?;
            field.get("size").each(&hole.size, |&metres, field| field.length(metres))
        })
    }
}

fn intersection(low: Vec3, high: Vec3, min: Vec3, max: Vec3) -> Option<Bounds> {
    let (min, max) = (low.max(min), high.min(max));
    min.cmplt(max).all().then_some(Bounds { min, max })
}
