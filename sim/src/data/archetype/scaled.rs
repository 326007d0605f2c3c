//! An archetype at another scale. rapier's poses have no scale, so a building that breaks needs tables of its own.
//! They are made on first use, so that an untouched building costs little more at one scale than at another.

use super::{Archetype, Baked};
use crate::data::math::{Pose, Vec3};
use rapier3d::prelude::SharedShape;
use std::sync::{Arc, LazyLock};

impl Baked {
    fn scaled(&self, scale: f32) -> Self {
        let mut baked = self.clone();
        baked.parts.iter_mut().for_each(|part| part.origin.at *= scale);
        baked.blocks.iter_mut().for_each(|block| block.scale(scale));
        baked.chunks.iter_mut().for_each(|chunk| chunk.scale(scale));
        baked.fragments.iter_mut().for_each(|fragment| *fragment = fragment.scaled(scale));
        baked.bonds.iter_mut().for_each(|bond| bond.scale(scale));
        baked.pivots.iter_mut().for_each(|pivot| pivot.scale(scale));
        baked.storeys.iter_mut().for_each(|storey| storey.scale(scale));
        baked.appearance.scale(scale);
        baked
    }
}

impl Archetype {
    pub(crate) fn scaled(self: &Arc<Self>, scale: f32) -> Self {
        let (original, scale) = (self.unscaled().clone(), scale * self.scale);
        let source = original.clone();
        Self {
            baked: LazyLock::new(Box::new(move || source.baked.scaled(scale))),
            graph: original.graph.clone(),
            tree: original.tree.clone(),
            tuning: original.tuning.clone(),
            bounds: original.bounds.scaled(Vec3::splat(scale)),
            volume: original.volume * f64::from(scale).powi(3),
            centroid: original.centroid * scale,
            original: Some(original),
            scale,
            lazy: Default::default(),
        }
    }

    /// Returns the archetype that this one is a scaled copy of, or else itself. A renderer can draw all of its copies
    /// with one model.
    pub fn unscaled(self: &Arc<Self>) -> &Arc<Self> {
        self.original.as_ref().unwrap_or(self)
    }

    /// Returns how many times as large it is as [`unscaled`](Self::unscaled).
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The archetype to ask whatever does not depend on the scale.
    pub(crate) fn base(&self) -> &Self {
        self.original.as_deref().unwrap_or(self)
    }

    /// Returns the original's intact shape at this scale, unless it has no original or a hull is spoilt by rounding.
    pub(super) fn scaled_intact_shape(&self) -> Option<SharedShape> {
        let shapes = self.original.as_ref()?.intact_shape().as_compound()?.shapes();
        let scaled = |(pose, shape): &(Pose, SharedShape)| {
            let shape = SharedShape(shape.scale_dyn(Vec3::splat(self.scale), 0)?.into());
            Some((Pose::from_parts(pose.translation * self.scale, pose.rotation), shape))
        };
        shapes.iter().map(scaled).collect::<Option<_>>().map(SharedShape::compound)
    }
}
