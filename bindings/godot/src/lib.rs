//! The native half of the Godot add-on. Games use the nodes and resources in `addons/topple`, which call these classes.

mod assets;
mod colliders;
mod convert;
mod drawing;
mod events;
mod meshes;
mod physics_server;
mod shapes;
mod world;

use godot::prelude::*;

struct Topple;

// SAFETY: The extension keeps gdext's defaults, and has no unsafe code of its own.
#[gdextension]
unsafe impl ExtensionLibrary for Topple {}
