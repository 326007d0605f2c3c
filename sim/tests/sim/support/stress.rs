//! What the `Stress` rule breaks, and what it leaves alone.

use super::*;
use topple_sim::design::{Placement, Shape};
use topple_sim::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use topple_sim::{Overload, PieceState};

/// Where bonds have been overloaded, and how.
fn overloads(yard: &Yard) -> Vec<(Vec3, Overload)> {
    let place = |event: &Event| if let &Event::Overloaded { at, kind, .. } = event { Some((at, kind)) } else { None };
    yard.events.iter().filter_map(place).collect()
}

fn broken_bonds(yard: &Yard) -> Vec<Vec3> {
    let building = yard.building();
    let bonds = building.archetype().bonds().entries();
    bonds.filter(|&(id, _)| building.bond_health(id) <= 0.0).map(|(_, bond)| bond.centre).collect()
}

#[test]
fn a_dry_arch_stands_until_a_voussoir_is_removed() {
    let ring =
        Shape::Arch { min: at(-3.0, 0.0, 0.0), max: at(3.0, 3.0, 1.0), thickness: 0.45, voussoirs: 13, filled: false };
    let arch = ruled(Rule::Stress, building([Part::new("arch", ring, "stone").with_layout(Layout::Whole)]));
    let archetype = baked_with(&arch, r#""stone": (tension: 0.0)"#);
    let settled = structure(&archetype).settled_stress();
    assert!(settled.iter().any(|bond| bond.is_cracked) && settled.iter().all(|bond| bond.load.tension == 0.0));
    // Without its keystone, the halves may drop against each other and jam.
    for (lost, below) in [(at(0.0, 2.8, 0.5), 2.6), (at(-2.0, 2.0, 0.5), 2.2)] {
        let mut yard = Yard::seeded(&archetype, 0);
        assert_eq!((damaged_bonds(yard.run(3.0)), yard.fixed()), (0, 1.0));
        let voussoir = yard.chunk_at(lost).centre();
        yard.damage(remove_at(voussoir)).run(4.0);
        assert!(yard.pieces(PieceState::Standing).all(|piece| piece.anchored), "without {lost}");
        let solid = yard.building().pieces().filter(|piece| piece.is_solid());
        let highest = solid.map(|piece| piece.centre().y).fold(0.0, f32::max);
        assert!(highest < below, "without {lost}, it is {highest} m high");
    }
}

/// A 4 m cantilever whose own weight takes this share of its strength.
fn loaded_to(share: f32, design: &Building) -> Arc<Archetype> {
    baked_with(design, &format!(r#""concrete": (tension: {})"#, root_tension(4.0) / share))
}

#[test]
fn an_overloaded_cantilever_snaps_at_its_root_and_nowhere_else() {
    for share in [1.03, 3.0] {
        let mut yard = Yard::seeded(&loaded_to(share, &cantilever(4.0)), 0);
        yard.run(0.1);
        assert!(matches!(overloads(&yard)[..], [(at, Overload::Tension)] if at.x.abs() < 1e-3), "{:?}", yard.events);
        assert_eq!(yard.building().islands().map(|island| island.pieces.len()).collect::<Vec<_>>(), [8]);
    }
}

#[test]
fn a_cantilever_just_under_its_limit_never_wears() {
    let mut design = cantilever(4.0);
    // Taking this away wakes the building, so that the solver has its say.
    design.parts.push(whole([8.0, 0.0, 0.0], [9.0, 1.0, 1.0]));
    let mut yard = Yard::seeded(&loaded_to(0.98, &design), 0);
    yard.damage(remove_at(at(8.5, 0.5, 0.5))).run(120.0);
    assert_eq!((damaged_bonds(&yard), yard.pieces(PieceState::Standing).count()), (0, 9));
}

/// The mass at x = 3.75 that a cantilever at half its strength can just bear.
const LAST_STRAW: f32 = 2400.0 * 0.25 * 4.0 * 2.0 / 3.75;

#[test]
fn a_game_s_body_loads_a_floor_with_its_weight() {
    for (share, snaps) in [(0.8, false), (1.2, true)] {
        let mut yard = Yard::seeded(&loaded_to(0.5, &cantilever(4.0)), 0);
        let body = yard.world.bodies.insert(RigidBodyBuilder::dynamic().translation(at(3.75, 3.7, 0.25)));
        let collider = ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(LAST_STRAW * share);
        yard.world.colliders.insert_with_parent(collider, body, &mut yard.world.bodies);
        assert_eq!(overloads(yard.run(3.0)).len(), usize::from(snaps), "at {share} of what it bears");
    }
}

#[test]
fn resting_debris_loads_a_floor_until_long_after_it_is_rubble() {
    for (share, weakened, snaps) in [(0.7, 1.0, false), (1.3, 1.0, true), (0.7, 0.75, true)] {
        let mut design = cantilever(4.0);
        design.parts.push(block("steel", [3.55, 3.508, 0.05], [3.95, 3.908, 0.45]).with_layout(Layout::Whole));
        let changes = format!(
            r#""concrete": (tension: {}), "steel": (density: {})"#,
            root_tension(4.0) * 2.0,
            LAST_STRAW * share / 0.064
        );
        // The drop onto it is not the point, so it is strong until the debris has settled.
        let weak = baked_with(&design, &changes);
        let mut tuning = weak.tuning().clone();
        let mut yard = Yard::seeded(&baked_with(&design, &changes.replace("(tension: ", "(tension: 9")), 0);
        assert_eq!((overloads(yard.run(5.0)).len(), yard.pieces(PieceState::Resting).count()), (0, 1));
        tuning.materials.values_mut().for_each(|material| material.tension *= weakened);
        let id = yard.id();
        yard.runner.destruction_mut().set_tuning(&mut yard.world, id, &tuning).unwrap();
        assert_eq!(
            overloads(yard.run(1.0)).len(),
            usize::from(snaps),
            "{share} of the load, {weakened} of the strength"
        );
    }
}

#[test]
fn a_loose_slab_across_a_wall_snaps_over_the_wall() {
    for (half, snaps) in [(1.5, false), (4.0, true)] {
        let slab = gridded("concrete", [-half, 2.01, 0.0], [half, 2.31, 0.5], 0.5);
        let mut yard = Yard::new(&ruled(Rule::Stress, building([whole([-0.15, 0.0, -1.0], [0.15, 2.0, 1.5]), slab])));
        seconds_until(&mut yard, 2.0, |yard| damaged_bonds(yard) > 0);
        let broken = broken_bonds(&yard);
        assert!(broken.len() == usize::from(snaps) && broken.iter().all(|at| at.x.abs() < 0.01), "{broken:?}");
    }
}

#[test]
fn a_falling_chimney_snaps_in_the_air_and_only_under_stress() {
    for (support, snaps) in [(vec![Rule::Stress], true), (vec![], false)] {
        // It leans on one edge of its foot.
        let mut chimney = gridded("concrete", [0.0, -0.046, 0.0], [0.5, 11.954, 0.5], 0.5);
        chimney.shift(Vec3::NEG_Y * CLEARANCE);
        chimney.rotation_degrees.z = -10.0;
        let mut design = building([chimney]);
        (design.support, design.anchor_ground) = (support, false);
        let mut yard = Yard::new(&design);
        let top = |yard: &Yard| yard.chunk_at(at(0.5, 16.0, 0.5)).centre().y;
        assert!(seconds_until(&mut yard, 10.0, |yard| top(yard) < 3.0 || damaged_bonds(yard) > 0).is_some());
        let broken = broken_bonds(&yard);
        // The bending in a toppling rod peaks a third of the way up.
        assert!(
            broken.len() == usize::from(snaps) && broken.iter().all(|at| (3.0..6.0).contains(&at.y)),
            "{broken:?} with its top at {} m",
            top(&yard)
        );
    }
}

/// A concrete deck that spans two walls.
fn bridge() -> Building {
    let deck = gridded("concrete", [0.0, 3.0, 0.0], [8.0, 3.5, 4.0], 0.5);
    let walls = [0.0, 7.5].map(|x| gridded("reinforced concrete", [x, 0.0, 0.0], [x + 0.5, 3.0, 4.0], 0.5));
    ruled(Rule::Stress, building(walls.into_iter().chain([deck])))
}

#[test]
fn a_solver_that_waits_long_for_its_turn_goes_on_where_it_was() {
    let mut yard = Yard::with(&baked_with(&bridge(), r#""concrete": (tension: 4e6)"#), 0, |project| {
        project.budgets.stress_work = 4000;
        project.placed.extend((1..80_u8).map(|row| {
            let mut placement = Placement::new("building");
            placement.at.z = f32::from(row) * 6.0;
            placement
        }));
    });
    yard.damage(Damage::Remove(region([7.0, 0.0, -1.0], [9.0, 3.0, 500.0])));
    let when = seconds_until(&mut yard, 30.0, |yard| !overloads(yard).is_empty());
    assert!(when.is_some_and(|seconds| seconds > 1.0), "{when:?}");
}

#[test]
fn the_solver_s_budget_changes_when_a_bond_breaks_and_not_whether() {
    for (tension, falls) in [(4e6, true), (12e6, false)] {
        let archetype = baked_with(&bridge(), &format!(r#""concrete": (tension: {tension})"#));
        let [quick, slow] = [1_000_000, 1000].map(|work| {
            let mut yard = Yard::with(&archetype, 0, |project| project.budgets.stress_work = work);
            yard.damage(Damage::Remove(region([7.0, 0.0, -1.0], [9.0, 3.0, 5.0])));
            let when = seconds_until(&mut yard, 20.0, |yard| !overloads(yard).is_empty());
            (when, overloads(&yard))
        });
        assert_eq!((quick.0.is_some(), slow.0.is_some(), quick.0 < slow.0), (falls, falls, falls));
        assert_eq!(quick.1, slow.1);
    }
}

#[test]
fn a_neighbouring_building_holds_nothing_up() {
    // The neighbour's beam runs just under the first one's, with its anchor under the tip.
    let mut yard = Yard::with(&loaded_to(1.1, &cantilever(4.0)), 0, |project| {
        let mut neighbour = Placement::new("building");
        neighbour.at = at(4.0, -0.5, 0.0);
        project.placed.push(neighbour);
    });
    assert_eq!(yard.run(0.1).pieces(PieceState::Standing).count(), 1);
}
