//! The budgeted search for anchors, against a plain flood fill.

use super::*;
use std::collections::BTreeSet;
use topple_sim::{BuildingView, ChunkId, Id, PieceState};

/// Every set of chunks that sound bonds join, of those that are still whole.
fn flood_fill(building: &BuildingView) -> Vec<BTreeSet<usize>> {
    let archetype = building.archetype();
    let mut neighbours = vec![Vec::new(); archetype.chunks().len()];
    for (_, bond) in archetype.bonds().entries().filter(|&(id, _)| building.bond_health(id) > 0.0) {
        let [a, b] = bond.chunks.map(ChunkId::index);
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let whole = building.pieces().take(neighbours.len()).filter(|piece| piece.is_solid());
    let mut left: BTreeSet<usize> = whole.map(|piece| piece.id.index()).collect();
    let mut sets = Vec::new();
    while let Some(seed) = left.pop_first() {
        let (mut set, mut open) = (BTreeSet::new(), vec![seed]);
        while let Some(chunk) = open.pop() {
            set.insert(chunk);
            open.extend(neighbours[chunk].iter().filter(|other| left.remove(other)));
        }
        sets.push(set);
    }
    sets
}

#[test]
fn incremental_islands_equal_a_flood_fill_under_random_damage() {
    let archetype = baked(&frame(6, |_| "concrete"));
    for seed in 1..=4_u64 {
        let mut random = seed;
        let mut below = |count: usize| {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (random >> 33) as usize % count
        };
        let mut yard = Yard::with(&archetype, seed, |project| project.budgets.large = 600);
        let mut most_islands = 0;
        for _ in 0..60 {
            for _ in 0..3 {
                let chunk = ChunkId::from_index(below(archetype.chunks().len()));
                let (at, radius) = (archetype.chunks()[chunk].solid.centre(), 0.5 + below(3) as f32 * 0.55);
                yard.damage(Damage::Remove(Region::Sphere { at, radius }));
            }
            let building = yard.step().building();
            let pieces: Vec<_> = building.pieces().collect();
            let (held, loose): (Vec<_>, Vec<_>) =
                flood_fill(&building).into_iter().partition(|set| set.iter().any(|&chunk| pieces[chunk].anchored));
            let standing = pieces.iter().filter(|piece| piece.state == PieceState::Standing);
            let standing: BTreeSet<usize> = standing.map(|piece| piece.id.index()).collect();
            assert_eq!(standing, held.into_iter().flatten().collect(), "with seed {seed}");
            let islands = building.islands().filter(|island| island.pieces[0].index() < archetype.chunks().len());
            let islands: BTreeSet<BTreeSet<usize>> =
                islands.map(|island| island.pieces.iter().map(|piece| piece.index()).collect()).collect();
            assert_eq!(islands, loose.into_iter().collect(), "with seed {seed}");
            most_islands = most_islands.max(islands.len());
        }
        assert!(most_islands >= 5, "seed {seed} made only {most_islands} islands");
    }
}

#[test]
fn a_hundred_thousand_chunks_cut_from_their_anchors_fall_after_a_search_of_several_steps() {
    let post = cubes("concrete", [0.0; 3], [1.0, 3.0, 1.0]);
    let mut yard = Yard::new(&building([post, cubes("concrete", [0.0, 3.0, 0.0], [100.0, 13.0, 100.0])]));
    assert_eq!(yard.building().archetype().chunks().len(), 100_003);
    yard.damage(Damage::Remove(region([0.0, 1.0, 0.0], [1.0, 3.0, 1.0])));
    let searched = seconds_until(&mut yard, 0.5, |yard| yard.fixed() < 0.001);
    assert!(searched.is_some_and(|seconds| seconds > 2.5 / 60.0), "{searched:?}");
    assert!(yard.run(0.2).chunk_at(at(50.5, 12.5, 50.5)).centre().y < 12.35);
}
