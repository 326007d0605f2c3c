//! What a server spends on each client.

use super::packet::MOST_PACKET_BYTES;
use crate::data::design::{Field, Invalid};
use crate::data::limits::DEFAULT_KBIT_PER_SEC;

/// A packet needs this many bytes to have room for more than its header.
const LEAST_PACKET_BYTES: u32 = 96;

/// The budgets of a [`Server`](super::Server). They count Topple's bytes, and not those of the transport's headers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerSettings {
    /// The most that one client is sent, in kbit/s. The default is 175.
    pub kbit_per_sec: f32,
    /// The same while a client is told of ruins that it has missed. The default is 1,000.
    pub join_kbit_per_sec: f32,
    /// The size of the largest packet, in bytes. The default is 1,100.
    pub packet_bytes: u32,
    /// How often each client is sent news. The default is 20.
    pub sends_per_sec: f32,
    /// A piece that is less than this many metres across is each client's own, as every shard of glass is. It has no
    /// collider there, and its pose is never sent. The default is 0.3.
    pub least_size: f32,
    /// A client hears of a building's damage only within this many metres of its viewer. The default is 500.
    pub view_distance: f32,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            kbit_per_sec: DEFAULT_KBIT_PER_SEC,
            join_kbit_per_sec: 1000.0,
            packet_bytes: 1100,
            sends_per_sec: 20.0,
            least_size: 0.3,
            view_distance: 500.0,
        }
    }
}

impl ServerSettings {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        let root = Field::root();
        root.get("sends_per_sec").within(self.sends_per_sec, 1.0, 120.0)?;
        let least = (LEAST_PACKET_BYTES * 8) as f32 * self.sends_per_sec / 1000.0;
        root.get("kbit_per_sec").within(self.kbit_per_sec, least, 100_000.0)?;
        root.get("join_kbit_per_sec").within(self.join_kbit_per_sec, 0.0, 100_000.0)?;
        root.get("packet_bytes").within(self.packet_bytes, LEAST_PACKET_BYTES, MOST_PACKET_BYTES as u32)?;
        root.get("least_size").within(self.least_size, 0.0, 100.0)?;
        root.get("view_distance").positive(self.view_distance, f32::INFINITY)
    }

    /// Returns the bytes that one send may have.
    pub(super) fn bytes_per_send(&self, is_joining: bool) -> usize {
        let rate = if is_joining { self.join_kbit_per_sec.max(self.kbit_per_sec) } else { self.kbit_per_sec };
        (rate * 125.0 / self.sends_per_sec) as usize
    }
}
