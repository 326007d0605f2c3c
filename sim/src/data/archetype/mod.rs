//! A baked building: immutable, and shared by all its instances.

mod appearance;
mod cache;
mod clusters;
mod cover;
mod graph;
mod hulls;
mod items;
mod scaled;
mod validate;

pub(crate) use graph::{Graph, Link};

pub(crate) use appearance::Appearance;
pub use appearance::{Alpha, Finish, Purpose, StandIn, Wrap};
pub(crate) use clusters::Clusters;
pub(crate) use cover::{Covered, Detail};
pub use items::{BakedMaterial, BakedPart, Bond, Chunk, Storey, Texture};
pub(crate) use items::{Block, Breakup, Origin, Pivot, PlumbLine, Seam, Stop};

use crate::data::geometry::Solid;
use crate::data::id::{BlockId, BondId, ChunkId, MaterialId, PartId, StoreyId, Table};
use crate::data::math::{Aabb, DVec3, Vec3, grown};
use crate::data::tuning::Tuning;
use rapier3d::geometry::SharedShape;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use rapier3d::parry::query::{Ray, RayCast};
use std::sync::{Arc, LazyLock, OnceLock};

/// The tables that a bake produces.
#[derive(Clone, Debug, Default)]
pub(crate) struct Baked {
    pub parts: Table<PartId, BakedPart>,
    pub materials: Table<MaterialId, BakedMaterial>,
    pub blocks: Table<BlockId, Block>,
    pub chunks: Table<ChunkId, Chunk>,
    pub fragments: Vec<Solid>,
    pub bonds: Table<BondId, Bond>,
    /// They are in the order of their chunks, and their bonds are the last.
    pub pivots: Vec<Pivot>,
    /// They are in the order of their bonds.
    pub stops: Vec<Stop>,
    pub storeys: Table<StoreyId, Storey>,
    pub appearance: Appearance,
}

/// A baked building. Its coordinates are those of the intact building, in metres.
pub struct Archetype {
    pub(crate) baked: LazyLock<Baked, Box<dyn FnOnce() -> Baked + Send>>,
    /// The graph and the tree are the original's, if this is a scaled copy.
    pub(crate) graph: Arc<Graph>,
    tree: Arc<Bvh>,
    original: Option<Arc<Archetype>>,
    scale: f32,
    tuning: Tuning,
    bounds: Aabb,
    volume: f64,
    centroid: Vec3,
    pub(crate) lazy: Lazy,
}

/// What is worked out from an archetype when it is first needed.
#[derive(Default)]
pub(crate) struct Lazy {
    intact_shape: OnceLock<SharedShape>,
    pub(super) checksum: OnceLock<u64>,
    clusters: OnceLock<Clusters>,
    boxes: OnceLock<cover::Boxes>,
    hull_thread: OnceLock<()>,
    pub stress_at_rest: cache::LastResult,
}

pub(crate) fn tree_of(chunks: &[Chunk]) -> Bvh {
    let leaves: Vec<Aabb> = chunks.iter().map(|chunk| chunk.solid.hull.bounds()).collect();
    Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves)
}

impl Archetype {
    pub(crate) fn new(baked: Baked, tuning: Tuning) -> Self {
        Self::with_tree(tree_of(&baked.chunks), baked, tuning)
    }

    pub(crate) fn with_tree(tree: Bvh, baked: Baked, tuning: Tuning) -> Self {
        let solids = || baked.chunks.iter().map(|chunk| &chunk.solid);
        let volume: f64 = solids().map(|solid| f64::from(solid.volume)).sum();
        Self {
            graph: Graph::new(&baked).into(),
            tree: tree.into(),
            original: None,
            scale: 1.0,
            bounds: Aabb::from_points_ref(baked.chunks.iter().flat_map(|chunk| chunk.solid.hull.vertices())),
            volume,
            centroid: (solids().map(|solid| solid.centre.as_dvec3() * f64::from(solid.volume)).sum::<DVec3>() / volume)
                .as_vec3(),
            baked: LazyLock::new(Box::new(|| baked)),
            tuning,
            lazy: Lazy::default(),
        }
    }

    /// Returns the parts, in the order of the design.
    pub fn parts(&self) -> &Table<PartId, BakedPart> {
        &self.baked.parts
    }

    /// Returns the materials that the parts use.
    pub fn materials(&self) -> &Table<MaterialId, BakedMaterial> {
        &self.base().baked.materials
    }

    /// Returns the nodes of the support graph.
    pub fn chunks(&self) -> &Table<ChunkId, Chunk> {
        &self.baked.chunks
    }

