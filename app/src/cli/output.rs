//! How every command reports: text or JSON on standard output, problems on standard error.

use crate::disk::{Kind, Output, unwritable};
use crate::project::document::inputs_near;
use miette::{
    LabeledSpan, MietteDiagnostic, MietteError, MietteHandlerOpts, MietteSpanContents, ReportHandler, Severity,
    SourceCode, SourceSpan, SpanContents,
};
use serde_json::{Value, json};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use topple_sim::text::{Diagnostic, Place};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Success = 0,
    /// An expectation or an invariant did not hold.
    Failed = 1,
    BadInput = 2,
}

#[derive(Default)]
pub struct Report {
    pub lines: Vec<String>,
    /// The JSON object that `--json` prints. `warnings` is added to it.
    pub json: Value,
    pub warnings: Vec<Diagnostic>,
    pub status: Status,
}

/// Converts a value to JSON by way of text, so that 0.1 in single precision does not come out as 0.10000000149.
pub fn to_json(value: &impl serde::Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// Reports a command line that was not understood, or prints the help or version that it asked for.
pub fn misuse(error: &clap::Error) -> Status {
    if !error.use_stderr() {
        return after_printing(error.print(), Status::Success);
    }
    if !std::env::args_os().any(|argument| argument == "--json") {
        _ = error.print();
        return Status::BadInput;
    }
    let text = error.to_string();
    let cause = text.trim_start_matches("error:").split("\n\n").next().unwrap_or_default();
    let error = Diagnostic::new("the command line", cause.split_whitespace().collect::<Vec<_>>().join(" "));
    finish(Err(error.with_help("`topple --help` lists the commands and their flags")), true)
}

pub fn finish(result: Result<Report, Diagnostic>, wants_json: bool) -> Status {
    let mut report = result.unwrap_or_else(|error| {
        print_diagnostic(&error, Severity::Error);
        let (line, column) = error.place.as_ref().map(|place| (place.line, place.column)).unzip();
        let file = error.path.to_string_lossy();
        let json = json!({ "error": { "file": file, "line": line, "column": column, "cause": error.cause, "help": error.help } });
        Report { json, status: Status::BadInput, ..Report::default() }
    });
    report.warnings.iter().for_each(|warning| print_diagnostic(warning, Severity::Warning));
    if wants_json {
        report.json["warnings"] = report.warnings.iter().map(ToString::to_string).collect();
        report.lines = vec![report.json.to_string()];
    }
    let print = |line: &String| writeln!(io::stdout(), "{}", if wants_json { line.clone() } else { printable(line) });
    after_printing(report.lines.iter().try_for_each(print), report.status)
}

/// Turns a failure to print into a failing status, so that a script does not take a lost result for a success.
fn after_printing(printed: io::Result<()>, status: Status) -> Status {
    match printed.and_then(|()| io::stdout().flush()) {
        // A reader that has seen enough and closed the pipe is no failure.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            print_diagnostic(&unwritable(Path::new("standard output"), &error), Severity::Error);
            Status::BadInput
        }
        _ => status,
    }
}

/// The one line that a diagnostic keeps of a file, with the file's name.
struct Line(String, Place);

impl SourceCode for Line {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Self(name, Place { line, column, line_text, .. }) = self;
        let (whole, line, column) = ((0..line_text.len()).into(), *line as usize - 1, *column as usize - 1);
        Ok(Box::new(MietteSpanContents::new_named(name.clone(), line_text.as_bytes(), whole, line, column, 1)))
    }
}

/// Replaces control characters, with which a name could send commands to the terminal.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !letter.is_ascii_whitespace(), "?")
}

fn print_diagnostic(diagnostic: &Diagnostic, severity: Severity) {
    let mut message = MietteDiagnostic::new("").with_severity(severity);
    message.help = diagnostic.help.as_deref().map(printable);
    let (path, cause) = (printable(&diagnostic.path.to_string_lossy()), printable(&diagnostic.cause));
    let report = match &diagnostic.place {
        Some(place) => {
            message.message = format!("{path}:{}:{}: {cause}", place.line, place.column);
            let label = LabeledSpan::underline(place.underlined_bytes());
            let mut place = place.clone();
            place.line_text = place.line_text.replace(|letter: char| letter.is_ascii_control() && letter != '\t', "?");
            miette::Report::new(message.with_label(label)).with_source_code(Line(path, place))
        }
        None => {
            message.message = format!("{path}: {cause}");
            miette::Report::new(message)
        }
    };
    let handler = MietteHandlerOpts::new().context_lines(0).wrap_lines(false).build();
    _ = writeln!(io::stderr(), "{}", std::fmt::from_fn(|formatter| handler.debug(report.as_ref(), formatter)));
}

/// Checks and returns the output file that a flag names, if it was given. `read` lists the work's inputs.
pub fn file(path: Option<&Path>, kind: Kind, read: &[PathBuf]) -> Result<Option<Output>, Diagnostic> {
    path.map(|path| Output::new(path, kind, &inputs_near(path, read))).transpose()
}
