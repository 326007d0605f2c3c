//! Opens the window.

use super::{Editor, LastWords, dialogs};
use crate::document::{Document, Sample};
use crate::state::{Preferences, Sheet};
use std::path::{Path, PathBuf};
use topple_sim::text::Diagnostic;

const APP_ID: &str = "topple";

pub fn launch(path: Option<PathBuf>) -> Result<(), Diagnostic> {
    // A bad path is reported where it was typed, before any window opens.
    let document = path.as_deref().map(Document::open).transpose()?;
    let mut viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    viewport.icon = crate::ui::icon::application().map(Into::into);

    let last_words = LastWords::default();
    let create = |context: &eframe::CreationContext| {
        let last = Preferences::load(context.storage).last;
        let is_first_run = document.is_none() && last.is_none();
        let (document, unopened) = match (document, last.map(|path| Document::open(&path))) {
            (Some(document), _) | (None, Some(Ok(document))) => (document, Ok(())),
            (None, last) => (Document::open(Path::new(Sample::FIRST))?, last.transpose().map(drop)),
        };
        let mut editor = Editor::new(context, document, Box::new(dialogs::native))?;
        editor.state.view.sheet = (is_first_run || unopened.is_err()).then_some(Sheet::Start);
        editor.notices.report(unopened);
        editor.speak_through(last_words.clone());
        if let Some(folder) = eframe::storage_dir(APP_ID) {
            editor.autosave_in(folder.join("autosave"));
        }
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    last_words.listen(|| {
        eframe::run_native("Topple", eframe::NativeOptions { viewport, ..Default::default() }, Box::new(create))
            .map_err(|error| {
                Diagnostic::new("the editor", format!("it cannot start: {error}")).with_help(
                    "it needs a display and a graphics adapter; the commands in `topple --help` need no display",
                )
            })
    })
}
