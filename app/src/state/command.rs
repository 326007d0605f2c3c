//! Everything that a menu, a button, the palette or a key can ask for, with its label, icon and shortcut.

use super::{Action, Inside, Selection, State, Tab};
use crate::document::Location;
use crate::overlays::Overlay;
use crate::tools::Tool;
use crate::ui::Icon;
use crate::ui::row::icon_button;
use egui::os::OperatingSystem;
use egui::{Key, KeyboardShortcut, Modifiers, Ui};

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

type Facts = (&'static str, Icon, Option<(Modifiers, Key)>);

/// Lists each command once, in the order of the palette and the shortcuts sheet.
macro_rules! commands {
    ($($group:literal { $($name:ident $label:literal $icon:ident $($modifiers:ident $key:ident)?;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            $($($name,)*)*
            Tool(Tool),
            Overlay(Overlay),
        }

        impl Command {
            /// Every command, under headings.
            pub fn groups() -> Vec<(&'static str, Vec<Self>)> {
                vec![
                    $(($group, vec![$(Self::$name),*]),)*
                    ("Tools", Tool::ALL.map(Self::Tool).into()),
                    ("Overlays", Overlay::all().iter().copied().map(Self::Overlay).collect()),
                ]
            }

            fn facts(self) -> Facts {
                match self {
                    $($(Self::$name => ($label, Icon::$icon, None$(.or(Some(($modifiers, Key::$key))))?),)*)*
                    Self::Tool(tool) => (tool.label(), tool.icon(), Some((NONE, tool.key()))),
                    Self::Overlay(overlay) => (overlay.title(), overlay.icon(), digit(overlay).map(|key| (NONE, key))),
                }
            }
        }
    };
}

commands! {
    "File" {
        StartPage "Start page" Home;
        NewProject "New project…" Project;
        Open "Open…" Open CTRL O;
        Save "Save" Save CTRL S;
        SaveAs "Save as…" Save CTRL_SHIFT S;
        Reload "Reload from disk" Reset NONE F5;
        Import "Import a model…" Building CTRL I;
        Export "Export…" Export CTRL E;
        ExportOnSave "Export on every save" Replay;
        Quit "Quit" Close CTRL Q;
    }
    "Edit" {
        Undo "Undo" Undo CTRL Z;
        Redo "Redo" Redo CTRL_SHIFT Z;
        History "History" History CTRL H;
        NewBuilding "New building" Plus CTRL N;
        Duplicate "Duplicate" Copy CTRL D;
        Delete "Delete" Trash NONE Delete;
        Snap "Snapping" Magnet;
    }
    "Run" {
        PlayPause "Play" Play NONE Space;
        Step "Step" Step NONE Period;
        StepBack "Step back" StepBack NONE Comma;
        Reset "Reset" Reset NONE R;
        AutoReplay "Replay on every edit" Replay CTRL R;
        ClearTimeline "Clear the timeline" Trash;
        SettleDebris "Settle resting debris" Pools;
        ClearDebris "Clear away debris" Erase;
    }
    "Captures" {
        SaveCapture "Save capture…" Save;
        OpenCapture "Open capture…" Open;
        CloseCapture "Close the capture" Close;
        KeepCapture "Keep this run to compare" Record;
        CompareCapture "Compare with a capture…" Open;
        ExportTrace "Export a trace…" Export;
        ExportTable "Export a table…" Chart;
    }
    "View" {
        Frame "Frame selection" Frame NONE F;
        Explode "Exploded view" Explode NONE X;
        Section "Section plane" Section NONE K;
        IsolateStorey "Isolate a storey" Storey NONE I;
        StoreyUp "Storey above" ChevronUp NONE PageUp;
        StoreyDown "Storey below" ChevronDown NONE PageDown;
        BottomPanel "Bottom panel" Chart CTRL J;
        Palette "Find a command" Search CTRL K;
        Shortcuts "Shortcuts" Keyboard NONE F1;
    }
}

fn digit(overlay: Overlay) -> Option<Key> {
    use Key::*;
    let place = Overlay::all().iter().position(|&other| other == overlay)?;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0].get(place).copied()
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::groups().into_iter().flat_map(|(_, commands)| commands)
    }

    /// Those with Shift come first, since a shortcut also matches with Shift held.
    pub fn with_shortcuts(system: OperatingSystem) -> Vec<(Self, KeyboardShortcut)> {
        let mut commands: Vec<_> =
            Self::all().filter_map(|command| Some((command, command.shortcut(system)?))).collect();
        if system.is_mac() {
            commands.push((Self::Delete, KeyboardShortcut::new(NONE, Key::Delete)));
        }
        commands.sort_by_key(|(_, keys)| !keys.modifiers.shift);
        commands
    }

    pub fn label(self, state: &State) -> String {
        let history = state.session.history();
        let naming = |verb: &str, edit: Option<&str>| edit.map_or(verb.to_owned(), |edit| format!("{verb} {edit}"));
        match self {
            Self::Undo => naming("Undo", history.undo_name()),
            Self::Redo => naming("Redo", history.redo_name()),
            Self::PlayPause if state.run.is_playing => "Pause".into(),
            _ => self.facts().0.into(),
        }
    }

    pub(crate) fn icon(self, state: &State) -> Icon {
        if self == Self::PlayPause && state.run.is_playing { Icon::Pause } else { self.facts().1 }
    }

    pub fn shortcut(self, system: OperatingSystem) -> Option<KeyboardShortcut> {
        let (modifiers, key) = match self {
            // Cmd+H hides the program there, and its browsers show their history with Cmd+Y.
            Self::History if system.is_mac() => (CTRL, Key::Y),
            // The key that a Mac labels "delete" is Backspace.
            Self::Delete if system.is_mac() => (NONE, Key::Backspace),
            _ => self.facts().2?,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    pub fn is_enabled(self, state: &State) -> bool {
        // A building that is open by itself has no scene to be placed in.
        let has_scene = !matches!(state.session.document().location, Location::Building { .. });
        match self {
            Self::Undo => state.session.history().undo_name().is_some(),
            Self::Redo => state.session.history().redo_name().is_some(),
            Self::SaveCapture | Self::KeepCapture | Self::ExportTrace | Self::ExportTable => {
                !state.run.records.is_empty()
            }
            Self::CloseCapture => state.run.recording().is_some(),
            Self::NewBuilding | Self::Tool(Tool::Arrange) => has_scene,
            Self::Duplicate | Self::Delete => match state.view.selection {
                Selection::Part(..) => true,
                Selection::Building(_) | Selection::Placement(_) => has_scene,
                Selection::Scenario(_) | Selection::Timed(_) => self == Self::Delete,
                _ => false,
            },
            Self::StoreyUp | Self::StoreyDown => matches!(state.view.inside, Some(Inside::Storey(_))),
            _ => true,
        }
    }

    fn is_on(self, state: &State) -> bool {
        let view = &state.view;
        match self {
            Self::ExportOnSave => state.exports.is_on_save,
            Self::Tool(tool) => view.tool == tool,
            Self::Overlay(overlay) => view.overlays().iter().any(|shown| shown.button() == overlay),
            Self::AutoReplay => state.run.replays,
            Self::Explode => view.is_exploded,
            Self::Snap => view.tools.snaps,
            Self::History => view.tab == Some(Tab::History),
            Self::Section => matches!(view.inside, Some(Inside::Section { .. })),
            Self::IsolateStorey => matches!(view.inside, Some(Inside::Storey(_))),
            _ => false,
        }
    }

    pub fn keys(self, ui: &Ui) -> String {
        self.shortcut(ui.ctx().os()).map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default()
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
