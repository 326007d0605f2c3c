//! The loads in a structure of rigid chunks, and the joints that they break.
//!
//! Each joint is six springs at the centre of the face that two chunks share. [`linear`] solves such a network. Cracked
//! masonry makes it nonlinear, but leaves its energy convex, so [`equilibrium`] can wrap that solve in Newton's method.
//! [`failures`] then picks what fails.
//!
//! Work is counted in units of about one joint evaluation.

mod crack;
mod equations;
mod equilibrium;
mod joint_stress;
mod linear;
mod loads;
mod model;

mod failures;
mod simd;
mod solver;
mod span;
mod spatial;
mod spring;
mod structure;
#[cfg(test)]
mod tests;

pub(crate) use model::{Failure, Joint, JointId, Mode, Node, NodeId, Outcome, PointLoad, Progress, Span, Strength};
pub use model::{Load, Utilisation};
pub(crate) use solver::Solver;
