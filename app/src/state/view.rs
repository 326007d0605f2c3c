//! How the project is being looked at. None of this is saved with it, or undone.

use crate::document::Timed;
use crate::modelling::project::PlacementId;
use crate::overlays::Overlay;
use crate::tools::{Tool, ToolSettings};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use topple_render::Camera;
use topple_sim::capture::Capture;
use topple_sim::{BuildingId, Name, PartId, PieceId};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Project,
    Building(Name),
    Part(Name, PartId),
    Placement(PlacementId),
    Material(Name),
    Scenario(Name),
    Timed(Timed),
}

impl Selection {
    pub fn building(&self) -> Option<&Name> {
        match self {
            Self::Building(name) | Self::Part(name, _) => Some(name),
            _ => None,
        }
    }
}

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
    /// From 0, the lowest.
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
    pub placement: Option<PlacementId>,
    pub is_exploded: bool,
    pub camera_is_viewer: bool,
    pub hides_ghost: bool,
    pub selection: Selection,
    /// The piece that was clicked, whose fall or load path is explained.
    pub piece: Option<(BuildingId, PieceId)>,
    /// What the button that strengthens a building aims for, once the user has changed it.
    pub safety_factor: Option<f32>,
    /// The building whose parts the outliner lists.
    pub expanded: Option<Name>,
    /// The capture that the profiler compares the run with.
    pub baseline: Option<Arc<Capture>>,
    /// The platform whose budgets are drawn, if the user has chosen one.
    pub platform: Option<Name>,
    /// Nothing while the bottom panel is closed.
    pub tab: Option<Tab>,
}

impl View {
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

    pub fn select(&mut self, selection: Selection) {
        if let Selection::Placement(id) = selection {
            self.placement = Some(id);
        }
        self.selection = selection;
    }
}
