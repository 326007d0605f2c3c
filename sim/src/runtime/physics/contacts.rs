//! The contact points that bore a force in the last step. They are read from rapier once, because its pairs lie
//! scattered in memory, and most of them do not touch.

use super::Physics;
use super::motion::Motions;
use crate::data::math::Vec3;
use crate::data::memory::Allocation;
use rapier3d::prelude::{ColliderHandle, ContactPair, RigidBodyHandle};
use std::ops::Range;

/// Each array has the pair's first collider and then its second.
#[derive(Clone, Copy)]
pub struct Contact {
    pub colliders: [ColliderHandle; 2],
    pub bodies: [Option<RigidBodyHandle>; 2],
    pub points: [Vec3; 2],
    /// The normal points from the first to the second.
    pub normal: Vec3,
    /// It is zero only where a kinematic body touches.
    pub impulse: f32,
    /// The impulse that rapier will start the next step from, if that is spread over the whole of it.
    pub lingering: f32,
    pub restitution: f32,
}

/// One contact, as one of its two colliders felt it.
#[derive(Clone, Copy)]
pub struct Force {
    pub own: ColliderHandle,
    pub other: ColliderHandle,
    pub at: Vec3,
    pub newtons: Vec3,
}

impl Contact {
    pub fn force_on(&self, side: usize, step_secs: f32) -> Force {
        let newtons = self.normal * (if side == 0 { -self.impulse } else { self.impulse } / step_secs);
        let at = self.points[0].midpoint(self.points[1]);
        Force { own: self.colliders[side], other: self.colliders[1 - side], at, newtons }
    }
}

/// The contacts of one pair of colliders.
#[derive(Clone)]
struct Patch {
    contacts: Range<u32>,
    /// For each of the two bodies, its patch before this one.
    earlier: [Option<u32>; 2],
}

#[derive(Clone, Default)]
pub struct Contacts {
    contacts: Vec<Contact>,
    patches: Vec<Patch>,
    /// The last patch of each body, by its index.
    last_patches: Vec<Option<u32>>,
    /// Whether each collider's pairs have been read, by its index.
    is_read: Vec<bool>,
}

fn slot<T: Clone + Default>(table: &mut Vec<T>, (index, _): (u32, u32)) -> &mut T {
    if table.len() <= index as usize {
        table.resize(index as usize + 1, T::default());
    }
    &mut table[index as usize]
}

impl Contacts {
    /// Reads those pairs of some awake bodies in which either collider `is_ours`.
    pub fn read(
        &mut self,
        physics: &Physics,
        motions: &Motions,
        bodies: impl Iterator<Item = RigidBodyHandle>,
        is_ours: impl Fn(ColliderHandle) -> bool,
    ) {
        // The lists grow with rapier's own.
        let _allocating = Allocation::Rapier.begin();
        self.contacts.clear();
        self.patches.clear();
        self.last_patches.clear();
        self.is_read.clear();
        for body in bodies.filter_map(|body| physics.bodies.get(body)) {
            for &own in body.colliders() {
                let is_own_ours = is_ours(own);
                for pair in physics.narrow_phase.contact_pairs_with(own) {
                    let other = if pair.collider1 == own { pair.collider2 } else { pair.collider1 };
                    if self.is_read.get(other.into_raw_parts().0 as usize) != Some(&true)
                        && (is_own_ours || is_ours(other))
                    {
                        self.read_pair(physics, motions, pair);
                    }
                }
                *slot(&mut self.is_read, own.into_raw_parts()) = true;
            }
        }
    }

    fn read_pair(&mut self, physics: &Physics, motions: &Motions, pair: &ContactPair) {
        let first = self.contacts.len() as u32;
        let substeps = physics.integration_parameters.num_solver_iterations as f32;
        for manifold in pair.solver_manifolds() {
            let (data, colliders) = (&manifold.data, [pair.collider1, pair.collider2]);
            let bodies = [data.rigid_body1, data.rigid_body2];
            for contact in &data.solver_contacts {
                let point = manifold.points.get(contact.contact_indices()[0] as usize);
                let (impulse, lingering) =
                    point.map_or((0.0, 0.0), |point| (point.data.impulse, point.data.warmstart_impulse * substeps));
                if impulse != 0.0 || bodies.into_iter().flatten().any(|body| motions.is_kinematic(body)) {
                    let points = data.solver_contact_world_points(contact, physics.bodies).into();
                    let (normal, restitution) = (data.normal, data.restitution);
                    self.contacts.push(Contact { colliders, bodies, points, normal, impulse, lingering, restitution });
                }
            }
        }
        if let Some(contact) = self.contacts.get(first as usize) {
            let patch = self.patches.len() as u32;
            let earlier =
                contact.bodies.map(|body| slot(&mut self.last_patches, body?.into_raw_parts()).replace(patch));
            self.patches.push(Patch { contacts: first..self.contacts.len() as u32, earlier });
        }
    }

    pub fn all(&self) -> &[Contact] {
        &self.contacts
    }

    /// Returns a body's contacts with each other collider, and which of their two sides it is.
    pub fn patches_on(&self, body: Option<RigidBodyHandle>) -> impl Iterator<Item = (&[Contact], usize)> {
        let side_of = move |patch: &Patch| usize::from(self.contacts[patch.contacts.start as usize].bodies[0] != body);
        let patch = |index: Option<u32>| Some(&self.patches[index? as usize]);
        let last = body.and_then(|body| *self.last_patches.get(body.into_raw_parts().0 as usize)?);
        std::iter::successors(patch(last), move |own| patch(own.earlier[side_of(own)]))
            .map(move |own| (&self.contacts[own.contacts.start as usize..own.contacts.end as usize], side_of(own)))
    }

    /// Returns the forces on a body that are over `least` newtons.
    pub fn forces_on(
        &self,
        physics: &Physics,
        body: Option<RigidBodyHandle>,
        least: f32,
    ) -> impl Iterator<Item = Force> {
        let step_secs = physics.step_secs();
        self.patches_on(body).flat_map(move |(contacts, side)| {
            let hard = contacts.iter().filter(move |contact| contact.impulse > least * step_secs);
            hard.map(move |contact| contact.force_on(side, step_secs))
        })
    }
}
