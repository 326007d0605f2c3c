//! Walks the node hierarchy and places a mesh at every node and GPU instance.

use super::buffers::Buffers;
use super::document::Document;
use super::mesh::{self, Mesh, Surface};
use super::transform::{Instances, parent_from_node};
use crate::error::{At, Cause, Error, look_up};
use crate::model::Recentring;
use crate::{MAX_OBJECTS, MAX_TRIANGLES, Model};
use std::collections::hash_map::{Entry, HashMap};
use topple_sim::math::DMat4;

/// A node that has a mesh.
struct Placement {
    node: usize,
    mesh: usize,
    world_from_node: DMat4,
    instances: Option<Instances>,
    /// The node, or one that it is in, is not visible.
    is_hidden: bool,
}

pub(super) fn add_objects(document: &Document, buffers: &Buffers, model: &mut Model) -> Result<(), Error> {
    let Model { objects, warnings, hidden, origin, .. } = model;
    let mut placements = placements(document, warnings)?;
    let name_of = |own: &Placement| document.node_name(own.node).or_else(|| document.mesh_name(own.mesh));
    for placement in placements.extract_if(.., |placement| placement.is_hidden) {
        hidden.push(name_of(&placement).unwrap_or_else(|| document.node_label(placement.node)));
    }
    let surfaces = surfaces_within_limits(document, &placements, warnings)?;

    let mut meshes = HashMap::new();
    let mut recentring = Recentring::default();
    for placement in &placements {
        let Some(surfaces) = surfaces.get(&placement.mesh) else {
            continue;
        };
        let node_label = || document.node_label(placement.node);
        let node_from_copies = match &placement.instances {
            Some(instances) => instances.transforms(document, buffers).at(node_label)?,
            None => vec![DMat4::IDENTITY],
        };
        for node_from_copy in node_from_copies {
            let mesh = match meshes.entry(placement.mesh) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(Mesh::read(document, buffers, surfaces).at(|| document.mesh_label(placement.mesh))?)
                }
            };
            let name = name_of(placement).unwrap_or_else(|| format!("object {}", objects.len() + 1));
            let world_from_mesh = placement.world_from_node * node_from_copy;
            objects.push(mesh.place(name, world_from_mesh, &mut recentring).at(node_label)?);
        }
    }
    *origin = recentring.origin();
    Ok(())
}

/// Lists the surfaces of each placed mesh that has any, and checks the limits from the JSON alone.
fn surfaces_within_limits(
    document: &Document,
    placements: &[Placement],
    warnings: &mut Vec<String>,
) -> Result<HashMap<usize, Vec<Surface>>, Error> {
    let mut by_mesh = HashMap::new();
    let (mut objects, mut triangles) = (0_usize, 0_usize);
    for placement in placements {
        let surfaces = match by_mesh.entry(placement.mesh) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry
                .insert(mesh::surfaces(document, placement.mesh, warnings).at(|| document.mesh_label(placement.mesh))?),
        };
        let copies = placement.instances.as_ref().map_or(1, |instances| instances.count);
        objects = objects.saturating_add(copies);
        for surface in surfaces {
            triangles = triangles.saturating_add(surface.triangle_count.saturating_mul(copies));
        }
        let refuse = |cause| Err(Error::new(document.node_label(placement.node), cause));
        if triangles > MAX_TRIANGLES {
            return refuse(Cause::TooManyTriangles);
        }
        if objects > MAX_OBJECTS {
            return refuse(Cause::TooManyObjects);
        }
    }
    by_mesh.retain(|_, surfaces| !surfaces.is_empty());
    Ok(by_mesh)
}

/// Lists the nodes that have a mesh, depth first. An explicit stack keeps a deep hierarchy from overflowing.
fn placements(document: &Document, warnings: &mut Vec<String>) -> Result<Vec<Placement>, Error> {
    enum Step {
        Enter(usize, DMat4, bool),
        Leave(usize),
    }
    let roots = roots(document).at(|| "the scene".into())?;
    let enter_root = |&root| Step::Enter(root, DMat4::IDENTITY, false);
    let mut steps: Vec<Step> = roots.iter().rev().map(enter_root).collect();
    // A node may be listed under several parents, so a few can unfold into billions.
    let mut reached = steps.len();
    let mut is_ancestor = vec![false; document.nodes.len()];
    let mut placements = Vec::new();

    while let Some(step) = steps.pop() {
        let (index, world_from_parent, is_in_hidden) = match step {
            Step::Enter(index, world_from_parent, is_hidden) => (index, world_from_parent, is_hidden),
            Step::Leave(index) => {
                is_ancestor[index] = false;
                continue;
            }
        };
        let label = || document.node_label(index);
        let node = &document.nodes[index];
        let children = node.children.as_deref().unwrap_or_default();
        if is_ancestor[index] {
            return Err(Error::new(label(), Cause::Cycle));
        }
        is_ancestor[index] = true;
        reached += children.len();
        if reached > MAX_OBJECTS {
            return Err(Error::new(label(), Cause::TooManyObjects));
        }

        let world_from_node = world_from_parent * parent_from_node(node);
        let visibility = node.extensions.as_ref().and_then(|all| all.others.get("KHR_node_visibility"));
        let is_hidden = is_in_hidden || visibility.is_some_and(|visibility| visibility["visible"] == false);
        steps.push(Step::Leave(index));
        for child in children.iter().rev() {
            look_up(&document.nodes, child.value(), "node").at(label)?;
            steps.push(Step::Enter(child.value(), world_from_node, is_hidden));
        }
        if let Some(mesh) = node.mesh {
            let mesh_record = look_up(&document.meshes, mesh.value(), "mesh").at(label)?;
            let weights = node.weights.as_ref().or(mesh_record.weights.as_ref());
            if node.skin.is_some() || weights.into_iter().flatten().any(|&weight| weight != 0.0) {
                warnings.push(format!("{}: its rig and shape keys were ignored; apply them to keep the pose", label()));
            }
            placements.push(Placement {
                node: index,
                mesh: mesh.value(),
                world_from_node,
                is_hidden,
                instances: Instances::of(document, node).at(label)?,
            });
        }
    }
    Ok(placements)
}

/// Lists the scene's root nodes, all of which exist. A file with no scene gives every node that has no parent.
fn roots(document: &Document) -> Result<Vec<usize>, Cause> {
    if document.scenes.is_empty() {
        let mut has_parent = vec![false; document.nodes.len()];
        for child in document.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            if let Some(has_parent) = has_parent.get_mut(child.value()) {
                *has_parent = true;
            }
        }
        return Ok((0..has_parent.len()).filter(|&node| !has_parent[node]).collect());
    }
    let scene = look_up(&document.scenes, document.scene.unwrap_or(0), "scene")?;
    if scene.nodes.len() > MAX_OBJECTS {
        return Err(Cause::TooManyObjects);
    }
    for &root in &scene.nodes {
        look_up(&document.nodes, root, "node")?;
    }
    Ok(scene.nodes.clone())
}
