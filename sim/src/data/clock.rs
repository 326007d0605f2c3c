//! The wall clock that steps are timed with. Nothing in a run depends on it.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use std::time::Instant;

/// Bare WebAssembly has no clock, and one from JavaScript would tie every host to one kind of glue. All timings there are
/// zero.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
#[derive(Clone, Copy)]
pub struct Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod stopped {
    use super::Instant;
    use std::time::Duration;

    impl Instant {
        pub fn now() -> Self {
            Self
        }
    }

    impl std::ops::Sub for Instant {
        type Output = Duration;

        fn sub(self, _: Self) -> Duration {
            Duration::ZERO
        }
    }
}
