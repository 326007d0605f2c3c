//! A building's chunks and bonds as the stress solver's nodes and joints.

use super::spans;
use crate::data::archetype::Bond;
use crate::data::design::Joints;
use crate::data::id::{BondId, ChunkId, Id};
use crate::data::math::Vec3;
use crate::data::state::Overload;
use crate::rules::building::Instance;
use crate::rules::building::causes::Reason;
use crate::rules::stress::{Failure, Joint, JointId, Node, NodeId, Outcome, PointLoad, Progress, Solver, Strength};
use crate::rules::yielding;

#[derive(Clone)]
pub struct Network {
    pub solver: Solver,
    /// The solver is not in the middle of a search, so it can be told of changes.
    pub is_between_answers: bool,
    /// The chunks, in order. Each one's position is its node's id.
    chunks: Vec<ChunkId>,
    /// The bonds, with the health that the solver knows. Each one's position is its joint's id.
    bonds: Vec<(BondId, f32)>,
    /// Whether the solver knows each chunk as standing, and as an anchor.
    known: Vec<(bool, bool)>,
    revision: u64,
    situation: Situation,
}

/// Hinges load an island with their whole plastic moment, which its other joints must outlast for the fold to stay there.
const HINGED_STRENGTH: f32 = 1.4;

/// The solver's vectors and its multigrid take about this much.
const BYTES_PER_CHUNK: usize = 400;
const BYTES_PER_BOND: usize = 200;

/// What holds a network's chunks up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Situation {
    Standing,
    /// The island is still part of a structure.
    Hinged,
    Falling,
}

/// The weaker of the two materials in each respect, less what damage has taken.
fn strength(instance: &Instance, bond: &Bond, health: f32, situation: Situation) -> Strength {
    let [a, b] = bond.chunks.map(|chunk| instance.material(chunk));
    // A carved clump bears with the voxels that it has left.
    let left = bond.chunks.map(|chunk| instance.share_left(chunk)).into_iter().fold(1.0, f32::min);
    let falling = a.falling_bond_strength.min(b.falling_bond_strength);
    let share = left
        * health
        * match situation {
            Situation::Standing => 1.0,
            Situation::Hinged => HINGED_STRENGTH,
            Situation::Falling => falling,
        };
    Strength {
        compression: a.compression.min(b.compression) * left,
        tension: a.tension.min(b.tension) * share,
        shear: a.shear.min(b.shear) * share,
        friction: a.friction.min(b.friction),
        // The pieces of a loose island that has cracked through are rapier's to lean together.
        opens: situation == Situation::Standing && [a, b].iter().any(|material| material.joints == Joints::Masonry),
        // A deck that is tied to steel yields with it. Were the tie to vanish, the next would fail, as a zip does.
        is_plastic: (a.is_plastic() || b.is_plastic()) && yielding::ductility(instance, bond) > 0.0,
    }
}

fn is_anchor(instance: &Instance, chunk: ChunkId) -> bool {
    let baked = || instance.starts_anchored(chunk);
    instance.state.pieces.get(chunk.into()).map_or_else(baked, |slot| slot.anchored)
}

fn health(instance: &Instance, bond: BondId) -> f32 {
    instance.state.bonds.get(bond).copied().unwrap_or(1.0)
}

impl Network {
    /// The network of what stands, with no loads yet.
    pub fn standing(instance: &Instance) -> Self {
        let stands = |&chunk: &ChunkId| !instance.is_active() || instance.state.stands(chunk);
        Self::new(instance, instance.archetype.chunks().ids().filter(stands).collect(), Situation::Standing)
    }

    /// The network of some chunks, which are in order.
    pub fn new(instance: &Instance, chunks: Vec<ChunkId>, situation: Situation) -> Self {
        let archetype = &instance.archetype;
        let node = |&chunk: &ChunkId| {
            let (solid, material) = (&archetype.chunks()[chunk].solid, instance.material(chunk));
            let mass = solid.volume * instance.share_left(chunk) * material.density;
            let fixed = situation == Situation::Standing && is_anchor(instance, chunk);
            Node { centre: solid.centre, mass, inertia: solid.inertia * mass, fixed, young: material.stiffness }
        };
        let nodes: Vec<Node> = chunks.iter().map(node).collect();
        let node_of = |chunk: ChunkId| {
            // In a whole building each chunk is at its own index.
            let is_in_place = chunks.get(chunk.index()) == Some(&chunk);
            let place = if is_in_place { Some(chunk.index()) } else { chunks.binary_search(&chunk).ok() };
            place.map(|place| NodeId(place as u32))
        };

        let links =
            chunks.iter().flat_map(|&chunk| archetype.graph.links(chunk).iter().filter(move |link| link.other > chunk));
        let inner = links.filter_map(|link| {
            let [first, second] = archetype.bonds()[link.bond].chunks.map(node_of);
            (health(instance, link.bond) > 0.0).then_some((link.bond, [first?, second?]))
        });
        let inner: Vec<(BondId, [NodeId; 2])> = inner.collect();
        let bonds = inner.iter().map(|&(bond, _)| (bond, health(instance, bond))).collect();
        let joints = inner.iter().map(|&(id, nodes)| {
            let bond @ &Bond { centre, normal, area, ref section, .. } = &archetype.bonds()[id];
            let strength = strength(instance, bond, health(instance, id), situation);
            Joint { nodes, centre, normal, area, section, strength, cracked: false }
        });
        let spans =
            chunks.iter().zip(0..).flat_map(|(&chunk, node)| spans::of(instance, chunk, NodeId(node))).collect();
        let known = nodes.iter().map(|node| (true, node.fixed)).collect();
        Self {
            solver: Solver::new(&nodes, joints).with_spans(spans),
            is_between_answers: true,
            chunks,
            bonds,
            known,
            revision: instance.state.revision,
            situation,
        }
    }

