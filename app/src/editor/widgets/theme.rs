//! Sizes, and colours by their role.

use egui::{Align2, Color32, Context, CornerRadius, FontId, Frame, Margin, Rect, Stroke, TextStyle, Ui, vec2};
use topple_render::{Line, Srgb, Tint};
use topple_sim::math::Vec3;

pub const ROW: f32 = 24.0;
pub const PADDING: i8 = 12;
pub const GAP: f32 = 8.0;
pub const RADIUS: u8 = 4;
pub const ICON: f32 = 16.0;

pub mod color {
    use egui::Color32;

    const fn hex(rgb: u32) -> Color32 {
        Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    pub const BACKDROP: Color32 = hex(0x141619);
    pub const PANEL: Color32 = hex(0x1B1E22);
    pub const FIELD: Color32 = hex(0x23272C);
    pub const HOVER: Color32 = hex(0x2D3238);
    pub const FLOATING: Color32 = Color32::from_rgba_premultiplied(19, 21, 24, 240);
    pub const TEXT_WEAK: Color32 = hex(0x8F96A0);
    pub const TEXT: Color32 = hex(0xD0D4DA);
    pub const TEXT_STRONG: Color32 = Color32::WHITE;
    pub const ACCENT: Color32 = hex(0x2B6BD6);
    pub const ERROR: Color32 = hex(0xFF6B6B);
    pub const WARNING: Color32 = hex(0xF2A93B);
    pub const SUCCESS: Color32 = hex(0x4CC38A);
    pub const ANCHOR: Color32 = hex(0x19C9B0);
    /// These are the colours of the x, y and z axes.
    pub const AXES: [Color32; 3] = [hex(0xF2605C), hex(0x8CD94F), hex(0x4DA3FF)];
    /// A piece has this colour when an overlay has nothing to say about it.
    pub const UNREAD: Color32 = hex(0xB9BDC4);
    /// Tells kinds apart, for colour-blind eyes too. Mostly from Okabe and Ito's palette.
    pub const SERIES: [Color32; 8] = [
        hex(0x56B4E9),
        hex(0xE69F00),
        hex(0xCC79A7),
        hex(0x009E73),
        hex(0x9A8CFF),
        hex(0xF0E442),
        hex(0xB08968),
        hex(0x7FE0D2),
    ];
    /// Grows steadily lighter, so that it reads without its hues.
    pub const RAMP: [Color32; 4] = [hex(0x2F4B9A), hex(0x2A93A0), hex(0x8CCB5E), hex(0xFDE03A)];
}

/// Returns the ramp's colour, from calm at 0 to the limit at 1.
pub fn ramp(share: f32) -> Color32 {
    let along = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) * (color::RAMP.len() - 1) as f32 };
    let stop = (along as usize).min(color::RAMP.len() - 2);
    color::RAMP[stop].lerp_to_gamma(color::RAMP[stop + 1], along - stop as f32)
}

pub fn srgb(color: Color32) -> Srgb {
    Srgb([color.r(), color.g(), color.b()])
}

/// An overlay's colour on a piece, with a little of the material left to show its form.
pub fn tint(color: Color32) -> Option<Tint> {
    Some(Tint { color: srgb(color), strength: 0.9 })
}

pub fn line(from: Vec3, to: Vec3, color: Color32) -> Line {
    Line::new(from, to, srgb(color)).with_width_px(1.5)
}

pub fn panel() -> Frame {
    Frame::new().fill(color::PANEL).inner_margin(Margin::symmetric(PADDING, GAP as i8))
}

/// A card that floats over one corner or edge of the viewport.
pub fn float(ui: &Ui, name: &str, corner: Align2, view: Rect, add: impl FnOnce(&mut Ui)) {
    let card = Frame::new().fill(color::FLOATING).corner_radius(RADIUS + 2).inner_margin(6);
    egui::Area::new(ui.scope_id().with(name))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&view.shrink(f32::from(PADDING))))
        .constrain_to(view)
        .fade_in(false)
        .show(ui.ctx(), |ui| card.show(ui, add));
}

/// A few words beside the pointer, such as the length that is being dragged.
pub fn tag(painter: &egui::Painter, pointer: egui::Pos2, text: String) {
    let text = painter.layout_no_wrap(text, FontId::monospace(12.0), color::TEXT_STRONG);
    let place = Rect::from_min_size(pointer + vec2(20.0, 18.0), text.size());
    painter.rect_filled(place.expand(4.0), RADIUS, color::FLOATING);
    painter.galley(place.min, text, color::TEXT_STRONG);
}

pub fn apply(context: &Context) {
    // The built-in fonts have no Chinese, Japanese or Korean.
    context.add_font_provider(std::sync::Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Heading, FontId::proportional(15.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.drag_value_text_style = TextStyle::Monospace;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(GAP, 2.0);
        style.spacing.interact_size.y = ROW - 2.0;
        style.spacing.button_padding = vec2(6.0, 3.0);
        style.spacing.tooltip_width = 280.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = color::PANEL;
        visuals.window_fill = color::FIELD;
        visuals.extreme_bg_color = color::BACKDROP;
        visuals.faint_bg_color = color::FIELD;
        visuals.window_stroke = Stroke::new(1.0, color::HOVER);
        visuals.error_fg_color = color::ERROR;
        visuals.warn_fg_color = color::WARNING;
        visuals.selection.bg_fill = color::ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, color::TEXT_STRONG);
        let widgets = &mut visuals.widgets;
        let states = [
            (&mut widgets.noninteractive, color::PANEL, color::TEXT),
            (&mut widgets.inactive, color::FIELD, color::TEXT),
            (&mut widgets.hovered, color::HOVER, color::TEXT_STRONG),
            (&mut widgets.active, color::HOVER, color::TEXT_STRONG),
            (&mut widgets.open, color::HOVER, color::TEXT_STRONG),
        ];
        for (state, fill, text) in states {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.expansion = 0.0;
            state.bg_stroke = Stroke::NONE;
            state.fg_stroke = Stroke::new(1.5, text);
            state.corner_radius = CornerRadius::same(RADIUS);
        }
        widgets.inactive.bg_fill = color::HOVER;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, color::BACKDROP);
    });
}
