//! `materials.ron`: changes to the built-in materials, and new ones.

use super::material::with_properties;
use super::{
    Design, Field, FilePath, Hardness, Invalid, Joints, Layout, Material, Pattern, Physical, Property, built_in,
};
use crate::data::Name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The content of `materials.ron`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Materials {
    /// The format's version.
    pub version: u32,
    /// The changes by name. A built-in name changes that material, and any other name makes a new one.
    pub materials: BTreeMap<Name, MaterialChange>,
}

impl Default for Materials {
    fn default() -> Self {
        Self { version: super::VERSION, materials: BTreeMap::new() }
    }
}

/// Images that tile a material's surface. Paths are from the project's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Textures {
    /// The image of its colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<FilePath>,
    /// The image of its normals, with green up the image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normals: Option<FilePath>,
    /// The width and the height that an image covers, in metres.
    pub size: f32,
}

impl Default for Textures {
    fn default() -> Self {
        Self { color: None, normals: None, size: 1.0 }
    }
}

impl Textures {
    /// Lists the images' files.
    pub fn files(&self) -> impl Iterator<Item = &FilePath> {
        self.color.iter().chain(&self.normals)
    }

    /// Lists the same, for changing them.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut FilePath> {
        self.color.iter_mut().chain(&mut self.normals)
    }
}

