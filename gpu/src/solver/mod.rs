//! A solver of convex rigid bodies among obstacles that they cannot move. It knows nothing of buildings.
//!
//! The same calls give the same results on one device.

mod convex;
mod hulls;
mod layout;
mod obstacles;
mod passes;
mod reader;
mod shader;

pub use convex::Convex;
pub(crate) use convex::MOST_VERTICES;
pub use obstacles::{ObstacleDef, ObstacleId, ObstacleKind, ObstacleMotion};
pub use passes::Stage;
pub use reader::Results;

use crate::GpuError;
use bytemuck::Zeroable;
use glam::{Quat, Vec3};
use hulls::Hulls;
use layout::{
    ADD, ASLEEP, AWAKE, BOX, Command, FINEST_CELL, Form, LEVELS, PAIR_BYTES, PAIRS, PUSH, REMOVE, STORAGE_BUFFERS,
    State,
};
use obstacles::Obstacles;
use passes::Passes;
use reader::Reader;
use std::collections::BTreeSet;

/// A body's place in the solver, and the index of its pose in [`Solver::poses`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

/// Where a body is, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyState {
    /// Its centre of mass.
    pub position: Vec3,
    /// How it is turned from the space that it is drawn from.
    pub rotation: Quat,
    /// In m/s.
    pub linear: Vec3,
    /// In rad/s.
    pub angular: Vec3,
    /// It lies still, and is as fixed to the others until something wakes it.
    pub is_asleep: bool,
    /// Something bears on it.
    pub is_borne: bool,
}

/// A rigid body.
#[derive(Clone, Debug)]
pub struct BodyDef {
    /// Its shape, about its centre of mass and along its principal axes.
    pub shape: Convex,
    /// In kg.
    pub mass: f32,
    /// Its principal moments of inertia for each kilogram, in m².
    pub inertia: Vec3,
    /// Its coefficient of friction, which is averaged with the other's.
    pub friction: f32,
    /// Its centre of mass in the space that it is drawn from.
    pub origin: Vec3,
    /// The turn of its principal axes in that space.
    pub axes: Quat,
    /// How it starts.
    pub state: BodyState,
}

impl BodyDef {
    /// Makes a solid box, with half this size, that is drawn about its centre.
    pub fn cuboid(half: Vec3, mass: f32, position: Vec3) -> Self {
        let inertia = (half.length_squared() - half * half) / 3.0;
        let state = BodyState { position, ..BodyState::default() };
        Self {
            shape: Convex::cuboid(half),
            mass,
            inertia,
            friction: 0.6,
            origin: Vec3::ZERO,
            axes: Quat::IDENTITY,
            state,
        }
    }
}

/// What holds for a whole step.
#[derive(Clone, Copy, Debug)]
pub struct StepDef {
    /// In m/s².
    pub gravity: Vec3,
    /// The length of the step, which must be positive.
    pub secs: f32,
    /// No push or contact makes a body faster than this, in m/s. Falling is not limited.
    pub top_speed: f32,
    /// Whether to have the step's results brought back.
    pub reads_back: bool,
}

impl Default for StepDef {
    fn default() -> Self {
        Self { gravity: Vec3::new(0.0, -9.81, 0.0), secs: 1.0 / 60.0, top_speed: 18.0, reads_back: true }
    }
}

#[derive(Clone, Copy)]
struct Occupant {
    shape: u32,
    level: u32,
}

/// Rigid bodies on a graphics card, solved by Augmented Vertex Block Descent.
pub struct Solver {
    device: wgpu::Device,
    queue: wgpu::Queue,
    passes: Passes,
    reader: Reader,
    hulls: Hulls,
    obstacles: Obstacles,
    capacity: u32,
    occupants: Vec<Option<Occupant>>,
    /// The lowest is used first, which keeps the dispatches short.
    free: BTreeSet<Slot>,
    /// How many bodies each level of the grid has.
    levels: [u32; LEVELS],
    /// The next step's commands, and the place of each slot's among them.
    commands: Vec<Command>,
    command_places: Vec<Option<u32>>,
    steps: u64,
    /// The last step that had a command, or in which an obstacle moved or went.
    last_disturbed: u64,
}

