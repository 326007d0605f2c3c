//! Sorts glass from back to front, as blending needs.

use std::ops::Range;

use glam::{Quat, Vec3};

use crate::Vertex;
use crate::pose::GpuPose;

/// The triangles of one piece that follow each other. A pane is convex, so their own order does not show.
#[derive(Debug)]
struct Pane {
    piece: u32,
    centre: Vec3,
    is_covered: bool,
    triangles: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Glass {
    triangles: Vec<[u32; 3]>,
    panes: Vec<Pane>,
}

impl Glass {
    pub fn new(triangles: &[[u32; 3]], vertices: &[Vertex], is_covered: impl Fn(&[u32; 3]) -> bool) -> Self {
        let (key, mut end) = (|triangle: &[u32; 3]| (vertices[triangle[0] as usize].piece, is_covered(triangle)), 0);
        let panes = triangles.chunk_by(|a, b| key(a) == key(b)).map(|alike| {
            let ((piece, is_covered), start) = (key(&alike[0]), end);
            end += alike.len();
            let sum: Vec3 = alike.iter().flatten().map(|&corner| vertices[corner as usize].position).sum();
            Pane { piece, centre: sum / (3 * alike.len()) as f32, is_covered, triangles: start..end }
        });
        Self { panes: panes.collect(), triangles: triangles.to_vec() }
    }

    /// Appends the triangles that show, the farthest from the eye first.
    pub fn sort_into(
        &self,
        sorted: &mut Vec<[u32; 3]>,
        eye: Vec3,
        skips_covered: bool,
        pose_of: impl Fn(u32) -> Option<GpuPose>,
    ) {
        let distance = |pane: &Pane| {
            let at = |pose: GpuPose| pose.translation + Quat::from_array(pose.rotation) * pane.centre * pose.scale;
            pose_of(pane.piece).map_or(0.0, |pose| at(pose).distance_squared(eye))
        };
        let mut panes: Vec<_> = self
            .panes
            .iter()
            .filter(|pane| !(skips_covered && pane.is_covered))
            .map(|pane| (distance(pane), pane))
            .collect();
        panes.sort_by(|a, b| b.0.total_cmp(&a.0));
        panes.iter().for_each(|(_, pane)| sorted.extend(&self.triangles[pane.triangles.clone()]));
    }
}
