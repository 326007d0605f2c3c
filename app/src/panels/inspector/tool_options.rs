//! What the brushes paint and take, and what the build and arrange tools add.

use crate::modelling::Kind;
use crate::state::{Action, State};
use crate::tools::{Reach, Tool, ToolSettings};
use crate::ui::property::{Number, choice, switch};
use crate::ui::row::hint;
use egui::Ui;
use topple_sim::Name;

fn set<T: 'static>(actions: &mut Vec<Action>, value: Option<T>, field: fn(&mut ToolSettings) -> &mut T) {
    actions.extend(value.map(|value| Action::view(move |view| *field(&mut view.tools) = value)));
}

/// One of `names`, or what is called `none`.
fn optional(
    ui: &mut Ui,
    [name, help, none]: [&str; 3],
    current: Option<&Name>,
    names: Vec<Name>,
) -> Option<Option<Name>> {
    let options =
        [(none.to_owned(), None)].into_iter().chain(names.into_iter().map(|name| (name.to_string(), Some(name))));
    choice(ui, name, help, current.map_or(none, Name::as_str), options)
}

fn materials(state: &State) -> Vec<Name> {
    state.session.document().library().iter().flat_map(|library| library.names()).cloned().collect()
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (tools, buildings) = (&state.view.tools, &state.session.document().buildings);
    match state.view.tool {
        Tool::Arrange => {
            let words = ["Click to place", "The building that a click on the ground adds.", "Nothing"];
            set(actions, optional(ui, words, tools.placing.as_ref(), buildings.keys().cloned().collect()), |tools| {
                &mut tools.placing
            });
        }
        Tool::Build if tools.kind == Kind::Kit => {
            let models =
                buildings.iter().filter(|(_, file)| file.get().parts.iter().any(|part| part.shape.placing().is_some()));
            let models: Vec<Name> = models.map(|(name, _)| name.clone()).collect();
            if models.is_empty() {
                hint(ui, "Import each piece of the kit as a building, and it is offered here.");
            }
            set(
                actions,
                optional(ui, ["Piece", "The imported model to add.", "Nothing"], tools.kit.as_ref(), models),
                |tools| &mut tools.kit,
            );
        }
        Tool::Build => {
            let words = ["Build in", "The material of new parts.", "The usual"];
            set(actions, optional(ui, words, tools.build_material.as_ref(), materials(state)), |tools| {
                &mut tools.build_material
            });
            let height =
                Number::new("Wall height", "m", 0.1..=100.0, "Raise it for taller new walls, columns and stairs.");
            set(actions, height.show(ui, tools.storey_height), |tools| &mut tools.storey_height);
        }
        _ => return brush(ui, state, actions),
    }
    let help = "To the faces of what is near, or else to the grid. Hold Ctrl in a drag for the opposite.";
    set(actions, switch(ui, "Snap", help, tools.snaps), |tools| &mut tools.snaps);
    let grid = Number::new("Grid", "m", 0.001..=100.0, "Raise it to move and draw in larger steps.");
    set(actions, grid.show(ui, tools.grid_metres), |tools| &mut tools.grid_metres);
}

fn brush(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let tools = &state.view.tools;
    match state.view.tool {
        Tool::PaintSupport => {
            let help = "Where brick is 1. Raise it to make a storey depend on these chunks.";
            set(actions, Number::new("Support value", "", 0.0..=1000.0, help).show(ui, tools.support), |tools| {
                &mut tools.support
            });
        }
        Tool::PaintMaterial => {
            let options = materials(state).into_iter().map(|name| (name.to_string(), name));
            let chosen = choice(ui, "Paint with", "The chunks keep their shapes.", tools.material.as_str(), options);
            set(actions, chosen, |tools| &mut tools.material);
        }
        Tool::PaintStrength => {
            let help = "Raise it to make the chunks take more. At 1 it takes strength and unbreakable paint off.";
            set(actions, Number::new("Strength", "×", 0.01..=100.0, help).show(ui, tools.strength), |tools| {
                &mut tools.strength
            });
        }
        Tool::PaintFiner => {
            let pieces = Number::new(
                "Pieces",
                "",
                1.0..=32.0,
                "What each chunk is cut into. Raise it for finer debris at more cost.",
            );
            set(actions, pieces.show_count(ui, tools.finer_pieces), |tools| &mut tools.finer_pieces);
        }
        _ => {}
    }
    let current = Reach::ALL.iter().find(|(_, reach)| *reach == tools.reach).map_or("", |(text, _)| text);
    let options = Reach::ALL.map(|(text, reach)| (text.to_owned(), reach));
    set(actions, choice(ui, "Takes", "What one touch paints.", current, options), |tools| &mut tools.reach);
    if tools.reach == Reach::Radius {
        let radius = Number::new("Radius", "m", 0.02..=50.0, "Raise it to take more chunks at once.");
        set(actions, radius.show(ui, tools.brush_radius), |tools| &mut tools.brush_radius);
    }
}
