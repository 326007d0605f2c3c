//! Cuts the cells under `Finer` paint again, before they become chunks.

use super::layout::{self, Cell};
use super::paint::Reach;
use super::stock::Frame;
use crate::data::archetype::Baked;
use crate::data::design::{Brush, Building, Field, Invalid, Layout};
use crate::data::geometry::Solid;
use crate::data::id::PartId;
use crate::data::limits::{MAX_CHUNKS, MIN_SIZE_METRES};
use crate::data::math::Vec3;
use crate::data::random::Random;

/// The building's `Finer` strokes, the latest first, each with its place in the list and its pieces.
pub(super) struct Finer<'a>(Vec<(usize, u32, Reach<'a>)>);

impl<'a> Finer<'a> {
    pub fn of(building: &'a Building, baked: &Baked) -> Self {
        let strokes = building.paint.iter().enumerate().rev().filter_map(|(index, stroke)| match stroke.brush {
            Brush::Finer { pieces } => Some((index, pieces, Reach::of(stroke, baked))),
            _ => None,
        });
        Self(strokes.collect())
    }

    /// The cells of one block. `source_color` tells the colour that a cell with some centre has from its model.
    pub fn split(
        &self,
        cells: Vec<Cell>,
        (part, layout, frame): (PartId, Layout, &Frame),
        random: &Random,
        source_color: impl Fn(Vec3) -> Option<[u8; 3]>,
        baked: &Baked,
    ) -> Result<Vec<Cell>, Invalid> {
        if self.0.is_empty() {
            return Ok(cells);
        }
        let color = |centre| source_color(centre).unwrap_or(baked.materials[baked.parts[part].material].look.color);
        let stroke_of = |cell: &Cell| {
            let centre = Solid::new(&frame.leave(cell.solid.clone()))?.centre;
            self.0.iter().find(|(.., reach)| reach.takes(part, centre, || color(centre)))
        };
        let (mut strokes, mut count) = (Vec::new(), baked.chunks.len());
        for stroke in cells.iter().map(stroke_of) {
            count += stroke.map_or(1, |&(_, pieces, _)| pieces as usize);
            if let Some(&(index, ..)) = stroke.filter(|_| count > MAX_CHUNKS) {
                let cause = format!("this stroke takes the building past its limit of {MAX_CHUNKS} chunks");
                return Err(Field::root().get("paint").item(index).invalid(cause));
            }
            strokes.push(stroke);
        }
        let mut finer: Vec<Cell> = Vec::new();
        for (number, (cell, stroke)) in cells.into_iter().zip(strokes).enumerate() {
            let Some(&(_, pieces @ 2.., _)) = stroke else {
                finer.push(cell);
                continue;
            };
            let random = random.named("finer").keyed(number as u64);
            let solids = layout::fragments(layout, &cell.solid, MIN_SIZE_METRES * 10.0, pieces as usize, random);
            if solids.is_empty() {
                finer.push(cell);
                continue;
            }
            finer.last_mut().into_iter().for_each(|previous| previous.continues = false);
            finer.extend(solids.into_iter().map(|solid| Cell { solid, continues: false }));
        }
        Ok(finer)
    }
}
