//! Which pool each body is from, and how full the pools are.

use super::{Analyses, Key, OverlayKind, Tints};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, tint};
use egui::Color32;
use topple_sim::{BuildingView, DebrisState, Destruction, Pool};

pub struct Pools;

const GPU: Color32 = color::SERIES[7];
const PATH: Color32 = color::SERIES[6];

impl OverlayKind for Pools {
    fn title(&self) -> &'static str {
        "Pool occupancy"
    }

    fn icon(&self) -> Icon {
        Icon::Pools
    }

    fn tints<'a>(&self, _: &BuildingView<'a>, _: &Analyses) -> Tints<'a> {
        Box::new(|piece| {
            tint(match (piece.pool, piece.debris) {
                (Some(pool), _) => color::SERIES[pool as usize],
                (_, Some((DebrisState::Gpu, _))) => GPU,
                (_, Some((DebrisState::Cosmetic, _))) => PATH,
                _ => color::UNREAD,
            })
        })
    }

    fn keys(&self, destruction: &Destruction, _: &Analyses) -> Vec<Key> {
        let (counters, budgets) = (destruction.counters(), &destruction.settings().budgets);
        let key = |color, name: String, used: u32, capacity: u32| Key {
            fullness: Some(used as f32 / capacity.max(1) as f32),
            ..Key::new(color, name, format!("{used} / {capacity}"))
        };
        let pools = Pool::ALL.iter().map(|&pool| {
            key(color::SERIES[pool as usize], format!("{pool:?}"), counters.in_pool(pool), pool.capacity(budgets))
        });
        let others = [
            key(color::TEXT, "All bodies".into(), counters.bodies(), budgets.bodies),
            key(GPU, "On the GPU".into(), counters.gpu_pieces, budgets.gpu_pieces),
            Key::new(PATH, "On paths", counters.cosmetic.saturating_sub(counters.gpu_pieces)),
        ];
        pools.chain(others).collect()
    }

    fn note(&self, destruction: &Destruction, _: &Analyses) -> String {
        let counters = destruction.counters();
        format!(
            "Grey pieces use no body. Rubble: {}. Waiting for a body: {}. Settled early: {}. Evicted: {}.",
            counters.rubble(),
            counters.waiting,
            counters.settled_early,
            counters.evictions
        )
    }
}
