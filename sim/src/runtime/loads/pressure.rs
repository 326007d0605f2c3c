//! The forces that bodies put on standing buildings: the weight of what rests, and the push of what lands.

use crate::data::id::{BuildingId, ChunkId, IslandId};
use crate::data::math::Vec3;
use crate::runtime::debris::Debris;
use crate::runtime::hinges::Hinges;
use crate::runtime::physics::Physics;
use crate::runtime::physics::contacts::{Contacts, Force};
use crate::runtime::physics::motion::Motions;
use crate::runtime::world::World;
use rapier3d::prelude::RigidBodyHandle;
use std::collections::BTreeSet;

/// Forces are averaged over at least this many seconds. A real impact is about as long, and taking
/// one step's impulse as a steady force would overstate it several times.
const WINDOW_SECS: f32 = 0.1;
/// Changes under this many newtons, or this share of the load, are not worth a new answer.
const LEAST_FORCE: f32 = 500.0;
const LEAST_CHANGE: f32 = 0.1;

/// A force on a chunk, at a point, in the building's space.
pub type Push = (ChunkId, Vec3, Vec3);

/// The forces on one building since the solver last asked.
#[derive(Clone)]
struct Window {
    building: BuildingId,
    seconds: f32,
    /// For each chunk, in order, the summed impulse, the summed size of it, and the points weighted by that.
    sums: Vec<(ChunkId, Vec3, f32, Vec3)>,
    /// What the solver has, unless it is yet to get anything.
    sent: Option<Vec<Push>>,
    /// How many more windows can differ from what was sent. With none, resting loads cost nothing.
    unsettled: u8,
}

/// What a body last pressed on. It holds while the body sleeps or is rubble.
#[derive(Clone, Copy)]
struct Pressure {
    body: RigidBodyHandle,
    island: Option<IslandId>,
    on: BuildingId,
    push: Push,
}

#[derive(Clone, Default)]
pub struct Pressures {
    pressures: Vec<Pressure>,
    windows: Vec<Window>,
    /// How many bodies and islands there were at the last look.
    population: (usize, usize),
}

impl Pressures {
    pub fn forget(&mut self, building: BuildingId) {
        self.windows.retain(|window| window.building != building);
        self.pressures.retain(|pressure| pressure.on != building);
    }

    pub fn resend(&mut self, building: BuildingId) {
        stir(&mut self.windows, building, true).into_iter().for_each(|window| window.sent = None);
    }

    /// The buildings that something presses on hard enough to matter.
    pub fn loaded(&self) -> impl Iterator<Item = BuildingId> {
        self.windows.iter().map(|window| window.building)
    }

    /// `stressed` are the buildings under the stress rule.
    pub fn gather(
        &mut self,
        debris: &Debris,
        world: &World,
        physics: &Physics,
        step: (&Motions, &Contacts),
        hinges: &Hinges,
        stressed: &BTreeSet<BuildingId>,
    ) {
        let population = (physics.bodies.len(), debris.islands.len());
        if std::mem::replace(&mut self.population, population) != population || !step.0.awake().is_empty() {
            self.refresh(debris, world, physics, step, hinges, stressed);
        }
        for window in self.windows.iter_mut().filter(|window| window.unsettled > 0) {
            window.seconds += physics.step_secs();
            for &Pressure { push: (chunk, at, force), .. } in
                self.pressures.iter().filter(|each| each.on == window.building)
            {
                let place = window.sums.binary_search_by_key(&chunk, |sums| sums.0).unwrap_or_else(|place| {
                    window.sums.insert(place, (chunk, Vec3::ZERO, 0.0, Vec3::ZERO));
                    place
                });
                let sums = &mut window.sums[place];
                let impulse = force * physics.step_secs();
                *sums = (chunk, sums.1 + impulse, sums.2 + impulse.length(), sums.3 + at * impulse.length());
            }
        }
    }

