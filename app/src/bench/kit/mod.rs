//! The part of the benchmarks that needs only `topple-sim`. The peer benchmark shares it.

pub mod collapse;
pub mod frame;
pub mod sample;
pub mod yardstick;
