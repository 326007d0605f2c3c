//! What a picture is of.

use super::Effects;
use crate::overlays::{Overlay, Studies};
use topple_render::{Camera, Line, Slab, Tint};
use topple_sim::archetype::Chunk;
use topple_sim::design::{Actor, ActorShape, Project, Scenario};
use topple_sim::math::{Pose, Vec3};
use topple_sim::{BuildingId, BuildingView, Destruction, MaterialId, PartId, Piece, PieceId};

pub struct Subject<'a> {
    pub destruction: &'a Destruction,
    pub project: &'a Project,
    pub effects: &'a Effects,
    pub studies: &'a Studies,
    pub camera: Camera,
    pub overlay: Option<Overlay>,
    /// More overlays, of which only the lines are drawn.
    pub pinned: Vec<Overlay>,
    pub highlight: Option<Highlight<'a>>,
    pub lines: Vec<Line>,
    /// The share by which standing chunks shrink in place, which parts them and keeps them in view.
    pub explode: f32,
    pub section: Option<Section>,
    pub hovered: Vec<Outlined>,
    pub selected: Vec<Outlined>,
    /// An earlier result of the same scene. What was loose in it, and what stood in it and stands no more, shows faintly.
    pub ghost: Option<&'a Destruction>,
    pub props: Vec<Prop>,
}

impl<'a> Subject<'a> {
    /// The `explode` of the exploded view.
    pub const EXPLODED: f32 = 0.25;

    /// The run as a player would see it.
    pub fn new(
        destruction: &'a Destruction,
        project: &'a Project,
        effects: &'a Effects,
        studies: &'a Studies,
        camera: Camera,
    ) -> Self {
        Self {
            destruction,
            project,
            effects,
            studies,
            camera,
            overlay: None,
            pinned: Vec::new(),
            highlight: None,
            lines: Vec::new(),
            explode: 0.0,
            section: None,
            hovered: Vec::new(),
            selected: Vec::new(),
            ghost: None,
            props: Vec::new(),
        }
    }
}

/// Colours pieces for a reason of the editor's, over any overlay.
pub struct Highlight<'a> {
    /// The only ones that are asked about. Of many intact ones, only the largest on screen are.
    pub buildings: Vec<BuildingId>,
    pub tint: &'a dyn Fn(&BuildingView, &Piece) -> Option<Tint>,
}

/// Leaves only a slab of the world in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// The one that is cut, or nothing for all of them.
    pub building: Option<BuildingId>,
    pub slab: Slab,
}

impl Section {
    pub fn cuts(&self, building: BuildingId) -> bool {
        self.building.is_none_or(|only| only == building)
    }

    /// Whether a point of a building, in the world, can be seen.
    pub fn shows(&self, building: BuildingId, point: Vec3) -> bool {
        !self.cuts(building) || self.slab.contains(point)
    }
}

/// Pieces that get one outline around them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Outlined {
    pub building: BuildingId,
    pub pieces: Which,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Which {
    All,
    Part(PartId),
    Material(MaterialId),
    Pieces(Vec<PieceId>),
}

impl Which {
    /// Whether it takes everything that is or came from this chunk.
    pub(super) fn takes(&self, chunk: &Chunk) -> bool {
        match *self {
            Self::All => true,
            Self::Part(part) => chunk.part == part,
            Self::Material(material) => chunk.material == material,
            Self::Pieces(_) => false,
        }
    }
}

/// A plain solid that is no part of a building, such as a scenario's actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// Of its centre.
    pub pose: Pose,
    pub shape: PropShape,
}

impl Prop {
    /// The actors that have appeared by this time.
    pub fn actors(scenario: &Scenario, seconds: f32) -> Vec<Self> {
        let prop = |actor: &Actor| Self {
            pose: actor.pose_at(seconds),
            shape: match actor.shape {
                ActorShape::Capsule { radius, height } => PropShape::Capsule { radius, height },
                other => PropShape::Box { size: other.size() },
            },
        };
        scenario.actors.iter().filter(|actor| actor.appears() <= seconds).map(prop).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PropShape {
    /// Upright. The height includes its round ends.
    Capsule {
        radius: f32,
        height: f32,
    },
    Box {
        size: Vec3,
    },
}
