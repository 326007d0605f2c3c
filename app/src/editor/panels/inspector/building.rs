//! A building's support rules, and what its bake gave.

use super::{overrides, repeats, storeys, strengthen};
use crate::editor::state::{Action, Command, State};
use crate::editor::widgets::property::{Number, seed, switch};
use crate::editor::widgets::row::{Row, heading};
use crate::project::edits::buildings::beside_the_others;
use egui::Ui;
use std::mem::discriminant;
use topple_sim::Name;
use topple_sim::design::{Building, Rule};

pub fn show(ui: &mut Ui, state: &State, name: &Name, actions: &mut Vec<Action>) -> Option<()> {
    let building = state.session.document().buildings.get(name)?.get();
    super::title_with_buttons(ui, name.as_str(), "building", state, actions);
    if Command::NewBuilding.is_enabled(state) {
        super::name(ui, "Also the name of its file.", name.as_str(), state, actions);
    }
    if !state.run.scene.project.placed.iter().any(|placement| placement.building == *name)
        && state.run.scene.buildings.contains_key(name)
    {
        offer_to_place(ui, state, name, actions);
    }
    heading(ui, "Support rules");
    rules(ui, state, building, name, actions);

    let blueprint = state.run.scene.buildings.get(name);
    let instance = state.run.destruction().buildings().find(|instance| state.run.name_of(instance.id()) == Some(name));
    if let Some(joules) = building.collapse_energy.or(instance.map(|instance| instance.collapse_energy())) {
        let help =
            "The impact energy within two seconds that fells it at LOD2. Raise it to make it harder to fell from afar.";
        let number = Number::new("Collapse energy", "kJ", 0.001..=1e12, help);
        let kilojoules = building.collapse_energy.map_or((joules / 1000.0).ceil(), |own| own / 1000.0);
        if let Some(change) = number.show_inherited(ui, kilojoules, building.collapse_energy.is_some()) {
            let joules = change.into_own().map(|kilojoules| kilojoules * 1000.0);
            actions.push(state.edit_building(name, "collapse energy", |building| building.collapse_energy = joules));
        }
    }

    if building.support.contains(&Rule::Stress) {
        strengthen::show(ui, state, name, actions);
    }

    repeats::of_building(ui, state, building, name, actions);

    heading(ui, "Bake");
    let help = "Chunks that touch the building's own y = 0 are anchors.";
    if let Some(is_on) = switch(ui, "Anchor to the ground", help, building.anchor_ground) {
        actions.push(state.edit_building(name, "ground anchors", |building| building.anchor_ground = is_on));
    }
    if let Some(is_on) = switch(ui, "Prop", "It has no anchors, and can be pushed about whole.", building.prop) {
        actions.push(state.edit_building(name, "prop", |building| building.prop = is_on));
    }
    let help = "Chunks that are nearer than this are bonded. Raise it for a model whose pieces do not quite touch.";
    if let Some(metres) = Number::new("Bond gap", "m", 0.001..=1.0, help).show(ui, building.bond_gap) {
        actions.push(state.edit_building(name, "bond gap", |building| building.bond_gap = metres));
    }
    if let Some(rolled) = seed(ui, "Cuts every part another way.", building.seed) {
        actions.push(state.edit_building(name, "re-roll", |building| building.seed = rolled));
    }
    Row::new("Strokes").show_with(ui, |ui, _| {
        if !building.paint.is_empty() && ui.button("Clear").on_hover_text("Takes all paint off this building").clicked()
        {
            actions.push(state.edit_building(name, "clearing paint", |building| building.paint.clear()));
        }
        ui.monospace(building.paint.len().to_string());
    });
    if let Some(blueprint) = blueprint {
        let archetype = &blueprint.archetype;
        let anchors = archetype.chunks().iter().filter(|chunk| chunk.anchor).count();
        let counts = [
            ("Chunks", archetype.chunks().len()),
            ("Bonds", archetype.bonds().len()),
            ("Anchors", anchors),
            ("Storeys", archetype.storeys().len()),
        ];
        counts.into_iter().for_each(|(name, count)| Row::new(name).show_value(ui, count.to_string()));
        Row::new("Volume").show_value(ui, format!("{:.2} m³", archetype.volume()));
        Row::new("Weight").show_value(ui, format!("{:.1} t", archetype.mass(&blueprint.tuning) / 1000.0));
        storeys::show(ui, state, name, archetype, actions);
    }
    overrides::show(ui, state, overrides::Layer::Building(name.clone()), actions);
    Some(())
}

fn offer_to_place(ui: &mut Ui, state: &State, name: &Name, actions: &mut Vec<Action>) {
    if Row::new("Not in the scene")
        .show_with(ui, |ui, _| ui.button("Place it").on_hover_text("Stands it beside the others").clicked())
    {
        let west = state.run.scene.buildings[name].archetype.bounds().mins.x;
        let placement = beside_the_others(&state.run.scene, name.clone(), west);
        actions.push(state.edit("placing", |document| document.project.edit().placed.push(placement)));
    }
}

fn rules(ui: &mut Ui, state: &State, building: &Building, name: &Name, actions: &mut Vec<Action>) {
    let offered = [
        (Rule::Upward, "Upward rule", "Support passes only up from the anchors, so a hole drops what was above it."),
        (
            Rule::Counter { threshold: Rule::DEFAULT_THRESHOLD },
            "Counter rule",
            "A storey lets go when too few of its chunks are left.",
        ),
        (Rule::USUAL, "Margin rule", "A storey lets go when too little wall runs from its floor to its ceiling."),
        (Rule::Stress, "Stress rule", "Bonds fail when the real loads through them pass their materials' strengths."),
    ];
    for (usual, label, help) in offered {
        let place = building.support.iter().position(|rule| discriminant(rule) == discriminant(&usual));
        if switch(ui, label, help, place.is_some()).is_some() {
            actions.push(state.edit_building(name, "support rules", |building| match place {
                Some(place) => drop(building.support.remove(place)),
                None => building.support.push(usual),
            }));
        }
        let Some(place) = place else { continue };
        let tuned = match building.support[place] {
            Rule::Counter { threshold } => {
                let help =
                    "The share of a storey's count under which it fails. Raise it to make the building fall sooner.";
                Number::new("Threshold", "", 0.0..=1.0, help)
                    .show(ui, threshold)
                    .map(|threshold| ("threshold", Rule::Counter { threshold }))
            }
            Rule::Margin { margin } => {
                let help =
                    "A storey fails under 1 / margin of its carrying area. Raise it to make the building take more.";
                Number::new("Margin", "×", 1.0..=20.0, help)
                    .show(ui, margin)
                    .map(|margin| ("margin", Rule::Margin { margin }))
            }
            _ => None,
        };
        actions.extend(
            tuned.map(|(what, rule)| state.edit_building(name, what, |building| building.support[place] = rule)),
        );
    }
}
