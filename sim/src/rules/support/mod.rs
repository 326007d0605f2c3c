//! What holds a building up. Each rule has a file, and all read the same graph of chunks and bonds.

pub mod bundles;
pub mod islands;
pub mod network;
pub mod overload;
pub mod release;
pub mod spans;
pub mod storeys;
pub mod tipping;
pub mod upward;
