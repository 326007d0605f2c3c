//! Makes a building do what was recorded. Set pieces, saves and captures all come through here.

pub mod apply;
pub mod changes;
pub mod following;
pub mod obstacles;
pub mod player;
pub mod recorded;
pub mod underway;
