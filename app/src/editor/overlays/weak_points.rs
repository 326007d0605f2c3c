//! How much comes down if each chunk is lost.

use super::{Analyses, Analysis, Key, OverlayKind, Tints};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, ramp, tint};
use egui::Color32;
use topple_sim::{BuildingView, Destruction, Id, PieceState};

pub struct WeakPoints;

/// Each step of the ramp is about ten times the last.
fn color_at(share: f32) -> Color32 {
    ramp(if share > 0.0 { (1.0 + share.log10() / 4.0).max(0.15) } else { 0.0 })
}

impl OverlayKind for WeakPoints {
    fn title(&self) -> &'static str {
        "Weak points"
    }

    fn icon(&self) -> Icon {
        Icon::WeakPoints
    }

    fn analysis(&self) -> Option<Analysis> {
        Some(Analysis::WeakPoints)
    }

    fn tints<'a>(&self, building: &BuildingView<'a>, analyses: &Analyses) -> Tints<'a> {
        let finding = analyses.of(building.id());
        Box::new(move |piece| {
            let share = finding.as_ref().and_then(|finding| finding.falls[piece.chunk.index()].get());
            tint(match share {
                Some(&share) if piece.state == PieceState::Standing => color_at(share),
                _ => color::UNREAD,
            })
        })
    }

    fn keys(&self, _: &Destruction, _: &Analyses) -> Vec<Key> {
        let keys = [
            (0.0, "Nothing else falls"),
            (0.01, "1% of the building falls"),
            (0.1, "10% falls"),
            (1.0, "All of it falls"),
        ];
        keys.map(|(share, name)| Key::new(color_at(share), name, "")).into()
    }

    fn note(&self, _: &Destruction, analyses: &Analyses) -> String {
        let chunks = || analyses.all().flat_map(|finding| &finding.falls);
        match (chunks().filter(|share| share.get().is_some()).count(), chunks().count()) {
            (done, all) if done == all && all > 0 => "If that one chunk is lost, under the building's rules.".into(),
            (done, all) => format!("Working it out, most loaded first: {done} of {all} chunks."),
        }
    }
}
