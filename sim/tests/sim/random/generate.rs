//! A whole case from a seed: buildings, terrain, attacks, a step rate, budgets, saves and retunings.

use super::buildings;
use super::case::{Case, hills};
use super::dice::Dice;
use topple_sim::math::Vec3;

/// Blows and changes come within this many seconds.
const BUSY_SECS: f32 = 4.0;
const TERRAIN_METRES: f32 = 80.0;

fn point(at: Vec3) -> String {
    format!("({:.2}, {:.2}, {:.2})", at.x, at.y, at.z)
}

/// A building where it stands.
#[derive(Clone, Copy)]
struct Target {
    base: Vec3,
    corner: Vec3,
}

pub fn case(seed: u64) -> Case {
    let dice = &mut Dice::new(seed);
    let (terrain, relief) = terrain(dice);
    let (mut designs, mut placed, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    let (mut edge, z) = (dice.round(-12.0, -4.0), dice.round(-10.0, 10.0));
    for index in 0..dice.pick(&[1, 1, 1, 1, 2, 2, 3]) {
        let design = buildings::building(dice);
        let scale = if dice.one_in(5) { dice.round(0.4, 2.0) } else { 1.0 };
        let radius = design.corner.with_y(0.0).length() * scale;
        let x = edge + radius;
        edge = x + radius + dice.round(0.3, 2.0);
        let height = relief * hills(x / TERRAIN_METRES + 0.5, z / TERRAIN_METRES + 0.5);
        // A prop has no foundations, so on a slope it is dropped from above.
        let lift = if relief > 0.0 && design.ron.contains("prop: true") { radius } else { 0.0 };
        let base = Vec3::new(x, height + lift, z);
        let yaw = if dice.one_in(3) { dice.round(-30.0, 30.0) } else { 0.0 };
        designs.push(format!("\"b{index}\": {}", design.ron));
        placed.push(format!("(building: \"b{index}\", at: {}, yaw_degrees: {yaw}, scale: {scale})", point(base)));
        targets.push(Target { base, corner: design.corner * scale });
    }
    let mut actions: Vec<_> = (0..=dice.below(5)).map(|_| action(dice, &targets)).collect();
    // Many attacks miss or only chip, so most runs also get one that brings something down.
    if !dice.one_in(3) {
        let Target { base, corner } = dice.pick(&targets);
        let (at, radius) =
            (base + Vec3::new(dice.between(-0.5, 0.5) * corner.x, 1.0, 0.0), corner.x.max(corner.z) * 1.3);
        actions.push(format!("Blast(time: {}, at: {}, radius: {radius:.2})", dice.round(0.0, BUSY_SECS), point(at)));
    }
    for _ in 0..dice.pick(&[0, 0, 0, 0, 1, 2]) {
        let at = Vec3::new(0.0, 2.0, dice.pick(&[20.0, 110.0, 400.0]));
        actions.push(format!("Viewer(time: {}, at: {})", dice.round(0.0, BUSY_SECS), point(at)));
    }
    let actors = if dice.one_in(6) { actor(dice, &targets) } else { String::new() };
    let changes: Vec<_> = (0..dice.pick(&[0, 0, 1, 1, 2, 3])).map(|_| change(dice)).collect();
    let rate = dice.pick(&[60, 60, 60, 60, 60, 30, 30, 50, 90, 120, 144]);
    let budgets = if dice.one_in(2) { budgets(dice) } else { "()".into() };
    let lifecycle = if dice.one_in(3) { lifecycle(dice) } else { "()".into() };
    let [designs, placed, actions, changes] = [designs, placed, actions, changes].map(|list| list.join(","));
    Case::from_ron(&format!(
        "(seed: {seed}, steps_per_second: {rate}, buildings: {{{designs}}}, changes: [{changes}],
          project: (placed: [{placed}], {terrain}, budgets: {budgets}, lifecycle: {lifecycle}),
          scenario: (actions: [{actions}], actors: [{actors}]))"
    ))
}

/// Returns the project's fields, and the height of its highest hill.
fn terrain(dice: &mut Dice) -> (String, f32) {
    let half = TERRAIN_METRES / 2.0;
    let low = point(Vec3::new(-half, 0.0, -half));
    match dice.below(8) {
        0 | 1 => {
            let relief = dice.round(0.5, 5.0);
            let high = point(Vec3::new(half, relief, half));
            (format!("ground: None, scenery: [Heightmap(file: \"hills.png\", min: {low}, max: {high})]"), relief)
        }
        2 => {
            let model = format!("Model(file: \"hills.obj\", scale: {TERRAIN_METRES}, at: {low})");
            (format!("ground: None, scenery: [{model}]"), TERRAIN_METRES * 0.04)
        }
        3 => {
            let rock = |dice: &mut Dice| {
                let min = Vec3::new(dice.round(-12.0, 8.0), -0.5, dice.round(-12.0, 12.0));
                let max = min + Vec3::new(dice.round(1.0, 6.0), dice.round(1.0, 2.5), dice.round(1.0, 6.0));
                let turn = point(Vec3::new(dice.round(-25.0, 25.0), dice.round(0.0, 90.0), 0.0));
                format!("Box(min: {}, max: {}, rotation_degrees: {turn})", point(min), point(max))
            };
            (format!("scenery: [{}]", (0..6).map(|_| rock(dice)).collect::<Vec<_>>().join(",")), 0.0)
        }
        _ => ("ground: 0".into(), 0.0),
    }
}

