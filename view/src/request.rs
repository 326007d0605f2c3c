//! What to draw in one frame.

use crate::Effects;
use topple_gpu::GpuDebris;
use topple_render::{Camera, Line, Slab, Tint};
use topple_sim::archetype::Chunk;
use topple_sim::design::{Actor, ActorShape, MaterialLibrary};
use topple_sim::math::{Pose, Vec3};
use topple_sim::{BuildingId, BuildingView, Destruction, MaterialId, Obstacle, PartId, Piece, PieceId, Runner};

/// Everything that one frame shows. A game needs only [`new`](Self::new) and [`with_terrain`](Self::with_terrain).
#[non_exhaustive]
pub struct DrawRequest<'a> {
    /// The buildings, debris and projectiles.
    pub destruction: &'a Destruction,
    /// The dust and particles.
    pub effects: &'a Effects,
    /// Where the picture is taken from.
    pub camera: Camera,
    /// The height of the endless ground, if there is one.
    pub ground_height: Option<f32>,
    /// Fixed boxes, meshes and heightfields that are no part of a building. Other shapes are not drawn.
    pub scenery: &'a [Obstacle],
    /// The solver of the cosmetic debris, whose pieces are then drawn straight from its buffer. It must be on the
    /// renderer's device.
    pub gpu_debris: Option<&'a GpuDebris>,
    /// Plain solids that move, such as a scenario's actors.
    pub props: Vec<Prop>,
    /// Colours and lines that show the inner state of every building.
    pub overlay: Option<&'a dyn Overlay>,
    /// Colours for a few buildings, which win over the overlay's.
    pub highlight: Option<Highlight<'a>>,
    /// Unlit lines, for gizmos and debugging.
    pub lines: Vec<Line>,
    /// The share by which standing chunks shrink in place, which parts them and keeps them in view.
    pub explode: f32,
    /// A cut through one building, or through all.
    pub section: Option<Section>,
    /// The pieces that are outlined in white.
    pub hovered: Vec<Outlined>,
    /// The pieces that are outlined in blue.
    pub selected: Vec<Outlined>,
    /// The buildings, parts and materials that are not drawn.
    pub hidden: Vec<Outlined>,
    /// Materials whose looks are drawn in place of the baked ones, so that a new colour need not wait for its bake.
    pub materials: Option<&'a MaterialLibrary>,
    /// An earlier result of the same scene. What was loose in it, or has fallen since, shows faintly.
    pub ghost: Option<&'a Destruction>,
}

macro_rules! setters {
    ($($method:ident $field:ident: $value:ty,)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $method(self, $field: $value) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl<'a> DrawRequest<'a> {
    /// The `explode` of the editor's exploded view.
    pub const EXPLODED: f32 = 0.25;

    /// Asks for the buildings as a player would see them, with no ground.
    pub fn new(destruction: &'a Destruction, effects: &'a Effects, camera: Camera) -> Self {
        Self {
            destruction,
            effects,
            camera,
            ground_height: None,
            scenery: &[],
            gpu_debris: None,
            props: Vec::new(),
            overlay: None,
            highlight: None,
            lines: Vec::new(),
            explode: 0.0,
            section: None,
            hovered: Vec::new(),
            selected: Vec::new(),
            hidden: Vec::new(),
            materials: None,
            ghost: None,
        }
    }

    /// Sets the ground and the scenery.
    #[must_use]
    pub fn with_terrain(self, ground_height: Option<f32>, scenery: &'a [Obstacle]) -> Self {
        Self { ground_height, scenery, ..self }
    }

    setters! {
        with_effects effects: &'a Effects,
        with_gpu_debris gpu_debris: Option<&'a GpuDebris>,
        with_props props: Vec<Prop>,
        with_overlay overlay: Option<&'a dyn Overlay>,
        with_highlight highlight: Option<Highlight<'a>>,
        with_lines lines: Vec<Line>,
        with_explode explode: f32,
        with_section section: Option<Section>,
        with_hovered hovered: Vec<Outlined>,
        with_selected selected: Vec<Outlined>,
        with_hidden hidden: Vec<Outlined>,
        with_materials materials: Option<&'a MaterialLibrary>,
        with_ghost ghost: Option<&'a Destruction>,
    }
}

/// Gives each piece of one building its tint, if it has one.
pub type PieceTints<'a> = Box<dyn Fn(&Piece) -> Option<Tint> + 'a>;

/// Colours pieces and draws lines to show the inner state of buildings, such as their stress.
pub trait Overlay {
    /// Returns the colours of one building. Unless the overlay is uniform, small intact instances of an archetype
    /// all take the colours of the first one.
    fn tints<'a>(&self, building: &BuildingView<'a>) -> PieceTints<'a>;

    /// Returns whether all pieces of an intact building get one colour, so that only the first need be asked about.
    fn is_uniform(&self) -> bool {
        false
    }

    /// Returns the lines of one building, in the world. Only the largest buildings on screen are asked.
    fn lines(&self, _building: &BuildingView) -> Vec<Line> {
        Vec::new()
    }
}

/// Colours the pieces of some buildings, over any overlay.
pub struct Highlight<'a> {
    /// The buildings to colour. Of many intact ones, only the largest on screen are coloured.
    pub buildings: Vec<BuildingId>,
    /// Gives a piece its tint, if it has one.
    pub tint: &'a dyn Fn(&BuildingView, &Piece) -> Option<Tint>,
}

/// Leaves only a slab of the world in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// The building that is cut, or `None` for all of them.
    pub building: Option<BuildingId>,
    /// The space that stays in view.
    pub slab: Slab,
}

impl Section {
    /// Returns whether the section applies to a building.
    pub fn cuts(&self, building: BuildingId) -> bool {
        self.building.is_none_or(|only| only == building)
    }

    /// Returns whether a point of a building, in the world, can be seen.
    pub fn shows(&self, building: BuildingId, point: Vec3) -> bool {
        !self.cuts(building) || self.slab.contains(point)
    }
}

/// Pieces that get one outline around them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Outlined {
    /// The building that the pieces belong to.
    pub building: BuildingId,
    /// The pieces within the outline.
    pub pieces: Which,
}

/// A choice of one building's pieces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Which {
    /// The whole building.
    All,
    /// Every piece of one part.
    Part(PartId),
    /// Every piece of one material.
    Material(MaterialId),
    /// Exactly these pieces.
    Pieces(Vec<PieceId>),
}

impl Which {
    /// Returns whether the choice includes this chunk and all its fragments.
    pub(crate) fn includes(&self, chunk: &Chunk) -> bool {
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
    /// The pose of the prop's centre.
    pub pose: Pose,
    /// The prop's shape and size.
    pub shape: PropShape,
}

impl Prop {
    /// Returns a prop for each actor that has appeared. `seconds` may lie between the runner's last two steps.
    pub fn actors(runner: &Runner, seconds: f32) -> Vec<Self> {
        let prop = |(actor, pose): (&Actor, Pose)| Self {
            pose: if actor.is_driven() { pose } else { actor.pose_at(seconds) },
            shape: match actor.shape {
                ActorShape::Capsule { radius, height } => PropShape::Capsule { radius, height },
                other => PropShape::Box { size: other.size() },
            },
        };
        runner.actors().map(prop).collect()
    }
}

/// The shape of a [`Prop`], in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropShape {
    /// An upright capsule.
    Capsule {
        /// Half the capsule's width.
        radius: f32,
        /// The capsule's height, with its round ends.
        height: f32,
    },
    /// A box.
    Box {
        /// The box's full extent along each axis.
        size: Vec3,
    },
}
