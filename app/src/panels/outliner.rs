//! The tree of what the project holds.

use crate::editor::{Action, Selection, State};
use crate::ui::Icon;
use crate::ui::row::{Row, heading, hint};
use crate::ui::theme::color;
use egui::{Color32, Response, Ui};
use std::collections::BTreeSet;
use topple_sim::{Id, Name, PartId};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (document, view) = (state.session.document(), &state.view);
    let row = |ui: &mut Ui, actions: &mut Vec<Action>, row: Row, selection: Selection| -> Response {
        let response = row.selectable(view.selection == selection).show(ui);
        actions.extend(response.clicked().then_some(Action::Select(selection)));
        response
    };
    let title = format!("{} project", document.location.title());
    row(ui, actions, Row::new(&title).icon(Icon::Project, color::TEXT_WEAK), Selection::Project);

    heading(ui, "Buildings");
    for (name, file) in &document.buildings {
        let building = row(
            ui,
            actions,
            Row::new(name.as_str()).icon(Icon::Building, color::TEXT_WEAK),
            Selection::Building(name.clone()),
        );
        let is_expanded = view.expanded.as_ref() == Some(name);
        let corner =
            egui::Rect::from_center_size(building.rect.right_center() - egui::vec2(10.0, 0.0), egui::vec2(20.0, 20.0));
        let toggle = ui.interact(corner, building.id.with("parts"), egui::Sense::click());
        toggle.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Parts of {name}")));
        (if is_expanded { Icon::ChevronDown } else { Icon::ChevronRight })
            .image(color::TEXT)
            .paint_at(ui, corner.shrink(2.0));
        if toggle.on_hover_text("Parts").clicked() || building.double_clicked() {
            let expanded = (!is_expanded).then(|| name.clone());
            actions.push(Action::view(|view| view.expanded = expanded));
        }
        for (index, part) in file.get().parts.iter().enumerate() {
            let selection = Selection::Part(name.clone(), PartId::from_index(index));
            if is_expanded || view.selection == selection {
                let text = if part.name.as_str().is_empty() { "unnamed part" } else { part.name.as_str() };
                row(ui, actions, Row::new(text).icon(Icon::Part, color::TEXT_WEAK).depth(1), selection);
            }
        }
    }

    if let Ok(library) = document.library() {
        let used: BTreeSet<&Name> =
            document.buildings.values().flat_map(|file| &file.get().parts).map(|part| &part.material).collect();
        for (title, is_used) in [("Materials", true), ("Unused materials", false)] {
            let mut materials = library
                .names()
                .filter(|name| used.contains(name) == is_used)
                .filter_map(|name| library.entry(name))
                .peekable();
            materials.peek().inspect(|_| heading(ui, title));
            for (name, material) in materials {
                let [red, green, blue] = material.look.color;
                let material = Row::new(name.as_str()).icon(Icon::Material, Color32::from_rgb(red, green, blue));
                ui.push_id("material", |ui| row(ui, actions, material, Selection::Material(name.clone())));
            }
        }
    }

    heading(ui, "Scenarios");
    for name in document.scenarios.keys() {
        let scenario = Row::new(name.as_str()).icon(Icon::Scenario, color::TEXT_WEAK).help("Double-click to play it");
        if row(ui, actions, scenario, Selection::Scenario(name.clone())).double_clicked() {
            actions.push(Action::Play(Some(name.clone())));
        }
    }
    if document.scenarios.is_empty() {
        hint(ui, "Files in the project's scenarios folder appear here.");
    }
}
