//! The questions that the editor asks about files. Tests answer them without a window.

use std::cell::Cell;
use std::path::{Path, PathBuf};

pub const CAPTURE_ENDING: &str = "capture";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Open,
    SaveProjectIn,
    ImportModel,
    AddScenery,
    ChooseTexture,
    ExportTo,
    OpenCapture,
    SaveCapture,
    SaveTrace,
    SaveTable,
}

impl Question {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a project.ron, a building or a capture",
            Self::SaveProjectIn => "Choose an empty folder for the project",
            Self::ImportModel => "Import a model",
            Self::AddScenery => "Add a model or a heightmap as scenery",
            Self::ChooseTexture => "Choose an image for the material",
            Self::ExportTo => "Choose a folder to export to",
            Self::OpenCapture => "Open a capture",
            Self::SaveCapture => "Save the capture",
            Self::SaveTrace => "Export a trace for Perfetto",
            Self::SaveTable => "Export a table",
        }
    }

    pub fn suggested_file_name(self) -> &'static str {
        match self {
            Self::SaveCapture => "run.capture",
            Self::SaveTrace => "run.json",
            Self::SaveTable => "run.csv",
            Self::Open
            | Self::SaveProjectIn
            | Self::ImportModel
            | Self::AddScenery
            | Self::ChooseTexture
            | Self::ExportTo
            | Self::OpenCapture => "",
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Reply {
    Chosen(PathBuf),
    Cancelled,
    /// The desktop cannot show a file dialog.
    NoDialog,
}

/// The path is a folder to start in.
pub type Dialogs = Box<dyn FnMut(Question, Option<&Path>) -> Reply>;

thread_local!(static HAS_FAILED: Cell<bool> = const { Cell::new(false) });

/// `rfd` returns the same for a dialog that was cancelled and one that never opened, and only logs the difference.
struct FailureLog;

impl log::Log for FailureLog {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error && metadata.target().starts_with("rfd")
    }

    fn log(&self, record: &log::Record) {
        // zenity is the last thing that it tries.
        if self.enabled(record.metadata()) && record.args().to_string().contains("zenity") {
            HAS_FAILED.set(true);
        }
    }

    fn flush(&self) {}
}

pub fn native(question: Question, near: Option<&Path>) -> Reply {
    if log::set_logger(&FailureLog).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
    let dialog =
        near.into_iter().fold(rfd::FileDialog::new(), rfd::FileDialog::set_directory).set_title(question.title());
    let name = question.suggested_file_name();
    let chosen = match question {
        Question::Open => dialog.add_filter("RON and captures", &["ron", CAPTURE_ENDING]).pick_file(),
        Question::SaveProjectIn | Question::ExportTo => dialog.pick_folder(),
        Question::ImportModel => dialog.add_filter("Models", &crate::import::endings()).pick_file(),
        Question::AddScenery => {
            dialog.add_filter("Models and heightmaps", &crate::import::scenery_endings()).pick_file()
        }
        Question::ChooseTexture => dialog.add_filter("Images", &topple_import::texture::ENDINGS).pick_file(),
        Question::OpenCapture => dialog.add_filter("Captures", &[CAPTURE_ENDING]).pick_file(),
        Question::SaveCapture => dialog.add_filter("Captures", &[CAPTURE_ENDING]).set_file_name(name).save_file(),
        Question::SaveTrace | Question::SaveTable => dialog.set_file_name(name).save_file(),
    };
    match chosen {
        Some(path) => Reply::Chosen(path),
        None if HAS_FAILED.take() => Reply::NoDialog,
        None => Reply::Cancelled,
    }
}
