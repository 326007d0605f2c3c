//! The support graph.

use super::{Analyses, Key, OverlayKind, Tints};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, line, tint};
use egui::Color32;
use topple_render::Line;
use topple_sim::math::Vec3;
use topple_sim::{BuildingView, Destruction};

pub struct Bonds;

const HINGE: Color32 = Color32::from_rgb(190, 110, 255);
const PARTING: Color32 = Color32::from_rgb(255, 60, 90);
const CROSS_METRES: f32 = 0.25;

impl OverlayKind for Bonds {
    fn title(&self) -> &'static str {
        "Bond graph"
    }

    fn icon(&self) -> Icon {
        Icon::Bonds
    }

    fn tints<'a>(&self, _: &BuildingView<'a>, _: &Analyses) -> Tints<'a> {
        Box::new(|piece| tint(if piece.anchored { color::ANCHOR } else { color::UNREAD }))
    }

    fn keys(&self, destruction: &Destruction, _: &Analyses) -> Vec<Key> {
        vec![
            Key::new(color::ANCHOR, "Anchor", ""),
            Key::new(color::RAMP[0], "Sound bond", ""),
            Key::new(color::WARNING, "Weakened bond", ""),
            Key::new(HINGE, "Yielded bond", destruction.buildings().map(|each| each.yielded().count()).sum::<usize>()),
            Key::new(PARTING, "About to part", ""),
            Key::new(color::TEXT_STRONG, "An island's centre of mass", ""),
            Key::new(color::UNREAD, "Bonds broken", destruction.counters().bonds_broken),
        ]
    }

    fn note(&self, _: &Destruction, _: &Analyses) -> String {
        "Each line joins the centres of two chunks that share a face. A yielded bond bends at its hinge.".into()
    }

    fn lines(&self, building: &BuildingView) -> Vec<Line> {
        let mut lines = Vec::new();
        for (id, bond) in building.archetype().bonds().entries() {
            let health = building.bond_health(id);
            if let (true, [Some(a), Some(b)]) = (health > 0.0, bond.chunks.map(|chunk| building.piece(chunk.into()))) {
                let (color, width_px, opacity) =
                    if health < 1.0 { (color::WARNING, 2.0, 1.0) } else { (color::RAMP[0], 1.0, 0.6) };
                lines.push(
                    line(a.centre(), b.centre(), color).with_width_px(width_px).with_opacity(opacity).with_on_top(true),
                );
            }
        }
        for hinge in building.yielded() {
            let color = HINGE.lerp_to_gamma(PARTING, hinge.strain);
            let centres = building.archetype().bonds()[hinge.bond].chunks.map(|chunk| building.piece(chunk.into()));
            let [Some(first), Some(second)] = centres else { continue };
            let path = [first.centre(), hinge.ends[0], hinge.ends[1], second.centre()];
            lines.extend(path.windows(2).map(|leg| line(leg[0], leg[1], color).with_width_px(4.0).with_on_top(true)));
        }
        for island in building.islands().filter(|island| island.pieces.len() > 1) {
            let arm = |axis: Vec3| {
                line(island.centre - axis * CROSS_METRES, island.centre + axis * CROSS_METRES, color::TEXT_STRONG)
            };
            lines.extend(Vec3::AXES.map(|axis| arm(axis).with_on_top(true)));
        }
        lines
    }
}
