//! What a new user sees first: the samples, their own projects, and three things to try.

use crate::editor::state::{Action, Command, Preferences};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading, hint};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::Sample;
use egui::{Button, ColorImage, Image, RichText, ScrollArea, TextureHandle, Ui, Vec2, vec2};
use include_dir::{Dir, include_dir};

/// Each is what `topple render SAMPLE` draws, at 320 by 200 pixels.
static PICTURES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/icons/samples");
const PICTURE: Vec2 = vec2(160.0, 100.0);
const CARDS_IN_A_ROW: usize = 4;
const GAP: f32 = 12.0;

const TO_TRY: [(Tool, &str); 3] =
    [(Tool::Fire, "Fire at a building"), (Tool::PaintAnchors, "Paint what holds it"), (Tool::Build, "Build on it")];

pub fn show(ui: &mut Ui, preferences: &Preferences) -> Option<Action> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.add(Icon::App.image(egui::Color32::WHITE).fit_to_exact_size(vec2(36.0, 36.0)).alt_text("Topple"));
        ui.label(RichText::new("Topple").size(24.0).color(color::TEXT_STRONG));
    });
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 200.0).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, 0.0);
            let sample = ui.vertical(samples).inner;
            ui.add_space(GAP);
            chosen = sample.or(ui.vertical(|ui| own(ui, preferences)).inner);
        });
    });
    ui.add_space(16.0);
    ui.horizontal(|ui| {
        for (index, (tool, text)) in TO_TRY.into_iter().enumerate() {
            let button = Button::image_and_text(tool.icon().image(color::TEXT_STRONG), text).min_size(vec2(0.0, 30.0));
            if ui.add(button.fill(if index == 0 { color::ACCENT } else { color::HOVER })).clicked() {
                chosen = Some(Command::Tool(tool).into());
            }
        }
    });
    chosen
}

/// Returns a sample's picture, which is decoded when it is first shown.
fn picture(ui: &Ui, sample: Sample) -> Option<TextureHandle> {
    let id = egui::Id::unique(("sample", sample.name()));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let image =
            image::load_from_memory(PICTURES.get_file(format!("{}.jpg", sample.name()))?.contents()).ok()?.into_rgb8();
        let pixels = ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image);
        let texture = ui.ctx().load_texture(sample.name(), pixels, Default::default());
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}

/// Returns whether the card was clicked.
fn card(ui: &mut Ui, sample: Sample) -> bool {
    ui.set_width(PICTURE.x);
    let shown = picture(ui, sample).map(|texture| {
        let image = Image::new((texture.id(), PICTURE)).corner_radius(theme::RADIUS).sense(egui::Sense::click());
        ui.add(image.alt_text(format!("Picture of {}", sample.name()))).on_hover_cursor(egui::CursorIcon::PointingHand)
    });
    let row = Row::new(sample.name()).selectable(false).show(ui);
    ui.add(egui::Label::new(RichText::new(sample.summary()).size(12.0).color(color::TEXT_WEAK)).wrap());
    row.clicked() || shown.is_some_and(|picture| picture.clicked())
}

fn samples(ui: &mut Ui) -> Option<Action> {
    heading(ui, "Samples");
    let (all, mut chosen): (Vec<Sample>, _) = (Sample::all().collect(), None);
    for row in all.chunks(CARDS_IN_A_ROW) {
        ui.horizontal_top(|ui| {
            for &sample in row {
                if ui.vertical(|ui| card(ui, sample)).inner {
                    chosen = Some(Action::OpenSample(sample));
                }
            }
        });
        ui.add_space(GAP);
    }
    chosen
}

fn own(ui: &mut Ui, preferences: &Preferences) -> Option<Action> {
    let row = |ui: &mut Ui, text: &str, icon, help: &str| {
        Row::new(text).icon(icon, color::TEXT_WEAK).help(help).selectable(false).show(ui).clicked()
    };
    heading(ui, "Your own");
    let commands = [("New project…", Icon::Plus, Command::NewProject), ("Open…", Icon::Open, Command::Open)];
    let mut chosen = commands
        .into_iter()
        .filter(|&(text, icon, _)| row(ui, text, icon, ""))
        .last()
        .map(|(.., command)| command.into());
    heading(ui, "Recent");
    for path in &preferences.recent {
        if row(ui, &path.file_name().unwrap_or_default().to_string_lossy(), Icon::Project, &path.to_string_lossy()) {
            chosen = Some(Action::Open(path.clone()));
        }
    }
    if preferences.recent.is_empty() {
        hint(ui, "The projects that you open appear here.");
    }
    chosen
}
