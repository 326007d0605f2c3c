//! The impact energy that each building has taken.

use super::{Analyses, Key, Label, OverlayKind, Tints};
use crate::analysis::describe::with_prefix;
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{ramp, tint};
use egui::Color32;
use topple_sim::{BuildingView, Destruction, EnergySource};

pub struct Energy;

/// A building's label names this many of its largest sources.
const NAMED: usize = 3;

/// The square root spreads the ramp over single hits, which are a small share of the threshold.
fn color_at(share: f32) -> Color32 {
    ramp(share.sqrt())
}

fn color_of(building: &BuildingView) -> Color32 {
    color_at(share_of(building))
}

fn share_of(building: &BuildingView) -> f32 {
    building.recent_energy() / building.collapse_energy()
}

fn name_of(source: EnergySource, hit: &BuildingView) -> String {
    match source {
        EnergySource::Shots => "shots".into(),
        EnergySource::Blasts => "blasts".into(),
        EnergySource::Tools => "rays and sweeps".into(),
        EnergySource::Debris(from) => {
            hit.neighbour(from).map_or("debris".into(), |from| format!("debris of {}", from.name()))
        }
        _ => "other bodies".into(),
    }
}

impl OverlayKind for Energy {
    fn title(&self) -> &'static str {
        "Energy per building"
    }

    fn icon(&self) -> Icon {
        Icon::Energy
    }

    fn tints<'a>(&self, building: &BuildingView<'a>, _: &Analyses) -> Tints<'a> {
        let color = color_of(building);
        Box::new(move |_| tint(color))
    }

    fn keys(&self, destruction: &Destruction, _: &Analyses) -> Vec<Key> {
        let ramp = [(0.0, "None"), (0.25, "A quarter of its threshold"), (1.0, "At its threshold")];
        let mut keys: Vec<Key> = ramp.map(|(share, name)| Key::new(color_at(share), name, "")).into();
        let hardest_hit = destruction.buildings().max_by(|a, b| share_of(a).total_cmp(&share_of(b)));
        if let Some(building) = hardest_hit.filter(|building| share_of(building) > 0.0) {
            let share = format!("{:.0}%", share_of(&building) * 100.0);
            let key = Key::new(color_of(&building), "Nearest its threshold", share);
            keys.push(Key { fullness: Some(share_of(&building).min(1.0)), ..key });
        }
        keys
    }

    fn note(&self, destruction: &Destruction, _: &Analyses) -> String {
        let seconds = destruction.settings().energy_seconds;
        format!("Hits of the last {seconds} s, against the energy that fells the building at LOD2.")
    }

    fn labels(&self, building: &BuildingView) -> Vec<Label> {
        let [recent, threshold, total] =
            [building.recent_energy().into(), building.collapse_energy().into(), building.total_energy()]
                .map(|joules| with_prefix(joules, "J"));
        let sources = building.energy_sources().into_iter().take(NAMED);
        let sources: String = sources
            .map(|(source, joules)| format!("\n{} from {}", with_prefix(joules.into(), "J"), name_of(source, building)))
            .collect();
        vec![Label::over(building, color_of(building), format!("{recent} of {threshold}{sources}\n{total} in all"))]
    }
}
