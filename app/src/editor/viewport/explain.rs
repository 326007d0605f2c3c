//! Draws why the selected piece fell, or the way that its weight goes down.

use crate::editor::state::State;
use crate::editor::widgets::theme::{color, line};
use topple_render::Line;
use topple_sim::math::Vec3;
use topple_sim::{PieceState, Reason};

/// The marks on a broken bond and on a hit are this large, in metres.
const BOND_MARK: f32 = 0.06;
const HIT_MARK: f32 = 0.4;

fn cross(at: Vec3, size: f32, tint: egui::Color32) -> [Line; 3] {
    Vec3::AXES.map(|axis| line(at - axis * size, at + axis * size, tint).with_on_top(true))
}

pub fn lines(state: &State) -> Vec<Line> {
    let Some((building, piece)) = state.asked_piece() else { return Vec::new() };
    let mut lines = Vec::from(cross(piece.centre(), HIT_MARK / 2.0, color::TEXT_STRONG));
    if piece.state == PieceState::Standing {
        let centre = |chunk| building.pose().transform_point(building.archetype().chunks()[chunk].solid.centre());
        let path = building.structure().load_path(piece.chunk);
        lines
            .extend(path.windows(2).map(|pair| {
                line(centre(pair[0]), centre(pair[1]), color::ANCHOR).with_on_top(true).with_width_px(3.0)
            }));
    }
    for cause in building.why(piece.id) {
        let Some(building) = state.run.destruction().building(cause.building) else { continue };
        match cause.reason {
            Reason::Hit { at, .. } => lines.extend(cross(at, HIT_MARK, color::ERROR)),
            Reason::Overload { .. } => {}
            // A storey's bonds are too many to tell anything.
            _ => continue,
        }
        let centres =
            cause.bonds.iter().map(|&bond| building.pose().transform_point(building.archetype().bonds()[bond].centre));
        lines.extend(centres.flat_map(|at| cross(at, BOND_MARK, color::WARNING)));
    }
    lines
}
