//! Rows that say which layer their value comes from, and can give it back to the layer below.

use crate::editor::widgets::property::{Number, choice};
use crate::editor::widgets::row::VALUE_WIDTH;
use crate::editor::widgets::theme::{self, color};
use egui::{Align, Layout, Rect, RichText, Ui, UiBuilder, pos2};
use topple_sim::design::Overrides;

const INHERIT: &str = "Revert to inherited";
const ORIGIN_POINTS: f32 = 9.5;

pub struct Rows {
    /// The chain runs from the project to the layer that is shown.
    chain: Vec<(&'static str, Overrides)>,
    own: Overrides,
    changed: Option<String>,
    /// The values that are being shown now are among those that a preset sets.
    pub are_in_presets: bool,
}

impl Rows {
    pub fn new(chain: Vec<(&'static str, Overrides)>) -> Option<Self> {
        Some(Self { own: chain.last()?.1.clone(), chain, changed: None, are_in_presets: false })
    }

    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &Overrides> {
        self.chain.iter().map(|(_, layer)| layer)
    }

    pub fn own(&self) -> &Overrides {
        &self.own
    }

    pub fn last_set<T>(&self, value: impl Fn(&Overrides) -> Option<T>) -> Option<T> {
        self.layers().rev().find_map(value)
    }

    pub fn tidy(&mut self, tidy: impl FnOnce(&mut Overrides)) {
        tidy(&mut self.own);
    }

    /// The name of what the user changed, and the shown layer's values with that change.
    pub fn into_edit(self) -> Option<(String, Overrides)> {
        Some((self.changed?, self.own))
    }

    /// `edit` draws the row, and gives the value to store if the user changed it. It is told whether there is one now.
    fn row<T>(
        &mut self,
        ui: &mut Ui,
        (name, unset): (&str, &'static str),
        field: impl Fn(&mut Overrides) -> &mut Option<T>,
        edit: impl FnOnce(&mut Ui, bool) -> Option<Option<T>>,
    ) {
        let origin = self.chain.iter().rev().find_map(|(word, layer)| {
            let by_preset = self.are_in_presets && layer.lifecycle.preset.is_some();
            if field(&mut layer.clone()).is_some() { Some(*word) } else { by_preset.then_some("preset") }
        });
        let (top, right) = (ui.cursor().top(), ui.max_rect().right() - VALUE_WIDTH - 4.0);
        let is_own = field(&mut self.own.clone()).is_some();
        if let Some(value) = edit(ui, is_own) {
            *field(&mut self.own) = value;
            self.changed = Some(name.to_lowercase().replace("lod", "LOD"));
        }
        let place = Rect::from_min_max(pos2(right - 60.0, top), pos2(right, top + theme::ROW));
        let text = RichText::new(origin.unwrap_or(unset)).size(ORIGIN_POINTS);
        let mut beside = ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::right_to_left(Align::Center)));
        beside.label(text.color(if is_own { color::TEXT_STRONG } else { color::TEXT_WEAK }));
    }

    pub fn number(
        &mut self,
        ui: &mut Ui,
        number: Number,
        value: f32,
        field: impl Fn(&mut Overrides) -> &mut Option<f32>,
    ) {
        self.scaled_number(ui, number, value, (1.0, "default"), field);
    }

    /// The row shows the value divided by `scale`. `unset` is where it comes from if no layer sets it.
    pub fn scaled_number(
        &mut self,
        ui: &mut Ui,
        number: Number,
        value: f32,
        (scale, unset): (f32, &'static str),
        field: impl Fn(&mut Overrides) -> &mut Option<f32>,
    ) {
        self.row(ui, (number.name, unset), field, |ui, is_own| {
            Some(number.show_inherited(ui, value / scale, is_own)?.into_own().map(|value| value * scale))
        });
    }

    pub fn count(
        &mut self,
        ui: &mut Ui,
        number: Number,
        value: u32,
        field: impl Fn(&mut Overrides) -> &mut Option<u32>,
    ) {
        self.row(ui, (number.name, "default"), field, |ui, is_own| {
            Some(number.show_inherited(ui, value as f32, is_own)?.into_own().map(|value| value.round() as u32))
        });
    }

    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        ui: &mut Ui,
        (name, help): (&str, &str),
        value: T,
        options: &[(&str, T)],
        field: impl Fn(&mut Overrides) -> &mut Option<T>,
    ) {
        let current = options.iter().find(|(_, option)| *option == value).map_or("", |(text, _)| text);
        self.row(ui, (name, "default"), field, |ui, is_own| {
            let options = options.iter().map(|&(text, option)| (text.to_owned(), Some(option)));
            choice(ui, name, help, current, options.chain(is_own.then(|| (INHERIT.to_owned(), None))))
        });
    }

    pub fn switch(
        &mut self,
        ui: &mut Ui,
        name: &str,
        help: &str,
        is_on: bool,
        field: impl Fn(&mut Overrides) -> &mut Option<bool>,
    ) {
        self.choice(ui, (name, help), is_on, &[("No", false), ("Yes", true)], field);
    }
}
