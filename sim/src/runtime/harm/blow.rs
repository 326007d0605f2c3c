//! Energy put into a building along a capsule, fading with distance.

use crate::data::archetype::Seam;
use crate::data::design::Physical;
use crate::data::id::ChunkId;
use crate::data::math::{Vec3, cube_root, squared};
use crate::data::memory::List;
use crate::data::report::Event;
use crate::rules::building::{self, Group, Holder, Instance, Reason};
use crate::runtime::debris::Doom;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// In multiples of the break energy: what shatters a chunk that is struck, and one that is only near.
const SHATTERS_STRUCK: f32 = 2.0;
const SHATTERS_NEAR: f32 = 10.0;
/// The same for what parts a chunk from the rest of its clump.
const CRUMBLES: f32 = 16.0;
/// Harm under this share of full health is not worth keeping.
const LEAST_HARM: f32 = 0.02;
/// What is left to a chunk that was knocked out whole.
const HEALTH_WHEN_LOOSE: f32 = 0.4;

/// In the intact building's space.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub joules: f32,
    /// It can break chunks into fragments, and not only off their neighbours.
    pub is_sharp: bool,
}

/// What damage does to one chunk.
#[derive(Clone, Copy, Debug)]
pub struct Wound {
    pub chunk: ChunkId,
    /// A share of full health.
    pub harm: f32,
    /// If the chunk lets go, it also leaves its clump.
    pub crumbles: bool,
    /// If the chunk lets go, this becomes of it.
    pub doom: Option<Doom>,
    /// The damage touches it directly.
    pub is_struck: bool,
}

fn reach(material: &Physical, joules: f32, strength: f32) -> f32 {
    let scratches = material.break_energy() * squared(material.damage_speed / material.break_speed).max(LEAST_HARM);
    material.spread * (squared(cube_root(joules / (scratches * strength))) - 1.0).max(0.0).sqrt()
}

fn strength(material: &Physical, holder: Holder) -> f32 {
    if holder == Holder::Standing { 1.0 } else { material.falling_bond_strength }
}

impl Blow {
    /// How far beyond the capsule it can do harm. Nothing if it can do none.
    pub fn reach(&self, instance: &Instance, holder: Holder) -> Option<f32> {
        let materials = instance.tuned.materials.iter();
        let harmed = materials.map(|material| (material, strength(material, holder) * material.bond_strength.min(1.0)));
        let harmed = harmed.filter(|&(material, strength)| material.harm(self.joules / strength) >= LEAST_HARM);
        harmed.map(|(material, strength)| reach(material, self.joules, strength)).reduce(f32::max)
    }

    /// In the order of the chunks.
    pub fn wounds(&self, instance: &Instance, holder: Holder) -> List<Wound> {
        let Some(reach) = self.reach(instance, holder) else { return List::new() };
        let near = instance.archetype.chunks_along(self.from, self.to, self.radius + reach);
        let wound = |chunk: ChunkId| {
            let baked = &instance.archetype.chunks()[chunk];
            let material = instance.material(chunk);
            let beyond = (baked.solid.distance_to_segment(self.from, self.to) - self.radius).max(0.0);
            let fade = 1.0 + squared(beyond / material.spread);
            let joules = self.joules / (fade * fade.sqrt());
            let is_struck = beyond == 0.0;
            // A pane has no bonds within it to be weaker for falling.
            let falling = if baked.is_pane() { 1.0 } else { strength(material, holder) };
            let harm = material.harm(joules / falling / if is_struck { 1.0 } else { material.bond_strength });
            let overkill = joules / material.break_energy();
            let shatters = self.is_sharp && overkill >= if is_struck { SHATTERS_STRUCK } else { SHATTERS_NEAR };
            let doom = (shatters || baked.is_pane()).then_some(Doom::Shatter { at: self.from });
            (harm >= LEAST_HARM).then_some(Wound {
                chunk,
                harm,
                crumbles: is_struck || overkill >= CRUMBLES,
                doom,
                is_struck,
            })
        };
        let mut wounds: List<Wound> =
            near.filter(|&chunk| instance.holder(chunk) == holder).filter_map(wound).collect();
        wounds.sort_unstable_by_key(|wound| wound.chunk);
        wounds
    }
}

