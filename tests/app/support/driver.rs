//! Drives the real editor without a window, in a user's gestures.

use super::needs::has_adapter;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, TouchPhase, vec2};
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use image::RgbaImage;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};
use topple::document::Document;
use topple::editor::{Editor, Preferences, Question, State};
use topple::picture::{Preset, Settings};
use topple_sim::BuildingView;
use topple_sim::design::{Building, Placement};
use topple_sim::math::{Vec2, Vec3};

/// Reached only by a test that fails.
const DEADLINE: Duration = Duration::from_secs(60);
const FRAME_SECS: f32 = 0.1;
const DRAG_MOVES: u8 = 4;

pub struct Driver {
    pub harness: Harness<'static, Editor>,
    pub device: Option<wgpu::Device>,
    answers: Sender<(Question, Option<PathBuf>)>,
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
    /// Opens a project, building or sample, and waits for its bake. Nothing without a graphics adapter.
    pub fn open(path: impl AsRef<Path>) -> Option<Self> {
        Self::open_with(path, None)
    }

    /// The same, with a folder for autosaves.
    pub fn open_with(path: impl AsRef<Path>, autosaves: Option<PathBuf>) -> Option<Self> {
        if !has_adapter() {
            return None;
        }
        let document = Document::open(path.as_ref()).expect("a good project");
        let (answers, script) = channel();
        let dialogs = move |asked: Question, _: Option<&Path>| {
            let (expected, answer) = script.try_recv().unwrap_or_else(|_| panic!("no answer for {asked:?}"));
            assert_eq!(asked, expected);
            answer
        };
        // Room for every panel, in few pixels, since the adapter may be software.
        let builder = Harness::builder().with_size([1100.0, 700.0]).with_pixels_per_point(0.5);
        let mut device = None;
        let harness = builder.with_step_dt(FRAME_SECS).wgpu().build_eframe(|creation| {
            // The automatic quality would make pictures depend on the machine's speed.
            Settings { quality: Preset::Low, ..Settings::default() }.store(&creation.egui_ctx);
            device = creation.wgpu_render_state.as_ref().map(|state| state.device.clone());
            let mut editor = Editor::new(creation, document, Box::new(dialogs)).expect("the editor starts");
            autosaves.into_iter().for_each(|folder| editor.autosave_in(folder));
            editor
        });
        let mut driver = Self { harness, device, answers };
        driver.settle();
        Some(driver)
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
        self.answers.send((question, path)).expect("a running editor");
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
        self.type_into(label, &number.to_string());
        self.press(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    pub fn rect_of(&self, label: &str) -> Rect {
        self.control(label).rect()
    }

    /// Where a point of the world is in the window.
    #[track_caller]
    pub fn on_screen(&self, point: [f32; 3]) -> Pos2 {
        let view = self.rect_of("Viewport");
        let at = self.state().view.camera.project(Vec3::from(point), Vec2::new(view.width(), view.height()));
        at.map(|at| view.min + vec2(at.x, at.y)).filter(|&at| view.contains(at)).expect("a point in view")
    }

    #[track_caller]
    pub fn click_at(&mut self, point: [f32; 3]) {
        let at = self.on_screen(point);
        self.gesture(PointerButton::Primary, Modifiers::NONE, at, &[]);
    }

    #[track_caller]
    pub fn hover_at(&mut self, point: [f32; 3]) {
        self.harness.hover_at(self.on_screen(point));
        self.settle();
    }

    /// Drags with the left button between two points of the world.
    #[track_caller]
    pub fn drag_across(&mut self, from: [f32; 3], to: [f32; 3]) {
        self.drag(PointerButton::Primary, Modifiers::NONE, self.on_screen(from), self.on_screen(to));
    }

    /// Drags one of the gizmo's handles as far as it is between two points of the world.
    #[track_caller]
    pub fn drag_handle(&mut self, label: &str, from: [f32; 3], to: [f32; 3]) {
        let grip = self.rect_of(label).center();
        self.drag(PointerButton::Primary, Modifiers::NONE, grip, grip + (self.on_screen(to) - self.on_screen(from)));
    }

    /// Begins a drag, and presses Escape before it lets go. Returns the edit that Undo named meanwhile.
    pub fn drag_and_escape(&mut self, from: Pos2, to: Pos2) -> Option<String> {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        [from.lerp(to, 0.5), to].into_iter().for_each(|at| self.harness.hover_at(at));
        self.settle();
        let edit = self.state().session.history().undo_name().map(str::to_owned);
        self.harness.key_press(Key::Escape);
        self.harness.drop_at(to);
        self.settle();
        edit
    }

    pub fn drag(&mut self, button: PointerButton, modifiers: Modifiers, from: Pos2, to: Pos2) {
        let moves = (1..=DRAG_MOVES).map(|step| from.lerp(to, f32::from(step) / f32::from(DRAG_MOVES)));
        self.gesture(button, modifiers, from, &moves.collect::<Vec<_>>());
    }

    fn gesture(&mut self, button: PointerButton, modifiers: Modifiers, from: Pos2, moves: &[Pos2]) {
        self.harness.input_mut().events.push(Event::ModifiersChanged(modifiers));
        self.harness.hover_at(from);
        self.harness.event(Event::PointerButton { pos: from, button, pressed: true, modifiers });
        moves.iter().for_each(|&at| self.harness.hover_at(at));
        self.harness.event(Event::PointerButton {
            pos: *moves.last().unwrap_or(&from),
            button,
            pressed: false,
            modifiers,
        });
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    /// Where a time is on the timeline, which is this many seconds long.
    pub fn on_timeline(&self, seconds: f32, length: f32) -> Pos2 {
        let track = self.rect_of("Playhead").shrink2(vec2(12.0, 0.0));
        track.left_top() + vec2(track.width() * seconds / length, 6.0)
    }

    pub fn click_on(&mut self, at: Pos2) {
        self.gesture(PointerButton::Primary, Modifiers::NONE, at, &[]);
    }

    pub fn hash(&self) -> String {
        self.state().run.destruction().hash().to_string()
    }

    /// Waits for the tests, the search or the comparison that has been started.
    pub fn await_lab(&mut self) {
        self.wait_until("the work ends", |editor| !editor.state().lab.is_busy());
        self.settle();
    }

    /// Turns the wheel over the viewport. Positive is away from the user.
    pub fn scroll(&mut self, points: f32) {
        self.scroll_at(self.rect_of("Viewport").center(), points);
    }

    pub fn scroll_at(&mut self, pointer: Pos2, points: f32) {
        self.harness.hover_at(pointer);
        self.harness.event(Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, points),
            phase: TouchPhase::Move,
            source: egui::MouseWheelSource::Trackpad,
            modifiers: Modifiers::NONE,
        });
        self.settle();
    }
}
