//! Gets a path from the user, from a file dialog or typed, and does with it what was wanted.

use super::Editor;
use super::dialogs::{Question, Reply};
use super::leaving::Departure;
use crate::editor::state::TextureKind;
use crate::editor::widgets::dialog::{self, Answer};
use crate::editor::widgets::theme::color;
use crate::paths::{canonical, folder_of};
use crate::project::document::Location;
use egui::{Key, RichText, TextEdit};
use std::path::{Path, PathBuf};
use topple_sim::Name;
use topple_sim::text::Diagnostic;

const NO_DIALOG: &str = "No file dialog can be shown, because this desktop has neither an XDG portal nor zenity. \
                         Install one of them, or type the path here.";

#[derive(Clone)]
pub enum Purpose {
    Open,
    NewProject,
    SaveAs { then: Option<Departure> },
    Import,
    AddScenery,
    Texture { material: Name, kind: TextureKind },
    Export { on_save: bool },
    OpenCapture,
    CompareCapture,
    SaveCapture,
    ExportTrace,
    ExportTable,
}

impl Purpose {
    fn question(&self) -> Question {
        match self {
            Self::Open => Question::Open,
            Self::NewProject | Self::SaveAs { .. } => Question::SaveProjectIn,
            Self::Import => Question::ImportModel,
            Self::AddScenery => Question::AddScenery,
            Self::Texture { .. } => Question::ChooseTexture,
            Self::Export { .. } => Question::ExportTo,
            Self::OpenCapture | Self::CompareCapture => Question::OpenCapture,
            Self::SaveCapture => Question::SaveCapture,
            Self::ExportTrace => Question::SaveTrace,
            Self::ExportTable => Question::SaveTable,
        }
    }
}

/// The stand-in for a file dialog.
pub struct TypedPath {
    purpose: Purpose,
    /// The folder that a relative path starts from.
    near: PathBuf,
    text: String,
    error: Option<Diagnostic>,
}

impl TypedPath {
    /// Takes a path as a shell or a file manager would have it: quoted, or with `~` for the home folder.
    fn path(&self) -> Option<PathBuf> {
        let typed = Path::new(self.text.trim().trim_matches(['"', '\'']));
        match typed.strip_prefix("~") {
            _ if typed.as_os_str().is_empty() => None,
            Ok(rest) => Some(std::env::home_dir()?.join(rest)),
            Err(_) => Some(self.near.join(typed)),
        }
    }
}

impl Editor {
    pub(super) fn choose_path(&mut self, purpose: Purpose) -> Result<(), Diagnostic> {
        let near = match &self.state.session.document().location {
            Location::Project(root) => canonical(root).ok(),
            Location::Building { file, .. } => canonical(folder_of(file)).ok(),
            Location::Sample(_) => None,
        };
        match (self.dialogs)(purpose.question(), near.as_deref()) {
            Reply::Chosen(path) => return self.use_path(purpose, path),
            Reply::Cancelled => {}
            Reply::NoDialog => {
                let near = near.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
                let text = purpose.question().suggested_file_name().to_owned();
                self.typed_path = Some(TypedPath { purpose, near, text, error: None });
            }
        }
        Ok(())
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) -> Result<(), Diagnostic> {
        match purpose {
            Purpose::Open => self.open(&path),
            Purpose::NewProject => self.new_project(path),
            Purpose::SaveAs { then } => {
                self.save_as(&path)?;
                then.map_or(Ok(()), |departure| self.save_and_go(departure))
            }
            Purpose::Import if !path.exists() => Err(Diagnostic::new(path, "there is no such file")),
            Purpose::Import => {
                self.importer.open(path);
                Ok(())
            }
            Purpose::AddScenery => self.add_scenery_file(&path),
            Purpose::Texture { material, kind } => self.use_texture(&material, kind, &path),
            Purpose::Export { on_save } => {
                self.export_to(path, on_save);
                Ok(())
            }
            Purpose::OpenCapture => self.open_capture(&path),
            Purpose::CompareCapture => self.compare_with_capture(&path),
            Purpose::SaveCapture => self.save_capture(&path),
            Purpose::ExportTrace => self.export_trace(&path),
            Purpose::ExportTable => self.export_table(&path),
        }
    }

    pub(super) fn ask_for_typed_path(&mut self) {
        let Some(mut typed) = self.typed_path.take() else { return };
        let mut is_entered = false;
        let answer =
            dialog::ask_with(&self.context, typed.purpose.question().title(), NO_DIALOG, ["OK", "Cancel"], |ui| {
                ui.add_space(10.0);
                let field = ui.add(TextEdit::singleline(&mut typed.text).desired_width(f32::INFINITY));
                field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Path"));
                is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
                ui.label(match &typed.error {
                    Some(error) => RichText::new(error.to_string()).color(color::ERROR),
                    None => RichText::new(format!("A relative path starts at {}", typed.near.display()))
                        .color(color::TEXT_WEAK),
                });
            });
        if matches!(answer, Answer::Button(1) | Answer::Dismissed) {
            return;
        }
        if (is_entered || matches!(answer, Answer::Button(0)))
            && let Some(path) = typed.path()
        {
            self.context.request_repaint();
            let Err(error) = self.use_path(typed.purpose.clone(), path) else { return };
            typed.error = Some(error);
        }
        self.typed_path = Some(typed);
    }
}
