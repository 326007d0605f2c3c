//! Throws what a hit has freed along that hit.

use crate::data::id::IslandId;
use crate::data::math::{Vec3, nearest_on_segment, squared};
use crate::data::random::Random;
use crate::data::report::Launch;
use crate::data::state::PieceState;
use crate::runtime::cosmetic;
use crate::runtime::debris::Debris;
use crate::runtime::debris::island::Spread;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;

/// The share of the energy that a hit loses which goes into the motion of debris.
const THROWN_SHARE: f32 = 0.35;
/// How far pieces stray from the hit's direction: away from its axis, and at random.
const FAN: f32 = 0.3;
const SCATTER: f32 = 0.2;
const FASTEST_SPIN: f32 = 9.0;
/// What is thrown has left the hole after this many metres, or seconds.
const HOLE_METRES: f32 = 0.4;
const HOLE_SECS: f32 = 0.15;
/// Cosmetic debris is thrown out to this many radii from the axis.
const COSMETIC_REACH: f32 = 3.0;

/// Its vectors are in the world's space.
pub struct Throw {
    pub from: Vec3,
    pub to: Vec3,
    pub direction: Vec3,
    /// Pieces this far from the axis get half the speed.
    pub radius: f32,
    /// No piece is thrown faster.
    pub speed: f32,
    /// What the striker lost, which bounds what the pieces get.
    pub joules: f32,
    pub momentum: f32,
    /// The striker follows the pieces through a hole. They go straight until they are out, or they would jam before it.
    pub is_through_hole: bool,
}

impl Throw {
    /// Throws the cosmetic debris that has just come loose near the axis, and is not yet on its way.
    fn throw_cosmetic(&self, world: &mut World) {
        let speed = self.speed.min(world.settings.budgets.launch_speed);
        for place in 0..world.report.launches.len() {
            let Launch { building, piece, .. } = world.report.launches[place];
            let own = world.buildings.get(building).and_then(|instance| instance.cosmetic(piece));
            let Some(flight) = own.filter(|own| own.since == world.pose_time).map(|own| own.flight) else { continue };
            let aside = flight.centre - nearest_on_segment(self.from, self.to, flight.centre);
            let mut random = Random::new(piece.0.into());
            let wanted = speed / (1.0 + squared(aside.length() / self.radius)) * random.between(0.4, 1.0) as f32;
            let lacking = wanted - flight.linear.dot(self.direction);
            if aside.length() < self.radius * COSMETIC_REACH && lacking > 0.0 {
                let outward = aside.reject_from(self.direction).normalize_or_zero();
                let direction = self.direction + random.in_unit_ball() * SCATTER + outward * FAN;
                let spin = random.in_unit_ball() * lacking.min(FASTEST_SPIN);
                cosmetic::push(world, building, piece, [direction.normalize_or_zero() * lacking, spin]);
            }
        }
    }

    pub fn apply(&self, debris: &mut Debris, world: &mut World, physics: &mut Physics, islands: &[IslandId]) {
        let limit = world.settings.budgets.launch_speed;
        let budget = self.joules * THROWN_SHARE;
        let mut wanted_joules = 0.0;
        let mut throws = Vec::new();
        for &id in islands {
            let Some(island) = debris
                .islands
                .get(id)
                .filter(|island| island.piece_state() == PieceState::Moving || island.pool.is_some())
            else {
                continue;
            };
            let aside = island.motion.centre - nearest_on_segment(self.from, self.to, island.motion.centre);
            let nearness = 1.0 / (1.0 + squared(aside.length() / self.radius));
            // One heavy piece must not take the share of all the light ones.
            let most = (budget / 2.0 / island.mass).sqrt().min(self.momentum * nearness.sqrt() / island.mass);
            let random = &mut world.random[island.building];
            let speed = (self.speed.min(limit) * nearness * random.between(0.7, 1.0) as f32).min(most);
            let outward = aside.reject_from(self.direction).normalize_or_zero();
            let direction = self.direction + random.in_unit_ball() * SCATTER + outward * FAN;
            wanted_joules += island.mass * speed * speed / 2.0;
            throws.push((id, direction.normalize_or_zero() * speed));
        }

        self.throw_cosmetic(world);
        let scale = (budget / wanted_joules).sqrt().min(1.0);
        for (id, velocity) in throws {
            let island = &mut debris.islands[id];
            let spin = world.random[island.building].in_unit_ball()
                * (velocity.length() * scale * 0.3 / island.radius).min(FASTEST_SPIN);
            let velocity = velocity * scale;
            if self.is_through_hole {
                let along = velocity.project_onto_normalized(self.direction);
                let out = world.now.after((HOLE_METRES / along.length()).min(HOLE_SECS));
                island.spread = Some(Spread { at: out, linear: velocity - along, angular: spin });
                island.push(physics, along, Vec3::ZERO, limit);
            } else {
                island.push(physics, velocity, spin, limit);
            }
        }
    }
}
