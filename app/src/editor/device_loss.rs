//! Leaves in good order when the graphics device is lost. The window is drawn with it, so there is no going on.

use super::Editor;
use crate::picture;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use topple_sim::text::Diagnostic;

/// An editor that lost its graphics device leaves its report here as it is dropped.
#[derive(Clone, Default)]
pub struct DeviceLoss(Rc<Cell<Option<Diagnostic>>>);

impl DeviceLoss {
    /// Runs a window. egui panics if it is the first to meet a lost device, and the report then replaces that panic.
    pub fn catch(&self, run: impl FnOnce() -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        let outcome = catch_unwind(AssertUnwindSafe(run));
        match self.0.take() {
            Some(report) => Err(report),
            None => outcome.unwrap_or_else(|panic| resume_unwind(panic)),
        }
    }
}

impl Editor {
    pub fn report_device_loss_to(&mut self, device_loss: DeviceLoss) {
        self.device_loss = device_loss;
    }

    pub(super) fn close_if_device_is_lost(&mut self) {
        if picture::device_loss(&self.context).is_some() {
            self.may_close = true;
            self.context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let loss = picture::device_loss(&self.context);
        if loss.is_none() && !std::thread::panicking() {
            return;
        }
        let session = &self.state.session;
        let help = match session.has_unsaved_work().then(|| self.autosave.write(session)) {
            None => "there were no unsaved edits".to_owned(),
            Some(Ok(())) => "the unsaved edits are kept: open the same project again to recover them".to_owned(),
            Some(Err(error)) => format!("the last seconds' edits could not be kept: {error}"),
        };
        self.device_loss.0.set(loss.map(|loss| Diagnostic::new("the editor", loss.to_string()).with_help(help)));
    }
}