macro_rules! change {
    ($($(#[$stored:meta])? $variant:ident $field:ident $unit:literal $range:expr, $help:literal;)*) => {
        /// The values in which a material differs from the one it starts from.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename = "Material")]
        #[non_exhaustive]
        pub struct MaterialChange {
            /// The material to start from. The default is the built-in one of this name, or else concrete.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub like: Option<Name>,
            $(#[doc = $help] #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<f32>,)*
            /// Which of a blast's radii applies.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub hardness: Option<Hardness>,
            /// How the material's bonds fail.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub joints: Option<Joints>,
            /// How parts are cut.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub layout: Option<Layout>,
            /// The side of a fragment, in metres.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub fragment_size: Option<f32>,
            /// The colour as red, green and blue, in sRGB.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub color: Option<[u8; 3]>,
            /// The opacity, from 0 for clear to 1.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub opacity: Option<f32>,
            /// The surface detail.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub pattern: Option<Pattern>,
            /// The colour of what a break lays bare, in sRGB.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub interior_color: Option<[u8; 3]>,
            /// The images that are drawn in place of the colour and the pattern.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub textures: Option<Textures>,
        }

        impl std::ops::Index<Property> for MaterialChange {
            type Output = Option<f32>;

            fn index(&self, property: Property) -> &Option<f32> {
                match property {
                    $(Property::$variant => &self.$field,)*
                }
            }
        }

        impl std::ops::IndexMut<Property> for MaterialChange {
            fn index_mut(&mut self, property: Property) -> &mut Option<f32> {
                match property {
                    $(Property::$variant => &mut self.$field,)*
                }
            }
        }
    };
}

with_properties!(change);

impl MaterialChange {
    /// Returns the numbers of `base` with this change made. `damage_speed` follows `break_speed` unless it is set.
    pub fn tuned(&self, base: Physical) -> Physical {
        let mut physical = base;
        for &property in Property::ALL {
            physical[property] = self[property].unwrap_or(base[property]);
        }
        if let (Some(break_speed), None) = (self.break_speed, self.damage_speed) {
            physical.damage_speed = break_speed * (base.damage_speed / base.break_speed);
        }
        physical.hardness = self.hardness.unwrap_or(base.hardness);
        physical.joints = self.joints.unwrap_or(base.joints);
        physical
    }

    /// Checks a change that is made without a bake.
    pub(super) fn validate_live(&self, field: &Field) -> Result<(), Invalid> {
        let baked = [
            ("like", self.like.is_some()),
            ("layout", self.layout.is_some()),
            ("fragment_size", self.fragment_size.is_some()),
            ("color", self.color.is_some()),
            ("opacity", self.opacity.is_some()),
            ("pattern", self.pattern.is_some()),
            ("interior_color", self.interior_color.is_some()),
            ("textures", self.textures.is_some()),
        ];
        for (name, is_set) in baked {
            field.get(name).require(!is_set, || "be set in `materials.ron`, as it needs a bake".into())?;
        }
        let toughest = Physical { break_speed: crate::data::limits::MAX_SPEED, ..built_in::CONCRETE.physical };
        self.tuned(toughest).validate(field)
    }

    fn applied_to(&self, base: Material, field: &Field) -> Result<Material, Invalid> {
        let mut material = Material { physical: self.tuned(base.physical), ..base };
        material.layout = self.layout.unwrap_or(base.layout);
        material.fragment_size = self.fragment_size.unwrap_or(base.fragment_size);
        material.look.color = self.color.unwrap_or(base.look.color);
        material.look.opacity = self.opacity.unwrap_or(base.look.opacity);
        material.look.pattern = self.pattern.unwrap_or(base.look.pattern);
        material.look.interior_color = self.interior_color.or(base.look.interior_color);

        material.physical.validate(field)?;
        material.layout.validate(&field.get("layout"))?;
        field.get("fragment_size").length(material.fragment_size)?;
        field.get("opacity").within(material.look.opacity, 0.0, 1.0)?;
        if let Some(textures) = &self.textures {
            field.get("textures").get("size").within(textures.size, 0.001, 10_000.0)?;
        }
        Ok(material)
    }
}

/// Every material that a project's parts can name. The default holds the built-in ones.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialLibrary {
    materials: BTreeMap<Name, Material>,
    textures: BTreeMap<Name, Textures>,
}

impl Default for MaterialLibrary {
    fn default() -> Self {
        Self { materials: built_in::materials(), textures: BTreeMap::new() }
    }
}

impl MaterialLibrary {
    /// Returns the material of this name, in any letter case.
    pub fn get(&self, name: &Name) -> Option<&Material> {
        self.materials.get(name)
    }

    /// Returns the material of this name, and the name as the library spells it.
    pub fn entry(&self, name: &Name) -> Option<(&Name, &Material)> {
        self.materials.get_key_value(name)
    }

    /// Returns a material's textures, if it has any.
    pub fn textures(&self, name: &Name) -> Option<&Textures> {
        self.textures.get(name).filter(|textures| textures.files().next().is_some())
    }

    /// Returns the name of every material, in order.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.materials.keys()
    }
}

impl Materials {
    /// Returns the built-in materials with these changes made.
    pub fn resolve(&self) -> Result<MaterialLibrary, Invalid> {
        let built_in = built_in::materials();
        let mut resolved: BTreeMap<Name, Material> = BTreeMap::new();
        let mut textures: BTreeMap<Name, Textures> = BTreeMap::new();
        let field_of = |name: &Name| Field::root().get("materials").entry(name.as_str());
        for first in self.materials.keys() {
            // Follow `like` down to something known, then apply the changes on the way back.
            let mut chain: Vec<(&Name, &MaterialChange)> = Vec::new();
            let mut name = first;
            let mut material = loop {
                if let Some(&known) = resolved.get(name) {
                    break known;
                }
                let like_field = || field_of(chain.last().map_or(first, |link| link.0)).get("like");
                let Some((written, change)) = self.materials.get_key_value(name) else {
                    let known = built_in.keys().chain(self.materials.keys());
                    break *built_in
                        .get(name)
                        .ok_or_else(|| Invalid::unknown(like_field().path, "material", name, known))?;
                };
                if chain.len() > self.materials.len() {
                    return Err(like_field().invalid(format!("`{name}` is like a material that is in turn like it")));
                }
                chain.push((written, change));
                match (&change.like, built_in.get(name)) {
                    (Some(like), Some(&own)) if like == name => break own,
                    (Some(like), _) => name = like,
                    (None, Some(&own)) => break own,
                    (None, None) => break built_in::CONCRETE,
                }
            };
            for (name, change) in chain.into_iter().rev() {
                material = change.applied_to(material, &field_of(name))?;
                resolved.insert(name.clone(), material);
                let own = change.textures.as_ref().or_else(|| textures.get(change.like.as_ref()?)).cloned();
                textures.extend(own.map(|own| (name.clone(), own)));
            }
        }
        // Extending keeps the built-in spelling of a name.
        let mut all = built_in;
        all.extend(resolved);
        Ok(MaterialLibrary { materials: all, textures })
    }
}

impl crate::data::Sealed for Materials {}

impl Design for Materials {
    fn validate(&self) -> Result<(), Invalid> {
        Field::root().version(self.version)?;
        self.resolve().map(drop)
    }
}
