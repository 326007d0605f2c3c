//! Keeps every building of a world as a few skinned meshes, and lists what changes of them.

use super::material::{Material, MaterialKey, Style};
use super::mesh::seen_facets;
use super::model::{Model, ModelId};
use super::store::{Batch, BatchId, Bone, Change, Store};
use crate::api::destruction::Destruction;
use crate::api::view::BuildingView;
use crate::api::view::facts::Piece;
use crate::data::archetype::{Archetype, Chunk};
use crate::data::geometry::Solid;
use crate::data::id::{BuildingId, ChunkId, Id, PieceId};
use crate::data::stamp::Stamp;
use crate::data::state::Lod;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A batch of fragments takes no more once it has this many vertices, since it is uploaded again whenever it grows.
const MOST_GROWING_VERTICES: usize = 12_000;

/// What all buildings of one archetype share, at any scale.
struct Kind {
    /// This keeps its address from being reused.
    archetype: Arc<Archetype>,
    styles: BTreeMap<Style, MaterialKey>,
    /// The intact building from near and from afar.
    intact: [ModelId; 2],
    /// Its chunks in order. They are made with the first building, so that the first hit has nothing to upload.
    chunks: Vec<ModelId>,
    buildings: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Intact { is_far: bool },
    Broken { resets: u32 },
}

/// The batches of one building.
struct Drawn {
    kind: usize,
    form: Form,
    stamp: Option<Stamp>,
    /// Those with the archetype's models, and those with models of their own.
    shared: Vec<BatchId>,
    own: Vec<BatchId>,
    /// The place in `own` and the bone of each fragment, unless it was gone before it was ever drawn.
    fragments: Vec<Option<(usize, usize)>>,
    /// The same for the chunks that show their damaged form.
    damaged: BTreeMap<ChunkId, (usize, usize)>,
}

/// Every building as skinned meshes, which any engine draws with its standard materials.
///
/// An intact building is one batch with one bone. A broken one has a bone for each piece.
///
#[doc = crate::api::example!()]
/// let mut batches = draw::Batches::default();
/// // In each frame:
/// batches.update(&destruction);
/// for change in batches.changes() {
///     if let draw::Change::BatchAdded(id) = *change {
///         assert_eq!(batches.batch(id).unwrap().bones.len(), 1);
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Batches {
    /// The kinds are listed by their archetype's address.
    kinds: BTreeMap<usize, Kind>,
    drawn: BTreeMap<BuildingId, Drawn>,
    store: Store,
}

impl Batches {
    /// No model has more bones than this.
    pub const MOST_BONES: usize = 256;

    /// Catches up with the world, after any number of steps. It follows
    /// [`set_display_lag`](Destruction::set_display_lag).
    pub fn update(&mut self, destruction: &Destruction) {
        self.store.changes.clear();
        for (_, gone) in self.drawn.extract_if(.., |&id, _| destruction.building(id).is_none()) {
            self.kinds.entry(gone.kind).and_modify(|kind| kind.buildings -= 1);
            gone.remove(&mut self.store);
        }
        destruction.buildings().for_each(|building| self.update_building(&building));
        for (_, kind) in self.kinds.extract_if(.., |_, kind| kind.buildings == 0) {
            kind.intact.into_iter().chain(kind.chunks).for_each(|model| self.store.remove_model(model));
            for key in kind.styles.into_values() {
                self.store.materials.remove(key);
                self.store.changes.push(Change::MaterialRemoved(key));
            }
        }
        self.store.list_posed();
    }

    /// Returns what the last update changed, in the order to do it in.
    pub fn changes(&self) -> &[Change] {
        &self.store.changes
    }

    /// Returns a material, until it is removed.
    pub fn material(&self, key: MaterialKey) -> Option<&Material> {
        self.store.materials.get(key)
    }

    /// Returns a model, until it is removed.
    pub fn model(&self, id: ModelId) -> Option<&Model> {
        self.store.models.get(id)
    }

    /// Returns a batch, until it is removed.
    pub fn batch(&self, id: BatchId) -> Option<&Batch> {
        self.store.batches.get(id)
    }

    /// Returns every batch.
    pub fn iter(&self) -> impl Iterator<Item = (BatchId, &Batch)> {
        self.store.batches.iter()
    }

    fn update_building(&mut self, building: &BuildingView) {
        let form = if building.is_intact() {
            Form::Intact { is_far: building.lod() != Lod::Full }
        } else {
            Form::Broken { resets: building.instance.resets }
        };
        let known = self.drawn.get(&building.id()).map(|drawn| drawn.form);
        if known == Some(form) && building.is_intact() {
            return;
        }
        let (store, archetype) = (&mut self.store, building.archetype().unscaled());
        let kind = self.kinds.entry(Arc::as_ptr(archetype).addr()).or_insert_with(|| Kind::new(store, archetype));
        kind.buildings += usize::from(known.is_none());
        if known != Some(form) {
            let drawn = Drawn::new(store, kind, building, form);
            self.drawn.insert(building.id(), drawn).inspect(|old| old.remove(store));
        }
        if let Some(drawn) = self.drawn.get_mut(&building.id()).filter(|_| !building.is_intact()) {
            drawn.follow(store, kind, building);
        }
    }
}

