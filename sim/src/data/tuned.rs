//! A tuning, laid out for one archetype.

use crate::data::archetype::{Archetype, BakedMaterial, Storey};
use crate::data::design::{Design, Field, Hardness, Invalid, Physical, Rule};
use crate::data::id::{MaterialId, StoreyId, Table};
use crate::data::tuning::Tuning;

const COLLAPSE_JOULES_PER_KG: f64 = 20.0;
/// Past any speed or stress that a material can be given.
const UNBREAKABLE_SPEED: f32 = 1e7;
const UNBREAKABLE_PASCALS: f32 = 1e13;
/// Paint this many times stronger or weaker moves a material one class, for blasts.
const STRENGTH_PER_HARDNESS: f32 = 2.0;

impl Physical {
    /// The same material, under `Strength` or `Unbreakable` paint.
    fn strengthened(mut self, factor: f32) -> Self {
        if factor >= BakedMaterial::UNBREAKABLE {
            (self.break_speed, self.damage_speed) = (UNBREAKABLE_SPEED, UNBREAKABLE_SPEED);
            [self.compression, self.tension, self.shear] = [UNBREAKABLE_PASCALS; 3];
            return self;
        }
        [self.break_speed, self.damage_speed] =
            [self.break_speed, self.damage_speed].map(|speed| speed * factor.sqrt());
        [self.compression, self.tension, self.shear] =
            [self.compression, self.tension, self.shear].map(|pascals| pascals * factor);
        let (is_harder, is_softer) = (factor >= STRENGTH_PER_HARDNESS, factor <= 1.0 / STRENGTH_PER_HARDNESS);
        self.hardness = match self.hardness {
            Hardness::Soft if is_harder => Hardness::Medium,
            Hardness::Medium if is_harder => Hardness::Hard,
            Hardness::Hard if is_softer => Hardness::Medium,
            Hardness::Medium if is_softer => Hardness::Soft,
            same => same,
        };
        self
    }

    /// Whatever damages by distance, and not by energy or stress, must ask this.
    pub(crate) fn is_unbreakable(&self) -> bool {
        self.break_speed >= UNBREAKABLE_SPEED
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Tuned {
    pub materials: Table<MaterialId, Physical>,
    /// The same, for the parts that are protected.
    pub unbreakable: Table<MaterialId, Physical>,
    pub rules: Vec<Rule>,
    /// The shares of its count and of its area under which each storey fails, where a rule reads them.
    pub storey_limits: Table<StoreyId, (Option<f32>, Option<f32>)>,
    pub collapse_energy: f32,
}

impl Tuned {
    pub fn new(tuning: &Tuning, archetype: &Archetype) -> Result<Self, Invalid> {
        tuning.validate()?;
        Field::root().get("storeys").each(&tuning.storeys, |change, field| {
            let storeys = || archetype.base().storeys().iter();
            let found = storeys().filter(|storey| storey.unit == change.unit).count();
            match &change.unit {
                Some(unit) if found == 0 => {
                    let units = storeys().filter_map(|storey| storey.unit.as_ref());
                    Err(Invalid::unknown(field.get("unit").path, "unit", unit, units))
                }
                _ if change.storey as usize > found => Err(field
                    .get("storey")
                    .invalid(format!("there is no storey {}; the bake has {found}", change.storey))),
                _ => Ok(()),
            }
        })?;
        let physical = |material: &BakedMaterial| {
            let missing = || Field::root().get("materials").invalid(format!("the building needs `{}`", material.name));
            tuning.materials.get(&material.name).map(|found| found.strengthened(material.strength)).ok_or_else(missing)
        };
        let limits = |storey: &Storey| {
            let own =
                tuning.storeys.iter().find(|change| (&change.unit, change.storey) == (&storey.unit, storey.number));
            tuning.support.iter().fold((None, None), |(count, area), rule| match *rule {
                Rule::Counter { threshold } => (Some(own.and_then(|own| own.threshold).unwrap_or(threshold)), area),
                Rule::Margin { margin } => (count, Some(1.0 / own.and_then(|own| own.margin).unwrap_or(margin))),
                Rule::Upward | Rule::Stress => (count, area),
            })
        };
        let materials: Table<MaterialId, Physical> =
            archetype.materials().iter().map(physical).collect::<Result<_, _>>()?;
        Ok(Self {
            unbreakable: materials.iter().map(|material| material.strengthened(BakedMaterial::UNBREAKABLE)).collect(),
            materials,
            rules: tuning.support.clone(),
            storey_limits: archetype.base().storeys().iter().map(limits).collect(),
            collapse_energy: (tuning.collapse_energy)
                .unwrap_or_else(|| (archetype.mass(tuning) * COLLAPSE_JOULES_PER_KG) as f32),
        })
    }

    pub fn has_stress(&self) -> bool {
        self.rules.contains(&Rule::Stress)
    }
}
