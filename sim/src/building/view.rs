//! What a game can read of a building.

use super::{BuildingId, Cause, EnergySource, Holder, Instance, Reason, Striker};
use crate::archetype::Archetype;
use crate::debris::{DebrisState, Pool, Trigger};
use crate::design::{Lifecycle, LodDistances, Rule};
use crate::geometry::Solid;
use crate::id::{BondId, ChunkId, Id, PieceId, StoreyId};
use crate::lod::Lod;
use crate::math::{Aabb, Pose, Vec3};
use crate::site::Site;
use crate::structure::Structure;
use crate::support::storeys;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

const LONGEST_CHAIN: usize = 64;

/// What a piece is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceState {
    /// Fixed where it was built.
    Standing,
    /// Part of a body that is awake, or on its way down with none.
    Moving,
    /// Part of a body that is asleep, or rubble.
    Resting,
    /// Gone.
    Dust,
    /// Replaced by its fragments.
    Split,
}

/// A chunk or a fragment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// Which piece of its building it is.
    pub id: PieceId,
    /// The chunk that it is, or came from.
    pub chunk: ChunkId,
    /// Its shape, in the intact building's space.
    pub solid: &'a Solid,
    /// What it is doing.
    pub state: PieceState,
    /// Takes its solid to the world. For a piece that is gone, where it last was.
    pub pose: Pose,
    /// Of its centre, in m/s.
    pub velocity: Vec3,
    /// From 0, intact, toward 1, about to let go.
    pub damage: f32,
    /// It is held to the world.
    pub anchored: bool,
    /// The pool that its body is from, if it has one and is not rubble.
    pub pool: Option<Pool>,
    /// What its island is in the physics world, and why, once it is loose.
    pub debris: Option<(DebrisState, Trigger)>,
}

impl Piece<'_> {
    /// Its centre, in the world.
    pub fn centre(&self) -> Vec3 {
        self.pose.transform_point(self.solid.centre)
    }

    /// It is still there to be drawn.
    pub fn is_solid(&self) -> bool {
        !matches!(self.state, PieceState::Dust | PieceState::Split)
    }
}

/// Loose pieces that move as one body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IslandView<'a> {
    /// In order. A carved clump stands for those of its voxels that it still carries.
    pub pieces: &'a [PieceId],
    /// The centre of mass, in the world.
    pub centre: Vec3,
    /// In kg.
    pub mass: f32,
    /// Its body in the game's world, unless it is dropping or merged. The game may push it or remove it.
    pub body: Option<RigidBodyHandle>,
    /// What it is in the physics world.
    pub state: DebrisState,
    /// Why.
    pub trigger: Trigger,
}

/// One measure of what is left of a storey.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// What is left.
    pub now: f32,
    /// What there was at the start.
    pub original: f32,
    /// The share under which the storey fails, if the building has the rule.
    pub fails_under: Option<f32>,
}

impl Tally {
    /// What is left, from 0 to 1.
    pub fn share(&self) -> f32 {
        if self.original > 0.0 { self.now / self.original } else { 1.0 }
    }

    pub(crate) fn fails(&self) -> bool {
        // Exactly at the threshold stands, whatever the rounding.
        self.fails_under.is_some_and(|least| self.share() < least - 1e-5)
    }
}

/// How well a storey is carried.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoreySupport {
    /// Which storey.
    pub storey: StoreyId,
    /// What [`Rule::Counter`] reads: its standing carriers, each worth its material's `support`.
    pub count: Tally,
    /// What [`Rule::Margin`] reads: the area that is solid from floor to ceiling, times `support`.
    pub area: Tally,
    /// A rule has let it go.
    pub failed: bool,
    /// It has failed, and groans: its carriers are yet to let go.
    pub is_groaning: bool,
    /// How far what it carries should be drawn below its pose, in metres. Colliders do not sag.
    pub sag: f32,
}

/// A building, as it is after the last step.
#[derive(Clone, Copy)]
pub struct BuildingView<'a> {
    pub(crate) id: BuildingId,
    pub(crate) instance: &'a Instance,
    pub(crate) site: &'a Site,
}

impl<'a> BuildingView<'a> {
    /// Its id.
    pub fn id(&self) -> BuildingId {
        self.id
    }

