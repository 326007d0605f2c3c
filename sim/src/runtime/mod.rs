//! The order of a step, and the bodies and colliders that it keeps. It gathers contacts and carries out commands.

pub(crate) mod cost;
pub(crate) mod debris;
pub(crate) mod harm;
pub(crate) mod hash;
pub(crate) mod lod;
pub(crate) mod monitor;
pub(crate) mod physics;
pub(crate) mod site;
