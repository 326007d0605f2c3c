//! The loads in what stands, from its own weight.

use super::analyses::Peak;
use super::{Analyses, Analysis, Key, OverlayKind, Tints};
use crate::analysis::describe::with_prefix;
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, ramp, tint};
use egui::Color32;
use topple_sim::{BuildingView, Destruction, Id, Overload, PieceState};

/// One kind of stress, or utilisation.
pub struct Stress(pub Option<Overload>);

/// The square root opens up the low end, where most of a sound building is.
fn color_at(share: f32) -> Color32 {
    if share > 1.0 { color::ERROR } else { ramp(share.sqrt()) }
}

fn value(kind: Option<Overload>, peak: &Peak) -> f32 {
    match kind {
        None => peak.utilisation,
        Some(Overload::Compression) => peak.load.compression,
        Some(Overload::Tension) => peak.load.tension,
        Some(_) => peak.load.shear,
    }
}

impl Stress {
    fn highest(&self, analyses: &Analyses) -> f32 {
        let peaks = analyses.all().filter_map(|finding| finding.stress.get()).flat_map(|(peaks, _)| peaks);
        peaks.map(|peak| value(self.0, peak)).fold(0.0, f32::max)
    }
}

impl OverlayKind for Stress {
    fn title(&self) -> &'static str {
        match self.0 {
            None => "Stress utilisation",
            Some(Overload::Compression) => "Compression",
            Some(Overload::Tension) => "Tension",
            Some(_) => "Shear",
        }
    }

    fn icon(&self) -> Icon {
        Icon::Stress
    }

    fn analysis(&self) -> Option<Analysis> {
        Some(Analysis::Stress)
    }

    fn tints<'a>(&self, building: &BuildingView<'a>, analyses: &Analyses) -> Tints<'a> {
        let (kind, finding) = (self.0, analyses.of(building.id()));
        let full_scale = kind.map_or(1.0, |_| self.highest(analyses).max(1.0));
        Box::new(move |piece| {
            tint(match finding.as_ref().and_then(|finding| finding.stress.get()) {
                Some((peaks, _)) if piece.state == PieceState::Standing => {
                    color_at(value(kind, &peaks[piece.chunk.index()]) / full_scale)
                }
                _ => color::UNREAD,
            })
        })
    }

    fn keys(&self, _: &Destruction, analyses: &Analyses) -> Vec<Key> {
        let highest = self.highest(analyses);
        if self.0.is_some() {
            let key = |share: f32| Key::new(color_at(share), with_prefix((highest * share).into(), "Pa"), "");
            return [0.0, 0.1, 0.4, 1.0].map(key).into();
        }
        let key = |share: f32| Key::new(color_at(share), format!("{:.0}% of its strength", share * 100.0), "");
        let worst = Key::new(color_at(highest), "The worst bond", format!("{:.0}%", highest * 100.0));
        [0.0, 0.1, 0.4, 1.0].map(key).into_iter().chain([Key::new(color::ERROR, "Overloaded", ""), worst]).collect()
    }

    fn note(&self, _: &Destruction, analyses: &Analyses) -> String {
        if analyses.all().any(|finding| finding.stress.get().is_some_and(|(_, is_balanced)| !is_balanced)) {
            "Its masonry finds no balance: under the stress rule it would fall.".into()
        } else {
            "Each chunk shows its worst bond, under the building's own weight, whatever its rules.".into()
        }
    }
}
