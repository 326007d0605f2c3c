//! Why a piece fell, what holds one up, what would fall, and what would make it stand.

use super::*;
use topple_sim::design::{Placement, Property};
use topple_sim::{Cause, ChunkId, Overload, PieceState, Reason, Striker};

fn why(yard: &Yard, point: Vec3) -> Vec<Cause> {
    let chain = yard.building().why(yard.chunk_at(point).id);
    assert!(chain.is_sorted_by_key(|cause| cause.step), "{chain:#?}");
    chain
}

fn reasons(chain: &[Cause]) -> Vec<Reason> {
    chain.iter().map(|cause| cause.reason).collect()
}

#[test]
fn a_roof_fell_for_a_shot_then_a_rule_then_want_of_a_path() {
    let legs = [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0], [4.0, 4.0]];
    let mut design = building(legs.map(|[x, z]| gridded("brick", [x, 0.0, z], [x + 0.3, 3.0, z + 0.3], 0.3)));
    design.parts.push(cubes("concrete", [0.0, 3.0, 0.0], [4.3, 3.3, 4.3]));
    let mut yard = Yard::new(&ruled(Rule::Margin { margin: 1.2 }, design));
    let roof = at(2.0, 3.15, 2.0);
    assert_eq!(why(&yard, roof), []);
    let mut shot = topple_sim::Shot::new(at(3.6, 1.5, 4.7), at(4.15, 1.5, 4.15));
    shot.speed = 30.0;
    let chain = why(yard.damage(shot).run(0.7), roof);
    let [
        Reason::Hit { by: Striker::Shot { mass, .. }, .. },
        Reason::Margin { area, .. },
        Reason::NoPath { chunks, .. },
    ] = reasons(&chain)[..]
    else {
        panic!("{chain:#?}")
    };
    assert_near(area.share(), 0.75, 1e-3);
    assert_near(area.fails_under.unwrap(), 1.0 / 1.2, 1e-6);
    assert!(mass == 250.0 && chunks >= 16 && !chain[0].bonds.is_empty(), "{chain:#?}");
}

#[test]
fn an_overload_names_its_bond_its_numbers_and_the_cut_that_led_to_it() {
    let design = anchored(cantilever(6.5), region([6.0, 0.0, -1.0], [7.0, 9.0, 1.0]));
    let mut yard = Yard::new(&design);
    let chain = why(yard.damage(remove_at(at(5.75, 3.25, 0.25))).run(0.2), at(3.0, 3.25, 0.25));
    let [
        Reason::Hit { by: Striker::Remove, .. },
        Reason::Overload { bond, kind, stress, limit, .. },
        Reason::NoPath { chunks: 11, .. },
    ] = reasons(&chain)[..]
    else {
        panic!("{chain:#?}")
    };
    assert_eq!((kind, limit, &chain[1].bonds[..]), (Overload::Tension, 3e6, &[bond][..]));
    assert_near(stress / root_tension(5.5), 1.0, 0.03);
}

#[test]
fn a_rule_is_put_down_to_the_blow_that_tripped_it_and_not_to_another_in_the_same_step() {
    for rule in [Rule::Margin { margin: 1.1 }, Rule::Counter { threshold: 0.99 }, Rule::Upward] {
        let mut design = ruled(rule, frame(2, |_| "brick"));
        design.parts.push(whole([4.0, 8.0, 4.0], [5.0, 8.2, 5.0]));
        let mut yard = Yard::new(&design);
        yard.damage(cut_column(0)).damage(remove_at(at(4.5, 8.1, 4.5))).run(0.7);
        let chain = why(&yard, at(0.5, 3.5, 0.5));
        assert!(matches!(chain[0].reason, Reason::Hit { at, .. } if at.y < 3.0), "{:?}", reasons(&chain));
    }
}

#[test]
fn the_chain_runs_through_debris_into_a_neighbour() {
    let pane = gridded("plaster", [-6.5, 2.0, -0.5], [-4.5, 2.1, 1.5], 0.5);
    let design = building([pane, whole([0.0, 9.0, 0.0], [1.0, 10.0, 1.0]), whole([0.0, 10.0, 0.0], [1.0, 11.0, 1.0])]);
    let design = anchored(
        anchored(design, region([0.0, 10.0, 0.0], [1.0, 11.0, 1.0])),
        region([-7.0, 0.0, -1.0], [-6.0, 3.0, 2.0]),
    );
    // The second one's pane is under the first one's weight.
    let mut yard = Yard::with(&baked(&design), 0, |project| {
        let mut neighbour = Placement::new("building");
        neighbour.at = at(6.0, 0.0, 0.0);
        project.placed.push(neighbour);
    });
    yard.damage(remove_at(at(0.5, 10.5, 0.5))).run(1.4);
    let neighbour = yard.destruction().building(yard.runner.placed()[1]).unwrap();
    let fallen: Vec<_> = neighbour.pieces().filter(|piece| piece.state != PieceState::Standing).collect();
    assert!(!fallen.is_empty());
    for chain in fallen.iter().map(|piece| neighbour.why(piece.id)) {
        let [
            Reason::Hit { by: Striker::Remove, .. },
            Reason::NoPath { chunks: 1, .. },
            Reason::Hit { by: Striker::Debris { building, .. }, .. },
            ..,
        ] = reasons(&chain)[..]
        else {
            panic!("{chain:#?}")
        };
        assert_eq!([building, chain[0].building, chain[2].building], [yard.id(), yard.id(), neighbour.id()]);
    }
}

