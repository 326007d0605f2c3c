//! Measures what replicating a run costs, with no client's world.

use super::packet::Packet;
use super::server::{ClientId, Server};
use super::settings::ServerSettings;
use crate::api::destruction::Destruction;
use crate::data::time::Time;
use std::collections::VecDeque;

/// The rate of the bytes that one client is sent.
#[derive(Clone, Debug, Default)]
pub struct Bandwidth {
    /// The sends of the last second.
    recent: VecDeque<(Time, usize)>,
    total_bytes: u64,
    peak_bytes: usize,
    span: Option<[Time; 2]>,
}

impl Bandwidth {
    pub(super) fn add(&mut self, now: Time, bytes: usize) {
        // The margin keeps a send of exactly a second ago out, however the steps round.
        self.recent.retain(|&(time, _)| now.since(time) < 1.0 - 1e-4);
        self.recent.extend((bytes > 0).then_some((now, bytes)));
        self.total_bytes += bytes as u64;
        self.peak_bytes = self.peak_bytes.max(self.recent_bytes());
        self.span = Some([self.span.map_or(now, |[first, _]| first), now]);
    }

    fn recent_bytes(&self) -> usize {
        self.recent.iter().map(|&(_, bytes)| bytes).sum()
    }

    /// Returns the rate over the last second.
    pub fn kbit_per_sec(&self) -> f32 {
        self.recent_bytes() as f32 / 125.0
    }

    /// Returns the highest rate over any one second.
    pub fn peak_kbit_per_sec(&self) -> f32 {
        self.peak_bytes as f32 / 125.0
    }

    /// Returns the rate over all the time so far, or over a second if that is longer.
    pub fn mean_kbit_per_sec(&self) -> f32 {
        self.total_bytes as f32 / 125.0 / self.span.map_or(1.0, |[first, last]| last.since(first).max(1.0))
    }

    /// Returns all the bytes so far.
    pub fn total_bytes(&self) -> u64 {
        self.total_bytes
    }
}

/// A server with the default settings, and one client that hears everything at once and sees it all from near.
///
/// What that client is told in the first step, as it joins, does not count.
#[derive(Clone)]
pub struct Meter {
    server: Server,
    client: ClientId,
    packets: u32,
    bandwidth: Bandwidth,
}

impl Default for Meter {
    fn default() -> Self {
        let all_at_once = ServerSettings { kbit_per_sec: 1e5, ..ServerSettings::default() };
        let mut server = Server::with_valid(all_at_once);
        Self { client: server.add_client(), server, packets: 0, bandwidth: Bandwidth::default() }
    }
}

impl Meter {
    /// Reads the step that has just ended. Call it after every step.
    pub fn update(&mut self, destruction: &Destruction) {
        self.server.update(destruction);
        let sizes = || self.server.packets(self.client).map(<[u8]>::len);
        let count = sizes().count() as u32;
        if self.packets == 0 {
            self.server.settings = ServerSettings::default();
        } else {
            self.bandwidth.add(destruction.world().now, sizes().sum());
        }
        if count > 0 {
            self.packets += count;
            let answer = Packet::Ack { newest: self.packets, arrived: [u8::MAX; 8] }.to_bytes();
            self.server.receive(self.client, &answer).expect("the answer names what was sent");
        }
    }

    /// Returns what the client has been sent.
    pub fn bandwidth(&self) -> &Bandwidth {
        &self.bandwidth
    }
}
