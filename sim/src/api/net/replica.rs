//! Makes a server's changes to a client's building. They come from the network, so each is checked first.

use super::course::{Gauge, from_grid, middle_near};
use super::message::{Birth, CRACK_STEPS, Changes, Growth, HEALTH_STEPS, LetGo, SCATTER_STEPS, Scatter};
use super::tracks::flight_of;
use crate::data::archetype::Breakup;
use crate::data::event::Event;
use crate::data::flight::Flight;
use crate::data::geometry::shards;
use crate::data::id::{BondId, BuildingId, ChunkId, Id, IslandId, PieceId};
use crate::data::math::Pose;
use crate::data::motion::Motion;
use crate::data::random::Random;
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::playback::apply::Applier;
use crate::runtime::playback::following::{self, Shrinking};
use crate::runtime::playback::recorded::{PieceChange, RecordedPose};
use crate::runtime::standing;
use crate::runtime::world::World;

/// Small pieces get at least this nudge, in m/s, and this spin, in rad/s.
const LEAST_SPREAD: f32 = 0.5;
const SPIN: f32 = 2.5;

/// A new body, with its number and how it moved as part of what it broke from.
pub struct Born {
    pub number: u32,
    pub island: IslandId,
    pub gauge: Gauge,
    pub flight: Flight,
}

/// Makes the changes, but for the rests, and returns the bodies that are new and the islands that have lost pieces.
pub fn apply(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    changes: &Changes,
    is_whole_state: bool,
) -> (Vec<Born>, Vec<IslandId>) {
    if *changes != Changes::default() {
        standing::activate(debris, world, physics, building);
    }
    let (random, now) = (Random::new(world.random[building].bits()), world.now);
    let applier = Applier::new(debris, world, building, now);
    let mut replica = Replica { applier, physics, building, is_whole_state, random, shrinking: Shrinking::default() };
    changes.growth.iter().for_each(|growth| _ = replica.grow(growth));
    let born = changes.births.0.iter().filter_map(|(number, birth)| replica.make_body(*number, birth)).collect();
    let count = replica.instance().state.pieces.len();
    for LetGo { pieces, scatter } in &changes.let_go {
        pieces.under(count).for_each(|piece| replica.let_go(PieceId(piece), None, *scatter));
    }
    changes.dust.under(count).for_each(|piece| replica.turn_to_dust(PieceId(piece)));
    changes.split.under(count).for_each(|piece| _ = replica.end(PieceId(piece), PieceChange::Split));
    let bonds = replica.instance().state.bonds.len();
    let parted = changes.parted.under(bonds).map(BondId).map(PieceChange::Parted);
    for change in parted.chain(changes.yielded.under(bonds).map(BondId).map(PieceChange::Yielded)) {
        replica.applier.apply(&change);
    }

    let Replica { applier, shrinking, .. } = replica;
    let (fallen, _) = applier.finish();
    if !fallen.is_empty() {
        standing::remove_chunks(debris, &mut world.buildings, &mut world.colliders, physics, building, &fallen);
    }
    let shrunk = shrinking.finish(debris, world, physics);
    let World { buildings, report, .. } = world;
    let instance = &mut buildings[building];
    let chunks = instance.archetype.chunks().len();
    for (chunk, crack) in changes.cracks.0.iter().filter(|&&(chunk, _)| (chunk as usize) < chunks) {
        instance.state.chunk_mut(ChunkId(*chunk)).health = (crack.health as f32 / HEALTH_STEPS).min(1.0);
        instance.restamp(report.began);
        report.cracked.push((building, ChunkId(*chunk)));
    }
    let events = changes.events.iter().map(|told| told.event(building, instance.pose.translation));
    report.events.extend(events.filter(|event| event.fits(&instance.archetype)));
    (born, shrunk)
}

struct Replica<'a, 'b> {
    applier: Applier<'a>,
    physics: &'a mut Physics<'b>,
    building: BuildingId,
    is_whole_state: bool,
    random: Random,
    shrinking: Shrinking,
}

impl Replica<'_, '_> {
    fn instance(&self) -> &Instance {
        &self.applier.world.buildings[self.building]
    }

    /// Returns how a piece moves, and gets its island ready to lose it.
    fn lift(&mut self, piece: PieceId) -> (Pose, Motion) {
        let Applier { debris, world, .. } = &mut self.applier;
        let instance = &world.buildings[self.building];
        match instance.holder(instance.carrier(piece)) {
            Holder::Island(id) => {
                self.shrinking.add(debris, world, self.physics, id);
                (debris.islands[id].pose, debris.islands[id].motion)
            }
            Holder::Cosmetic(id) => {
                let flight = instance.state.cosmetics.get(id).flight_at(world.now);
                let Flight { centre, linear, angular, .. } = flight;
                (flight.pose(instance.solid(piece).centre), Motion { centre, linear, angular })
            }
            _ => (instance.state.ended_at(piece).unwrap_or(instance.pose), Motion::default()),
        }
    }

