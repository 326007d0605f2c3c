//! A well that opens a square of shades over a strip of hues. egui's own has a glyph that its fonts lack.

use super::theme;
use egui::ecolor::HsvaGamma;
use egui::{
    Button, Color32, Mesh, Popup, PopupCloseBehavior, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2,
};

const SIDE: f32 = 200.0;
const STRIP: f32 = 18.0;
const STEPS: u32 = 12;

/// Shows the colour of each share of a rectangle with a ring at `mark`, and returns the share that is pressed.
fn field(ui: &mut Ui, (label, size): (&str, Vec2), mark: Vec2, color: impl Fn(Vec2) -> HsvaGamma) -> Option<Vec2> {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, label));
    let mut mesh = Mesh::default();
    for corner in 0..(STEPS + 1).pow(2) {
        let (column, row) = (corner % (STEPS + 1), corner / (STEPS + 1));
        let share = vec2(column as f32, row as f32) / STEPS as f32;
        mesh.colored_vertex(rect.lerp_inside(share), color(share).into());
        if column > 0 && row > 0 {
            mesh.add_triangle(corner, corner - 1, corner - STEPS - 1);
            mesh.add_triangle(corner - 1, corner - STEPS - 2, corner - STEPS - 1);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle(rect.lerp_inside(mark), 6.0, color(mark), Stroke::new(2.0, Color32::WHITE));
    response.interact_pointer_pos().map(|at| (rect.clamp(at) - rect.min) / size)
}

pub fn well(ui: &mut Ui, value: &mut [u8; 3]) -> Response {
    let shown = Color32::from_rgb(value[0], value[1], value[2]);
    let well = ui.add(Button::new("").fill(shown).min_size(vec2(38.0, theme::ROW - 4.0)));
    Popup::menu(&well).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        // A grey has no hue, so the last one is remembered.
        let known = ui.data(|data| data.get_temp::<HsvaGamma>(well.id)).filter(|&known| Color32::from(known) == shown);
        let old = known.unwrap_or(shown.into());
        let (shade, hue) =
            (|at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..old }, |at: Vec2| HsvaGamma { h: at.x, ..old });
        let shaded = field(ui, ("Shades", Vec2::splat(SIDE)), vec2(old.s, 1.0 - old.v), shade).map(shade);
        let pure = |at| HsvaGamma { s: 1.0, v: 1.0, ..hue(at) };
        if let Some(new) = field(ui, ("Hues", vec2(SIDE, STRIP)), vec2(old.h, 0.5), pure).map(hue).or(shaded) {
            ui.data_mut(|data| data.insert_temp(well.id, new));
            let picked = Color32::from(new);
            *value = [picked.r(), picked.g(), picked.b()];
        }
    });
    well
}
