//! What the brushes paint and take, and what the build and arrange tools add.

use crate::editor::state::State;
use crate::editor::tools::{Reach, Tool, ToolSettings};
use crate::editor::widgets::property::{Number, choice, switch};
use crate::editor::widgets::row::hint;
use crate::editor::widgets::swatch::{material_choice, optional_material_choice};
use crate::project::edits::{Kind, RoofStyle, Style};
use egui::Ui;
use topple_sim::Name;

/// Lets the user set `value` to one of `names`, or to nothing, which the list calls `none`.
fn optional(ui: &mut Ui, [name, help, none]: [&str; 3], value: &mut Option<Name>, names: Vec<Name>) {
    let options =
        [(none.to_owned(), None)].into_iter().chain(names.into_iter().map(|name| (name.to_string(), Some(name))));
    if let Some(chosen) = choice(ui, name, help, value.as_ref().map_or(none, Name::as_str), options) {
        *value = chosen;
    }
}

pub fn show(ui: &mut Ui, state: &State, tools: &mut ToolSettings) {
    let buildings = &state.session.document().buildings;
    match state.view.tool {
        Tool::Arrange => {
            let words = ["Click to place", "The building that a click on the ground adds.", "Nothing"];
            optional(ui, words, &mut tools.placing, buildings.keys().cloned().collect());
        }
        Tool::Build if tools.kind == Kind::Kit => {
            let models =
                buildings.iter().filter(|(_, file)| file.get().parts.iter().any(|part| part.shape.placing().is_some()));
            let models: Vec<Name> = models.map(|(name, _)| name.clone()).collect();
            if models.is_empty() {
                hint(ui, "Import each piece of the kit as a building, and it is offered here.");
            }
            optional(ui, ["Piece", "The imported model to add.", "Nothing"], &mut tools.kit, models);
        }
        Tool::Build => {
            let words = [
                "Build material",
                "The material of new parts. By default, walls are brick and floors concrete.",
                "Default",
            ];
            let library = state.session.document().library().unwrap_or_default();
            if let Some(chosen) = optional_material_choice(ui, words, &library, tools.build_material.as_ref()) {
                tools.build_material = chosen;
            }
            style(ui, tools.kind, &mut tools.style);
            let help = "Raise it for taller new walls, columns and stairs.";
            Number::new("Wall height", "m", 0.1..=100.0, help).edit(ui, &mut tools.storey_height);
        }
        _ => return brush(ui, state, tools),
    }
    let help = "To the faces of what is near, or else to the grid. Hold Ctrl in a drag for the opposite.";
    tools.snaps = switch(ui, "Snap", help, tools.snaps).unwrap_or(tools.snaps);
    let help = "Raise it to move and draw in larger steps.";
    Number::new("Grid", "m", 0.001..=100.0, help).edit(ui, &mut tools.grid_metres);
}

fn brush(ui: &mut Ui, state: &State, tools: &mut ToolSettings) {
    match state.view.tool {
        Tool::PaintSupport => super::brush::support(ui, &mut tools.support),
        Tool::PaintMaterial => {
            let library = state.session.document().library().unwrap_or_default();
            let help = "The chunks keep their shapes.";
            if let Some(material) = material_choice(ui, "Paint with", help, &library, &tools.material, library.names())
            {
                tools.material = material;
            }
        }
        Tool::PaintStrength => super::brush::strength(ui, &mut tools.strength),
        Tool::Denser => super::brush::show(ui, &mut tools.denser),
        Tool::Rough => super::brush::show(ui, &mut tools.rough),
        Tool::Seam => {
            return Number::new("Radius", "m", 0.02..=50.0, "Raise it to go through thicker walls.")
                .edit(ui, &mut tools.brush_radius);
        }
        Tool::Pattern | Tool::Cut => return cutter(ui, state.view.tool, tools),
        _ => {}
    }
    let current = Reach::ALL.iter().find(|(_, reach)| *reach == tools.reach).map_or("", |(text, _)| text);
    let options = Reach::ALL.map(|(text, reach)| (text.to_owned(), reach));
    tools.reach = choice(ui, "Applies to", "Which chunks one touch of the brush paints.", current, options)
        .unwrap_or(tools.reach);
    if tools.reach == Reach::Radius {
        let help = "Raise it to take more chunks at once.";
        Number::new("Radius", "m", 0.02..=50.0, help).edit(ui, &mut tools.brush_radius);
    }
}

fn cutter(ui: &mut Ui, tool: Tool, tools: &mut ToolSettings) {
    if tool == Tool::Pattern {
        let is_current = |brush| std::mem::discriminant(brush) == std::mem::discriminant(&tools.pattern);
        let patterns = ToolSettings::PATTERNS;
        let current = patterns.iter().find(|(_, brush)| is_current(brush)).map_or("", |&(name, _)| name);
        let options = patterns.iter().map(|(name, brush)| ((*name).to_owned(), brush));
        if let Some(chosen) = choice(ui, "Pattern", "Spokes and rings, or irregular cells.", current, options) {
            tools.pattern = chosen.clone();
        }
    }
    super::brush::show(ui, if tool == Tool::Pattern { &mut tools.pattern } else { &mut tools.cut });
    Number::new("Radius", "m", 0.05..=50.0, "Raise it for a click to reach farther.")
        .edit(ui, &mut tools.pattern_radius);
}

fn style(ui: &mut Ui, kind: Kind, style: &mut Style) {
    use super::shape::pick;
    match kind {
        Kind::Roof => {
            pick(ui, "Roof style", "All but a gabled roof follow the walls' outline.", &mut style.roof, &RoofStyle::ALL)
        }
        Kind::Column => pick(
            ui,
            "New columns",
            "Their cross-section.",
            &mut style.has_round_columns,
            &[("Square", false), ("Round", true)],
        ),
        Kind::Door => pick(
            ui,
            "New doors",
            "A leaf swings, and can be torn off.",
            &mut style.has_bare_openings,
            &[("With a leaf", false), ("Bare", true)],
        ),
        Kind::Window => pick(
            ui,
            "New windows",
            "Each gets a pane.",
            &mut style.has_bare_openings,
            &[("With a frame", false), ("Bare", true)],
        ),
        _ => {}
    }
}
