//! Everything that a menu, a button or a key can ask for, with its label, icon and shortcut.

use super::{Action, State};
use crate::overlays::Overlay;
use crate::tools::Tool;
use crate::ui::Icon;
use crate::ui::row::icon_button;
use egui::{Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Open,
    Save,
    SaveAs,
    Export,
    Quit,
    Undo,
    Redo,
    PlayPause,
    Step,
    Reset,
    Record,
    SaveCapture,
    OpenCapture,
    Frame,
    Explode,
    BottomPanel,
    Tool(Tool),
    Overlay(Overlay),
}

impl Command {
    /// Those with more modifiers come first, since a shortcut also matches with Shift held.
    pub fn with_shortcuts() -> impl Iterator<Item = Self> {
        use Command::*;
        let plain =
            [SaveAs, Redo, Open, Save, Export, Quit, Undo, Record, BottomPanel, PlayPause, Step, Reset, Frame, Explode];
        plain
            .into_iter()
            .chain(self::Tool::ALL.map(Self::Tool))
            .chain(self::Overlay::all().iter().copied().map(Self::Overlay))
    }

    pub fn label(self, state: &State) -> String {
        let history = state.session.history();
        let naming = |verb: &str, edit: Option<&str>| edit.map_or(verb.to_owned(), |edit| format!("{verb} {edit}"));
        match self {
            Self::Undo => return naming("Undo", history.undo_name()),
            Self::Redo => return naming("Redo", history.redo_name()),
            Self::Open => "Open…",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::Export => "Export…",
            Self::Quit => "Quit",
            Self::PlayPause if state.run.is_playing => "Pause",
            Self::PlayPause => "Play",
            Self::Step => "Step",
            Self::Reset => "Reset",
            Self::Record if state.run.is_recording => "Stop recording",
            Self::Record => "Record a capture",
            Self::SaveCapture => "Save capture…",
            Self::OpenCapture => "Open capture…",
            Self::Frame => "Frame selection",
            Self::Explode => "Exploded view",
            Self::BottomPanel => "Bottom panel",
            Self::Tool(tool) => tool.label(),
            Self::Overlay(overlay) => overlay.title(),
        }
        .to_owned()
    }

    fn icon(self, state: &State) -> Icon {
        match self {
            Self::Open | Self::OpenCapture => Icon::Open,
            Self::Save | Self::SaveAs | Self::SaveCapture => Icon::Save,
            Self::Export => Icon::Export,
            Self::Quit => Icon::Close,
            Self::Undo => Icon::Undo,
            Self::Redo => Icon::Redo,
            Self::PlayPause if state.run.is_playing => Icon::Pause,
            Self::PlayPause => Icon::Play,
            Self::Step => Icon::Step,
            Self::Reset => Icon::Reset,
            Self::Record => Icon::Record,
            Self::Frame => Icon::Frame,
            Self::Explode => Icon::Explode,
            Self::BottomPanel => Icon::Chart,
            Self::Tool(tool) => tool.icon(),
            Self::Overlay(overlay) => overlay.icon(),
        }
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        const DIGITS: [Key; 9] =
            [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
        let (command, both, none) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT, Modifiers::NONE);
        let (modifiers, key) = match self {
            Self::Open => (command, Key::O),
            Self::Save => (command, Key::S),
            Self::SaveAs => (both, Key::S),
            Self::Export => (command, Key::E),
            Self::Quit => (command, Key::Q),
            Self::Undo => (command, Key::Z),
            Self::Redo => (both, Key::Z),
            Self::Record => (command, Key::R),
            Self::BottomPanel => (command, Key::J),
            Self::PlayPause => (none, Key::Space),
            Self::Step => (none, Key::Period),
            Self::Reset => (none, Key::R),
            Self::Frame => (none, Key::F),
            Self::Explode => (none, Key::X),
            Self::Tool(tool) => (none, tool.key()),
            Self::Overlay(overlay) => (none, *DIGITS.get(overlay as usize)?),
            Self::SaveCapture | Self::OpenCapture => return None,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    pub fn is_enabled(self, state: &State) -> bool {
        match self {
            Self::Undo => state.session.history().undo_name().is_some(),
            Self::Redo => state.session.history().redo_name().is_some(),
            Self::SaveCapture => state.run.capture.as_ref().is_some_and(|capture| !capture.steps.is_empty()),
            _ => true,
        }
    }

    fn is_on(self, state: &State) -> bool {
        match self {
            Self::Tool(tool) => state.view.tool == tool,
            Self::Overlay(Overlay::Stress) => {
                state.view.overlay.is_some_and(|shown| Overlay::STRESSES.contains(&shown))
            }
            Self::Overlay(overlay) => state.view.overlay == Some(overlay),
            Self::Record => state.run.is_recording,
            Self::Explode => state.view.is_exploded,
            _ => false,
        }
    }

    fn keys(self, ui: &Ui) -> String {
        self.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default()
    }

    pub fn button(self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let (label, keys) = (self.label(state), self.keys(ui));
        let button = ui
            .add_enabled_ui(self.is_enabled(state), |ui| icon_button(ui, self.icon(state), &label, self.is_on(state)))
            .inner;
        if button.on_hover_text(if keys.is_empty() { label } else { format!("{label}  ({keys})") }).clicked() {
            actions.push(self.into());
        }
    }

    pub fn menu_item(self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let image = self.icon(state).image(crate::ui::theme::color::TEXT);
        let item = egui::Button::image_and_text(image, self.label(state))
            .shortcut_text(self.keys(ui))
            .selected(self.is_on(state));
        if ui.add_enabled(self.is_enabled(state), item).clicked() {
            actions.push(self.into());
        }
    }
}
