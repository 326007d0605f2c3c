//! The command line.

mod bench;
mod check;
mod desktop;
mod export;
mod gpu_debris;
mod import;
mod input;
mod new;
mod output;
mod render;
mod replay;
mod run;
mod stress;
mod test;
mod times;
mod tune;

use clap::{Parser, Subcommand};
use output::{Report, Status};
use std::path::PathBuf;
use std::process::ExitCode;
use topple_sim::text::Diagnostic;

/// Destructible buildings: an editor, and the commands that check, run and export what it makes.
///
/// A PATH is a project folder, its project.ron, a sample's name, or one building file.
#[derive(Parser)]
#[command(name = "topple", version)]
struct Cli {
    /// What to open in the editor: a PATH or a capture [default: the last project, or the house sample]
    path: Option<PathBuf>,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project
    New(new::Args),
    /// Validate and bake
    Check(check::Args),
    /// Simulate without a window
    Run(run::Args),
    /// Run every scenario's expectations
    Test(test::Args),
    /// Loads at rest, whatever the support rules
    Stress(stress::Args),
    /// Make a building of a model file
    Import(import::Args),
    /// Write the files that a game loads
    Export(export::Args),
    /// Draw a frame without a window
    Render(render::Args),
    /// Run a capture again and check its hashes
    Replay(replay::Args),
    /// Find the values that meet a scenario's expectations
    Tune(tune::Args),
    /// Run the benchmarks
    Bench(bench::Args),
    /// Print a script that completes these commands in a shell
    Completions(desktop::Completions),
    /// Add the editor to a Linux desktop's menu
    Desktop(desktop::Desktop),
}

impl Command {
    fn run(self) -> Result<Report, Diagnostic> {
        match self {
            Self::New(args) => new::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Run(args) => run::run(&args),
            Self::Test(args) => test::run(&args),
            Self::Stress(args) => stress::run(&args),
            Self::Import(args) => import::run(&args),
            Self::Export(args) => export::run(&args),
            Self::Render(args) => render::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Tune(args) => tune::run(&args),
            Self::Bench(args) => bench::run(&args),
            Self::Completions(args) => Ok(desktop::completions(&args)),
            Self::Desktop(args) => desktop::desktop(&args),
        }
    }
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return ExitCode::from(output::misuse(&error) as u8),
    };
    let status = match (cli.command, cli.path) {
        (Some(_), Some(path)) => output::finish(Err(Diagnostic::new(path, "a path goes after the command")), cli.json),
        (Some(command), None) => output::finish(command.run(), cli.json),
        (None, path) => crate::editor::launch(path.as_deref())
            .map_or_else(|error| output::finish(Err(error), cli.json), |()| Status::Success),
    };
    ExitCode::from(status as u8)
}

#[derive(clap::Args)]
struct Rate {
    /// Steps in a second, as the game will have
    #[arg(long, value_name = "HZ", default_value_t = 60.0, value_parser = number_in(30.0, 240.0))]
    rate: f32,
}

impl Rate {
    fn step_secs(&self) -> f32 {
        1.0 / self.rate
    }
}

/// Parses a number of at least `low` and at most `high`.
fn number_in(low: f32, high: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|number| (low..=high).contains(number))
            .ok_or(format!("expected a number from {low} to {high}"))
    }
}
