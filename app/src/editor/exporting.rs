//! Exports in the background, to a folder that is remembered for each project, and then checks what was exported.

use super::Editor;
use super::choosing::Purpose;
use crate::editor::state::{ExportTo, Written};
use crate::project::document::BakeCache;
use crate::project::export::{self, Glb};
use std::path::PathBuf;
use topple_sim::text::Diagnostic;

impl Editor {
    pub(super) fn exports_on_save(&self) -> bool {
        self.preferences.export().is_some_and(|known| known.on_save)
    }

    pub(super) fn export_to(&mut self, folder: PathBuf, on_save: bool) {
        if on_save && !self.exports_on_save() {
            self.notices.tell(format!("Every save now exports to {}", folder.display()));
        }
        self.preferences.set_export(ExportTo { folder: folder.clone(), on_save });
        self.export(folder);
    }

    pub(super) fn toggle_export_on_save(&mut self) -> Result<(), Diagnostic> {
        let Some(ExportTo { folder, on_save }) = self.preferences.export().cloned() else {
            return self.choose_path(Purpose::Export { on_save: true });
        };
        let news = if on_save { "Saving no longer exports to" } else { "Every save now exports to" };
        self.notices.tell(format!("{news} {}", folder.display()));
        self.preferences.set_export(ExportTo { folder, on_save: !on_save });
        Ok(())
    }

    pub(super) fn toggle_glb(&mut self) {
        let has_glb = !self.preferences.exports_glb();
        self.preferences.set_exports_glb(has_glb);
        self.notices.tell(if has_glb { "Exports now have .glb files" } else { "Exports now leave out the .glb files" });
    }

    pub(super) fn export_after_save(&mut self) {
        if let Some(known) = self.preferences.export().filter(|known| known.on_save) {
            self.export(known.folder.clone());
        }
    }

    fn export(&mut self, folder: PathBuf) {
        let glb = if self.preferences.exports_glb() { Glb::Written } else { Glb::LeftOut };
        let (session, exports) = (&self.state.session, &mut self.state.exports);
        // The running scene may be behind the document, or the last good one before an error.
        let unbaked = (session.is_baking() || session.errors().next().is_some()).then(|| session.document().clone());
        let inputs = session.inputs();
        exports.checking.cancel();
        let scene = self.state.run.latest_scene().clone();
        exports.writing.start(move |progress| {
            let baked = unbaked.map(|document| document.bake_with_progress(&mut BakeCache::default(), progress.bake()));
            let (scene, inputs) =
                baked.transpose()?.map_or((scene, inputs), |baked| (baked.scene.into(), baked.inputs));
            let (files, warnings) = export::export(&scene, &inputs, &folder, glb, progress)?;
            Ok(Written { scene, news: format!("Exported {} files to {}", files.len(), folder.display()), warnings })
        });
    }

    pub(super) fn follow_exports(&mut self) {
        self.state.exports.is_on_save = self.exports_on_save();
        self.state.exports.has_glb = self.preferences.exports_glb();
        let exports = &mut self.state.exports;
        match exports.writing.poll() {
            Some(Ok(Ok(Written { scene, news, warnings }))) => {
                self.notices.tell(news);
                exports.warnings = warnings;
                exports.checking.start(move |progress| export::check(&scene, progress));
            }
            Some(Ok(Err(error))) => self.notices.report(Err(error)),
            Some(Err(crash)) => self.notices.warn(format!("The export failed: {crash}")),
            None => {}
        }
        if let Some(checked) = exports.checking.poll() {
            match checked {
                Ok(Ok(warnings)) => exports.warnings.extend(warnings),
                Ok(Err(invalid)) => exports.warnings.push(Diagnostic::new("the export", invalid.to_string())),
                Err(crash) => exports.warnings.push(Diagnostic::new("the export", crash.to_string())),
            }
            match &exports.warnings[..] {
                [] => {}
                [only] => self.notices.warn(format!("Exported, but {only}")),
                [first, rest @ ..] => {
                    self.notices.warn(format!("Exported, but {first}. Problems has {} more", rest.len()))
                }
            }
        }
    }
}
