//! Convex shapes: cut in double precision, stored and simulated in single.

mod corners;
mod hull;
pub(crate) mod polygon;
mod polytope;
pub(crate) mod section;
pub(crate) mod shards;
mod skin;
mod solid;
mod stable_hull;
mod wide_box;

pub use hull::{Face, Hull};
pub(crate) use polytope::{Plane, Polytope, Side};
pub(crate) use section::Section;
pub use skin::{Coat, Corner, Facet};
pub(crate) use skin::{Cover, Patch, Skin};
pub use solid::Solid;
pub(crate) use solid::{CLEARANCE_METRES, Fit, PlacedShape, convex_shape, point_inertia};
pub use wide_box::box_shape;
pub(crate) use wide_box::cast_onto;
