//! The picture in the middle of the window. It moves the camera, and forwards all other input to the tool in hand.

mod explain;
mod hud;
mod navigation;
mod outlines;
mod path;
mod pending;
mod picking;
mod timed;

use crate::editor::overlays::Analyses;
use crate::editor::state::{Action, State, ViewChange};
use crate::editor::tools::{Event, Input, Machine, Tool};
use crate::picture::{DrawRequest, Highlight, Prop, Screen, ShownOverlays};
use crate::project::document::{Item, SceneryIndex};
use eframe::egui_wgpu::RenderState;
use egui::{Key, PointerButton, Response, Role, Sense, Ui, WidgetInfo};
use picking::Cut;
use std::time::Duration;
use topple_sim::{BuildingView, Obstacle, Piece};

/// The fracture tools part the chunks by this much, so that their cuts can be seen.
const CRACKED_OPEN: f32 = 0.06;

/// A frame is drawn this often while an overlay is being worked out.
const WAITING_FRAME: Duration = Duration::from_millis(100);

pub struct Viewport {
    screen: Screen,
    analyses: Analyses,
    tool: Tool,
    machine: Box<dyn Machine>,
    /// The tool has had a press, and is owed its release.
    is_pressed: bool,
}

impl Viewport {
    pub fn new(render_state: Option<RenderState>) -> Self {
        let tool = Tool::default();
        Self {
            screen: Screen::new(render_state),
            analyses: Analyses::default(),
            tool,
            machine: tool.machine(),
            is_pressed: false,
        }
    }

    /// Brings the overlay's analysis up to date. Call it first in a frame, since a panel may show its legend.
    pub fn analyse(&mut self, ui: &Ui, state: &State) -> &Analyses {
        self.analyses.platform = state.platform().1;
        self.analyses.update(state.view.overlays().last().copied(), state.run.destruction(), state.run.epoch);
        if self.analyses.is_busy() {
            ui.ctx().request_repaint_after(WAITING_FRAME);
        }
        &self.analyses
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        let view = &state.view;
        if self.tool != view.tool {
            self.tool = view.tool;
            self.machine = view.tool.machine();
        }

        let explode = if view.is_exploded { DrawRequest::EXPLODED } else { 0.0 };
        let explode = ui.ctx().animate_value_with_time(response.id, explode, 0.25);
        let mut input = Input { ui, response: &response, state, camera: view.camera, aim: None };
        let is_stroke =
            view.tool.takes_drags() && response.dragged_by(PointerButton::Primary) && !input.modifiers().shift;
        if explode == 0.0 && (is_stroke || !response.dragged()) {
            input.aim = picking::aim(&response, &view.camera, state, Cut::of(state, &view.camera).as_ref());
        }
        for event in self.events(ui, &response) {
            self.machine.handle(event, &input, actions);
        }

        // What is to be framed may not have been baked yet.
        let frames = view.wants_framing && !state.is_catching_up() && actions.is_empty();
        input.camera = navigation::navigate(ui, &response, state, frames, is_stroke || self.machine.is_dragging());
        if input.camera != view.camera {
            // It goes first, or it would undo a command of this frame that turns the camera.
            actions.insert(0, ViewChange::Camera(input.camera).into());
        }
        if frames {
            actions.push(ViewChange::Framed.into());
        }

        self.draw_scene(&input, explode);
        hud::show(ui, rect, state, &input.camera, &self.analyses, self.machine.note(state), actions);
        self.machine.paint(&input);
        path::handles(&input, actions);
    }

    /// Turns this frame's input into the tool's events.
    fn events(&mut self, ui: &Ui, response: &Response) -> impl Iterator<Item = Event> + use<> {
        let is_click = response.clicked_by(PointerButton::Primary);
        let is_own = response.is_pointer_button_down_on() || is_click;
        let is_press = is_own && ui.input(|input| input.pointer.primary_pressed());
        let is_down = ui.input(|input| input.pointer.primary_down());
        let was_pressed = self.is_pressed || is_press;
        self.is_pressed = was_pressed && is_down;
        let events = [
            (Event::Hover, true),
            (Event::Escape, ui.input(|input| input.key_pressed(Key::Escape))),
            (Event::Press, is_press),
            (Event::DragStart, response.drag_started_by(PointerButton::Primary)),
            (Event::Hold, is_own && is_down),
            (Event::Click, is_click),
            (Event::Release, was_pressed && !is_down),
        ];
        events.into_iter().filter(|&(_, has_happened)| has_happened).map(|(event, _)| event)
    }

    fn draw_scene(&mut self, input: &Input, explode: f32) {
        let state @ State { view, run, .. } = input.state;
        let overlays = view.overlays();

        let tint = |building: &BuildingView, piece: &Piece| self.machine.tint(state, building, piece);
        let terrain = run.terrain();
        let lines =
            [explain::lines(state), pending::lines(state), self.machine.lines(input), timed::lines(state).collect()]
                .concat();
        // With other tools, an outline would hide what is being tuned.
        let shows_selection = matches!(view.tool, Tool::Select | Tool::Arrange);
        let shown_overlays = ShownOverlays(&overlays, &self.analyses);
        // What is hidden, and the looks of materials, are the document's, and a capture is not.
        let is_own = run.recording().is_none();
        let is_shown = |&(index, _): &(usize, _)| !(is_own && state.is_hidden(&Item::Scenery(SceneryIndex(index))));
        let scenery: Vec<Obstacle> =
            terrain.scenery.iter().enumerate().filter(is_shown).map(|(_, own)| own.clone()).collect();
        let library = state.session.document().library().ok().filter(|_| is_own);
        let request = DrawRequest::new(run.destruction(), &run.effects, input.camera)
            .with_terrain(terrain.ground, &scenery)
            .with_materials(library.as_ref())
            .with_overlay(Some(&shown_overlays))
            .with_highlight(self.machine.tinted_buildings(state).map(|buildings| Highlight { buildings, tint: &tint }))
            .with_lines(lines)
            .with_explode(if view.tool.group() == "Fracture" { explode.max(CRACKED_OPEN) } else { explode })
            .with_section(Cut::of(state, &input.camera).map(|cut| cut.section()))
            .with_hovered(self.machine.hovered(input).into_iter().collect())
            .with_selected(if shows_selection { outlines::selected(state) } else { Vec::new() })
            .with_hidden(outlines::hidden(state))
            .with_ghost(if view.hides_ghost { None } else { run.before().map(|before| before.runner.destruction()) })
            .with_props(Prop::actors(&run.runner, run.seconds()));
        self.screen.draw(input.ui, input.response.rect, request);
    }
}
