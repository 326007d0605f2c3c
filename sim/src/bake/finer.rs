//! Cuts the cells under `Finer` paint again, before they become chunks.

use super::layout::{self, Cell};
use super::paint::StrokeFilter;
use super::primitives::LayoutFrame;
use crate::data::archetype::Baked;
use crate::data::design::{Brush, Building, Field, Invalid, Layout};
use crate::data::geometry::Solid;
use crate::data::limits::{MAX_CHUNKS, MIN_SIZE_METRES};
use crate::data::math::Vec3;
use crate::data::random::Random;

/// The building's `Finer` strokes, the latest first, each with its index in the design and its number of pieces.
pub(super) struct FinerStrokes<'a>(Vec<(usize, u32, StrokeFilter<'a>)>);

impl<'a> FinerStrokes<'a> {
    pub fn of(building: &'a Building, baked: &Baked) -> Self {
        let strokes = building.paint.iter().enumerate().rev().filter_map(|(index, stroke)| match stroke.brush {
            Brush::Finer { pieces } => Some((index, pieces, StrokeFilter::of(stroke, baked))),
            _ => None,
        });
        Self(strokes.collect())
    }

    /// Splits the painted cells of one block. `takes` tells whether a stroke takes the cell with some centre.
    pub fn split(
        &self,
        cells: Vec<Cell>,
        layout: Layout,
        frame: &LayoutFrame,
        random: &Random,
        chunks_so_far: usize,
        takes: impl Fn(&StrokeFilter, Vec3) -> bool,
    ) -> Result<Vec<Cell>, Invalid> {
        if self.0.is_empty() {
            return Ok(cells);
        }
        let stroke_of = |cell: &Cell| {
            let centre = Solid::new(&frame.in_building(cell.solid.clone()))?.centre;
            self.0.iter().find(|(.., filter)| takes(filter, centre))
        };
        let (mut strokes, mut count) = (Vec::new(), chunks_so_far);
        for stroke in cells.iter().map(stroke_of) {
            count += stroke.map_or(1, |&(_, pieces, _)| pieces as usize);
            if count > MAX_CHUNKS
                && let Some(&(index, ..)) = stroke
            {
                let cause = format!("this stroke takes the building past its limit of {MAX_CHUNKS} chunks");
                return Err(Field::root().get("paint").item(index).invalid(cause));
            }
            strokes.push(stroke);
        }
        let mut strokes = strokes.into_iter().enumerate();
        Ok(layout::replaced(cells, |cell| {
            let (number, Some(&(_, pieces @ 2.., _))) = strokes.next()? else { return None };
            let random = random.named("finer").keyed(number as u64);
            let solids = layout::fragments(layout, cell, MIN_SIZE_METRES * 10.0, pieces as usize, random);
            (!solids.is_empty()).then_some(solids)
        }))
    }
}
