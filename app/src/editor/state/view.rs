//! How the project is being looked at. None of this is saved with it, or undone.

use crate::editor::overlays::Overlay;
use crate::editor::tools::{Tool, ToolSettings};
use crate::project::document::ItemId;
use crate::project::edits::Kind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;
use topple_render::Camera;
use topple_sim::capture::Capture;
use topple_sim::design::Pick;
use topple_sim::{BuildingId, Name, PieceId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    Problems,
    History,
    Timeline,
    Profiler,
    Tests,
}

/// A page that lies over the whole window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Start,
    Palette,
    Shortcuts,
}

/// A way to see inside the building that was last chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inside {
    /// A plane across one of the building's axes, a `share` of the way along it. The camera's side is cut away.
    Section { axis: usize, share: f32 },
    /// One storey is isolated. The lowest is 0.
    Storey(usize),
}

#[derive(Default)]
pub struct View {
    pub camera: Camera,
    /// The camera should move to see the selection, as soon as the viewport's shape is known.
    pub wants_framing: bool,
    pub tool: Tool,
    pub tools: ToolSettings,
    pub overlay: Option<Overlay>,
    /// Overlays whose labels, lines and legends stay while another is chosen.
    pub pinned: Vec<Overlay>,
    pub inside: Option<Inside>,
    pub sheet: Option<Sheet>,
    /// The placement that was last chosen. Its parts get the gizmo, if its building stands in several places.
    pub placement: Option<ItemId>,
    pub is_exploded: bool,
    pub camera_is_viewer: bool,
    pub hides_ghost: bool,
    /// The piece that was clicked, whose fall or load path is explained.
    pub piece: Option<(BuildingId, PieceId)>,
    /// The Strengthen button aims for this factor, once the user has changed it.
    pub safety_factor: Option<f32>,
    /// The building whose parts the outliner lists.
    pub expanded: Option<ItemId>,
    pub hidden: BTreeSet<ItemId>,
    pub locked: BTreeSet<ItemId>,
    /// The outliner lists only the rows that have these words.
    pub search: String,
    /// The item whose name is being typed in the outliner.
    pub renaming: Option<ItemId>,
    /// The objects and pieces that are chosen in the selected model.
    pub picks: Vec<Pick>,
    /// The capture that the profiler compares the run with.
    pub baseline: Option<Arc<Capture>>,
    /// The platform whose budgets are drawn, if the user has chosen one.
    pub platform: Option<Name>,
    /// There is no tab while the bottom panel is closed.
    pub tab: Option<Tab>,
}

/// A change that a panel or a tool asks of the [`View`].
#[derive(Clone, Debug)]
pub enum ViewChange {
    Camera(Camera),
    /// The camera has moved to see the selection.
    Framed,
    Tools(Box<ToolSettings>),
    BuildKind(Kind),
    Placing(Option<Name>),
    /// Shows one overlay in place of another, and moves any pin to it.
    SwapOverlay {
        from: Overlay,
        to: Overlay,
    },
    TogglePin(Overlay),
    Inside(Inside),
    CloseSheet,
    CameraIsViewer(bool),
    HidesGhost(bool),
    Piece(Option<(BuildingId, PieceId)>),
    SafetyFactor(f32),
    Expanded(Option<ItemId>),
    Search(String),
    StopRenaming,
    Picks(Vec<Pick>),
    Platform(Name),
    Tab(Option<Tab>),
}

impl View {
    pub fn apply(&mut self, change: ViewChange) {
        match change {
            ViewChange::Camera(camera) => self.camera = camera,
            ViewChange::Framed => self.wants_framing = false,
            ViewChange::Tools(tools) => self.tools = *tools,
            ViewChange::BuildKind(kind) => self.tools.kind = kind,
            ViewChange::Placing(building) => self.tools.placing = building,
            ViewChange::SwapOverlay { from, to } => {
                self.pinned.iter_mut().filter(|pinned| **pinned == from).for_each(|pinned| *pinned = to);
                self.overlay = Some(to);
            }
            ViewChange::TogglePin(overlay) if self.pinned.contains(&overlay) => {
                self.pinned.retain(|&other| other != overlay)
            }
            ViewChange::TogglePin(overlay) => self.pinned.push(overlay),
            ViewChange::Inside(inside) => self.inside = Some(inside),
            ViewChange::CloseSheet => self.sheet = None,
            ViewChange::CameraIsViewer(is_viewer) => self.camera_is_viewer = is_viewer,
            ViewChange::HidesGhost(hides) => self.hides_ghost = hides,
            ViewChange::Piece(piece) => self.piece = piece,
            ViewChange::SafetyFactor(factor) => self.safety_factor = Some(factor),
            ViewChange::Expanded(building) => self.expanded = building,
            ViewChange::Search(words) => self.search = words,
            ViewChange::StopRenaming => self.renaming = None,
            ViewChange::Picks(picks) => self.picks = picks,
            ViewChange::Platform(name) => self.platform = Some(name),
            ViewChange::Tab(tab) => self.tab = tab,
        }
    }

    /// Every overlay in view. The last one colours the pieces.
    pub fn overlays(&self) -> Vec<Overlay> {
        self.pinned.iter().copied().filter(|&pinned| Some(pinned) != self.overlay).chain(self.overlay).collect()
    }

    pub fn toggle_overlay(&mut self, overlay: Overlay) {
        let shares_its_button = |other: &Overlay| other.button() == overlay;
        if self.overlays().iter().any(shares_its_button) {
            self.pinned.retain(|other| !shares_its_button(other));
            self.overlay.take_if(|other| shares_its_button(other));
        } else {
            self.overlay = Some(overlay);
        }
    }
}
