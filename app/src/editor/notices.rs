//! One line at the foot of the viewport that says what has just happened.

use crate::editor::widgets::Icon;
use crate::editor::widgets::row::icon_button;
use crate::editor::widgets::theme::{self, color};
use egui::{Align2, Rect, Ui};
use std::time::{Duration, Instant};
use topple_sim::text::Diagnostic;

const NEWS_LASTS: Duration = Duration::from_secs(5);

#[derive(Default)]
pub enum Notices {
    #[default]
    None,
    News(String, Instant),
    /// A failure stays until it is dismissed.
    Failure(String),
}

impl Notices {
    pub fn tell(&mut self, news: impl Into<String>) {
        *self = Self::News(news.into(), Instant::now());
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        *self = Self::Failure(warning.into());
    }

    pub fn report(&mut self, result: Result<(), Diagnostic>) {
        if let Err(error) = result {
            *self = Self::Failure(error.to_string());
        }
    }

    pub fn show(&mut self, ui: &Ui, view: Rect) {
        let (icon, tint, text) = match &*self {
            Self::News(news, since) if since.elapsed() < NEWS_LASTS => {
                ui.ctx().request_repaint_after(NEWS_LASTS.saturating_sub(since.elapsed()));
                (Icon::Check, color::SUCCESS, news)
            }
            Self::Failure(error) => (Icon::Error, color::ERROR, error),
            _ => return,
        };
        let mut is_dismissed = false;
        theme::float(ui, "notice", Align2::CENTER_BOTTOM, view.shrink2(egui::vec2(0.0, 36.0)), |ui| {
            ui.set_max_width(view.width() * 0.6);
            ui.horizontal(|ui| {
                ui.add(icon.image(tint).alt_text("Notice"));
                ui.add(egui::Label::new(text).wrap());
                is_dismissed = icon_button(ui, Icon::Close, "Dismiss", false).clicked();
            });
        });
        if is_dismissed {
            *self = Self::None;
        }
    }
}
