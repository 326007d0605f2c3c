//! The fields that several selected things have in common, and the rows that mirror and align them.

use super::layout;
use crate::editor::state::{Action, State};
use crate::editor::tools::Target;
use crate::editor::widgets::property::{Number, choice, switch, text};
use crate::editor::widgets::row::{Row, heading};
use crate::editor::widgets::swatch::material_choice;
use crate::project::document::Item;
use crate::project::edits::{Change, groups, strokes};
use egui::Ui;
use topple_sim::design::{Building, Layout, Part, Placement};
use topple_sim::{Id, Name};

const AXES: [&str; 3] = ["x", "y", "z"];
const MIXED: &str = "Mixed";

/// Returns the value that all have, if they agree.
fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<()> {
    let count = state.session.history().selection().count();
    super::title_with_buttons(ui, &format!("{count} things"), "selected", state, actions);
    group(ui, state, actions);
    parts(ui, state, actions);
    placements(ui, state, actions);
    if let Some(target) = Target::of(state) {
        heading(ui, "All together");
        middle(ui, state, actions);
        let size = target.body.half * 2.0;
        if let Some(to) =
            Number::new("Size", "m", 0.01..=1e4, "Raise it to scale them all, in proportion.").show_vector(ui, size)
        {
            let axis = (to - size).abs().max_position();
            actions.push(target.edit(Change::Stretch { axis, side: 1.0, by: to[axis] - size[axis] }, state));
        }
        mirror(ui, state, actions);
        for (axis, letter) in AXES.into_iter().enumerate() {
            let sides = vec![("Low", -1.0), ("Middle", 0.0), ("High", 1.0)];
            actions
                .extend(buttons(ui, &format!("Align in {letter}"), sides).map(|side| target.align(axis, side, state)));
        }
    }
    Some(())
}

/// Shows a row of buttons, and returns the value of the one that was clicked.
fn buttons<T>(ui: &mut Ui, name: &str, options: Vec<(&str, T)>) -> Option<T> {
    Row::new(name).value_width(170.0).show_with(ui, |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let clicked = options.into_iter().rev().filter(|(text, _)| {
            let button = ui.button(*text);
            button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name}: {text}")));
            button.clicked()
        });
        clicked.fold(None, |_, (_, value)| Some(value))
    })
}

pub fn middle(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(target) = Target::of(state) else { return };
    let moved = Number::new("Middle", "m", -1e4..=1e4, "Raise it to move what is selected.")
        .show_vector(ui, target.body.centre);
    actions.extend(moved.map(|to| target.edit(Change::Move(to - target.body.centre), state)));
}

pub fn mirror(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(target) = Target::of(state) else { return };
    let axes: Vec<_> = (0..3).filter(|&axis| target.can_mirror(axis)).map(|axis| (AXES[axis], axis)).collect();
    if !axes.is_empty() {
        actions.extend(buttons(ui, "Mirror", axes).into_iter().flat_map(|axis| target.mirror(axis, state)));
    }
}

/// Shows the group of all that is selected.
pub fn group(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (document, selection) = (state.session.document(), || state.session.history().selection());
    let of_each = || selection().filter(|item| groups::can_join(item)).map(|item| groups::of(document, item));
    if of_each().next().is_none() {
        return;
    }
    let current = common(of_each()).map_or(MIXED, |group| group.map_or("", Name::as_str));
    let regroup = |group| Action::Regroup { items: selection().cloned().collect(), building: None, group };
    let typed = text(ui, "In group", "The outliner lists a group's members together.", current);
    actions.extend(typed.map(|typed| regroup(Some(typed.into()))));
    if !current.is_empty() && Row::new("").show_with(ui, |ui, _| ui.button("Ungroup").clicked()) {
        actions.push(regroup(None));
    }
}

/// Returns the edit that makes a change to every selected part, which it is given by its place in its building.
fn each_part(state: &State, what: &str, change: impl Fn(&mut Building, usize)) -> Action {
    state.edit(what, |document| {
        for item in state.session.history().selection() {
            if let Item::Part(name, id) = item {
                document.change_building(name, |building| change(building, id.index()));
            }
        }
    })
}

fn names(ui: &mut Ui, name: &str, help: &str, current: Option<&Vec<Name>>) -> Option<Vec<Name>> {
    let current = current.map_or(MIXED.into(), |names| names.iter().map(Name::as_str).collect::<Vec<_>>().join(", "));
    let typed = text(ui, name, help, &current)?;
    Some(typed.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Name::from).collect())
}

