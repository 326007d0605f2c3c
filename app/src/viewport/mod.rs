//! The picture in the middle of the window, and what the pointer does in it.

mod arranging;
mod dab;
mod drawing;
mod explain;
mod gizmo;
mod handles;
mod highlight;
mod hud;
mod navigation;
mod picking;
mod projection;
mod removal_preview;
mod timed;

use crate::overlays::Analyses;
use crate::picture::{DrawRequest, Highlight, Prop, Screen, ShownOverlays};
use crate::state::{Action, State};
use crate::tools::{self, Aim, Reach, Tool};
use dab::Dab;
use drawing::Drawing;
use eframe::egui_wgpu::RenderState;
use egui::{PointerButton, Response, Role, Sense, Ui, WidgetInfo};
use gizmo::Gizmo;
use highlight::Highlights;
use picking::Cut;
use removal_preview::RemovalPreview;
use std::collections::BTreeSet;
use topple_sim::{BuildingId, BuildingView, ChunkId, Piece};

/// The finer brush parts the chunks by this much, so that its cuts can be seen.
const CRACKED_OPEN: f32 = 0.06;

/// How often a frame is drawn while an answer is being worked out.
const WAITING_FRAME: std::time::Duration = std::time::Duration::from_millis(100);

pub struct Viewport {
    screen: Screen,
    analyses: Analyses,
    removal_preview: RemovalPreview,
    gizmo: Gizmo,
    drawing: Drawing,
    /// What the brush has been over in this gesture. The bake that shows it comes a moment later.
    painted: BTreeSet<(BuildingId, ChunkId)>,
}

impl Viewport {
    pub fn new(render_state: Option<RenderState>) -> Self {
        Self {
            screen: Screen::new(render_state),
            analyses: Analyses::default(),
            removal_preview: RemovalPreview::default(),
            gizmo: Gizmo::default(),
            drawing: Drawing::default(),
            painted: BTreeSet::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        let State { view, run, .. } = state;
        self.gizmo.watch_for_escape(ui, actions);
        let is_tool_s_drag = self.gizmo.update(ui, &response, state, actions)
            || (view.tool.takes_drags()
                && response.dragged_by(PointerButton::Primary)
                && !ui.input(|input| input.modifiers.shift));
        // What is to be framed may not have been baked yet.
        let frames = view.wants_framing && !state.is_catching_up() && actions.is_empty();
        let camera = navigation::navigate(ui, &response, state, frames, is_tool_s_drag);
        if camera != view.camera || frames {
            actions.push(Action::view(move |view| {
                (view.camera, view.wants_framing) = (camera, view.wants_framing && !frames)
            }));
        }

        let explode = ui.ctx().animate_value_with_time(
            response.id,
            if view.is_exploded { DrawRequest::EXPLODED } else { 0.0 },
            0.25,
        );
        let is_aiming = explode == 0.0 && (!response.dragged() || (is_tool_s_drag && view.tool.takes_drags()));
        let cut = Cut::of(state, &camera);
        let aim = picking::aim(&response, &camera, state, cut.as_ref()).filter(|_| is_aiming);
        let reach = if view.tool == Tool::Remove {
            Some(Reach::Radius)
        } else {
            view.tool.is_brush().then_some(view.tools.reach)
        };
        let dab = aim.zip(reach).and_then(|(aim, reach)| Dab::at(&aim, reach, state));
        if let Some(aim) = &aim {
            self.use_tool(ui, &response, state, aim, dab.as_ref(), actions);
        }
        if !response.is_pointer_button_down_on() && !state.is_catching_up() && actions.is_empty() {
            self.painted.clear();
        }

        let overlays = view.overlays();
        self.analyses.platform = state.platform().1;
        self.analyses.update(overlays.last().copied(), run.destruction(), run.epoch);
        self.removal_preview.update(dab.as_ref().filter(|_| view.tool == Tool::Remove), run);
        if self.analyses.is_busy() || self.removal_preview.is_busy() {
            ui.ctx().request_repaint_after(WAITING_FRAME);
        }

        let falling = self.removal_preview.falling();
        let highlights = Highlights { state, dab: dab.as_ref(), painted: &self.painted, falling };
        let highlight = |building: &BuildingView, piece: &Piece| highlights.tint(building, piece);
        let mut lines = explain::lines(state);
        lines.extend(aim.iter().flat_map(|aim| tools::preview(view.tool, &view.tools, aim)));
        let is_choosing = matches!(view.tool, Tool::Select | Tool::Arrange);
        let hovered = aim.filter(|_| is_choosing).and_then(|aim| highlight::hovered(&aim, state));
        let ((project, scenario), bare) = (run.setting(), Default::default());
        lines.extend(timed::lines(state));
        let shown_overlays = ShownOverlays(&overlays, &self.analyses);
        let request = DrawRequest::new(run.destruction(), &run.effects, camera)
            .with_project(project.unwrap_or(&bare))
            .with_overlay(Some(&shown_overlays))
            .with_highlight(highlights.buildings().map(|buildings| Highlight { buildings, tint: &highlight }))
            .with_lines(lines)
            .with_explode(if view.tool == Tool::PaintFiner { explode.max(CRACKED_OPEN) } else { explode })
            .with_section(cut.map(|cut| cut.section()))
            .with_hovered(hovered.into_iter().collect())
            // At other times an outline would hide what is being tuned.
            .with_selected(if is_choosing { highlight::selected(state) } else { Vec::new() })
            .with_ghost(if view.hides_ghost { None } else { run.before().map(|before| before.runner.destruction()) })
            .with_props(scenario.map(|scenario| Prop::actors(scenario, run.seconds())).unwrap_or_default());
        self.screen.draw(ui, rect, request);
        hud::show(ui, rect, state, &camera, &self.analyses, self.removal_preview.summary(run), actions);
        if view.tool == Tool::Build {
            self.drawing.update(ui, &response, aim.as_ref(), state, camera, actions);
        } else if !arranging::place(ui, &response, aim.as_ref(), state, camera, actions) {
            self.gizmo.paint(ui, &response, state, camera);
        }
    }

    fn is_painting(&self, ui: &Ui, response: &Response, tool: Tool) -> bool {
        let is_held = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        tool.is_brush() && (is_held || response.clicked()) && ui.input(|input| input.modifiers.is_none())
    }

    fn use_tool(
        &mut self,
        ui: &Ui,
        response: &Response,
        state: &State,
        aim: &Aim,
        dab: Option<&Dab>,
        actions: &mut Vec<Action>,
    ) {
        let view = &state.view;
        if self.is_painting(ui, response, view.tool) {
            let Some(dab) = dab else { return };
            // A finer cut renumbers the chunks, so what has been painted cannot be kept by number.
            let is_done = |chunk| view.tool != Tool::PaintFiner && self.painted.contains(&(dab.building, chunk));
            actions.extend(dab.edit(view.tool, state, is_done));
            self.painted.extend(dab.chunks.iter().map(|&chunk| (dab.building, chunk)));
        } else if response.clicked_by(PointerButton::Primary) {
            if view.tool == Tool::Select || (view.tool == Tool::Arrange && view.tools.placing.is_none()) {
                arranging::select(aim, state, actions);
            }
            // The remove tool takes exactly the chunks that it showed.
            let aim = Aim { at: dab.map_or(aim.at, |dab| dab.centre_in_world), ..*aim };
            actions.extend(view.tools.damage(view.tool, &aim).map(Action::Fire));
        }
    }
}
