//! Questions and pages that lie over the window.

use super::theme::{self, color};
use egui::{Align2, Button, Context, Frame, Id, Modal, RichText, Ui, vec2};

pub const WIDTH: f32 = 460.0;

pub enum Answer {
    None,
    /// Escape, or a click beside it.
    Dismissed,
    Button(usize),
}

fn modal(id: Id) -> Modal {
    Modal::new(id).frame(Frame::new().fill(color::PANEL).corner_radius(theme::RADIUS * 2).inner_margin(20))
}

/// The first button is the safe one, and stands out.
pub fn ask<const N: usize>(context: &Context, question: &str, detail: &str, buttons: [&str; N]) -> Answer {
    ask_with(context, question, detail, buttons, |_| {})
}

/// Asks a question, with more controls above the buttons.
pub fn ask_with<const N: usize>(
    context: &Context,
    question: &str,
    detail: &str,
    buttons: [&str; N],
    add: impl FnOnce(&mut Ui),
) -> Answer {
    let shown = modal(Id::unique(question)).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.label(RichText::new(question).heading().color(color::TEXT_STRONG));
        if !detail.is_empty() {
            ui.add_space(6.0);
            ui.label(detail);
        }
        add(ui);
        ui.add_space(16.0);
        let mut fill = color::ACCENT;
        let mut button = |ui: &mut Ui, text| {
            ui.add(Button::new(text).fill(std::mem::replace(&mut fill, color::HOVER)).min_size(vec2(96.0, 28.0)))
                .clicked()
        };
        ui.horizontal(|ui| buttons.map(|text| button(ui, text))).inner
    });
    match shown.inner.iter().position(|&clicked| clicked) {
        Some(button) => {
            context.request_repaint();
            Answer::Button(button)
        }
        None if shown.should_close() => Answer::Dismissed,
        None => Answer::None,
    }
}

/// Shows a sheet, and returns whether it was dismissed. It hangs from near the top, so it stays put as its content
/// changes.
pub fn sheet(context: &Context, name: &str, width: f32, add: impl FnOnce(&mut Ui)) -> bool {
    let (id, window) = (Id::unique(name), context.content_rect());
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, window.height() * 0.1));
    let shown = modal(id).area(area).show(context, |ui| {
        ui.set_width(width.min(window.width() - 80.0));
        ui.set_max_height(window.height() * 0.8);
        add(ui);
    });
    shown.should_close()
}
