//! Shows materials and colours as small squares, and lets the user choose them.

use super::property::{Change, revert_button, text_field};
use super::row::{Row, VALUE_WIDTH};
use super::theme::{self, color};
use egui::{Atom, Button, Color32, ComboBox, CornerRadius, Painter, Rect, Stroke, StrokeKind, Ui, Vec2};
use topple_sim::Name;
use topple_sim::design::{Look, MaterialLibrary};

const SIDE: f32 = 14.0;
const CORNER: u8 = 3;
/// A list of materials scrolls once it is taller than this.
const LIST_HEIGHT: f32 = 400.0;
const HEX_WIDTH: f32 = 66.0;
/// A colour's row holds its well, its hex code and a revert button.
const COLOR_WIDTH: f32 = 150.0;

fn opaque([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Paints a material's colour in the middle of `place`, with its interior colour as a stripe on the right.
pub fn paint(painter: &Painter, place: Rect, look: Look) {
    let square = Rect::from_center_size(place.center(), Vec2::splat(SIDE));
    painter.rect_filled(square, CORNER, opaque(look.color));
    if let Some(interior) = look.interior_color {
        let corners = CornerRadius { ne: CORNER, se: CORNER, ..CornerRadius::ZERO };
        painter.rect_filled(square.with_min_x(square.right() - SIDE * 0.35), corners, opaque(interior));
    }
    // A dark material would vanish against the panel.
    painter.rect_stroke(square, CORNER, Stroke::new(1.0, color::TEXT_WEAK.gamma_multiply(0.5)), StrokeKind::Inside);
}

/// Returns the swatch of a material, or an empty space for none.
fn swatch(library: &MaterialLibrary, name: Option<&Name>) -> Atom<'static> {
    let look = name.and_then(|name| library.get(name)).map(|material| material.look);
    Atom::paint(Vec2::splat(SIDE), move |ui, args| {
        look.into_iter().for_each(|look| paint(ui.painter(), args.rect, look))
    })
}

/// Shows a list of materials with their swatches. `shown` is the text of the closed list, and `text` that of a choice.
pub fn list<'a>(
    ui: &mut Ui,
    [name, help, shown]: [&str; 3],
    library: &MaterialLibrary,
    current: Option<&Name>,
    options: impl Iterator<Item = Option<&'a Name>>,
    text: impl Fn(Option<&Name>) -> String,
) -> Option<Option<Name>> {
    let atoms = |option: Option<&Name>| (swatch(library, option), text(option));
    Row::new(name).help(help).show_with(ui, |ui, row| {
        let mut chosen = None;
        let list = ComboBox::from_id_salt(name)
            .selected_text((swatch(library, current), shown.to_owned()))
            .width(VALUE_WIDTH)
            .height(LIST_HEIGHT);
        let shown = list.truncate().show_ui(ui, |ui| {
            for option in options {
                if ui.add(Button::selectable(option == current, atoms(option))).clicked() && option != current {
                    chosen = Some(option.cloned());
                }
            }
        });
        shown.response.labelled_by(row.id);
        chosen
    })
}

/// Shows a list of materials with their swatches, and returns the one that the user has changed to.
pub fn material_choice<'a>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    library: &MaterialLibrary,
    current: &Name,
    options: impl Iterator<Item = &'a Name>,
) -> Option<Name> {
    let text = |option: Option<&Name>| option.map_or(String::new(), Name::to_string);
    list(ui, [name, help, current.as_str()], library, Some(current), options.map(Some), text).flatten()
}

/// Shows all the materials, after a choice of none. `none` is the text of that choice.
pub fn optional_material_choice(
    ui: &mut Ui,
    [name, help, none]: [&str; 3],
    library: &MaterialLibrary,
    current: Option<&Name>,
) -> Option<Option<Name>> {
    let text = |option: Option<&Name>| option.map_or(none, Name::as_str).to_owned();
    list(ui, [name, help, &text(current)], library, current, [None].into_iter().chain(library.names().map(Some)), text)
}

/// Shows a colour as a well that opens a picker, and as a hex code. It can be reverted if it is set here.
pub fn inherited_color(ui: &mut Ui, name: &str, help: &str, value: [u8; 3], is_own: bool) -> Option<Change<[u8; 3]>> {
    Row::new(name).help(help).value_width(COLOR_WIDTH).show_with(ui, |ui, row| {
        ui.spacing_mut().item_spacing.x = theme::GAP / 2.0;
        let mut picked = value;
        let well = super::color_picker::well(ui, &mut picked);
        ui.ctx().accesskit_node_builder(well.id, |node| node.set_label(format!("Pick {}", name.to_lowercase())));
        let [red, green, blue] = value;
        let typed = text_field(ui, row, &format!("#{red:02X}{green:02X}{blue:02X}"), HEX_WIDTH);
        let typed = typed.and_then(|text| Color32::from_hex(&format!("#{}", text.trim_start_matches('#'))).ok());
        let typed = typed.filter(Color32::is_opaque).map(|typed| [typed.r(), typed.g(), typed.b()]);
        let set = typed.or((picked != value).then_some(picked)).map(Change::Set);
        set.or((is_own && revert_button(ui, name)).then_some(Change::Revert))
    })
}
