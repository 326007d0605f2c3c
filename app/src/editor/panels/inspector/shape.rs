//! The numbers that only some shapes have.

use crate::editor::widgets::Icon;
use crate::editor::widgets::property::{Change, Number, choice, switch};
use crate::editor::widgets::row::heading_with;
use crate::project::edits::tidy;
use egui::Ui;
use topple_sim::design::{Heading, Hole, Profile, Ridge, Shape, WallOpening, long_axis};

const FARTHEST: f32 = 1000.0;

fn length(ui: &mut Ui, name: &str, help: &str, metres: &mut f32) {
    Number::new(name, "m", 0.01..=FARTHEST, help).edit(ui, metres);
}

fn distance(ui: &mut Ui, name: &str, help: &str, metres: &mut f32) {
    Number::new(name, "m", -FARTHEST..=FARTHEST, help).edit(ui, metres);
}

fn pick<T: Copy + PartialEq>(ui: &mut Ui, name: &str, help: &str, value: &mut T, options: &[(&str, T)]) {
    let current = options.iter().find(|(_, option)| option == value).map_or("", |(text, _)| text);
    *value = choice(ui, name, help, current, options.iter().map(|&(text, option)| (text.to_owned(), option)))
        .unwrap_or(*value);
}

pub fn show(ui: &mut Ui, shape: &mut Shape) {
    let thicker = "Raise it to make it thicker and heavier.";
    match shape {
        Shape::Wall { min, max, doors, windows } => {
            let middle = tidy((*max - *min)[long_axis(*max - *min)] / 2.0);
            list(ui, "door", doors, WallOpening::new(middle, 0.0, 1.0, 2.16), opening);
            list(ui, "window", windows, WallOpening::new(middle, 0.96, 1.2, 1.2), opening);
        }
        Shape::Slab { holes, .. } => list(ui, "hole", holes, Hole::new([1.0, 1.0], [1.0, 1.0]), hole),
        Shape::Glazing { thickness } => Number::new("Thickness", "m", 0.002..=1.0, thicker).edit(ui, thickness),
        Shape::Column { profile, .. } | Shape::Beam { profile, .. } => {
            let flanged = if matches!(profile, Profile::I { .. }) { *profile } else { Profile::I { thickness: 0.03 } };
            let options = [("Square", Profile::Square), ("Round", Profile::Round), ("I", flanged)];
            pick(ui, "Profile", "Its cross-section.", profile, &options);
            if let Profile::I { thickness } = profile {
                Number::new("Thickness", "m", 0.002..=10.0, thicker).edit(ui, thickness);
            }
        }
        Shape::Stairs { min, max, up, steps } => {
            let options =
                [("+x", Heading::PlusX), ("-x", Heading::MinusX), ("+z", Heading::PlusZ), ("-z", Heading::MinusZ)];
            pick(ui, "Climbs toward", "The side that its top step is on.", up, &options);
            let count = topple_sim::design::steps_of(max.y - min.y, *steps) as f32;
            if let Some(change) = Number::new("Steps", "", 1.0..=200.0, "Raise it for lower steps.").show_inherited(
                ui,
                count,
                steps.is_some(),
            ) {
                *steps = Change::into_own(change).map(|count| count.round() as u32);
            }
        }
        Shape::Roof { thickness, ridge, .. } => {
            length(ui, "Thickness", thicker, thickness);
            pick(
                ui,
                "Ridge",
                "The axis that the ridge runs along.",
                ridge,
                &[("Along x", Ridge::X), ("Along z", Ridge::Z)],
            );
        }
        Shape::Arch { thickness, voussoirs, filled, .. } => {
            length(ui, "Thickness", thicker, thickness);
            Number::new("Wedges", "", 2.0..=200.0, "Raise it for a rounder arch of smaller stones.")
                .edit_count(ui, voussoirs);
            *filled = switch(ui, "Filled", "The corners over the ring are solid too.", *filled).unwrap_or(*filled);
        }
        _ => {}
    }
}

/// Shows a list in which each item folds away and can be removed.
fn list<T>(ui: &mut Ui, noun: &str, items: &mut Vec<T>, new: T, fields: fn(&mut Ui, &mut T)) {
    let title = noun[..1].to_uppercase() + &noun[1..];
    let is_added = heading_with(ui, &format!("{title}s"), Icon::Plus, &format!("Add a {noun}"));
    let mut number = 0;
    items.retain_mut(|item| {
        number += 1;
        let shown = ui.collapsing(format!("{title} {number}"), |ui| {
            fields(ui, item);
            ui.button(format!("Remove {noun} {number}")).clicked()
        });
        shown.body_returned != Some(true)
    });
    items.extend(is_added.then_some(new));
}

fn opening(ui: &mut Ui, opening: &mut WallOpening) {
    distance(ui, "Along", "From the wall's start to its middle. Raise it to move it along.", &mut opening.at);
    distance(ui, "Sill", "Raise it to move it up the wall.", &mut opening.sill);
    length(ui, "Width", "Raise it for a wider opening.", &mut opening.width);
    length(ui, "Height", "Raise it for a taller opening.", &mut opening.height);
    Number::new("Count", "", 1.0..=100.0, "Raise it for more of them.").edit_count(ui, &mut opening.times);
    if opening.times > 1 {
        if opening.step.abs() < opening.width {
            opening.step = tidy(opening.width * 1.5);
        }
        Number::new("Spacing", "m", opening.width..=FARTHEST, "Raise it to set them farther apart.")
            .edit(ui, &mut opening.step);
    }
}

fn hole(ui: &mut Ui, hole: &mut Hole) {
    for (side, axis) in ["x", "z"].into_iter().enumerate() {
        distance(
            ui,
            &format!("Along {axis}"),
            "From the floor's corner. Raise it to move the hole.",
            &mut hole.at[side],
        );
        length(ui, &format!("Size in {axis}"), "Raise it for a larger hole.", &mut hole.size[side]);
    }
}
