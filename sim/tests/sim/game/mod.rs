//! What a game does beyond spawning and stepping.

mod drawing;
mod hooks;
mod hosts;
#[cfg(feature = "watch")]
mod live;
mod misuse;
mod saves;
mod set_pieces;
mod settings;

use crate::forging::forged;
use crate::scenes::*;
use topple_sim::design::{Building, Rule};
use topple_sim::math::Vec3;
use topple_sim::{Blast, Blueprint, Damage, Event, Instigator, Name, Piece, PieceState, Scene};

const PLAYER: Instigator = Instigator(7);

/// A `roof` on an `east` and a `west` wall, both tagged `walls`, with a `pane` between them.
fn hut() -> Building {
    let mut design = building([
        block("concrete", [-2.0, 0.0, -1.5], [-1.7, 2.5, 1.5]),
        block("brick", [1.7, 0.0, -1.5], [2.0, 2.5, 1.5]),
        block("concrete", [-2.0, 2.5, -1.5], [2.0, 2.75, 1.5]),
        block("glass", [-1.0, 0.0, 1.0], [1.0, 2.0, 1.02]),
    ]);
    design.parts.iter_mut().zip(["west", "east", "roof", "pane"]).for_each(|(part, name)| part.name = name.into());
    design.parts[..2].iter_mut().for_each(|part| part.tags.push("walls".into()));
    design.support = vec![Rule::Margin { margin: 1.32 }];
    design
}

fn hut_scene() -> Scene {
    Scene::of("hut", Blueprint::new(baked(&hut())))
}

fn charge(x: f32, z: f32) -> Blast {
    let mut blast = Blast::new(at(x, 1.2, z));
    (blast.radius, blast.push) = (1.4, 4.0);
    blast
}

/// The share of the parts with this name or tag that has not come loose.
fn fixed_of(yard: &Yard, part: &str) -> f64 {
    let archetype = yard.building().archetype();
    let is_meant = |own| archetype.parts()[own].is_called(&part.into());
    let fixed = yard.pieces(PieceState::Standing).filter(|piece| is_meant(piece.part)).map(|piece| piece.solid);
    let all = archetype.chunks().iter().filter(|chunk| is_meant(chunk.part)).map(|chunk| &chunk.solid);
    let add = |sum, solid: &topple_sim::geometry::Solid| sum + f64::from(solid.volume());
    fixed.fold(0.0, add) / all.fold(0.0, add)
}

/// Each piece's state, and its centre in its building's space if it is there. All that has fallen counts as one state.
fn layout(yard: &Yard) -> Vec<(PieceState, Vec3)> {
    let building = yard.building();
    let one = |piece: Piece| {
        let state = if piece.state == PieceState::Moving { PieceState::Resting } else { piece.state };
        (state, if piece.is_solid() { building.pose().inverse_transform_point(piece.centre()) } else { Vec3::ZERO })
    };
    building.pieces().map(one).collect()
}

#[track_caller]
fn assert_alike(found: &[(PieceState, Vec3)], expected: &[(PieceState, Vec3)], metres: f32) {
    assert_eq!(found.len(), expected.len());
    for (piece, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            found.0 == expected.0 && found.1.distance(expected.1) <= metres,
            "{piece}: {found:?}, not {expected:?}"
        );
    }
}

/// No cut, flipped bit or later version of a file is taken for it.
#[track_caller]
fn assert_only_the_whole_is_read(bytes: &[u8], read: impl Fn(&[u8]) -> Option<topple_sim::FormatError>) {
    assert_eq!(read(bytes), None);
    for index in (0..40).chain((40..bytes.len()).step_by(bytes.len() / 200 + 1)) {
        let mut altered = bytes.to_vec();
        altered[index] ^= 0x40;
        assert!(read(&bytes[..index]).is_some() && read(&altered).is_some(), "at {index}");
    }
    let newer = [&bytes[..8], &[3], &bytes[9..]].concat();
    assert!(matches!(read(&newer), Some(topple_sim::FormatError::Newer { found: 3, newest: 2 })));
}
