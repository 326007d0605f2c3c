//! What a material is: how it is cut, how it looks, and the numbers that can change while it runs.

use super::damage::Shot;
use super::{Field, Invalid, Layout};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A material with every value filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The layout of parts that do not give their own.
    pub layout: Layout,
    /// The side of the fragments that a chunk breaks into, in metres.
    pub fragment_size: f32,
    /// How the material is drawn.
    pub look: Look,
    /// The numbers that change without a bake.
    pub physical: Physical,
}

/// How a material is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Look {
    /// The colour as red, green and blue, in sRGB.
    pub color: [u8; 3],
    /// The opacity, from 0 for clear to 1.
    pub opacity: f32,
    /// The surface detail.
    pub pattern: Pattern,
    /// The colour of what a break lays bare, in sRGB. With none, it follows the surface.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interior_color: Option<[u8; 3]>,
}

/// The surface detail that a renderer should give a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
#[non_exhaustive]
pub enum Pattern {
    Plain,
    Concrete,
    Stone,
    Brick,
    Wood,
    Tile,
    Plaster,
    Metal,
    Glass,
}

/// Which of a blast's three radii applies to a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Hardness {
    /// Wood, glass and plaster.
    Soft,
    /// Masonry and plain concrete.
    Medium,
    /// Stone, steel and reinforced concrete.
    Hard,
}

/// How a material's bonds fail under load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Joints {
    /// Bonds crack open, and go on bearing compression and friction, so that an arch stands.
    Masonry,
    /// Bonds crack. With some `ductility` they then weaken as they turn, as wood does.
    Brittle,
    /// Bonds bear their whole plastic moment as they turn, as steel does.
    Ductile,
    /// Bonds crack, and then hang by bars, which show at every break.
    Reinforced,
}

/// What an editor needs to offer a [`Property`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PropertyInfo {
    /// The field's name in RON.
    pub name: &'static str,
    /// The property's unit, which is empty for a ratio.
    pub unit: &'static str,
    /// The values that are accepted.
    pub range: RangeInclusive<f32>,
    /// The text that says what the property is, and what raising it does.
    pub help: &'static str,
}

/// Calls `$then` with every number of a material, so that each is listed once.
macro_rules! with_properties {
    ($then:ident) => {
        $then! {
            BreakSpeed break_speed "m/s" 0.01..=1000.0,
            "The closing speed at which one hit of the reference cannonball breaks it. Raise it to make the material tougher.";
            DamageSpeed damage_speed "m/s" 0.0..=1000.0,
            "The closing speed from which hits add up. Raise it to make the material shrug off more.";
            Spread spread "m" 0.001..=100.0,
            "How far an impact carries from where it lands. Raise it for wider holes.";
            BondStrength bond_strength "" 0.01..=100.0,
            "How well standing chunks resist the cracks that run out from a break. Raise it for cleaner holes.";
            FallingBondStrength falling_bond_strength "" 0.01..=100.0,
            "The strength of a falling piece's bonds, against standing ones. Raise it to land in larger pieces.";
            Support support "" 0.0..=1000.0,
            "How much load it carries under the storey rules, where brick is 1. Raise it to make it count for more.";
            Density density "kg/m³" 1.0..=100_000.0,
            "Mass for each cubic metre. Raise it to slow shots more and make debris hit harder.";
            Friction friction "" 0.0..=10.0,
            "Grip on contact. Raise it to make debris stop sooner and pile higher.";
            Restitution restitution "" 0.0..=1.0,
            "The share of its speed that a piece keeps in a bounce. Raise it to make debris livelier.";
            Compression compression "Pa" 1.0..=1e12,
            "The stress that crushes it, under the Stress rule. Raise it to carry more on less.";
            Tension tension "Pa" 0.0..=1e12,
            "The stress that pulls or bends a bond open, under the Stress rule. Raise it for longer spans and overhangs.";
            Shear shear "Pa" 0.0..=1e12,
            "The stress that slides or twists a bond off, under the Stress rule, before friction. Raise it to hang more from a joint.";
            Stiffness stiffness "Pa" 1e3..=1e13,
            "Young's modulus, under the Stress rule. Raise it to make it draw more of the load from softer neighbours.";
            // A tuning from before this number existed had no bond that yields.
            #[serde(default, skip_serializing_if = "super::is_default")]
            Ductility ductility "°" 0.0..=180.0,
            "How far a bond turns after it yields, before it parts. Raise it to make pieces fold and hang, where at 0 they snap.";
        }
    };
}
pub(super) use with_properties;

macro_rules! physical {
    ($($(#[$stored:meta])? $variant:ident $field:ident $unit:literal $range:expr, $help:literal;)*) => {
        /// The numbers of a material that change without a bake.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct Physical {
            $(#[doc = $help] $(#[$stored])? pub $field: f32,)*
            /// Which of a blast's radii applies.
            pub hardness: Hardness,
            /// How the material's bonds fail.
            pub joints: Joints,
        }

        /// One number of [`Physical`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Property {
            $(#[doc = $help] $variant,)*
        }

        impl Property {
            /// Every property, the most used first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Returns the property's name, unit, range and meaning.
            pub fn info(self) -> PropertyInfo {
                match self {
                    $(Self::$variant => PropertyInfo { name: stringify!($field), unit: $unit, range: $range, help: $help },)*
                }
            }
        }

        impl std::ops::Index<Property> for Physical {
            type Output = f32;

            fn index(&self, property: Property) -> &f32 {
                match property {
                    $(Property::$variant => &self.$field,)*
                }
            }
        }

        impl std::ops::IndexMut<Property> for Physical {
            fn index_mut(&mut self, property: Property) -> &mut f32 {
                match property {
                    $(Property::$variant => &mut self.$field,)*
                }
            }
        }
    };
}

with_properties!(physical);

impl Physical {
    /// Returns the energy of the one hit that breaks the material, in joules.
    pub fn break_energy(&self) -> f32 {
        Shot::REFERENCE_MASS * self.break_speed * self.break_speed / 2.0
    }

    /// Returns whether its bonds keep their whole strength as they turn.
    pub(crate) fn is_plastic(&self) -> bool {
        self.joints == Joints::Ductile && self.ductility > 0.0
    }

    /// Returns the energy under which a hit does nothing, in joules.
    pub(crate) fn damage_energy(&self) -> f32 {
        Shot::REFERENCE_MASS * self.damage_speed * self.damage_speed / 2.0
    }

    /// Returns the share of full health that a hit takes.
    pub(crate) fn damage(&self, joules: f32) -> f32 {
        let break_energy = self.break_energy();
        let damage_energy = self.damage_energy();
        if joules >= break_energy {
            1.0
        } else if joules > damage_energy {
            (joules - damage_energy) / (break_energy - damage_energy)
        } else {
            0.0
        }
    }

    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        for &property in Property::ALL {
            let PropertyInfo { name, range, .. } = property.info();
            field.get(name).within(self[property], *range.start(), *range.end())?;
        }
        field.get("damage_speed").require(self.damage_speed <= self.break_speed, || {
            format!("not be above `break_speed`, which is {}, but is {}", self.break_speed, self.damage_speed)
        })
    }
}
