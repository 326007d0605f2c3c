//! The simulation behind a `ToppleWorld` node, and the order of its step.

mod bodies;
mod buildings;
mod damage;
mod replication;
mod signals;
mod storage;

use crate::assets::ToppleNativeExport;
use crate::colliders::{Ball, Copies, Destination};
use crate::convert::{number_of, record, report, scaled_transform, vec3};
use crate::drawing::Drawing;
use godot::prelude::*;
use slotmap::SecondaryMap;
use std::collections::BTreeMap;
use topple_sim::effects::Cues;
use topple_sim::host::{BodyId, HostedWorld};
use topple_sim::{BuildingId, LiveTuning, Settings};

#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct ToppleNativeWorld {
    hosted: HostedWorld,
    /// The `ToppleWorld`, and the `ToppleBuilding` of each building that has one.
    node: InstanceId,
    owners: SecondaryMap<BuildingId, InstanceId>,
    movers: SecondaryMap<BodyId, Ball>,
    copies: Option<Copies>,
    drawing: Option<Drawing>,
    cues: Cues,
    live_tunings: BTreeMap<String, LiveTuning>,
}

#[godot_api]
impl ToppleNativeWorld {
    #[func]
    fn create(node: Gd<Object>, gravity: Vector3) -> Option<Gd<Self>> {
        let hosted = report("make a world", HostedWorld::new(Settings::default(), vec3(gravity)))?;
        let (owners, movers, copies, drawing, cues, live_tunings) = Default::default();
        let node = node.instance_id();
        Some(Gd::from_object(Self { hosted, node, owners, movers, copies, drawing, cues, live_tunings }))
    }

    /// Takes the budgets, LOD distances and lifecycle of an export, or else the defaults.
    #[func]
    fn configure(&mut self, export: Option<Gd<ToppleNativeExport>>, seed: i64) {
        let mut settings = export.map(|export| Settings::of(&export.bind().scene.project)).unwrap_or_default();
        settings.seed = seed as u64;
        report("take the settings", self.hosted.destruction.set_settings(&settings));
    }

    #[func]
    fn set_gravity(&mut self, gravity: Vector3) {
        if gravity.is_finite() {
            self.hosted.physics.gravity = vec3(gravity);
        }
    }

    #[func]
    fn set_viewers(&mut self, viewers: PackedVector3Array) {
        let viewers: Vec<_> = viewers.as_slice().iter().copied().map(vec3).collect();
        self.hosted.destruction.set_viewers(&viewers);
    }

    #[func]
    fn start_colliders(&mut self, space: Rid, layers: u32, moving_layers: u32, debris_reach: f32) {
        self.copies = Copies::new(Destination { space, layers, moving_layers, debris_reach });
    }

    #[func]
    fn start_drawing(&mut self, scenario: Rid, layers: u32, make_material: Callable) {
        self.drawing = Some(Drawing::new(scenario, layers, make_material));
    }

    /// Frees all that it has in Godot's servers.
    #[func]
    fn leave_servers(&mut self) {
        self.copies = None;
        self.drawing = None;
    }

    /// Returns the cause of a failure, or else an empty string.
    #[func]
    fn step(&mut self, seconds: f32) -> String {
        self.hosted.step(seconds).err().map(|cause| cause.to_string()).unwrap_or_default()
    }

    /// Returns the bodies that may have lost what they lay on. Godot would let them sleep on in the air.
    #[func]
    fn update_colliders(&mut self, step_secs: f32) -> PackedInt64Array {
        let movers: Vec<Ball> = self.movers.values().copied().collect();
        let owner_of = |building| self.owners.get(building).unwrap_or(&self.node).to_i64();
        let Some(copies) = &mut self.copies else { return PackedInt64Array::new() };
        let vacated = copies.update(&self.hosted, &movers, &owner_of);
        copies.update_velocities(step_secs);
        let disturbed = self.movers.iter().filter(|(_, mover)| vacated.iter().any(|place| place.touches(mover)));
        disturbed.map(|(id, _)| number_of(id)).collect()
    }

    /// Draws the world as it was `lag_secs` before the end of the last step, and returns the shots as unit balls.
    #[func]
    fn draw(&mut self, lag_secs: f32) -> Array<Transform3D> {
        let destruction = &mut self.hosted.destruction;
        destruction.set_display_lag(lag_secs);
        if let Some(drawing) = &mut self.drawing {
            drawing.update(destruction);
        }
        let shots = destruction.projectiles().map(|shot| scaled_transform(shot.pose, shot.radius)).collect();
        destruction.set_display_lag(0.0);
        shots
    }

    #[func]
    fn statistics(&self) -> VarDictionary {
        let destruction = &self.hosted.destruction;
        let counters = destruction.counters();
        record! {
            "steps": destruction.steps() as i64,
            "step_usec": destruction.timings().total().as_micros() as i64,
            "buildings": destruction.buildings().count() as i64,
            "moving": counters.moving,
            "bodies": counters.bodies(),
            "rubble": counters.rubble(),
            "shots": counters.projectiles,
            "godot_bodies": self.copies.as_ref().map_or(0, Copies::body_count) as i64,
            "batches": self.drawing.as_ref().map_or(0, Drawing::instance_count) as i64,
        }
    }

    #[func]
    fn state_hash(&self) -> String {
        self.hosted.destruction.hash().to_string()
    }
}

impl ToppleNativeWorld {
    fn owner_of(&self, building: BuildingId) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(*self.owners.get(building)?).ok()
    }
}
