//! The editor's import dialog. It bakes the model as the choices change, and edits the document only at the end.

mod findings;
mod form;
mod preview;
mod settings;
mod target;

pub use settings::inspect;

use crate::editor::state::{Action, State};
use crate::editor::widgets::property;
use crate::editor::widgets::theme::{self, color};
use crate::import::{Opened, Plan, is_solid_block};
use crate::jobs::Job;
use crate::picture::Screen;
use eframe::egui_wgpu::RenderState;
use egui::{Align, Button, Layout, Modal, ProgressBar, Ui, Vec2, vec2};
use preview::{Preview, Viewpoint};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use target::Target;
use topple_sim::design::{Hollow, MaterialLibrary, UpAxis};
use topple_sim::text::Diagnostic;
use topple_sim::{Bake, Oven};

const SIZE: Vec2 = vec2(960.0, 680.0);
const FORM_WIDTH: f32 = 300.0;
/// The repairs and warnings under the preview take this share of the height.
const FINDINGS_SHARE: f32 = 0.28;
const FOOTER_HEIGHT: f32 = 40.0;
const BUTTON: Vec2 = vec2(96.0, 28.0);
/// A frame is drawn this often while work is awaited.
const WORKING_FRAME: Duration = Duration::from_millis(50);

pub struct Importer {
    render_state: Option<RenderState>,
    /// The screen is made when it is first needed.
    screen: Option<Screen>,
    dialog: Option<Dialog>,
    /// These models were dropped together with the one that is shown.
    waiting: Vec<PathBuf>,
}

/// The result of one of the dialog's background steps.
enum Done {
    Read(Box<Opened>),
    /// The model was looked at again, without some of its objects.
    Surveyed(Result<Box<Opened>, Diagnostic>),
    Baked(Box<Bake>, Oven),
}

/// Hollow follows the model's size until the user sets it.
#[derive(Clone, Copy, PartialEq)]
enum Hollowing {
    Open,
    /// The dialog ticked it, when the model had this scale.
    TickedAt(f32),
    Chosen,
}

struct Dialog {
    title: String,
    library: MaterialLibrary,
    job: Job<Result<Done, Diagnostic>>,
    /// The oven keeps what the next bake can reuse.
    oven: Oven,
    target: Target,
    /// The model and its plan are here once the file has been read.
    model: Option<(Arc<Opened>, Plan)>,
    hollowing: Hollowing,
    preview: Option<Preview>,
    viewpoint: Viewpoint,
    error: Option<Diagnostic>,
    /// Why the last choice of objects was not taken.
    refusal: Option<String>,
}

impl Importer {
    pub fn new(render_state: Option<RenderState>) -> Self {
        Self { render_state, screen: None, dialog: None, waiting: Vec::new() }
    }

    /// Shows the dialog for a model, after those of any others.
    pub fn open(&mut self, model: PathBuf) {
        self.waiting.push(model);
    }

    pub fn is_open(&self) -> bool {
        self.dialog.is_some() || !self.waiting.is_empty()
    }

    pub fn show(&mut self, context: &egui::Context, state: &State, actions: &mut Vec<Action>) {
        if self.dialog.is_none() && !self.waiting.is_empty() {
            self.dialog = Some(Dialog::new(&self.waiting.remove(0), state));
        }
        let Some(dialog) = &mut self.dialog else { return };
        dialog.catch_up(state);
        let screen = self.screen.get_or_insert_with(|| Screen::new(self.render_state.clone()));
        let frame = egui::Frame::new().fill(color::PANEL).corner_radius(theme::RADIUS * 2).inner_margin(20);
        let modal = Modal::new(egui::Id::unique("import")).frame(frame).show(context, |ui| {
            let size = SIZE.min(context.content_rect().size() - Vec2::splat(80.0)).max(vec2(FORM_WIDTH * 1.5, 200.0));
            ui.set_min_size(size);
            ui.set_max_size(size);
            ui.heading(&dialog.title);
            ui.add_space(theme::GAP);
            let body = vec2(size.x, ui.available_height() - FOOTER_HEIGHT);
            ui.allocate_ui_with_layout(body, Layout::left_to_right(Align::Min), |ui| dialog.body(ui, state, screen));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| dialog.footer(ui, state, actions)).inner
        });
        if dialog.job.is_running() {
            context.request_repaint_after(WORKING_FRAME);
        }
        // A stray click beside it is not to throw the choices away.
        if modal.inner || (!modal.backdrop_response.clicked() && modal.should_close()) {
            self.dialog = None;
            context.request_repaint();
        }
    }
}

