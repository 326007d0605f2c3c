//! The force and torque on each node.

use super::spatial::{self, Vec6};
use super::structure::{ActiveSet, Structure};
use super::{Node, PointLoad};
use crate::data::math::{DMat3, DVec3, Vec3};

#[derive(Clone, Default)]
pub struct Loads {
    pub gravity: Vec3,
    pub points: Vec<PointLoad>,
    /// The angular velocity of a loose island.
    pub spin: Vec3,
}

impl Loads {
    pub fn on_nodes(&self, structure: &Structure, active_set: &ActiveSet) -> Vec<Vec6> {
        let nodes = &structure.nodes[..];
        let mut loads = vec![spatial::ZERO; nodes.len()];
        for point in self.points.iter().filter(|point| point.at.is_finite() && point.force.is_finite()) {
            let Some(node) = nodes.get(point.node.0 as usize) else { continue };
            let (force, arm) = (point.force.as_dvec3(), point.at.as_dvec3() - node.centre.as_dvec3());
            spatial::add_scaled(&mut loads[point.node.0 as usize], &spatial::join(force, arm.cross(force)), 1.0);
        }
        // Gravity strains nothing that is free to fall.
        if active_set.islands.is_empty() {
            let gravity = spatial::join(self.gravity.as_dvec3(), DVec3::ZERO);
            for (load, node) in loads.iter_mut().zip(nodes) {
                spatial::add_scaled(load, &gravity, node.mass.into());
            }
        }
        for island in &active_set.islands {
            apply_inertia_relief(island, nodes, self.spin.as_dvec3(), &mut loads);
        }
        loads
    }
}

/// Balances the loads on a loose island with the inertia of the motion that they give it.
fn apply_inertia_relief(island: &[u32], nodes: &[Node], spin: DVec3, loads: &mut [Vec6]) {
    let members = || island.iter().map(|&index| (index as usize, &nodes[index as usize]));
    let total_mass: f64 = members().map(|(_, node)| f64::from(node.mass)).sum();
    let centre = members().map(|(_, node)| node.centre.as_dvec3() * f64::from(node.mass)).sum::<DVec3>() / total_mass;
    let parts = |node: &Node| (f64::from(node.mass), node.inertia.as_dmat3(), node.centre.as_dvec3() - centre);

    let (mut net, mut total_inertia) = (spatial::ZERO, DMat3::ZERO);
    for (index, node) in members() {
        let (mass, inertia, arm) = parts(node);
        let centrifugal = spatial::join(spin.cross(spin.cross(arm)) * mass, spin.cross(inertia * spin));
        spatial::add_scaled(&mut loads[index], &centrifugal, -1.0);
        spatial::add_scaled(&mut net, &spatial::force_from(&loads[index], arm), 1.0);
        let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        total_inertia += inertia + (DMat3::IDENTITY * arm.length_squared() - outer) * mass;
    }
    // A row of point masses has no inertia about its own line.
    total_inertia += DMat3::IDENTITY * (total_mass * 1e-10);
    let (force, torque) = spatial::split(&net);
    let angular = if total_inertia.determinant() > 0.0 { total_inertia.inverse() * torque } else { DVec3::ZERO };
    for (index, node) in members() {
        let (mass, inertia, arm) = parts(node);
        let inertial = spatial::join((force / total_mass + angular.cross(arm)) * mass, inertia * angular);
        spatial::add_scaled(&mut loads[index], &inertial, -1.0);
    }
}
