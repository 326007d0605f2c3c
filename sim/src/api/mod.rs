//! What a game holds and calls.

pub(crate) mod destruction;
pub mod draw;
pub mod effects;
pub(crate) mod example;
pub mod host;
#[cfg(feature = "watch")]
pub(crate) mod live;
pub mod net;
pub(crate) mod recording;
pub(crate) mod runner;
pub(crate) mod view;
#[cfg(feature = "watch")]
pub(crate) mod watch;

pub(crate) use example::example;
