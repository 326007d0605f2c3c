//! Each storey's heights, and its own threshold and margin.

use crate::analysis::describe;
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::Number;
use crate::editor::widgets::row::heading;
use egui::Ui;
use topple_sim::archetype::Storey;
use topple_sim::design::{Building, Rule, StoreyChange};
use topple_sim::{Archetype, Name};

pub fn show(ui: &mut Ui, state: &State, name: &Name, archetype: &Archetype, actions: &mut Vec<Action>) {
    let building = state.session.document().buildings[name].get();
    if !archetype.storeys().is_empty() {
        heading(ui, "Storeys");
    }
    for storey in archetype.storeys().iter() {
        let unchanged = StoreyChange::new(storey.unit.clone(), storey.number);
        let place =
            building.storeys.iter().position(|change| (&change.unit, change.storey) == (&storey.unit, storey.number));
        let own = place.map_or(&unchanged, |place| &building.storeys[place]);
        let edited =
            ui.collapsing(describe::storey(storey), |ui| fields(ui, building, storey, own.clone())).body_returned;
        let Some(edited) = edited.filter(|edited| edited != own) else { continue };
        actions.push(state.edit_building(name, "storey", |building| match place {
            Some(place) if edited == unchanged => drop(building.storeys.remove(place)),
            Some(place) => building.storeys[place] = edited,
            None => building.storeys.push(edited),
        }));
    }
}

fn fields(ui: &mut Ui, building: &Building, storey: &Storey, mut own: StoreyChange) -> StoreyChange {
    let mut number = |value: &mut Option<f32>, inherited: f32, name, unit, range, help| {
        if let Some(change) =
            Number::new(name, unit, range, help).show_inherited(ui, value.unwrap_or(inherited), value.is_some())
        {
            *value = change.into_own();
        }
    };
    let help = "Raise it to leave the lowest chunks out of the storey.";
    number(&mut own.floor, storey.floor, "Floor", "m", -1e4..=storey.ceiling - 0.01, help);
    let help = "Raise it to take higher chunks into the storey.";
    number(&mut own.ceiling, storey.ceiling, "Ceiling", "m", storey.floor + 0.01..=1e4, help);
    for rule in &building.support {
        match *rule {
            Rule::Counter { threshold } => {
                let help = "Raise it to make this storey fall sooner.";
                number(&mut own.threshold, threshold, "Own threshold", "", 0.0..=1.0, help);
            }
            Rule::Margin { margin } => {
                let help = "Raise it to make this storey take more.";
                number(&mut own.margin, margin, "Own margin", "×", 1.0..=1000.0, help);
            }
            _ => {}
        }
    }
    own
}
