//! The ruler with its playhead, and a mark for each thing that happens or is expected.

use crate::analysis::describe;
use crate::editor::state::{Action, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::{self, color};
use crate::project::document::timeline::{seconds_at, step_at, time_of};
use crate::project::document::{Item, Timed};
use egui::{Align2, Color32, FontId, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use topple_sim::design::{Action as ScenarioAction, Scenario};
use topple_sim::limits::MAX_SECONDS;

const RULER_HEIGHT: f32 = 44.0;
const LANE_HEIGHT: f32 = 24.0;
const MARK_SIZE: f32 = 20.0;
/// The room at each end, so that a mark there is whole.
const INSET: f32 = 12.0;
const LEAST_TICK_GAP: f32 = 60.0;

struct Scale {
    rect: Rect,
    seconds: f32,
}

impl Scale {
    /// Fits the scale to the run. Its length is held during a drag, or what is dragged would run from the pointer.
    fn new(ui: &Ui, rect: Rect, state: &State) -> Self {
        let run = &state.run;
        let seconds = match run.recording() {
            Some(capture) => seconds_at(capture.steps.len() as u64).max(0.1),
            None => {
                let reached = seconds_at(run.step().max(run.records.len() as u64));
                let last = run.scenario().actions.iter().map(ScenarioAction::time).fold(reached, f32::max);
                run.scenario().seconds.max((last / 5.0).ceil() * 5.0)
            }
        };
        let (id, is_held) = (egui::Id::unique("timeline length"), ui.input(|input| input.pointer.primary_down()));
        let seconds = if is_held { ui.data(|data| data.get_temp(id)).unwrap_or(seconds) } else { seconds };
        ui.data_mut(|data| data.insert_temp(id, seconds));
        Self { rect: rect.shrink2(vec2(INSET, 0.0)), seconds }
    }

    fn x(&self, seconds: f32) -> f32 {
        self.rect.left() + self.rect.width() * (seconds / self.seconds).clamp(0.0, 1.0)
    }

    fn step(&self, x: f32) -> u64 {
        step_at(((x - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0) * self.seconds)
    }

    fn scrub(&self, response: &Response, actions: &mut Vec<Action>) {
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Playhead"));
        if let Some(step) = response.interact_pointer_pos().map(|pointer| self.step(pointer.x)) {
            actions.push(Action::ScrubTo(step));
        }
    }

    fn playhead(&self, ui: &Ui, state: &State) {
        let x = self.x(if state.run.is_playing { state.run.seconds() } else { seconds_at(state.run.step()) });
        if let Some(reached) = state.run.progress() {
            let done = Rect::from_x_y_ranges(
                self.rect.left()..=self.x(seconds_at(reached)),
                self.rect.top()..=self.rect.top() + 3.0,
            );
            ui.painter().rect_filled(done, 0, color::ACCENT);
        }
        ui.painter().vline(x, self.rect.y_range(), (2.0, color::TEXT_STRONG));
    }
}

pub fn kind_of(action: &ScenarioAction) -> (Icon, &'static str) {
    match action {
        ScenarioAction::Shot { .. } => (Icon::Fire, "Shot"),
        ScenarioAction::Blast { .. } => (Icon::Blast, "Blast"),
        ScenarioAction::Ray { .. } => (Icon::Ray, "Ray"),
        ScenarioAction::Sweep { .. } => (Icon::Sweep, "Sweep"),
        ScenarioAction::Remove { .. } => (Icon::Remove, "Remove"),
        ScenarioAction::Settle { .. } => (Icon::Pools, "Settle"),
        ScenarioAction::Clear { .. } => (Icon::Erase, "Clear"),
        ScenarioAction::Protect { .. } => (Icon::Pin, "Protect"),
        ScenarioAction::Release { .. } => (Icon::Explode, "Release"),
        _ => (Icon::Eye, "Viewer"),
    }
}

/// A bar to scrub along, for when the timeline is closed.
pub fn show_slim(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), 16.0), Sense::click_and_drag());
    let scale = Scale::new(ui, rect, state);
    ui.painter().rect_filled(scale.rect.shrink2(vec2(0.0, 6.0)), 2, color::HOVER);
    for action in state.run.setting().1.iter().flat_map(|scenario| &scenario.actions) {
        if action.damage().is_some() {
            ui.painter().circle_filled(pos2(scale.x(action.time()), rect.center().y), 3.0, color::SERIES[0]);
        }
    }
    scale.playhead(ui, state);
    scale.scrub(&response.on_hover_text("Drag to rewind"), actions);
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let scenario = &state.session.timeline().scenario;
    let lanes = if state.run.recording().is_some() { 0 } else { 2 + scenario.actors.len() };
    let size = vec2(ui.available_width(), RULER_HEIGHT + LANE_HEIGHT * lanes as f32);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let scale = Scale::new(ui, rect, state);
    ui.painter().rect_filled(rect, theme::RADIUS, color::BACKDROP);
    ruler(ui, &scale, state);
    scale.scrub(&response, actions);
    scale.playhead(ui, state);
    if lanes > 0 {
        Marks { ui, state, scale: &scale, actions }.show(scenario);
    }
}

