//! The baked model, to turn about, with its repairs marked.

use crate::editor::widgets::theme::{self, color};
use crate::picture::{self, DrawRequest, Effects, Screen};
use egui::{Color32, Role, Sense, Ui, WidgetInfo};
use std::sync::Arc;
use topple_render::{Camera, Line};
use topple_sim::design::{Invalid, Project};
use topple_sim::math::{Aabb, Vec2};
use topple_sim::mesh::{ModelReport, RepairKind};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Archetype, Bake, Destruction, Settings, Spawn};

/// The most repairs that are marked at once.
const MOST_MARKS: usize = 2_000;

pub fn color_of(kind: RepairKind) -> Color32 {
    color::SERIES[kind as usize % color::SERIES.len()]
}

pub struct Preview {
    pub archetype: Arc<Archetype>,
    pub reports: Vec<ModelReport>,
    pub warnings: Vec<Invalid>,
    destruction: Destruction,
}

/// The viewpoint is how the user looks at the preview. It lasts from bake to bake.
#[derive(Default)]
pub struct Viewpoint {
    pub marked: Option<RepairKind>,
    pub is_exploded: bool,
    camera: Camera,
    framed: Option<Aabb>,
    effects: Effects,
}

impl Preview {
    pub fn new(bake: Bake) -> Result<Self, Invalid> {
        let archetype = Arc::new(bake.archetype);
        let mut destruction = Destruction::new(Settings::default())?;
        destruction.spawn(&mut PhysicsWorld::new(), Spawn::new(archetype.clone()))?;
        Ok(Self { archetype, reports: bake.models, warnings: bake.warnings, destruction })
    }

    pub fn show(&self, ui: &mut Ui, screen: &mut Screen, view: &mut Viewpoint) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Preview"));
        let bounds = self.archetype.bounds();
        if view.framed.replace(bounds) != Some(bounds) {
            view.camera = picture::framing(view.camera, bounds, rect.aspect_ratio());
        }
        view.camera.orbit(Vec2::new(response.drag_delta().x, response.drag_delta().y));
        if response.hovered() {
            view.camera.zoom((-ui.input(|input| input.smooth_scroll_delta.y) / 400.0).exp());
        }

        let repairs = self.reports.iter().flat_map(|report| &report.repairs);
        let marked = repairs.filter(|repair| Some(repair.kind) == view.marked).take(MOST_MARKS);
        let request = DrawRequest::new(&self.destruction, &view.effects, view.camera)
            .with_terrain(Project::default().ground, &[])
            .with_lines(marked.flat_map(|repair| edges(repair.bounds, color_of(repair.kind))).collect())
            .with_explode(if view.is_exploded { DrawRequest::EXPLODED } else { 0.0 });
        screen.draw(ui, rect, request);
    }
}

fn edges(bounds: Aabb, color: Color32) -> [Line; 12] {
    let corners = bounds.vertices();
    Aabb::EDGES_VERTEX_IDS.map(|(from, to)| theme::line(corners[from], corners[to], color).with_on_top(true))
}