    /// Returns the edges of the support graph.
    pub fn bonds(&self) -> &Table<BondId, Bond> {
        &self.baked.bonds
    }

    /// The bonds of one chunk.
    pub fn bonds_of(&self, chunk: ChunkId) -> impl Iterator<Item = BondId> + use<'_> {
        self.graph.links(chunk).iter().map(|link| link.bond)
    }

    /// Returns the storeys, from the ground up.
    pub fn storeys(&self) -> &Table<StoreyId, Storey> {
        &self.baked.storeys
    }

    /// Returns the pieces that a chunk breaks into. A pane has none: it is cut where it is hit.
    pub fn fragments(&self, chunk: &Chunk) -> &[Solid] {
        match chunk.breakup {
            Breakup::Fragments { first, count } => &self.baked.fragments[first as usize..][..count as usize],
            Breakup::Shards { .. } => &[],
        }
    }

    /// Returns how a chunk's surface detail lies.
    pub fn texture(&self, chunk: &Chunk) -> &Texture {
        &self.baked.blocks[chunk.block].texture
    }

    /// Returns the shortest way out of the wall or slab that a chunk is part of, to one side or the other.
    pub(crate) fn wall_normal(&self, chunk: ChunkId) -> Vec3 {
        self.texture(&self.baked.chunks[chunk]).origin.turn * Vec3::Z
    }

    /// Returns how thick that wall or slab is, in metres.
    pub(crate) fn wall_thickness(&self, chunk: ChunkId) -> f32 {
        let (own, normal) = (&self.baked.chunks[chunk], self.wall_normal(chunk));
        let solid = self.baked.blocks[own.block].solid.as_ref().unwrap_or(&own.solid);
        let depths = || solid.hull.vertices().iter().map(|corner| corner.dot(normal));
        depths().fold(f32::MIN, f32::max) - depths().fold(f32::MAX, f32::min)
    }

    /// Returns the tuning that the archetype was baked with.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Returns the box around the intact building.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Returns the volume of the intact building, in m³.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// Returns the centre of the intact building's volume.
    pub(crate) fn centroid(&self) -> Vec3 {
        self.centroid
    }

    /// Returns the mass of the intact building, in kg. A material that `tuning` lacks weighs nothing.
    pub fn mass(&self, tuning: &Tuning) -> f64 {
        let density =
            |material: &BakedMaterial| tuning.materials.get(&material.name).map_or(0.0, |found| found.density);
        let densities: Table<MaterialId, f32> = self.materials().iter().map(density).collect();
        let masses = self.base().chunks().iter().map(|chunk| f64::from(chunk.solid.volume * densities[chunk.material]));
        masses.sum::<f64>() * f64::from(self.scale).powi(3)
    }

    /// Returns the chunks that have no path of bonds to an anchor, and so fall untouched.
    pub fn unsupported(&self) -> &[ChunkId] {
        &self.graph.unsupported
    }

    /// Returns the chunks whose boxes meet `bounds`, in no set order.
    pub fn chunks_near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = ChunkId> + 'a {
        let bounds = Aabb::new(bounds.mins / self.scale, bounds.maxs / self.scale);
        self.tree.leaves(move |node| node.aabb().intersects(&bounds)).map(ChunkId)
    }

    /// Returns the chunks whose boxes come within `radius` of a segment, in no set order.
    pub(crate) fn chunks_along(&self, from: Vec3, to: Vec3, radius: f32) -> impl Iterator<Item = ChunkId> {
        let (ray, radius) = (Ray::new(from / self.scale, (to - from) / self.scale), radius / self.scale);
        let is_near = move |node: &BvhNode| grown(node.aabb(), radius).intersects_local_ray(&ray, 1.0);
        self.tree.leaves(is_near).map(ChunkId)
    }

    /// Returns the one collider of every untouched instance.
    pub(crate) fn intact_shape(&self) -> &SharedShape {
        self.lazy.intact_shape.get_or_init(|| {
            if let Some(shape) = self.scaled_intact_shape() {
                return shape;
            }
            let mut shapes = Vec::new();
            self.cover(&self.chunks().ids().collect::<Vec<_>>(), Detail::Exact, |_, shape| shapes.push(shape));
            SharedShape::compound(shapes)
        })
    }

    /// Makes the tables that a collapse needs, which would otherwise be made in the middle of one.
    pub(crate) fn prepare(&self) {
        self.clusters();
        self.boxes();
    }
}

impl std::fmt::Debug for Archetype {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Archetype({} chunks, {} bonds)", self.chunks().len(), self.bonds().len())
    }
}
