//! Background work. Every long task of the editor runs as a [`Job`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;

/// Long work reports here how far it has got, and learns here that it should stop.
#[derive(Default)]
pub struct Progress {
    bake: topple_sim::Progress,
    runs: AtomicU64,
    steps: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Asks the work to end soon.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::SeqCst);
        self.bake.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::SeqCst)
    }

    /// Returns the progress to hand to a bake, so that cancelling the work cancels the bake.
    pub fn bake(&self) -> &topple_sim::Progress {
        &self.bake
    }

    /// Counts one simulated step, and returns whether the work should go on.
    pub fn step(&self) -> bool {
        self.steps.fetch_add(1, Ordering::Relaxed);
        !self.is_cancelled()
    }

    pub fn count_run(&self) {
        self.runs.fetch_add(1, Ordering::Relaxed);
    }

    pub fn runs(&self) -> u64 {
        self.runs.load(Ordering::Relaxed)
    }

    pub fn describe(&self) -> String {
        format!("{} runs done, {} steps", self.runs(), self.steps.load(Ordering::Relaxed))
    }
}

/// The work of a job panicked.
#[derive(Debug, thiserror::Error)]
#[error("it crashed, which is a bug in Topple")]
pub struct Crashed;

/// A slot for one piece of background work. The newest work wins, and dropping the job cancels it.
pub struct Job<T> {
    running: Option<(Arc<Progress>, JoinHandle<T>)>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> Job<T> {
    /// Runs `work` on another thread, and cancels any work that was running.
    pub fn start(&mut self, work: impl FnOnce(&Progress) -> T + Send + 'static)
    where
        T: Send + 'static,
    {
        self.cancel();
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        // The work gets a thread pool of its own, so that the viewport's physics does not queue behind it.
        let thread = std::thread::spawn(move || match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(|| work(&shared)),
            Err(_) => work(&shared),
        });
        self.running = Some((progress, thread));
    }

    /// Cancels the work and discards its result. To keep a partial result, cancel its [`Progress`] instead.
    pub fn cancel(&mut self) {
        if let Some((progress, _)) = self.running.take() {
            progress.cancel();
        }
    }

    /// Returns whether work has been started whose result has not been taken.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|(progress, _)| &**progress)
    }

    /// Takes the result if the work has ended.
    pub fn poll(&mut self) -> Option<Result<T, Crashed>> {
        if self.running.as_ref()?.1.is_finished() { self.wait() } else { None }
    }

    /// Blocks until the work ends, and takes its result.
    pub fn wait(&mut self) -> Option<Result<T, Crashed>> {
        self.running.take().map(|(_, thread)| thread.join().map_err(|_| Crashed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::{Receiver, channel};
    use std::time::Duration;

    /// Starts work that runs until it is cancelled. The receiver hears when it has ended.
    fn start_endless(job: &mut Job<u8>) -> Receiver<()> {
        let (sender, ended) = channel();
        job.start(move |progress| {
            while progress.step() {
                std::thread::sleep(Duration::from_millis(1));
            }
            sender.send(()).unwrap();
            0
        });
        ended
    }

    #[test]
    fn newer_work_cancels_older_work_and_only_its_result_is_seen() {
        let mut job = Job::default();
        let ended = start_endless(&mut job);
        assert!(job.poll().is_none() && job.is_running());
        job.start(|_| 7);
        ended.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(job.wait().unwrap().unwrap(), 7);
        assert!(job.poll().is_none() && !job.is_running());
    }

    #[test]
    fn dropping_a_job_cancels_its_work() {
        let ended = start_endless(&mut Job::default());
        ended.recv_timeout(Duration::from_secs(60)).unwrap();
    }

    #[test]
    fn a_panic_is_reported_as_a_crash() {
        let mut job = Job::<()>::default();
        job.start(|_| panic!("on purpose"));
        assert!(matches!(job.wait(), Some(Err(Crashed))));
    }
}
