//! `topple completions` and `topple desktop`: the shell's and the desktop's side of an installation.

use super::output::Report;
use crate::disk::{Inputs, Kind, Output};
use clap::CommandFactory;
use serde_json::json;
use std::path::{Path, PathBuf};
use topple_sim::text::Diagnostic;

const ENTRY: &str = include_str!("../../../icons/topple.desktop");
const ICON: &[u8] = include_bytes!("../../../icons/app.svg");

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct Desktop {
    /// The folder that holds applications/ and icons/ [default: $XDG_DATA_HOME, or ~/.local/share]
    folder: Option<PathBuf>,
}

pub fn completions(args: &Completions) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "topple", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Report { json: json!({ "script": script }), lines: vec![script], ..Report::default() }
}

pub fn desktop(args: &Desktop) -> Result<Report, Diagnostic> {
    let configured = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = args.folder.clone().or(configured).or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    let folder = folder.ok_or_else(|| Diagnostic::new("the command line", "there is no home folder; name a folder"))?;
    let program = std::env::current_exe().map_err(|error| Diagnostic::new("this program", error.to_string()))?;
    // A desktop's PATH seldom has Cargo's folder.
    let entry = ENTRY.replace("Exec=topple", &format!("Exec={}", quoted(&program)));
    let entry_path = folder.join("applications/topple.desktop");
    let icon_path = folder.join("icons/hicolor/scalable/apps/topple.svg");
    let entry_file = Output::new(&entry_path, Kind::DesktopEntry, &Inputs::default())?;
    let icon_file = Output::new(&icon_path, Kind::Svg, &Inputs::default())?;
    entry_file.write(entry.as_bytes())?;
    icon_file.write(ICON)?;
    let lines = vec![entry_path.display().to_string(), icon_path.display().to_string()];
    Ok(Report { json: json!({ "files": lines }), lines, ..Report::default() })
}

/// Quotes a path for a desktop entry, which escapes twice: once as an argument, and once as a value.
fn quoted(program: &Path) -> String {
    let escaped = |letter: char| match letter {
        '\\' => r"\\\\".into(),
        '"' | '`' | '$' => format!(r"\\{letter}"),
        '%' => "%%".into(),
        _ => letter.to_string(),
    };
    format!("\"{}\"", program.to_string_lossy().chars().map(escaped).collect::<String>())
}
