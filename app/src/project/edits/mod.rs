//! What the modelling tools do to a design. Nothing here knows of the pointer or the screen.

mod body;
pub mod buildings;
mod change;
mod clipping;
mod draft;
mod expectations;
pub mod fittings;
pub mod groups;
mod kind;
pub mod materials;
mod mirroring;
pub mod openings;
pub mod parts;
pub mod picks;
mod plan;
mod roofs;
mod scaling;
pub mod scenery;
mod sketch;
mod snap;
mod storey;
pub mod strokes;
mod terrain;

pub use body::{Body, Space};
pub use change::{Change, keep_valid};
pub use clipping::Clipping;
pub use draft::Draft;
pub use kind::Kind;
pub use mirroring::Mirror;
pub use roofs::{RoofStyle, is_roofing};
pub use sketch::{Sketch, Style, Surface};
pub use snap::Snap;
pub use storey::repeat_top_storey;
pub use terrain::{Spot, Terrain};

use topple_sim::Name;

/// Rounds to a tenth of a millimetre, which keeps files readable.
pub fn tidy(number: f32) -> f32 {
    ((f64::from(number) * 1e4).round() / 1e4) as f32 + 0.0
}

/// `wanted` or, if that is taken, the same with the next free number.
pub fn free_name(wanted: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let stem = wanted.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    let numbered = (2..).map(|number| Name::from(format!("{stem} {number}")));
    [Name::from(wanted)].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
