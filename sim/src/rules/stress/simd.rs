//! Runs a kernel with the widest SIMD instructions that the processor has.

/// Runs a kernel, which must be inlined with all that it calls. It has no fused multiply-add, so the bits are the same
/// either way.
#[inline(always)]
pub fn run<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: the processor has just been found to have the feature.
        #[expect(unsafe_code, reason = "there is no safe way to call it")]
        return unsafe { with_avx2(kernel) };
    }
    kernel()
}
