//! Drives the real editor without a window, in a user's gestures.

use super::needs::has_adapter;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, Rect, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use image::RgbaImage;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};
use topple::editor::state::{Action, Preferences, State};
use topple::editor::{Editor, Question, Reply, Start};
use topple::picture::{Preset, Settings};
use topple_sim::BuildingView;
use topple_sim::design::{Building, Placement};

/// Reached only by a test that fails.
const DEADLINE: Duration = Duration::from_secs(60);
const FRAME_SECS: f32 = 0.1;

pub struct Driver {
    pub harness: Harness<'static, Editor>,
    pub device: Option<wgpu::Device>,
    answers: Sender<(Question, Reply)>,
}

#[derive(Default)]
struct Storage(BTreeMap<String, String>);

impl eframe::Storage for Storage {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

impl Driver {
    /// Opens a project, building or sample, and waits for its bake. The viewport stays blank, so no adapter is needed.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self::start(path.as_ref(), None, false)
    }

    /// Opens a project as [`open`](Self::open) does, and keeps its autosaves in a folder.
    pub fn open_with_autosaves(path: impl AsRef<Path>, folder: PathBuf) -> Self {
        Self::start(path.as_ref(), Some(folder), false)
    }

    /// Opens a project for a test that needs pixels. Returns `None` if there is no graphics adapter.
    pub fn open_rendered(path: impl AsRef<Path>) -> Option<Self> {
        has_adapter().then(|| Self::start(path.as_ref(), None, true))
    }

    fn start(path: &Path, autosaves: Option<PathBuf>, is_rendered: bool) -> Self {
        let start = Start::at(path).expect("a good project");
        let (answers, script) = channel();
        let dialogs = move |asked: Question, _: Option<&Path>| {
            let (expected, answer) = script.try_recv().unwrap_or_else(|_| panic!("no answer for {asked:?}"));
            assert_eq!(asked, expected);
            answer
        };
        // Room for every panel, in few pixels, since the adapter may be software.
        let builder = Harness::builder().with_size([1100.0, 700.0]).with_pixels_per_point(0.5);
        let builder = if is_rendered { builder.wgpu() } else { builder };
        let mut device = None;
        let harness = builder.with_step_dt(FRAME_SECS).build_eframe(|creation| {
            // The automatic quality would make pictures depend on the machine's speed.
            Settings { quality: Preset::Low, ..Settings::default() }.store(&creation.egui_ctx);
            device = creation.wgpu_render_state.as_ref().map(|state| state.device.clone());
            let mut editor = start.editor(creation, Box::new(dialogs)).expect("the editor starts");
            autosaves.into_iter().for_each(|folder| editor.autosave_in(folder));
            editor
        });
        let mut driver = Self { harness, device, answers };
        driver.settle();
        driver
    }

    pub fn state(&self) -> &State {
        self.harness.state().state()
    }