impl Dialog {
    fn new(path: &Path, state: &State) -> Self {
        let document = state.session.document();
        let (mut job, file) = (Job::default(), path.to_owned());
        job.start(move |_| Opened::read(&file).map(|opened| Done::Read(opened.into())));
        Self {
            title: format!("Import {}", path.file_name().unwrap_or_default().display()),
            library: document.library().unwrap_or_default(),
            job,
            oven: Oven::default(),
            target: target::choices(document).into_iter().next().flatten(),
            model: None,
            hollowing: Hollowing::Open,
            preview: None,
            viewpoint: Viewpoint::default(),
            error: None,
            refusal: None,
        }
    }

    fn catch_up(&mut self, state: &State) {
        let Some(finished) = self.job.poll() else { return };
        match finished.unwrap_or_else(|crash| Err(Diagnostic::new("the import", crash.to_string()))) {
            Ok(Done::Read(opened)) => {
                let mut plan = opened.plan(&self.library, UpAxis::Y);
                plan.scale = self.kit_scale(&opened, state).unwrap_or(plan.scale);
                self.bake(opened.into(), plan);
            }
            Ok(Done::Surveyed(rest)) => {
                let Some((opened, plan)) = self.model.clone() else { return };
                let refusal = rest.as_ref().err().map(|error| error.cause.clone());
                self.bake(rest.map_or(opened, Arc::from), plan);
                self.refusal = refusal;
            }
            Ok(Done::Baked(bake, oven)) => {
                self.oven = oven;
                if self.hollowing == Hollowing::Open
                    && bake.models.iter().any(is_solid_block)
                    && let Some((opened, plan)) = self.model.clone()
                {
                    self.hollowing = Hollowing::TickedAt(plan.scale);
                    return self.bake(opened, Plan { hollow: Some(Hollow::default()), ..plan });
                }
                match Preview::new(*bake) {
                    Ok(preview) => self.preview = Some(preview),
                    Err(invalid) => self.error = Some(Diagnostic::new("the preview", invalid.cause)),
                }
            }
            Err(error) => {
                self.preview = None;
                self.error = Some(error);
            }
        }
    }

    fn kit_scale(&self, opened: &Opened, state: &State) -> Option<f32> {
        opened.kit_scale(state.session.document().buildings.get(self.target.as_ref()?)?.get())
    }

    fn bake(&mut self, opened: Arc<Opened>, plan: Plan) {
        self.model = Some((opened.clone(), plan.clone()));
        (self.error, self.refusal) = (None, None);
        let (mut oven, library) = (self.oven.clone(), self.library.clone());
        self.job.start(move |progress| {
            let bake = opened.bake(&plan, &library, &mut oven, progress.bake())?;
            Ok(Done::Baked(bake.into(), oven))
        });
    }

