//! How much is left of a storey.

use crate::data::id::StoreyId;

/// One measure of what is left of a storey.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// What is left.
    pub now: f32,
    /// What there was at the start.
    pub original: f32,
    /// The share under which the storey fails, if the building has the rule.
    pub fails_under: Option<f32>,
}

impl Tally {
    /// What is left, from 0 to 1.
    pub fn share(&self) -> f32 {
        if self.original > 0.0 { self.now / self.original } else { 1.0 }
    }

    pub(crate) fn fails(&self) -> bool {
        // Exactly at the threshold stands, whatever the rounding.
        self.fails_under.is_some_and(|least| self.share() < least - 1e-5)
    }
}

/// How well a storey is carried.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoreySupport {
    /// Which storey.
    pub storey: StoreyId,
    /// What [`Counter`](crate::design::Rule::Counter) reads: its standing carriers, each worth its material's `support`.
    pub count: Tally,
    /// What [`Margin`](crate::design::Rule::Margin) reads: the area that is solid from floor to ceiling, times `support`.
    pub area: Tally,
    /// A rule has let it go.
    pub failed: bool,
    /// It has failed, and groans: its carriers are yet to let go.
    pub is_groaning: bool,
}
