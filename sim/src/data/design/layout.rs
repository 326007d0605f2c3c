//! The ways to cut a part into chunks.

use super::{Field, Invalid};
use crate::data::limits::{MAX_COORDINATE_METRES, MIN_SIZE_METRES};
use serde::{Deserialize, Serialize};

/// How a part is cut into chunks. Sizes are in metres, along the part's own axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// The part stays one chunk.
    Whole,
    /// The part is cut into equal boxes, max(1, round(length / cell)) along each axis.
    Grid {
        /// The side of a box.
        cell: f32,
    },
    /// Irregular cells, as in concrete and stone.
    Voronoi {
        /// The side of an average cell.
        #[serde(default = "cell")]
        cell: f32,
        /// How much the cells vary, from 0 for cells of about one size to 1 for fine and coarse patches.
        #[serde(default = "unevenness")]
        unevenness: f32,
    },
    /// Level courses in running bond.
    Bricks {
        /// The length of one brick with its mortar.
        #[serde(default = "brick_length")]
        length: f32,
        /// The height of one course.
        #[serde(default = "brick_height")]
        height: f32,
    },
    /// Irregular cells stretched along the grain, which follows the part's longest side.
    Splinters {
        /// The width of a cell across the grain.
        #[serde(default = "splinter_width")]
        width: f32,
        /// A cell's length divided by its width.
        #[serde(default = "stretch")]
        stretch: f32,
    },
    /// One chunk, cracked in spokes and rings about the hit that breaks it.
    Pane {
        /// The number of shards that a square metre breaks into.
        #[serde(default = "shards_per_m2")]
        shards_per_m2: f32,
    },
    /// The part becomes voxels, on a grid that lies along the building's axes.
    Voxels {
        /// The side of a voxel.
        #[serde(default = "voxel")]
        cell: f32,
    },
}

macro_rules! defaults {
    ($($name:ident = $value:expr;)*) => {$(
        pub(super) const fn $name() -> f32 {
            $value
        }
    )*};
}

defaults! {
    cell = 0.41;
    voxel = 0.25;
    unevenness = 0.6;
    brick_length = 0.36;
    brick_height = 0.12;
    splinter_width = 0.15;
    stretch = 10.0;
    shards_per_m2 = 7.0;
}

impl Layout {
    /// Concrete's layout.
    pub const VORONOI: Self = Self::Voronoi { cell: cell(), unevenness: unevenness() };
    /// Brick's layout.
    pub const BRICKS: Self = Self::Bricks { length: brick_length(), height: brick_height() };
    /// Wood's layout.
    pub const SPLINTERS: Self = Self::Splinters { width: splinter_width(), stretch: stretch() };
    /// Voxels of the default size.
    pub const VOXELS: Self = Self::Voxels { cell: voxel() };
    /// Glass's layout.
    pub const PANE: Self = Self::Pane { shards_per_m2: shards_per_m2() };

    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let size = |name, metres| {
            field.get(name).length(metres)?;
            field.get(name).within(metres, MIN_SIZE_METRES, MAX_COORDINATE_METRES)
        };
        match *self {
            Self::Whole => Ok(()),
            Self::Grid { cell } | Self::Voxels { cell } => size("cell", cell),
            Self::Voronoi { cell, unevenness } => {
                size("cell", cell).and(field.get("unevenness").within(unevenness, 0.0, 1.0))
            }
            Self::Bricks { length, height } => size("length", length).and(size("height", height)),
            Self::Splinters { width, stretch } => {
                size("width", width).and(field.get("stretch").within(stretch, 1.0, 100.0))
            }
            Self::Pane { shards_per_m2 } => field.get("shards_per_m2").positive(shards_per_m2, 10_000.0),
        }
    }
}
