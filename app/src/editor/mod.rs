//! The editor, and the order of a frame.

mod importer;
pub mod overlays;
mod panels;
pub mod state;
pub mod tools;
mod viewport;
pub(crate) mod widgets;

mod adding;
mod applying;
mod autosave;
mod choosing;
mod clipboard;
mod deleting;
mod device_loss;
mod dialogs;
mod duplicating;
mod exporting;
mod launch;
mod leaving;
mod materials;
mod notices;
mod organising;
mod platform;
mod playing;
mod prompts;
mod reveal;

pub use device_loss::DeviceLoss;
pub use dialogs::{Dialogs, Question, Reply, native as native_dialogs};
pub use launch::{Start, launch};

use crate::import;
use crate::project::document::Document;
use autosave::Autosave;
use choosing::TypedPath;
use importer::Importer;
use leaving::{Departure, Leaving};
use materials::MaterialDeletion;
use notices::Notices;
use state::{Action, Command, Preferences, State, Tab, refused};
use std::path::PathBuf;
use std::time::Duration;
use topple_sim::capture::FrameTimes;
use topple_sim::text::Diagnostic;
use viewport::Viewport;
use widgets::theme;

/// A frame is drawn this often while a bake is awaited, or while the clock runs with nothing moving.
const BAKING_FRAME: Duration = Duration::from_millis(30);
const STILL_FRAME: Duration = Duration::from_millis(200);

/// After this long with nothing moving and no input, the clock stops and no more frames are drawn.
const IDLE_SECS: f64 = 10.0;

