//! The thread that simulates. The editor says where it wants the run to be, and the newest wish wins.

use super::player::Player;
use super::script::Script;
use crate::jobs::Crashed;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};
use topple_sim::capture::{FrameTimes, Step};
use topple_sim::design::Invalid;
use topple_sim::{Runner, Scene};
use topple_view::Effects;

/// A run that plays and cannot keep up is still shown this often.
const SHOWN_EVERY: Duration = Duration::from_millis(30);

/// After a preview the simulation waits this long, so that it does not get in the way of a playhead that is dragged.
const DRAG_PAUSE: Duration = Duration::from_millis(80);

pub enum Request {
    /// A new script comes with a version that is higher than any before.
    Script(u64, Script),
    /// `is_playing` has the steps on the way shown too.
    GoTo { step: u64, is_playing: bool },
    /// Reports what drawing this step took.
    Drew(u64, FrameTimes),
}

/// The run at one step.
pub struct Snapshot {
    /// The number of the script that it follows.
    pub version: u64,
    pub first_scene: Arc<Scene>,
    pub scene: Arc<Scene>,
    pub runner: Runner,
    pub effects: Effects,
    pub quiet_steps: u32,
    /// It has only the recorded poses of its step, and the whole state will follow.
    pub is_preview: bool,
    pub records: Vec<Arc<Step>>,
    pub gpu_error: Option<String>,
}

/// A snapshot, or the script that was refused and why.
pub type Answer = Result<Snapshot, (u64, Invalid)>;

pub struct Worker {
    requests: Sender<Request>,
    snapshots: Receiver<Answer>,
    reached: Arc<AtomicU64>,
}

impl Worker {
    /// `wake` is called from the thread when there is a snapshot to take.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let ((requests, inbox), (outbox, snapshots)) = (channel(), channel());
        let reached = Arc::<AtomicU64>::default();
        let mut simulator =
            Simulator { player: None, version: 0, target: 0, is_playing: false, reached: reached.clone() };
        std::thread::spawn(move || {
            simulator.serve(&inbox, |snapshot| {
                // A snapshot in which nothing moves can wait, or it and the clock would keep each other going.
                let can_wait =
                    snapshot.as_ref().is_ok_and(|own| own.quiet_steps > super::QUIET_STEPS && !own.is_preview);
                _ = outbox.send(snapshot);
                if !can_wait {
                    wake();
                }
            })
        });
        Self { requests, snapshots, reached }
    }

    pub fn ask(&self, request: Request) {
        _ = self.requests.send(request);
    }

    /// The newest answer.
    pub fn take(&self) -> Result<Option<Answer>, Crashed> {
        match self.snapshots.try_recv() {
            Ok(snapshot) => Ok(self.snapshots.try_iter().last().or(Some(snapshot))),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(Crashed),
        }
    }

    /// The step that the thread has got to, shown or not.
    pub fn reached(&self) -> u64 {
        self.reached.load(Ordering::Relaxed)
    }
}

struct Simulator {
    player: Option<Player>,
    version: u64,
    target: u64,
    is_playing: bool,
    reached: Arc<AtomicU64>,
}

impl Simulator {
    /// Returns when the editor lets go.
    fn serve(&mut self, inbox: &Receiver<Request>, show: impl Fn(Answer)) {
        let (mut shown, mut shown_at) = (None, Instant::now());
        let (mut previewed, mut wait) = (None, Duration::ZERO);
        loop {
            let is_there = self.player.as_ref().is_none_or(|player| player.simulation.steps() == self.target);
            let pause = std::mem::take(&mut wait);
            let first = match inbox.recv_timeout(if is_there { Duration::MAX } else { pause }) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let worked = self.take_in(first.into_iter().chain(inbox.try_iter())).and_then(|()| {
                let Some(player) = &mut self.player else { return Ok(()) };
                let wanted = Some((self.version, self.target));
                if !self.is_playing
                    && std::mem::replace(&mut previewed, wanted) != wanted
                    && let Some(picture) = player.preview(self.target)
                {
                    show(Ok(Snapshot { is_preview: true, ..snapshot_of(player, self.version, picture) }));
                    shown = None;
                    wait = DRAG_PAUSE;
                    return Ok(());
                }
                if player.simulation.steps() != self.target {
                    player.approach(self.target)?;
                }
                let now = (self.version, player.simulation.steps());
                self.reached.store(now.1, Ordering::Relaxed);
                let is_on_the_way = self.is_playing
                    && shown_at.elapsed() > SHOWN_EVERY
                    && self.target.abs_diff(now.1) <= super::LEAD_STEPS;
                if shown != Some(now) && (now.1 == self.target || is_on_the_way) {
                    let picture = (player.simulation.look(&player.script)?, player.simulation.effects.clone());
                    show(Ok(snapshot_of(player, self.version, picture)));
                    shown = Some(now);
                    shown_at = Instant::now();
                }
                Ok(())
            });
            if let Err(invalid) = worked {
                self.player = None;
                show(Err((self.version, invalid)));
            }
        }
    }

    fn take_in(&mut self, requests: impl Iterator<Item = Request>) -> Result<(), Invalid> {
        let mut newest = None;
        for request in requests {
            match request {
                Request::Script(version, script) => {
                    self.version = version;
                    newest = Some(script);
                }
                Request::GoTo { step, is_playing } => {
                    self.target = step;
                    self.is_playing = is_playing;
                }
                Request::Drew(step, times) => {
                    let record =
                        self.player.as_mut().and_then(|player| player.records.get_mut(step.checked_sub(1)? as usize));
                    if let Some(record) = record
                        && record.frame.is_none()
                    {
                        Arc::make_mut(record).frame = Some(times);
                    }
                }
            }
        }
        match (newest, &mut self.player) {
            (Some(script), Some(player)) => player.adopt(script),
            (Some(script), None) => Player::new(script).map(|player| self.player = Some(player)),
            (None, _) => Ok(()),
        }
    }
}

fn snapshot_of(player: &Player, version: u64, (runner, effects): (Runner, Effects)) -> Snapshot {
    Snapshot {
        version,
        first_scene: player.script.scene.clone(),
        scene: player.script.latest_scene().clone(),
        runner,
        effects,
        quiet_steps: player.simulation.quiet_steps,
        is_preview: false,
        records: player.records.clone(),
        gpu_error: player.adapter.error().filter(|_| player.script.uses_gpu).map(str::to_owned),
    }
}
