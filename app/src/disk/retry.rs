//! Waits for a virus scanner or an indexer, which on Windows hold a new file open for a moment.

use std::io;
use std::path::Path;
use std::time::Duration;

/// Windows' codes for access denied, a sharing violation and a lock violation.
const BLOCKED_ON_WINDOWS: [i32; 3] = [5, 32, 33];
/// The waits double from one millisecond, so they add up to about four seconds.
const MOST_WAITS: u32 = 12;

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    while_blocked(|| std::fs::rename(from, to))
}

pub fn while_blocked<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let blocked: &[i32] = if cfg!(windows) { &BLOCKED_ON_WINDOWS } else { &[] };
    retry(blocked, std::thread::sleep, attempt)
}

fn retry<T>(
    blocked: &[i32],
    mut wait: impl FnMut(Duration),
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for waits in 0..MOST_WAITS {
        match attempt() {
            Err(error) if error.raw_os_error().is_some_and(|code| blocked.contains(&code)) => {
                wait(Duration::from_millis(1 << waits));
            }
            result => return result,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the outcome and the total wait, for an operation that fails with `code` so many times.
    fn outcome(code: i32, failures: u32) -> (Result<(), Option<i32>>, Duration) {
        let mut waited = Duration::ZERO;
        let mut errors = (0..failures).map(|_| io::Error::from_raw_os_error(code));
        let result = retry(&BLOCKED_ON_WINDOWS, |wait| waited += wait, || errors.next().map_or(Ok(()), Err));
        (result.map_err(|error| error.raw_os_error()), waited)
    }

    #[test]
    fn a_rename_that_a_scanner_blocks_is_tried_again() {
        for code in BLOCKED_ON_WINDOWS {
            assert_eq!(outcome(code, 3), (Ok(()), Duration::from_millis(7)));
        }
    }

    #[test]
    fn a_lasting_block_is_reported_after_seconds_and_another_error_at_once() {
        assert_eq!(outcome(32, u32::MAX), (Err(Some(32)), Duration::from_millis(4095)));
        assert_eq!(outcome(2, 1), (Err(Some(2)), Duration::ZERO));
    }
}