    /// The first building of the run.
    pub fn building(&self) -> BuildingView<'_> {
        self.state().run.destruction().buildings().next().expect("a building")
    }

    /// A building as the document has it.
    pub fn design(&self, name: &str) -> &Building {
        self.state().session.document().buildings[&name.into()].get()
    }

    pub fn placed(&self) -> &[Placement] {
        &self.state().session.document().project.get().placed
    }

    /// The errors and warnings of the files and the bake.
    pub fn problems(&self) -> Vec<String> {
        let session = &self.state().session;
        session.errors().chain(session.warnings()).map(ToString::to_string).collect()
    }

    /// The last frame asked for no other, sooner or later.
    pub fn is_idle(&self) -> bool {
        self.harness.output().viewport_output.values().all(|output| output.repaint_delay == Duration::MAX)
    }

    /// What it would find on its next start.
    pub fn remembered(&mut self) -> Preferences {
        let mut storage = Storage::default();
        eframe::App::save(self.harness.state_mut(), &mut storage);
        Preferences::load(Some(&storage))
    }

    /// The share of the building's volume that has not come loose, however little the rest has moved.
    pub fn fixed(&self) -> f64 {
        let building = self.building();
        let fixed = building.pieces().filter(|piece| piece.state == topple_sim::PieceState::Standing);
        fixed.map(|piece| f64::from(piece.solid.volume())).sum::<f64>() / building.archetype().volume()
    }

    pub fn anchors(&self) -> usize {
        self.building().archetype().chunks().iter().filter(|chunk| chunk.anchor).count()
    }

    pub fn steps(&self) -> u64 {
        self.state().run.destruction().steps()
    }

    pub fn drop_files(&mut self, paths: &[PathBuf]) {
        #[derive(Debug)]
        struct Dropped(PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        for path in paths {
            self.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.clone())));
        }
        self.settle();
    }

    /// Scripts the next file dialog. No path cancels it.
    pub fn answer(&self, question: Question, path: Option<PathBuf>) {
        self.reply(question, path.map_or(Reply::Cancelled, Reply::Chosen));
    }

    pub fn reply(&self, question: Question, reply: Reply) {
        self.answers.send((question, reply)).expect("a running editor");
    }

    /// One turn of eframe's loop while the window is minimised. Returns what the editor asked of the window.
    pub fn tick_hidden(&mut self, events: Vec<ViewportEvent>) -> Vec<ViewportCommand> {
        let mut input = egui::RawInput::default();
        let window = input.viewports.entry(ViewportId::ROOT).or_default();
        window.minimized = Some(true);
        window.events = events;
        let output = self.harness.ctx.clone().run_logic(&input, |context| {
            eframe::App::logic(self.harness.state_mut(), context, &mut eframe::Frame::_new_kittest());
        });
        output.viewport_commands.into_values().flatten().collect()
    }

    /// Has the editor do something with no frame drawn.
    pub fn apply(&mut self, action: impl Into<Action>) {
        self.harness.state_mut().apply(action.into()).expect("an action that works");
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < DEADLINE, "gave up waiting until {what}; on screen: {:?}", self.texts());
            self.next_frame();
        }
    }

    pub fn next_frame(&mut self) {
        self.harness.step();
        std::thread::sleep(Duration::from_millis(5));
    }

    /// Plays the queued input, and waits for the bake that it starts.
    pub fn settle(&mut self) {
        self.harness.step();
        self.wait_until("the bake ends", |editor| !editor.state().is_catching_up());
        self.harness.run_steps(2);
    }

    /// Lets a playing run go on for this long on its own clock.
    pub fn run_for(&mut self, seconds: f32) {
        let until = self.state().run.runner.elapsed_secs() + seconds;
        self.wait_until("the run goes on", |editor| editor.state().run.runner.elapsed_secs() >= until);
    }

    /// The accessible name of every widget, and the text of every label.
    pub fn texts(&self) -> Vec<String> {
        let nodes = self.harness.query_all(by().include_labels()).map(|node| node.accesskit_node());
        nodes.filter_map(|node| if node.role() == Role::Label { node.value() } else { node.label() }).collect()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.texts().iter().any(|text| text.contains(words))
    }

    pub fn picture(&mut self) -> RgbaImage {
        self.harness.remove_cursor();
        self.picture_with_pointer()
    }

    pub fn picture_with_pointer(&mut self) -> RgbaImage {
        assert!(self.device.is_some(), "a test that takes pictures must use `Driver::open_rendered`");
        self.harness.step();
        self.harness.render().expect("a frame")
    }

    /// The last control of this name, which is the topmost. A menu item's name ends with its shortcut.
    #[track_caller]
    fn control<'a>(&'a self, label: &'a str) -> Node<'a> {
        let named = |fits: &dyn Fn(&str) -> bool| {
            let controls = self.harness.query_all(by()).filter(|node| node.accesskit_node().role() != Role::Label);
            controls.filter(|node| node.accesskit_node().label().is_some_and(|name| fits(name.trim()))).last()
        };
        let found = named(&|name| name == label).or_else(|| named(&|name| name.starts_with(&format!("{label} "))));
        found.unwrap_or_else(|| panic!("no control named `{label}` among {:?}", self.texts()))
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.control(label).click();
        self.settle();
    }

    /// Clicks through a menu, or opens a list and picks from it.
    #[track_caller]
    pub fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            self.click(label);
        }
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of a field, and leaves the cursor in it.
    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.step();
    }

    #[track_caller]
    pub fn type_number(&mut self, label: &str, number: f32) {
        self.enter(label, &number.to_string());
    }

    #[track_caller]
    pub fn rect_of(&self, label: &str) -> Rect {
        self.control(label).rect()
    }

    /// What a field or a closed list shows.
    #[track_caller]
    pub fn value_of(&self, label: &str) -> String {
        self.control(label).accesskit_node().value().unwrap_or_default()
    }

    /// Enters a text in a field.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        self.type_into(label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn hash(&self) -> String {
        self.state().run.destruction().hash().to_string()
    }

    /// Waits for the tests, the search or the comparison that has been started.
    pub fn await_jobs(&mut self) {
        self.wait_until("the work ends", |editor| !editor.state().has_running_jobs());
        self.settle();
    }

    /// Plays a scenario flat out, and pauses at a step.
    pub fn play_to(&mut self, scenario: &str, step: u64) {
        let editor = self.harness.state_mut();
        editor.apply(Action::Play(Some(scenario.into()))).expect("such a scenario");
        editor.apply(Action::ScrubTo(step)).expect("any step");
        let mut reached = (0, Instant::now());
        while self.state().is_catching_up() {
            self.next_frame();
            std::thread::sleep(Duration::from_millis(100));
            let now = self.state().run.progress().unwrap_or(step);
            reached = if now == reached.0 { reached } else { (now, Instant::now()) };
            assert!(reached.1.elapsed() < DEADLINE, "the run is stuck at step {now}");
        }
    }
}
