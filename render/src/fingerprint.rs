//! Tells whether something would be drawn as it was last time.

use bytemuck::Pod;

use crate::pose::GpuPose;
use crate::{Camera, Frame, Instance, Pieces, Slab};

/// A quick hash of words, which runs over every pose of every frame, other than those that are kept.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn with<T: Pod>(self, value: T) -> Self {
        let mix = |hash: u64, &word| {
            (hash.rotate_left(23) ^ u64::from(u32::from_ne_bytes(word))).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        Self(bytemuck::bytes_of(&value).as_chunks::<4>().0.iter().fold(self.0 ^ 1, mix))
    }

    pub fn with_solids(self, frame: &Frame<'_>) -> Self {
        self.with(frame.driven.map_or(0, |driven| driven.version + 1)).with_instances(frame.instances)
    }

    fn with_instances(self, instances: &[Instance<'_>]) -> Self {
        instances.iter().fold(self.with(instances.len()), |print, instance| {
            let model = instance.model.geometry.as_ref().map_or(0, |geometry| geometry.serial);
            let print = print.with(model).with(u32::from(instance.is_sectioned));
            match instance.pieces {
                Pieces::Together(whole) | Pieces::Tinted(whole, _) => print.with(GpuPose::from(&whole)),
                Pieces::Kept(kept) => print.with([kept.serial, kept.version]),
                Pieces::Each(pieces) => pieces.iter().fold(print, |print, piece| print.with(GpuPose::from(piece))),
            }
        })
    }
}

impl Frame<'_> {
    /// Returns a hash that differs between frames whose scenes differ, so that a still one need not be drawn again.
    ///
    /// The scene is everything but the marks.
    pub fn scene_fingerprint(&self) -> u64 {
        let Camera { target, yaw_radians, pitch_radians, distance, fov_y_radians, is_orthographic } = self.camera;
        let mut print = Fingerprint::default()
            .with(target)
            .with(u32::from(is_orthographic))
            .with([yaw_radians, pitch_radians, distance, fov_y_radians, self.ground_height.unwrap_or(f32::NAN)])
            .with(self.section.unwrap_or(Slab::EVERYWHERE).to_array())
            .with(self.tick)
            .with_solids(self);

        let mut shared = Vec::new();
        for instance in self.instances {
            let Pieces::Tinted(_, tints) = instance.pieces else { continue };
            let known = shared.iter().position(|&known| std::ptr::eq(known, tints));
            print = print.with(known.unwrap_or(shared.len()));
            if known.is_none() {
                shared.push(tints);
                print = tints.iter().fold(print, |print, tint| print.with(tint.color.with_alpha(tint.strength)));
            }
        }
        for puff in self.puffs {
            print = print.with(puff.at).with([puff.radius, puff.seed]).with(puff.color.with_alpha(puff.opacity));
        }
        print.0
    }

    /// Returns a hash of the marks: lines, outlines and ghosts. A frame in which only they have changed is cheap.
    pub fn marks_fingerprint(&self) -> u64 {
        let mut print = [self.hovered, self.selected, self.ghosts]
            .into_iter()
            .fold(Fingerprint::default(), Fingerprint::with_instances);
        for line in self.lines {
            print = print.with([line.from, line.to]).with(line.color.with_alpha(line.opacity));
            print = print.with(line.width_px).with(u32::from(line.on_top));
        }
        print.0
    }
}