    fn body(&mut self, ui: &mut Ui, state: &State, screen: &mut Screen) {
        // A scroll bar that shows only under the pointer would not tell that there is more.
        ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
        let size = vec2(FORM_WIDTH, ui.available_height());
        if self.model.is_some() || self.error.is_none() {
            ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                ui.set_min_size(size);
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    // Leaves room for the scroll bar.
                    ui.set_max_width(FORM_WIDTH - f32::from(theme::PADDING));
                    self.form(ui, state);
                });
            });
        }
        if let Some(error) = &self.error {
            let help = error.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
            let text =
                egui::RichText::new(format!("The model cannot be imported: {}{help}", error.cause)).color(color::ERROR);
            ui.centered_and_justified(|ui| ui.add(egui::Label::new(text).wrap()));
        } else if let (Some(preview), Some((opened, plan))) = (&self.preview, &self.model) {
            let tiny = opened.seems_tiny(plan).filter(|_| self.target.is_none());
            let mut planned = Vec::from_iter(tiny.map(|cause| format!("{cause}; set its Height or Unit")));
            planned.extend(opened.warnings.iter().cloned().chain(opened.unnamed_materials(plan)));
            ui.vertical(|ui| {
                let picture = ui.available_size() * vec2(1.0, 1.0 - FINDINGS_SHARE);
                ui.allocate_ui(picture, |ui| preview.show(ui, screen, &mut self.viewpoint));
                findings::show(ui, &planned, preview, &mut self.viewpoint);
            });
        }
    }

    fn form(&mut self, ui: &mut Ui, state: &State) {
        let Some((opened, before)) = self.model.clone() else { return };
        let mut plan = before.clone();
        let targets =
            target::choices(state.session.document()).into_iter().map(|target| (target::label(&target), target));
        let help = "As a part, it takes the scale of the building's last model, and stands against its +x side.";
        if let Some(target) = property::choice(ui, "Import as", help, &target::label(&self.target), targets) {
            self.target = target;
            plan.scale = self.kit_scale(&opened, state).unwrap_or(plan.scale);
        }
        let help = "A prop has no anchors: it can be pushed about, and it breaks.";
        plan.is_prop =
            self.target.is_none() && property::switch(ui, "Prop", help, plan.is_prop).unwrap_or(plan.is_prop);
        form::size(ui, &opened, &mut plan);
        if plan.hollow != before.hollow {
            self.hollowing = Hollowing::Chosen;
        } else if matches!(self.hollowing, Hollowing::TickedAt(scale) if plan.scale < scale) {
            self.hollowing = Hollowing::Open;
            plan.hollow = None;
        }
        form::materials(ui, &opened, &self.library, &mut plan);
        let skip = form::objects(ui, &opened);
        if let Some(cause) = &self.refusal {
            ui.colored_label(color::WARNING, cause);
        }
        if let Some(preview) = &self.preview {
            form::result(ui, &opened, preview, &mut self.viewpoint);
        }
        if skip != opened.skip {
            self.job.start(move |_| Ok(Done::Surveyed(Arc::unwrap_or_clone(opened).skipping(skip).map(Box::new))));
        } else if plan != before {
            self.bake(opened, plan);
        }
    }

    /// Returns whether the dialog is done with.
    fn footer(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> bool {
        let is_ready = self.preview.is_some() && self.error.is_none() && !self.job.is_running();
        let imports = ui.add_enabled(is_ready, Button::new("Import").fill(color::ACCENT).min_size(BUTTON)).clicked();
        let cancels = ui.add(Button::new("Cancel").min_size(BUTTON)).clicked();
        if let Some(progress) = self.job.progress() {
            let doing = if self.model.is_some() { "Repairing and cutting" } else { "Reading" };
            ui.add(
                ProgressBar::new(progress.bake().share())
                    .text(doing)
                    .desired_height(BUTTON.y)
                    .corner_radius(theme::RADIUS)
                    .fill(color::HOVER),
            );
        }
        if !imports {
            return cancels;
        }
        let (Some((opened, plan)), Some(preview)) = (&self.model, &self.preview) else { return cancels };
        let edits = target::actions(opened, plan, &preview.archetype, &self.target, state);
        self.error = edits.map(|edits| actions.extend(edits)).err();
        self.error.is_none()
    }
}
