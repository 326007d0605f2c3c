//! Code that needs no window must not import the user interface.

use std::path::Path;

const WINDOWLESS: [&str; 5] = ["analysis", "disk", "jobs.rs", "project", "run"];
const UI_CRATES: [&str; 4] = ["egui", "eframe", "rfd", "wgpu"];
const UI_MODULES: [&str; 2] = ["editor", "picture"];

/// Returns the statements of a source file that name the user interface, in a `use` or in a full path.
fn ui_imports(source: &str) -> Vec<String> {
    let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let names_ui = |statement: &&str| {
        let words: Vec<&str> =
            statement.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        let is_module = |word: &&str| UI_MODULES.contains(word);
        words.iter().any(|word| UI_CRATES.iter().any(|name| word.split('_').next() == Some(name)))
            || words.windows(2).any(|pair| matches!(pair[0], "crate" | "super") && is_module(&pair[1]))
            || (statement.contains("use crate::{") && words.iter().any(is_module))
    };
    code.join(" ").split(';').filter(names_ui).map(|statement| statement.trim().to_owned()).collect()
}

/// Checks every source file under `path`, and returns how many there are.
fn check(path: &Path) -> usize {
    if path.is_dir() {
        return path.read_dir().expect("a folder").map(|entry| check(&entry.expect("an entry").path())).sum();
    }
    let imports = ui_imports(&std::fs::read_to_string(path).expect("a source file"));
    assert!(imports.is_empty(), "{} imports the user interface: {imports:?}", path.display());
    1
}

#[test]
fn code_without_a_window_imports_no_user_interface() {
    for name in WINDOWLESS {
        assert!(check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("app/src").join(name)) > 0, "{name}");
    }
}

#[test]
fn the_check_sees_each_way_to_import() {
    for source in [
        "use egui::Ui;",
        "use egui_plot::Line;",
        "use crate::{\n    disk,\n    editor::Editor,\n};",
        "crate::editor::f();",
    ] {
        assert_eq!(ui_imports(source).len(), 1, "{source}");
    }
    assert!(ui_imports("// egui draws it.\nuse crate::disk::Kind;").is_empty());
}
