//! Menus on the left, the transport in the middle, and the project's name on the right.

use crate::editor::state::{Action, Command, Preferences, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::color;
use crate::project::document::Sample;
use egui::{Align, Layout, RichText, Ui};

const TRANSPORT_WIDTH: f32 = 220.0;

pub fn show(ui: &mut Ui, state: &State, preferences: &Preferences, actions: &mut Vec<Action>) {
    let middle = ui.max_rect().center().x;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        menus(ui, state, preferences, actions);

        ui.add_space((middle - TRANSPORT_WIDTH / 2.0 - ui.cursor().left()).max(0.0));
        for command in [Command::Reset, Command::StepBack, Command::PlayPause, Command::Step, Command::AutoReplay] {
            command.button(ui, state, actions);
        }
        ui.monospace(format!("{:7.2} s", state.run.seconds()));
        if let Some(capture) = state.run.recording() {
            ui.add_space(8.0);
            ui.label(RichText::new(format!("Capture of {}", capture.title)).color(color::WARNING));
            Command::CloseCapture.button(ui, state, actions);
        } else if let Some(scenario) = &state.session.timeline().name {
            ui.add_space(8.0);
            ui.label(RichText::new(scenario.as_str()).color(color::TEXT_WEAK));
            if crate::editor::widgets::row::icon_button(ui, Icon::Close, "Leave the scenario", false)
                .on_hover_text("Leave the scenario")
                .clicked()
            {
                actions.push(Action::Play(None));
            }
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            [Command::Export, Command::Save, Command::Redo, Command::Undo, Command::Palette]
                .into_iter()
                .for_each(|command| command.button(ui, state, actions));
            ui.add_space(8.0);
            let status = if state.session.is_baking() {
                "Baking"
            } else if state.session.has_unsaved_edits() {
                "Unsaved edits"
            } else if state.session.has_unsaved_timeline() {
                "Unsaved timeline"
            } else {
                ""
            };
            ui.label(RichText::new(status).color(color::TEXT_WEAK));
        });
    });
}

fn menus(ui: &mut Ui, state: &State, preferences: &Preferences, actions: &mut Vec<Action>) {
    use Command::*;
    let mut opened = Vec::new();
    let mut items = |ui: &mut Ui, groups: &[&[Command]]| {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.iter().for_each(|command| command.menu_item(ui, state, actions));
        }
    };
    let groups = Command::groups();
    let group = |name: &str| groups.iter().find(|(title, _)| *title == name).map_or(&[][..], |(_, commands)| commands);
    ui.menu_button("File", |ui| {
        items(ui, &[&[StartPage, NewProject, Open]]);
        ui.add_enabled_ui(!preferences.recent.is_empty(), |ui| {
            ui.menu_button((Icon::History.image(color::TEXT), "Open a recent project"), |ui| {
                let chosen = preferences.recent.iter().filter(|path| ui.button(path.display().to_string()).clicked());
                opened.extend(chosen.cloned().map(Action::Open));
            })
        });
        ui.menu_button((Icon::Building.image(color::TEXT), "Open a sample"), |ui| {
            opened.extend(Sample::all().filter(|sample| ui.button(sample.name()).clicked()).map(Action::OpenSample));
        });
        items(ui, &[&[], &[Save, SaveAs, Reload], &[Import, Export, ExportOnSave, ExportGlb], &[Quit]]);
    });
    ui.menu_button("Edit", |ui| {
        items(
            ui,
            &[
                &[Undo, Redo, History],
                &[NewBuilding, NewMaterial, NewBox, AddScenery],
                &[Cut, Copy, Paste, Duplicate, Delete],
                &[Rename, Group, Hide, ShowAll, Lock],
                &[Snap],
            ],
        )
    });
    ui.menu_button("Tools", |ui| {
        let kind = |command: &Command| if let Tool(tool) = command { tool.group() } else { "" };
        items(ui, &group("Tools").chunk_by(|a, b| kind(a) == kind(b)).collect::<Vec<_>>());
    });
    ui.menu_button("Run", |ui| items(ui, &[group("Run"), group("Captures")]));
    ui.menu_button("View", |ui| {
        items(
            ui,
            &[
                group("Overlays"),
                &[FrontView, SideView, TopView],
                &[Section, IsolateStorey, Explode, Frame, BottomPanel],
                &[],
            ],
        );
        crate::picture::Settings::menu(ui);
        ui.menu_button("Size of the interface", egui::gui_zoom::zoom_menu_buttons);
    });
    ui.menu_button("Help", |ui| items(ui, &[&[Palette, Shortcuts]]));
    actions.append(&mut opened);
}
