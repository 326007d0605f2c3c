//! The largest inputs that are accepted. Each is checked before its memory is taken.

/// No coordinate or length is larger.
pub const MAX_COORDINATE_METRES: f32 = 100_000.0;
/// No part or chunk size is smaller.
pub const MIN_SIZE_METRES: f32 = 0.001;
/// Chunks in one building.
pub const MAX_CHUNKS: usize = 250_000;
/// A material's own layout is made coarser until a part has no more chunks than this.
#[doc(hidden)]
pub const CHUNK_BUDGET_PER_PART: usize = 2_000;
/// The same, for all of a building's parts that use their material's layout.
pub(crate) const CHUNK_BUDGET_PER_BUILDING: usize = 50_000;
/// The chunks of one part break into fewer fragments rather than pass this total.
pub(crate) const FRAGMENT_BUDGET_PER_PART: usize = 4_000;

/// The same, for a whole building. Each chunk may still have two.
pub(crate) const FRAGMENT_BUDGET_PER_BUILDING: usize = 250_000;
/// Triangles in one building, with every instance and copy counted.
pub const MAX_MODEL_TRIANGLES: usize = 5_000_000;
/// Materials in one model.
pub const MAX_MODEL_MATERIALS: usize = 4_096;
/// Voxels in one building, with every copy counted.
pub const MAX_VOXELS: usize = 8_000_000;
/// A part with more voxels than this breaks into small boxes of them.
pub(crate) const VOXEL_BUDGET_PER_PART: usize = 100_000;
/// Cells in one grid, full or empty.
pub const MAX_GRID_CELLS: usize = 1 << 26;
/// No cell of a grid is farther from its origin, in cells.
pub const MAX_GRID_COORDINATE: i32 = 1_000_000;
/// Kinds of voxel in one grid.
pub const MAX_SWATCHES: usize = 255;
/// Openings in one part.
pub const MAX_OPENINGS: usize = 1_000;
/// Buildings placed in one project.
pub const MAX_PLACEMENTS: usize = 100_000;
/// Any budget of bodies.
pub const MAX_BODIES: u32 = 100_000;
/// The length of a scenario or a run.
pub const MAX_SECONDS: f32 = 86_400.0;
/// The seeds that a scenario is tested with.
pub const MAX_SEEDS: u32 = 10_000;
/// The window of the energy sum.
pub const MAX_ENERGY_SECONDS: f32 = 60.0;
/// Any speed.
pub const MAX_SPEED: f32 = 1_000.0;
/// The size of an archetype or capture file.
pub const MAX_BINARY_BYTES: u64 = 1 << 30;
/// Copies of parts in one building, with each door, window, hole and step counted as one more.
pub const MAX_COPIES: u64 = 100_000;
/// Actors in one scenario.
pub const MAX_ACTORS: usize = 1_000;
/// Pieces of scenery in one project.
pub const MAX_SCENERY: usize = 4_000;
/// Pixels along one side of a heightmap.
pub const MAX_HEIGHTMAP_SIDE: u32 = 2_049;
/// The most pieces that the graphics card simulates at once. Their contacts then fill the largest buffer that every card has.
pub const MAX_GPU_PIECES: u32 = 65_536;
/// What a server sends one client at most, in kbit/s, unless the game sets another rate.
pub const DEFAULT_KBIT_PER_SEC: f32 = 175.0;
