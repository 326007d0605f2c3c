//! What can go wrong.

/// Why a device, a model or an image could not be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The system offers nothing to draw with.
    #[error(
        "no graphics adapter found: install a Vulkan, Metal or DirectX 12 driver \
         (on Linux, mesa-vulkan-drivers also works without a GPU): {0}"
    )]
    NoAdapter(String),
    /// There is an adapter, but it cannot run the renderer.
    #[error("the graphics adapter cannot be used: {0}")]
    UnusableAdapter(String),
    /// A model refers to a vertex, piece or surface that it does not have.
    #[error("the model refers to {what} {index}, but has only {count}")]
    #[non_exhaustive]
    BadIndex {
        /// The kind of thing referred to.
        what: &'static str,
        /// The offending index.
        index: u32,
        /// How many of them the model has.
        count: usize,
    },
    /// A model's indices do not divide into triangles.
    #[error("the model has {0} indices, which is not a multiple of three")]
    PartialTriangle(usize),
    /// The corners of this triangle would move or vanish separately.
    #[error("the corners of triangle {0} differ in their piece or in what covers them")]
    TornTriangle(usize),
    /// This vertex is at an infinite or undefined position.
    #[error("the position of vertex {0} is not finite")]
    NonFiniteVertex(usize),
    /// This image has no pixels, or not as many as its size says.
    #[error("image {0} is empty, or does not have four bytes for each pixel")]
    BadImage(usize),
    /// The device has stopped working, and nothing more can be drawn with it.
    #[error("the graphics device was lost: {0}")]
    DeviceLost(String),
    /// The device refused some work, most often for want of memory.
    #[error("the graphics device failed: {0}")]
    DeviceFailed(String),
    /// Something does not fit in one buffer of this device.
    #[error("the {what} need {bytes} bytes, but the graphics device allows {limit_bytes}")]
    #[non_exhaustive]
    TooLarge {
        /// What was to be stored.
        what: &'static str,
        /// The size needed.
        bytes: u64,
        /// The size allowed.
        limit_bytes: u64,
    },
    /// Pixels were asked for before the first frame.
    #[error("nothing has been rendered yet")]
    NothingRendered,
    /// The device failed while handing an image back.
    #[error("could not read the image back from the graphics device: {0}")]
    Readback(String),
}

impl RenderError {
    pub(crate) fn check_size(what: &'static str, bytes: u64, limit_bytes: u64) -> Result<(), Self> {
        if bytes > limit_bytes {
            return Err(Self::TooLarge { what, bytes, limit_bytes });
        }
        Ok(())
    }
}
