//! Questions about a building that need no physics: its loads, and what would fall.

use crate::data::Name;
use crate::data::archetype::{Archetype, Link};
use crate::data::design::{Field, Invalid, Joints, Physical, Property, Rule};
use crate::data::id::{BondId, ChunkId, Id, MaterialId, Table};
use crate::data::math::{Pose, Vec3};
use crate::data::state::Overload;
use crate::data::tuned::Tuned;
use crate::data::tuning::Tuning;
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::commands::FractureBatch;
use crate::rules::stress::{Load, Mode, Progress, Utilisation};
use crate::rules::support::network::{BrokenBond, Network};
use crate::rules::support::overload::{AtRest, EARTH_GRAVITY};
use crate::rules::support::{islands, spans, storeys, tipping, upward};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, OnceLock};

/// What one bond bears.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BondStress {
    /// Its peak stresses.
    pub load: Load,
    /// How near they are to its strengths.
    pub utilisation: Utilisation,
    /// It is masonry that has opened, and bears only compression and friction.
    pub is_cracked: bool,
    /// It is sound masonry whose utilisation says how near it is to opening, which is no failure.
    pub would_open: bool,
}

/// A strength to raise.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strengthening {
    /// Whose it is.
    pub material: Name,
    /// Which it is.
    pub property: Property,
    /// What it must be.
    pub pascals: f32,
}

/// What stands of a building, with its rules. Asking never changes it.
///
/// ```
/// use topple_sim::design::{Building, Layout, MaterialLibrary, Part, Shape};
/// use topple_sim::{ChunkId, Id, Structure, math::Vec3};
///
/// let column = Shape::Box { min: Vec3::ZERO, max: Vec3::new(1.0, 4.0, 1.0) };
/// let mut design = Building::default();
/// design.parts.push(Part::new("column", column, "concrete").with_layout(Layout::Grid { cell: 1.0 }));
/// let archetype = topple_sim::bake(&design, &MaterialLibrary::default(), &mut ())?.archetype;
/// let tuning = archetype.tuning().clone();
/// let structure = Structure::new(archetype.into(), &tuning)?;
/// assert_eq!(structure.what_falls(&[ChunkId::from_index(1)]).len(), 2);
/// # Ok::<(), topple_sim::design::Invalid>(())
/// ```
pub struct Structure {
    instance: Instance,
    /// The gravity is in the building's space.
    gravity: Vec3,
    /// The answer as it stands, for every question under `Stress` to start from.
    solved: OnceLock<Network>,
}

impl Structure {
    /// An untouched building. Fails if the tuning does not fit the archetype.
    pub fn new(archetype: Arc<Archetype>, tuning: &Tuning) -> Result<Self, Invalid> {
        let tuned = Tuned::new(tuning, &archetype)?;
        Ok(Self::of(Instance::new(archetype, Pose::IDENTITY, tuned.into(), Vec::new()), EARTH_GRAVITY))
    }

    pub(crate) fn of(mut instance: Instance, gravity: Vec3) -> Self {
        if !instance.is_active() {
            instance.activate();
        }
        Self { gravity: instance.pose.inverse_transform_vector(gravity), instance, solved: OnceLock::new() }
    }

    /// Its archetype.
    pub fn archetype(&self) -> &Arc<Archetype> {
        &self.instance.archetype
    }

    /// Whether a chunk still stands.
    pub fn stands(&self, chunk: ChunkId) -> bool {
        self.instance.state.pieces.get(chunk.into()).is_some_and(|slot| slot.holder == Holder::Standing)
    }

    /// Takes chunks away, and nothing else: what would then fall still stands. The next answer starts from the last.
    pub fn remove(&mut self, chunks: &[ChunkId]) {
        for &chunk in chunks {
            if self.stands(chunk) {
                let Instance { archetype, state, .. } = &mut self.instance;
                state.detach(archetype, chunk);
                state.chunk_mut(chunk).holder = Holder::Dust;
                state.revision += 1;
            }
        }
        if let Some(network) = self.solved.get_mut() {
            network.catch_up(&self.instance);
            network.solver.solve(Mode::Report);
        }
    }

    fn network(&self, mode: Mode) -> Network {
        let mut network = Network::standing(&self.instance);
        network.set_loads(self.gravity, std::iter::empty());
        network.solver.solve(mode);
        network
    }

    fn solved(&self) -> &Network {
        self.solved.get_or_init(|| self.network(Mode::Report))
    }

    fn read(&self, network: &Network) -> Table<BondId, BondStress> {
        let mut stresses = Table::filled(self.archetype().bonds().len(), BondStress::default());
        let solver = &network.solver;
        for (joint, bond) in network.joints() {
            stresses[bond] = BondStress {
                would_open: solver.would_open(joint),
                load: solver.load(joint),
                utilisation: solver.utilisation(joint),
                is_cracked: solver.is_cracked(joint),
            };
        }
        stresses
    }

