//! The fire, blast, ray and sweep tools. They keep no state: each shows what a click would do, and a click does it.

use super::{Aim, Event, Input, Machine, Tool};
use crate::editor::state::Action;
use crate::editor::widgets::theme::{color, line};
use std::f32::consts::TAU;
use topple_render::Line;
use topple_sim::design::Action as ScenarioAction;
use topple_sim::math::Vec3;
use topple_sim::{Damage, Shot};

const GRAVITY: f32 = 9.81;
/// A shot starts no farther from its target, in metres and in seconds of flight, so that it arrives
/// at about the speed that was set.
const LONGEST_RANGE: f32 = 12.0;
const LONGEST_FLIGHT_SECS: f32 = 0.3;
const SWEEP_HEIGHT: f32 = 1.6;

/// Each projectile has a name, and then a speed, a mass and a radius.
pub const PROJECTILES: [(&str, [f32; 3]); 4] = [
    ("Cannonball", [40.0, Shot::REFERENCE_MASS, 0.2]),
    ("Pebble", [60.0, 1.0, 0.045]),
    ("Shell", [300.0, 15.0, 0.06]),
    ("Wrecking ball", [12.0, 4000.0, 0.55]),
];

pub struct WeaponTool;

/// Returns the damage that a click would do now.
fn damage(input: &Input) -> Option<(Aim, Damage)> {
    let (aim, settings) = (input.aim?, &input.state.view.tools);
    let direction = (aim.at - aim.eye).try_normalize()?;
    let damage = match input.state.view.tool {
        Tool::Fire => {
            let mut shot = settings.shot;
            let range = (shot.speed * LONGEST_FLIGHT_SECS)
                .min(LONGEST_RANGE)
                .min(aim.eye.distance(aim.at))
                .max(shot.radius * 2.0);
            // The shot starts a little to one side of the line of sight, or its arc would be seen end on.
            let aside = direction.cross(Vec3::Y).normalize_or_zero() * (range * 0.05);
            shot.from = aim.at - direction * range + aside;
            shot.toward = aim.at;
            shot.aimed_at(aim.at, GRAVITY).unwrap_or(shot).into()
        }
        Tool::Blast => {
            let mut blast = settings.blast;
            blast.at = aim.at;
            blast.into()
        }
        Tool::Ray => {
            let mut ray = settings.ray;
            ray.from = aim.eye;
            ray.toward = aim.at;
            ray.into()
        }
        Tool::Sweep => {
            let mut sweep = settings.sweep;
            let level = direction.with_y(0.0).normalize_or(Vec3::NEG_Z);
            let middle = aim.at - level * (sweep.radius * 2.0);
            sweep.ends = [-0.5, 0.5].map(|end| middle + Vec3::Y * (SWEEP_HEIGHT * end));
            sweep.by = level * settings.sweep_metres;
            sweep.into()
        }
        _ => return None,
    };
    Some((aim, damage))
}

fn path(points: impl Iterator<Item = Vec3>) -> Vec<Line> {
    let points: Vec<Vec3> = points.collect();
    points
        .windows(2)
        .map(|pair| line(pair[0], pair[1], color::TEXT_STRONG).with_on_top(true).with_opacity(0.8))
        .collect()
}

pub(super) fn ring(centre: Vec3, normal: Vec3, radius: f32) -> Vec<Line> {
    let (across, up) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
    let point = |step: u8| {
        let (sine, cosine) = (f32::from(step) * TAU / 40.0).sin_cos();
        centre + (across * cosine + up * sine) * radius
    };
    path((0..=40).map(point))
}

impl Machine for WeaponTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        if event == Event::Click {
            actions.extend(damage(input).map(|(_, damage)| Action::Fire(ScenarioAction::new(0.0, damage))));
        }
    }

    fn lines(&self, input: &Input) -> Vec<Line> {
        let Some((aim, damage)) = damage(input) else { return Vec::new() };
        let mark = |radius| ring(aim.at, aim.normal, radius);
        match damage {
            Damage::Shot(shot) => {
                let seconds = shot.from.distance(aim.at) / shot.speed.max(0.01);
                let arc = (0..=16_u8).map(|step| shot.position_after(seconds * f32::from(step) / 16.0, GRAVITY));
                [mark(shot.radius), path(arc)].concat()
            }
            Damage::Blast(blast) => [mark(blast.radius), mark(blast.radius * blast.core)].concat(),
            Damage::Sweep(sweep) => {
                let [low, high] = sweep.ends;
                let outline = path([low, high, high + sweep.by, low + sweep.by, low].into_iter());
                [outline, ring(low, Vec3::Y, sweep.radius), ring(high, Vec3::Y, sweep.radius)].concat()
            }
            _ => mark(0.05),
        }
    }
}
