//! The numbers that only some shapes have.

use crate::editor::widgets::Icon;
use crate::editor::widgets::property::{Change, Number, choice, switch};
use crate::editor::widgets::row::heading_with;
use crate::project::edits::tidy;
use egui::Ui;
use topple_sim::design::{Bounds, Heading, Hole, Part, Profile, Ridge, Shape, WallOpening, long_axis};

pub const FARTHEST: f32 = 1000.0;
const HEADINGS: [(&str, Heading); 4] =
    [("+x", Heading::PlusX), ("-x", Heading::MinusX), ("+z", Heading::PlusZ), ("-z", Heading::MinusZ)];

pub fn length(ui: &mut Ui, name: &str, help: &str, metres: &mut f32) {
    Number::new(name, "m", 0.01..=FARTHEST, help).edit(ui, metres);
}

pub fn distance(ui: &mut Ui, name: &str, help: &str, metres: &mut f32) {
    Number::new(name, "m", -FARTHEST..=FARTHEST, help).edit(ui, metres);
}

pub fn pick<T: Copy + PartialEq>(ui: &mut Ui, name: &str, help: &str, value: &mut T, options: &[(&str, T)]) {
    let current = options.iter().find(|(_, option)| option == value).map_or("", |(text, _)| text);
    *value = choice(ui, name, help, current, options.iter().map(|&(text, option)| (text.to_owned(), option)))
        .unwrap_or(*value);
}

pub fn show(ui: &mut Ui, shape: &mut Shape) {
    let thicker = "Raise it to make it thicker and heavier.";
    match shape {
        Shape::Wall { min, max, doors, windows } => {
            let middle = tidy((*max - *min)[long_axis(*max - *min)] / 2.0);
            list(ui, "door", doors, WallOpening::new(middle, 0.0, 1.0, 2.16), super::opening::in_wall);
            list(ui, "window", windows, WallOpening::new(middle, 0.96, 1.2, 1.2), super::opening::in_wall);
        }
        Shape::Slab { holes, .. } | Shape::Floor { holes, .. } => {
            list(ui, "hole", holes, Hole::new([1.0, 1.0], [1.0, 1.0]), hole)
        }
        Shape::Frames { width } => Number::new("Width", "m", 0.002..=1.0, thicker).edit(ui, width),
        Shape::HippedRoof { thickness, .. } => length(ui, "Thickness", thicker, thickness),
        Shape::ShedRoof { thickness, up, .. } | Shape::ShedWalls { thickness, up, .. } => {
            length(ui, "Thickness", thicker, thickness);
            pick(ui, "Climbs toward", "Its high side.", up, &HEADINGS);
        }
        Shape::Tower { thickness, sides, .. } => {
            length(ui, "Thickness", thicker, thickness);
            Number::new("Sides", "", 3.0..=128.0, "Raise it for a rounder wall.").edit_count(ui, sides);
        }
        Shape::Glazing { thickness } | Shape::Leaves { thickness } => {
            Number::new("Thickness", "m", 0.002..=1.0, thicker).edit(ui, thickness)
        }
        Shape::Column { profile, .. } | Shape::Beam { profile, .. } => {
            let flanged = if matches!(profile, Profile::I { .. }) { *profile } else { Profile::I { thickness: 0.03 } };
            let options = [("Square", Profile::Square), ("Round", Profile::Round), ("I", flanged)];
            pick(ui, "Profile", "Its cross-section.", profile, &options);
            if let Profile::I { thickness } = profile {
                Number::new("Thickness", "m", 0.002..=10.0, thicker).edit(ui, thickness);
            }
        }
        Shape::Stairs { min, max, up, steps } => {
            pick(ui, "Climbs toward", "The side that its top step is on.", up, &HEADINGS);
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
    outline(ui, shape);
}

/// Shows the corners of a plan that is no rectangle.
fn outline(ui: &mut Ui, shape: &mut Shape) {
    let (Shape::Floor { outline, .. }
    | Shape::HippedRoof { outline, .. }
    | Shape::ShedRoof { outline, .. }
    | Shape::ShedWalls { outline, .. }) = shape
    else {
        return;
    };
    let mut edited = outline.clone();
    for (number, corner) in edited.0.iter_mut().enumerate() {
        ui.collapsing(format!("Corner {}", number + 1), |ui| {
            let help = "The outline is stretched to the part's size. Raise it to move this corner.";
            distance(ui, "Along x", help, &mut corner.x);
            distance(ui, "Along z", help, &mut corner.y);
        });
    }
    if edited.is_simple() {
        *outline = edited;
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

/// Shows the boxes that are taken out of a part of any shape.
pub fn boxes(ui: &mut Ui, part: &mut Part) {
    if part.shape.is_fitting() || matches!(part.shape, Shape::PiecesOf { .. }) {
        return;
    }
    let [min, max] = [-0.5, 0.5].map(|side| (part.pivot() + side).map(tidy));
    list(ui, "gap", &mut part.openings, Bounds { min, max }, |ui, gap| {
        let size = gap.max - gap.min;
        let min = Number::new("From", "m", -1e4..=1e4, "Its lowest corner. Raise it to move the gap.")
            .show_vector(ui, gap.min);
        let extent = Number::new("Extent", "m", 0.01..=1e4, "Raise it to take more out.").show_vector(ui, size);
        if min.or(extent).is_some() {
            gap.min = min.unwrap_or(gap.min);
            gap.max = (gap.min + extent.unwrap_or(size)).map(tidy);
        }
    });
}
