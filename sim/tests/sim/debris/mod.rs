//! What becomes of debris: pools, lifecycle, proxies, rubble, levels of detail and cascades.

mod allocations;
mod bursts;
mod cascades;
mod cosmetic;
mod district;
mod lifecycle;
mod lod;
mod overrides;
mod pools;
mod proxies;
mod rubble;
mod sleepers;

use crate::scenes::*;
use topple_sim::design::{Building, LifecycleChange, Part, Placement, Preset, Rule};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;
use topple_sim::rapier3d::prelude::*;
use topple_sim::{Damage, DebrisState, Event, PieceState, Trigger};

const CUBE: f32 = 0.6;

fn cube_at(corner: Vec3) -> Part {
    whole(corner.into(), (corner + CUBE).into())
}

/// Twelve loose cubes, four along x and three along z, 2 cm apart and `height` above the ground.
fn loose_cubes(height: f32) -> Building {
    building((0..12_u8).map(|cube| cube_at(at(f32::from(cube % 4) * 0.62, height, f32::from(cube / 4) * 0.62))))
}

fn lifecycle(text: &str) -> LifecycleChange {
    from_ron::<topple_sim::design::Project>(&format!("(lifecycle: ({text}))")).expect("a good lifecycle").lifecycle
}

fn yard_with(design: &Building, lifecycle_text: &str) -> Yard {
    Yard::with(&baked(design), 0, |project| project.lifecycle = lifecycle(lifecycle_text))
}

fn placed_at(x: f32) -> Placement {
    let mut placement = Placement::new("building");
    placement.at.x = x;
    placement
}

/// What rapier holds: bodies that are awake, asleep, fixed and disabled, and colliders with no body.
fn census(yard: &Yard) -> [usize; 5] {
    let count = |is: fn(&RigidBody) -> bool| yard.world.bodies.iter().filter(|(_, body)| is(body)).count();
    [
        count(|body| body.is_enabled() && body.is_dynamic() && !body.is_sleeping()),
        count(|body| body.is_enabled() && body.is_dynamic() && body.is_sleeping()),
        count(|body| body.is_enabled() && body.is_fixed()),
        count(|body| !body.is_enabled()),
        yard.world.colliders.iter().filter(|(_, collider)| collider.parent().is_none()).count(),
    ]
}

/// The reasons for which islands entered a state, in order.
fn triggers(yard: &Yard, wanted: DebrisState) -> Vec<Trigger> {
    let trigger = |event: &Event| match *event {
        Event::Debris { state, trigger, .. } if state == wanted => Some(trigger),
        _ => None,
    };
    yard.events.iter().filter_map(trigger).collect()
}

/// The volumes that stand, that lie or move, and that are dust, from the pieces themselves.
fn volumes(yard: &Yard) -> [f64; 3] {
    let mut volumes = [0.0; 3];
    for piece in yard.destruction().buildings().flat_map(|building| building.pieces()) {
        let kind = match piece.state {
            PieceState::Standing => 0,
            PieceState::Moving | PieceState::Resting => 1,
            PieceState::Dust => 2,
            _ => continue,
        };
        volumes[kind] += f64::from(piece.solid.volume());
    }
    volumes
}

/// The resting pieces that no chain of touching boxes joins to the ground or to something that stands.
fn hovering(yard: &Yard, gap: f32) -> usize {
    let damaged = yard.destruction().buildings().filter(|building| !building.is_intact());
    let solid = damaged.flat_map(|building| building.pieces()).filter(|piece| piece.is_solid());
    let (mut grounded, mut rest): (Vec<_>, Vec<_>) = solid
        .map(|piece| (piece.solid.bounds_at(&piece.pose).loosened(gap / 2.0), piece.state))
        .partition(|(bounds, state): &(Aabb, _)| *state == PieceState::Standing || bounds.mins.y < gap);
    let intact = yard.destruction().buildings().filter(|building| building.is_intact());
    grounded.extend(intact.map(|building| (building.bounds(), PieceState::Standing)));
    while let Some((bounds, _)) = grounded.pop() {
        grounded.extend(rest.extract_if(.., |(other, _)| other.intersects(&bounds)));
    }
    rest.iter().filter(|(_, state)| *state == PieceState::Resting).count()
}

/// A [`frame`] whose storeys fail once a third of their columns are cut.
fn tower(storeys: u8) -> Building {
    let mut design = frame(storeys, |_| "concrete");
    design.support = vec![Rule::Margin { margin: 1.32 }];
    design
}

/// Takes three columns out of a [`tower`]'s storey, from 0.
fn fail_storey(tower_x: f32, storey: u8) -> Damage {
    let floor = f32::from(storey) * 4.0;
    Damage::Remove(region([tower_x, floor + 1.0, 0.0], [tower_x + 9.0, floor + 2.0, 1.0]))
}
