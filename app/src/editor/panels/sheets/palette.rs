//! Finds a command, a building, a material or a scenario by a few letters of its name.

use crate::editor::state::{Action, Command, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, hint};
use crate::editor::widgets::theme::color;
use crate::project::document::Item;
use egui::{Align2, Context, FontId, Id, Key, Modifiers, TextEdit, Ui};

const MOST_ROWS: usize = 12;

struct Entry {
    text: String,
    icon: Icon,
    /// The aside is the entry's shortcut, or says what kind of thing it is.
    aside: String,
    action: Action,
}

fn memory() -> Id {
    Id::unique("what the palette holds")
}

pub fn forget(context: &Context) {
    context.data_mut(|data| data.remove::<(String, usize)>(memory()));
}

fn entries(ui: &Ui, state: &State) -> Vec<Entry> {
    let commands = Command::all().filter(|command| command.is_enabled(state) && *command != Command::Palette);
    let command = |command: Command| Entry {
        text: command.label(state),
        icon: command.icon(state),
        aside: command.keys(ui),
        action: command.into(),
    };
    let entry = |text: String, icon, kind: &str, action| Entry { text, icon, aside: kind.into(), action };
    let document = state.session.document();
    let mut entries: Vec<Entry> = commands.map(command).collect();
    for name in document.scenarios.keys() {
        entries.push(entry(format!("Play {name}"), Icon::Scenario, "scenario", Action::Play(Some(name.clone()))));
    }
    for name in document.buildings.keys() {
        let select = Action::Select(Item::Building(name.clone()));
        entries.push(entry(format!("Select {name}"), Icon::Building, "building", select));
    }
    for name in document.library().iter().flat_map(|library| library.names()) {
        let select = Action::Select(Item::Material(name.clone()));
        entries.push(entry(format!("Tune {name}"), Icon::Material, "material", select));
    }
    entries
}

/// Ranks an entry, with the best lowest. Returns `None` unless it has every word that was typed.
fn rank(text: &str, typed: &str) -> Option<usize> {
    let text = text.to_lowercase();
    typed.to_lowercase().split_whitespace().map(|word| text.find(word)).sum()
}

pub fn show(ui: &mut Ui, state: &State) -> Option<Action> {
    let (mut typed, mut row): (String, usize) = ui.data(|data| data.get_temp(memory())).unwrap_or_default();
    let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    let field =
        ui.add(TextEdit::singleline(&mut typed).hint_text("Type a command").desired_width(f32::INFINITY).margin(8));
    field.request_focus();
    ui.add_space(8.0);

    let mut entries = entries(ui, state);
    entries.retain(|entry| rank(&entry.text, &typed).is_some());
    entries.sort_by_key(|entry| rank(&entry.text, &typed));
    row = if field.changed() { 0 } else { (row + usize::from(down)).saturating_sub(up.into()) }
        .min(entries.len().saturating_sub(1));
    ui.data_mut(|data| data.insert_temp(memory(), (typed, row)));
    if entries.is_empty() {
        hint(ui, "Nothing has that name.");
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    let mut chosen = None;
    for (index, entry) in entries.into_iter().enumerate().skip((row + 1).saturating_sub(MOST_ROWS)).take(MOST_ROWS) {
        let shown = Row::new(&entry.text).icon(entry.icon, color::TEXT_WEAK).selectable(index == row).show(ui);
        let tint = if index == row { color::TEXT_STRONG } else { color::TEXT_WEAK };
        ui.painter().text(
            shown.rect.right_center(),
            Align2::RIGHT_CENTER,
            entry.aside,
            FontId::proportional(12.0),
            tint,
        );
        if shown.clicked() || (enter && index == row) {
            chosen = Some(entry.action);
        }
    }
    chosen
}
