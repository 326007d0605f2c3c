//! Why the graphics card cannot simulate.

/// Why the graphics card cannot simulate. Cosmetic debris then follows Topple's own paths.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The device has less than wgpu's default limits.
    #[error("the graphics adapter has no compute shaders with {0} storage buffers; use Vulkan, Metal or DirectX 12")]
    Unsupported(u32),
    /// The device cannot hold this many pieces.
    #[error("the graphics adapter has room for {most} pieces and not {wanted}; lower `gpu_pieces`")]
    TooMany {
        /// The number that was asked for.
        wanted: u32,
        /// The number that would fit.
        most: u32,
    },
    /// The device refused the shaders or ran out of memory.
    #[error("the graphics adapter cannot run the debris solver: {0}")]
    Refused(String),
    /// The device was lost.
    #[error("the graphics device was lost")]
    Lost,
    /// The adapter of this name runs on OpenGL.
    #[error("the graphics adapter {0} runs on OpenGL, which Topple does not support; use Vulkan, Metal or DirectX 12")]
    OpenGl(String),
}
