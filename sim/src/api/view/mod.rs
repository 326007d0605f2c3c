//! What a game can read of a building.

pub mod facts;
pub mod hinges;

use crate::data::archetype::Archetype;
use crate::data::design::{Lifecycle, LodDistances, Rule};
use crate::data::id::{BondId, BuildingId, Id, PartId, PieceId};
use crate::data::math::{Aabb, Pose};
use crate::data::stamp::Stamp;
use crate::data::state::{Lod, PieceState, Trigger};
use crate::rules::building::Instance;
use crate::rules::building::causes::{Cause, Reason, Striker};
use crate::rules::building::cosmetic::Driver;
use crate::rules::building::energy::EnergySource;
use crate::rules::building::state::Holder;
use crate::rules::building::tally::StoreySupport;
use crate::rules::structure::Structure;
use crate::rules::support::storeys;
use crate::runtime::cost;
use crate::runtime::cost::Cost;
use crate::runtime::debris::Debris;
use crate::runtime::world::World;
use facts::{IslandView, Piece};
use rapier3d::prelude::ColliderHandle;

const LONGEST_CHAIN: usize = 64;

/// A building, as it is after the last step.
#[derive(Clone, Copy)]
pub struct BuildingView<'a> {
    pub(crate) id: BuildingId,
    pub(crate) instance: &'a Instance,
    pub(crate) debris: &'a Debris,
    pub(crate) world: &'a World,
    pub(crate) display_lag: f32,
}

impl<'a> BuildingView<'a> {
    /// Its id.
    pub fn id(&self) -> BuildingId {
        self.id
    }

