//! A recorded run: the hash, counters and timings of each step.

use crate::binary::{self, Format, FormatError};
use crate::destruction::Destruction;
use crate::hash::StateHash;
use crate::report::{Counters, Timings};
use crate::text::Diagnostic;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

const FORMAT: Format = Format { kind: "capture", magic: *b"TOPPLE\0C", version: 1 };

/// One step of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// The number of steps that had ended, with this one.
    pub number: u64,
    /// The state after it.
    pub hash: StateHash,
    /// How much there was of everything.
    pub counters: Counters,
    /// How long it took.
    pub timings: Timings,
    /// The largest energy sum of any building, in joules.
    pub peak_energy: f32,
}

impl Step {
    /// The step that has just ended.
    pub fn of(destruction: &Destruction) -> Self {
        Self {
            number: destruction.steps(),
            hash: destruction.hash(),
            counters: *destruction.counters(),
            timings: *destruction.timings(),
            peak_energy: destruction.buildings().map(|building| building.recent_energy()).fold(0.0, f32::max),
        }
    }
}

/// Writes a capture step by step, so that a crash loses only the last one.
pub struct Recorder<W> {
    out: W,
    record: Vec<u8>,
}

impl<W: Write> Recorder<W> {
    /// Starts a capture. The title is for people to tell captures apart.
    pub fn new(mut out: W, title: &str) -> io::Result<Self> {
        let mut record = FORMAT.header();
        binary::write_record(&mut record, &title);
        out.write_all(&record)?;
        Ok(Self { out, record })
    }

    /// Adds a step.
    pub fn record(&mut self, step: &Step) -> io::Result<()> {
        self.record.clear();
        binary::write_record(&mut self.record, step);
        self.out.write_all(&self.record)
    }

    /// Flushes what is left, and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        Ok(self.out)
    }
}

/// A capture in memory.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Capture {
    /// What was run.
    pub title: String,
    /// In order.
    pub steps: Vec<Step>,
    /// The file ended in the middle of a step, which is left out.
    pub is_cut_off: bool,
}

impl Capture {
    /// Loads the content of a capture file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut records = FORMAT.open(bytes)?;
        let mut capture = Self { title: binary::read_record(&mut records)?, ..Self::default() };
        while !records.is_empty() && !capture.is_cut_off {
            match binary::read_record(&mut records) {
                Ok(step) => capture.steps.push(step),
                Err(FormatError::CutOff) => capture.is_cut_off = true,
                Err(error) => return Err(error),
            }
        }
        Ok(capture)
    }

    /// Loads a capture file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        binary::read_file(path.as_ref(), Self::from_bytes)
    }

    /// Writes it as a [`Recorder`] would have.
    pub fn write<W: Write>(&self, out: W) -> io::Result<W> {
        let mut recorder = Recorder::new(out, &self.title)?;
        self.steps.iter().try_for_each(|step| recorder.record(step))?;
        recorder.finish()
    }
}

/// The typical and the worst of some times.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// Half are no longer.
    pub median: Duration,
    /// All but one in a hundred are no longer.
    pub p99: Duration,
    /// The longest.
    pub worst: Duration,
}

impl FromIterator<Duration> for Spread {
    fn from_iter<Times: IntoIterator<Item = Duration>>(times: Times) -> Self {
        let mut times: Vec<Duration> = times.into_iter().collect();
        times.sort_unstable();
        let at = |percent: usize| {
            times.get((times.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
        };
        Self { median: at(50), p99: at(99), worst: at(100) }
    }
}
