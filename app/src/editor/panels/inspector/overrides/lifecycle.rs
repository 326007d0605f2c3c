//! What becomes of debris.

use super::rows::Rows;
use crate::editor::widgets::property::Number;
use egui::Ui;
use topple_sim::design::{Lifecycle, Policy, Preset, ProxyShape};

const LONGEST_SECS: f32 = 3600.0;
const MOST_CHECKS: f32 = 10_000.0;

const POLICIES: [(&str, Policy); 4] = [
    ("Sleep", Policy::Sleep),
    ("Disable", Policy::Disable),
    ("Sleep, disable", Policy::SleepThenDisable),
    ("Engine's sleep", Policy::EngineSleep),
];

const PROXIES: [(&str, ProxyShape); 5] = [
    ("Nothing", ProxyShape::Nothing),
    ("Box", ProxyShape::Box),
    ("Sphere", ProxyShape::Sphere),
    ("Capsule", ProxyShape::Capsule),
    ("Hull", ProxyShape::Hull),
];

fn seconds<'a>(name: &'a str, help: &'a str) -> Number<'a> {
    Number::new(name, "s", 0.0..=LONGEST_SECS, help)
}

pub fn show(ui: &mut Ui, rows: &mut Rows) {
    let now = rows.layers().fold(Lifecycle::default(), |inherited, layer| layer.lifecycle.applied_to(inherited));
    let names: Vec<String> = Preset::ALL.iter().map(|preset| format!("{preset:?}")).collect();
    let presets: Vec<(&str, Preset)> = names.iter().map(String::as_str).zip(Preset::ALL.iter().copied()).collect();
    let help = "Rubble sleeps and merges. Physical and Dormant keep their bodies. Scenery, Cover and Walkable are \
                disabled, and leave nothing, boxes for queries, or hulls to walk on.";
    let preset = rows.last_set(|layer| layer.lifecycle.preset).unwrap_or_default();
    rows.choice(ui, ("Preset", help), preset, &presets, |layer| &mut layer.lifecycle.preset);

    rows.are_in_presets = true;
    let help = "What is done with a piece that has settled.";
    rows.choice(ui, ("Pieces", help), now.policy, &POLICIES, |layer| &mut layer.lifecycle.policy);
    let help = "The same for walls and slabs that fell in one piece.";
    rows.choice(ui, ("Islands", help), now.island_policy, &POLICIES, |layer| &mut layer.lifecycle.island_policy);
    let policies = [now.policy, now.island_policy];
    if policies.contains(&Policy::SleepThenDisable) {
        let number = seconds("Sleeps for", "Raise it to let pieces be knocked about for longer.");
        rows.number(ui, number, now.sleep_seconds, |layer| &mut layer.lifecycle.sleep_seconds);
    }
    if policies.iter().any(|policy| matches!(policy, Policy::Disable | Policy::SleepThenDisable)) {
        proxies(ui, rows, &now);
    }
    let help = "Settled pieces become one static collider for each building.";
    rows.switch(ui, "Merge rubble", help, now.merge, |layer| &mut layer.lifecycle.merge);
    if now.merge {
        let number = seconds("Merges after", "Raise it to keep settled pieces as bodies for longer.");
        rows.number(ui, number, now.merge_seconds, |layer| &mut layer.lifecycle.merge_seconds);
    }
    checks(ui, rows, &now);
    rows.are_in_presets = false;
}

fn proxies(ui: &mut Ui, rows: &mut Rows, now: &Lifecycle) {
    rows.choice(ui, ("Proxy", "What a disabled piece leaves."), now.proxy, &PROXIES, |layer| {
        &mut layer.lifecycle.proxy
    });
    if now.proxy == ProxyShape::Nothing {
        return;
    }
    let help = "Bodies collide with proxies. Otherwise only rays and characters find them.";
    rows.switch(ui, "Collides", help, now.proxy_collides, |layer| &mut layer.lifecycle.proxy_collides);
    let help = "Proxies are flagged for the game's navigation.";
    rows.switch(ui, "Navigation", help, now.proxy_navigation, |layer| &mut layer.lifecycle.proxy_navigation);
    let number = seconds("Proxy lasts", "Zero is for good. Otherwise, raise it to keep proxies longer.");
    rows.number(ui, number, now.proxy_seconds, |layer| &mut layer.lifecycle.proxy_seconds);
    if now.proxy == ProxyShape::Hull {
        let help = "Neighbouring hulls become one.";
        rows.switch(ui, "Merge hulls", help, now.merge_hulls, |layer| &mut layer.lifecycle.merge_hulls);
    }
}

fn checks(ui: &mut Ui, rows: &mut Rows, now: &Lifecycle) {
    let number = seconds("First check", "Raise it to let pieces move longer before they are checked.");
    rows.number(ui, number, now.moving_seconds, |layer| &mut layer.lifecycle.moving_seconds);
    let number = Number::new("Recheck every", "s", 0.05..=LONGEST_SECS, "Raise it to settle pieces later.");
    rows.number(ui, number, now.recheck_seconds, |layer| &mut layer.lifecycle.recheck_seconds);
    let help = "After these a supported piece is processed, calm or not. Raise it to let pieces slide longer.";
    let number = Number::new("Most rechecks", "", 1.0..=MOST_CHECKS, help);
    rows.count(ui, number, now.most_rechecks, |layer| &mut layer.lifecycle.most_rechecks);
    let number =
        Number::new("Calm checks", "", 1.0..=MOST_CHECKS, "In a row. Raise it to be surer that a piece is done.");
    rows.count(ui, number, now.calm_checks, |layer| &mut layer.lifecycle.calm_checks);
    let number = Number::new("Calm below", "m/s", 0.001..=10.0, "Raise it to settle pieces that still creep.");
    rows.number(ui, number, now.calm_speed, |layer| &mut layer.lifecycle.calm_speed);
    let help = "What settles this near its place is only put to sleep. Raise it to keep more of a cracked wall solid.";
    let number = Number::new("Barely moved", "m", 0.0..=100.0, help);
    rows.number(ui, number, now.least_move, |layer| &mut layer.lifecycle.least_move);
}
