//! Pieces that last from frame to frame, so that only those which change are sent to the device.

use crate::frame::Piece;
use crate::pose::GpuPose;
use bytemuck::Zeroable;
use glam::Vec3;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// Changes are tracked for this many poses together.
const PAGE: usize = 64;

/// The states of a model's pieces. A frame in which none has been [set](Self::set) anew spends nothing on them.
#[derive(Debug)]
pub struct KeptPieces {
    /// A number that no other set has.
    pub(crate) serial: u64,
    /// The count of changes so far, and what it was at each page's last change.
    pub(crate) version: u64,
    page_versions: Vec<u64>,
    pub(crate) poses: Vec<GpuPose>,
    /// The box around every translation that a piece has had, and the largest scale.
    pub(crate) reach: Option<(Vec3, Vec3, f32)>,
}

fn next_serial() -> u64 {
    static SERIALS: AtomicU64 = AtomicU64::new(1);
    SERIALS.fetch_add(1, Ordering::Relaxed)
}

impl KeptPieces {
    /// Makes this many pieces, all hidden.
    pub fn new(count: usize) -> Self {
        let (poses, page_versions) = (vec![GpuPose::zeroed(); count], vec![1; count.div_ceil(PAGE)]);
        Self { serial: next_serial(), version: 1, page_versions, poses, reach: None }
    }

    /// Gives a piece a new state. An index past the end is ignored.
    pub fn set(&mut self, index: usize, piece: &Piece) {
        let pose = GpuPose::from(piece);
        let Some(own) = self.poses.get_mut(index).filter(|own| **own != pose) else { return };
        *own = pose;
        self.version += 1;
        self.page_versions[index / PAGE] = self.version;
        if pose.scale > 0.0 {
            let (min, max, scale) = self.reach.unwrap_or((pose.translation, pose.translation, 0.0));
            self.reach = Some((
                min.min(pose.translation - pose.uncertainty()),
                max.max(pose.translation + pose.uncertainty()),
                scale.max(pose.scale),
            ));
        }
    }

    /// Returns the stretches of poses that have changed since a version.
    pub(crate) fn changed_since(&self, version: u64) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.page_versions.chunk_by(move |&a, &b| (a > version) == (b > version)).filter_map(move |pages| {
            let start = end;
            end += pages.len() * PAGE;
            (pages[0] > version).then(|| start..end.min(self.poses.len()))
        })
    }
}

impl Clone for KeptPieces {
    fn clone(&self) -> Self {
        Self { serial: next_serial(), page_versions: self.page_versions.clone(), poses: self.poses.clone(), ..*self }
    }
}
