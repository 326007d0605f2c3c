//! The questions that the editor asks about files. Tests answer them without a window.

use std::path::{Path, PathBuf};

pub const CAPTURE_ENDING: &str = "capture";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Open,
    SaveProjectIn,
    ImportModel,
    ExportTo,
    OpenCapture,
    SaveCapture,
    SaveTrace,
    SaveTable,
}

/// Gives the chosen path, or nothing if the user cancels. The path is a folder to start in.
pub type Dialogs = Box<dyn FnMut(Question, Option<&Path>) -> Option<PathBuf>>;

pub fn native(question: Question, near: Option<&Path>) -> Option<PathBuf> {
    let dialog = near.into_iter().fold(rfd::FileDialog::new(), rfd::FileDialog::set_directory);
    let captures = |dialog: rfd::FileDialog| dialog.add_filter("Captures", &[CAPTURE_ENDING]);
    match question {
        Question::Open => dialog.set_title("Open a project.ron or a building").add_filter("RON", &["ron"]).pick_file(),
        Question::SaveProjectIn => dialog.set_title("Choose an empty folder for the project").pick_folder(),
        Question::ImportModel => {
            dialog.set_title("Import a model").add_filter("Models", &crate::import::endings()).pick_file()
        }
        Question::ExportTo => dialog.set_title("Choose a folder to export to").pick_folder(),
        Question::OpenCapture => captures(dialog.set_title("Open a capture")).pick_file(),
        Question::SaveTrace => dialog.set_title("Export a trace for Perfetto").set_file_name("run.json").save_file(),
        Question::SaveTable => dialog.set_title("Export a table").set_file_name("run.csv").save_file(),
        Question::SaveCapture => {
            captures(dialog.set_title("Save the capture")).set_file_name(format!("run.{CAPTURE_ENDING}")).save_file()
        }
    }
}
