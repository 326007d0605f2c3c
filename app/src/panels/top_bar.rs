//! Menus on the left, the transport in the middle, and the project's name on the right.

use crate::document::Sample;
use crate::editor::{Action, Command, State};
use crate::overlays::Overlay;
use crate::tools::Tool;
use crate::ui::Icon;
use crate::ui::theme::color;
use egui::{Align, Layout, RichText, Ui};

const TRANSPORT_WIDTH: f32 = 220.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let middle = ui.max_rect().center().x;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        menus(ui, state, actions);

        ui.add_space((middle - TRANSPORT_WIDTH / 2.0 - ui.cursor().left()).max(0.0));
        for command in [Command::Reset, Command::PlayPause, Command::Step, Command::Record] {
            command.button(ui, state, actions);
        }
        ui.monospace(format!("{:7.2} s", state.run.runner.elapsed_secs()));
        if let Some(scenario) = &state.run.scenario {
            ui.add_space(8.0);
            ui.label(RichText::new(scenario.as_str()).color(color::TEXT_WEAK));
            if crate::ui::row::icon_button(ui, Icon::Close, "Leave the scenario", false)
                .on_hover_text("Leave the scenario")
                .clicked()
            {
                actions.push(Action::Play(None));
            }
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            [Command::Export, Command::Save, Command::Redo, Command::Undo]
                .into_iter()
                .for_each(|command| command.button(ui, state, actions));
            ui.add_space(8.0);
            let status = match (state.session.is_baking(), state.session.has_unsaved_edits()) {
                (true, _) => "Baking",
                (false, true) => "Unsaved edits",
                (false, false) => "",
            };
            ui.label(RichText::new(status).color(color::TEXT_WEAK));
        });
    });
}

fn menus(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let mut samples = Vec::new();
    let mut items = |ui: &mut Ui, groups: &[&[Command]]| {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.iter().for_each(|command| command.menu_item(ui, state, actions));
        }
    };
    ui.menu_button("File", |ui| {
        items(ui, &[&[Command::Open]]);
        ui.menu_button((Icon::Project.image(color::TEXT), "Open a sample"), |ui| {
            samples.extend(Sample::all().filter(|sample| ui.button(sample.name()).clicked()));
        });
        items(ui, &[&[], &[Command::Save, Command::SaveAs, Command::Export], &[Command::Quit]]);
    });
    ui.menu_button("Edit", |ui| items(ui, &[&[Command::Undo, Command::Redo]]));
    ui.menu_button("Tools", |ui| items(ui, &[&Tool::ALL.map(Command::Tool)]));
    ui.menu_button("Run", |ui| {
        items(
            ui,
            &[
                &[Command::PlayPause, Command::Step, Command::Reset],
                &[Command::Record, Command::SaveCapture, Command::OpenCapture],
            ],
        );
    });
    ui.menu_button("View", |ui| {
        let overlays: Vec<Command> = Overlay::all().iter().copied().map(Command::Overlay).collect();
        items(ui, &[&overlays, &[Command::Explode, Command::Frame, Command::BottomPanel]]);
        ui.separator();
        crate::picture::Settings::menu(ui);
    });
    actions.extend(samples.into_iter().map(Action::OpenSample));
}
