//! What each building took of the last step, against the budget for its level of detail.

use super::{Analyses, Key, Label, OverlayKind, Tints};
use crate::analysis::profile::milliseconds;
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, ramp, tint};
use topple_sim::{BuildingView, Cost, Destruction};

pub struct Costs;

/// Returns a building's milliseconds, bodies and evictions in the last step, if it was active.
fn taken_by(building: &BuildingView) -> Option<(f64, u32, u32)> {
    let sums = |cost: Cost| (milliseconds(cost.time), cost.bodies, cost.evictions);
    building.costs().map(sums).reduce(|a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2))
}

impl OverlayKind for Costs {
    fn title(&self) -> &'static str {
        "Cost per building"
    }

    fn icon(&self) -> Icon {
        Icon::Chart
    }

    fn tints<'a>(&self, building: &BuildingView<'a>, analyses: &Analyses) -> Tints<'a> {
        let budget = analyses.platform.building[building.lod() as usize];
        let color = taken_by(building).map_or(color::UNREAD, |(time, ..)| ramp(time as f32 / budget));
        Box::new(move |_| tint(color))
    }

    fn keys(&self, _: &Destruction, _: &Analyses) -> Vec<Key> {
        let keys = [
            (color::UNREAD, "Idle"),
            (ramp(0.0), "Active"),
            (ramp(0.5), "Half its budget"),
            (ramp(1.0), "At its budget or over"),
        ];
        keys.map(|(color, name)| Key::new(color, name, "")).into()
    }

    fn note(&self, _: &Destruction, analyses: &Analyses) -> String {
        let [near, coarse, far] = analyses.platform.building;
        format!("The last step, against {near}, {coarse} and {far} ms at LOD0, 1 and 2.")
    }

    fn labels(&self, building: &BuildingView) -> Vec<Label> {
        let label = |(time, bodies, evictions): (f64, u32, u32)| {
            let evicted = if evictions > 0 { format!(", {evictions} evicted") } else { String::new() };
            Label::over(building, color::TEXT, format!("{time:.2} ms\n{bodies} bodies{evicted}"))
        };
        taken_by(building).map(label).into_iter().collect()
    }
}
