//! Budgets and LOD distances.

use crate::editor::{Action, State};
use crate::ui::property::Number;
use crate::ui::row::{Row, heading};
use egui::Ui;
use topple_sim::limits::{MAX_BODIES, MAX_COORDINATE_METRES};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let project = document.project.get();
    super::title(ui, &document.location.title(), "project");
    Row::new("Buildings placed").show_value(ui, state.run.scene.project.placed.len().to_string());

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
    ];
    for (count, name, help) in counts {
        *count = Number::new(name, "", 1.0..=MAX_BODIES as f32, help).show_count(ui, *count).unwrap_or(*count);
    }
    let number = |ui: &mut Ui, value: &mut f32, name, unit, range, help| {
        *value = Number::new(name, unit, range, help).show(ui, *value).unwrap_or(*value)
    };
    number(
        ui,
        &mut budgets.launch_speed,
        "Launch speed",
        "m/s",
        0.5..=200.0,
        "The fastest that a piece is thrown. Raise it to let debris fly farther.",
    );

    heading(ui, "Level of detail");
    number(
        ui,
        &mut lod.lod1,
        "LOD1 from",
        "m",
        1.0..=project.lod.lod2,
        "Raise it to keep small debris farther from the viewer.",
    );
    number(
        ui,
        &mut lod.lod2,
        "LOD2 from",
        "m",
        project.lod.lod1..=MAX_COORDINATE_METRES,
        "Raise it to keep falling walls farther from the viewer.",
    );

    if budgets != project.budgets {
        actions.push(Action::edit("budgets", move |document| document.project.edit().budgets = budgets));
    }
    if lod != project.lod {
        actions.push(Action::edit("LOD distances", move |document| document.project.edit().lod = lod));
    }
}
