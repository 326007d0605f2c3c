//! Each building's level of detail.

use super::{Analyses, Key, Label, OverlayKind, Tints};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, tint};
use topple_sim::{BuildingView, Destruction, Lod};

pub struct Detail;

impl OverlayKind for Detail {
    fn title(&self) -> &'static str {
        "LOD state"
    }

    fn icon(&self) -> Icon {
        Icon::Lod
    }

    fn tints<'a>(&self, building: &BuildingView<'a>, _: &Analyses) -> Tints<'a> {
        let color = color::SERIES[building.lod() as usize];
        Box::new(move |_| tint(color))
    }

    fn keys(&self, destruction: &Destruction, _: &Analyses) -> Vec<Key> {
        let distances = destruction.settings().lod;
        let key = |lod: Lod| {
            let name = match lod {
                Lod::Full => "LOD0, all debris".to_owned(),
                Lod::Coarse => format!("LOD1, past {} m", distances.lod1),
                Lod::Far => format!("LOD2, past {} m", distances.lod2),
            };
            Key::new(
                color::SERIES[lod as usize],
                name,
                destruction.buildings().filter(|building| building.lod() == lod).count(),
            )
        };
        Lod::ALL.map(key).into()
    }

    fn note(&self, _: &Destruction, _: &Analyses) -> String {
        "By distance from the nearest viewer. With no viewer, everything is at LOD0.".into()
    }

    fn labels(&self, building: &BuildingView) -> Vec<Label> {
        let pinned = if building.lod_distances().is_none() { ", pinned" } else { "" };
        let level = building.lod() as usize;
        vec![Label::over(building, color::SERIES[level], format!("LOD{level}{pinned}"))]
    }
}