#[test]
fn a_load_path_takes_the_nearest_column_that_is_left() {
    let mut yard = Yard::new(&frame(1, |_| "concrete"));
    let path = |yard: &Yard| -> Vec<Vec3> {
        let path = yard.building().structure().load_path(yard.chunk_at(at(1.5, 3.5, 0.5)).chunk);
        path.iter().map(|&chunk| yard.building().archetype().chunks()[chunk].solid.centre().floor()).collect()
    };
    let down = |x: f32| [3.0, 2.0, 1.0, 0.0].map(|y| at(x, y, 0.0));
    assert_eq!(path(&yard), [&[at(1.0, 3.0, 0.0)][..], &down(0.0)].concat());
    assert_eq!(
        path(yard.damage(cut_column(0)).step()),
        [&[1.0, 2.0, 3.0].map(|x| at(x, 3.0, 0.0))[..], &down(4.0)].concat()
    );
    assert_eq!(path(yard.damage(remove_at(at(1.5, 3.5, 0.5))).step()), []);
}

/// What is foreseen of losing the chunks at these points, which must be what the run then does, debris aside.
#[track_caller]
fn foreseen(yard: &mut Yard, points: &[Vec3], seconds: f32) -> usize {
    let lost: Vec<ChunkId> = points.iter().map(|&point| yard.chunk_at(point).chunk).collect();
    let before = yard.building().structure();
    let foreseen = before.what_falls(&lost);
    points.iter().for_each(|&point| _ = yard.damage(remove_at(point)));
    let after = yard.run(seconds).building().structure();
    let is_struck = |chunk: ChunkId| {
        let last = yard.building().why(chunk.into()).pop().map(|cause| cause.reason);
        matches!(last, Some(Reason::Hit { by: Striker::Debris { .. }, .. })) && !foreseen.contains(&chunk)
    };
    let fell =
        |&chunk: &ChunkId| before.stands(chunk) && !after.stands(chunk) && !lost.contains(&chunk) && !is_struck(chunk);
    assert_eq!(foreseen, before.archetype().chunks().ids().filter(fell).collect::<Vec<_>>());
    foreseen.len()
}

#[test]
fn what_is_foreseen_to_fall_is_what_falls_under_each_rule() {
    let cuts = [0.5, 4.5, 8.5].map(|x| at(x, 1.5, 0.5));
    let all = 2 * (27 + 81) - 9 - 3;
    for (rule, one, three) in [
        (Rule::Upward, 6, 18),
        (Rule::Margin { margin: 1.32 }, 0, all),
        (Rule::Counter { threshold: 0.9 }, 0, all),
        (Rule::Stress, 0, 0),
    ] {
        let design = ruled(rule, frame(2, |_| "concrete"));
        let counts = [1, 3].map(|count| foreseen(&mut Yard::new(&design), &cuts[..count], 0.7));
        assert_eq!(counts, [one, three], "{rule:?}");
    }
    let beam = anchored(cantilever(6.5), region([6.0, 0.0, -1.0], [7.0, 9.0, 1.0]));
    assert_eq!([3.25, 5.75].map(|x| foreseen(&mut Yard::new(&beam), &[at(x, 3.25, 0.25)], 0.3)), [0, 11]);
}

#[test]
fn what_is_foreseen_takes_earlier_damage_into_account() {
    let mut yard = Yard::new(&ruled(Rule::Margin { margin: 1.32 }, frame(1, |_| "brick")));
    assert_eq!([0.5, 4.5, 8.5].map(|x| foreseen(&mut yard, &[at(x, 1.5, 0.5)], 0.7)), [0, 0, 27 + 81 - 12]);
}

#[test]
fn strengthening_reaches_the_safety_factor_and_the_building_then_stands() {
    let mut mixed = cantilever(6.0);
    mixed.parts.push(gridded("brick", [6.0, 3.0, 0.0], [9.0, 3.5, 0.5], 0.5));
    let mut balcony = ruled(Rule::Stress, wall("brick"));
    balcony.parts.push(block("concrete", [-1.0, 3.9, 0.15], [1.0, 4.2, 3.0]));
    for (design, factor) in [(cantilever(8.0), 1.5), (cantilever(8.0), 10.0), (mixed, 2.0), (balcony, 1.5)] {
        let archetype = baked(&design);
        let (weak, mut tuning) = (structure(&archetype), archetype.tuning().clone());
        assert!(!weak.overloads().is_empty());
        for topple_sim::Strengthening { material, property, pascals, .. } in weak.strengthening(factor) {
            tuning.materials.get_mut(&material).unwrap()[property] = pascals;
        }
        let strong = Structure::new(archetype.clone(), &tuning).unwrap();
        let worst = strong.settled_stress().iter().map(|bond| bond.utilisation.ratio).fold(0.0, f32::max);
        assert!((0.9..=1.0).contains(&(worst * factor)), "{worst} for a factor of {factor}");
        assert_eq!((strong.overloads().len(), strong.strengthening(factor)), (0, vec![]));
        let mut yard = Yard::seeded(&archetype, 0);
        let id = yard.id();
        yard.runner.destruction_mut().set_tuning(&mut yard.world, id, &tuning).unwrap();
        assert_eq!(damaged_bonds(yard.run(2.0)), 0);
    }
}

#[test]
fn strengthening_raises_only_what_falls_short() {
    let raised = structure(&baked(&cantilever(6.0))).strengthening(1.5);
    let raised: Vec<_> = raised.iter().map(|each| (each.material.as_str(), each.property, each.pascals)).collect();
    assert_eq!(raised, [("concrete", Property::Tension, 7.7e6)]);
}
