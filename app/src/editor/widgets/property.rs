//! Rows that edit one value. Each returns the new value when the user has changed it.

use super::Icon;
use super::row::{Row, VALUE_WIDTH, icon_button};
use super::theme;
use egui::{DragValue, Response, Ui, vec2};
use std::ops::RangeInclusive;
use topple_sim::math::Vec3;

/// The room beside a field for its revert button.
const BUTTON_WIDTH: f32 = 28.0;
const FIELD_WIDTH: f32 = VALUE_WIDTH - BUTTON_WIDTH;

const VECTOR_NAME_WIDTH: f32 = 78.0;

pub struct Number<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub range: RangeInclusive<f32>,
    pub help: &'a str,
}

pub enum Change<T> {
    Set(T),
    /// The value goes back to the one that it inherits.
    Revert,
}

impl<T> Change<T> {
    /// The value to keep in the file.
    pub fn into_own(self) -> Option<T> {
        if let Self::Set(value) = self { Some(value) } else { None }
    }
}

impl<'a> Number<'a> {
    pub fn new(name: &'a str, unit: &'a str, range: RangeInclusive<f32>, help: &'a str) -> Self {
        Self { name, unit, range, help }
    }

    pub fn show(&self, ui: &mut Ui, value: f32) -> Option<f32> {
        Row::new(self.name).help(self.help).show_with(ui, |ui, row| self.field(ui, row, value, 3))
    }

    pub fn show_count(&self, ui: &mut Ui, count: u32) -> Option<u32> {
        Row::new(self.name)
            .help(self.help)
            .show_with(ui, |ui, row| self.field(ui, row, count as f32, 0))
            .map(|count| count as u32)
    }

    /// Shows the number with a revert button, if the value is set here and not inherited.
    pub fn show_inherited(&self, ui: &mut Ui, value: f32, is_own: bool) -> Option<Change<f32>> {
        Row::new(self.name).help(self.help).show_with(ui, |ui, row| {
            let set = self.field(ui, row, value, 3).map(Change::Set);
            set.or((is_own && revert_button(ui, self.name)).then_some(Change::Revert))
        })
    }

    /// Three fields in one row, named for the row and their axes.
    pub fn show_vector(&self, ui: &mut Ui, vector: Vec3) -> Option<Vec3> {
        let name = if self.unit.is_empty() { self.name.to_owned() } else { format!("{}, {}", self.name, self.unit) };
        let width = ((ui.available_width() - VECTOR_NAME_WIDTH) / 3.0).floor();
        let edited = Row::new(&name).help(self.help).value_width(width * 3.0).show_with(ui, |ui, _| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 2.0;
            let (mut edited, bare) = (vector, Number { unit: "", range: self.range.clone(), ..*self });
            for (axis, letter) in ["x", "y", "z"].into_iter().enumerate().rev() {
                let speed = if self.unit == "°" { 0.5 } else { 0.02 };
                let (response, value) = bare.bare_field(ui, vector[axis], (width - 2.0, speed, 3));
                ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("{} {letter}", self.name)));
                let mark = response.rect.with_max_x(response.rect.left() + 2.0).shrink2(vec2(0.0, 4.0));
                ui.painter().rect_filled(mark, 1, theme::color::AXES[axis]);
                edited[axis] = value.unwrap_or(vector[axis]);
            }
            edited
        });
        (edited != vector).then_some(edited)
    }

    /// Changes the value in place.
    pub fn edit(&self, ui: &mut Ui, value: &mut f32) {
        *value = self.show(ui, *value).unwrap_or(*value);
    }

    pub fn edit_count(&self, ui: &mut Ui, count: &mut u32) {
        *count = self.show_count(ui, *count).unwrap_or(*count);
    }

    fn field(&self, ui: &mut Ui, row: &Response, value: f32, decimals: usize) -> Option<f32> {
        let speed = (value.abs() * 0.005).max(if decimals == 0 { 0.25 } else { 0.002 });
        let speed = if self.unit == "°" { 0.5 } else { speed };
        let (response, edited) = self.bare_field(ui, value, (FIELD_WIDTH, speed, decimals));
        response.labelled_by(row.id);
        edited
    }

    fn bare_field(
        &self,
        ui: &mut Ui,
        value: f32,
        (width, speed, decimals): (f32, f32, usize),
    ) -> (Response, Option<f32>) {
        let mut edited = value;
        let field = DragValue::new(&mut edited)
            .range(self.range.clone())
            .clamp_existing_to_range(false)
            .speed(speed)
            .max_decimals(decimals)
            .custom_formatter(|number, _| shown(number))
            // Leaving the field reads back what it shows, which must not round the value.
            .custom_parser(|text| if text == shown(value.into()) { None } else { typed_number(text, self.unit) })
            .suffix(if matches!(self.unit, "" | "°") { self.unit.to_owned() } else { format!(" {}", self.unit) })
            .update_while_editing(false);
        let response = ui.add_sized(vec2(width, theme::ROW - 2.0), field).on_hover_text(self.help);
        let is_changed = response.changed() && edited != value && edited.is_finite();
        (response, is_changed.then_some(edited))
    }
}