fn direction(dice: &mut Dice) -> Vec3 {
    Vec3::new(dice.between(-1.0, 1.0), 0.0, dice.between(-1.0, 1.0)).normalize_or(Vec3::Z)
}

fn action(dice: &mut Dice, targets: &[Target]) -> String {
    let Target { base, corner } = dice.pick(targets);
    let height = dice.pick(&[corner.y, corner.y.min(2.5)]);
    let spot = base
        + Vec3::new(dice.between(-1.0, 1.0) * corner.x, dice.between(0.1, height), dice.pick(&[-corner.z, corner.z]));
    let way = direction(dice);
    let (time, at, from) = (dice.round(0.0, BUSY_SECS), point(spot), point(spot - way * 12.0 + Vec3::Y * 2.0));
    let reach = corner.with_y(0.0) + Vec3::splat(1.0);
    let low = base - reach.with_y(dice.between(-0.5, 1.0));
    let high = base + (reach * Vec3::new(dice.pick(&[1.0, 0.4, 0.0]), 0.0, 1.0)).with_y(dice.between(1.0, 2.5));
    let region = format!("Box(min: {}, max: {})", point(low), point(high));
    match dice.below(20) {
        0..5 => {
            let (speed, mass) = (dice.pick(&[20, 40, 40, 80, 300]), dice.pick(&[20, 250, 250, 3000]));
            let drop = 4.9 * (12.0 / speed as f32).powi(2);
            let at = point(spot + Vec3::Y * drop);
            format!("Shot(time: {time}, from: {from}, toward: {at}, speed: {speed}, mass: {mass})")
        }
        5..12 => {
            format!("Blast(time: {time}, at: {at}, radius: {}, push: {})", dice.round(0.6, 4.0), dice.round(2.0, 20.0))
        }
        12 => format!("Ray(time: {time}, from: {from}, toward: {at}, energy: {})", dice.pick(&[1e4, 1e5, 1e6])),
        13 | 14 => {
            let [foot, head] = [0.0, 1.5].map(|up| point(spot - way * 5.0 + Vec3::Y * up));
            format!("Sweep(time: {time}, ends: ({foot}, {head}), by: {})", point(way * 10.0))
        }
        15..18 => format!("Remove(time: {time}, region: {region})"),
        18 => format!("Clear(time: {time}, region: {region})"),
        _ => format!("Settle(time: {time})"),
    }
}

/// A monster or a truck, which goes through a building.
fn actor(dice: &mut Dice, targets: &[Target]) -> String {
    let Target { base, corner } = dice.pick(targets);
    let way = Vec3::new(dice.between(-0.3, 0.3), 0.0, dice.pick(&[-1.0, 1.0])) * (corner.length() + 6.0);
    let (kind, lift) = if dice.one_in(2) {
        (format!("shape: Capsule(radius: {}, height: 6.0)", dice.round(0.5, 2.0)), 0.0)
    } else {
        (format!("shape: Box(size: (2.2, 2.2, 5.0)), mass: 8000, speed: {}", dice.round(8.0, 25.0)), base.y.min(1.5))
    };
    let [from, to] = [base - way, base + way].map(|at| point(at + Vec3::Y * lift));
    format!(
        "(name: \"actor\", {kind}, path: [(time: 0, at: {from}), (time: {}, at: {to})])",
        dice.round(2.0, BUSY_SECS)
    )
}

fn change(dice: &mut Dice) -> String {
    let properties = ["density", "friction", "restitution", "break_speed", "bond_strength", "support", "tension"];
    let change = match dice.below(8) {
        0..3 => "SaveAndLoad".into(),
        3 | 4 => format!("Retune(property: {:?}, factor: {})", dice.pick(&properties), dice.round(0.4, 1.8)),
        5 => format!("Rules({})", buildings::rules(dice)),
        6 => format!("Budgets({})", budgets(dice)),
        _ => format!("Lifecycle({})", lifecycle(dice)),
    };
    format!("({}, {change})", dice.round(0.2, BUSY_SECS + 2.0))
}

fn budgets(dice: &mut Dice) -> String {
    format!(
        "(bodies: {}, large: {}, when_full: {}, transitions: {}, joints: {}, stress_work: {})",
        dice.pick(&[8, 30, 100, 250, 600]),
        dice.pick(&[4, 80, 80]),
        dice.pick(&["Settle", "Settle", "Evict"]),
        dice.pick(&[4, 24, 24]),
        dice.pick(&[0, 8, 96, 96]),
        dice.pick(&[20_000, 150_000, 150_000]),
    )
}

fn lifecycle(dice: &mut Dice) -> String {
    format!("(preset: {})", dice.pick(&["Rubble", "Physical", "Dormant", "Scenery", "Cover", "Walkable"]))
}
