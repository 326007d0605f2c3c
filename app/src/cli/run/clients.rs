//! `topple run --clients`: replicates the run over a simulated link.

use crate::cli::number_in;
use crate::cli::output::{Report, Status};
use serde_json::json;
use topple_sim::limits::MAX_SECONDS;
use topple_sim::net::{ClientId, LinkConditions, ServerSettings, Trial};
use topple_sim::text::Diagnostic;
use topple_sim::{Runner, Scene};

/// Once the run has ended, the clients have this many seconds to hear the rest.
const MOST_OVERTIME_SECS: f32 = 120.0;
/// The server may take this many seconds to find that there is more to say.
const QUIET_SECS: f32 = 1.5;

#[derive(clap::Args)]
pub struct ClientArgs {
    /// Replicate the run to this many clients, over a simulated link
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    clients: Option<u16>,
    /// The share of packets that the link loses, each way
    #[arg(long, value_name = "SHARE", requires = "clients", default_value_t = 0.0, value_parser = number_in(0.0, 0.9))]
    loss: f32,
    /// How long a packet takes, each way
    #[arg(long, value_name = "MS", requires = "clients", default_value_t = 0.0, value_parser = number_in(0.0, 5000.0))]
    latency_ms: f32,
    /// The last client joins after this many seconds
    #[arg(long, value_name = "T", requires = "clients", value_parser = number_in(0.0, MAX_SECONDS))]
    join_at: Option<f32>,
}

pub struct Clients<'a> {
    scene: &'a Scene,
    trial: Trial,
    /// When the last client joins, until it has.
    join_at: Option<f32>,
    late: Option<ClientId>,
}

fn failed(error: impl ToString) -> Diagnostic {
    Diagnostic::new("--clients", error.to_string())
}

impl<'a> Clients<'a> {
    /// Returns nothing unless clients are asked for. The run is to last `seconds`.
    pub fn start(args: &ClientArgs, scene: &'a Scene, seed: u64, seconds: f32) -> Result<Option<Self>, Diagnostic> {
        let Some(count) = args.clients else { return Ok(None) };
        if let Some(time) = args.join_at.filter(|&time| time > seconds) {
            return Err(Diagnostic::new("--join-at", format!("the run ends after {seconds} s, before {time} s")));
        }
        let mut link = LinkConditions::default();
        link.loss = args.loss;
        link.latency_secs = args.latency_ms / 1000.0;
        link.seed = seed;
        let mut trial = Trial::new(ServerSettings::default(), link).map_err(failed)?;
        for _ in u16::from(args.join_at.is_some())..count {
            trial.join(scene).map_err(failed)?;
        }
        Ok(Some(Self { scene, trial, join_at: args.join_at, late: None }))
    }

    pub fn step(&mut self, runner: &Runner) -> Result<(), Diagnostic> {
        if self.join_at.take_if(|time| runner.step_at(*time) <= runner.destruction().steps()).is_some() {
            self.late = Some(self.trial.join(self.scene).map_err(failed)?);
        }
        self.trial.step(runner.destruction(), runner.step_secs()).map_err(failed)
    }

    /// Lets what is on its way arrive, while the server's world stays as the run left it, and reports.
    pub fn finish(mut self, runner: &Runner, report: &mut Report) -> Result<(), Diagnostic> {
        let mean = self.trial.peers.first().map_or(0.0, |peer| peer.bandwidth.mean_kbit_per_sec());
        let mut quiet_steps = 0;
        for _ in 0..runner.step_at(MOST_OVERTIME_SECS) {
            self.step(runner)?;
            quiet_steps = if self.trial.has_delivered() { quiet_steps + 1 } else { 0 };
            if quiet_steps > runner.step_at(QUIET_SECS + 2.0 * self.trial.conditions.latency_secs) {
                break;
            }
        }
        let peers = &self.trial.peers;
        let agreements: Vec<_> = peers.iter().map(|peer| peer.agreement(runner.destruction())).collect();
        let differing = agreements.iter().map(|own| own.pieces_that_differ).max().unwrap_or(0);
        let error = agreements.iter().map(|own| own.worst_rest_error).fold(0.0, f32::max);
        let peak = peers.iter().map(|peer| peer.bandwidth.peak_kbit_per_sec()).fold(0.0, f32::max);
        let join_bytes = self.late.map_or(0, |late| self.trial.server.join_bytes(late));

        let states = if differing == 0 { "every state matches".into() } else { format!("{differing} pieces DIFFER") };
        report.lines.push(format!(
            "clients       {}: {states}; resting pieces within {:.1} mm",
            peers.len(),
            error * 1000.0
        ));
        report.lines.push(format!("bandwidth     {mean:.1} kbit/s on average, {peak:.1} at the peak, for one client"));
        report.lines.extend(self.late.map(|_| format!("late join     {join_bytes} bytes")));
        report.json["replication"] = json!({
            "states_match": differing == 0,
            "worst_rest_error": error,
            "mean_kbit_per_s": mean,
            "peak_kbit_per_s": peak,
            "join_bytes": join_bytes,
        });
        if differing > 0 {
            report.status = Status::Failed;
        }
        Ok(())
    }
}
