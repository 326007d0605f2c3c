//! Values that a project sets, and that a building or one placement of it may set for itself.

mod lifecycle;
mod rows;

use super::material;
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::Number;
use crate::editor::widgets::row::heading;
use crate::editor::widgets::swatch;
use crate::project::document::Document;
use egui::Ui;
use rows::Rows;
use topple_sim::Name;
use topple_sim::design::{LodChange, LodDistances, MaterialChange, Overrides, Property};
use topple_sim::limits::MAX_COORDINATE_METRES;

/// The layer says whose values are shown.
#[derive(Clone)]
pub enum Layer {
    Project,
    Building(Name),
    /// The placement is named by its index in the project's list.
    Placement(usize),
}

impl Layer {
    /// Returns the name and the values of each layer, from the project to this one.
    fn chain(&self, document: &Document) -> Option<Vec<(&'static str, Overrides)>> {
        let project = document.project.get();
        let mut shared = Overrides::default();
        let LodDistances { lod1, lod2, hysteresis, .. } = project.lod;
        shared.lod.lod1 = Some(lod1);
        shared.lod.lod2 = Some(lod2);
        shared.lod.hysteresis = Some(hysteresis);
        shared.lifecycle = project.lifecycle;
        let of_building = |name| Some(("building", document.buildings.get(name)?.get().overrides.clone()));
        let mut chain = vec![("project", shared)];
        match self {
            Self::Project => {}
            Self::Building(name) => chain.push(of_building(name)?),
            Self::Placement(place) => {
                let placement = project.placed.get(*place)?;
                chain.extend([of_building(&placement.building)?, ("placement", placement.overrides.clone())]);
            }
        }
        Some(chain)
    }

    fn store(&self, document: &mut Document, own: Overrides) {
        match self {
            Self::Project => document.project.edit().lifecycle = own.lifecycle,
            Self::Building(name) => {
                if let Some(file) = document.buildings.get_mut(name) {
                    file.edit().overrides = own;
                }
            }
            Self::Placement(place) => document.project.edit().placed[*place].overrides = own,
        }
    }

    fn building<'a>(&'a self, document: &'a Document) -> Option<&'a Name> {
        match self {
            Self::Project => None,
            Self::Building(name) => Some(name),
            Self::Placement(place) => Some(&document.project.get().placed.get(*place)?.building),
        }
    }
}

pub fn show(ui: &mut Ui, state: &State, layer: Layer, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let Some(mut rows) = layer.chain(document).and_then(Rows::new) else { return };
    if let Some(building) = layer.building(document) {
        heading(ui, "Level of detail");
        detail(ui, &mut rows, document.project.get().budgets.bodies);
        heading(ui, "Materials here");
        materials(ui, &mut rows, state, building);
    }
    heading(ui, "Debris");
    lifecycle::show(ui, &mut rows);
    if let Some((what, own)) = rows.into_edit() {
        actions.push(state.edit(what, |document| layer.store(document, own)));
    }
}

fn detail(ui: &mut Ui, rows: &mut Rows, most_bodies: u32) {
    let is_pinned = rows.last_set(|layer| layer.pin_lod0).unwrap_or(false);
    rows.switch(ui, "Pin LOD0", "It keeps full detail at any distance.", is_pinned, |layer| &mut layer.pin_lod0);
    if !is_pinned {
        let apply = |inherited, layer: &Overrides| LodChange::applied_to(&layer.lod, inherited);
        let lod = rows.layers().fold(LodDistances::default(), apply);
        let own = rows.own().lod;
        let near = 1.0..=own.lod2.unwrap_or(MAX_COORDINATE_METRES);
        let far = own.lod1.unwrap_or(1.0)..=MAX_COORDINATE_METRES;
        rows.number(ui, Number::new("LOD1 from", "m", near, LOD1_HELP), lod.lod1, |layer| &mut layer.lod.lod1);
        rows.number(ui, Number::new("LOD2 from", "m", far, LOD2_HELP), lod.lod2, |layer| &mut layer.lod.lod2);
    }
    let help = "Bodies that no other building may take. Raise it to keep this one's collapse fine among many.";
    let reserved = rows.last_set(|layer| layer.reserved_bodies).unwrap_or(0);
    let number = Number::new("Reserved bodies", "", 0.0..=most_bodies as f32, help);
    rows.count(ui, number, reserved, |layer| &mut layer.reserved_bodies);
}

pub const LOD1_HELP: &str =
    "Past this it breaks into slabs only. Raise it to keep small debris farther from the viewer.";
pub const LOD2_HELP: &str = "Past this it drops into a heap. Raise it to keep tumbling slabs farther from the viewer.";

fn materials(ui: &mut Ui, rows: &mut Rows, state: &State, building: &Name) -> Option<()> {
    let used: Vec<&Name> = state.run.scene.buildings.get(building)?.tuning.materials.keys().collect();
    let id = ui.scope_id().with("overridden material");
    let remembered = ui.data(|data| data.get_temp::<Option<Name>>(id)).flatten();
    let chosen = remembered.filter(|name| used.contains(&name));
    let label = |name: &Name| match rows.own().materials.get(name) {
        Some(_) => format!("{name} (changed)"),
        None => name.to_string(),
    };
    let changed = rows.own().materials.len();
    let summary = if changed == 0 { "Choose one".to_owned() } else { format!("{changed} changed") };
    let (library, shown) = (state.session.document().library().ok()?, chosen.as_ref().map_or(summary, label));
    let (options, text) =
        (used.iter().copied().map(Some).chain([None]), |name: Option<&Name>| name.map_or("Hide".into(), label));
    let help = "Shows a material's numbers, to change them here alone.";
    if let Some(name) = swatch::list(ui, ["Material", help, &shown], &library, chosen.as_ref(), options, text) {
        ui.data_mut(|data| data.insert_temp(id, name));
    }

    let name = chosen?;
    let shared = library.get(&name)?.physical;
    let apply = |base, layer: &Overrides| layer.materials.get(&name).map_or(base, |change| change.tuned(base));
    let physical = rows.layers().fold(shared, apply);
    for &property in Property::ALL {
        let (field, scale) = material::Field::of(property, &physical);
        rows.scaled_number(ui, field.number(), physical[property], (scale, "project"), |layer| {
            &mut layer.materials.entry(name.clone()).or_default()[property]
        });
    }
    rows.tidy(|own| {
        own.materials.values_mut().for_each(material::keep_damage_below_break);
        own.materials.retain(|_, change| *change != MaterialChange::default());
    });
    Some(())
}
