//! How the project is being looked at. None of this is saved with it, or undone.

use crate::overlays::Overlay;
use crate::tools::{Tool, ToolSettings};
use topple_render::Camera;
use topple_sim::{BuildingId, Name, PartId, PieceId};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Project,
    Building(Name),
    Part(Name, PartId),
    Material(Name),
    Scenario(Name),
}

impl Selection {
    pub fn building(&self) -> Option<&Name> {
        match self {
            Self::Building(name) | Self::Part(name, _) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Problems,
    Profiler,
}

#[derive(Default)]
pub struct View {
    pub camera: Camera,
    /// The camera should move to see the selection, as soon as the viewport's shape is known.
    pub wants_framing: bool,
    pub tool: Tool,
    pub tools: ToolSettings,
    pub overlay: Option<Overlay>,
    pub is_exploded: bool,
    pub camera_is_viewer: bool,
    pub selection: Selection,
    /// The piece that was clicked, whose fall or load path is explained.
    pub piece: Option<(BuildingId, PieceId)>,
    /// What the button that strengthens a building aims for, once the user has changed it.
    pub safety_factor: Option<f32>,
    /// The building whose parts the outliner lists.
    pub expanded: Option<Name>,
    /// Nothing while the bottom panel is closed.
    pub tab: Option<Tab>,
}