    /// The name that it was spawned with. The runner gives each the name of its file.
    pub fn name(&self) -> &'a crate::data::Name {
        &self.instance.name
    }

    /// The number that the game [spawned](crate::Spawn::user_data) it with.
    pub fn user_data(&self) -> u64 {
        self.instance.user_data
    }

    /// Another building of the same world, such as one that a cause or a source of energy names.
    pub fn neighbour(&self, id: BuildingId) -> Option<Self> {
        self.world.buildings.get(id).map(|instance| Self { id, instance, ..*self })
    }

    /// Its archetype, at the scale it was spawned with.
    pub fn archetype(&self) -> &'a std::sync::Arc<Archetype> {
        &self.instance.archetype
    }

    /// Where it stands.
    pub fn pose(&self) -> Pose {
        self.instance.pose
    }

    /// The box around where it stood, in the world.
    pub fn bounds(&self) -> Aabb {
        self.instance.bounds
    }

    /// Nothing has damaged it, so it can be drawn as one thing.
    pub fn is_intact(&self) -> bool {
        !self.instance.is_active()
    }

    /// The share of its volume that still stands. A piece stands until it is dust or cosmetic debris, is 0.5 m from its
    /// place, or has turned by 15°, whether it is fixed or loose.
    pub fn standing(&self) -> f64 {
        self.instance.standing()
    }

    /// The mean height of its matter above its own y = 0, in metres. Dust and cosmetic debris count as lying at
    /// that level.
    pub fn mean_height(&self) -> f32 {
        if self.is_intact() {
            return self.pose().transform_point(self.archetype().centroid()).y - self.pose().translation.y;
        }
        let solid = self.pieces().filter(|piece| piece.is_solid() && !piece.is_cosmetic());
        let moment = solid.map(|piece| f64::from(piece.solid.volume * (piece.centre().y - self.pose().translation.y)));
        (moment.sum::<f64>() / self.archetype().volume()) as f32
    }

    /// The share that still stands of the parts with this name or tag, if it has any.
    pub fn standing_of(&self, part: &crate::data::Name) -> Option<f64> {
        let parts = self.instance.parts_called(part);
        let (stands, all) = self.instance.volumes_of(|part| parts.contains(&part));
        (all > 0.0).then(|| stands / all)
    }

    /// The parts that have been [protected](crate::Destruction::protect).
    pub fn protected(&self) -> impl Iterator<Item = PartId> + use<'a> {
        self.instance.state.hooks.protected()
    }

    /// A set piece is being [played](crate::Destruction::play) on it.
    pub fn is_performing(&self) -> bool {
        self.instance.state.hooks.is_performing
    }

    /// Its level of detail.
    pub fn lod(&self) -> Lod {
        self.instance.lod
    }

    /// The distances at which its detail drops. Nothing if it is pinned at LOD0.
    pub fn lod_distances(&self) -> Option<LodDistances> {
        let own = &self.instance.overrides;
        (own.pin_lod0 != Some(true)).then(|| own.lod.applied_to(self.world.settings.lod))
    }

    /// What becomes of its debris.
    pub fn lifecycle(&self) -> &'a Lifecycle {
        &self.instance.lifecycle
    }

    /// The one collider of its merged rubble, if it has any.
    pub fn rubble_collider(&self) -> Option<ColliderHandle> {
        self.debris.rubble_collider(self.id)
    }

    /// Its part of [`Destruction::costs`](crate::Destruction::costs).
    pub fn costs(&self) -> impl Iterator<Item = Cost> + use<> {
        let id = self.id;
        let World { buildings, report, .. } = self.world;
        let all = if self.is_intact() { Vec::new() } else { cost::of(self.debris, buildings, report) };
        all.into_iter().filter(move |cost| cost.building == id)
    }

    /// The numbers that it runs with.
    pub fn tuning(&self) -> &'a crate::data::tuning::Tuning {
        self.instance.tuning.as_deref().unwrap_or(self.instance.archetype.tuning())
    }

    /// Its support rules.
    pub fn rules(&self) -> &'a [Rule] {
        &self.instance.tuned.rules
    }

    /// The impact energy that it took within the settings' `energy_seconds`, in joules.
    pub fn recent_energy(&self) -> f32 {
        self.recent_hits().fold(0.0, |sum, (_, joules)| sum + joules)
    }

    fn recent_hits(&self) -> impl Iterator<Item = (EnergySource, f32)> {
        self.instance.energy.recent(self.world.now.secs(), self.world.settings.energy_seconds)
    }

    /// The same by source, the largest first.
    pub fn energy_sources(&self) -> Vec<(EnergySource, f32)> {
        let mut sums = std::collections::BTreeMap::new();
        self.recent_hits().for_each(|(source, joules)| *sums.entry(source).or_insert(0.0) += joules);
        let mut sources: Vec<(EnergySource, f32)> = sums.into_iter().collect();
        sources.sort_by(|a, b| b.1.total_cmp(&a.1));
        sources
    }

    /// The impact energy that it has taken in all, in joules.
    pub fn total_energy(&self) -> f64 {
        self.instance.energy.total
    }

    /// The recent energy that fells it at LOD2, in joules.
    pub fn collapse_energy(&self) -> f32 {
        self.instance.tuned.collapse_energy
    }

    /// How many pieces it has had: its chunks, and the fragments so far.
    pub fn piece_count(&self) -> usize {
        self.instance.archetype.base().chunks().len() + self.instance.state.fragments.len()
    }

    /// Every piece that it has had, in the order of their ids.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        let view = *self;
        (0..self.piece_count()).filter_map(move |index| view.piece(PieceId::from_index(index)))
    }

    /// One piece.
    pub fn piece(&self, id: PieceId) -> Option<Piece<'a>> {
        let instance = self.instance;
        let (chunk, solid) = (id.index() < self.piece_count()).then(|| (instance.chunk_of(id), instance.solid(id)))?;
        let carrier = instance.carrier(id);
        let slot = instance.state.pieces.get(carrier);
        let is_baked_anchor = || instance.starts_anchored(chunk);
        let ended_at = instance.state.ended_at(carrier).unwrap_or(instance.pose);
        let cosmetic = instance.cosmetic(id);
        let flight = cosmetic.map(|own| own.flight_at(self.world.now).after(-self.display_lag)).unwrap_or_default();
        let (state, pose, island) = match instance.holder(carrier) {
            _ if instance.carved(id).is_some() => (PieceState::Split, ended_at, None),
            Holder::Standing => (PieceState::Standing, instance.pose, None),
            Holder::Dust | Holder::Carried => (PieceState::Dust, ended_at, None),
            Holder::Cosmetic(own) => (instance.state.cosmetics.get(own).piece_state(), flight.pose(solid.centre), None),
            Holder::Split => (PieceState::Split, ended_at, None),
            Holder::Island(island) => {
                let island = &self.debris.islands[island];
                let lag = if island.piece_state() == PieceState::Moving { self.display_lag } else { 0.0 };
                (island.piece_state(), island.motion.rewind(island.pose, lag), Some(island))
            }
        };
        Some(Piece {
            id,
            chunk,
            part: instance.archetype.chunks()[chunk].part,
            material: instance.material_id(id),
            solid,
            state,
            pose,
            velocity: island.map_or(flight.linear, |island| island.motion.at(pose.transform_point(solid.centre))),
            damage: slot.map_or(0.0, |slot| 1.0 - slot.health),
            anchored: slot.map_or_else(is_baked_anchor, |slot| slot.anchored),
            pool: island.and_then(|island| island.pool),
            debris: island
                .map(|island| (island.state, island.trigger))
                .or(cosmetic.map(|own| (own.debris_state(), Trigger::Broke))),
            gpu_slot: cosmetic.and_then(|own| if let Driver::Solver(slot) = own.driver { Some(slot) } else { None }),
        })
    }

    /// Names the state that its pieces are in, for [`changed_since`](Self::changed_since).
    pub fn stamp(&self) -> Stamp {
        self.instance.stamps[0]
    }

    /// The pieces that may look other than they did at an earlier [`stamp`](Self::stamp): those that the last step
    /// [moved](crate::Destruction::moved) or cracked. Nothing if more than that step lies between, and any may differ.
    pub fn changed_since(&self, earlier: Stamp) -> Option<impl Iterator<Item = PieceId> + use<'a>> {
        let ([now, before], report, id) = (self.instance.stamps, &self.world.report, self.id);
        let is_new = now > report.began;
        let (moved, cracked) = if is_new { (&report.moved[..], &report.cracked[..]) } else { Default::default() };
        let moved = moved.iter().filter(move |moved| moved.building == id).map(|moved| moved.piece);
        let cracked = cracked.iter().filter(move |&&(building, _)| building == id).map(|&(_, chunk)| chunk.into());
        (earlier == now || (is_new && earlier == before)).then(|| moved.chain(cracked))
    }

    /// What has come loose from it and is still there.
    pub fn islands(&self) -> impl Iterator<Item = IslandView<'a>> + use<'a> {
        self.debris.of(self.id).map(|(_, island)| IslandView {
            pieces: &island.pieces,
            centre: island.motion.centre,
            mass: island.mass,
            body: island.body,
            state: island.state,
            trigger: island.trigger,
            awaits_split: island.awaits_split,
        })
    }

    /// From 1, sound, down to 0, gone.
    pub fn bond_health(&self, bond: BondId) -> f32 {
        self.instance.state.bonds.get(bond).copied().unwrap_or(1.0)
    }

    /// How well each storey is carried, from the ground up.
    pub fn storeys(&self) -> impl Iterator<Item = StoreySupport> + use<'a> {
        let instance = self.instance;
        instance.archetype.storeys().ids().map(move |storey| storeys::measure(instance, storey))
    }

    /// Some storey groans, so [`storeys`](Self::storeys) has something to show.
    pub fn is_giving_way(&self) -> bool {
        self.instance.state.support.is_giving_way()
    }

    /// Changes whenever its bonds, its anchors or what stands of it do.
    pub fn revision(&self) -> u64 {
        self.instance.state.revision
    }

    /// A copy of what stands, to ask questions of, on any thread.
    pub fn structure(&self) -> Structure {
        Structure::of(self.instance.clone(), self.world.gravity)
    }

    /// Why a piece fell: the first cause first. Empty while it stands.
    pub fn why(&self, piece: PieceId) -> Vec<Cause> {
        let mut chain = Vec::new();
        let mut asked = self.piece(piece).map(|piece| (self.id, self.instance, piece.chunk));
        while let Some((id, instance, chunk)) = asked.take().filter(|_| chain.len() < LONGEST_CHAIN) {
            chain.extend(instance.state.causes.back_from(id, chunk));
            // Debris fell for reasons of its own, in this building or another.
            if let Some(&Cause { reason: Reason::Hit { by: Striker::Debris { building, piece }, .. }, .. }) =
                chain.last()
            {
                let source =
                    self.world.buildings.get(building).filter(|source| source.state.pieces.get(piece).is_some());
                asked = source.map(|source| (building, source, source.chunk_of(piece)));
            }
        }
        chain.reverse();
        chain
    }
}
