//! What is moving, asleep or rubble.

use super::{Key, Reading, Studies, Tints};
use crate::ui::Icon;
use crate::ui::theme::{color, tint};
use topple_sim::{BuildingView, Destruction, PieceState};

pub struct Lifecycle;

impl Reading for Lifecycle {
    fn title(&self) -> &'static str {
        "Debris lifecycle"
    }

    fn icon(&self) -> Icon {
        Icon::Eye
    }

    fn tints<'a>(&self, _: &BuildingView<'a>, _: &Studies) -> Tints<'a> {
        Box::new(|piece| {
            tint(match (piece.state, piece.pool) {
                (PieceState::Moving, _) => color::SERIES[0],
                (PieceState::Resting, Some(_)) => color::SERIES[1],
                (PieceState::Resting, None) => color::SERIES[2],
                _ => color::UNREAD,
            })
        })
    }

    fn keys(&self, destruction: &Destruction, _: &Studies) -> Vec<Key> {
        let counters = destruction.counters();
        let bodies = [("Moving", counters.moving), ("Asleep", counters.asleep), ("Rubble", counters.rubble)];
        bodies.into_iter().zip(color::SERIES).map(|((name, count), color)| Key::new(color, name, count)).collect()
    }

    fn note(&self, _: &Destruction, _: &Studies) -> String {
        "Rubble is fixed where it lay and costs no body, until something disturbs it.".into()
    }
}
