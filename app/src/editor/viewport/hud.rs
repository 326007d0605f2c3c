//! What floats over the viewport: the tools, the parts to build with, the overlays, the section, the legends and a hint.

use crate::editor::overlays::{self, Analyses, Overlay};
use crate::editor::panels::legends;
use crate::editor::state::{Action, Command, Inside, State, ViewChange};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{self, color};
use crate::project::edits::Kind;
use egui::{Align2, Button, Rect, RichText, Slider, Ui, vec2};
use topple_render::Camera;

/// The room that the tool strip and the overlay strip take, for the cards beside and under them.
const STRIP_WIDTH: f32 = 78.0;
const STRIP_HEIGHT: f32 = 42.0;

pub fn show(
    ui: &Ui,
    view: Rect,
    state: &State,
    camera: &Camera,
    analyses: &Analyses,
    note: Option<String>,
    actions: &mut Vec<Action>,
) {
    let shown = state.view.overlays();
    if legends::are_docked(ui) {
        overlays::show_labels(ui, view, &shown, state.run.destruction(), camera);
    } else {
        overlays::show(ui, view, &shown, (state.run.destruction(), analyses), camera, |ui, overlay| {
            legends::controls(ui, overlay, state, actions)
        });
    }
    theme::float(ui, "tools", Align2::LEFT_TOP, view, |ui| tools(ui, state, actions));
    if state.view.tool == Tool::Build {
        theme::float(ui, "kinds", Align2::LEFT_TOP, view.with_min_x(view.min.x + STRIP_WIDTH), |ui| {
            kinds(ui, state, actions)
        });
    }
    theme::float(ui, "overlays", Align2::RIGHT_TOP, view, |ui| {
        ui.set_max_width((view.width() - STRIP_WIDTH - STRIP_HEIGHT).max(STRIP_WIDTH));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            Overlay::all().iter().for_each(|&overlay| Command::Overlay(overlay).button(ui, state, actions));
            ui.add_space(theme::GAP);
            for command in [Command::Section, Command::IsolateStorey, Command::Explode, Command::Frame] {
                command.button(ui, state, actions);
            }
        });
    });
    if let Some(inside) = state.view.inside {
        theme::float(ui, "inside", Align2::RIGHT_TOP, view.with_min_y(view.min.y + STRIP_HEIGHT), |ui| {
            ui.horizontal(|ui| inside_controls(ui, inside, state, actions));
        });
    }
    theme::float(ui, "hint", Align2::LEFT_BOTTOM, view, |ui| {
        ui.horizontal(|ui| hint(ui, state, note, view.width() > if shown.is_empty() { 700.0 } else { 950.0 }));
    });
}

fn tools(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    for (index, group) in Tool::ALL.chunk_by(|a, b| a.group() == b.group()).enumerate() {
        ui.add_space(if index == 0 { 0.0 } else { theme::GAP });
        ui.label(RichText::new(group[0].group()).small().color(color::TEXT_WEAK));
        for pair in group.chunks(2) {
            ui.horizontal(|ui| pair.iter().for_each(|&tool| Command::Tool(tool).button(ui, state, actions)));
        }
    }
}

fn icon_of(kind: Kind) -> Icon {
    match kind {
        Kind::Room => Icon::Room,
        Kind::Wall => Icon::Wall,
        Kind::WallOutline | Kind::FloorOutline => Icon::Outline,
        Kind::Tower => Icon::Tower,
        Kind::Door => Icon::Door,
        Kind::Window => Icon::Window,
        Kind::Slab => Icon::Slab,
        Kind::Hole => Icon::Hole,
        Kind::Stairs => Icon::Stairs,
        Kind::Column => Icon::Column,
        Kind::Beam => Icon::Beam,
        Kind::Arch => Icon::Arch,
        Kind::Roof => Icon::Roof,
        Kind::Box => Icon::Part,
        Kind::Kit => Icon::Kit,
    }
}

fn kinds(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.set_width(108.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        for kind in Kind::ALL {
            let is_chosen = state.view.tools.kind == kind;
            let button = Button::image_and_text(icon_of(kind).image(color::TEXT), kind.label())
                .selected(is_chosen)
                .frame_when_inactive(is_chosen);
            if ui.add(button).clicked() {
                actions.push(ViewChange::BuildKind(kind).into());
            }
        }
    });
}

fn inside_controls(ui: &mut Ui, inside: Inside, state: &State, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    match inside {
        Inside::Section { mut axis, mut share } => {
            for (index, name) in ["Across x", "Level", "Across z"].into_iter().enumerate() {
                ui.selectable_value(&mut axis, index, name);
            }
            let slider = ui.add(Slider::new(&mut share, 0.0..=1.0).show_value(false));
            slider.widget_info(|| egui::WidgetInfo::slider(true, share.into(), "Depth of the section"));
            let edited = Inside::Section { axis, share };
            actions.extend((edited != inside).then_some(ViewChange::Inside(edited).into()));
        }
        Inside::Storey(level) => {
            let count = state.focus().map_or(1, |focus| focus.levels().len());
            ui.label(format!("Storey {} of {count}", (level + 1).min(count)));
            [Command::StoreyDown, Command::StoreyUp].into_iter().for_each(|command| command.button(ui, state, actions));
        }
    }
}

fn hint(ui: &mut Ui, state: &State, note: Option<String>, has_room: bool) {
    let view = &state.view;
    let hint = match view.tool {
        _ if view.is_exploded => "Tools are off in the exploded view",
        Tool::Build if state.focus().is_none() => "Add a building first, with the plus beside Buildings",
        _ if state.session.document().buildings.is_empty() => {
            "Start with File > Import a model, or the plus beside Buildings"
        }
        Tool::Build => view.tools.kind.hint(),
        Tool::Arrange if view.tools.placing.is_some() => "Click the ground to place it, with Shift to place more",
        tool => tool.hint(),
    };
    ui.label(RichText::new(hint).size(12.0).color(color::TEXT_STRONG));
    if let Some(note) = note {
        ui.label(RichText::new(note).size(12.0).color(color::WARNING));
    } else if has_room {
        let orbit = if view.tool.takes_drags() { "Right-drag" } else { "Drag" };
        ui.label(
            RichText::new(format!("{orbit} to orbit, with Shift to pan. Scroll to zoom"))
                .size(12.0)
                .color(color::TEXT_WEAK),
        );
    }
}
