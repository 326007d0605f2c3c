//! What some tests need and some machines lack.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use topple_render::Gpu;

/// Writes straight to standard error, since the harness hides what a passing test prints.
fn say_skipped(reason: &str) {
    _ = writeln!(std::io::stderr(), "skipped {}: {reason}", std::thread::current().name().unwrap_or("a test"));
}

/// Reports that the test is skipped. Under CI it fails the test instead.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI is set, and {reason}");
    say_skipped(reason);
}

/// Returns whether there is a graphics adapter. Under CI there must be.
pub fn has_adapter() -> bool {
    static FOUND: OnceLock<Result<(), String>> = OnceLock::new();
    let found = FOUND.get_or_init(|| Gpu::headless().and_then(|gpu| gpu.check()).map_err(|error| error.to_string()));
    if let Err(cause) = found {
        skip(&format!("it needs a graphics adapter ({cause})"));
    }
    found.is_ok()
}

/// Returns a file of the model collection, which lies outside the repository. Under CI it must exist.
pub fn shared_model(name: &str) -> Option<PathBuf> {
    if std::env::var_os("TOPPLE_WITHOUT_MODELS").is_some() {
        say_skipped("TOPPLE_WITHOUT_MODELS is set");
        return None;
    }
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/models");
    let model = std::env::var_os("TOPPLE_MODELS").map_or(beside, PathBuf::from).join(name);
    if !model.is_file() {
        skip(&format!("it needs {}, from the collection that TOPPLE_MODELS names", model.display()));
        return None;
    }
    Some(model)
}

/// Returns a program of `sim/examples`. A whole `cargo test` builds them, and one with `--test` does not.
pub fn example(name: &str) -> Option<PathBuf> {
    let built = Path::new(env!("CARGO_BIN_EXE_topple")).with_file_name("examples").join(name);
    let built = built.with_extension(std::env::consts::EXE_EXTENSION);
    if !built.exists() {
        skip("it needs the examples, which have not been built");
    }
    built.exists().then_some(built)
}
