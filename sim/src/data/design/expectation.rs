//! What must come of a scenario.

use super::{Field, Invalid, Region};
use crate::data::Name;
use serde::{Deserialize, Serialize};

/// A condition that a scenario's run must meet.
///
/// Where one has `building`, `placement` or `part`, it is about the placements of that building, the one
/// at that place in the project's list (from 0), and the parts with that name or tag. Left out, each means all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
#[non_exhaustive]
pub enum Expectation {
    /// Of the volume that stood at the start, the share that still stands at `time` lies within these bounds, from 0 to
    /// 1.
    #[non_exhaustive]
    Standing {
        time: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_least: Option<f32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_most: Option<f32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        building: Option<Name>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        placement: Option<usize>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<Name>,
    },
    /// Half of the volume or less stands `within` these seconds of the start.
    #[non_exhaustive]
    Collapses {
        within: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        building: Option<Name>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        placement: Option<usize>,
    },
    /// No debris moves from `within` these seconds of the start to the end.
    Settles { within: f32 },
    /// There are `at_most` this many moving debris bodies in any step.
    PeakBodies { at_most: u32 },
    /// No piece is evicted from a full pool.
    NoEvictions,
    /// No piece that is at rest has its centre in the `region`, at any time.
    StaysClear { region: Region },
    /// A client of a server with the default settings is sent `at_most` this many kbit in any one second.
    Bandwidth { at_most: f32 },
}

/// The buildings and parts that an expectation or an action applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Subject<'a> {
    /// Selects only the placements of this building.
    pub building: Option<&'a Name>,
    /// Selects only the placement at this index in the project's list.
    pub placement: Option<usize>,
    /// Selects only the parts with this name or tag.
    pub part: Option<&'a Name>,
}

impl Expectation {
    /// A building or a part has collapsed once this share of it, or less, stands.
    pub(crate) const COLLAPSED: f32 = 0.5;

    /// Expects the share of the whole scene that stands at `time` to lie within these bounds.
    pub fn standing(time: f32, at_least: Option<f32>, at_most: Option<f32>) -> Self {
        Self::Standing { time, at_least, at_most, building: None, placement: None, part: None }
    }

    /// Expects the whole scene to collapse within these seconds.
    pub fn collapses(within: f32) -> Self {
        Self::Collapses { within, building: None, placement: None }
    }

    /// Returns the buildings and parts that the expectation applies to.
    pub fn subject(&self) -> Subject<'_> {
        match self {
            Self::Standing { building, placement, part, .. } => {
                Subject { building: building.as_ref(), placement: *placement, part: part.as_ref() }
            }
            Self::Collapses { building, placement, .. } => {
                Subject { building: building.as_ref(), placement: *placement, part: None }
            }
            _ => Subject::default(),
        }
    }

    /// Returns the expectation's `time` or `within`, in seconds, if it has one.
    pub fn time(&self) -> Option<f32> {
        self.clone().time_mut().copied()
    }

    /// Returns the expectation's `time` or `within`, for changing it.
    pub fn time_mut(&mut self) -> Option<&mut f32> {
        match self {
            Self::Standing { time, .. } | Self::Collapses { within: time, .. } | Self::Settles { within: time } => {
                Some(time)
            }
            _ => None,
        }
    }

    pub(super) fn validate(&self, field: &Field, seconds: f32) -> Result<(), Invalid> {
        let time = self.time().unwrap_or(0.0);
        let name = if matches!(self, Self::Standing { .. }) { "time" } else { "within" };
        let must = || format!("fall within the scenario's {seconds} seconds, but is {time}");
        field.get(name).require((0.0..=seconds).contains(&time), must)?;
        match *self {
            Self::Standing { at_least: None, at_most: None, .. } => {
                Err(field.invalid("`Standing` needs `at_least`, `at_most` or both"))
            }
            Self::Standing { at_least, at_most, .. } => {
                field.get("at_least").within(at_least.unwrap_or(0.0), 0.0, 1.0)?;
                field.get("at_most").within(at_most.unwrap_or(1.0), at_least.unwrap_or(0.0), 1.0)
            }
            Self::Bandwidth { at_most } => {
                let most = crate::data::limits::DEFAULT_KBIT_PER_SEC;
                let must =
                    || format!("be from 0 to under {most} kbit/s, which a server never exceeds, but is {at_most}");
                field.get("at_most").require((0.0..most).contains(&at_most), must)
            }
            Self::StaysClear { region } => region.validate(&field.get("region")),
            _ => Ok(()),
        }
    }
}