    /// The loads from its own weight with every bond sound, as beam theory has them, whatever its rules.
    pub fn elastic_stress(&self) -> Table<BondId, BondStress> {
        self.read(&self.network(Mode::Elastic))
    }

    /// The loads from its own weight once its masonry has opened where it must.
    pub fn settled_stress(&self) -> Table<BondId, BondStress> {
        self.read(self.solved())
    }

    /// Whether it has a balance at all. If not, [`settled_stress`](Self::settled_stress) is of the last one found.
    pub fn is_balanced(&self) -> bool {
        self.solved().solver.has_converged()
    }

    /// The force of the anchors on the rest, in newtons. It balances the rest's weight.
    pub fn reaction(&self) -> Vec3 {
        self.network(Mode::Elastic).solver.reactions()
    }

    /// Under `Stress`, where it would not stand untouched: the worst bond of each part that has one.
    pub fn overloads(&self) -> Vec<Invalid> {
        if !self.instance.tuned.has_stress() {
            return Vec::new();
        }
        let archetype = self.archetype();
        let part_of = |broken: &BrokenBond| {
            archetype.chunks()[broken.snapped.unwrap_or(archetype.bonds()[broken.bond].chunks[1])].part
        };
        let Instance { state, pose, extra_anchors, .. } = &self.instance;
        // A run of this building then starts from the same answer, and need not find it again.
        let is_usual = state.revision == 0 && *pose == Pose::IDENTITY && extra_anchors.is_empty();
        let at_rest = if is_usual { AtRest::of_archetype(&self.instance) } else { AtRest::of(&self.instance).into() };
        let mut failures = at_rest.failures.clone();
        failures.sort_by_key(part_of);
        let warning = |of_part: &[BrokenBond]| {
            let (BrokenBond { bond, kind, stress, limit, .. }, part) = (of_part[0], part_of(&of_part[0]));
            let (Vec3 { x, y, z }, kind) = (archetype.bonds()[bond].centre, format!("{kind:?}").to_lowercase());
            Field::root().get("parts").item(part.index()).invalid(format!(
                "`{}` will not stand untouched: at ({x:.2}, {y:.2}, {z:.2}) it has {:.2} MPa of {kind} against a strength of {:.2}",
                archetype.parts()[part].name,
                stress / 1e6,
                limit / 1e6,
            ))
        };
        failures.chunk_by(|a, b| part_of(a) == part_of(b)).map(warning).collect()
    }

    /// The strengths to raise, and to what, so that no bond is loaded past 1 / `safety_factor`.
    pub fn strengthening(&self, safety_factor: f32) -> Vec<Strengthening> {
        let (archetype, materials) = (self.archetype(), &self.instance.tuned.materials);
        // Masonry that stands by opening needs no tension. If it does not stand, it gets enough to stay shut.
        let stands = AtRest::of(&self.instance).failures.iter().all(|failure| failure.snapped.is_some());
        let stresses = if stands { self.settled_stress() } else { self.elastic_stress() };
        let mut needed: Table<MaterialId, Physical> = materials.clone();
        for (bond, stress) in archetype.bonds().iter().zip(stresses.iter()) {
            let sides = bond.chunks.map(|chunk| archetype.chunks()[chunk].material);
            let may_open = stands && sides.iter().any(|&side| materials[side].joints == Joints::Masonry);
            let Load { compression, tension, shear } = stress.load;
            // Friction may be what keeps shear within bounds, and then its strength can stay.
            let is_shear_safe =
                stress.utilisation.kind != Overload::Shear && stress.utilisation.ratio * safety_factor <= 1.0;
            let loads = [
                (Property::Compression, compression, true),
                (Property::Tension, tension, !may_open),
                (Property::Shear, shear, !may_open && !is_shear_safe),
            ];
            for (property, load, _) in loads.into_iter().filter(|&(.., matters)| matters) {
                sides
                    .iter()
                    .for_each(|&side| needed[side][property] = needed[side][property].max(load * safety_factor));
            }
        }
        for (chunk, stress) in self.solved().span_stresses() {
            let material = &mut needed[archetype.chunks()[chunk].material];
            if stress * safety_factor > spans::strength(material) {
                material.tension = stress * safety_factor;
            }
        }
        let raised =
            |(id, material): (MaterialId, &Physical)| {
                let (name, now, needed) = (archetype.materials()[id].name.clone(), materials[id], *material);
                let painted = archetype.materials()[id].strength;
                let properties = [Property::Compression, Property::Tension, Property::Shear].into_iter();
                properties.filter(move |&property| needed[property] > now[property]).map(move |property| {
                    Strengthening { material: name.clone(), property, pascals: rounded_up(needed[property] / painted) }
                })
            };
        needed.entries().flat_map(raised).collect()
    }

