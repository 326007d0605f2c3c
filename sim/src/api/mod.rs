//! What a game holds and calls.

pub mod capture;
pub(crate) mod destruction;
pub mod draw;
pub mod effects;
pub(crate) mod example;
#[cfg(feature = "watch")]
pub(crate) mod live;
pub(crate) mod ruin;
pub(crate) mod runner;
#[cfg(feature = "watch")]
pub(crate) mod watch;

pub(crate) use example::example;