/// The seconds, over a graph of the bodies that move.
fn ruler(ui: &Ui, scale: &Scale, state: &State) {
    let (painter, foot) = (ui.painter(), scale.rect.top() + RULER_HEIGHT);
    let records = &state.run.records;
    let peak = records.iter().map(|step| step.counters.moving).max().unwrap_or(0).max(1) as f32;
    for x in (scale.rect.left() as i32..scale.x(seconds_at(records.len() as u64)) as i32).step_by(2) {
        let moving = records.get(scale.step(x as f32) as usize).map_or(0, |step| step.counters.moving);
        let height = 1.0 + (RULER_HEIGHT - 18.0) * moving as f32 / peak;
        painter.rect_filled(Rect::from_min_size(pos2(x as f32, foot - height), vec2(2.0, height)), 0, color::HOVER);
    }
    let strides = [0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 1800.0];
    let stride = strides
        .into_iter()
        .find(|&stride| scale.x(stride) - scale.x(0.0) >= LEAST_TICK_GAP)
        .unwrap_or(MAX_SECONDS / 8.0);
    for seconds in (0_u16..).map(|tick| f32::from(tick) * stride).take_while(|&seconds| seconds < scale.seconds) {
        painter.vline(scale.x(seconds), scale.rect.y_range(), (1.0, color::FIELD));
        let corner = pos2(scale.x(seconds) + 4.0, scale.rect.top() + 3.0);
        painter.text(corner, Align2::LEFT_TOP, format!("{seconds} s"), FontId::monospace(10.0), color::TEXT_WEAK);
    }
}

struct Marks<'a> {
    ui: &'a mut Ui,
    state: &'a State,
    scale: &'a Scale,
    actions: &'a mut Vec<Action>,
}

