//! What each loose piece is in the physics world, and why.

use super::{Analyses, Key, Label, OverlayKind, Tints};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{color, tint};
use egui::Color32;
use std::collections::BTreeMap;
use topple_sim::{BuildingView, DebrisState, Destruction, IslandView, Trigger};

pub struct Lifecycle;

/// A building's label lists this many of its commonest states and reasons.
const LISTED: usize = 4;

fn look(state: DebrisState) -> (&'static str, Color32) {
    match state {
        DebrisState::Dropping => ("Dropping", color::TEXT_STRONG),
        DebrisState::Asleep => ("Asleep", color::SERIES[1]),
        DebrisState::Merged => ("Merged", color::SERIES[2]),
        DebrisState::Frozen => ("Frozen", color::SERIES[3]),
        DebrisState::Disabled => ("Disabled", color::SERIES[4]),
        DebrisState::Proxy => ("Proxy", color::SERIES[5]),
        DebrisState::Cosmetic => ("On paths", color::SERIES[6]),
        DebrisState::Gpu => ("On the GPU", color::SERIES[7]),
        _ => ("Moving", color::SERIES[0]),
    }
}

/// The commonest first.
fn tally<'a>(islands: impl Iterator<Item = IslandView<'a>>) -> Vec<((DebrisState, Trigger), usize)> {
    let mut counts = BTreeMap::new();
    islands.for_each(|island| *counts.entry((island.state, island.trigger)).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

fn damaged(destruction: &Destruction) -> impl Iterator<Item = BuildingView<'_>> {
    destruction.buildings().filter(|building| !building.is_intact())
}

impl OverlayKind for Lifecycle {
    fn title(&self) -> &'static str {
        "Debris lifecycle"
    }

    fn icon(&self) -> Icon {
        Icon::Eye
    }

    fn tints<'a>(&self, _: &BuildingView<'a>, _: &Analyses) -> Tints<'a> {
        Box::new(|piece| tint(piece.debris.map_or(color::UNREAD, |(state, _)| look(state).1)))
    }

    fn keys(&self, destruction: &Destruction, _: &Analyses) -> Vec<Key> {
        let counts = tally(damaged(destruction).flat_map(|building| building.islands()));
        let counters = destruction.counters();
        let keys_of = |&state: &DebrisState| {
            let (name, color) = look(state);
            let reasons = counts.iter().filter(move |((of, _), _)| *of == state);
            let count = match state {
                DebrisState::Gpu => counters.gpu_pieces as usize,
                DebrisState::Cosmetic => counters.cosmetic.saturating_sub(counters.gpu_pieces) as usize,
                _ => reasons.clone().map(|(_, count)| count).sum(),
            };
            let all = Key::new(color, name, count);
            [all]
                .into_iter()
                .chain(reasons.map(|((_, why), count)| Key::new(Color32::TRANSPARENT, why.to_string(), count)))
        };
        // Only a game plays set pieces.
        DebrisState::ALL.iter().filter(|&&state| state != DebrisState::Scripted).flat_map(keys_of).collect()
    }

    fn note(&self, destruction: &Destruction, _: &Analyses) -> String {
        let counters = destruction.counters();
        format!(
            "In the physics world: {} dynamic, {} fixed and {} disabled bodies, {} proxies and {} merged colliders.",
            counters.bodies(),
            counters.frozen,
            counters.disabled,
            counters.proxies,
            counters.piles
        )
    }

    fn labels(&self, building: &BuildingView) -> Vec<Label> {
        let counts = if building.is_intact() { Vec::new() } else { tally(building.islands()) };
        let line = |&((state, why), count): &(_, usize)| format!("{count} {}: {why}", look(state).0.to_lowercase());
        let text = counts.iter().take(LISTED).map(line).collect::<Vec<_>>().join("\n");
        counts.first().map(|&((state, _), _)| Label::over(building, look(state).1, text)).into_iter().collect()
    }
}
