//! Errors, warnings and broken invariants. A click on one leads to what it is about.

use crate::analysis::describe;
use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{hint, sentence};
use crate::editor::widgets::theme::color;
use crate::project::document::{Item, Location};
use egui::{Color32, Label, RichText, ScrollArea, Ui};
use topple_sim::text::Diagnostic;
use topple_sim::{BuildingId, PieceId};

/// Returns the number of problems, and the colour of the worst.
pub fn count(state: &State) -> (usize, Color32) {
    let errors = state.session.errors().count() + state.run.destruction().violations().len();
    (
        errors + state.session.warnings().count() + state.exports.warnings.len(),
        if errors > 0 { color::ERROR } else { color::WARNING },
    )
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for error in state.session.errors() {
            diagnostic(ui, (Icon::Error, color::ERROR), error, state, actions);
            hint(ui, "The last good version goes on running until this is mended.");
        }
        for violation in state.run.destruction().violations() {
            let text = describe::violation(violation, &state.run.runner);
            if problem(ui, (Icon::Error, color::ERROR), text) {
                actions.extend(violation.piece.and_then(|piece| show_piece(state, piece)).into_iter().flatten());
            }
        }
        for warning in state.session.warnings().chain(&state.exports.warnings) {
            diagnostic(ui, (Icon::Warning, color::WARNING), warning, state, actions);
        }
        if count(state).0 == 0 {
            hint(ui, "No problems.");
        }
    });
}

/// Selects the part that a piece came from, and turns the camera to the piece.
fn show_piece(state: &State, (building, id): (BuildingId, PieceId)) -> Option<[Action; 5]> {
    let focus = state.placed_as(building)?;
    let piece = focus.instance.piece(id)?;
    let mut camera = state.view.camera;
    if piece.centre().is_finite() {
        camera.target = piece.centre();
    }
    Some([
        Command::Tool(Tool::Select).into(),
        Action::Select(Item::Part(focus.name.clone(), focus.instance.archetype().chunks()[piece.chunk].part)),
        Action::Focus(focus.index),
        ViewChange::Piece(Some((building, id))).into(),
        ViewChange::Camera(camera).into(),
    ])
}

/// Shows one problem, and returns whether it was clicked.
fn problem(ui: &mut Ui, mark: (Icon, Color32), text: String) -> bool {
    sentence(ui, mark, text).on_hover_text("Go to it").clicked()
}

fn diagnostic(ui: &mut Ui, mark: (Icon, Color32), diagnostic: &Diagnostic, state: &State, actions: &mut Vec<Action>) {
    // The project's own folder goes without saying.
    let (location, mut short) = (&state.session.document().location, diagnostic.clone());
    if let Some(within) = location
        .root()
        .and_then(|root| diagnostic.path.strip_prefix(root).ok())
        .filter(|within| within.file_name().is_some())
    {
        short.path = within.to_owned();
    }
    actions.extend(problem(ui, mark, short.to_string()).then(|| Action::Reveal(diagnostic.clone())));
    let Some(place) = &diagnostic.place else { return };
    ui.horizontal(|ui| {
        ui.add_space(26.0);
        if !matches!(location, Location::Sample(_)) && ui.small_button("Open the file").clicked() {
            actions.push(Action::OpenElsewhere(diagnostic.path.clone()));
        }
        let source = format!("{} | {}", place.line, place.line_text.trim());
        // A lone bracket tells nothing.
        if place.line_text.contains(char::is_alphanumeric) {
            ui.add(Label::new(RichText::new(source).monospace().color(color::TEXT_WEAK)).truncate());
        }
    });
}
