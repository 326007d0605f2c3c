//! A material's name, base, thresholds and layout.

use super::{layout, look};
use crate::analysis::describe::with_prefix;
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, choice};
use crate::editor::widgets::row::{Row, heading};
use crate::editor::widgets::swatch::material_choice;
use crate::project::edits::materials::{DEFAULT_BASE, descends_from, is_built_in};
use egui::Ui;
use std::ops::RangeInclusive;
use topple_sim::Name;
use topple_sim::design::{Hardness, Joints, MaterialChange, MaterialLibrary, Physical, Property};

const GROUPS: [(&str, &[Property]); 3] = [
    (
        "Breaking",
        &[
            Property::BreakSpeed,
            Property::DamageSpeed,
            Property::Spread,
            Property::BondStrength,
            Property::FallingBondStrength,
            Property::Ductility,
        ],
    ),
    ("Under the stress rule", &[Property::Compression, Property::Tension, Property::Shear, Property::Stiffness]),
    ("Body", &[Property::Support, Property::Density, Property::Friction, Property::Restitution]),
];

/// A field says how one of a material's numbers is offered.
pub(super) struct Field {
    label: String,
    unit: &'static str,
    range: RangeInclusive<f32>,
    help: &'static str,
}

impl Field {
    /// Returns a property's field, and how many stored units make one shown unit.
    pub fn of(property: Property, physical: &Physical) -> (Self, f32) {
        let info = property.info();
        let words = info.name.replace('_', " ");
        let range = if property == Property::DamageSpeed { 0.0..=physical.break_speed } else { info.range };
        let (unit, scale) = if info.unit == "Pa" { ("MPa", 1e6) } else { (info.unit, 1.0) };
        let label = words[..1].to_uppercase() + &words[1..];
        (Self { label, unit, range: range.start() / scale..=range.end() / scale, help: info.help }, scale)
    }

    pub fn number(&self) -> Number<'_> {
        Number::new(&self.label, self.unit, self.range.clone(), self.help)
    }
}

/// Lowers the damage speed to the break speed, since a material cannot break before it is damaged.
pub(super) fn keep_damage_below_break(change: &mut MaterialChange) {
    if change.break_speed.is_some() && change.damage_speed > change.break_speed {
        change.damage_speed = change.break_speed;
    }
}

pub(super) fn edit(state: &State, name: &Name, what: String, change: impl FnOnce(&mut MaterialChange)) -> Action {
    state.edit(format!("{name} {what}"), |document| document.change_material(name, change))
}

/// Offers every material that is not in turn based on this one.
fn base(ui: &mut Ui, state: &State, name: &Name, library: &MaterialLibrary, own: &MaterialChange) -> Option<Action> {
    let materials = state.session.document().materials.get();
    let current = own.like.clone().unwrap_or(DEFAULT_BASE.into());
    let options = library.names().filter(|other| !descends_from(materials, other, name));
    let help = "It takes from that material every value that you have not set here.";
    let chosen = material_choice(ui, "Based on", help, library, &current, options)?;
    let break_speed = own.break_speed.unwrap_or(library.get(&chosen)?.physical.break_speed);
    Some(edit(state, name, "base".into(), |own| {
        own.like = Some(chosen);
        own.damage_speed = own.damage_speed.map(|speed| speed.min(break_speed));
    }))
}

pub fn show(ui: &mut Ui, state: &State, name: &Name, actions: &mut Vec<Action>) -> Option<()> {
    let document = state.session.document();
    let library = document.library().ok()?;
    let material = *library.get(name)?;
    let own = document.materials.get().materials.get(name).cloned().unwrap_or_default();
    let kind = if is_built_in(name) { "built-in material" } else { "material" };
    super::title_with_buttons(ui, name.as_str(), kind, state, actions);
    super::name(ui, "All that is made of it follows the new name.", name.as_str(), state, actions);
    if own.like.is_some() || !is_built_in(name) {
        actions.extend(base(ui, state, name, &library, &own));
    }
    look::colors(ui, state, name, material.look, &own, actions);
    look::textures(ui, state, name, &library, actions);

    for (title, properties) in GROUPS {
        heading(ui, title);
        for &property in properties {
            let (field, scale) = Field::of(property, &material.physical);
            let change =
                field.number().show_inherited(ui, material.physical[property] / scale, own[property].is_some());
            let Some(change) = change else { continue };
            let range = property.info().range;
            actions.push(edit(state, name, field.label.to_lowercase(), |own| {
                own[property] = change.into_own().map(|value| (value * scale).clamp(*range.start(), *range.end()));
                keep_damage_below_break(own);
            }));
        }
    }
    let classes = [Hardness::Soft, Hardness::Medium, Hardness::Hard].map(|class| (format!("{class:?}"), class));
    let help = "Which of a blast's three radii applies.";
    if let Some(class) = choice(ui, "Hardness", help, &format!("{:?}", material.physical.hardness), classes) {
        actions.push(edit(state, name, "hardness".into(), |own| own.hardness = Some(class)));
    }
    let kinds =
        [Joints::Masonry, Joints::Brittle, Joints::Reinforced, Joints::Ductile].map(|kind| (format!("{kind:?}"), kind));
    let help =
        "Masonry opens and goes on bearing. Brittle joints crack, reinforced ones show bars, and ductile ones fold.";
    if let Some(kind) = choice(ui, "Joints", help, &format!("{:?}", material.physical.joints), kinds) {
        actions.push(edit(state, name, "joints".into(), |own| own.joints = Some(kind)));
    }
    let help = "What any other body must bring to one contact to break it.";
    Row::new("Break energy").help(help).show_value(ui, with_prefix(material.physical.break_energy().into(), "J"));

    heading(ui, "Cutting");
    if let Some(change) = layout::show(ui, material.layout, own.layout.map(|_| "Inherited")) {
        actions.push(edit(state, name, "layout".into(), |own| own.layout = change.into_own()));
    }
    let help = "What a hard hit breaks a chunk into. Raise it for fewer, larger fragments.";
    let size = Number::new("Fragment size", "m", 0.01..=100.0, help);
    if let Some(change) = size.show_inherited(ui, material.fragment_size, own.fragment_size.is_some()) {
        actions.push(edit(state, name, "fragment size".into(), |own| own.fragment_size = change.into_own()));
    }
    Some(())
}
