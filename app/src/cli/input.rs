//! What the commands read: a design to bake, or an export.

use crate::analysis::trials::Conditions;
use crate::disk;
use crate::jobs::Progress;
use crate::paths::folder_of;
use crate::project::document::location::{is_project, is_ron, project_around};
use crate::project::document::{BakeCache, BakedScene, Document};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::Path;
use std::time::Duration;
use topple_sim::design::{Design, Invalid, Scenario};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Blueprint, Name, Runner, Scene};

pub fn load(path: &Path) -> Result<BakedScene, Diagnostic> {
    let is_scene = path.file_name().is_some_and(|name| name == Scene::FILE_NAME) && project_around(path).is_none();
    // An export that cannot be finished here, as on a read-only drive, is still read whole.
    _ = disk::finish_interrupted(if path.is_dir() { path } else { folder_of(path) });
    let scene = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("topple")) {
        Scene::of(path.file_stem().unwrap_or_default().to_string_lossy().as_ref(), Blueprint::read(path)?)
    } else if is_scene {
        Scene::read(path)?
    } else if path.join(Scene::FILE_NAME).is_file() && !is_project(path) {
        Scene::read(path.join(Scene::FILE_NAME))?
    } else {
        let spinner =
            ProgressBar::new_spinner().with_message("Baking").with_finish(indicatif::ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(100));
        return Document::open(path)?.bake(&mut BakeCache::default());
    };
    Ok(BakedScene { scene, ..BakedScene::default() })
}

/// Finds the scenario in a file, or by its name in `scenarios/`. With no name, it returns an empty scenario.
pub fn scenario(scene: &Scene, wanted: Option<&str>) -> Result<Scenario, Diagnostic> {
    let Some(wanted) = wanted else { return Ok(Scenario::default()) };
    let path = Path::new(wanted);
    // A bare name is the project's scenario, whatever file of that name lies here.
    if path.is_file() && !scene.scenarios.contains_key(&wanted.into()) {
        let source = Source::read(path)?;
        let scenario = Scenario::from_source(&source)?;
        return scene.check_scenario(&scenario).map(|()| scenario).map_err(|invalid| invalid.in_file(&source));
    }
    let name = if is_ron(path) { &wanted[..wanted.len() - ".ron".len()] } else { wanted };
    scene.scenarios.get(&name.into()).cloned().ok_or_else(|| {
        Diagnostic::new(path, "there is no such file, and no scenario of this name")
            .suggesting(name, scene.scenarios.keys().map(Name::as_str))
    })
}

/// Plays `seconds` of a scenario, with progress on a terminal, and calls `observe` after each step.
pub fn play(
    scene: &Scene,
    scenario: &Scenario,
    seconds: f32,
    conditions: Conditions,
    mut observe: impl FnMut(&mut Runner, &mut PhysicsWorld) -> Result<(), Diagnostic>,
) -> Result<Runner, Diagnostic> {
    let (mut runner, mut world) = conditions.start(scene, scenario).map_err(refused)?;
    let progress = step_bar(runner.step_at(seconds));
    for _ in 0..runner.step_at(seconds) {
        runner.step(&mut world);
        observe(&mut runner, &mut world)?;
        progress.inc(1);
    }
    Ok(runner)
}

fn refused(invalid: Invalid) -> Diagnostic {
    Diagnostic::new("the scene", invalid.to_string())
}

pub fn step_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("Simulating {bar:30} step {pos} of {len}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

/// Runs work that takes many simulations, and shows its progress on a terminal.
pub fn with_progress<T: Send>(
    what: &str,
    work: impl FnOnce(&Progress) -> Result<T, Invalid> + Send,
) -> Result<T, Diagnostic> {
    let (progress, spinner) =
        (Progress::default(), ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear));
    std::thread::scope(|scope| {
        let working = scope.spawn(|| work(&progress));
        while !working.is_finished() && !spinner.is_hidden() {
            spinner.set_message(format!("{what}: {}", progress.describe()));
            std::thread::sleep(Duration::from_millis(100));
        }
        working.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(refused)
    })
}
