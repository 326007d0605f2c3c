//! The peer's collapse of the frame, with the best settings that have been found for it.

use crate::kit::sample::{Failure, Outcome, Sample, Step, timed};
use crate::model::{GRAVITY, describe};
use blast_stress_solver::rapier::{DestructibleSet, FracturePolicy, OptimizationMode, SmallBodyDampingOptions};
use blast_stress_solver::{ScenarioDesc, SolverSettings, Vec3};
use peer_rapier::prelude::*;
use topple_sim::{Archetype, ChunkId, STEP_SECS};

/// It has no call to take chunks away, so it starts without them.
pub fn run(archetype: &Archetype, cut: &[ChunkId], seconds: f32) -> Result<Sample, Failure> {
    let strengths = archetype.tuning().materials.values().next().ok_or("the frame has no material")?;
    // Between its two limits a bond wears out. Topple's do not, so the two are the same but for rounding.
    let settings = SolverSettings {
        compression_elastic_limit: strengths.compression * 0.999,
        compression_fatal_limit: strengths.compression,
        tension_elastic_limit: strengths.tension * 0.999,
        tension_fatal_limit: strengths.tension,
        shear_elastic_limit: strengths.shear * 0.999,
        shear_fatal_limit: strengths.shear,
        ..SolverSettings::default()
    };
    let policy = FracturePolicy {
        max_fractures_per_frame: 20,
        max_dynamic_bodies: 600,
        idle_skip: false,
        apply_excess_forces: false,
        ..FracturePolicy::default()
    };
    let frame = describe(archetype, cut);
    let mut set =
        DestructibleSet::from_scenario(&frame, settings, GRAVITY, policy).ok_or("the peer refused the frame")?;
    set.set_small_body_damping(SmallBodyDampingOptions { mode: OptimizationMode::Always, ..Default::default() });

    let (mut bodies, mut colliders, mut islands) = (RigidBodySet::new(), ColliderSet::new(), IslandManager::new());
    let (mut joints, mut multibodies, mut pipeline) =
        (ImpulseJointSet::new(), MultibodyJointSet::new(), PhysicsPipeline::new());
    let (mut broad_phase, mut narrow_phase, mut ccd) = (DefaultBroadPhase::new(), NarrowPhase::new(), CCDSolver::new());
    colliders.insert(ColliderBuilder::cuboid(250.0, 10.0, 250.0).translation(vector![0.0, -10.0, 0.0]).friction(0.8));
    set.initialize(&mut bodies, &mut colliders);

    let (mut steps, mut peak_bodies) = (Vec::new(), 0);
    for step in 0..(seconds / STEP_SECS) as u32 {
        let ((), time) = timed(|| {
            let now = step as f32 * STEP_SECS;
            press(&mut set, &frame, &narrow_phase, &colliders);
            set.step_with_time(now, &mut bodies, &mut colliders, &mut islands, &mut joints, &mut multibodies);
            pipeline.step(
                &vector![GRAVITY.x, GRAVITY.y, GRAVITY.z],
                &IntegrationParameters::default(),
                &mut islands,
                &mut broad_phase,
                &mut narrow_phase,
                &mut bodies,
                &mut colliders,
                &mut joints,
                &mut multibodies,
                &mut ccd,
                &(),
                &(),
            );
        });
        peak_bodies = set.dynamic_body_count(&bodies).max(peak_bodies);
        steps.push(Step { is_settled: set.awake_dynamic_body_count(&bodies) == 0, ..Step::of(time) });
    }

    let left = (0..frame.nodes.len() as u32).filter_map(|node| colliders.get(set.node_collider(node)?));
    let heights: Vec<f64> = left.map(|collider| collider.translation().y.into()).collect();
    let built = archetype.chunks().iter().map(|chunk| f64::from(chunk.solid.centre().y));
    let chunks = archetype.chunks().len() as f64;
    let outcome = Outcome {
        mean_heights: [built.sum::<f64>() / chunks, heights.iter().sum::<f64>() / heights.len() as f64],
        kept: heights.len() as f64 / chunks,
        pieces: set.dynamic_body_count(&bodies),
        peak_bodies: peak_bodies as u32,
        ..Outcome::default()
    };
    Ok(Sample { steps, peak_bytes: 0, outcome: Some(outcome) })
}

/// Tells it of the last step's contact forces, without which nothing breaks where it lands.
fn press(set: &mut DestructibleSet, frame: &ScenarioDesc, contacts: &NarrowPhase, colliders: &ColliderSet) {
    for pair in contacts.contact_pairs().filter(|pair| pair.has_any_active_contact) {
        for (collider, sign) in [(pair.collider1, -1.0), (pair.collider2, 1.0)] {
            let (Some(node), Some(collider)) = (set.collider_node(collider), colliders.get(collider)) else { continue };
            let force = collider.rotation().inverse() * pair.total_impulse() * (sign / STEP_SECS);
            set.add_force(node, frame.nodes[node as usize].centroid, Vec3::new(force.x, force.y, force.z));
        }
    }
}
