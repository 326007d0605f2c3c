//! Storeys and bays that are written once and built many times.

use super::{Building, Field, Invalid, Part, Shape};
use crate::data::Name;
use crate::data::limits::MAX_COPIES;
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};

/// Copies in a row. The parts that name it are built `times` times, `step` apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Repeat {
    /// The number of copies. It includes the first, which is where the part is written.
    pub times: u32,
    /// The offset from one copy to the next, in the building's space.
    pub step: Vec3,
}

impl Repeat {
    /// Makes a row of `times` copies, `step` apart.
    pub fn new(times: u32, step: Vec3) -> Self {
        Self { times, step }
    }

    fn offset(self, copy: u32) -> Vec3 {
        self.step * copy as f32
    }
}

impl Building {
    fn repeats_of(&self, part: &Part) -> impl Iterator<Item = Repeat> {
        part.repeat.iter().filter_map(|name| self.repeats.get(name)).copied()
    }

    /// Returns how many times a part is built.
    pub fn copies(&self, part: &Part) -> u64 {
        self.repeats_of(part).fold(1, |copies, repeat| copies.saturating_mul(repeat.times.into()))
    }

    /// Returns the offset from where a part is written to where its first copy is built.
    pub fn first_offset(&self, part: &Part) -> Vec3 {
        let after = part.after.as_ref().and_then(|name| self.repeats.get(name));
        after.map_or(Vec3::ZERO, |repeat| repeat.offset(repeat.times.saturating_sub(1)))
    }

    /// Returns the offset of each copy of a part from where it is written. There are never more than [`MAX_COPIES`].
    pub fn offsets(&self, part: &Part) -> impl Iterator<Item = Vec3> {
        let first = self.first_offset(part);
        (0..self.copies(part).min(MAX_COPIES) as u32).map(move |copy| {
            let along = |(offset, rest): (Vec3, u32), repeat: Repeat| {
                (offset + repeat.offset(rest % repeat.times), rest / repeat.times)
            };
            self.repeats_of(part).fold((first, copy), along).0
        })
    }

    pub(super) fn validate_repeats(&self, root: &Field) -> Result<(), Invalid> {
        for (name, repeat) in &self.repeats {
            let field = root.get("repeats").entry(name.as_str());
            field.get("times").within(repeat.times.into(), 1, MAX_COPIES)?;
            field.get("step").point(repeat.step)?;
            field.get("step").require(repeat.step != Vec3::ZERO, || "not be zero".into())?;
        }
        let fittings = self.parts.iter().filter(|part| part.shape.is_fitting()).count() as u64;
        let mut total: u64 = 0;
        for (index, part) in self.parts.iter().enumerate() {
            let field = root.get("parts").item(index);
            let known = |name: &Name, field: &Field| {
                if self.repeats.contains_key(name) {
                    return Ok(());
                }
                Err(Invalid::unknown(field.path.clone(), "repeat", name, self.repeats.keys()))
            };
            field.get("repeat").each(&part.repeat, known)?;
            part.after.iter().try_for_each(|name| known(name, &field.get("after")))?;
            let is_placed = !part.repeat.is_empty() || part.after.is_some() || part.rotation_degrees != Vec3::ZERO;
            let follows = match part.shape {
                Shape::Glazing { .. } => Some("glazing goes where the windows are"),
                Shape::Leaves { .. } | Shape::Frames { .. } => Some("this goes where the doors and windows are"),
                Shape::PiecesOf { .. } => Some("this goes where its model is"),
                _ => None,
            };
            if is_placed && let Some(reason) = follows {
                return Err(field.invalid(format!("{reason}, so it cannot be repeated or turned")));
            }

            let copies = self.copies(part);
            total = total.saturating_add(copies.saturating_mul(1 + extra_solids(part, fittings)));
            if total > MAX_COPIES && copies == 1 {
                return Err(
                    field.invalid(format!("the building passes its limit of {MAX_COPIES} parts, openings and steps"))
                );
            } else if total > MAX_COPIES {
                return Err(field.get("repeat").invalid(format!(
                    "`{}` is built {copies} times, which takes the building past its limit of {MAX_COPIES} parts, \
                     openings and steps; repeat it fewer times",
                    part.name
                )));
            }
            let far = self.repeats_of(part).map(|repeat| repeat.offset(repeat.times - 1).abs());
            field.get("repeat").point(far.sum::<Vec3>() + self.first_offset(part).abs())?;
        }
        Ok(())
    }
}

/// Estimates how many solids each copy of a part gives, beyond the first.
fn extra_solids(part: &Part, fittings: u64) -> u64 {
    let count = |rows: &[super::WallOpening]| rows.iter().map(|row| u64::from(row.times)).sum::<u64>();
    part.openings.len() as u64
        + part.cutouts.len() as u64 * (1 + fittings)
        + match &part.shape {
            Shape::Wall { doors, windows, .. } => {
                let fitted = doors.iter().filter(|row| row.leaf.is_some() || row.frame).map(|row| u64::from(row.times));
                count(doors) + count(windows) * (1 + fittings) + fitted.sum::<u64>() * fittings
            }
            Shape::Slab { holes, .. } => holes.len() as u64,
            Shape::Floor { outline, holes, .. } => (outline.0.len() + holes.len()) as u64,
            Shape::HippedRoof { outline, .. } | Shape::ShedRoof { outline, .. } | Shape::ShedWalls { outline, .. } => {
                outline.0.len() as u64
            }
            &Shape::Tower { sides, .. } => sides.into(),
            &Shape::Stairs { min, max, steps, .. } => super::shape::steps_of(max.y - min.y, steps).into(),
            &Shape::Arch { voussoirs, .. } => voussoirs.into(),
            _ => 0,
        }
}
