//! A building's state, and what damage, support and stress do to it. Nothing here knows of rapier or of pools.

pub(crate) mod building;
pub(crate) mod stress;
pub(crate) mod structure;
pub(crate) mod support;
