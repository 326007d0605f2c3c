//! The driver's gestures with the pointer.

use super::driver::Driver;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, vec2};
use topple_sim::math::{Vec2, Vec3};

const DRAG_MOVES: u8 = 4;

impl Driver {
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

    pub fn click_with(&mut self, modifiers: Modifiers, at: Pos2) {
        self.gesture(PointerButton::Primary, modifiers, at, &[]);
    }

    /// Presses the shortcut that copies, and returns what the desktop's clipboard is given.
    pub fn copy(&mut self) -> String {
        self.harness.input_mut().events.push(Event::Copy);
        self.harness.step();
        let text = |command: &egui::OutputCommand| {
            if let egui::OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None }
        };
        self.harness.output().platform_output.commands.iter().find_map(text).expect("something to copy")
    }

    pub fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.into()));
        self.settle();
    }

    pub fn click_on(&mut self, at: Pos2) {
        self.gesture(PointerButton::Primary, Modifiers::NONE, at, &[]);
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
