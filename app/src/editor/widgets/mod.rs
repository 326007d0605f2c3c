//! The look of the editor, and the few widgets that its panels are made of.

mod color_picker;
pub mod dialog;
pub mod icon;
pub mod property;
pub mod row;
pub mod swatch;
pub mod theme;

pub use icon::Icon;
