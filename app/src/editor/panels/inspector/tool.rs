//! The numbers of the tool in hand.

use crate::analysis::describe::with_prefix;
use crate::editor::state::{Action, State, ViewChange};
use crate::editor::tools::{PROJECTILES, Tool, ToolSettings};
use crate::editor::widgets::property::{Number, choice};
use crate::editor::widgets::row::Row;
use egui::Ui;

/// Shows the numbers of the tool in hand, and returns whether it has any.
pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> bool {
    let (tool, mut tools) = (state.view.tool, state.view.tools.clone());
    if tool == Tool::Select {
        return false;
    }
    super::title(ui, tool.label(), "tool");
    if tool.group() == "Break" {
        weapon(ui, tool, &mut tools);
    } else {
        super::tool_options::show(ui, state, &mut tools);
    }
    if tools != state.view.tools {
        actions.push(ViewChange::Tools(tools.into()).into());
    }
    true
}

fn weapon(ui: &mut Ui, tool: Tool, tools: &mut ToolSettings) {
    match tool {
        Tool::Fire => {
            let shot = &mut tools.shot;
            let current = PROJECTILES.iter().find(|(_, numbers)| *numbers == [shot.speed, shot.mass, shot.radius]);
            let presets = PROJECTILES.map(|(name, numbers)| (name.to_owned(), numbers));
            let help = "Materials give their speeds for the cannonball.";
            if let Some(numbers) = choice(ui, "Projectile", help, current.map_or("Custom", |(name, _)| name), presets) {
                [shot.speed, shot.mass, shot.radius] = numbers;
            }
            Number::new("Speed", "m/s", 0.5..=400.0, "Raise it to hit harder and pass through more walls.")
                .edit(ui, &mut shot.speed);
            Number::new("Mass", "kg", 0.01..=100_000.0, "Raise it to hit harder and lose less speed to each wall.")
                .edit(ui, &mut shot.mass);
            Number::new("Radius", "m", 0.01..=5.0, "Raise it for a wider hole.").edit(ui, &mut shot.radius);
            Row::new("Energy").show_value(ui, with_prefix(f64::from(shot.mass * shot.speed * shot.speed / 2.0), "J"));
        }
        Tool::Blast => {
            let blast = &mut tools.blast;
            let help = "Raise it to break more. Soft materials break 1.4 times as far, and hard ones 0.7.";
            Number::new("Radius", "m", 0.05..=100.0, help).edit(ui, &mut blast.radius);
            let help = "Raise it to throw pieces farther, up to the project's launch speed.";
            Number::new("Push", "m/s", 0.0..=100.0, help).edit(ui, &mut blast.push);
            let help = "The share of the radius that goes to dust. Raise it to leave less debris.";
            Number::new("Core", "", 0.0..=1.0, help).edit(ui, &mut blast.core);
        }
        Tool::Ray => Number::new("Energy", "J", 1.0..=1e8, "Raise it to break more around the spot.")
            .edit(ui, &mut tools.ray.energy),
        Tool::Sweep => {
            Number::new("Speed", "m/s", 0.5..=100.0, "Raise it to hit harder.").edit(ui, &mut tools.sweep.speed);
            Number::new("Mass", "kg", 1.0..=1e7, "Raise it to go through more before it stops.")
                .edit(ui, &mut tools.sweep.mass);
            Number::new("Radius", "m", 0.05..=20.0, "Raise it for a wider gash.").edit(ui, &mut tools.sweep.radius);
            Number::new("Distance", "m", 0.1..=200.0, "Raise it to drive farther.").edit(ui, &mut tools.sweep_metres);
        }
        _ => Number::new("Radius", "m", 0.02..=50.0, "Raise it to take more chunks at once.")
            .edit(ui, &mut tools.brush_radius),
    }
}
