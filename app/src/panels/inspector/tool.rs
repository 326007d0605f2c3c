//! The numbers of the tool in hand.

use crate::describe::with_prefix;
use crate::state::{Action, State};
use crate::tools::{PROJECTILES, Tool};
use crate::ui::property::{Number, choice};
use crate::ui::row::Row;
use egui::Ui;

/// Whether the tool has any.
pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> bool {
    let (tool, mut tools) = (state.view.tool, state.view.tools.clone());
    if tool == Tool::Select {
        return false;
    }
    super::title(ui, tool.label(), "tool");
    if tool.group() != "Break" {
        super::tool_options::show(ui, state, actions);
        return true;
    }
    let mut is_changed = false;
    let mut number = |ui: &mut Ui, value: &mut f32, name, unit, range, help| {
        if let Some(edited) = Number::new(name, unit, range, help).show(ui, *value) {
            (*value, is_changed) = (edited, true);
        }
    };
    match tool {
        Tool::Fire => {
            let shot = &mut tools.shot;
            let current = PROJECTILES.iter().find(|(_, numbers)| *numbers == [shot.speed, shot.mass, shot.radius]);
            let presets = PROJECTILES.map(|(name, numbers)| (name.to_owned(), numbers));
            let help = "Materials give their speeds for the cannonball.";
            if let Some(numbers) = choice(ui, "Projectile", help, current.map_or("Custom", |(name, _)| name), presets) {
                actions.push(Action::view(move |view| {
                    [view.tools.shot.speed, view.tools.shot.mass, view.tools.shot.radius] = numbers
                }));
            }
            number(
                ui,
                &mut shot.speed,
                "Speed",
                "m/s",
                0.5..=400.0,
                "Raise it to hit harder and pass through more walls.",
            );
            number(
                ui,
                &mut shot.mass,
                "Mass",
                "kg",
                0.01..=100_000.0,
                "Raise it to hit harder and lose less speed to each wall.",
            );
            number(ui, &mut shot.radius, "Radius", "m", 0.01..=5.0, "Raise it for a wider hole.");
            Row::new("Energy").show_value(ui, with_prefix(f64::from(shot.mass * shot.speed * shot.speed / 2.0), "J"));
        }
        Tool::Blast => {
            let blast = &mut tools.blast;
            number(
                ui,
                &mut blast.radius,
                "Radius",
                "m",
                0.05..=100.0,
                "Raise it to break more. Soft materials break 1.4 times as far, and hard ones 0.7.",
            );
            number(
                ui,
                &mut blast.push,
                "Push",
                "m/s",
                0.0..=100.0,
                "Raise it to throw pieces farther, up to the project's launch speed.",
            );
            number(
                ui,
                &mut blast.core,
                "Core",
                "",
                0.0..=1.0,
                "The share of the radius that goes to dust. Raise it to leave less debris.",
            );
        }
        Tool::Ray => {
            number(ui, &mut tools.ray.energy, "Energy", "J", 1.0..=1e8, "Raise it to break more around the spot.")
        }
        Tool::Sweep => {
            number(ui, &mut tools.sweep.speed, "Speed", "m/s", 0.5..=100.0, "Raise it to hit harder.");
            number(ui, &mut tools.sweep.mass, "Mass", "kg", 1.0..=1e7, "Raise it to go through more before it stops.");
            number(ui, &mut tools.sweep.radius, "Radius", "m", 0.05..=20.0, "Raise it for a wider gash.");
            number(ui, &mut tools.sweep_metres, "Distance", "m", 0.1..=200.0, "Raise it to drive farther.");
        }
        _ => number(ui, &mut tools.brush_radius, "Radius", "m", 0.02..=50.0, "Raise it to take more chunks at once."),
    }
    actions.extend(is_changed.then(|| Action::view(move |view| view.tools = tools)));
    true
}
