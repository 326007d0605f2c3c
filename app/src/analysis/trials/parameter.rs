//! The values that a search can vary. None needs a bake.

use crate::project::document::Document;
use std::ops::RangeInclusive;
use topple_sim::design::{MaterialChange, Property, Rule};
use topple_sim::text::Diagnostic;
use topple_sim::{Name, Scene, Tuning};

#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    /// The field is varied in one building, or in all that have it.
    Building(Option<Name>, BuildingField),
    Material(Name, Property),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildingField {
    Margin,
    Threshold,
    CollapseEnergy,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Varied {
    pub parameter: Parameter,
    pub range: RangeInclusive<f32>,
}

impl BuildingField {
    const ALL: [Self; 3] = [Self::Margin, Self::Threshold, Self::CollapseEnergy];

    fn slot(self, rules: &mut [Rule]) -> Option<&mut f32> {
        rules.iter_mut().find_map(|rule| match (self, rule) {
            (Self::Margin, Rule::Margin { margin: value }) | (Self::Threshold, Rule::Counter { threshold: value }) => {
                Some(value)
            }
            _ => None,
        })
    }

    fn set(self, rules: &mut [Rule], collapse_energy: &mut Option<f32>, value: f32) {
        match self {
            Self::CollapseEnergy => *collapse_energy = Some(value),
            _ => {
                if let Some(slot) = self.slot(rules) {
                    *slot = value;
                }
            }
        }
    }

    fn is_in(self, tuning: &Tuning) -> bool {
        self == Self::CollapseEnergy || self.slot(&mut tuning.support.clone()).is_some()
    }
}

impl std::fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (owner, field) = match self {
            Self::Building(name, BuildingField::Margin) => (name.as_ref(), "margin"),
            Self::Building(name, BuildingField::Threshold) => (name.as_ref(), "threshold"),
            Self::Building(name, BuildingField::CollapseEnergy) => (name.as_ref(), "collapse_energy"),
            Self::Material(name, property) => (Some(name), property.info().name),
        };
        owner.iter().try_for_each(|owner| write!(formatter, "{owner}."))?;
        formatter.write_str(field)
    }
}

impl Parameter {
    /// Every one that would change something in the scene.
    pub fn all(scene: &Scene) -> Vec<Self> {
        let placed =
            scene.buildings.iter().filter(|(name, _)| scene.project.placed.iter().any(|each| each.building == **name));
        let tunings = || placed.clone().map(|(name, blueprint)| (name, &blueprint.tuning));
        let mut parameters = Vec::new();
        for field in BuildingField::ALL {
            let owners: Vec<_> =
                tunings().filter(|(_, tuning)| field.is_in(tuning)).map(|(name, _)| Some(name.clone())).collect();
            let of_all = (!owners.is_empty()).then_some(None);
            parameters.extend(of_all.into_iter().chain(owners).map(|owner| Self::Building(owner, field)));
        }
        let materials: std::collections::BTreeSet<&Name> =
            tunings().flat_map(|(_, tuning)| tuning.materials.keys()).collect();
        for name in materials {
            parameters.extend(Property::ALL.iter().map(|&property| Self::Material(name.clone(), property)));
        }
        parameters
    }

    /// The values that are accepted.
    pub fn limits(&self) -> RangeInclusive<f32> {
        match self {
            Self::Building(_, BuildingField::Margin) => 1.0..=1000.0,
            Self::Building(_, BuildingField::Threshold) => 0.0..=1.0,
            Self::Building(_, BuildingField::CollapseEnergy) => 1.0..=1e15,
            Self::Material(_, property) => property.info().range,
        }
    }

    /// A range to start from.
    pub fn usual_range(&self, scene: &Scene) -> RangeInclusive<f32> {
        match self {
            Self::Building(_, BuildingField::Margin) => 1.0..=2.0,
            Self::Building(_, BuildingField::Threshold) => 0.0..=1.0,
            Self::Building(_, BuildingField::CollapseEnergy) => 1e4..=1e7,
            Self::Material(name, property) => {
                let now = scene
                    .buildings
                    .values()
                    .find_map(|each| each.tuning.materials.get(name))
                    .map_or(1.0, |found| found[*property]);
                let limits = self.limits();
                (now / 2.0).max(*limits.start())..=(now * 2.0).max(*limits.start() + 0.1).min(*limits.end())
            }
        }
    }

    pub fn set(&self, scene: &mut Scene, value: f32) {
        for (name, blueprint) in &mut scene.buildings {
            let tuning = &mut blueprint.tuning;
            match self {
                Self::Building(owner, field) if owner.as_ref().is_none_or(|owner| owner == name) => {
                    field.set(&mut tuning.support, &mut tuning.collapse_energy, value)
                }
                Self::Building(..) => {}
                Self::Material(material, property) => {
                    let Some(physical) = tuning.materials.get_mut(material) else { continue };
                    let mut change = MaterialChange::default();
                    change[*property] = Some(value);
                    *physical = change.tuned(*physical);
                    physical.damage_speed = physical.damage_speed.min(physical.break_speed);
                }
            }
        }
    }

    /// Makes the document bake to what [`set`](Self::set) makes of its scene.
    pub fn write(&self, document: &mut Document, value: f32) {
        match self {
            Self::Building(owner, field) => {
                for (_, file) in
                    document.buildings.iter_mut().filter(|(name, _)| owner.as_ref().is_none_or(|owner| owner == *name))
                {
                    let building = file.edit();
                    field.set(&mut building.support, &mut building.collapse_energy, value);
                }
            }
            Self::Material(name, property) => {
                let was = document.library().ok().and_then(|library| Some(library.get(name)?.physical));
                let own = document.materials.edit().materials.entry(name.clone()).or_default();
                if let (Property::BreakSpeed, Some(was), Some(speed)) = (property, was, &mut own.damage_speed) {
                    *speed = value * (was.damage_speed / was.break_speed);
                }
                let most = match was {
                    Some(was) if *property == Property::DamageSpeed => was.break_speed,
                    _ => value,
                };
                own[*property] = Some(value.min(most));
            }
        }
    }
}

impl Varied {
    /// Reads `FIELD=LOW..HIGH`.
    pub fn parse(text: &str, scene: &Scene) -> Result<Self, Diagnostic> {
        let refuse = |cause: String| Diagnostic::new("--vary", cause);
        let parts = text.rsplit_once('=').and_then(|(field, range)| {
            let (low, high) = range.split_once("..")?;
            Some((field.trim(), low.trim().parse::<f32>().ok()?, high.trim().parse::<f32>().ok()?))
        });
        let (field, low, high) = parts
            .ok_or_else(|| refuse(format!("expected FIELD=LOW..HIGH, as in margin=1.1..1.6, but found `{text}`")))?;
        let parameters = Parameter::all(scene);
        let names: Vec<String> = parameters.iter().map(Parameter::to_string).collect();
        let Some(place) = names.iter().position(|name| Name::from(name.as_str()) == Name::from(field)) else {
            return Err(refuse(format!("nothing that stands here has a field `{field}`"))
                .suggesting(field, names.iter().map(String::as_str)));
        };
        let (parameter, limits) = (parameters[place].clone(), parameters[place].limits());
        if !(limits.contains(&low) && limits.contains(&high) && low < high) {
            return Err(refuse(format!(
                "`{parameter}` needs a range that rises, within {} to {}",
                limits.start(),
                limits.end()
            )));
        }
        Ok(Self { parameter, range: low..=high })
    }
}
