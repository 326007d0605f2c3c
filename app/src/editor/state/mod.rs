//! What the editor knows, and what its panels can ask of it.

mod action;
mod baker;
mod command;
mod exports;
mod focus;
mod preferences;
mod selection;
mod session;
mod texture_kind;
mod trials;
mod view;
mod watching;

pub use action::{Action, refused};
pub use command::Command;
pub use exports::{Exports, Written};
pub use focus::Focus;
pub use preferences::{ExportTo, Preferences};
pub use session::Session;
pub use texture_kind::TextureKind;
pub use trials::{Trial, TrialKind, Trials};
pub use view::{Inside, Sheet, Tab, View, ViewChange};

use crate::editor::tools::Tool;
use crate::project::document::{Document, Item, Location, PlacementIndex};
use crate::run::Run;
use topple_sim::design::Platform;
use topple_sim::text::Diagnostic;
use topple_sim::{BuildingView, Name, Piece};

/// The state is all that panels and tools read. Playing never edits the document.
pub struct State {
    pub session: Session,
    pub view: View,
    pub run: Run,
    pub trials: Trials,
    pub exports: Exports,
    pub(crate) has_scene: bool,
}

impl State {
    /// Returns whether what is shown is behind the document or the playhead.
    pub fn is_catching_up(&self) -> bool {
        self.session.is_baking() || self.run.is_busy()
    }

    /// Returns the item that the inspector and the tools work on: the first that is selected, or else the project.
    pub fn selected(&self) -> &Item {
        self.session.history().selection().next().unwrap_or(&Item::Project)
    }

    pub(crate) fn focus_on(&mut self, placement: PlacementIndex) {
        self.view.placement = self.session.history().id_of(&Item::Placement(placement));
    }

    /// Returns whether a trial or an export is running.
    pub fn has_running_jobs(&self) -> bool {
        self.trials.is_busy() || self.exports.is_busy()
    }

    /// Returns the platform whose budgets the profiler and the cost overlay show.
    pub fn platform(&self) -> (Name, Platform) {
        let mut all = crate::analysis::profile::platforms(self.session.document().project.get());
        all.swap_remove(all.iter().position(|(name, _)| Some(name) == self.view.platform.as_ref()).unwrap_or(0))
    }

    /// The piece that was clicked, for as long as its part is selected with the select tool.
    pub fn asked_piece(&self) -> Option<(BuildingView<'_>, Piece<'_>)> {
        if self.view.tool != Tool::Select {
            return None;
        }
        let (building, piece) = self.view.piece?;
        let building = self.run.destruction().building(building)?;
        let piece = building.piece(piece)?;
        let part = building.archetype().chunks()[piece.chunk].part;
        let is_asked = match *self.selected() {
            Item::Part(_, selected) => selected == part,
            Item::Opening(ref name, ..) => {
                let design = self.session.document().buildings.get(name)?.get();
                design.parts.get(topple_sim::Id::index(part))?.shape.is_fitting()
            }
            _ => false,
        };
        is_asked.then_some((building, piece))
    }

    pub(crate) fn new(document: Document, context: &egui::Context) -> Result<Self, Diagnostic> {
        let selection = match document.buildings.keys().collect::<Vec<_>>()[..] {
            [only]
                if document.project.get().placed.len() <= 1
                    || matches!(document.location, Location::Building { .. }) =>
            {
                Item::Building(only.clone())
            }
            _ => Item::Project,
        };
        let waker = || {
            let context = context.clone();
            move || context.request_repaint()
        };
        let mut session = Session::new(document, waker())?;
        session.select(&[selection]);
        Ok(Self {
            session,
            view: View::default(),
            run: Run::new(waker()).map_err(refused)?,
            trials: Trials::default(),
            exports: Exports::default(),
            has_scene: false,
        })
    }
}
