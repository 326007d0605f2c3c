//! The crate's layers use only those below them, and the modules of a layer form no cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// From the bottom up.
const LAYERS: [&str; 5] = ["data", "bake", "rules", "runtime", "api"];

/// A layer, and one of the modules directly in it.
type Module = [String; 2];
type Imports = BTreeMap<Module, BTreeSet<Module>>;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each source file's path as a module, with its code but not its comments or tests.
fn sources(folder: &Path) -> Vec<(Vec<String>, String)> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).expect("a folder") {
        let path = entry.expect("an entry").path();
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        }
        if path.is_dir() {
            found.extend(sources(&path));
            continue;
        }
        if path.extension().is_none_or(|ending| ending != "rs") {
            continue;
        }
        let text = std::fs::read_to_string(&path).expect("a source file");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default().lines();
        let code: Vec<&str> = code.map(|line| line.split("//").next().unwrap_or_default()).collect();
        let module = path.strip_prefix(root()).expect("a path in the crate").with_extension("");
        let module = module.iter().map(|part| part.to_string_lossy().into_owned()).filter(|part| part != "mod");
        found.push((module.collect(), code.join("\n")));
    }
    found
}

/// The paths that a piece of code names from `crate` or `super`, made absolute, with one level of braces opened.
fn paths_in(module: &[String], code: &str) -> Vec<Vec<String>> {
    let is_of_a_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let mut paths = Vec::new();
    for (start, word) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..start].ends_with(is_of_a_path) {
            continue;
        }
        let end = code[start..].find(|letter| !is_of_a_path(letter)).map_or(code.len(), |length| start + length);
        let mut path = if word == "crate::" { Vec::new() } else { module.to_vec() };
        for part in code[start..end].split("::").filter(|part| !["crate", ""].contains(part)) {
            if part == "super" {
                path.pop();
            } else {
                path.push(part.to_owned());
            }
        }
        match code[end..].strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((names, _)) => paths.extend(
                names
                    .split(',')
                    .filter(|name| !name.trim().is_empty())
                    .map(|name| [&path[..], &[name.trim().split("::").next().unwrap_or_default().to_owned()]].concat()),
            ),
            None => paths.push(path),
        }
    }
    paths
}

/// An item that a layer's own file holds or re-exports counts as a module of its own, which imports nothing.
fn imports(sources: &[(Vec<String>, String)]) -> Imports {
    let module_of = |path: &[String]| [0, 1].map(|depth| path.get(depth).cloned().unwrap_or_default());
    let mut imports = Imports::new();
    for (module, code) in sources.iter().filter(|(module, _)| module[0] != "lib") {
        let used = paths_in(module, code).into_iter().map(|path| module_of(&path));
        imports.entry(module_of(module)).or_default().extend(used.filter(|used| *used != module_of(module)));
    }
    imports
}

/// A name of the crate's root, such as `crate::Scene`, hides its layer and so counts as upward too.
fn upward(imports: &Imports) -> Vec<String> {
    let height = |module: &Module| LAYERS.iter().position(|layer| *layer == module[0]);
    let pairs = imports.iter().flat_map(|(user, used)| used.iter().map(move |used| (user, used)));
    let upward = pairs.filter(|(user, used)| height(user).zip(height(used)).is_none_or(|(user, used)| used > user));
    upward.map(|(user, used)| format!("{} uses {}", user.join("::"), used.join("::"))).collect()
}

/// Takes away the modules that use none of the rest, or that none of the rest use, until only cycles are left.
fn in_cycles(mut imports: Imports) -> Vec<String> {
    loop {
        let rest = imports.clone();
        imports.retain(|module, used| {
            used.iter().any(|used| rest.contains_key(used)) && rest.values().any(|used| used.contains(module))
        });
        if imports.len() == rest.len() {
            return imports.keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn no_import_points_upward_and_no_modules_form_a_cycle() {
    let imports = imports(&sources(&root()));
    assert!(LAYERS.iter().all(|layer| imports.iter().any(|(module, used)| module[0] == *layer && !used.is_empty())));
    assert_eq!((upward(&imports), in_cycles(imports)), (Vec::new(), Vec::new()));
}

#[test]
fn the_rules_know_nothing_of_rapier() {
    for (module, code) in sources(&root().join("rules")) {
        assert!(!code.contains("rapier3d"), "{module:?}");
    }
}

#[test]
fn the_check_finds_both_faults() {
    let source = |module: &str, code: &str| (module.split("::").map(String::from).collect(), code.to_owned());
    let imports = imports(&[
        source("data::id", "use crate::rules::{building, damage::Impact};"),
        source("rules::support::upward", "use super::super::stress::Solver;"),
        source("rules::stress", "fn solve() { crate::rules::support::check() }"),
        source("runtime::world", "use crate::Scene;\nuse crate::rules::stress::Solver;"),
    ]);
    let expected = ["data::id uses rules::building", "data::id uses rules::damage", "runtime::world uses Scene::"];
    assert_eq!(upward(&imports), expected);
    assert_eq!(in_cycles(imports), ["rules::stress", "rules::support"]);
}
