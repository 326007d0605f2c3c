//! Expectations and actions name buildings, placements and parts. This lets an edit treat them alike.

use topple_sim::Name;
use topple_sim::design::{Action, Expectation, Subject};

pub struct Names<'a> {
    pub building: &'a mut Option<Name>,
    pub placement: &'a mut Option<usize>,
    pub part: Option<&'a mut Name>,
}

pub trait About: Clone {
    fn about(&self) -> Subject<'_>;
    /// Nothing if it can name none.
    fn names(&mut self) -> Option<Names<'_>>;
}

impl About for Expectation {
    fn about(&self) -> Subject<'_> {
        self.subject()
    }

    fn names(&mut self) -> Option<Names<'_>> {
        match self {
            Self::Standing { building, placement, part, .. } => {
                Some(Names { building, placement, part: part.as_mut() })
            }
            Self::Collapses { building, placement, .. } => Some(Names { building, placement, part: None }),
            _ => None,
        }
    }
}

impl About for Action {
    fn about(&self) -> Subject<'_> {
        self.subject()
    }

    fn names(&mut self) -> Option<Names<'_>> {
        match self {
            Self::Protect { building, placement, part, .. } | Self::Release { building, placement, part, .. } => {
                Some(Names { building, placement, part: Some(part) })
            }
            _ => None,
        }
    }
}
