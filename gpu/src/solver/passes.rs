//! The buffers and pipelines on the device, and the order of a step's dispatches.

use super::layout::{
    self, BODY_BYTES, BOX, COLOURS, COUNTERS, Command, GROUP, ITERATIONS, MOST_OBSTACLES, Outcome, PAIR_BYTES, PAIRS,
    POSE_BYTES, Step, Word,
};
use wgpu::BufferUsages;

/// The words of hulls that there is room for with each body, and with each obstacle. A hull of 16 vertices takes 45.
const WORDS_PER_BODY: usize = 56;
const WORDS_PER_OBSTACLE: usize = 16;

/// The stretches of a step that are timed on their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Commands, waking, and the search for what is near.
    Pairs,
    /// The separating-axis test, and clipping.
    Contacts,
    /// Sorting each body's contacts, and colouring the bodies.
    Colours,
    /// The iterations, velocities and sleep.
    Solve,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: [Self; 4] = [Self::Pairs, Self::Contacts, Self::Colours, Self::Solve];
}

pub(super) struct Passes {
    pub step: wgpu::Buffer,
    pub marks: wgpu::Buffer,
    pub results: wgpu::Buffer,
    pub tables: wgpu::Buffer,
    pub obstacles: wgpu::Buffer,
    pub commands: wgpu::Buffer,
    /// Two timestamps for each stage, if the device has them.
    pub timestamps: Option<wgpu::QuerySet>,
    /// The bytes between the uniforms of two rounds.
    round_stride: u32,
    group: wgpu::BindGroup,
    apply_commands: wgpu::ComputePipeline,
    bin_bodies: wgpu::ComputePipeline,
    find_pairs: wgpu::ComputePipeline,
    find_contacts: wgpu::ComputePipeline,
    order_links: wgpu::ComputePipeline,
    colour_bodies: wgpu::ComputePipeline,
    solve_bodies: wgpu::ComputePipeline,
    solve_contacts: wgpu::ComputePipeline,
    finish_bodies: wgpu::ComputePipeline,
}

pub(super) fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

pub(super) fn hull_words(capacity: u32) -> usize {
    capacity as usize * WORDS_PER_BODY + MOST_OBSTACLES as usize * WORDS_PER_OBSTACLE
}

pub(super) fn grid_cells(slots: u32) -> u32 {
    (2 * slots).next_power_of_two().max(64)
}

fn mark_bytes(slots: u32) -> u64 {
    4 * u64::from(COUNTERS + slots + 2 * grid_cells(slots))
}

impl Passes {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, capacity: u32) -> Self {
        let (slots, round_stride) = (u64::from(capacity), device.limits().min_uniform_buffer_offset_alignment);
        let uniform = |label, size| buffer(device, label, size, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        let storage = |label, size| buffer(device, label, size, usage);
        let step = uniform("debris step", size_of::<Step>() as u64);
        let rounds = uniform("debris rounds", u64::from(2 * COLOURS * round_stride));
        for round in 0..2 * COLOURS {
            let colour_and_parity = [round % COLOURS, round / COLOURS];
            queue.write_buffer(&rounds, u64::from(round * round_stride), bytemuck::bytes_of(&colour_and_parity));
        }
        let bodies = storage("debris bodies", slots * BODY_BYTES);
        let pairs = storage("debris pairs", slots * u64::from(PAIRS) * PAIR_BYTES);
        let marks = storage("debris marks", mark_bytes(capacity));
        let lists = storage("debris lists", slots * u64::from(1 + COLOURS + PAIRS) * 4);
        let results = storage("debris results", slots * (POSE_BYTES + size_of::<Outcome>() as u64));
        let tables = storage("debris tables", ((BOX as usize + hull_words(capacity)) * size_of::<Word>()) as u64);
        let obstacles = storage("debris obstacles", u64::from(MOST_OBSTACLES) * size_of::<layout::Obstacle>() as u64);
        let commands = storage("debris commands", slots * size_of::<Command>() as u64);

        let buffers = [&step, &rounds, &bodies, &pairs, &marks, &lists, &results, &tables, &obstacles, &commands];
        let slot = |binding: u32| {
            let ty = match binding {
                0 | 1 => wgpu::BufferBindingType::Uniform,
                _ => wgpu::BufferBindingType::Storage { read_only: binding >= 7 },
            };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: binding == 1, min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
        };
        let entries: Vec<_> = (0..buffers.len() as u32).map(slot).collect();
        let group_layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let entry = |(binding, buffer)| {
            let size = wgpu::BufferSize::new(if binding == 1 { 16 } else { 0 });
            wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
            }
        };
        let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &group_layout,
            entries: &entries,
        });

        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group_layout)],
            ..Default::default()
        });
        let source = wgpu::ShaderSource::Wgsl(super::shader::source().into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("debris"), source });
        let pipeline = |name| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        let count = 2 * Stage::ALL.len() as u32;
        let timestamps = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count })
        });
        Self {
            apply_commands: pipeline("apply_commands"),
            bin_bodies: pipeline("bin_bodies"),
            find_pairs: pipeline("find_pairs"),
            find_contacts: pipeline("find_contacts"),
            order_links: pipeline("order_links"),
            colour_bodies: pipeline("colour_bodies"),
            solve_bodies: pipeline("solve_bodies"),
            solve_contacts: pipeline("solve_contacts"),
            finish_bodies: pipeline("finish_bodies"),
            step,
            marks,
            results,
            tables,
            obstacles,
            commands,
            timestamps,
            round_stride,
            group,
        }
    }

    /// Records a step. Every dispatch is direct, and those over lists stride through whatever the device has found.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, step: &Step) {
        encoder.clear_buffer(&self.marks, 0, Some(mark_bytes(step.slots)));
        for (stage, index) in Stage::ALL.into_iter().zip(0..) {
            let timestamp_writes = self.timestamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            });
            let pass = &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            pass.set_bind_group(0, &self.group, &[0]);
            match stage {
                Stage::Pairs => {
                    dispatch(pass, &self.apply_commands, step.commands);
                    dispatch(pass, &self.bin_bodies, step.slots);
                    dispatch(pass, &self.find_pairs, step.slots);
                }
                Stage::Contacts => dispatch(pass, &self.find_contacts, 2 * step.slots),
                Stage::Colours => {
                    dispatch(pass, &self.order_links, step.slots);
                    dispatch(pass, &self.colour_bodies, step.slots);
                }
                Stage::Solve => {
                    (0..ITERATIONS).for_each(|iteration| self.iterate(pass, iteration % 2, step.slots));
                    dispatch(pass, &self.finish_bodies, step.slots);
                }
            }
        }
    }

    fn iterate(&self, pass: &mut wgpu::ComputePass<'_>, parity: u32, slots: u32) {
        pass.set_pipeline(&self.solve_bodies);
        for colour in 0..COLOURS {
            pass.set_bind_group(0, &self.group, &[(parity * COLOURS + colour) * self.round_stride]);
            // Colours are about equally common.
            pass.dispatch_workgroups((slots / (COLOURS - 1) + 1).div_ceil(GROUP), 1, 1);
        }
        dispatch(pass, &self.solve_contacts, 2 * slots);
    }
}

fn dispatch(pass: &mut wgpu::ComputePass<'_>, pipeline: &wgpu::ComputePipeline, threads: u32) {
    if threads > 0 {
        pass.set_pipeline(pipeline);
        pass.dispatch_workgroups(threads.div_ceil(GROUP), 1, 1);
    }
}
