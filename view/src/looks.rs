//! Looks that materials are drawn in ahead of their next bake.

use std::collections::BTreeMap;
use topple_sim::archetype::BakedMaterial;
use topple_sim::design::{Look, MaterialLibrary};
use topple_sim::{Archetype, Name};

/// A material that is not listed is drawn as it was baked.
#[derive(Default, PartialEq)]
pub struct Looks(BTreeMap<Name, Look>);

impl Looks {
    pub fn in_library(library: &MaterialLibrary) -> Self {
        Self(library.names().filter_map(|name| Some((name.clone(), library.get(name)?.look))).collect())
    }

    pub fn of(&self, material: &BakedMaterial) -> Look {
        self.0.get(&material.name).copied().unwrap_or(material.look)
    }

    pub fn agree_on(&self, other: &Self, archetype: &Archetype) -> bool {
        archetype.materials().iter().all(|material| self.of(material) == other.of(material))
    }
}