impl Marks<'_> {
    fn place(&self, lane: usize, seconds: f32) -> Pos2 {
        pos2(self.scale.x(seconds), self.scale.rect.top() + RULER_HEIGHT + LANE_HEIGHT * (lane as f32 + 0.5))
    }

    /// Returns the time that it has been dragged to.
    fn mark(&mut self, timed: (Timed, usize), at: Pos2, (icon, tint): (Icon, Color32), label: &str) -> Option<f32> {
        let rect = Rect::from_center_size(at, egui::Vec2::splat(MARK_SIZE));
        let response = self.ui.interact(rect, egui::Id::unique(timed), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        let is_selected = self.state.session.history().is_selected(&Item::Timed(timed.0));
        let fill = if is_selected {
            color::ACCENT
        } else if response.hovered() {
            color::HOVER
        } else {
            color::FIELD
        };
        self.ui.painter().rect_filled(rect, theme::RADIUS, fill);
        icon.image(if is_selected { color::TEXT_STRONG } else { tint }).paint_at(self.ui, rect.shrink(3.0));
        if response.clicked() || response.drag_started() {
            self.actions.push(Action::Select(Item::Timed(timed.0)));
        }
        let pointer = if response.dragged() && is_selected { response.interact_pointer_pos() } else { None };
        response.on_hover_text(label);
        pointer.map(|pointer| time_of(self.scale.step(pointer.x)))
    }

    fn change(&mut self, change: impl FnOnce(&mut Scenario)) {
        self.actions.push(self.state.edit_timeline("moving on the timeline", change));
    }

    fn hint(&self, lane: usize, text: &str) {
        self.ui.painter().text(
            self.place(lane, 0.0) + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(12.0),
            color::TEXT_WEAK,
        );
    }

    fn show(&mut self, scenario: &Scenario) {
        if scenario.actions.is_empty() {
            self.hint(0, "What you fire appears here. Drag the playhead to rewind, and fire from there to branch.");
        }
        let viewer_keys =
            scenario.actions.iter().filter(|action| matches!(action, ScenarioAction::Viewer { .. })).count();
        for (place, action) in scenario.actions.iter().enumerate() {
            let ((icon, kind), at) = (kind_of(action), self.place(0, action.time()));
            // A recorded camera leaves too many keys to pick from.
            if viewer_keys > 20 && matches!(action, ScenarioAction::Viewer { .. }) {
                self.ui.painter().vline(at.x, at.y + 8.0..=at.y + 11.0, (1.0, color::TEXT_WEAK));
            } else if let Some(time) =
                self.mark((Timed::Action(place), 0), at, (icon, color::TEXT), &format!("{kind} {}", place + 1))
            {
                self.change(|scenario| *scenario.actions[place].time_mut() = time);
            }
        }
        self.expectations(scenario);
        for (place, actor) in scenario.actors.iter().enumerate() {
            // A vehicle gets to its later keys when it can, so only its start has a time.
            let timed = &actor.path[..if actor.is_driven() { 1 } else { actor.path.len() }];
            let ends =
                [actor.appears(), timed.last().map_or(0.0, |last| last.time)].map(|time| self.place(2 + place, time));
            self.ui.painter().line_segment(ends, (3.0, color::SERIES[2]));
            for (key, waypoint) in timed.iter().enumerate() {
                let (at, label) = (self.place(2 + place, waypoint.time), format!("{}, key {}", actor.name, key + 1));
                let Some(time) = self.mark((Timed::Actor(place), key), at, (Icon::Arrange, color::SERIES[2]), &label)
                else {
                    continue;
                };
                let is_in_order = timed[..key].iter().all(|other| other.time < time)
                    && timed[key + 1..].iter().all(|other| other.time > time);
                if is_in_order {
                    self.change(|scenario| scenario.actors[place].path[key].time = time);
                }
            }
        }
    }

    fn expectations(&mut self, scenario: &Scenario) {
        let mut untimed = 0.0;
        for (place, expectation) in scenario.expect.iter().enumerate() {
            let outcome = self.state.run.runner.outcomes().iter().find(|outcome| outcome.expectation == *expectation);
            let (look, label) = match outcome {
                Some(outcome) if outcome.passed => ((Icon::Check, color::SUCCESS), describe::outcome(outcome)),
                Some(outcome) => ((Icon::Error, color::ERROR), describe::outcome(outcome)),
                None => ((Icon::Scenario, color::TEXT_WEAK), describe::expectation(expectation)),
            };
            // Those about the whole run line up before its end.
            untimed += if expectation.time().is_none() { MARK_SIZE + 2.0 } else { 0.0 };
            let at = expectation
                .time()
                .map_or(self.place(1, scenario.seconds) - vec2(untimed, 0.0), |time| self.place(1, time));
            if let Some(time) = self.mark((Timed::Expectation(place), 0), at, look, &label) {
                self.change(|scenario| {
                    if let Some(own) = scenario.expect[place].time_mut() {
                        *own = time;
                    }
                });
            }
        }
    }
}
