//! The one row that trees and property lists are made of.

use super::Icon;
use super::theme::{self, color};
use egui::{Align, Color32, Layout, Rect, Response, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use topple_sim::design::Look;

const INDENT: f32 = 14.0;
/// The width of the value column.
pub const VALUE_WIDTH: f32 = 118.0;

pub struct Row<'a> {
    text: &'a str,
    icon: Option<(Icon, Color32)>,
    swatch: Option<Look>,
    depth: u8,
    /// This is `None` for a row that cannot be selected.
    selected: Option<bool>,
    help: &'a str,
    value_width: f32,
}

impl<'a> Row<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, icon: None, swatch: None, depth: 0, selected: None, help: "", value_width: VALUE_WIDTH }
    }

    pub fn icon(self, icon: Icon, color: Color32) -> Self {
        Self { icon: Some((icon, color)), ..self }
    }

    /// Shows a material's swatch where an icon would be.
    pub fn swatch(self, look: Look) -> Self {
        Self { swatch: Some(look), ..self }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn depth(self, depth: u8) -> Self {
        Self { depth, ..self }
    }

    pub fn selectable(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    pub fn help(self, help: &'a str) -> Self {
        Self { help, ..self }
    }

    pub fn value_width(self, value_width: f32) -> Self {
        Self { value_width, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        self.paint(ui, 0.0)
    }

    /// `add` fills the value column from the right. It gets the row, to name its widgets by.
    pub fn show_with<R>(self, ui: &mut Ui, add: impl FnOnce(&mut Ui, &Response) -> R) -> R {
        let (id_salt, value_width) = (self.text, self.value_width);
        let row = self.paint(ui, value_width);
        let whole = row.rect.with_max_x(ui.max_rect().right());
        add(
            &mut ui.new_child(
                UiBuilder::new().id_salt(id_salt).max_rect(whole).layout(Layout::right_to_left(Align::Center)),
            ),
            &row,
        )
    }

    /// A live number or a fact in the value column.
    pub fn show_value(self, ui: &mut Ui, value: impl Into<String>) {
        self.show_with(ui, |ui, _| ui.monospace(value.into()));
    }

    fn paint(self, ui: &mut Ui, value_width: f32) -> Response {
        let sense = if self.selected.is_some() { Sense::click() } else { Sense::hover() };
        let (rect, response) =
            ui.allocate_exact_size(vec2((ui.available_width() - value_width).max(0.0), theme::ROW), sense);
        response.widget_info(|| match self.selected {
            Some(selected) => WidgetInfo::selected(Role::Button, true, selected, self.text),
            None => WidgetInfo::labeled(Role::Label, true, self.text),
        });
        let is_selected = self.selected == Some(true);
        if is_selected || (self.selected.is_some() && (response.hovered() || response.has_focus())) {
            ui.painter().rect_filled(
                rect.expand2(vec2(4.0, 0.0)),
                theme::RADIUS,
                if is_selected { color::ACCENT } else { color::HOVER },
            );
        }

        let mut left = rect.left_center() + vec2(INDENT * f32::from(self.depth), 0.0);
        let place = Rect::from_center_size(left + vec2(theme::ICON / 2.0, 0.0), egui::Vec2::splat(theme::ICON));
        if let Some(look) = self.swatch {
            super::swatch::paint(ui.painter(), place, look);
            left.x += theme::ICON + 6.0;
        } else if let Some((icon, tint)) = self.icon {
            icon.image(if is_selected { color::TEXT_STRONG } else { tint }).paint_at(ui, place);
            left.x += theme::ICON + 6.0;
        }
        let text = egui::WidgetText::from(self.text);
        let galley = text.into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            (rect.right() - left.x).max(0.0),
            egui::TextStyle::Body,
        );
        let hover = if self.help.is_empty() && galley.elided { self.text } else { self.help };
        ui.painter().galley(
            left - vec2(0.0, galley.size().y / 2.0),
            galley,
            if is_selected { color::TEXT_STRONG } else { color::TEXT },
        );
        if hover.is_empty() { response } else { response.on_hover_text(hover) }
    }
}

/// A row with a mark, for a sentence that must be read to its end. It takes as many lines as it needs.
pub fn sentence(ui: &mut Ui, (icon, tint): (Icon, Color32), text: String) -> Response {
    let row = egui::Button::new((icon.image(tint), text, egui::Atom::grow())).frame_when_inactive(false).wrap();
    ui.add(row.min_size(vec2(ui.available_width(), 0.0)))
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(theme::GAP + 2.0);
    ui.label(RichText::new(text).size(12.0).color(color::TEXT_WEAK));
    ui.add_space(2.0);
}

/// A heading with a button at its right end. Returns whether that was clicked.
pub fn heading_with(ui: &mut Ui, text: &str, icon: Icon, label: &str) -> bool {
    let top = ui.cursor().top();
    heading(ui, text);
    let corner = Rect::from_min_size(egui::pos2(ui.max_rect().right() - 24.0, top + 4.0), vec2(28.0, theme::ROW));
    icon_button(&mut ui.new_child(UiBuilder::new().id_salt(label).max_rect(corner)), icon, label, false)
        .on_hover_text(label)
        .clicked()
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(text).size(12.0).color(color::TEXT_WEAK));
}

/// A button with no outline, and no fill at rest.
pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str, selected: bool) -> Response {
    let image = icon.image(if selected { color::TEXT_STRONG } else { color::TEXT });
    let button =
        egui::Button::image(image).selected(selected).frame_when_inactive(selected).min_size(vec2(28.0, theme::ROW));
    let response = ui.add(button);
    response.widget_info(|| WidgetInfo::selected(Role::Button, response.enabled(), selected, label));
    response
}
