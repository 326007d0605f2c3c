//! The times of one case, and the way that noise is taken out of them.

use std::time::{Duration, Instant};
use topple_sim::capture::Spread;
use topple_sim::{Phase, StateHash};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// One run of a case. It is told whether this is the first.
pub type Run<'a> = Box<dyn FnMut(bool) -> Result<Sample, Failure> + 'a>;

/// A step of a simulation, or one whole job.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub total: Duration,
    /// The time of each phase. A job has none.
    pub phases: Vec<(Phase, Duration)>,
    /// Whether nothing moves in this step or after it.
    pub is_settled: bool,
}

impl Step {
    pub fn of(total: Duration) -> Self {
        Self { total, ..Self::default() }
    }

    pub fn phase(&self, wanted: Phase) -> Duration {
        self.phases.iter().find(|&&(phase, _)| phase == wanted).map_or(Duration::ZERO, |&(_, time)| time)
    }
}

/// What a collapse came to. A faster one counts only if this stays.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub hash: Option<StateHash>,
    /// The mean height of the solid pieces, weighted by volume, at the start and at the end.
    pub mean_heights: [f64; 2],
    /// The share of the volume that is not dust.
    pub kept: f64,
    /// Loose pieces at the end, each of which moved as one.
    pub pieces: usize,
    /// The pieces that got no body, which are not among those.
    pub cosmetic: u32,
    pub peak_bodies: u32,
    /// The most colliders that moved, and the most contact pairs.
    pub peak_colliders: u32,
    pub peak_pairs: u32,
    pub violations: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub steps: Vec<Step>,
    /// The most by which resident memory rose during the first round.
    pub peak_bytes: usize,
    pub outcome: Option<Outcome>,
}

impl Sample {
    pub fn of_steps(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { steps: steps.into_iter().collect(), ..Self::default() }
    }

    /// Times a job. Dropping its result is not counted.
    pub fn of_job<T, E: Into<Failure>>(job: impl FnOnce() -> Result<T, E>) -> Result<Self, Failure> {
        let (result, time) = timed(job);
        result.map(|_| Self::of_steps([Step::of(time)])).map_err(Into::into)
    }

    pub fn moving(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| !step.is_settled)
    }

    pub fn spread(&self) -> Spread {
        self.moving().map(|step| step.total).collect()
    }

    pub fn settled_spread(&self) -> Spread {
        self.steps.iter().filter(|step| step.is_settled).map(|step| step.total).collect()
    }

    /// Returns the share of the moving steps' time that is not rapier's.
    pub fn own_share(&self) -> f64 {
        let sum = |time: fn(&Step) -> Duration| self.moving().map(time).sum::<Duration>().as_secs_f64();
        1.0 - sum(|step| step.phase(Phase::Physics)) / sum(|step| step.total)
    }

    fn keep_least(&mut self, other: &Self) -> Result<(), Failure> {
        let hash = |sample: &Self| sample.outcome.as_ref().and_then(|outcome| outcome.hash);
        if hash(self) != hash(other) {
            return Err("two runs of one case ended with different hashes".into());
        }

        for (own, other) in self.steps.iter_mut().zip(&other.steps) {
            own.total = own.total.min(other.total);
            own.phases.iter_mut().zip(&other.phases).for_each(|(own, other)| own.1 = own.1.min(other.1));
        }
        Ok(())
    }
}

pub fn timed<T>(job: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (std::hint::black_box(job()), started.elapsed())
}

/// Runs every case in turn, `rounds` times over, and keeps each step's least time.
pub fn interleave(runs: &mut [Run], rounds: u32, mut starting: impl FnMut(usize)) -> Result<Vec<Sample>, Failure> {
    let mut samples: Vec<Sample> = Vec::new();
    for round in 0..rounds {
        for (place, run) in runs.iter_mut().enumerate() {
            starting(place);
            if round == 0 {
                samples.push(run(true)?);
            } else {
                samples[place].keep_least(&run(false)?)?;
            }
        }
    }
    Ok(samples)
}
