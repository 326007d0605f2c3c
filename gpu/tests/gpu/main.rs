//! Tests of the solver and of cosmetic debris, on whatever adapter there is.

mod adapter;
mod closed_forms;
mod debris;
mod piles;
mod reference;
mod rig;
