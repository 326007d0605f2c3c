//! The order of a step, and the bodies and colliders that it keeps. It gathers contacts and carries out commands.
//!
//! Start at [`simulation`].

pub mod collapse;
pub mod colliders;
pub mod cosmetic;
pub mod cost;
pub mod debris;
pub mod footing;
pub mod fracture;
pub mod hash;
pub mod heaps;
pub mod hinges;
pub mod hits;
pub mod loads;
pub mod lod;
pub mod monitor;
pub mod onset;
pub mod physics;
pub mod playback;
pub mod probe;
pub mod report;
pub mod settings;
pub mod settling;
pub mod simulation;
pub mod standing;
pub mod world;
