//! The things that the build tool can add.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Room,
    Wall,
    WallOutline,
    Tower,
    Door,
    Window,
    Slab,
    FloorOutline,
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
    pub const ALL: [Self; 16] = {
        use Kind::*;
        [
            Room,
            Wall,
            WallOutline,
            Tower,
            Door,
            Window,
            Slab,
            FloorOutline,
            Hole,
            Stairs,
            Column,
            Beam,
            Arch,
            Roof,
            Box,
            Kit,
        ]
    };

    /// Returns the label, the usual material, and the hint on how to draw it.
    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Room => ("Four walls", "brick", "Click a floor to wall it in, or drag a rectangle"),
            Self::Wall => ("Wall", "brick", "Drag along the floor, at any angle"),
            Self::WallOutline => ("Outline walls", "brick", "Click each corner, then the first or the last again"),
            Self::Tower => ("Tower", "stone", "Click, or drag a rectangle"),
            Self::FloorOutline => ("Outline floor", "concrete", "Click each corner, then the first again"),
            Self::Door => ("Door", "", "Click a wall, or drag on it"),
            Self::Window => ("Window", "", "Click a wall, or drag on it"),
            Self::Slab => ("Floor", "concrete", "Click to cover the building, or drag a rectangle"),
            Self::Hole => ("Hole", "", "Drag a rectangle on a floor"),
            Self::Stairs => ("Stairs", "concrete", "Drag from the foot to the head"),
            Self::Column => ("Column", "reinforced concrete", "Click the floor"),
            Self::Beam => ("Beam", "steel", "Drag from one wall or column to another"),
            Self::Arch => ("Arch", "stone", "Drag from one foot to the other"),
            Self::Roof => ("Roof", "tile", "Click to roof the building, or drag a rectangle"),
            Self::Box => ("Box", "concrete", "Click, or drag a rectangle"),
            Self::Kit => ("Kit model", "", "Click to add one of the project's imported models"),
        }
    }

    pub fn label(self) -> &'static str {
        self.facts().0
    }

    pub fn usual_material(self) -> &'static str {
        self.facts().1
    }

    pub fn hint(self) -> &'static str {
        self.facts().2
    }

    /// Returns whether it is drawn by a click on each corner.
    pub fn is_outlined(self) -> bool {
        matches!(self, Self::WallOutline | Self::FloorOutline)
    }

    /// Returns whether a drag is its length.
    pub fn is_a_run(self) -> bool {
        matches!(self, Self::Wall | Self::Stairs | Self::Beam | Self::Arch)
    }

    pub fn is_on_a_wall(self) -> bool {
        matches!(self, Self::Door | Self::Window)
    }

    /// Returns whether this kind goes on top of a part when it is begun on that part's side.
    pub fn is_carried(self) -> bool {
        matches!(self, Self::Slab | Self::FloorOutline | Self::Beam | Self::Arch | Self::Roof)
    }
}
