//! What to draw in one frame.

use glam::{Quat, Vec3};

use crate::{Camera, KeptPieces, Model, Slab, Srgb, Tint};

/// Everything in one picture. Pieces, lines and puffs whose place is not finite are left out.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// Where the picture is taken from.
    pub camera: Camera,
    /// The height of the endless ground, if there is one. It is not drawn from below.
    pub ground_height: Option<f32>,
    /// The models to draw. Any order works, and nearest first is quickest.
    pub instances: &'a [Instance<'a>],
    /// Unlit lines, for gizmos and overlays.
    pub lines: &'a [Line],
    /// Dust, in any order.
    pub puffs: &'a [Puff],
    /// What is left in view of particles and of the instances that are [sectioned](Instance::is_sectioned).
    pub section: Option<Slab>,
    /// Instances that are outlined in white, through whatever is in front. They are not otherwise drawn.
    pub hovered: &'a [Instance<'a>],
    /// Instances that are outlined in blue, through whatever is in front. They are not otherwise drawn.
    pub selected: &'a [Instance<'a>],
    /// Instances that are drawn only as a faint haze, which thickens a little where they overlap.
    pub ghosts: &'a [Instance<'a>],
    /// The particles' clock, in sixtieths of a second. They move only as it goes forward.
    pub tick: u32,
    /// The poses of the pieces that have a [`driver`](Piece::driver).
    pub driven: Option<DrivenPoses<'a>>,
}

/// Poses that something else keeps on the device, such as a physics solver. They are drawn from where they are.
#[derive(Clone, Copy, Debug)]
pub struct DrivenPoses<'a> {
    /// A storage buffer of eight floats for each pose: a translation, a number that is over zero if the pose is valid,
    /// and a quaternion.
    pub buffer: &'a wgpu::Buffer,
    /// A number that changes whenever the buffer's content does.
    pub version: u64,
}

/// One copy of a model in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Instance<'a> {
    /// The shape.
    pub model: &'a Model,
    /// Where its pieces are.
    pub pieces: Pieces<'a>,
    /// Whether [`Frame::section`] cuts it. Closed solids are capped where they are cut.
    pub is_sectioned: bool,
}

impl<'a> Instance<'a> {
    /// Makes an instance that no section cuts.
    pub fn new(model: &'a Model, pieces: Pieces<'a>) -> Self {
        Self { model, pieces, is_sectioned: false }
    }
}

/// The state of an instance's pieces.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Pieces<'a> {
    /// All pieces have one state. This costs one pose whatever the piece count, and nothing for covered faces.
    Together(Piece),
    /// All pieces have one pose, and each has a tint. Instances that are given the same slice share its cost.
    Tinted(Piece, &'a [Tint]),
    /// Each piece has its own state. A short slice hides the pieces past its end.
    Each(&'a [Piece]),
    /// The same, for many pieces of which few change between frames.
    Kept(&'a KeptPieces),
}

/// The pose and look of one piece.
///
/// The pose takes model space to the world, so the pieces of an intact building all have the
/// building's pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// The translation, in metres. It is applied last.
    pub translation: Vec3,
    /// The rotation about the model's origin.
    pub rotation: Quat,
    /// The scale about the model's origin. Zero or less hides the piece.
    pub scale: f32,
    /// Whether the piece is drawn. A hidden piece casts no shadow and covers no face.
    pub visible: bool,
    /// The overlay colour.
    pub tint: Tint,
    /// The damage, from 0 to 1. Cracks, fixed to the piece, spread and widen with it.
    pub damage: f32,
    /// Particles bounce only on pieces that are not moving.
    pub is_moving: bool,
    /// The index of a pose in [`Frame::driven`] that takes the place of the translation and the rotation, if there is one.
    pub driver: Option<u32>,
}

impl Default for Piece {
    fn default() -> Self {
        Self {
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: 1.0,
            visible: true,
            tint: Tint::default(),
            damage: 0.0,
            is_moving: false,
            driver: None,
        }
    }
}

/// A segment in the world, drawn at a constant width on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// One end.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
    /// The line's colour, which is shown without lighting.
    pub color: Srgb,
    /// The line's opacity, from 0 to 1.
    pub opacity: f32,
    /// The line's width, in pixels of the rendered image.
    pub width_px: f32,
    /// Whether it shows through whatever is in front of it.
    pub on_top: bool,
}

/// A soft ball of dust that faces the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puff {
    /// The centre.
    pub at: Vec3,
    /// The puff's radius, in metres.
    pub radius: f32,
    /// The colour of its lit side.
    pub color: Srgb,
    /// The opacity at the puff's centre, from 0 to 1.
    pub opacity: f32,
    /// The seed of the puff's outline. Raising it by about one a second makes the puff billow.
    pub seed: f32,
}

impl Line {
    /// Makes a line that is opaque, a pixel wide, and hidden by what is in front of it.
    pub fn new(from: Vec3, to: Vec3, color: Srgb) -> Self {
        Self { from, to, color, opacity: 1.0, width_px: 1.0, on_top: false }
    }
}

impl Puff {
    /// Makes a puff that is as dense as it can be.
    pub fn new(at: Vec3, radius: f32, color: Srgb) -> Self {
        Self { at, radius, color, opacity: 1.0, seed: 0.0 }
    }
}
