//! What a designer waits for, by the editor's own code.

use super::kit::sample::{Failure, Sample, Step, timed};
use super::scenes;
use crate::project::document::{BakeCache, Document};
use crate::run::{Player, Script};
use topple_sim::design::Scenario;
use topple_sim::{STEP_SECS, Scene};

pub const REPLAY_SECS: f32 = 12.0;
/// Every this many steps is a place to scrub to. It is prime, so that they fall anywhere between keyframes.
const SCRUB_STRIDE: usize = 29;

pub fn bake(document: &Document) -> Result<Sample, Failure> {
    Sample::of_job(|| document.bake(&mut BakeCache::default()))
}

/// Times a second bake, after the last part has been given another seed.
pub fn bake_again(document: &Document) -> Result<Sample, Failure> {
    let (mut document, mut cache) = (document.clone(), BakeCache::default());
    document.bake(&mut cache)?;
    for part in document.buildings.values_mut().filter_map(|file| file.edit().parts.last_mut()) {
        part.seed += 1;
    }
    Sample::of_job(|| document.bake(&mut cache))
}

fn played(scene: Scene, scenario: Scenario, seconds: f32) -> Result<Player, Failure> {
    let mut player = Player::new(Script { scene: scene.into(), scenario: scenario.into(), ..Script::default() })?;
    go_to(&mut player, (seconds / STEP_SECS).round() as u64)?;
    Ok(player)
}

fn go_to(player: &mut Player, step: u64) -> Result<(), Failure> {
    while player.simulation.steps() != step {
        player.approach(step)?;
    }
    Ok(())
}

/// Times the wait from a change to a material of the house to the end of its three shots.
pub fn replay(house: &Document) -> Result<Sample, Failure> {
    let (mut house, mut cache) = (house.clone(), BakeCache::default());
    house.bake(&mut cache)?;
    house.materials.edit().materials.entry("brick".into()).or_default().friction = Some(0.75);
    Sample::of_job(|| {
        let scene = house.bake(&mut cache)?.scene;
        let scenario = scenes::scenario(&scene, "three-shots")?;
        played(scene, scenario, REPLAY_SECS)
    })
}

/// Times jumps through the office's collapse, until there is a picture of the step or until its whole state is there.
/// They go backward, so that each starts from a keyframe.
pub fn scrub(office: &Scene, is_whole: bool) -> Result<Sample, Failure> {
    let scenario = scenes::scenario(office, "topple")?;
    let seconds = scenario.seconds;
    let mut player = played(office.clone(), scenario, seconds)?;
    let jump = |step| {
        let (arrived, time) = timed(|| match player.preview(step) {
            Some(picture) if !is_whole => Ok(Some(picture)),
            _ => go_to(&mut player, step).map(|()| None),
        });
        arrived.map(|_| Step::of(time))
    };
    let stride = SCRUB_STRIDE * if is_whole { 3 } else { 1 };
    let steps = (0..(seconds / STEP_SECS) as u64).rev().step_by(stride).map(jump);
    Ok(Sample::of_steps(steps.collect::<Result<Vec<_>, _>>()?))
}
