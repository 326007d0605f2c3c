//! The impact energy that each building has taken.

use super::{Key, Label, Reading, Studies, Tints};
use crate::ui::theme::{ramp, tint};
use crate::ui::{Icon, with_prefix};
use egui::Color32;
use topple_sim::{BuildingView, Destruction};

pub struct Energy;

/// The square root spreads the ramp over single hits, which are a small share of the threshold.
fn color_at(share: f32) -> Color32 {
    ramp(share.sqrt())
}

fn color_of(building: &BuildingView) -> Color32 {
    color_at(building.recent_energy() / building.collapse_energy())
}

impl Reading for Energy {
    fn title(&self) -> &'static str {
        "Energy per building"
    }

    fn icon(&self) -> Icon {
        Icon::Energy
    }

    fn tints<'a>(&self, building: &BuildingView<'a>, _: &Studies) -> Tints<'a> {
        let color = color_of(building);
        Box::new(move |_| tint(color))
    }

    fn keys(&self, _: &Destruction, _: &Studies) -> Vec<Key> {
        let keys = [(0.0, "None"), (0.25, "A quarter of its threshold"), (1.0, "At its threshold")];
        keys.map(|(share, name)| Key::new(color_at(share), name, "")).into()
    }

    fn note(&self, _: &Destruction, _: &Studies) -> String {
        "Hits of the last two seconds, against the energy that fells the building at LOD2.".into()
    }

    fn labels(&self, building: &BuildingView) -> Vec<Label> {
        let [recent, threshold, total] =
            [building.recent_energy().into(), building.collapse_energy().into(), building.total_energy()]
                .map(|joules| with_prefix(joules, "J"));
        vec![Label::over(building, color_of(building), format!("{recent} of {threshold}\n{total} in all"))]
    }
}
