//! What a server tells a client reliably, and in order.

use super::bits::{Numbered, Runs, wire};
use super::course::{Millis, Place};
use super::events::Told;

/// Steps in a metre or a m/s of a [`Scatter`], and steps in a metre of the point that a pane cracks about.
pub const SCATTER_STEPS: f32 = 2.0;
pub const CRACK_STEPS: f32 = 8.0;
/// A chunk's health travels in this many steps.
pub const HEALTH_STEPS: f32 = 15.0;

wire! {
    /// Buildings are numbered by the server, in the order in which it finds them.
    pub enum Message {
        0 => Changed { building: u32, time: Millis = 16, changes: Box<Changes> },
        /// The whole state of a building, as the changes from the intact one. None of it has just happened.
        1 => State { building: u32, time: Millis = 16, changes: Box<Changes> },
        /// The projectiles that have gone, then those that have been fired, and those that have come to rest.
        2 => Balls { time: Millis = 16, fired: Numbered<Ball>, rests: Numbered<Rest> = 2, gone: Runs },
        /// The tuning, in RON, of the spawns and retunings that follow.
        3 => Tuning { text: String },
        4 => Spawn { building: u32, spawn: Box<Spawned> },
        5 => Retune { building: u32 },
        6 => Despawn { building: u32 },
        /// Every building that the server had when the client joined has been spawned.
        7 => Introduced,
    }
}

impl Message {
    /// Returns when it happened, if a client should wait for that moment.
    pub fn time(&self) -> Option<Millis> {
        if let Self::Changed { time, .. } | Self::Balls { time, .. } = *self { Some(time) } else { None }
    }
}

wire! {
    pub struct Spawned {
        pub name: String,
        /// That of the archetype before it is scaled.
        pub checksum: u64 = 31,
        pub position: [f32; 3],
        pub rotation: [f32; 4],
        pub scale: f32,
        pub user_data: u64,
    }
}

wire! {
    pub struct Ball {
        pub middle: [i32; 3] = 10,
        pub radius: f32,
    }
}

wire! {
    /// What has become of a building's pieces, to be done in this order. Pieces have the server's ids on every client.
    #[derive(Default)]
    pub struct Changes {
        pub growth: Vec<Growth>,
        /// The new bodies, by their numbers. A body that only loses pieces keeps its number.
        pub births: Numbered<Birth>,
        /// The pieces that are each client's own from now on.
        pub let_go: Vec<LetGo>,
        pub dust: Runs = 3,
        pub split: Runs = 3,
        /// The health of chunks, by their ids.
        pub cracks: Numbered<Crack> = 4,
        pub yielded: Runs = 6,
        pub parted: Runs = 6,
        pub rests: Numbered<Rest> = 6,
        /// The bodies that rest no longer.
        pub woken: Numbered<()> = 6,
        pub events: Vec<Told>,
    }
}

wire! {
    /// The building's next pieces. Fragments and shards replace their chunk, and start as each client's own.
    pub enum Growth {
        /// This many of the chunk's baked fragments, after the first `skipped`.
        0 => Fragments { chunk: u32 = 11, skipped: u32, count: u32 = 2, scatter: Scatter },
        /// Each client cuts its own shards, about a point that is measured from the pane's centre.
        1 => Shards { chunk: u32 = 11, count: u32 = 4, at: [i32; 3] = 2, scatter: Scatter },
        /// All the voxels of a clump, which carries them.
        2 => Carved { chunk: u32 = 11 },
    }
}

wire! {
    /// The mean velocity of some small pieces, and how far theirs stray from it. In a whole state it is their place
    /// instead, from the building's origin.
    #[derive(Copy, Default)]
    pub struct Scatter {
        pub mean: [i32; 3] = 3,
        pub spread: u32 = 1,
    }
}

wire! {
    pub struct LetGo {
        pub pieces: Runs = 3,
        pub scatter: Scatter,
    }
}

wire! {
    pub struct Birth {
        pub pieces: Runs = 2,
        /// Its middle, from that of its first piece.
        pub middle: [i32; 3],
        pub size_class: u32 = 1,
    }
}

wire! {
    pub struct Crack {
        pub health: u32 = 4,
    }
}

wire! {
    #[derive(Copy)]
    pub struct Rest {
        pub place: Place,
        pub collision: Collision,
    }
}

wire! {
    /// What a body that rests is to the physics world.
    #[derive(Copy)]
    pub enum Collision {
        0 => Solid,
        1 => Proxy,
        2 => Nothing,
    }
}
