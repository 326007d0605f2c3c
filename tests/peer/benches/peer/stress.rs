//! How long each solver takes until every bond is within 2% of the peak stress of its own final answer.

use crate::kit::sample::{Failure, Sample};
use crate::model::{GRAVITY, describe};
use blast_stress_solver::{BondDesc, BondFracture, ExtStressSolver, FractureCommand, NodeDesc, SolverSettings};
use std::sync::Arc;
use topple_sim::{Archetype, BondStress, ChunkId, Id, Structure};

const TOLERANCE: f32 = 0.02;
/// Far more than it needs to stop changing.
const FINAL_ITERATIONS: u32 = 20_000;

/// The largest difference, as a share of the peak.
fn error(found: &[f32], last: &[f32]) -> f32 {
    let most = |values: &mut dyn Iterator<Item = f32>| values.fold(0.0, f32::max);
    most(&mut found.iter().zip(last).map(|(a, b)| (a - b).abs())) / most(&mut last.iter().copied())
}

/// Of the answer that is timed, against that of a tolerance 5,000 times tighter.
pub fn own_error(archetype: &Arc<Archetype>, cut: &[ChunkId]) -> Result<f32, Failure> {
    let mut structure = Structure::new(archetype.clone(), archetype.tuning())?;
    structure.settled_stress();
    structure.remove(cut);
    let stresses = |bond: &BondStress| [bond.load.compression, bond.load.tension, bond.load.shear];
    let [found, last] = [structure.settled_stress(), structure.elastic_stress()]
        .map(|bonds| bonds.iter().flat_map(stresses).collect::<Vec<_>>());
    let error = error(&found, &last);
    if error <= TOLERANCE { Ok(error) } else { Err(format!("Topple stopped {error} from its final answer").into()) }
}

pub struct Peer {
    nodes: Vec<NodeDesc>,
    bonds: Vec<BondDesc>,
    /// Breaks the bonds of the chunks that are cut.
    cut: Option<FractureCommand>,
}

/// It reports a bond's stress only as damage, which with these limits is in proportion to it.
fn settings(iterations: u32) -> SolverSettings {
    SolverSettings {
        max_solver_iterations_per_frame: iterations,
        compression_elastic_limit: 1.0,
        compression_fatal_limit: 1e12,
        ..SolverSettings::default()
    }
}

fn update(solver: &mut ExtStressSolver, iterations: u32) {
    solver.set_settings(&settings(iterations));
    solver.add_gravity(GRAVITY);
    solver.update();
}

impl Peer {
    pub fn new(archetype: &Archetype, cut: &[ChunkId]) -> Result<Self, Failure> {
        let (nodes, bonds) = describe(archetype, &[]).to_solver_descs();
        let is_cut = |node: u32| cut.contains(&ChunkId::from_index(node as usize));
        let broken = bonds.iter().zip(0..).filter(|(bond, _)| is_cut(bond.node0) || is_cut(bond.node1));
        let fracture = |(bond, userdata): (&BondDesc, u32)| BondFracture {
            userdata,
            node_index0: bond.node0,
            node_index1: bond.node1,
            health: f32::MAX,
        };
        let bond_fractures = broken.map(fracture).collect();
        let mut peer = Self { nodes, bonds, cut: None };
        let actor_index = peer.cold(1)?.actors().first().ok_or("the peer has no actor")?.actor_index;
        peer.cut = (!cut.is_empty()).then_some(FractureCommand { actor_index, bond_fractures });
        Ok(peer)
    }

    fn cold(&self, iterations: u32) -> Result<ExtStressSolver, Failure> {
        let solver = ExtStressSolver::new(&self.nodes, &self.bonds, &settings(iterations));
        let mut solver = solver.ok_or("the peer refused the frame")?;
        update(&mut solver, iterations);
        Ok(solver)
    }

    /// Where the clock starts: with nothing, or with the final answer for the whole frame.
    fn start(&self) -> Result<Option<ExtStressSolver>, Failure> {
        self.cut.as_ref().map(|_| self.cold(FINAL_ITERATIONS)).transpose()
    }

    fn solve(&self, start: Option<ExtStressSolver>, iterations: u32) -> Result<ExtStressSolver, Failure> {
        let Some(mut solver) = start else { return self.cold(iterations) };
        solver.apply_fracture_commands(self.cut.as_slice());
        update(&mut solver, iterations);
        Ok(solver)
    }

    fn stresses(&self, iterations: u32) -> Result<Vec<f32>, Failure> {
        let mut stresses = vec![0.0; self.bonds.len()];
        let key = |a: u32, b: u32| (a.min(b), a.max(b));
        let places: std::collections::HashMap<_, _> =
            self.bonds.iter().enumerate().map(|(place, bond)| (key(bond.node0, bond.node1), place)).collect();
        let commands = self.solve(self.start()?, iterations)?.generate_fracture_commands();
        for fracture in commands.iter().flat_map(|command| &command.bond_fractures) {
            stresses[places[&key(fracture.node_index0, fracture.node_index1)]] = fracture.health;
        }
        Ok(stresses)
    }

    /// Its best setting: one call, of no more iterations than it needs.
    pub fn least_iterations(&self) -> Result<u32, Failure> {
        let last = self.stresses(FINAL_ITERATIONS)?;
        let is_enough = |iterations| self.stresses(iterations).map(|found| error(&found, &last) <= TOLERANCE);
        let mut enough = 1;
        while !is_enough(enough)? {
            enough *= 2;
            if enough > FINAL_ITERATIONS {
                return Err("the peer has no final answer".into());
            }
        }
        let mut few = enough / 2;
        while enough - few > 1 + enough / 100 {
            let middle = few.midpoint(enough);
            *(if is_enough(middle)? { &mut enough } else { &mut few }) = middle;
        }
        Ok(enough)
    }

    pub fn time(&self, iterations: u32) -> Result<Sample, Failure> {
        let start = self.start()?;
        Sample::of_job(|| self.solve(start, iterations))
    }
}
