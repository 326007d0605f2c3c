//! What a frame may cost.

/// How finely frames are drawn. Changing it builds no pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Quality {
    /// No anti-aliasing, one coarse shadow map, and one particle in six.
    Low,
    /// Anti-aliasing, coarse shadows, and half the particles.
    Medium,
    /// Anti-aliasing, fine shadows, ambient occlusion, and every particle.
    #[default]
    High,
}

impl Quality {
    pub(crate) fn is_multisampled(self) -> bool {
        self > Self::Low
    }

    /// Returns whether shadows are filtered, and have a sharp cascade inside the wide one.
    pub(crate) fn has_full_shadows(self) -> bool {
        self > Self::Low
    }

    pub(crate) fn has_occlusion(self) -> bool {
        self == Self::High
    }

    pub(crate) fn shadow_texels(self) -> u32 {
        if self == Self::High { 2048 } else { 1024 }
    }

    /// One particle in this many is drawn. All are simulated, so none jumps when the quality changes.
    pub(crate) fn particle_stride(self) -> u32 {
        match self {
            Self::Low => 6,
            Self::Medium => 2,
            Self::High => 1,
        }
    }
}
