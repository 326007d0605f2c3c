//! The shaders, each joined from files of `shaders/`, since WGSL has no imports.
//!
//! `tests/shaders` compiles this file too, so it uses nothing else of the crate.

/// The text of one module.
pub(crate) struct Shader {
    /// The names of its files.
    pub label: &'static str,
    pub source: &'static str,
}

macro_rules! shaders {
    ($($name:ident: $($file:literal),+;)+) => {
        $(pub(crate) const $name: Shader = Shader {
            label: concat!($($file, ".wgsl "),+),
            source: concat!($(include_str!(concat!("../shaders/", $file, ".wgsl"))),+),
        };)+

        #[allow(dead_code, reason = "only `tests/shaders` reads it")]
        pub(crate) const ALL: &[Shader] = &[$($name),+];
    };
}

shaders! {
    BACKDROP: "slab", "globals", "noise", "light", "backdrop";
    CASTERS: "slab", "poses", "casters";
    FLIGHT: "particle", "flight";
    LINES: "slab", "globals", "lines";
    OCCLUSION: "slab", "globals", "noise", "light", "screen", "occlusion";
    OUTLINES: "slab", "globals", "poses", "screen", "outlines";
    PARTICLES: "slab", "globals", "noise", "light", "particle", "particles";
    PUFFS: "slab", "globals", "noise", "light", "puffs";
    SOLIDS: "slab", "globals", "noise", "light", "poses", "patterns", "solids";
}
