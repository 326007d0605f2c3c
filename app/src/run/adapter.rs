//! The solver of cosmetic debris, as the editor and the commands use it.

use topple_gpu::{GpuDebris, Readback};
use topple_render::{Faults, Gpu};
use topple_sim::Destruction;
use topple_sim::rapier3d::prelude::PhysicsWorld;

/// On a software adapter, the editor simulates no more pieces than this. Each costs about 30 µs a step.
const MOST_IN_SOFTWARE: u32 = 256;

/// Opens its device when the first piece needs it, and waits for each step's poses.
#[derive(Default)]
pub struct AdapterDebris {
    /// Whether a software adapter gets only a small budget.
    is_interactive: bool,
    gpu: Option<(Gpu, Option<Faults>)>,
    solver: Option<GpuDebris>,
    error: Option<String>,
}

impl AdapterDebris {
    /// Uses a renderer's device, so that it can draw from the solver's buffer.
    pub fn on(gpu: Gpu) -> Self {
        Self { gpu: Some((gpu, None)), ..Self::default() }
    }

    /// Uses a device of its own, on which no step has to wait behind a frame.
    pub fn interactive() -> Self {
        Self { is_interactive: true, ..Self::default() }
    }

    pub fn solver(&self) -> Option<&GpuDebris> {
        self.solver.as_ref()
    }

    /// Returns why the pieces follow paths instead.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Call it before the first step of another run, or of the same from another place.
    pub fn restart(&mut self) {
        self.solver.iter_mut().for_each(GpuDebris::restart);
    }

    pub fn step(&mut self, destruction: &mut Destruction, world: &mut PhysicsWorld) {
        if self.error.is_none() && (destruction.counters().cosmetic > 0 || self.solver.is_some()) {
            self.error = self.try_step(destruction, world).err().map(|error| error.to_string());
            self.solver.take_if(|_| self.error.is_some());
        }
        // A copy of the run from before the failure still has pieces in the solver.
        if self.error.is_some() && destruction.counters().gpu_pieces > 0 {
            destruction.cosmetic_debris().release_all();
        }
    }

    fn try_step(
        &mut self,
        destruction: &mut Destruction,
        world: &mut PhysicsWorld,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let (gpu, faults) = match &mut self.gpu {
            Some(known) => known,
            none => none.insert(Gpu::headless().map(|gpu| (gpu.clone(), Some(gpu.watch())))?),
        };
        let budget = destruction.settings().budgets.gpu_pieces;
        let capacity = if self.is_interactive && gpu.is_software() { budget.min(MOST_IN_SOFTWARE) } else { budget };
        self.solver.take_if(|solver| solver.capacity() != capacity);
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(GpuDebris::new(&gpu.device, &gpu.queue, capacity)?),
        };
        solver.readback = Readback::Waiting;
        solver.step(destruction, world);
        faults.as_ref().map(Faults::check).transpose()?;
        solver.error().cloned().map_or(Ok(()), |error| Err(error.into()))
    }
}
