//! The numbers of a building that change without a bake.

use crate::data::Name;
use crate::data::design::{
    self, Building, Design, Field, Invalid, MaterialLibrary, Overrides, Physical, Property, PropertyInfo, Rule,
    StoreyChange,
};
use crate::data::text::{Diagnostic, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const HEADER: &str = "\
A game that watches this file takes in a change at once, even in mid-collapse.
// The next export writes it again, so lasting changes belong in the project.
";

const NOTES: [(&str, &str); 6] = [
    ("support", "The reasons to fall: any of Upward, Counter(threshold: 0.5), Margin(margin: 1.32) and Stress."),
    ("collapse_energy", "The impact energy, in joules, that fells it at LOD2. With None, 20 for each kilogram."),
    ("storeys", "The storeys with a threshold or a margin of their own, such as (storey: 1, margin: 1.5)."),
    ("prop", "A prop stays a body while it is whole, so that it can be pushed about."),
    ("overrides", "Its own lifecycle, LOD distances and reserve of bodies, in place of the scene's."),
    ("materials", "Every material that it uses."),
];

/// The content of `NAME.tuning.ron`. It can be changed while the building falls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The format's version.
    #[serde(default = "design::version")]
    pub version: u32,
    /// The support rules. Whatever has no path to an anchor falls too, whichever rules are listed.
    #[serde(default)]
    pub support: Vec<Rule>,
    /// The impact energy that collapses the building at LOD2, in joules. The default is 20 for each kilogram.
    #[serde(default)]
    pub collapse_energy: Option<f32>,
    /// The storeys with a threshold or margin of their own. Their heights are baked, and not read here.
    #[serde(default)]
    pub storeys: Vec<StoreyChange>,
    /// A prop stays a body while it is whole, so that it can be pushed about.
    #[serde(default)]
    pub prop: bool,
    /// The building's own lifecycle, LOD distances and reserve of bodies.
    #[serde(default)]
    pub overrides: Overrides,
    /// Every material that the building uses.
    pub materials: BTreeMap<Name, Physical>,
}

impl Tuning {
    /// The words that an exported tuning file begins with.
    #[doc(hidden)]
    pub const FIRST_WORDS: &str = "// The numbers of one building.";

    /// Returns the tuning that a design asks for.
    pub fn of(building: &Building, library: &MaterialLibrary) -> Self {
        let used = building.materials().filter_map(|name| library.entry(name));
        let own = |name, shared| building.overrides.materials.get(name).map_or(shared, |own| own.tuned(shared));
        Self {
            version: design::VERSION,
            support: building.support.clone(),
            collapse_energy: building.collapse_energy,
            storeys: building
                .storeys
                .iter()
                .map(|change| StoreyChange { floor: None, ceiling: None, ..change.clone() })
                .collect(),
            prop: building.prop,
            overrides: Overrides { materials: BTreeMap::new(), ..building.overrides.clone() },
            materials: used.map(|(name, material)| (name.clone(), own(name, material.physical))).collect(),
        }
    }

    /// Returns the text of the tuning's file, with a comment on each value.
    pub(crate) fn to_commented_text(&self, path: &Path) -> Result<String, Diagnostic> {
        let mut text = format!("{} {HEADER}", Self::FIRST_WORDS);
        for line in Source::new(path, self)?.text().split_terminator('\n') {
            let key = line.trim_start().split(':').next().unwrap_or_default();
            let indent = line.len() - line.trim_start().len();
            let property =
                Property::ALL.iter().map(|property| property.info()).find(|info| info.name == key && indent > 4);
            if let Some((_, note)) = NOTES.iter().find(|&&(name, _)| name == key && indent == 4) {
                text += &format!("    // {note}\n");
            }
            text += line;
            if let Some(PropertyInfo { unit, help, .. }) = property {
                let unit = if unit.is_empty() { String::new() } else { format!("In {unit}. ") };
                text += &format!(" // {unit}{help}");
            }
            text.push('\n');
        }
        Ok(text)
    }

    /// Returns the tuning with a placement's overrides laid over its own. It is an error if they name a material that
    /// the tuning lacks.
    pub fn overridden(&self, overrides: &Overrides) -> Result<Self, Invalid> {
        self.overridden_at(overrides, &Field::root().get("overrides"))
    }

    pub(crate) fn overridden_at(&self, overrides: &Overrides, field: &Field) -> Result<Self, Invalid> {
        let mut tuning = Self { overrides: overrides.laid_over(&self.overrides), ..self.clone() };
        for layer in [&self.overrides, overrides] {
            layer.validate(field)?;
            layer.check_materials(field, self.materials.keys())?;
            for (name, physical) in &mut tuning.materials {
                let Some(change) = layer.materials.get(name) else { continue };
                *physical = change.tuned(*physical);
                physical.validate(&field.get("materials").entry(name.as_str()))?;
            }
        }
        Ok(tuning)
    }
}

impl crate::data::Sealed for Tuning {}

impl Design for Tuning {
    fn validate(&self) -> Result<(), Invalid> {
        let root = Field::root();
        root.version(self.version)?;
        Rule::validate_all(&self.support, &root.get("support"))?;
        self.collapse_energy.map_or(Ok(()), |joules| root.get("collapse_energy").positive(joules, f32::MAX))?;
        StoreyChange::validate_all(&self.storeys, &root.get("storeys"))?;
        self.overrides.validate(&root.get("overrides"))?;
        self.overrides.check_materials(&root.get("overrides"), self.materials.keys())?;
        let materials = root.get("materials");
        self.materials.iter().try_for_each(|(name, physical)| physical.validate(&materials.entry(name.as_str())))
    }
}