impl Kind {
    fn new(store: &mut Store, archetype: &Arc<Archetype>) -> Self {
        let mut styles = BTreeMap::new();
        let intact = [Lod::Full, Lod::Coarse].map(|lod| {
            store.add_model(archetype, &mut styles, Model::default(), |model, palette| {
                model.add_bone(palette, seen_facets(archetype, lod))
            })
        });
        let of_chunks = |chunks: &[Chunk]| {
            store.add_model(archetype, &mut styles, Model::default(), |model, palette| {
                for chunk in chunks {
                    model.add_bone(palette, chunk.solid.facets().map(|facet| (facet, chunk)));
                }
            })
        };
        let chunks = archetype.chunks().chunks(Batches::MOST_BONES).map(of_chunks).collect();
        Self { archetype: archetype.clone(), styles, intact, chunks, buildings: 0 }
    }
}

impl Drawn {
    fn new(store: &mut Store, kind: &Kind, building: &BuildingView, form: Form) -> Self {
        let models = match form {
            Form::Intact { is_far } => &[kind.intact[usize::from(is_far)]][..],
            Form::Broken { .. } => &kind.chunks,
        };
        let bone = Bone::at(building.pose(), building.archetype().scale());
        let shared = models.iter().map(|&model| store.add_batch(building.id(), model, Vec::new(), bone)).collect();
        let (kind, damaged) = (Arc::as_ptr(&kind.archetype).addr(), BTreeMap::new());
        Self { kind, form, stamp: None, shared, own: Vec::new(), fragments: Vec::new(), damaged }
    }

    fn remove(&self, store: &mut Store) {
        self.shared.iter().for_each(|&batch| _ = store.remove_batch(batch));
        self.own.iter().for_each(|&batch| _ = store.remove_own(batch));
    }

    /// Gives bones to what is new, and poses the pieces that may have changed.
    fn follow(&mut self, store: &mut Store, kind: &mut Kind, building: &BuildingView) {
        let archetype = building.archetype();
        let changed = self.stamp.replace(building.stamp()).and_then(|stamp| building.changed_since(stamp));
        let mut changed: Vec<PieceId> = match changed {
            Some(changed) => changed.collect(),
            None => (0..building.piece_count()).map(PieceId::from_index).collect(),
        };
        let first_new = archetype.chunks().len() + self.fragments.len();
        changed.extend((first_new..building.piece_count()).map(PieceId::from_index));
        let pieces = || changed.iter().filter_map(|&piece| building.piece(piece));

        self.fragments.resize(building.piece_count() - archetype.chunks().len(), None);
        let mut new = BTreeMap::new();
        for piece in pieces().filter(Piece::is_solid) {
            let solid = match piece.id.index().checked_sub(archetype.chunks().len()) {
                Some(fragment) => self.fragments[fragment].is_none().then_some(piece.solid),
                None if piece.damage > 0.0 && !self.damaged.contains_key(&piece.chunk) => {
                    archetype.damaged(piece.chunk)
                }
                None => None,
            };
            new.extend(solid.map(|solid| (piece.id, (solid, piece.chunk))));
        }
        self.add_bones(store, kind, building, new);
        pieces().for_each(|piece| self.pose(store, archetype, &piece));
    }

    /// Fills up the last of its own batches, and begins others. A batch that grows is replaced, with its model.
    fn add_bones(
        &mut self,
        store: &mut Store,
        kind: &mut Kind,
        building: &BuildingView,
        mut new: BTreeMap<PieceId, (&Solid, ChunkId)>,
    ) {
        let archetype = building.archetype();
        let has_room =
            |model: &Model| model.bone_count() < Batches::MOST_BONES && model.vertex_count() < MOST_GROWING_VERTICES;
        while !new.is_empty() {
            let open = self.own.pop_if(|last| has_room(&store.models[store.batches[*last].model]));
            let (model, bones) = open.and_then(|open| store.remove_own(open)).unwrap_or_default();
            let model = store.add_model(archetype, &mut kind.styles, model, |model, palette| {
                while has_room(model)
                    && let Some((piece, (solid, chunk))) = new.pop_first()
                {
                    let place = (self.own.len(), model.bone_count());
                    match piece.index().checked_sub(archetype.chunks().len()) {
                        Some(fragment) => self.fragments[fragment] = Some(place),
                        None => _ = self.damaged.insert(chunk, place),
                    }
                    model.add_bone(palette, solid.facets().map(|facet| (facet, &archetype.chunks()[chunk])));
                }
            });
            self.own.push(store.add_batch(building.id(), model, bones, Bone::HIDDEN));
        }
    }

    fn pose(&self, store: &mut Store, archetype: &Archetype, piece: &Piece) {
        let bone = |scale| if piece.is_solid() { Bone::at(piece.pose, scale) } else { Bone::HIDDEN };
        let index = piece.id.index();
        let own = match index.checked_sub(archetype.chunks().len()) {
            Some(fragment) => self.fragments[fragment],
            None => {
                let damaged = self.damaged.get(&piece.chunk).copied();
                let whole = if damaged.is_some() { Bone::HIDDEN } else { bone(archetype.scale()) };
                store.set_bone(self.shared[index / Batches::MOST_BONES], index % Batches::MOST_BONES, whole);
                damaged
            }
        };
        // A building's own models are made at its scale.
        own.inspect(|&(batch, place)| store.set_bone(self.own[batch], place, bone(1.0)));
    }
}
