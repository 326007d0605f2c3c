//! A building's repeats, and which of them a part follows.

use crate::editor::state::{Action, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::property::{Number, choice};
use crate::editor::widgets::row::{Row, heading, heading_with};
use crate::project::edits::{free_name, parts, repeat_top_storey, tidy};
use egui::Ui;
use topple_sim::design::{Building, Repeat};
use topple_sim::math::Vec3;
use topple_sim::{Id, Name, PartId};

const MOST_TIMES: f32 = 500.0;

fn numbers(ui: &mut Ui, state: &State, building: &Name, name: &Name, mut repeat: Repeat, actions: &mut Vec<Action>) {
    let before = repeat;
    ui.push_id(name.as_str(), |ui| {
        Number::new(&format!("Times, {name}"), "", 1.0..=MOST_TIMES, "Raise it for more copies.")
            .edit_count(ui, &mut repeat.times);
        let help = "From one copy to the next. Raise it to set them farther apart.";
        let step = Number::new("Step", "m", -1000.0..=1000.0, help);
        repeat.step = step.show_vector(ui, repeat.step).filter(|&step| step != Vec3::ZERO).unwrap_or(repeat.step);
    });
    if repeat != before {
        let name = name.clone();
        actions.push(
            state.edit_building(building, &format!("{name} repeat"), |building| {
                _ = building.repeats.insert(name, repeat)
            }),
        );
    }
}

pub fn of_building(ui: &mut Ui, state: &State, building: &Building, name: &Name, actions: &mut Vec<Action>) {
    let mut repeated = building.clone();
    let baked = state.run.scene.buildings.get(name).map(|blueprint| &*blueprint.archetype);
    let can_repeat = repeat_top_storey(&mut repeated, baked).is_ok();
    if can_repeat || !building.repeats.is_empty() {
        heading(ui, "Repeats");
    }
    building.repeats.iter().for_each(|(repeat, &value)| numbers(ui, state, name, repeat, value, actions));
    let help = "Builds the highest storey again, and gives it a floor if it has none. The roof moves up.";
    if can_repeat
        && Row::new("Top storey").help(help).show_with(ui, |ui, _| ui.button("Repeat it").on_hover_text(help).clicked())
    {
        actions.push(state.edit_building(name, "repeating a storey", |building| *building = repeated));
    }
}

/// `size` is that of the part, which a new row of it must clear.
pub fn of_part(
    ui: &mut Ui,
    state: &State,
    building: &Building,
    (name, id): (&Name, PartId),
    size: Vec3,
    actions: &mut Vec<Action>,
) {
    let part = &building.parts[id.index()];
    let edit = |what: &str, added: Option<(Name, Repeat)>, repeat: Vec<Name>, after: Option<Name>| {
        state.edit_building(name, &format!("{what} {}", part.name), |building| {
            building.repeats.extend(added);
            if let Some(part) = building.parts.get_mut(id.index()) {
                part.repeat = repeat;
                part.after = after;
            }
            parts::drop_unneeded_repeats(building);
        })
    };
    let with = |repeat: &Name| part.repeat.iter().chain([repeat]).cloned().collect();
    if heading_with(ui, "Repeats", Icon::Plus, "Repeat in a new row") {
        let row = free_name("row", |name| building.repeats.contains_key(name));
        let has_row_along_x =
            part.repeat.iter().filter_map(|name| building.repeats.get(name)).any(|repeat| repeat.step.x != 0.0);
        let axis = if has_row_along_x || size.x > size.z { 2 } else { 0 };
        let repeat = Repeat::new(3, Vec3::AXES[axis] * tidy((size[axis] + 2.0).round()));
        actions.push(edit("repeating", Some((row.clone(), repeat)), with(&row), part.after.clone()));
    }
    for (repeat, &value) in &building.repeats {
        let ways = ["Once", "In every copy", "On the last copy"];
        let way = if part.repeat.contains(repeat) { 1 } else { 2 * usize::from(part.after.as_ref() == Some(repeat)) };
        let help = "Whether it is built once, in every copy, or only with the last, as a roof is.";
        if let Some(chosen) = choice(ui, repeat.as_str(), help, ways[way], ways.map(String::from).into_iter().zip(0..))
        {
            let without = part.repeat.iter().filter(|&other| other != repeat).cloned().collect();
            let after =
                if chosen == 2 { Some(repeat.clone()) } else { part.after.clone().filter(|other| other != repeat) };
            actions.push(edit("repeating", None, if chosen == 1 { with(repeat) } else { without }, after));
        }
        if way == 1 {
            numbers(ui, state, name, repeat, value, actions);
        }
    }
}