    /// Tells the solver of a standing building what has broken and fallen since it last heard.
    pub fn catch_up(&mut self, instance: &Instance) {
        if std::mem::replace(&mut self.revision, instance.state.revision) == self.revision {
            return;
        }
        for (place, (&chunk, known)) in self.chunks.iter().zip(&mut self.known).enumerate() {
            let now = (instance.state.stands(chunk), is_anchor(instance, chunk));
            match (std::mem::replace(known, now), now) {
                ((true, _), (false, _)) => self.solver.remove_node(NodeId(place as u32)),
                ((true, true), (true, false)) => self.solver.release(NodeId(place as u32)),
                _ => {}
            }
        }
        for (place, (bond, known)) in self.bonds.iter_mut().enumerate() {
            let (joint, health) = (JointId(place as u32), health(instance, *bond));
            if std::mem::replace(known, health) == health {
                continue;
            }
            if health > 0.0 {
                self.solver.set_strength(
                    joint,
                    strength(instance, &instance.archetype.bonds()[*bond], health, self.situation),
                );
            } else {
                self.solver.remove_joint(joint);
            }
        }
    }

    /// `gravity` and the loads, each a chunk with a point and a force, are in the building's space.
    pub fn set_loads(&mut self, gravity: Vec3, loads: impl Iterator<Item = (ChunkId, Vec3, Vec3)>) {
        let load = |(chunk, at, force)| {
            Some(PointLoad { node: NodeId(self.chunks.binary_search(&chunk).ok()? as u32), at, force })
        };
        let loads: Vec<PointLoad> = loads.filter_map(load).collect();
        self.solver.set_loads(gravity, &loads);
    }

    /// The bending stress within each long chunk, in Pa.
    pub fn span_stresses(&self) -> impl Iterator<Item = (ChunkId, f32)> {
        self.solver.span_stresses().map(|(node, stress)| (self.chunks[node.0 as usize], stress))
    }

    /// About how much memory a copy of it holds on to.
    pub fn bytes(&self) -> usize {
        self.chunks.len() * BYTES_PER_CHUNK + self.bonds.len() * BYTES_PER_BOND
    }

    pub fn joints(&self) -> impl Iterator<Item = (JointId, BondId)> {
        self.bonds.iter().enumerate().map(|(place, &(bond, _))| (JointId(place as u32), bond))
    }

    /// Takes in how far the solver has got, and returns the bonds that break if it has an answer.
    pub fn conclude(&mut self, progress: Progress) -> Vec<BrokenBond> {
        self.is_between_answers = progress != Progress::Working;
        if let Progress::Settled(failures) = progress { self.breaks(&failures) } else { Vec::new() }
    }

    /// The failures that leave nothing of a bond, worst first.
    pub fn breaks(&self, failures: &[Failure]) -> Vec<BrokenBond> {
        let gone = failures.iter().filter(|failure| failure.outcome == Outcome::Gone);
        gone.map(|&Failure { joint, snapped, kind, stress, limit, .. }| BrokenBond {
            bond: self.bonds[joint.0 as usize].0,
            snapped: snapped.map(|node| self.chunks[node.0 as usize]),
            kind,
            stress,
            limit,
            still_bears: false,
        })
        .collect()
    }
}

/// A bond that is overloaded. Stresses are in Pa.
#[derive(Clone, Copy, Debug)]
pub struct BrokenBond {
    pub bond: BondId,
    /// The long chunk beside the bond that snaps, if the stress is within that.
    pub snapped: Option<ChunkId>,
    pub kind: Overload,
    pub stress: f32,
    pub limit: f32,
    /// A tower tips on it, so it is a hinge whatever its material.
    pub still_bears: bool,
}

impl BrokenBond {
    pub fn reason(&self) -> Reason {
        let Self { bond, kind, stress, limit, .. } = *self;
        Reason::Overload { bond, kind, stress, limit }
    }

    /// The chunk that gives way, if the bond is crushed: the weaker, or else the smaller. Steel buckles instead.
    pub fn crushed_chunk(&self, instance: &Instance) -> Option<ChunkId> {
        let frailty = |chunk: ChunkId| {
            (instance.material(chunk).compression, instance.archetype.chunks()[chunk].solid.volume, chunk.index())
        };
        let [a, b] = instance.archetype.bonds()[self.bond].chunks;
        let frailer = if frailty(a) <= frailty(b) { a } else { b };
        (self.kind == Overload::Compression && !instance.material(frailer).is_plastic()).then_some(frailer)
    }
}
