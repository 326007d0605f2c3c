//! Measures peak memory by asking the system, so that the program needs no allocator of its own.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const SAMPLE_INTERVAL: Duration = Duration::from_micros(500);
/// The system counts in pages, so this is the least that can be reported.
const PAGE_BYTES: usize = 4096;

fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Gives freed memory back to the system. Work that reused it would otherwise seem to need none.
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library does not offer this call")]
    // SAFETY: `malloc_trim` has no preconditions, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Runs `work`, and returns its result and the most by which the process's resident memory rose meanwhile.
pub fn peak_during<T>(work: impl FnOnce() -> T) -> (T, usize) {
    std::thread::scope(|scope| {
        let (working, ended) = channel::<()>();
        release_free_memory();
        let before = resident_bytes();
        let sampler = scope.spawn(move || {
            let mut peak = 0;
            while ended.recv_timeout(SAMPLE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                peak = peak.max(resident_bytes());
            }
            peak
        });
        let result = work();
        drop(working);
        let peak = resident_bytes().max(sampler.join().unwrap_or(0));
        (result, peak.saturating_sub(before).max(PAGE_BYTES))
    })
}
