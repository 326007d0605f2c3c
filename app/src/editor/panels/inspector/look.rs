//! A material's colours, pattern and textures.

use super::material::edit;
use crate::editor::state::{Action, State, TextureKind};
use crate::editor::widgets::Icon;
use crate::editor::widgets::property::{Number, choice};
use crate::editor::widgets::row::{Row, VALUE_WIDTH, heading, icon_button};
use crate::editor::widgets::swatch::inherited_color;
use crate::editor::widgets::theme;
use egui::{Button, Role, Ui, WidgetInfo, vec2};
use topple_sim::Name;
use topple_sim::design::{Look, MaterialChange, MaterialLibrary, Pattern};

const PATTERNS: [Pattern; 9] = [
    Pattern::Plain,
    Pattern::Concrete,
    Pattern::Stone,
    Pattern::Brick,
    Pattern::Wood,
    Pattern::Tile,
    Pattern::Plaster,
    Pattern::Metal,
    Pattern::Glass,
];

/// A texture's row has room for its file's name and for the button that removes it.
const TEXTURE_WIDTH: f32 = VALUE_WIDTH + 32.0;

pub fn colors(ui: &mut Ui, state: &State, name: &Name, look: Look, own: &MaterialChange, actions: &mut Vec<Action>) {
    heading(ui, "Appearance");
    let help = "The colour of its surface, unless it has a colour texture.";
    if let Some(change) = inherited_color(ui, "Colour", help, look.color, own.color.is_some()) {
        actions.push(edit(state, name, "colour".into(), |own| own.color = change.into_own()));
    }
    let help = "The colour of broken faces. Until you set it, it follows the surface.";
    let interior = look.interior_color.unwrap_or(look.color);
    if let Some(change) = inherited_color(ui, "Interior colour", help, interior, own.interior_color.is_some()) {
        actions.push(edit(state, name, "interior colour".into(), |own| own.interior_color = change.into_own()));
    }
    let opacity = Number::new("Opacity", "", 0.0..=1.0, "Raise it to let less show through. At 1 it is solid.");
    if let Some(change) = opacity.show_inherited(ui, look.opacity, own.opacity.is_some()) {
        actions.push(edit(state, name, "opacity".into(), |own| own.opacity = change.into_own()));
    }
    let patterns = PATTERNS.map(|pattern| (format!("{pattern:?}"), pattern));
    let help = "The detail that is drawn on its surface, unless it has a texture.";
    if let Some(pattern) = choice(ui, "Pattern", help, &format!("{:?}", look.pattern), patterns) {
        actions.push(edit(state, name, "pattern".into(), |own| own.pattern = Some(pattern)));
    }
}

pub fn textures(ui: &mut Ui, state: &State, name: &Name, library: &MaterialLibrary, actions: &mut Vec<Action>) {
    let textures = library.textures(name);
    for (kind, help) in [
        (TextureKind::Color, "An image that tiles its surface. The file is copied into the project."),
        (TextureKind::Normals, "An image of the surface's relief, with green up, as OpenGL and Blender have it."),
    ] {
        let words = kind.label().to_lowercase();
        let file = textures.and_then(|textures| kind.file(textures)).map(ToString::to_string);
        Row::new(kind.label()).help(help).value_width(TEXTURE_WIDTH).show_with(ui, |ui, _| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let text = file.as_deref().and_then(|file| file.rsplit(['/', '\\']).next()).unwrap_or("Choose a file…");
            let button = ui.add_sized(vec2(VALUE_WIDTH, theme::ROW - 2.0), Button::new(text).truncate());
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Choose {words}")));
            if button.on_hover_text(file.as_deref().unwrap_or(help)).clicked() {
                actions.push(Action::ChooseTexture(name.clone(), kind));
            }
            let label = format!("Remove {words}");
            if file.is_some() && icon_button(ui, Icon::Close, &label, false).on_hover_text(&label).clicked() {
                actions.push(state.edit(format!("removing {name} {words}"), |document| {
                    document.change_textures(name, library, |textures| *kind.file_mut(textures) = None)
                }));
            }
        });
    }
    let help = "The width and height that one image covers. Raise it to repeat the image less often.";
    let size = Number::new("Texture size", "m", 0.001..=10_000.0, help);
    if let Some(metres) = textures.and_then(|textures| size.show(ui, textures.size)) {
        actions.push(state.edit(format!("{name} texture size"), |document| {
            document.change_textures(name, library, |textures| textures.size = metres)
        }));
    }
}
