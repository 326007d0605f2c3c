//! Everything that a menu, a button, the palette or a key can ask for, with its label, icon and shortcut.

use super::{Action, Inside, State, Tab};
use crate::editor::overlays::Overlay;
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::icon_button;
use crate::project::document::{Item, Location};
use crate::project::edits::groups;
use egui::os::OperatingSystem;
use egui::{Key, KeyboardShortcut, Modifiers, Ui};

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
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
        ExportGlb "Include .glb files in exports" Kit;
        Quit "Quit" Close CTRL Q;
    }
    "Edit" {
        Undo "Undo" Undo CTRL Z;
        Redo "Redo" Redo CTRL_SHIFT Z;
        History "History" History CTRL H;
        NewBuilding "New building" Plus CTRL N;
        NewMaterial "New material" Material;
        NewBox "New scenery box" Part;
        AddScenery "Add scenery from a file…" Terrain;
        Cut "Cut to the clipboard" Cut CTRL X;
        Copy "Copy" Copy CTRL C;
        Paste "Paste" Copy CTRL V;
        Duplicate "Duplicate" Copy CTRL D;
        Delete "Delete" Trash NONE Delete;
        Rename "Rename" Keyboard NONE F2;
        Group "Group" Open CTRL G;
        Hide "Hide or show" Hidden SHIFT H;
        ShowAll "Show all" Eye ALT H;
        Lock "Lock or unlock" Lock NONE L;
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
        FrontView "Front view" Eye ALT Num1;
        SideView "Side view" Eye ALT Num3;
        TopView "Top view" Eye ALT Num7;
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

struct Status {
    is_enabled: bool,
    is_on: bool,
}

#[deny(clippy::wildcard_enum_match_arm, reason = "a new command must say when it applies")]
impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::groups().into_iter().flat_map(|(_, commands)| commands)
    }

    /// Lists the shortcuts. Those with Shift or Alt come first, since a shortcut also matches with them held.
    pub fn with_shortcuts(system: OperatingSystem) -> Vec<(Self, KeyboardShortcut)> {
        let mut commands: Vec<_> =
            Self::all().filter_map(|command| Some((command, command.shortcut(system)?))).collect();
        if system.is_mac() {
            commands.push((Self::Delete, KeyboardShortcut::new(NONE, Key::Delete)));
        }
        commands.sort_by_key(|(_, keys)| !(keys.modifiers.shift || keys.modifiers.alt));
        commands
    }

    pub fn label(self, state: &State) -> String {
        let history = state.session.history();
        let naming = |verb: &str, edit: Option<&str>| edit.map_or(verb.to_owned(), |edit| format!("{verb} {edit}"));
        if self == Self::Undo {
            naming("Undo", history.undo_name())
        } else if self == Self::Redo {
            naming("Redo", history.redo_name())
        } else if self == Self::PlayPause && state.run.is_playing {
            "Pause".into()
        } else {
            self.facts().0.into()
        }
    }

    pub(crate) fn icon(self, state: &State) -> Icon {
        if self == Self::PlayPause && state.run.is_playing { Icon::Pause } else { self.facts().1 }
    }

    pub fn shortcut(self, system: OperatingSystem) -> Option<KeyboardShortcut> {
        let (modifiers, key) = if system.is_mac() && self == Self::History {
            // Cmd+H hides the program on a Mac, whose browsers show their history with Cmd+Y.
            (CTRL, Key::Y)
        } else if system.is_mac() && self == Self::Delete {
            // The key that a Mac labels "delete" is Backspace.
            (NONE, Key::Backspace)
        } else {
            self.facts().2?
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    fn status(self, state: &State) -> Status {
        let (view, history) = (&state.view, state.session.history());
        let enabled_if = |is_enabled| Status { is_enabled, is_on: false };
        let on_if = |is_on| Status { is_enabled: true, is_on };
        // A building that is open by itself has no scene to be placed in.
        let has_scene = !matches!(state.session.document().location, Location::Building { .. });
        let is_isolating = matches!(view.inside, Some(Inside::Storey(_)));
        match self {
            Self::Undo => enabled_if(history.undo_name().is_some()),
            Self::Redo => enabled_if(history.redo_name().is_some()),
            Self::SaveCapture | Self::KeepCapture | Self::ExportTrace | Self::ExportTable => {
                enabled_if(!state.run.records.is_empty())
            }
            Self::CloseCapture => enabled_if(state.run.recording().is_some()),
            Self::NewBuilding | Self::NewBox | Self::AddScenery => enabled_if(has_scene),
            Self::Duplicate | Self::Delete | Self::Rename | Self::Cut | Self::Copy => {
                enabled_if(match state.selected() {
                    Item::Part(..) | Item::Opening(..) | Item::Stroke(..) | Item::Material(_) => true,
                    Item::Building(_) | Item::Placement(_) | Item::Scenery(_) => has_scene,
                    Item::Scenario(_) => !matches!(self, Self::Cut | Self::Copy),
                    Item::Timed(_) => matches!(self, Self::Duplicate | Self::Delete),
                    Item::Project => false,
                })
            }
            Self::Group => enabled_if(history.selection().any(groups::can_join)),
            Self::Hide => enabled_if(history.selection().any(Item::can_hide)),
            Self::Lock => enabled_if(!matches!(state.selected(), Item::Project | Item::Timed(_))),
            Self::ShowAll => enabled_if(!view.hidden.is_empty()),
            Self::Paste | Self::FrontView | Self::SideView | Self::TopView => enabled_if(true),
            Self::StoreyUp | Self::StoreyDown => enabled_if(is_isolating),
            Self::Tool(tool) => Status { is_enabled: has_scene || tool != Tool::Arrange, is_on: view.tool == tool },
            Self::Overlay(overlay) => on_if(view.overlays().iter().any(|shown| shown.button() == overlay)),
            Self::ExportOnSave => on_if(state.exports.is_on_save),
            Self::ExportGlb => on_if(state.exports.has_glb),
            Self::AutoReplay => on_if(state.run.replays),
            Self::Explode => on_if(view.is_exploded),
            Self::Snap => on_if(view.tools.snaps),
            Self::History => on_if(view.tab == Some(Tab::History)),
            Self::Section => on_if(matches!(view.inside, Some(Inside::Section { .. }))),
            Self::IsolateStorey => on_if(is_isolating),
            Self::StartPage | Self::NewProject | Self::Open | Self::Save | Self::SaveAs | Self::Reload => {
                enabled_if(true)
            }
            Self::Import | Self::Export | Self::Quit | Self::OpenCapture | Self::CompareCapture => enabled_if(true),
            Self::PlayPause | Self::Step | Self::StepBack | Self::Reset | Self::ClearTimeline => enabled_if(true),
            Self::SettleDebris | Self::ClearDebris | Self::NewMaterial => enabled_if(true),
            Self::Frame | Self::BottomPanel | Self::Palette | Self::Shortcuts => enabled_if(true),
        }
    }

    pub fn is_enabled(self, state: &State) -> bool {
        self.status(state).is_enabled
    }

    pub fn keys(self, ui: &Ui) -> String {
        self.shortcut(ui.ctx().os()).map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default()
    }

    pub fn button(self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let (label, keys) = (self.label(state), self.keys(ui));
        let button = ui
            .add_enabled_ui(self.is_enabled(state), |ui| {
                icon_button(ui, self.icon(state), &label, self.status(state).is_on)
            })
            .inner;
        if button.on_hover_text(if keys.is_empty() { label } else { format!("{label}  ({keys})") }).clicked() {
            actions.push(self.into());
        }
    }

    pub fn menu_item(self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let image = self.icon(state).image(crate::editor::widgets::theme::color::TEXT);
        let (item, is_on) = (egui::Button::image_and_text(image, self.label(state)), self.status(state).is_on);
        // These two show nowhere else, and a lit row alone looks like the one under the pointer.
        let item = if matches!(self, Self::ExportOnSave | Self::ExportGlb) {
            item.shortcut_text(if is_on { "On" } else { "Off" })
        } else {
            item.shortcut_text(self.keys(ui)).selected(is_on)
        };
        if ui.add_enabled(self.is_enabled(state), item).clicked() {
            actions.push(self.into());
        }
    }
}