impl Solver {
    /// Makes a solver with room for `capacity` bodies. It needs only wgpu's default limits, and times its steps if the
    /// device has `TIMESTAMP_QUERY`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, capacity: u32) -> Result<Self, GpuError> {
        let adapter = device.adapter_info();
        if adapter.backend == wgpu::Backend::Gl {
            return Err(GpuError::OpenGl(adapter.name));
        }
        let limits = device.limits();
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS
            || limits.max_compute_workgroups_per_dimension == 0
        {
            return Err(GpuError::Unsupported(STORAGE_BUFFERS));
        }
        let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / (u64::from(PAIRS) * PAIR_BYTES);
        if u64::from(capacity) > most {
            return Err(GpuError::TooMany { wanted: capacity, most: most as u32 });
        }
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
        let scopes = filters.map(|filter| device.push_error_scope(filter));
        let passes = Passes::new(device, queue, capacity.max(1));
        let reader =
            Reader::new(device, passes.timestamps.as_ref().map(|_| queue.get_timestamp_period()), capacity.max(1));
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.first() {
            return Err(GpuError::Refused(error.to_string()));
        }
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            passes,
            reader,
            hulls: Hulls::new(passes::hull_words(capacity)),
            obstacles: Obstacles::default(),
            capacity,
            occupants: Vec::new(),
            free: BTreeSet::new(),
            levels: [0; LEVELS],
            commands: Vec::new(),
            command_places: vec![None; capacity as usize],
            steps: 0,
            last_disturbed: 0,
        })
    }

    /// Returns how many bodies it has room for.
    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// Returns how many bodies it has.
    pub fn bodies(&self) -> u32 {
        (self.occupants.len() - self.free.len()) as u32
    }

    /// Returns how many steps have run on the device. None does while all the bodies are known to sleep undisturbed.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Returns the storage buffer that starts with each slot's pose: a translation, 1 if the slot is in use, and a
    /// quaternion. They take the space that a body is drawn from to the world.
    pub fn poses(&self) -> &wgpu::Buffer {
        &self.passes.results
    }

    fn command_for(&mut self, slot: Slot) -> &mut Command {
        let place = *self.command_places[slot.0 as usize].get_or_insert_with(|| {
            self.commands.push(Command { kind: PUSH, slot: slot.0, ..Command::zeroed() });
            self.commands.len() as u32 - 1
        });
        &mut self.commands[place as usize]
    }

    /// Adds a body, unless every slot is taken. It collides as its box if there is no room for its hull.
    pub fn add(&mut self, def: &BodyDef) -> Option<Slot> {
        let slot = self.free.pop_first().or_else(|| {
            (self.occupants.len() < self.capacity as usize).then(|| self.occupants.push(None))?;
            Some(Slot(self.occupants.len() as u32 - 1))
        })?;
        let &BodyDef { shape: Convex { half, radius, .. }, mass, inertia, friction, origin, axes, state } = def;
        let (shape, radius) = self.hulls.acquire(&def.shape).map_or((BOX, half.length()), |place| (place, radius));
        let level = ((2.0 * radius / FINEST_CELL).log2().ceil() as u32).min(LEVELS as u32 - 1);
        self.occupants[slot.0 as usize] = Some(Occupant { shape, level });
        self.levels[level as usize] += 1;
        let command = self.command_for(slot);
        command.kind = ADD;
        command.form =
            Form { half, radius, inertia, mass, origin, friction, axes: axes.into(), shape, level, padding: [0; 2] };
        command.state = State {
            position: state.position,
            life: if state.is_asleep { ASLEEP } else { AWAKE },
            rotation: (state.rotation * axes).normalize().into(),
            linear: state.linear,
            is_borne: state.is_borne.into(),
            angular: state.angular,
            calm_secs: 0.0,
        };
        Some(slot)
    }

    /// Removes a body. What sleeps on it sleeps on, unless it is [woken](Self::wake_within).
    pub fn remove(&mut self, slot: Slot) {
        let Some(Occupant { shape, level }) = self.occupants.get_mut(slot.0 as usize).and_then(Option::take) else {
            return;
        };
        self.hulls.release(shape);
        self.levels[level as usize] -= 1;
        self.free.insert(slot);
        self.command_for(slot).kind = REMOVE;
    }

    /// Adds to a body's linear and angular velocity, and wakes it.
    pub fn push(&mut self, slot: Slot, linear: Vec3, angular: Vec3) {
        if self.occupants.get(slot.0 as usize).is_some_and(Option::is_some) {
            let state = &mut self.command_for(slot).state;
            state.linear += linear;
            state.angular += angular;
            state.life = AWAKE;
        }
    }

    /// Wakes the bodies that reach into a box.
    pub fn wake_within(&mut self, low: Vec3, high: Vec3) {
        self.obstacles.disturb(low, high);
    }

    /// Adds an obstacle, unless there is no room for it.
    pub fn add_obstacle(&mut self, def: &ObstacleDef) -> Option<ObstacleId> {
        let shape = self.obstacles.has_room().then(|| self.hulls.acquire(&def.shape))??;
        Some(self.obstacles.add(def, shape))
    }

    /// Moves an obstacle. It wakes the bodies that it runs into or leaves, by its velocity.
    pub fn move_obstacle(&mut self, id: ObstacleId, motion: ObstacleMotion) {
        self.obstacles.set_motion(id, motion);
    }

    /// Removes an obstacle, and wakes what lay on it.
    pub fn remove_obstacle(&mut self, id: ObstacleId) {
        self.obstacles.remove(id).into_iter().for_each(|shape| self.hulls.release(shape));
    }

    /// Submits a step, and returns at once.
    pub fn step(&mut self, def: &StepDef) {
        let is_disturbed = !self.commands.is_empty() || self.obstacles.may_wake();
        let latest = &self.reader.latest;
        if self.occupants.is_empty() || (!is_disturbed && latest.step >= self.last_disturbed && latest.awake == 0) {
            return;
        }
        self.steps += 1;
        if is_disturbed {
            self.last_disturbed = self.steps;
        }
        let (passes, slots) = (&self.passes, self.occupants.len() as u32);
        self.hulls.upload(&self.queue, &passes.tables);
        let (first_waking_node, nodes) =
            self.obstacles.upload(&self.queue, [&passes.obstacles, &passes.tables], def.secs);
        let step = layout::Step {
            gravity: def.gravity,
            secs: def.secs,
            slots,
            capacity: self.capacity,
            commands: self.commands.len() as u32,
            nodes,
            first_waking_node,
            levels: self.levels.iter().rev().fold(0, |bits, &count| bits << 1 | u32::from(count > 0)),
            grid_mask: passes::grid_cells(slots) - 1,
            top_speed: def.top_speed,
        };
        self.queue.write_buffer(&passes.step, 0, bytemuck::bytes_of(&step));
        if !self.commands.is_empty() {
            self.queue.write_buffer(&passes.commands, 0, bytemuck::cast_slice(&self.commands));
            self.commands.drain(..).for_each(|command| self.command_places[command.slot as usize] = None);
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        passes.record(&mut encoder, &step);
        if def.reads_back {
            self.reader.ask(&mut encoder, passes, self.steps, slots);
        }
        self.queue.submit([encoder.finish()]);
        self.reader.map(self.steps);
        while self.free.last().is_some_and(|last| last.0 as usize + 1 == self.occupants.len()) {
            self.free.pop_last();
            self.occupants.pop();
        }
    }

    /// Takes in the results that have come back, and returns whether there are new ones. It never waits.
    pub fn poll(&mut self) -> Result<bool, GpuError> {
        if self.reader.is_waiting() {
            self.device.poll(wgpu::PollType::Poll).map_err(|_| GpuError::Lost)?;
        }
        self.reader.receive()
    }

    /// Waits for the results of the last step, and returns whether they are new.
    pub fn wait(&mut self) -> Result<bool, GpuError> {
        let mut has_new = self.wait_for_pending()?;
        if self.reader.last_asked() < self.steps {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.reader.ask(&mut encoder, &self.passes, self.steps, self.occupants.len() as u32);
            self.queue.submit([encoder.finish()]);
            self.reader.map(self.steps);
            has_new |= self.wait_for_pending()?;
        }
        Ok(has_new)
    }

    fn wait_for_pending(&mut self) -> Result<bool, GpuError> {
        let mut has_new = false;
        // Another thread that polls the device may be the one that reports the buffer, a moment later.
        while self.reader.is_waiting() {
            self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| GpuError::Lost)?;
            has_new |= self.reader.receive()?;
        }
        Ok(has_new)
    }

    /// Returns the latest results that have come back.
    pub fn results(&self) -> &Results {
        &self.reader.latest
    }
}
