//! The solver's shader, joined from the files of `shaders/`, since WGSL has no imports.
//!
//! `tests/shaders` compiles this file and `layout.rs` too, so they use nothing else of the crate.

const FILES: &str = concat!(
    include_str!("../shaders/data.wgsl"),
    include_str!("../shaders/shapes.wgsl"),
    include_str!("../shaders/bodies.wgsl"),
    include_str!("../shaders/pairs.wgsl"),
    include_str!("../shaders/separation.wgsl"),
    include_str!("../shaders/contacts.wgsl"),
    include_str!("../shaders/colours.wgsl"),
    include_str!("../shaders/solve.wgsl"),
);

pub fn source() -> String {
    super::layout::constants() + FILES
}