/// Gives the new text once the field is left, unless that is by Escape.
pub fn text(ui: &mut Ui, name: &str, help: &str, current: &str) -> Option<String> {
    Row::new(name)
        .help(help)
        .value_width(ui.available_width() - VECTOR_NAME_WIDTH)
        .show_with(ui, |ui, row| text_field(ui, row, current, ui.max_rect().right() - row.rect.right() - 8.0))
}

pub(super) fn text_field(ui: &mut Ui, row: &Response, current: &str, width: f32) -> Option<String> {
    let id = row.id.with(current);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
    let response = ui.add(egui::TextEdit::singleline(&mut typed).id(id).desired_width(width)).labelled_by(row.id);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_kept = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (is_kept && typed.trim() != current && !typed.trim().is_empty()).then(|| typed.trim().to_owned())
}

fn shown(number: f64) -> String {
    // A single-precision number has no more than seven good digits.
    let steps = if number.abs() < 1e4 { 1000.0 } else { 10.0 };
    ((number * steps).round() / steps).to_string()
}

/// Takes the field's own unit, and a decimal comma where it cannot be one that marks thousands.
fn typed_number(text: &str, unit: &str) -> Option<f64> {
    let digits: String = text.trim().trim_end_matches(unit).split_whitespace().collect();
    let is_ambiguous = digits.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0");
    digits.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite() && !is_ambiguous)
}

pub fn revert_button(ui: &mut Ui, name: &str) -> bool {
    ui.spacing_mut().item_spacing.x = 0.0;
    icon_button(ui, Icon::Undo, &format!("Revert {}", name.to_lowercase()), false)
        .on_hover_text("Back to the inherited value")
        .clicked()
}

pub fn switch(ui: &mut Ui, name: &str, help: &str, mut is_on: bool) -> Option<bool> {
    Row::new(name).help(help).show_with(ui, |ui, row| {
        let response = ui.add(egui::Checkbox::without_text(&mut is_on)).labelled_by(row.id).on_hover_text(help);
        response.changed().then_some(is_on)
    })
}

pub fn choice<T>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    current: &str,
    options: impl IntoIterator<Item = (String, T)>,
) -> Option<T> {
    Row::new(name).help(help).show_with(ui, |ui, row| {
        let mut chosen = None;
        let list = egui::ComboBox::from_id_salt(name).selected_text(current).width(VALUE_WIDTH).truncate();
        let shown = list.show_ui(ui, |ui| {
            for (text, option) in options {
                if ui.selectable_label(text == current, &text).clicked() && text != current {
                    chosen = Some(option);
                }
            }
        });
        shown.response.labelled_by(row.id);
        chosen
    })
}

/// Shows a seed, with a button that gives the next.
pub fn seed(ui: &mut Ui, help: &str, seed: u64) -> Option<u64> {
    Row::new("Seed").help(help).show_with(ui, |ui, _| {
        let rolled = icon_button(ui, Icon::Dice, "Re-roll", false).on_hover_text(help).clicked();
        ui.monospace(seed.to_string());
        rolled.then_some(seed.wrapping_add(1))
    })
}
