//! What goes into the solver, and what comes out.

use crate::data::geometry::Section;
use crate::data::math::{Mat3, Vec3};
use crate::data::state::Overload;

/// An index into the list of nodes that the solver was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(pub u32);

/// An index into the list of joints that the solver was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JointId(pub u32);

/// A rigid chunk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub centre: Vec3,
    pub mass: f32,
    /// The inertia about the centre.
    pub inertia: Mat3,
    pub fixed: bool,
    /// Young's modulus, in Pa.
    pub young: f32,
}

/// A node that is long enough to break by bending, taken as a bar with a rectangular section.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub node: NodeId,
    /// The direction and the length of the bar.
    pub axis: Vec3,
    pub length: f32,
    /// The two sides of the section, and its area.
    pub depths: [Vec3; 2],
    pub area: f32,
    /// The stress that snaps it, in Pa.
    pub strength: f32,
}

/// The limits of a joint, in Pa.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strength {
    pub compression: f32,
    pub tension: f32,
    pub shear: f32,
    /// The shear strength that each Pa of compression adds.
    pub friction: f32,
    /// Past its tension or shear limit the joint cracks, and goes on bearing compression and friction.
    pub opens: bool,
    /// The joint bears until its whole face has yielded, and then goes on bearing that much.
    pub is_plastic: bool,
}

/// The face that two nodes share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joint<'a> {
    pub nodes: [NodeId; 2],
    pub centre: Vec3,
    /// The normal from the first node to the second, as it was given to [`Section::new`].
    pub normal: Vec3,
    pub area: f32,
    pub section: &'a Section,
    pub strength: Strength,
    pub cracked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PointLoad {
    pub node: NodeId,
    pub at: Vec3,
    pub force: Vec3,
}

/// What an overload does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The worst joints crack or go, round after round.
    Break,
    /// Masonry cracks. Once it has, every joint that would go is reported and left in place.
    Report,
    /// An overload does nothing. Every joint counts as sound, and the tolerance is tight.
    Elastic,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Progress {
    /// Nothing has changed since the last answer.
    Idle,
    Working,
    /// An answer has just been reached, with these failures, worst first.
    Settled(Vec<Failure>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Cracked,
    /// A plastic joint gives a little, so that others take the load that it cannot.
    Softened,
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Failure {
    pub joint: JointId,
    pub outcome: Outcome,
    /// The node that snaps, if it is one beside the joint that fails, and not the joint itself.
    pub snapped: Option<NodeId>,
    pub kind: Overload,
    /// The stress, in Pa. For a crack that gives way, it is the stress that would hold the crack.
    pub stress: f32,
    pub limit: f32,
}

/// The peak stresses on a bond's face, in Pa. None is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// The stress from direct force and bending, at the edge that is pressed hardest.
    pub compression: f32,
    /// The stress from direct force and bending, at the edge that is pulled hardest.
    pub tension: f32,
    /// The stress from sideways force and twist.
    pub shear: f32,
}

/// How near a bond is to failing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Utilisation {
    /// The stress divided by the strength, so 1 is the limit.
    pub ratio: f32,
    /// The stress that is nearest to its limit.
    pub kind: Overload,
}
