//! What a designer writes: buildings, materials, projects and scenarios, as RON or from code.
//!
//! A variant that is not `non_exhaustive` never gains a field: a new option is then a new variant.

mod action;
mod actor;
mod building;
mod built_in;
pub(crate) mod damage;
mod expectation;
mod file_path;
mod hinge;
mod layout;
mod lifecycle;
mod material;
mod materials;
mod model;
mod opening;
pub(crate) mod outline;
mod overrides;
mod platform;
mod project;
mod region;
mod repeat;
mod rule;
mod scenario;
mod scenery;
mod shades;
mod shape;
mod stroke;
mod validate;

pub use action::Action;
pub use actor::{Actor, ActorShape, Waypoint};
pub use building::{Building, Part, StoreyChange};
pub use expectation::{Expectation, Subject};
pub use file_path::FilePath;
pub use hinge::Hinge;
pub use layout::Layout;
pub use lifecycle::{Lifecycle, LifecycleChange, Policy, Preset, ProxyShape};
pub use material::{Hardness, Joints, Look, Material, Pattern, Physical, Property, PropertyInfo};
pub use materials::{MaterialChange, MaterialLibrary, Materials, Textures};
pub use model::{Hollow, Pick, UpAxis};
pub use opening::{Aperture, Cutout, Hole, Jamb, OpeningIndex, WallOpening};
pub use outline::Outline;
pub use overrides::{LodChange, Overrides};
pub use platform::Platform;
pub use project::{Budgets, LodDistances, Placement, Project, WhenFull};
pub use region::{Bounds, Region};
pub use repeat::Repeat;
pub use rule::Rule;
pub use scenario::Scenario;
pub use scenery::Scenery;
pub use shades::have_one_hue;
pub use shape::steps_of;
pub use shape::{Heading, Profile, Ridge, Shape, long_axis};
pub use stroke::{Brush, Stroke};
pub(crate) use validate::Field;
pub use validate::{Design, Invalid};

/// The version that this program writes in RON files, and the newest it reads.
pub const VERSION: u32 = 1;

pub(crate) fn version() -> u32 {
    VERSION
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> f32 {
    1.0
}

fn is_one(value: &f32) -> bool {
    *value == 1.0
}
