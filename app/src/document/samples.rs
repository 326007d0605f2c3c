//! The sample projects, which are built into the program.

use include_dir::{Dir, include_dir};

static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/projects");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample(pub(super) &'static Dir<'static>);

impl Sample {
    /// The one that a new user sees first.
    pub const FIRST: &str = "house";

    pub fn all() -> impl Iterator<Item = Self> {
        SAMPLES.dirs().map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|sample| sample.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        self.0.path().to_str().unwrap_or_default()
    }
}
