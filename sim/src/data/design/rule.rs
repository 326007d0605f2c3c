//! The support rules that a building can choose.

use super::{Field, Invalid};
use serde::{Deserialize, Serialize};

/// A support rule, which gives a building one more reason to fall. Whatever has no path of bonds to an anchor always
/// falls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rule {
    /// Support passes only upward, except to chunks that never had any from below, such as slabs.
    Upward,
    /// A storey lets go when too few of the chunks that carry it are left.
    Counter {
        /// The storey fails under this share of its original count of chunks.
        #[serde(default = "threshold")]
        threshold: f32,
    },
    /// A storey lets go when too little of its wall and column area runs from floor to ceiling.
    Margin {
        /// The storey fails under 1 / margin of its original area.
        #[serde(default = "margin")]
        margin: f32,
    },
    /// Bonds fail when the real loads through them pass their materials' strengths.
    Stress,
}

fn threshold() -> f32 {
    Rule::DEFAULT_THRESHOLD
}

fn margin() -> f32 {
    Rule::DEFAULT_MARGIN
}

impl Rule {
    /// The threshold of a [`Rule::Counter`] that does not give one.
    pub const DEFAULT_THRESHOLD: f32 = 0.5;
    /// The margin of a [`Rule::Margin`] that does not give one.
    pub const DEFAULT_MARGIN: f32 = 1.32;
    /// The rule that a new building gets.
    pub const USUAL: Self = Self::Margin { margin: Self::DEFAULT_MARGIN };

    pub(crate) fn validate_all(rules: &[Self], field: &Field) -> Result<(), Invalid> {
        for (index, rule) in rules.iter().enumerate() {
            let field = field.item(index);
            if rules[..index].iter().any(|earlier| std::mem::discriminant(earlier) == std::mem::discriminant(rule)) {
                return Err(field.invalid("this rule is listed twice"));
            }
            match *rule {
                Self::Upward | Self::Stress => {}
                Self::Counter { threshold } => field.get("threshold").within(threshold, 0.0, 1.0)?,
                Self::Margin { margin } => field.get("margin").within(margin, 1.0, 1000.0)?,
            }
        }
        Ok(())
    }
}
