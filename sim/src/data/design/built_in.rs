//! The materials that every project has.

use super::{Hardness, Joints, Layout, Look, Material, Pattern, Physical};
use crate::data::Name;
use std::collections::BTreeMap;

const fn solid(color: [u8; 3], pattern: Pattern) -> Look {
    Look { color, opacity: 1.0, pattern, interior_color: None }
}

pub const CONCRETE: Material = Material {
    layout: Layout::VORONOI,
    fragment_size: 0.24,
    look: solid([168, 166, 160], Pattern::Concrete),
    physical: Physical {
        break_speed: 8.0,
        damage_speed: 4.0,
        spread: 0.12,
        bond_strength: 1.0,
        falling_bond_strength: 0.33,
        support: 1.5,
        density: 2400.0,
        friction: 0.84,
        restitution: 0.1,
        compression: 30e6,
        tension: 3e6,
        shear: 4e6,
        stiffness: 30e9,
        ductility: 0.0,
        joints: Joints::Brittle,
        hardness: Hardness::Medium,
    },
};

const REINFORCED_CONCRETE: Material = Material {
    layout: Layout::Voronoi { cell: 0.8, unevenness: 0.4 },
    fragment_size: 0.4,
    look: solid([150, 152, 154], Pattern::Concrete),
    physical: Physical {
        break_speed: 14.0,
        damage_speed: 7.0,
        bond_strength: 1.2,
        support: 2.0,
        density: 2500.0,
        compression: 40e6,
        tension: 15e6,
        shear: 10e6,
        ductility: 120.0,
        joints: Joints::Reinforced,
        hardness: Hardness::Hard,
        ..CONCRETE.physical
    },
};

const STONE: Material = Material {
    layout: Layout::Voronoi { cell: 1.75, unevenness: 0.3 },
    fragment_size: 0.55,
    look: solid([158, 148, 130], Pattern::Stone),
    physical: Physical {
        break_speed: 12.0,
        damage_speed: 6.0,
        spread: 0.2,
        density: 2600.0,
        friction: 0.95,
        restitution: 0.02,
        compression: 60e6,
        tension: 0.3e6,
        shear: 1e6,
        stiffness: 20e9,
        joints: Joints::Masonry,
        hardness: Hardness::Hard,
        ..CONCRETE.physical
    },
};

const BRICK: Material = Material {
    layout: Layout::BRICKS,
    fragment_size: 0.3,
    look: solid([164, 82, 60], Pattern::Brick),
    physical: Physical {
        break_speed: 6.0,
        damage_speed: 3.0,
        spread: 0.08,
        support: 1.0,
        density: 1900.0,
        friction: 0.8,
        restitution: 0.08,
        compression: 10e6,
        tension: 0.3e6,
        shear: 0.5e6,
        stiffness: 5e9,
        joints: Joints::Masonry,
        ..CONCRETE.physical
    },
};

const WOOD: Material = Material {
    layout: Layout::SPLINTERS,
    fragment_size: 0.09,
    look: solid([168, 124, 76], Pattern::Wood),
    physical: Physical {
        break_speed: 7.0,
        damage_speed: 3.5,
        spread: 0.08,
        falling_bond_strength: 0.5,
        support: 0.5,
        density: 600.0,
        friction: 0.6,
        restitution: 0.2,
        compression: 30e6,
        tension: 20e6,
        shear: 5e6,
        stiffness: 11e9,
        ductility: 25.0,
        hardness: Hardness::Soft,
        ..CONCRETE.physical
    },
};

const GLASS: Material = Material {
    layout: Layout::PANE,
    fragment_size: 0.2,
    look: Look { color: [150, 200, 215], opacity: 0.35, pattern: Pattern::Glass, interior_color: None },
    physical: Physical {
        break_speed: 5.0,
        damage_speed: 2.5,
        support: 0.0,
        density: 2500.0,
        friction: 0.35,
        restitution: 0.36,
        compression: 200e6,
        tension: 30e6,
        shear: 20e6,
        stiffness: 70e9,
        hardness: Hardness::Soft,
        ..CONCRETE.physical
    },
};

const STEEL: Material = Material {
    layout: Layout::Grid { cell: 1.5 },
    fragment_size: 1.5,
    look: solid([104, 114, 126], Pattern::Metal),
    physical: Physical {
        break_speed: 25.0,
        damage_speed: 15.0,
        spread: 0.05,
        bond_strength: 4.0,
        support: 2.0,
        density: 7850.0,
        friction: 0.5,
        restitution: 0.15,
        compression: 250e6,
        tension: 250e6,
        shear: 145e6,
        stiffness: 200e9,
        ductility: 150.0,
        joints: Joints::Ductile,
        hardness: Hardness::Hard,
        ..CONCRETE.physical
    },
};

const PLASTER: Material = Material {
    layout: Layout::Voronoi { cell: 0.5, unevenness: 0.8 },
    fragment_size: 0.25,
    look: solid([226, 219, 202], Pattern::Plaster),
    physical: Physical {
        break_speed: 4.0,
        damage_speed: 2.0,
        spread: 0.08,
        support: 1.0,
        density: 900.0,
        friction: 0.7,
        restitution: 0.05,
        compression: 3e6,
        tension: 0.5e6,
        shear: 0.5e6,
        stiffness: 2e9,
        hardness: Hardness::Soft,
        ..CONCRETE.physical
    },
};

const TILE: Material = Material {
    layout: Layout::Bricks { length: 0.6, height: 0.4 },
    fragment_size: 0.3,
    look: solid([92, 98, 112], Pattern::Tile),
    physical: Physical {
        break_speed: 4.5,
        damage_speed: 2.25,
        spread: 0.08,
        support: 0.25,
        density: 1800.0,
        friction: 0.6,
        restitution: 0.15,
        compression: 20e6,
        tension: 2e6,
        shear: 2e6,
        stiffness: 10e9,
        hardness: Hardness::Soft,
        ..CONCRETE.physical
    },
};

pub fn materials() -> BTreeMap<Name, Material> {
    let named = [
        ("concrete", CONCRETE),
        ("reinforced concrete", REINFORCED_CONCRETE),
        ("stone", STONE),
        ("brick", BRICK),
        ("wood", WOOD),
        ("glass", GLASS),
        ("steel", STEEL),
        ("plaster", PLASTER),
        ("tile", TILE),
    ];
    named.into_iter().map(|(name, material)| (name.into(), material)).collect()
}