pub struct Editor {
    state: State,
    viewport: Viewport,
    importer: Importer,
    notices: Notices,
    dialogs: Dialogs,
    preferences: Preferences,
    autosave: Autosave,
    /// Something last moved, or the user last did anything, at this time on egui's clock.
    lively_at: f64,
    context: egui::Context,
    departure: Option<Departure>,
    typed_path: Option<TypedPath>,
    material_deletion: Option<MaterialDeletion>,
    may_close: bool,
    device_loss: DeviceLoss,
    title: String,
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext, document: Document, dialogs: Dialogs) -> Result<Self, Diagnostic> {
        let context = creation.egui_ctx.clone();
        egui_extras::install_image_loaders(&context);
        theme::apply(&context);
        let mut preferences = Preferences::load(creation.storage);
        preferences.note_recent(&document.location);
        let mut state = State::new(document, &context)?;
        state.view.tab = preferences.tab;
        Ok(Self {
            state,
            preferences,
            autosave: Autosave::default(),
            lively_at: 0.0,
            viewport: Viewport::new(creation.wgpu_render_state.clone()),
            importer: Importer::new(creation.wgpu_render_state.clone()),
            notices: Notices::default(),
            dialogs,
            context,
            departure: None,
            typed_path: None,
            material_deletion: None,
            may_close: false,
            device_loss: DeviceLoss::default(),
            title: String::new(),
        })
    }

    /// Keeps unsaved edits in this folder from now on, and offers those that an earlier run left there.
    pub fn autosave_in(&mut self, folder: PathBuf) {
        self.autosave = Autosave::in_folder(folder);
        let found = self.autosave.look_for_leftovers(&self.state.session.document().location);
        self.notices.report(found);
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Takes in saved files and finished bakes.
    fn catch_up(&mut self) {
        let materials = self.state.session.document().materials.clone();
        let State { session, view, run, trials, has_scene, .. } = &mut self.state;
        trials.poll();
        run.set_gpu_debris(crate::picture::Settings::of(&self.context).gpu_debris);
        let errors_before = session.errors().count();
        session.reload_if_touched();
        run.follow(&session.timeline().scenario);
        if let Some(scene) = session.take_baked() {
            run.update(scene);
            view.wants_framing |= !std::mem::replace(has_scene, true);
        }
        if session.errors().count() > errors_before {
            view.tab = Some(Tab::Problems);
        }
        self.keep_tool_materials(materials.get());
        self.show_reload_news();
    }

    fn show_reload_news(&mut self) {
        match self.state.session.take_news() {
            Some(Ok(news)) => self.notices.tell(news),
            Some(Err(error)) => self.notices.warn(format!("Not reloaded: {error}")),
            None => {}
        }
    }

    fn advance_run(&mut self) -> Result<(), Diagnostic> {
        let run = &mut self.state.run;
        if let Some(cost) = crate::picture::frame_cost(&self.context) {
            run.drew(FrameTimes::new(cost.particle_time, cost.render_time));
        }
        let seconds = self.context.input(|input| if run.is_still() { input.unstable_dt } else { input.stable_dt });
        run.advance(seconds).map_err(refused)?;
        self.record_viewer();
        Ok(())
    }

    fn read_input(&mut self, actions: &mut Vec<Action>) {
        if !self.is_asking()
            && !self.importer.is_open()
            && self.state.view.sheet.is_none()
            && !self.context.text_edit_focused()
            // With the right button down, the keys fly the camera.
            && !self.context.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released())
        {
            // The window reports the clipboard's shortcuts as events of their own.
            actions.extend(self.context.input(|input| input.events.clone()).into_iter().filter_map(
                |event| match event {
                    egui::Event::Copy => Some(Command::Copy.into()),
                    egui::Event::Cut => Some(Command::Cut.into()),
                    egui::Event::Paste(text) => Some(Action::Paste(text)),
                    _ => None,
                },
            ));
            // A key that is still held after a flight must not choose a tool as it repeats.
            let is_pressed = |(command, keys): &(Command, egui::KeyboardShortcut)| {
                let is_new = |event: &egui::Event| matches!(*event, egui::Event::Key { key, pressed: true, repeat: false, .. } if key == keys.logical_key);
                self.context.input_mut(|input| {
                    (!matches!(command, Command::Tool(_)) || input.events.iter().any(is_new))
                        && input.consume_shortcut(keys)
                })
            };
            let pressed = Command::with_shortcuts(self.context.os()).into_iter().filter(is_pressed);
            actions.extend(pressed.map(|(command, _)| command.into()));
        }
        let dropped = self.context.input(|input| input.raw.dropped_files.clone());
        let (models, others): (Vec<_>, Vec<_>) =
            dropped.iter().map(|file| file.path().to_owned()).partition(|path| import::is_model(path));
        // What comes with a model is its buffers and textures.
        if models.is_empty() {
            actions.extend(others.into_iter().next().map(Action::Open));
        }
        models.into_iter().for_each(|model| self.importer.open(model));
    }

    fn plan_next_frame(&mut self) {
        let State { session, run, .. } = &self.state;
        let (now, has_input) = self.context.input(|input| (input.time, !input.events.is_empty()));
        if has_input || !run.is_still() {
            self.lively_at = now;
        }
        if run.is_playing && now - self.lively_at < IDLE_SECS {
            self.context.request_repaint_after(if run.is_still() { STILL_FRAME } else { Duration::ZERO });
        }
        if self.state.is_catching_up() || self.state.has_running_jobs() {
            self.context.request_repaint_after(BAKING_FRAME);
        }
        let mark = if session.has_unsaved_work() { "*" } else { "" };
        let title = format!("{}{mark} - Topple", session.document().location.title());
        if self.title != title {
            self.context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Editor {
    /// Does all that must go on while the window is hidden, when eframe calls nothing else.
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.catch_up();
        self.follow_exports();
        let intercepted = self.intercept_closing();
        self.notices.report(intercepted);
        if !self.may_close {
            match self.autosave.update(&self.state.session) {
                Ok(Some(due)) => self.context.request_repaint_after(due),
                outcome => self.notices.report(outcome.map(drop)),
            }
        }
        if self.state.session.is_baking() || self.state.has_running_jobs() {
            self.context.request_repaint_after(BAKING_FRAME);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let advanced = self.advance_run();
        self.notices.report(advanced);
        let mut actions = Vec::new();
        self.read_input(&mut actions);

        let analyses = self.viewport.analyse(ui, &self.state);
        panels::show(ui, &self.state, &self.preferences, analyses, &mut actions);
        let view = egui::CentralPanel::no_frame()
            .show(ui, |ui| self.viewport.show(ui, &self.state, &mut actions))
            .response
            .rect;
        self.notices.show(ui, view);
        self.importer.show(&self.context, &self.state, &mut actions);

        if !actions.is_empty() {
            self.context.request_repaint();
        }
        for action in actions {
            let applied = self.apply(action);
            self.notices.report(applied);
        }
        if !self.context.input(|input| input.pointer.any_down()) {
            self.state.session.end_gesture();
            if !self.state.session.is_baking() {
                self.state.run.end_gesture();
            }
        }
        self.close_if_device_is_lost();
        let asked = self.ask_what_is_due();
        self.notices.report(asked);
        self.plan_next_frame();
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.preferences.tab = self.state.view.tab;
        self.preferences.store(storage);
    }

    /// The system may end the program without asking, as at a logout or from macOS's Dock.
    fn on_exit(&mut self) {
        if !self.may_close {
            _ = self.autosave.write(&self.state.session);
        }
    }
}