    /// The name that it was spawned with. The runner gives each the name of its file.
    pub fn name(&self) -> &'a crate::Name {
        &self.instance.name
    }

    /// Another building of the same site, such as one that a cause or a source of energy names.
    pub fn neighbour(&self, id: BuildingId) -> Option<Self> {
        self.site.buildings.get(id).map(|instance| Self { id, instance, site: self.site })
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

    /// Nothing has harmed it, so it can be drawn as one thing.
    pub fn is_intact(&self) -> bool {
        !self.instance.is_awake()
    }

    /// The share of its volume that still stands.
    pub fn standing(&self) -> f64 {
        (1.0 - self.instance.state.fallen_volume / self.instance.archetype.volume()).max(0.0)
    }

    /// Its level of detail.
    pub fn lod(&self) -> Lod {
        self.instance.lod
    }

    /// The distances at which its detail drops. Nothing if it is pinned at LOD0.
    pub fn lod_distances(&self) -> Option<LodDistances> {
        let own = &self.instance.overrides;
        (own.pin_lod0 != Some(true)).then(|| own.lod.applied_to(self.site.settings.lod))
    }

    /// What becomes of its debris.
    pub fn lifecycle(&self) -> &'a Lifecycle {
        &self.instance.lifecycle
    }

    /// The one collider of its merged rubble, if it has any.
    pub fn rubble_collider(&self) -> Option<ColliderHandle> {
        self.site.debris.rubble_collider(self.id)
    }

    /// Its part of [`Destruction::costs`](crate::Destruction::costs).
    pub fn costs(&self) -> impl Iterator<Item = crate::Cost> + use<> {
        let (id, all) = (self.id, if self.is_intact() { Vec::new() } else { crate::cost::of(self.site) });
        all.into_iter().filter(move |cost| cost.building == id)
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
        self.instance.energy.recent(self.site.seconds, self.site.settings.energy_seconds)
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
        self.instance.archetype.chunks().len() + self.instance.state.fragments.len()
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
        let is_baked_anchor = || instance.archetype.chunks()[chunk].anchor || instance.extra_anchors.contains(&chunk);
        let ended_at = slot.map_or(instance.pose, |slot| slot.ended_at);
        let (state, pose, island) = match instance.holder(carrier) {
            _ if instance.carved(id).is_some() => (PieceState::Split, ended_at, None),
            Holder::Standing => (PieceState::Standing, instance.pose, None),
            Holder::Dust | Holder::Carried => (PieceState::Dust, ended_at, None),
            Holder::Split => (PieceState::Split, ended_at, None),
            Holder::Island(island) => {
                let island = &self.site.debris.islands[island];
                let lag = if island.piece_state() == PieceState::Moving { self.site.display_lag } else { 0.0 };
                (island.piece_state(), island.motion.rewind(island.pose, lag), Some(island))
            }
        };
        Some(Piece {
            id,
            chunk,
            solid,
            state,
            pose,
            velocity: island.map_or(Vec3::ZERO, |island| island.motion.at(pose.transform_point(solid.centre))),
            damage: slot.map_or(0.0, |slot| 1.0 - slot.health),
            anchored: slot.map_or_else(is_baked_anchor, |slot| slot.anchored),
            pool: island.and_then(|island| island.pool),
            debris: island.map(|island| (island.state, island.trigger)),
        })
    }

    /// What has come loose from it and is still there.
    pub fn islands(&self) -> impl Iterator<Item = IslandView<'a>> + use<'a> {
        self.site.debris.of(self.id).map(|(_, island)| IslandView {
            pieces: &island.pieces,
            centre: island.motion.centre,
            mass: island.mass,
            body: island.body,
            state: island.state,
            trigger: island.trigger,
        })
    }

    /// From 1, sound, down to 0, gone.
    pub fn bond_health(&self, bond: BondId) -> f32 {
        self.instance.state.bonds.get(bond).copied().unwrap_or(1.0)
    }

    /// How well each storey is carried, from the ground up.
    pub fn storeys(&self) -> impl Iterator<Item = StoreySupport> + use<'a> {
        let (instance, step) = (self.instance, self.site.step);
        instance.archetype.storeys().ids().map(move |storey| storeys::measure(instance, storey, step))
    }

    /// Some storey groans or sags, so [`storeys`](Self::storeys) has something to show.
    pub fn is_giving_way(&self) -> bool {
        self.instance.state.support.is_giving_way()
    }

    /// Changes whenever its bonds, its anchors or what stands of it do.
    pub fn revision(&self) -> u64 {
        self.instance.state.revision
    }

    /// A copy of what stands, to ask questions of, on any thread.
    pub fn structure(&self) -> Structure {
        Structure::of(self.instance.clone())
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
                    self.site.buildings.get(building).filter(|source| source.state.pieces.get(piece).is_some());
                asked = source.map(|source| (building, source, source.chunk_of(piece)));
            }
        }
        chain.reverse();
        chain
    }
}
