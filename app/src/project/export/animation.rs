//! A set piece as a glTF animation, with a node for each piece.

use super::glb::{self, Node, Track};
use super::looks::Looks;
use super::nodes;
use std::sync::Arc;
use topple_sim::design::Invalid;
use topple_sim::math::{Pose, Quat};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Blueprint, Destruction, Id, Name, Piece, STEP_SECS, SetPiece, Settings, Spawn};

const STEPS_PER_KEY: u64 = 2;

pub fn to_glb(name: &Name, blueprint: &Blueprint, set_piece: &Arc<SetPiece>) -> Result<Vec<u8>, Invalid> {
    let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::default())?);
    let mut spawn = Spawn::from(blueprint);
    spawn.scale = set_piece.scale();
    let id = destruction.spawn(&mut world, spawn)?;
    destruction.play(id, set_piece, None)?;

    let mut tracks: Vec<Track> = Vec::new();
    let last = (set_piece.seconds() / STEP_SECS).round() as u64;
    for step in 0..=last {
        let Some(building) = destruction.building(id) else { break };
        if step % STEPS_PER_KEY == 0 || step == last {
            tracks.resize_with(building.piece_count(), Track::default);
            let times =
                [step.saturating_sub(1) / STEPS_PER_KEY * STEPS_PER_KEY, step].map(|step| step as f32 * STEP_SECS);
            building.pieces().zip(&mut tracks).for_each(|(piece, track)| add_keys(track, &piece, times));
        }
        destruction.before_step(&mut world);
        world.step();
        destruction.after_step(&mut world);
    }

    let Some(building) = destruction.building(id) else { return Ok(Vec::new()) };
    let archetype = building.archetype();
    let looks = Looks::of(archetype);
    let node = |(piece, track): (Piece, Track)| {
        let (own, chunk) = (piece.id.index(), piece.chunk.index());
        let name = if own == chunk { format!("chunk_{own}") } else { format!("chunk_{chunk}_piece_{own}") };
        Node { track, ..nodes::of_solid(&looks, name, piece.solid, &archetype.chunks()[piece.chunk]) }
    };
    let seen = building.pieces().zip(tracks).filter(|(_, track)| !track.poses.is_empty());
    let root = Node { name: name.to_string(), children: seen.map(node).collect(), ..Node::default() };
    Ok(glb::encode(&[root], &looks.materials, &looks.images))
}

fn add_keys(track: &mut Track, piece: &Piece, [before, now]: [f32; 2]) {
    if track.is_shown.is_empty() {
        track.is_shown.push((0.0, now == 0.0 && piece.is_solid()));
    }
    if track.is_shown.last().is_some_and(|&(_, was_shown)| was_shown != piece.is_solid()) {
        track.is_shown.push((now, piece.is_solid()));
    }
    let last = track.poses.last().copied();
    // Neighbouring keys are on one side of the sphere, for players that do not check.
    let turn: Quat = piece.pose.rotation.normalize();
    let turn = if last.is_some_and(|(_, last)| last.rotation.dot(turn) < 0.0) { -turn } else { turn };
    let pose = Pose::from_parts(piece.centre(), turn);
    if piece.is_solid() && last.is_none_or(|(_, last)| last != pose) {
        track.poses.extend(last.filter(|&(time, _)| time < before).map(|(_, held)| (before, held)));
        track.poses.push((now, pose));
    }
}
