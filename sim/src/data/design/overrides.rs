//! What one archetype or one placement sets for itself.

use super::{Field, Invalid, LifecycleChange, LodDistances, MaterialChange, is_default};
use crate::data::{Name, limits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Values that replace the project's. A placement's replace its archetype's in turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Overrides {
    /// Changes to the numbers of materials. What needs a bake cannot be changed here.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub materials: BTreeMap<Name, MaterialChange>,
    /// Changes to the lifecycle of the building's debris.
    #[serde(skip_serializing_if = "is_default")]
    pub lifecycle: LifecycleChange,
    /// Changes to the distances at which the building's detail drops.
    #[serde(skip_serializing_if = "is_default")]
    pub lod: LodChange,
    /// Whether the building stays at LOD0 at any distance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pin_lod0: Option<bool>,
    /// The number of bodies that no other building may take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reserved_bodies: Option<u32>,
}

/// The [`LodDistances`] that an archetype or a placement sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename = "LodDistances")]
#[non_exhaustive]
pub struct LodChange {
    /// The distance at which LOD1 begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lod1: Option<f32>,
    /// The distance at which LOD2 begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lod2: Option<f32>,
    /// The share of a distance by which a viewer must pass it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hysteresis: Option<f32>,
}

impl LodChange {
    /// Returns the `inherited` distances with this change made. An inherited distance moves to stay in order with one
    /// that is set.
    pub fn applied_to(&self, inherited: LodDistances) -> LodDistances {
        let lod1 = self.lod1.unwrap_or(inherited.lod1.min(self.lod2.unwrap_or(f32::MAX)));
        let lod2 = self.lod2.unwrap_or(inherited.lod2.max(lod1));
        LodDistances { lod1, lod2, hysteresis: self.hysteresis.unwrap_or(inherited.hysteresis) }
    }
}

impl Overrides {
    /// Returns these overrides laid over `inherited`, without the materials of either.
    pub(crate) fn laid_over(&self, inherited: &Self) -> Self {
        let (own, theirs) = (self.lod, inherited.lod);
        Self {
            materials: BTreeMap::new(),
            lifecycle: self.lifecycle.laid_over(&inherited.lifecycle),
            lod: LodChange {
                lod1: own.lod1.or(theirs.lod1.map(|lod1| lod1.min(own.lod2.unwrap_or(lod1)))),
                lod2: own.lod2.or(theirs.lod2.map(|lod2| lod2.max(own.lod1.unwrap_or(lod2)))),
                hysteresis: own.hysteresis.or(theirs.hysteresis),
            },
            pin_lod0: self.pin_lod0.or(inherited.pin_lod0),
            reserved_bodies: self.reserved_bodies.or(inherited.reserved_bodies),
        }
    }

    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let materials = field.get("materials");
        self.materials.iter().try_for_each(|(name, change)| change.validate_live(&materials.entry(name.as_str())))?;
        self.lifecycle.validate(&field.get("lifecycle"))?;
        field.get("lod").get("lod2").length(self.lod.lod2.unwrap_or(1.0))?;
        self.lod.applied_to(LodDistances::default()).validate(&field.get("lod"))?;
        field.get("reserved_bodies").within(self.reserved_bodies.unwrap_or(0), 0, limits::MAX_BODIES)
    }

    /// Refuses a change to a material that is not among those `used`.
    pub(crate) fn check_materials<'a>(
        &'a self,
        field: &Field,
        used: impl Iterator<Item = &'a Name> + Clone,
    ) -> Result<(), Invalid> {
        match self.materials.keys().find(|&name| !used.clone().any(|known| known == name)) {
            Some(name) => {
                let at = field.get("materials").entry(name.as_str()).path;
                Err(Invalid::unknown(at, "material of this building", name, used))
            }
            None => Ok(()),
        }
    }
}
