//! What a new user sees first: the samples, their own projects, and three things to try.

use crate::editor::state::{Action, Command, Preferences};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading, hint};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::Sample;
use egui::{Button, RichText, ScrollArea, Ui, vec2};

const TO_TRY: [(Tool, &str); 3] =
    [(Tool::Fire, "Fire at a building"), (Tool::PaintAnchors, "Paint what holds it"), (Tool::Build, "Build on it")];

pub fn show(ui: &mut Ui, preferences: &Preferences) -> Option<Action> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.add(Icon::App.image(egui::Color32::WHITE).fit_to_exact_size(vec2(36.0, 36.0)).alt_text("Topple"));
        ui.label(RichText::new("Topple").size(24.0).color(color::TEXT_STRONG));
    });
    ScrollArea::vertical().show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(28.0, 0.0);
        ui.columns_const(|[left, right]| chosen = samples(left).or(own(right, preferences)));
    });
    ui.add_space(16.0);
    ui.horizontal(|ui| {
        for (index, (tool, text)) in TO_TRY.into_iter().enumerate() {
            let button = Button::image_and_text(tool.icon().image(color::TEXT_STRONG), text).min_size(vec2(0.0, 30.0));
            if ui.add(button.fill(if index == 0 { color::ACCENT } else { color::HOVER })).clicked() {
                chosen = Some(Command::Tool(tool).into());
            }
        }
    });
    chosen
}

fn samples(ui: &mut Ui) -> Option<Action> {
    heading(ui, "Samples");
    let mut chosen = None;
    for sample in Sample::all() {
        if Row::new(sample.name()).icon(Icon::Building, color::TEXT_WEAK).selectable(false).show(ui).clicked() {
            chosen = Some(Action::OpenSample(sample));
        }
        ui.horizontal(|ui| {
            ui.add_space(theme::ICON + 6.0);
            ui.add(egui::Label::new(RichText::new(sample.summary()).size(12.0).color(color::TEXT_WEAK)).wrap());
        });
        ui.add_space(4.0);
    }
    chosen
}

fn own(ui: &mut Ui, preferences: &Preferences) -> Option<Action> {
    let row = |ui: &mut Ui, text: &str, icon, help: &str| {
        Row::new(text).icon(icon, color::TEXT_WEAK).help(help).selectable(false).show(ui).clicked()
    };
    heading(ui, "Your own");
    let commands = [("New project…", Icon::Plus, Command::NewProject), ("Open…", Icon::Open, Command::Open)];
    let mut chosen = commands
        .into_iter()
        .filter(|&(text, icon, _)| row(ui, text, icon, ""))
        .last()
        .map(|(.., command)| command.into());
    heading(ui, "Recent");
    for path in &preferences.recent {
        if row(ui, &path.file_name().unwrap_or_default().to_string_lossy(), Icon::Project, &path.to_string_lossy()) {
            chosen = Some(Action::Open(path.clone()));
        }
    }
    if preferences.recent.is_empty() {
        hint(ui, "The projects that you open appear here.");
    }
    chosen
}
