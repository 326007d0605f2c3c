//! The things that the build tool can add.

use crate::ui::Icon;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Room,
    Wall,
    Door,
    Window,
    Slab,
    Hole,
    Stairs,
    Column,
    Beam,
    Arch,
    Roof,
    Box,
    Kit,
}

impl Kind {
    pub const ALL: [Self; 13] = {
        use Kind::*;
        [Room, Wall, Door, Window, Slab, Hole, Stairs, Column, Beam, Arch, Roof, Box, Kit]
    };

    /// Its label, icon, usual material, and how it is drawn.
    pub(crate) fn facts(self) -> (&'static str, Icon, &'static str, &'static str) {
        match self {
            Self::Room => ("Four walls", Icon::Room, "brick", "Click a floor to wall it in, or drag a rectangle"),
            Self::Wall => ("Wall", Icon::Wall, "brick", "Drag along the floor"),
            Self::Door => ("Door", Icon::Door, "", "Click a wall, or drag on it"),
            Self::Window => ("Window", Icon::Window, "", "Click a wall, or drag on it"),
            Self::Slab => ("Floor", Icon::Slab, "concrete", "Click to cover the building, or drag a rectangle"),
            Self::Hole => ("Hole", Icon::Hole, "", "Drag a rectangle on a floor"),
            Self::Stairs => ("Stairs", Icon::Stairs, "concrete", "Drag from the foot to the head"),
            Self::Column => ("Column", Icon::Column, "reinforced concrete", "Click the floor"),
            Self::Beam => ("Beam", Icon::Beam, "steel", "Drag from one wall or column to another"),
            Self::Arch => ("Arch", Icon::Arch, "stone", "Drag from one foot to the other"),
            Self::Roof => ("Roof", Icon::Roof, "tile", "Click to roof the building, or drag a rectangle"),
            Self::Box => ("Box", Icon::Part, "concrete", "Click, or drag a rectangle"),
            Self::Kit => ("Kit model", Icon::Kit, "", "Click to add one of the project's imported models"),
        }
    }

    pub fn is_on_a_wall(self) -> bool {
        matches!(self, Self::Door | Self::Window)
    }

    /// Begun on the side of a part, it goes on top of that part.
    pub fn is_carried(self) -> bool {
        matches!(self, Self::Slab | Self::Beam | Self::Arch | Self::Roof)
    }
}
