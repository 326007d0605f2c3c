//! One click that raises the strengths which a building needs.

use crate::editor::state::{Action, State, ViewChange};
use crate::editor::widgets::property::Number;
use crate::editor::widgets::row::Row;
use egui::Ui;
use topple_sim::{Name, Structure};

const USUAL_SAFETY_FACTOR: f32 = 1.5;

pub fn show(ui: &mut Ui, state: &State, name: &Name, actions: &mut Vec<Action>) {
    let factor = state.view.safety_factor.unwrap_or(USUAL_SAFETY_FACTOR);
    let help =
        "How many times its loads at rest Strengthen makes it bear. Raise it to make the building take more damage.";
    if let Some(factor) = Number::new("Safety factor", "×", 1.05..=20.0, help).show(ui, factor) {
        actions.push(ViewChange::SafetyFactor(factor).into());
    }
    let help = "Raises the strengths that fall short of the safety factor, as overrides of this building alone.";
    if !Row::new("Materials").help(help).show_with(ui, |ui, _| ui.button("Strengthen").on_hover_text(help).clicked()) {
        return;
    }
    let blueprint = state.run.scene.buildings.get(name);
    let Some(Ok(structure)) = blueprint.map(|blueprint| Structure::new(blueprint.archetype.clone(), &blueprint.tuning))
    else {
        return;
    };
    let raised = structure.strengthening(factor);
    let what = raised.iter().map(|topple_sim::Strengthening { material, property, pascals, .. }| {
        format!("{material} {} to {} MPa", property.info().name, pascals / 1e6)
    });
    actions.push(Action::Tell(match what.collect::<Vec<_>>().join(", ") {
        nothing if nothing.is_empty() => format!("It already has a safety factor of {factor} or more"),
        what => format!("Raised {what}, in {name} alone"),
    }));
    actions.push(state.edit_building(name, "strengthening", |building| {
        for topple_sim::Strengthening { material, property, pascals, .. } in raised {
            // A material that has been painted to several strengths is named once for each.
            let own = &mut building.overrides.materials.entry(material).or_default()[property];
            *own = Some(own.map_or(pascals, |own| own.max(pascals)));
        }
    }));
}
