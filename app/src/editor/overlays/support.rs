//! What is left of each storey.

use super::{Analyses, Key, Label, OverlayKind, Tints};
use crate::analysis::describe;
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, ramp, tint};
use egui::Color32;
use topple_sim::{BuildingView, Destruction, Id, PieceState, StoreySupport, Tally};

pub struct Support;

/// Returns 0 for an untouched storey, and 1 where it fails or, if no rule reads it, has nothing left.
fn danger(storey: &StoreySupport) -> f32 {
    let used = |tally: Tally| (1.0 - tally.share()) / (1.0 - tally.fails_under.unwrap_or(0.0)).max(1e-6);
    used(storey.count).max(used(storey.area))
}

fn color_of(storey: &StoreySupport) -> Color32 {
    if storey.failed { color::ERROR } else { ramp(danger(storey)) }
}

fn against(tally: Tally) -> String {
    tally.fails_under.map_or(String::new(), |least| format!(" (fails under {})", percent(least, tally)))
}

/// Gives a decimal where a storey's share would otherwise read the same as its limit.
fn percent(share: f32, tally: Tally) -> String {
    let is_close = tally.fails_under.is_some_and(|least| (tally.share() - least).abs() < 0.01);
    format!("{:.*}%", usize::from(is_close), share * 100.0)
}

impl OverlayKind for Support {
    fn title(&self) -> &'static str {
        "Support per storey"
    }

    fn icon(&self) -> Icon {
        Icon::Support
    }

    fn tints<'a>(&self, building: &BuildingView<'a>, _: &Analyses) -> Tints<'a> {
        let (archetype, colors) =
            (building.archetype(), building.storeys().map(|storey| color_of(&storey)).collect::<Vec<_>>());
        Box::new(move |piece| {
            tint(match archetype.chunks()[piece.chunk].storey {
                Some(storey) if piece.state == PieceState::Standing => colors[storey.index()],
                _ => color::UNREAD,
            })
        })
    }

    fn keys(&self, _: &Destruction, _: &Analyses) -> Vec<Key> {
        let keys = [
            (ramp(0.0), "Untouched"),
            (ramp(0.5), "Half its reserve is gone"),
            (ramp(1.0), "About to fail"),
            (color::ERROR, "Failed"),
            (color::UNREAD, "Carries nothing"),
        ];
        keys.map(|(color, name)| Key::new(color, name, "")).into()
    }

    fn note(&self, _: &Destruction, _: &Analyses) -> String {
        "Counter reads the count of carrying chunks. Margin reads the area that is solid from floor to ceiling.".into()
    }

    fn labels(&self, building: &BuildingView) -> Vec<Label> {
        let label = |storey: StoreySupport| {
            let StoreySupport { count, area, .. } = storey;
            let baked = &building.archetype().storeys()[storey.storey];
            let name = describe::storey(baked);
            let text = if storey.is_groaning {
                format!("{name} groans")
            } else if storey.failed {
                format!("{name} failed")
            } else {
                let (now, original, share) = (count.now, count.original, percent(area.share(), area));
                format!("{name}  count {now:.0}/{original:.0}{}  area {share}{}", against(count), against(area))
            };
            let at = building.pose().transform_point(baked.centre);
            Label { at, color: color_of(&storey), text }
        };
        building.storeys().map(label).collect()
    }
}