    fn refresh(
        &mut self,
        debris: &Debris,
        world: &World,
        physics: &Physics,
        (motions, contacts): (&Motions, &Contacts),
        hinges: &Hinges,
        stressed: &BTreeSet<BuildingId>,
    ) {
        self.pressures.retain(|pressure| {
            let holds = match pressure.island.map(|id| debris.islands.get(id)) {
                Some(island) => island.is_some_and(|island| !island.body.is_some_and(|body| motions.was_awake(body))),
                None => physics.bodies.contains(pressure.body) && !motions.was_awake(pressure.body),
            };
            if !holds {
                stir(&mut self.windows, pressure.on, false);
            }
            holds
        });
        for &on in stressed.iter().filter(|&&id| world.buildings.contains_key(id)) {
            for (island, push) in hinges.pulls_on_standing(&world.buildings[on], on) {
                let body = debris.islands.get(island).and_then(|island| island.body);
                if let Some(body) = body.filter(|&body| motions.was_awake(body)) {
                    self.pressures.push(Pressure { body, island: Some(island), on, push });
                    stir(&mut self.windows, on, push.2.length() >= LEAST_FORCE);
                }
            }
        }
        self.press(world, physics, (motions, contacts), stressed);
        for &on in stressed.iter().filter(|&&on| hinges.most_pull(on) > 0.0) {
            // What is hinged to a building also wedges against it.
            let is_hinged = |pressure: &Pressure| {
                let island = pressure.island.and_then(|id| debris.islands.get(id));
                pressure.on == on && island.is_some_and(|island| island.building == on && island.hinged.is_held())
            };
            let total: f32 =
                self.pressures.iter().filter(|each| is_hinged(each)).map(|each| each.push.2.length()).sum();
            let share = (hinges.most_pull(on) / total).min(1.0);
            self.pressures.iter_mut().filter(|each| is_hinged(each)).for_each(|each| each.push.2 *= share);
        }
    }

    fn press(
        &mut self,
        world: &World,
        physics: &Physics,
        (motions, contacts): (&Motions, &Contacts),
        stressed: &BTreeSet<BuildingId>,
    ) {
        for contact in contacts.all().iter().filter(|contact| contact.impulse > 0.0) {
            // What stands has no body.
            let Some(side) = contact.bodies.iter().position(Option::is_none) else { continue };
            let Force { own, other, at, newtons } = contact.force_on(side, physics.step_secs());
            let Some(body) = contact.bodies[1 - side].filter(|&body| motions.was_awake(body)) else { continue };
            let Some(owner) = world.colliders.get(own).filter(|own| stressed.contains(&own.group.building)) else {
                continue;
            };
            let (on, instance) = (owner.group.building, &world.buildings[owner.group.building]);
            let at = instance.pose.inverse_transform_point(at);
            let Some(chunk) = owner.chunk_at(instance, at) else { continue };
            let island = world.colliders.get(other).and_then(|owner| owner.group.holder.island());
            let push = (chunk, at, instance.pose.inverse_transform_vector(newtons));
            self.pressures.push(Pressure { body, island, on, push });
            stir(&mut self.windows, on, newtons.length() >= LEAST_FORCE);
        }
    }

    /// The mean loads since the last call, if they differ enough from those that it last gave.
    pub fn take_if_changed(&mut self, building: BuildingId) -> Option<&[Push]> {
        let window = self.windows.iter_mut().find(|window| window.building == building)?;
        if window.seconds < WINDOW_SECS {
            return window.sent.is_none().then(|| &**window.sent.insert(Vec::new()));
        }
        let seconds = std::mem::take(&mut window.seconds);
        window.unsettled = window.unsettled.saturating_sub(1);
        let means = window.sums.drain(..).map(|(chunk, impulse, size, at)| (chunk, at / size, impulse / seconds));
        let loads: Vec<Push> = means.filter(|(.., force)| force.length() >= LEAST_FORCE / 10.0).collect();
        let force_on = |loads: &[Push], chunk| {
            loads.binary_search_by_key(&chunk, |load| load.0).map_or(Vec3::ZERO, |place| loads[place].2)
        };
        let differs = |sent: &Vec<Push>| {
            loads.iter().chain(sent).any(|&(chunk, _, force)| {
                force_on(&loads, chunk).distance(force_on(sent, chunk)) > LEAST_FORCE.max(force.length() * LEAST_CHANGE)
            })
        };
        window.sent.as_ref().is_none_or(differs).then(|| &**window.sent.insert(loads))
    }
}

/// Notes that a building's loads have changed, which shows in this window and the next.
fn stir(windows: &mut Vec<Window>, building: BuildingId, opens_one: bool) -> Option<&mut Window> {
    if opens_one && windows.iter().all(|window| window.building != building) {
        windows.push(Window { building, seconds: 0.0, sums: Vec::new(), sent: None, unsettled: 0 });
    }
    let window = windows.iter_mut().find(|window| window.building == building)?;
    window.unsettled = 2;
    Some(window)
}
