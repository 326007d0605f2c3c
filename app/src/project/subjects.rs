//! Expectations and actions name buildings, placements and parts. This lets an edit treat them alike.

use topple_sim::Name;
use topple_sim::design::{Action, Expectation, Subject};

pub struct SubjectNames<'a> {
    pub building: &'a mut Option<Name>,
    pub placement: &'a mut Option<usize>,
    pub part: Option<&'a mut Name>,
}

pub trait HasSubject: Clone {
    fn subject_names(&self) -> Subject<'_>;
    /// Returns `None` for a kind that cannot name a subject.
    fn subject_names_mut(&mut self) -> Option<SubjectNames<'_>>;
}

impl HasSubject for Expectation {
    fn subject_names(&self) -> Subject<'_> {
        self.subject()
    }

    fn subject_names_mut(&mut self) -> Option<SubjectNames<'_>> {
        match self {
            Self::Standing { building, placement, part, .. } => {
                Some(SubjectNames { building, placement, part: part.as_mut() })
            }
            Self::Collapses { building, placement, .. } => Some(SubjectNames { building, placement, part: None }),
            _ => None,
        }
    }
}

impl HasSubject for Action {
    fn subject_names(&self) -> Subject<'_> {
        self.subject()
    }

    fn subject_names_mut(&mut self) -> Option<SubjectNames<'_>> {
        match self {
            Self::Protect { building, placement, part, .. } | Self::Release { building, placement, part, .. } => {
                Some(SubjectNames { building, placement, part: Some(part) })
            }
            _ => None,
        }
    }
}