fn selected_parts(state: &State) -> Vec<(&Building, &Part)> {
    let part = |item: &Item| {
        let Item::Part(name, id) = item else { return None };
        let design = state.session.document().buildings.get(name)?.get();
        Some((design, design.parts.get(id.index())?))
    };
    state.session.history().selection().filter_map(part).collect()
}

/// Shows what the selected parts are and are made of, whether there is one or several.
pub fn traits(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (selected, Ok(library)) = (selected_parts(state), state.session.document().library()) else { return };
    let parts = || selected.iter().map(|&(_, part)| part);
    let help = "More names for a game or a scenario to know it by, with commas between.";
    if let Some(tags) = names(ui, "Tags", help, common(parts().map(|part| &part.tags))) {
        actions.push(each_part(state, "tagging", |building, at| building.parts[at].tags.clone_from(&tags)));
    }
    let help = "Wings that collapse apart from the rest, with commas between.";
    if let Some(units) = names(ui, "Units", help, common(parts().map(|part| &part.units))) {
        actions.push(each_part(state, "part units", |building, at| building.parts[at].units.clone_from(&units)));
    }
    let current = common(parts().map(|part| part.material.clone())).unwrap_or(MIXED.into());
    if let Some(material) = material_choice(ui, "Material", "What it is made of.", &library, &current, library.names())
    {
        actions.push(each_part(state, "part material", |building, at| building.parts[at].material = material.clone()));
    }
    let is_anchored = selected.iter().all(|(design, part)| design.paint.contains(&strokes::anchoring(&part.name)));
    if let Some(is_on) = switch(ui, "Anchored", "All of it is held to the world.", is_anchored) {
        actions.push(each_part(state, "anchoring", |building, at| {
            let stroke = strokes::anchoring(&building.parts[at].name);
            building.paint.retain(|other| *other != stroke);
            building.paint.extend(is_on.then_some(stroke));
        }));
    }
}

/// Shows how the selected parts are cut, whether there is one or several.
pub fn cutting(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (selected, Ok(library)) = (selected_parts(state), state.session.document().library()) else { return };
    heading(ui, "Cutting");
    let inherited = |part: &Part| library.get(&part.material).map_or(Layout::Whole, |material| material.layout);
    let revert = selected.iter().any(|(_, part)| part.layout.is_some()).then_some("The material's");
    let change = match common(selected.iter().map(|(_, part)| part.layout.unwrap_or(inherited(part)))) {
        Some(layout) => layout::show(ui, layout, revert),
        None => layout::kinds(ui, MIXED, revert),
    };
    if let Some(change) = change {
        let layout = change.into_own();
        actions.push(each_part(state, "part layout", |building, at| building.parts[at].layout = layout));
    }
}

fn parts(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if !selected_parts(state).is_empty() {
        traits(ui, state, actions);
        cutting(ui, state, actions);
    }
}

fn placements(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let index = |item: &Item| if let Item::Placement(index) = *item { Some(index) } else { None };
    let indices = || state.session.history().selection().filter_map(index);
    let placed = || indices().map(|index| &document.project.get().placed[index.0]);
    let Some(first) = placed().next() else { return };
    let each = |what: &str, change: &dyn Fn(&mut Placement)| {
        state.edit(what, |document| indices().for_each(|index| document.change_placement(index, change)))
    };
    let buildings = document.buildings.keys().map(|name| (name.to_string(), name.clone()));
    let current = common(placed().map(|own| own.building.as_str())).unwrap_or(MIXED);
    if let Some(other) = choice(ui, "Building", "What stands in each place.", current, buildings) {
        actions.push(each("replacing buildings", &|placement| {
            // The other building may not have these materials.
            placement.overrides.materials.retain(|_, _| placement.building == other);
            placement.building = other.clone();
        }));
    }
    if let Some(degrees) = Number::new("Turn of each", "°", -360.0..=360.0, "Raise it to turn each anticlockwise.")
        .show(ui, first.yaw_degrees)
    {
        actions.push(each("turning buildings", &|placement| placement.yaw_degrees = degrees));
    }
    if let Some(scale) =
        Number::new("Scale of each", "×", 0.01..=100.0, "Raise it to make each larger.").show(ui, first.scale)
    {
        actions.push(each("resizing buildings", &|placement| placement.scale = scale));
    }
}
