//! Opens the window.

use super::playing::is_capture;
use super::{DeviceLoss, Dialogs, Editor, dialogs, platform};
use crate::editor::state::{Preferences, Sheet};
use crate::project::document::{Document, Sample};
use eframe::egui_wgpu::WgpuSetupCreateNew;
use std::path::Path;
use topple_render::Gpu;
use topple_sim::capture::Capture;
use topple_sim::text::Diagnostic;

const APP_ID: &str = "topple";

/// Says what the editor opens first.
pub enum Start {
    /// The last project, or a sample.
    Usual,
    Document(Box<Document>),
    /// A capture plays over the usual project.
    Capture(Box<Capture>),
}

impl Start {
    pub fn at(path: &Path) -> Result<Self, Diagnostic> {
        if is_capture(path) {
            return Ok(Self::Capture(Capture::read(path)?.into()));
        }
        Ok(Self::Document(Document::open(path)?.into()))
    }

    pub fn editor(self, creation: &eframe::CreationContext, dialogs: Dialogs) -> Result<Editor, Diagnostic> {
        if let Self::Document(document) = self {
            return Editor::new(creation, *document, dialogs);
        }
        let last = Preferences::load(creation.storage).last.map(|path| Document::open(&path));
        let mut editor = match last {
            Some(Ok(document)) => Editor::new(creation, document, dialogs)?,
            unopened => {
                let mut editor = Editor::new(creation, Document::open(Path::new(Sample::FIRST))?, dialogs)?;
                editor.state.view.sheet = Some(Sheet::Start);
                editor.notices.report(unopened.transpose().map(drop));
                editor
            }
        };
        if let Self::Capture(capture) = self {
            editor.state.view.sheet = None;
            editor.show_capture(*capture);
        }
        Ok(editor)
    }
}

pub fn launch(path: Option<&Path>) -> Result<(), Diagnostic> {
    let has_console = platform::leave_own_console();
    // A bad path is reported where it was typed, before any window opens.
    let outcome = path.map_or(Ok(Start::Usual), Start::at).and_then(run_window);
    if !has_console && let Err(error) = &outcome {
        let message = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Topple");
        message.set_description(error.to_string()).show();
    }
    outcome
}

fn run_window(start: Start) -> Result<(), Diagnostic> {
    let mut viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    viewport.icon = crate::editor::widgets::icon::application().map(Into::into);
    // The theme adds the system's fonts, so that rendered pictures get them too.
    let mut options = eframe::NativeOptions { viewport, system_font_fallback: false, ..Default::default() };
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.backends = Gpu::backends();
    options.wgpu_options.wgpu_setup = setup.into();

    let device_loss = DeviceLoss::default();
    let create = |creation: &eframe::CreationContext| {
        platform::make_quit_ask_first();
        let mut editor = start.editor(creation, Box::new(dialogs::native))?;
        editor.report_device_loss_to(device_loss.clone());
        if let Some(folder) = eframe::storage_dir(APP_ID) {
            editor.autosave_in(folder.join("autosave"));
        }
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    device_loss.catch(|| {
        eframe::run_native("Topple", options, Box::new(create)).map_err(|error| {
            Diagnostic::new("the editor", format!("it cannot start: {error}"))
                .with_help("it needs a display and a graphics adapter; the commands in `topple --help` need no display")
        })
    })
}