    /// A chunk breaks up only once, which bounds the pieces that a building can be given.
    fn grow(&mut self, growth: &Growth) -> Option<()> {
        let (Growth::Fragments { chunk, .. } | Growth::Shards { chunk, .. } | Growth::Carved { chunk }) = *growth;
        let (chunk, archetype) = (ChunkId(chunk), self.instance().archetype.clone());
        let baked = archetype.chunks().get(chunk)?;
        if self.instance().holder(chunk) == Holder::Split || self.instance().carved(chunk).is_some() {
            return None;
        }
        let (pieces, at, scatter): (Vec<PieceChange>, _, _) = match (growth, baked.breakup) {
            (Growth::Carved { .. }, _) => return self.applier.apply(&PieceChange::Carved(chunk)),
            (&Growth::Fragments { skipped, count, scatter, .. }, Breakup::Fragments { first, count: all }) => {
                let indices = (first..first + all).skip(skipped as usize).take(count as usize);
                (indices.map(|index| PieceChange::Fragment(chunk, index)).collect(), baked.solid.centre, scatter)
            }
            (&Growth::Shards { count, at, scatter, .. }, Breakup::Shards { count: most }) => {
                let at = baked.solid.centre + from_grid(at, CRACK_STEPS);
                let random = self.random.keyed(chunk.0.into());
                let shards = shards::cut_exactly(&baked.solid, at, count.min(most) as usize, &random);
                (shards.into_iter().map(|shard| PieceChange::Shard(chunk, shard.into())).collect(), at, scatter)
            }
            _ => return None,
        };
        let frame = self.end(chunk.into(), PieceChange::Split);
        let first = PieceId::from_index(self.instance().state.pieces.len());
        for piece in &pieces {
            self.applier.grow(piece);
            self.let_go(PieceId::from_index(self.instance().state.pieces.len() - 1), Some(frame), scatter);
        }
        self.report(Event::Shattered {
            building: self.building,
            piece: chunk.into(),
            material: baked.material,
            at: frame.0.transform_point(at),
            volume: baked.solid.volume,
            first,
            fragments: pieces.len() as u32,
        });
        Some(())
    }

    fn make_body(&mut self, number: u32, birth: &Birth) -> Option<Born> {
        let pieces: Vec<PieceId> = birth.pieces.under(self.instance().state.pieces.len()).map(PieceId).collect();
        let (pose, motion) = self.lift(*pieces.first()?);
        pieces[1..].iter().for_each(|&piece| _ = self.lift(piece));
        let first = middle_near(self.instance().solid(pieces[0]).centre);
        let middle = [0, 1, 2].map(|axis| first[axis].saturating_add(birth.middle[axis]));
        let gauge = Gauge::new(&self.instance().pose, self.instance().bounds.mins.y, middle, birth.size_class);
        let flight = Some(flight_of(&pose, &motion, gauge.middle)).filter(Flight::is_plausible)?;
        let island = self.applier.join(&pieces)?;
        following::begin(self.applier.debris, island, pose);
        Some(Born { number, island, gauge, flight })
    }

    /// Makes cosmetic debris of a piece. A new fragment comes with the frame of its chunk.
    fn let_go(&mut self, piece: PieceId, frame: Option<(Pose, Motion)>, scatter: Scatter) {
        let (pose, motion) = frame.unwrap_or_else(|| self.lift(piece));
        let (mean, spread) = (from_grid(scatter.mean, SCATTER_STEPS), scatter.spread as f32 / SCATTER_STEPS);
        let (stray, spin) = (self.random.in_unit_ball(), self.random.in_unit_ball() * SPIN);
        let solid = self.instance().solid(piece);
        let mut flight = flight_of(&pose, &motion, solid.centre);
        if self.is_whole_state {
            // It is dropped from just above the others, since its place is known only roughly.
            let above = 1.0 / SCATTER_STEPS;
            flight.centre = self.instance().pose.translation + mean + (stray * spread).with_y(above);
        } else {
            flight.linear = mean + stray * spread.max(LEAST_SPREAD);
            flight.angular += spin / solid.hull.bounds().extents().length().max(1.0);
        }
        self.applier.launch(piece, flight);
    }

    fn turn_to_dust(&mut self, piece: PieceId) {
        if self.instance().holder(piece) == Holder::Dust {
            return;
        }
        let (pose, motion) = self.end(piece, PieceChange::Dust);
        let (solid, material) = (self.instance().solid(piece), self.instance().material_id(piece));
        let (at, volume) = (pose.transform_point(solid.centre), solid.volume);
        self.report(Event::Dust { building: self.building, material, at, volume, velocity: motion.at(at) });
    }

    /// Ends a piece as dust or split, and returns how it last moved.
    fn end(&mut self, piece: PieceId, change: fn(PieceId, Option<RecordedPose>) -> PieceChange) -> (Pose, Motion) {
        let (pose, motion) = self.lift(piece);
        let last = Pose::from_parts(pose.translation, pose.rotation.normalize());
        self.applier.apply(&change(piece, Some(last.into())));
        (pose, motion)
    }

    fn report(&mut self, event: Event) {
        if !self.is_whole_state {
            self.applier.world.report.events.push(event);
        }
    }
}
