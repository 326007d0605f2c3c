//! All that has been fired, on a ruler to scrub along, with what an edit has changed of its result.

pub mod adding;
pub mod track;

use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::widgets::theme::color;
use crate::run::Figures;
use egui::{ComboBox, RichText, TextEdit, Ui};
use topple_sim::Name;

const SPEEDS: [f32; 5] = [0.05, 0.1, 0.25, 0.5, 1.0];

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        speed(ui, state, actions);
        match state.run.recording() {
            Some(capture) => {
                ui.label(format!("Playing the capture {}", capture.title));
                Command::CloseCapture.button(ui, state, actions);
            }
            None => tools(ui, state, actions),
        }
    });
    ui.add_space(4.0);
    track::show(ui, state, actions);
    ui.add_space(4.0);
    comparison(ui, state);
}

fn speed(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let list =
        ComboBox::from_id_salt("speed").selected_text(format!("{}×", state.run.speed)).width(56.0).show_ui(ui, |ui| {
            for speed in SPEEDS {
                if ui.selectable_label(speed == state.run.speed, format!("{speed}×")).clicked() {
                    actions.push(Action::SetSpeed(speed));
                }
            }
        });
    list.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Playback speed"));
    list.response.on_hover_text("Slow motion takes the same steps, so it has the same result");
}

fn tools(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let help = "Every edit plays the timeline again up to the playhead, and shows before and after";
    if ui.checkbox(&mut { state.run.replays }, "Auto-replay").on_hover_text(help).changed() {
        actions.push(Command::AutoReplay.into());
    }
    let mut shows_ghost = !state.view.hides_ghost;
    let ghost = ui.add_enabled(state.run.replays, egui::Checkbox::new(&mut shows_ghost, "Ghost"));
    if ghost.on_hover_text("Shows the result before the last edit, faintly").changed() {
        actions.push(ViewChange::HidesGhost(!shows_ghost).into());
    }
    ui.separator();
    adding::menus(ui, state, actions);
    Command::ClearTimeline.button(ui, state, actions);
    ui.separator();

    let timeline = state.session.timeline();
    let id = egui::Id::unique(("scenario name", &timeline.name.as_ref().map(Name::as_str)));
    let document = state.session.document();
    let suggested = || {
        timeline
            .name
            .clone()
            .unwrap_or_else(|| crate::project::edits::free_name("shots", |name| document.scenarios.contains_key(name)))
    };
    let mut typed: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| suggested().to_string());
    let field = ui.add(TextEdit::singleline(&mut typed).desired_width(110.0));
    field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Scenario name"));
    if field.changed() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let name = Name::from(typed.trim());
    let saved = document.scenarios.get(&name).map(|file| file.get());
    let label = if saved.is_some() { "Update scenario" } else { "Save as scenario" };
    let save = ui.add_enabled(saved != Some(&*timeline.scenario), egui::Button::new(label));
    if save.on_hover_text("Puts the timeline in the project, where tests and games find it").clicked() {
        ui.data_mut(|data| data.remove::<String>(id));
        actions.push(Action::SaveScenario(name));
    }
}

fn comparison(ui: &mut Ui, state: &State) {
    if state.run.is_busy() {
        return;
    }
    let Some(before) = state.run.before() else { return };
    let Figures(now) = Figures::of(&state.run.runner, &state.run.records);
    ui.horizontal_wrapped(|ui| {
        let moved: Vec<_> = before.figures.0.iter().zip(&now).filter(|(was, is)| was != is).collect();
        if moved.is_empty() {
            ui.label(RichText::new("The last edit changed none of the figures.").color(color::TEXT_WEAK));
        }
        for ((name, was), (_, is)) in moved {
            let mut text = egui::text::LayoutJob::default();
            let mut add = |part: RichText| {
                part.append_to(&mut text, ui.style(), egui::FontSelection::Default, egui::Align::Center)
            };
            add(RichText::new(format!("{name} ")).color(color::TEXT_WEAK));
            add(RichText::new(format!("{was} to ")).monospace().color(color::TEXT));
            add(RichText::new(is).monospace().color(color::TEXT_STRONG));
            ui.add(egui::Label::new(text).extend());
            ui.add_space(8.0);
        }
    });
}
