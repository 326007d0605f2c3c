//! The forces that bodies put on standing buildings: the weight of what rests, and the push of what lands.

use crate::building::{BuildingId, Holder, Instance};
use crate::id::ChunkId;
use crate::math::{Vec3, around};
use crate::physics::{Motions, Owner, Physics};
use crate::site::Site;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use std::collections::BTreeMap;

/// Forces are averaged over at least this many seconds. A real impact is about as long, and taking
/// one step's impulse as a steady force would overstate it several times.
const WINDOW_SECS: f32 = 0.1;
/// Changes under this many newtons, or this share of the load, are not worth a new answer.
const LEAST_FORCE: f32 = 500.0;
const LEAST_CHANGE: f32 = 0.1;

/// A force on a chunk, at a point, in the building's space.
pub type Push = (ChunkId, Vec3, Vec3);

/// Each contact of a body, as the two colliders (its own first), the point and the force on the body.
pub fn contact_forces(
    physics: &Physics,
    body: RigidBodyHandle,
) -> impl Iterator<Item = ([ColliderHandle; 2], Vec3, Vec3)> {
    physics.pairs_of(body).flat_map(move |(pair, is_first)| {
        let (colliders, sign) =
            if is_first { ([pair.collider1, pair.collider2], -1.0) } else { ([pair.collider2, pair.collider1], 1.0) };
        pair.solver_manifolds().iter().flat_map(move |manifold| {
            manifold.data.solver_contacts.iter().filter_map(move |contact| {
                let data = &manifold.points.get(contact.contact_indices()[0] as usize)?.data;
                let (first, second) = manifold.data.solver_contact_world_points(contact, physics.bodies);
                let force = manifold.data.normal * (sign * data.impulse / physics.step_secs());
                (data.impulse > 0.0).then_some((colliders, first.midpoint(second), force))
            })
        })
    })
}

/// The chunk, of those that a collider stands for, that is nearest a point in the building's space.
pub fn chunk_at(instance: &Instance, owner: Owner, at: Vec3) -> Option<ChunkId> {
    if owner.chunks.len() <= 1 {
        return owner.chunks.iter().next();
    }
    let bounds = around(at, 0.15);
    let near =
        instance.archetype.chunks_near(&bounds).filter(|chunk| owner.chunks.range().contains(&(chunk.0 as usize)));
    let distance = |chunk: ChunkId| instance.archetype.chunks()[chunk].solid.distance_to_point(at);
    near.map(|chunk| (distance(chunk), chunk))
        .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        .map(|(_, chunk)| chunk)
}

#[derive(Clone, Default)]
struct Window {
    began: u64,
    /// For each chunk: the summed force, the summed size of it, and the points weighted by that.
    sums: BTreeMap<ChunkId, (Vec3, f32, Vec3)>,
    /// What the solver has, unless it is yet to get anything.
    sent: Option<Vec<Push>>,
}

#[derive(Clone, Default)]
pub struct Pressures {
    /// What each body last pressed on. It holds while the body sleeps or is rubble.
    bodies: BTreeMap<(u32, u32), Vec<(BuildingId, Push)>>,
    windows: BTreeMap<BuildingId, Window>,
}

impl Pressures {
    pub fn forget(&mut self, building: BuildingId) {
        self.windows.remove(&building);
        self.bodies.values_mut().for_each(|pushes| pushes.retain(|&(on, _)| on != building));
    }

    pub fn resend(&mut self, building: BuildingId) {
        self.windows.entry(building).or_default().sent = None;
    }

    /// The buildings that something presses on hard enough to matter.
    pub fn loaded(&self) -> impl Iterator<Item = BuildingId> {
        self.windows.keys().copied()
    }

    pub fn gather(&mut self, site: &Site, physics: &Physics, motions: &Motions) {
        self.bodies.retain(|&(index, generation), _| {
            physics.bodies.contains(RigidBodyHandle::from_raw_parts(index, generation))
        });
        for &body in motions.awake() {
            let push = |([_, other], at, force): ([ColliderHandle; 2], Vec3, Vec3)| {
                let owner = site.owners.get(other).filter(|owner| owner.group.holder == Holder::Standing)?;
                let instance =
                    site.buildings.get(owner.group.building).filter(|instance| instance.tuned.has_stress())?;
                let at = instance.pose.inverse_transform_point(at);
                Some((
                    owner.group.building,
                    (chunk_at(instance, owner, at)?, at, instance.pose.inverse_transform_vector(-force)),
                ))
            };
            let pushes: Vec<_> = contact_forces(physics, body).filter_map(push).collect();
            if pushes.is_empty() {
                self.bodies.remove(&body.into_raw_parts());
            } else {
                self.bodies.insert(body.into_raw_parts(), pushes);
            }
        }

        for &(building, (chunk, at, force)) in self.bodies.values().flatten() {
            if force.length() >= LEAST_FORCE || self.windows.contains_key(&building) {
                let window =
                    self.windows.entry(building).or_insert_with(|| Window { began: site.step, ..Window::default() });
                let sums = window.sums.entry(chunk).or_default();
                *sums = (sums.0 + force, sums.1 + force.length(), sums.2 + at * force.length());
            }
        }
    }

    /// The mean loads since the last call, if they differ enough from those that it last gave.
    pub fn take_if_changed(&mut self, building: BuildingId, step: u64, physics: &Physics) -> Option<Vec<Push>> {
        let window = self.windows.get_mut(&building)?;
        let steps = step - window.began;
        if steps < physics.steps_in(WINDOW_SECS).max(1) {
            return window.sent.is_none().then(|| window.sent.insert(Vec::new()).clone());
        }
        window.began = step;
        let mean = |(chunk, (force, size, at)): (ChunkId, (Vec3, f32, Vec3))| (chunk, at / size, force / steps as f32);
        let loads: Vec<Push> = std::mem::take(&mut window.sums)
            .into_iter()
            .map(mean)
            .filter(|(.., force)| force.length() >= LEAST_FORCE / 10.0)
            .collect();

        let force_on = |loads: &[Push], chunk| {
            loads.binary_search_by_key(&chunk, |load| load.0).map_or(Vec3::ZERO, |place| loads[place].2)
        };
        let differs = |sent: &Vec<Push>| {
            loads.iter().chain(sent).any(|&(chunk, _, force)| {
                force_on(&loads, chunk).distance(force_on(sent, chunk)) > LEAST_FORCE.max(force.length() * LEAST_CHANGE)
            })
        };
        window.sent.as_ref().is_none_or(differs).then(|| window.sent.insert(loads).clone())
    }
}
