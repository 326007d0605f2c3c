//! Runs the real program in a temporary folder.

use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        std::fs::write(path, content).expect("a written file");
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect(name)
    }

    pub fn rename(&self, from: &str, to: &str) {
        std::fs::rename(self.path(from), self.path(to)).expect(from);
    }

    /// Edits a file in place. `old` must be in it.
    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        self.write(name, self.replaced(name, old, new));
    }

    /// The same, as editors do that write a new file and rename it over the old.
    #[track_caller]
    pub fn replace_by_rename(&self, name: &str, old: &str, new: &str) {
        let draft = format!("{name}.tmp");
        self.write(&draft, self.replaced(name, old, new));
        self.rename(&draft, name);
    }

    #[track_caller]
    fn replaced(&self, name: &str, old: &str, new: &str) -> String {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`:\n{text}");
        text.replacen(old, new, 1)
    }

    /// Every file under a folder, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.path(folder), "")
    }

    /// Runs `topple` here, with arguments that may hold spaces.
    pub fn topple_with(&self, arguments: &[&str]) -> Outcome {
        self.outcome_of(Command::new(env!("CARGO_BIN_EXE_topple")).args(arguments))
    }

    /// Runs a shell's command line, in which `$TOPPLE` is the program.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Outcome {
        self.outcome_of(Command::new("sh").args(["-c", line]).env("TOPPLE", env!("CARGO_BIN_EXE_topple")))
    }

    fn outcome_of(&self, command: &mut Command) -> Outcome {
        // No command may need a display.
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let output = command.output().expect("topple starts");
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8 output");
        Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs a command line that is split at spaces.
    pub fn topple(&self, line: &str) -> Outcome {
        self.topple_with(&line.split_whitespace().collect::<Vec<_>>())
    }

    /// The JSON of a command that must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.topple(&format!("{line} --json")).exits(0).json()
    }

    /// The hash that `topple run` reaches with these arguments.
    #[track_caller]
    pub fn hash(&self, arguments: &str) -> String {
        self.json(&format!("run {arguments}"))["hash"].as_str().expect("a hash").to_owned()
    }

    /// The `error` of a command that must refuse its input.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> Value {
        let outcome = self.topple(&format!("{line} --json")).exits(2);
        let error = outcome.json()["error"].take();
        assert!(outcome.stderr.contains(error["cause"].as_str().expect("a cause")), "{outcome:#?}");
        error
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Standard output, which must be one JSON object and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        let json = serde_json::from_str(&self.stdout).unwrap_or(Value::Null);
        assert!(json.is_object(), "not one JSON object: {self:#?}");
        json
    }
}

fn files_under(folder: &Path, prefix: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).expect("a folder") {
        let entry = entry.expect("an entry");
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path(), &format!("{name}/")));
        } else {
            files.insert(name, std::fs::read(entry.path()).expect("a file"));
        }
    }
    files
}

#[track_caller]
pub fn number(json: &Value) -> f64 {
    json.as_f64().expect("a number")
}

#[track_caller]
pub fn list(json: &Value) -> &[Value] {
    json.as_array().expect("a list")
}

#[track_caller]
pub fn assert_near(json: &Value, expected: f64, tolerance: f64) {
    assert!((number(json) - expected).abs() <= tolerance, "{json} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(json: &Value, expected: [f64; 3]) {
    let found: [f64; 3] = serde_json::from_value(json.clone()).expect("a point");
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{json} is not {expected:?}");
}

#[track_caller]
pub fn assert_mentions(json: &Value, words: &str) {
    assert!(json.to_string().contains(words), "{json} does not mention `{words}`");
}
