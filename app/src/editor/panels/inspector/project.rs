//! Budgets, LOD distances and the lifecycle of debris.

use super::overrides::{self, LOD1_HELP, LOD2_HELP, Layer};
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, choice, switch};
use crate::editor::widgets::row::{Row, heading};
use egui::Ui;
use topple_sim::design::WhenFull;
use topple_sim::limits::{MAX_BODIES, MAX_COORDINATE_METRES, MAX_ENERGY_SECONDS, MAX_GPU_PIECES};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let project = document.project.get();
    super::title(ui, &document.location.title(), "project");
    Row::new("Buildings placed").show_value(ui, state.run.scene.project.placed.len().to_string());

    ground(ui, state, actions);

    let (mut budgets, mut lod) = (project.budgets, project.lod);
    heading(ui, "Budgets");
    let counts = [
        (
            &mut budgets.bodies,
            "Bodies",
            "The most moving bodies at once, over all pools. Raise it for finer debris at more cost.",
        ),
        (&mut budgets.small, "Small pool", "Raise it to let more chunks and fragments move at once."),
        (&mut budgets.large, "Large pool", "Raise it to let more slabs and boulders move at once."),
        (&mut budgets.glass, "Glass pool", "Raise it to let more shards move at once."),
        (&mut budgets.transitions, "Transitions per step", "Raise it to settle debris in fewer, costlier steps."),
        (&mut budgets.hulls, "Hulls per step", "Raise it to build hull proxies in fewer, costlier steps."),
    ];
    for (count, name, help) in counts {
        Number::new(name, "", 1.0..=MAX_BODIES as f32, help).edit_count(ui, count);
    }
    let help =
        "The most small pieces that the graphics card simulates. Raise it to let more pile up; the rest follow paths.";
    Number::new("GPU pieces", "", 0.0..=MAX_GPU_PIECES as f32, help).edit_count(ui, &mut budgets.gpu_pieces);
    let help = "The most hinges that bend at once. Past it, those that hold the least part.";
    Number::new("Joints", "", 0.0..=MAX_BODIES as f32, help).edit_count(ui, &mut budgets.joints);
    let help = "Settle fixes the slowest pieces where they lie, and deletes nothing. Evict turns the oldest to dust.";
    let policies = [WhenFull::Settle, WhenFull::Evict].map(|policy| (format!("{policy:?}"), policy));
    budgets.when_full = choice(ui, "When a pool is full", help, &format!("{:?}", budgets.when_full), policies)
        .unwrap_or(budgets.when_full);
    let help = "The fastest that a piece is thrown. Raise it to let debris fly farther.";
    Number::new("Launch speed", "m/s", 0.5..=200.0, help).edit(ui, &mut budgets.launch_speed);

    heading(ui, "Level of detail");
    Number::new("LOD1 from", "m", 1.0..=project.lod.lod2, LOD1_HELP).edit(ui, &mut lod.lod1);
    Number::new("LOD2 from", "m", project.lod.lod1..=MAX_COORDINATE_METRES, LOD2_HELP).edit(ui, &mut lod.lod2);

    let help = "How long a hit counts toward the energy that fells a building at LOD2. Raise it to let hits add up.";
    if let Some(seconds) =
        Number::new("Energy window", "s", 0.02..=MAX_ENERGY_SECONDS, help).show(ui, project.energy_seconds)
    {
        actions.push(state.edit("energy window", |document| document.project.edit().energy_seconds = seconds));
    }
    overrides::show(ui, state, Layer::Project, actions);
    if budgets != project.budgets {
        actions.push(state.edit("budgets", |document| document.project.edit().budgets = budgets));
    }
    if lod != project.lod {
        actions.push(state.edit("LOD distances", |document| document.project.edit().lod = lod));
    }
}

fn ground(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let ground = state.session.document().project.get().ground;
    let help = "Turn it off where scenery is all the ground there is.";
    let switched = switch(ui, "Flat ground", help, ground.is_some()).map(|is_on| is_on.then_some(0.0));
    let height = Number::new("Ground height", "m", -MAX_COORDINATE_METRES..=MAX_COORDINATE_METRES, "Its y.");
    if let Some(ground) = ground.and_then(|now| height.show(ui, now)).map(Some).or(switched) {
        actions.push(state.edit("the ground", |document| document.project.edit().ground = ground));
    }
}
