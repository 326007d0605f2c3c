//! Brings a step's results back to the processor, without waiting for the device unless asked to.

use super::layout::{ASLEEP, AWAKE, COUNTERS, Outcome, POSE_BYTES};
use super::passes::{Passes, Stage, buffer};
use super::{BodyState, Slot};
use crate::GpuError;
use glam::Quat;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use wgpu::BufferUsages;

/// No more reads than this are under way. A device that is further behind is simply read less often.
const MOST_PENDING: usize = 3;
const TIMESTAMP_BYTES: u64 = 16 * Stage::ALL.len() as u64;
const COUNTER_BYTES: u64 = 4 * COUNTERS as u64;
const HEADER_BYTES: u64 = TIMESTAMP_BYTES + COUNTER_BYTES;

/// What the bodies were like after one step.
#[derive(Clone, Default)]
pub struct Results {
    /// The number of steps that had been taken.
    pub step: u64,
    /// The bodies that were awake in that step.
    pub awake: u32,
    /// The pairs that it tested.
    pub pairs: u32,
    /// The bodies that had more contacts than there was room for.
    pub overflows: u32,
    /// What each [`Stage`] took on the device, if that has timestamps.
    pub stage_times: Option<[Duration; Stage::ALL.len()]>,
    outcomes: Vec<Outcome>,
}

impl Results {
    /// Returns the body that was in a slot, if there was one.
    pub fn body(&self, slot: Slot) -> Option<BodyState> {
        let own = self.outcomes.get(slot.0 as usize).filter(|own| own.life >= AWAKE as f32)?;
        let (position, rotation, linear, angular) =
            (own.position, Quat::from_array(own.rotation), own.linear, own.angular);
        Some(BodyState {
            position,
            rotation,
            linear,
            angular,
            is_asleep: own.life == ASLEEP as f32,
            is_borne: own.is_borne != 0.0,
        })
    }

    /// Returns what the whole step took on the device, if that has timestamps.
    pub fn time(&self) -> Option<Duration> {
        self.stage_times.map(|times| times.iter().sum())
    }
}

struct Pending {
    buffer: wgpu::Buffer,
    bytes: u64,
    step: u64,
    /// It is set, to whether the buffer could be mapped, once the device has got that far.
    is_mapped: Arc<OnceLock<bool>>,
}

pub(super) struct Reader {
    free: Vec<wgpu::Buffer>,
    pending: VecDeque<Pending>,
    resolved: wgpu::Buffer,
    /// The nanoseconds in a tick of the device's timestamps, if it has any.
    tick_nanos: Option<f32>,
    capacity: u32,
    pub latest: Results,
}

impl Reader {
    pub fn new(device: &wgpu::Device, tick_nanos: Option<f32>, capacity: u32) -> Self {
        let bytes = HEADER_BYTES + u64::from(capacity) * size_of::<Outcome>() as u64;
        let staging = |_| buffer(device, "debris readback", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let resolved =
            buffer(device, "debris timestamps", TIMESTAMP_BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let free = (0..MOST_PENDING).map(staging).collect();
        Self { free, pending: VecDeque::new(), resolved, tick_nanos, capacity, latest: Results::default() }
    }

    /// Returns the last step that has been asked for.
    pub fn last_asked(&self) -> u64 {
        self.pending.back().map_or(self.latest.step, |pending| pending.step)
    }

    /// Records the copy of a step's results, unless too many are under way.
    pub fn ask(&mut self, encoder: &mut wgpu::CommandEncoder, passes: &Passes, step: u64, slots: u32) {
        let Some(buffer) = self.free.pop() else { return };
        if let Some(timestamps) = &passes.timestamps {
            encoder.resolve_query_set(timestamps, 0..2 * Stage::ALL.len() as u32, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &buffer, 0, TIMESTAMP_BYTES);
        }
        encoder.copy_buffer_to_buffer(&passes.marks, 0, &buffer, TIMESTAMP_BYTES, COUNTER_BYTES);
        let outcome_bytes = u64::from(slots) * size_of::<Outcome>() as u64;
        encoder.copy_buffer_to_buffer(
            &passes.results,
            u64::from(self.capacity) * POSE_BYTES,
            &buffer,
            HEADER_BYTES,
            outcome_bytes,
        );
        let pending = Pending { buffer, bytes: HEADER_BYTES + outcome_bytes, step, is_mapped: Arc::default() };
        self.pending.push_back(pending);
    }

    /// Has the buffer of the last copy mapped, once that has been submitted.
    pub fn map(&self, step: u64) {
        if let Some(pending) = self.pending.back().filter(|pending| pending.step == step) {
            let is_mapped = pending.is_mapped.clone();
            pending
                .buffer
                .map_async(wgpu::MapMode::Read, ..pending.bytes, move |result| _ = is_mapped.set(result.is_ok()));
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Takes in the copies that have arrived, and returns whether there were any.
    pub fn receive(&mut self) -> Result<bool, GpuError> {
        let mut has_new = false;
        while let Some(Pending { buffer, bytes, step, is_mapped }) =
            self.pending.pop_front_if(|own| own.is_mapped.get().is_some())
        {
            let view = buffer
                .get_mapped_range(..bytes)
                .ok()
                .filter(|_| is_mapped.get() == Some(&true))
                .ok_or(GpuError::Lost)?;
            let (timestamps, rest) = view.split_at(TIMESTAMP_BYTES as usize);
            let (counters, outcomes) = rest.split_at(COUNTER_BYTES as usize);
            let [awake, pairs, overflows, ..]: [u32; COUNTERS as usize] = bytemuck::pod_read_unaligned(counters);
            let ticks: [[u64; 2]; Stage::ALL.len()] = bytemuck::pod_read_unaligned(timestamps);
            let time = |nanos: f32, [start, end]: [u64; 2]| {
                Duration::from_nanos((end.saturating_sub(start) as f32 * nanos) as u64)
            };
            let stage_times = self.tick_nanos.map(|nanos| ticks.map(|span| time(nanos, span)));
            self.latest = Results {
                step,
                awake,
                pairs,
                overflows,
                stage_times,
                outcomes: std::mem::take(&mut self.latest.outcomes),
            };
            self.latest.outcomes.clear();
            self.latest.outcomes.extend_from_slice(bytemuck::cast_slice(outcomes));
            drop(view);
            buffer.unmap();
            self.free.push(buffer);
            has_new = true;
        }
        Ok(has_new)
    }
}
