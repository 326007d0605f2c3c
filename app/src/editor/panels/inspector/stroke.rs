//! One stroke of paint.

use super::{brush, several};
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, switch};
use crate::editor::widgets::swatch::material_choice;
use crate::project::document::StrokeIndex;
use crate::project::edits::strokes;
use egui::Ui;
use topple_sim::Name;
use topple_sim::design::{Brush, Region};

pub fn show(ui: &mut Ui, state: &State, name: &Name, index: StrokeIndex, actions: &mut Vec<Action>) -> Option<()> {
    let document = state.session.document();
    let stroke = document.buildings.get(name)?.get().paint.get(index.0)?;
    let (title, mut edited) = (strokes::name(stroke), stroke.clone());
    super::title_with_buttons(ui, &title, "stroke", state, actions);
    super::name(ui, "What the outliner lists it by.", &title, state, actions);
    brush::show(ui, &mut edited.brush);
    if let (Brush::Material { name }, Ok(library)) = (&mut edited.brush, document.library())
        && let Some(chosen) =
            material_choice(ui, "Material", "The chunks keep their shapes.", &library, name, library.names())
    {
        *name = chosen;
    }
    if edited.color.is_some() {
        let help = "It also takes the lighter and darker shades of its colour.";
        edited.shades = switch(ui, "With shades", help, edited.shades).unwrap_or(edited.shades);
    }
    if let Some(Region::Sphere { radius, .. }) = &mut edited.region {
        Number::new("Reach", "m", 0.01..=1000.0, "Its radius. Raise it to take more chunks.").edit(ui, radius);
    }
    if edited != *stroke {
        actions
            .push(state.edit_building(name, &format!("changing {title}"), |building| building.paint[index.0] = edited));
    }
    several::middle(ui, state, actions);
    several::mirror(ui, state, actions);
    Some(())
}
