//! Opens the window.

use super::{Editor, dialogs};
use crate::document::{Document, Location, Sample};
use std::path::{Path, PathBuf};
use topple_sim::text::Diagnostic;

const LAST_PROJECT_KEY: &str = "last project";

pub fn launch(path: Option<PathBuf>) -> Result<(), Diagnostic> {
    // A bad path is reported where it was typed, before any window opens.
    let document = path.as_deref().map(Document::open).transpose()?;
    let mut viewport = egui::ViewportBuilder::default()
        .with_app_id("topple")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    viewport.icon = crate::ui::icon::application().map(Into::into);

    let create = |context: &eframe::CreationContext| {
        let last = context.storage.and_then(|storage| storage.get_string(LAST_PROJECT_KEY));
        let (document, unopened) = match (document, last.map(|path| Document::open(Path::new(&path)))) {
            (Some(document), _) | (None, Some(Ok(document))) => (document, Ok(())),
            (None, last) => (Document::open(Path::new(Sample::FIRST))?, last.transpose().map(drop)),
        };
        let mut editor = Editor::new(context, document, Box::new(dialogs::native))?;
        editor.notices.report(unopened);
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    eframe::run_native("Topple", eframe::NativeOptions { viewport, ..Default::default() }, Box::new(create)).map_err(
        |error| {
            Diagnostic::new("the editor", format!("it cannot start: {error}"))
                .with_help("it needs a display and a graphics adapter; the commands in `topple --help` need no display")
        },
    )
}

pub(super) fn remember(location: &Location, storage: &mut dyn eframe::Storage) {
    let path = match location {
        Location::Sample(_) => location.path().to_owned(),
        _ => std::path::absolute(location.path()).unwrap_or_default(),
    };
    storage.set_string(LAST_PROJECT_KEY, path.to_string_lossy().into_owned());
}