/// Whether this much harm makes the chunk let go.
pub fn breaks(instance: &Instance, chunk: ChunkId, harm: f32) -> bool {
    harm >= instance.state.pieces.get(chunk.into()).map_or(1.0, |slot| slot.health) - 1e-6
}

/// What wounds did.
#[derive(Clone, Copy, Default)]
pub struct Toll {
    /// The energy it took to break the chunks that were struck, in joules. Zero if none broke.
    pub joules: f32,
    /// Of all the chunks that let go, in kg, but for panes.
    pub mass: f32,
    /// Of the thickest pane, in kg/m². Only the shards in front of the striker are thrown; the rest drop.
    pub glazing: f32,
    /// Something that was struck let go, now or earlier in the step.
    pub gave_way: bool,
}

/// Applies wounds, which are in order, to the graph. `at` and `joules` are for the event.
pub fn inflict(
    site: &mut Site,
    physics: &mut Physics,
    group: Group,
    wounds: &[Wound],
    (at, joules): (Vec3, f32),
    doomed: &mut List<(ChunkId, Doom)>,
) -> Toll {
    let Some(worst) = wounds
        .iter()
        .max_by(|a, b| (a.is_struck, a.harm).partial_cmp(&(b.is_struck, b.harm)).unwrap_or(std::cmp::Ordering::Equal))
    else {
        return Toll::default();
    };
    building::wake(site, physics, group.building);
    site.accuse(group);
    let instance = &mut site.buildings[group.building];
    let lets_go: List<bool> = wounds.iter().map(|wound| breaks(instance, wound.chunk, wound.harm)).collect();
    let (material, broke) = (instance.material_id(worst.chunk.into()), lets_go.contains(&true));
    site.report.events.push(Event::Hit { building: group.building, material, at, joules, broke, by: site.instigator });

    let Instance { archetype, state, tuned, .. } = instance;
    state.causes.blame(site.step, Reason::Hit { by: site.striker, at, joules }, None);
    // Several contacts of one step can strike the same chunk, which is paid for once.
    let is_held =
        |chunk| state.chunk(chunk).anchored || archetype.graph.links(chunk).iter().any(|link| state.holds(link.bond));
    let costs: List<bool> =
        wounds.iter().map(|wound| group.holder != Holder::Standing || is_held(wound.chunk)).collect();
    let mut toll = Toll::default();
    for (index, wound) in wounds.iter().enumerate() {
        for link in archetype.graph.links(wound.chunk) {
            let harm = match wounds.binary_search_by_key(&link.other, |other| other.chunk) {
                // Each bond is harmed once, from its first chunk.
                Ok(other) if other < index => continue,
                Ok(other) if lets_go[index] && lets_go[other] => {
                    let stays_together =
                        archetype.bonds()[link.bond].seam == Seam::None && !wound.crumbles && !wounds[other].crumbles;
                    if stays_together { 0.0 } else { 1.0 }
                }
                Ok(other) if lets_go[other] => 1.0,
                _ if lets_go[index] => 1.0,
                Ok(other) => wound.harm.max(wounds[other].harm),
                Err(_) => wound.harm,
            };
            state.weaken(archetype, link.bond, harm);
        }
        if !lets_go[index] {
            state.chunk_mut(wound.chunk).health -= wound.harm;
            continue;
        }
        state.unanchor(wound.chunk);
        state.chunk_mut(wound.chunk).health = HEALTH_WHEN_LOOSE;
        doomed.extend(wound.doom.map(|doom| (wound.chunk, doom)));
        toll.gave_way |= wound.is_struck;
        if costs[index] {
            let baked = &archetype.chunks()[wound.chunk];
            toll.joules += if wound.is_struck { tuned.materials[baked.material].break_energy() } else { 0.0 };
            let density = tuned.materials[baked.material].density;
            if baked.is_pane() {
                toll.glazing = toll.glazing.max(density * baked.solid.hull.thickness());
            } else {
                toll.mass += density * baked.solid.volume;
            }
        }
    }
    toll
}
