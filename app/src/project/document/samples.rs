//! The sample projects, which are built into the program.

use super::location::PROJECT_FILE;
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

    /// The comment on the first line of its project file.
    pub fn summary(self) -> &'static str {
        let text = self.0.get_file(self.0.path().join(PROJECT_FILE)).and_then(|file| file.contents_utf8());
        text.and_then(|text| text.lines().next()?.strip_prefix("//")).unwrap_or_default().trim()
    }

    pub fn name(self) -> &'static str {
        self.0.path().to_str().unwrap_or_default()
    }
}