    /// The other chunks that its rules would bring down if these were lost. Debris is not foreseen.
    pub fn what_falls(&self, lost: &[ChunkId]) -> Vec<ChunkId> {
        let mut instance = self.instance.clone();
        let mut network = instance.tuned.has_stress().then(|| self.solved().clone());
        let lost: Vec<ChunkId> = lost.iter().copied().filter(|&chunk| self.stands(chunk)).collect();
        let mut going = lost.clone();
        // Each turn stands for a step, so that the searches get a new budget.
        for turn in 1.. {
            let Instance { archetype, state, tuned, .. } = &mut instance;
            for chunk in going.drain(..) {
                state.detach(archetype, chunk);
                state.chunk_mut(chunk).holder = Holder::Dust;
            }
            going.extend(islands::find_unanchored(archetype, state, u64::MAX - turn).into_iter().flatten());
            if !going.is_empty() || state.support.is_searching() {
                continue;
            }
            if tuned.rules.contains(&Rule::Upward) {
                going.extend(upward::find_unsupported(archetype, state));
            }
            for (storey, _) in storeys::failures(&instance) {
                instance.state.support.note_failed(storey);
                let mut batch = FractureBatch::default();
                storeys::cut_unit_loose(&instance, storey, &mut batch);
                batch.apply_to_graph(&mut instance, 0);
                going.extend(storeys::crushed(&instance, storey, |holder| holder == Holder::Standing));
            }
            let is_quiet = going.is_empty() && instance.state.connectivity_seeds.is_empty();
            if is_quiet
                && !network
                    .as_mut()
                    .is_some_and(|network| break_overloads(&mut instance, self.gravity, network, &mut going))
            {
                break;
            }
        }
        let falls = |chunk: &ChunkId| self.stands(*chunk) && !instance.state.stands(*chunk) && !lost.contains(chunk);
        self.archetype().chunks().ids().filter(falls).collect()
    }

    /// The most direct way that a chunk's weight has down to an anchor, from the chunk to the anchor.
    pub fn load_path(&self, from: ChunkId) -> Vec<ChunkId> {
        let Instance { archetype, state, .. } = &self.instance;
        let cost = |chunk: ChunkId, link: &Link| {
            let length = archetype.chunks()[chunk].solid.centre.distance(archetype.chunks()[link.other].solid.centre);
            let slope = if link.is_down {
                1.0
            } else if link.is_up {
                8.0
            } else {
                3.0
            };
            let stiffness = self.instance.material(link.other).stiffness * archetype.bonds()[link.bond].area;
            f64::from(length * slope / stiffness.sqrt())
        };
        let mut came_from: Table<ChunkId, Option<ChunkId>> = Table::filled(archetype.chunks().len(), None);
        // The bits of a positive float order as the float does.
        let mut open: BinaryHeap<_> = self.stands(from).then_some(Reverse((0_u64, from, from))).into_iter().collect();
        while let Some(Reverse((so_far, chunk, previous))) = open.pop() {
            if came_from[chunk].is_some() {
                continue;
            }
            came_from[chunk] = Some(previous);
            if state.chunk(chunk).anchored {
                let mut path: Vec<ChunkId> =
                    std::iter::successors(Some(chunk), |&at| came_from[at].filter(|_| at != from)).collect();
                path.reverse();
                return path;
            }
            let links = archetype.graph.links(chunk).iter().filter(|link| state.holds(link.bond));
            open.extend(
                links.map(|link| Reverse(((f64::from_bits(so_far) + cost(chunk, link)).to_bits(), link.other, chunk))),
            );
        }
        Vec::new()
    }
}

/// Runs one round of the stress rule, and returns whether there may be more to come.
fn break_overloads(instance: &mut Instance, gravity: Vec3, network: &mut Network, going: &mut Vec<ChunkId>) -> bool {
    network.solver.set_mode(Mode::Break);
    network.catch_up(instance);
    let (Progress::Settled(failures), _) = network.solver.advance(u64::MAX) else {
        return !network.solver.is_idle();
    };
    let mut breaks = network.breaks(&failures);
    breaks.extend(tipping::consequences(instance, &breaks, gravity));
    for broken in breaks {
        going.extend(broken.crushed_chunk(instance).or(broken.snapped));
        instance.state.weaken(&instance.archetype, broken.bond, 1.0);
    }
    !failures.is_empty()
}

/// To two digits, so that the file stays readable.
fn rounded_up(value: f32) -> f32 {
    let unit = libm::exp10f(libm::log10f(value).floor() - 1.0);
    (value / unit).ceil() * unit
}
