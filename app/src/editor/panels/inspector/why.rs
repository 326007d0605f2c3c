//! The chain of causes of the piece that was clicked, or its load path.

use crate::analysis::describe;
use crate::editor::state::State;
use crate::editor::widgets::row::hint;
use crate::editor::widgets::theme::color;
use egui::{RichText, Ui};
use topple_sim::{Id, PieceState, STEP_SECS};

pub fn show(ui: &mut Ui, state: &State) -> Option<()> {
    let (building, piece) = state.asked_piece()?;
    let archetype = building.archetype();
    let kind = format!("piece {}", piece.id.index());
    if piece.state == PieceState::Standing {
        super::title(ui, "What holds it up", &kind);
        let path = building.structure().load_path(piece.chunk);
        let part = |&chunk: &_| archetype.parts()[archetype.chunks()[chunk].part].name.as_str();
        let mut parts: Vec<&str> = path.iter().map(part).collect();
        parts.dedup();
        ui.label(match path.len() {
            0 => "Nothing: it has no path to an anchor.".to_owned(),
            1 => "It is an anchor.".to_owned(),
            chunks => format!("{} bonds lead to an anchor, through {}.", chunks - 1, parts.join(", ")),
        });
        return Some(());
    }

    super::title(ui, "Why it fell", &kind);
    let chain = building.why(piece.id);
    for cause in &chain {
        ui.add_space(6.0);
        let when = format!("{:.2} s, step {}", cause.step as f32 * STEP_SECS, cause.step);
        ui.label(RichText::new(when).monospace().color(color::TEXT_WEAK));
        ui.label(describe::cause(cause, state.run.destruction().building(cause.building)?.archetype()));
    }
    if chain.is_empty() {
        hint(ui, "It had no anchor to begin with.");
    }
    Some(())
}
