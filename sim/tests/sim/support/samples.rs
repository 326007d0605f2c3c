//! The samples stand when left alone, and fall as they are meant to.

use super::*;
use topple_sim::design::Project;
use topple_sim::{PieceState, Shot};

const MARGIN: Rule = Rule::Margin { margin: Rule::DEFAULT_MARGIN };
const COUNTER: Rule = Rule::Counter { threshold: Rule::DEFAULT_THRESHOLD };

fn sample(name: &str, rules: &[Rule]) -> Yard {
    let read = |file: &str| {
        std::fs::read_to_string(format!("{}/../projects/{name}/{file}.ron", env!("CARGO_MANIFEST_DIR"))).expect(file)
    };
    let mut design: Building = from_ron(&read(&format!("buildings/{name}"))).expect("a good building");
    design.support = rules.to_vec();
    let budgets = from_ron::<Project>(&read("project")).expect("a good project").budgets;
    Yard::with(&baked_in(&design, &read("materials")), 0, |project| project.budgets = budgets)
}

/// The share of the chunks of the parts with this in their name that still stand.
fn standing_of(yard: &Yard, name: &str) -> f32 {
    let archetype = yard.building().archetype();
    let chunks = yard.building().pieces().take(archetype.chunks().len());
    let named =
        chunks.filter(|piece| archetype.parts()[archetype.chunks()[piece.chunk].part].name.as_str().contains(name));
    let stand: Vec<bool> = named.map(|piece| piece.state == PieceState::Standing).collect();
    stand.iter().filter(|&&stands| stands).count() as f32 / stand.len() as f32
}

/// Untouched for 120 s, and for 120 s more once the loss of its highest chunk has woken every rule.
fn assert_stands(name: &str, rules: &[Rule]) {
    let mut yard = sample(name, rules);
    assert_eq!((damaged_bonds(yard.run(120.0)), yard.fixed()), (0, 1.0));
    let top = yard.chunk_at(at(0.0, 1000.0, 0.0));
    let (top, centre) = (top.chunk, top.centre());
    let its_own = yard.building().archetype().bonds().iter().filter(|bond| bond.chunks.contains(&top)).count();
    assert_eq!(damaged_bonds(yard.damage(remove_at(centre)).run(120.0)), its_own);
    assert_eq!(yard.pieces(PieceState::Standing).count() + 1, yard.building().piece_count());
}

// Rules only ever add reasons to fall, so what stands under several at once stands under each.

#[test]
fn the_office_stands_under_stress_counter_and_margin() {
    assert_stands("office", &[Rule::Stress, COUNTER, MARGIN]);
}

#[test]
fn the_bridge_stands_under_margin_and_stress() {
    assert_stands("bridge", &[MARGIN, Rule::Stress]);
}

#[test]
fn the_house_stands_under_margin_counter_and_upward() {
    assert_stands("house", &[MARGIN, COUNTER, Rule::Upward]);
}

/// Cuts the office's ground storey from one side to 3 m past its middle.
#[track_caller]
fn assert_topples(toward: Vec3) {
    let mut yard = sample("office", &[Rule::Stress]);
    let archetype = yard.building().archetype();
    assert!(archetype.chunks().len() >= 2000 && archetype.storeys().len() == 12);
    let top = yard.chunk_at(at(0.0, 42.0, 0.0));
    let (top, start) = (top.id, top.centre());
    let moved = |yard: &Yard| yard.building().piece(top).expect("a chunk").centre() - start;
    let [min, max] = [at(-8.0, 0.0, -8.0), at(8.0, 3.1, 8.0)].map(|corner| corner + toward * 5.0);
    yard.damage(Damage::Remove(Region::Box { min, max }));
    // By then its centre of mass is past the edge of its plan.
    let fell = seconds_until(&mut yard, 8.0, |yard| moved(yard).dot(toward) > 17.0);
    assert!(fell.is_some() && moved(&yard).cross(toward).y.abs() < 5.0, "its top moved by {}", moved(&yard));
}

#[test]
fn the_office_topples_toward_a_cut_past_its_centre_of_mass_on_any_side() {
    [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().for_each(assert_topples);
}

#[test]
fn the_house_falls_in_about_three_cannonballs() {
    let aims = [
        ([-1.1, 1.6, 10.0], [-1.1, 1.6, 0.0]),
        ([12.0, 1.6, 1.4], [0.0, 1.6, 1.4]),
        ([-12.0, 1.6, -1.6], [0.0, 1.6, -1.6]),
        ([3.4, 1.6, 10.0], [3.4, 1.6, 0.0]),
    ];
    let mut yard = sample("house", &[MARGIN]);
    let fells = |(from, toward): ([f32; 3], [f32; 3])| {
        !failed_storeys(yard.damage(Shot::new(from.into(), toward.into())).run(0.8)).is_empty()
    };
    let balls = aims.into_iter().position(fells).map(|index| index + 1);
    assert!(matches!(balls, Some(2..=4)), "{balls:?}");
    assert!(yard.run(0.5).fixed() < 0.25, "{}", yard.fixed());
}

#[test]
fn the_house_never_stands_on_its_back_wall_alone() {
    for (low, high) in [(1.0, 1.4), (3.2, 3.6)] {
        let mut yard = sample("house", &[MARGIN]);
        yard.damage(Damage::Remove(region([-5.0, low, -2.8], [5.0, high, 5.0]))).run(1.0);
        assert_eq!(standing_of(&yard, "roof"), 0.0, "cut at {low} m");
    }
}

#[test]
fn a_pier_goes_in_one_or_two_cannonballs_and_drops_only_its_own_arches() {
    for (x, own, other, rules) in
        [(4.7, "east", "west", &[MARGIN][..]), (-4.7, "west", "east", &[MARGIN, Rule::Stress])]
    {
        let mut yard = sample("bridge", rules);
        let fells = |aside: f32| {
            !failed_storeys(yard.damage(Shot::new(at(x + aside, 1.6, 9.0), at(x + aside, 1.6, 0.0))).run(0.8))
                .is_empty()
        };
        assert!([0.3, -0.3].into_iter().any(fells), "the {own} pier took two");
        let arches = [own, "middle", other].map(|arch| standing_of(yard.run(1.5), &format!("{arch} arch")));
        assert!(
            arches[0] < 0.1 && arches[1] < 0.1 && standing_of(&yard, &format!("{other} arch")) > 0.98,
            "{arches:?}"
        );
    }
}
