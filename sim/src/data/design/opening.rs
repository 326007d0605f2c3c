//! Doors, windows and holes. They are measured from their part's `min`, so they move with it.

use super::{Bounds, Field, Invalid, is_default, long_axis};
use crate::data::limits::MAX_OPENINGS;
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};

/// A door or a window, or a row of them. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Opening")]
#[non_exhaustive]
pub struct WallOpening {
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
}

fn once() -> u32 {
    1
}

fn is_once(times: &u32) -> bool {
    *times == 1
}

impl WallOpening {
    /// Makes a single opening.
    pub fn new(at: f32, sill: f32, width: f32, height: f32) -> Self {
        Self { at, sill, width, height, times: 1, step: 0.0 }
    }

    /// Returns the boxes that the row takes out of the wall between `min` and `max`. Openings that miss the wall are
    /// left out.
    pub(crate) fn boxes(self, min: Vec3, max: Vec3) -> impl Iterator<Item = Bounds> {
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
