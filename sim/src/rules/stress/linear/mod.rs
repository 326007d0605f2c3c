//! Solves a network of linear springs between rigid bodies: conjugate gradients, preconditioned by
//! aggregation multigrid with a sparse Cholesky factor at the bottom.

mod cholesky;
mod coarsen;
mod conjugate;
mod graph;
mod level;
mod multigrid;
mod packed;

pub use conjugate::ConjugateGradients;
pub use graph::{Adjacency, GROUND, Graph, Link};
pub use multigrid::Multigrid;
