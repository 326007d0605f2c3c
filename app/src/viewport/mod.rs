//! The picture in the middle of the window, and what the pointer does in it.

mod explain;
mod foresight;
mod highlight;
mod hud;
mod navigation;

use crate::editor::{Action, Selection, State};
use crate::overlays::Studies;
use crate::picture::{Highlight, Screen, Subject};
use crate::tools::{self, Aim, Dab, Tool};
use eframe::egui_wgpu::RenderState;
use egui::{PointerButton, Response, Role, Sense, Ui, WidgetInfo};
use foresight::Foresight;
use highlight::Highlights;

use std::collections::BTreeSet;
use topple_render::Camera;

use topple_sim::math::{Vec2, Vec3};
use topple_sim::{BuildingId, BuildingView, ChunkId, Piece};

/// How far the pointer reaches, and how far away the sky is taken to be, in metres.
const REACH: f32 = 20_000.0;
const SKY: f32 = 60.0;
/// In the exploded view, chunks shrink by this share.
const EXPLODED: f32 = 0.25;

/// How often a frame is drawn while an answer is being worked out.
const WAITING_FRAME: std::time::Duration = std::time::Duration::from_millis(100);

pub struct Viewport {
    screen: Screen,
    studies: Studies,
    foresight: Foresight,
    /// What the brush has been over in this gesture. The bake that shows it comes a moment later.
    painted: BTreeSet<(BuildingId, ChunkId)>,
}

impl Viewport {
    pub fn new(render_state: Option<RenderState>) -> Self {
        Self {
            screen: Screen::new(render_state),
            studies: Studies::default(),
            foresight: Foresight::default(),
            painted: BTreeSet::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        let State { view, run, .. } = state;
        let camera = navigation::navigate(ui, &response, state);
        if camera != view.camera || view.wants_framing {
            actions.push(Action::view(move |view| (view.camera, view.wants_framing) = (camera, false)));
        }

        let explode =
            ui.ctx().animate_value_with_time(response.id, if view.is_exploded { EXPLODED } else { 0.0 }, 0.25);
        let is_navigating = response.dragged() && !self.is_painting(ui, &response, view.tool);
        let aim = aim(&response, &camera, state).filter(|_| !is_navigating && explode == 0.0);
        let takes_chunks = view.tool.is_brush() || view.tool == Tool::Remove;
        let dab = aim.filter(|_| takes_chunks).and_then(|aim| Dab::at(&aim, view.tools.brush_radius, run));
        if let Some(aim) = &aim {
            self.use_tool(ui, &response, state, aim, dab.as_ref(), actions);
        }
        if !response.is_pointer_button_down_on() && !state.session.is_baking() && actions.is_empty() {
            self.painted.clear();
        }

        self.studies.update(view.overlay, run.destruction(), run.epoch);
        self.foresight.update(dab.as_ref().filter(|_| view.tool == Tool::Remove), run);
        if self.studies.is_busy() || self.foresight.is_busy() {
            ui.ctx().request_repaint_after(WAITING_FRAME);
        }

        let falling = self.foresight.falling();
        let highlights = Highlights { state, dab: dab.as_ref(), painted: &self.painted, falling };
        let highlight = |building: &BuildingView, piece: &Piece| highlights.tint(building, piece);
        let subject = Subject {
            overlay: view.overlay,
            highlight: highlights
                .are_any()
                .then(|| Highlight { buildings: run.runner.placed().to_vec(), tint: &highlight }),
            lines: aim
                .map(|aim| tools::preview(view.tool, &view.tools, &aim))
                .into_iter()
                .flatten()
                .chain(explain::lines(state))
                .collect(),
            explode,
            ..Subject::new(run.destruction(), &run.scene.project, &run.effects, &self.studies, camera)
        };
        self.screen.draw(ui, rect, subject);
        hud::show(ui, rect, state, &camera, &self.studies, self.foresight.summary(run), actions);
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
        let State { view, run, .. } = state;
        if self.is_painting(ui, response, view.tool) {
            let Some((dab, building)) = dab.and_then(|dab| Some((dab, run.destruction().building(dab.building)?)))
            else {
                return;
            };
            let brush = view.tools.brush(view.tool);
            let is_news = |chunk: ChunkId| {
                !tools::shows(brush.clone(), &building.archetype().chunks()[chunk])
                    && !self.painted.contains(&(dab.building, chunk))
            };
            actions.extend(dab.edit(brush.clone(), run, is_news));
            self.painted.extend(dab.chunks.iter().map(|&chunk| (dab.building, chunk)));
        } else if response.clicked_by(PointerButton::Primary) && view.tool == Tool::Select {
            let part = aim.hit.and_then(|hit| {
                let building = run.destruction().building(hit.building)?;
                Some(Selection::Part(
                    run.name_of(hit.building)?.clone(),
                    building.archetype().chunks()[building.piece(hit.piece)?.chunk].part,
                ))
            });
            let piece = aim.hit.map(|hit| (hit.building, hit.piece));
            actions.extend([Action::Select(part.unwrap_or_default()), Action::view(move |view| view.piece = piece)]);
        } else if response.clicked_by(PointerButton::Primary) {
            // The remove tool takes exactly the chunks that it showed.
            let aim = Aim { at: dab.map_or(aim.at, |dab| dab.centre_in_world), ..*aim };
            actions.extend(view.tools.damage(view.tool, &aim).map(Action::Fire));
        }
    }
}

fn aim(response: &Response, camera: &Camera, state: &State) -> Option<Aim> {
    let pointer = response.interact_pointer_pos().or(response.hover_pos())? - response.rect.min;
    let (eye, direction) =
        camera.ray(Vec2::new(pointer.x, pointer.y), Vec2::new(response.rect.width(), response.rect.height()));
    let to_ground = state
        .run
        .scene
        .project
        .ground
        .map(|height| (height - eye.y) / direction.y)
        .filter(|&far| far > 0.0 && far < REACH);
    let hit = state.run.destruction().cast_ray(eye, eye + direction * to_ground.unwrap_or(REACH));
    let (at, normal) = match (hit, to_ground) {
        (Some(hit), _) => (hit.at, hit.normal),
        (None, Some(far)) => (eye + direction * far, Vec3::Y),
        (None, None) => (eye + direction * SKY, -direction),
    };
    Some(Aim { eye, at, normal, hit })
}
