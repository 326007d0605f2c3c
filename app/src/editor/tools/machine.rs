//! What the viewport tells a tool, and what it asks of one.

use super::projection::Projection;
use crate::editor::state::{Action, Focus, State};
use crate::picture::Outlined;
use crate::project::edits::{Snap, Space, Spot};
use egui::{Modifiers, Painter, Response, Ui};
use topple_render::{Camera, Line, Tint};
use topple_sim::archetype::Chunk;
use topple_sim::math::{Aabb, Vec3};
use topple_sim::{BuildingId, BuildingView, Piece, RayHit};

/// What is dragged snaps to a neighbour's face from this many points away.
const SNAP_POINTS: f32 = 7.0;

/// A fracture tool says this over voxels, if it can do nothing to them.
pub const NOT_ON_VOXELS: &str = "Voxels keep to their grid, so this tool does nothing to them";

/// Input from the left button and the keyboard. The events of one frame arrive in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// This comes in every frame, since what is under the pointer can change while the pointer rests.
    Hover,
    Escape,
    Press,
    /// The pointer has moved far enough from the press that it is no click.
    DragStart,
    /// This comes in every frame in which the button is down.
    Hold,
    Click,
    Release,
}

/// The aim is what lies under the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub eye: Vec3,
    pub at: Vec3,
    pub normal: Vec3,
    /// The pointer is on a building, or on the terrain, or else on the sky.
    pub hit: Option<RayHit>,
    pub spot: Option<Spot>,
}

/// The input is all that a tool may read in one frame.
pub struct Input<'a> {
    pub ui: &'a Ui,
    pub response: &'a Response,
    pub state: &'a State,
    pub camera: Camera,
    /// There is no aim while the pointer is elsewhere, the camera is being dragged, or the view is exploded.
    pub aim: Option<Aim>,
}

impl<'a> Input<'a> {
    /// Returns the building and the chunk that are under the pointer.
    pub fn chunk(&self) -> Option<(Focus<'a>, &'a Chunk)> {
        self.state.chunk_at(self.aim?.hit?)
    }

    pub fn is_on_voxels(&self) -> bool {
        self.chunk().is_some_and(|(focus, chunk)| focus.archetype.parts()[chunk.part].is_voxels)
    }

    pub fn modifiers(&self) -> Modifiers {
        self.ui.input(|input| input.modifiers)
    }

    pub fn painter(&self) -> Painter {
        self.ui.painter_at(self.response.rect)
    }

    pub fn projection(&self, space: Space) -> Projection {
        Projection { camera: self.camera, view: self.response.rect, space }
    }

    /// Returns whether to snap. Ctrl reverses the setting for as long as it is held.
    pub fn snaps(&self) -> bool {
        self.state.view.tools.snaps != self.modifiers().command
    }

    /// Returns how to snap at a place where one point of the screen covers this many metres.
    pub fn snap(&self, metres_per_point: f32, neighbours: Vec<Aabb>) -> Snap {
        if !self.snaps() {
            return Snap::default();
        }
        Snap { grid: self.state.view.tools.grid_metres, reach: metres_per_point * SNAP_POINTS, neighbours }
    }
}

/// A tool in hand. It changes its own state in [`handle`](Self::handle), and the other methods show that state.
pub trait Machine {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>);

    /// Returns whether the tool has taken hold of a drag that would otherwise move the camera.
    fn is_dragging(&self) -> bool {
        false
    }

    /// Returns lines to draw in the scene.
    fn lines(&self, _: &Input) -> Vec<Line> {
        Vec::new()
    }

    /// Returns the buildings whose pieces [`tint`](Self::tint) may colour.
    fn tinted_buildings(&self, _: &State) -> Option<Vec<BuildingId>> {
        None
    }

    fn tint(&self, _: &State, _: &BuildingView, _: &Piece) -> Option<Tint> {
        None
    }

    /// Returns the outline of what a click would select.
    fn hovered(&self, _: &Input) -> Option<Outlined> {
        None
    }

    /// Returns a finding to show beside the tool's hint.
    fn note(&self, _: &State) -> Option<String> {
        None
    }

    /// Draws over the picture.
    fn paint(&self, _: &Input) {}
}
