//! The models on the graphics card, each uploaded once and freed when nothing shows it.

use super::coarse::{self, Coarse};
use super::scenery::SceneryModels;
use super::variants::Variants;
use super::{PropShape, bars, finishes, mesh};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use topple_render::{Model, ModelData, Pattern, RenderError, Renderer, Srgb, Surface};
use topple_sim::math::Vec3;
use topple_sim::{Archetype, BuildingId, BuildingView, Destruction, Id, PieceId};

const IRON: Srgb = Srgb([44, 46, 52]);
const PROP: Srgb = Srgb([226, 168, 52]);

/// New fragments are kept in a model of their own until there are this many, and a quarter as many as the old.
const MIN_MERGED: usize = 128;

/// The models of one archetype. Each is made when it is first drawn.
struct ArchetypeModels {
    archetype: Arc<Archetype>,
    chunks: Option<Model>,
    /// The merged models of the intact building, by level of detail.
    coarse: BTreeMap<u8, Rc<Coarse>>,
    variants: Option<Variants>,
}

/// The fragments that have appeared in one building. Most fragments never do, and shards are not baked.
struct Fragments {
    building: BuildingId,
    archetype: Arc<Archetype>,
    /// The fragments' centres, which tell after a rewind whether they are still the same fragments.
    centres: Vec<Vec3>,
    /// Old and new fragments have a model each, so that a collapse does not upload them all in every frame.
    models: Vec<(Range<usize>, Model)>,
}

pub struct Models {
    /// The projectiles' sphere, whose radius is 1.
    pub ball: Model,
    pub rods: Model,
    pub scenery: SceneryModels,
    archetypes: Vec<ArchetypeModels>,
    fragments: Vec<Fragments>,
    props: Vec<(PropShape, Model)>,
}

impl Models {
    pub fn new(renderer: &Renderer) -> Result<Self, RenderError> {
        let ball = renderer.upload(&ModelData::sphere(1.0, Surface::plain(IRON).with_pattern(Pattern::Metal)))?;
        let rods = renderer.upload(&bars::model())?;
        Ok(Self {
            ball,
            rods,
            archetypes: Vec::new(),
            fragments: Vec::new(),
            props: Vec::new(),
            scenery: SceneryModels::default(),
        })
    }

    pub fn free_buildings(&mut self) {
        self.archetypes.clear();
        self.fragments.clear();
    }

    pub fn free_unused(&mut self, destruction: &Destruction) {
        self.archetypes
            .retain(|known| destruction.buildings().any(|shown| Arc::ptr_eq(shown.archetype(), &known.archetype)));
        self.fragments.retain(|known| {
            let shown = destruction.building(known.building);
            shown.is_some_and(|shown| !shown.is_intact() && Arc::ptr_eq(shown.archetype(), &known.archetype))
        });
        finishes::free_unused_images();
    }

    fn models_of(&mut self, archetype: &Arc<Archetype>) -> &mut ArchetypeModels {
        let known = self.archetypes.iter().position(|known| Arc::ptr_eq(&known.archetype, archetype));
        let index = known.unwrap_or_else(|| {
            self.archetypes.push(ArchetypeModels {
                archetype: archetype.clone(),
                chunks: None,
                coarse: BTreeMap::new(),
                variants: None,
            });
            self.archetypes.len() - 1
        });
        &mut self.archetypes[index]
    }

    pub fn chunks(&mut self, renderer: &Renderer, archetype: &Arc<Archetype>) -> Result<Model, RenderError> {
        let kept = &mut self.models_of(archetype).chunks;
        if let Some(model) = kept {
            return Ok(model.clone());
        }
        let solids = archetype.chunks().iter().map(|chunk| (&chunk.solid, chunk));
        Ok(kept.insert(renderer.upload(&mesh::model(archetype, solids))?).clone())
    }

    pub fn coarse(
        &mut self,
        renderer: &Renderer,
        archetype: &Arc<Archetype>,
        level: u8,
    ) -> Result<Rc<Coarse>, RenderError> {
        let (kept, level) = (&mut self.models_of(archetype).coarse, coarse::supplied_level(archetype, None, level));
        if let Some(coarse) = kept.get(&level) {
            return Ok(coarse.clone());
        }
        let coarse = Rc::new(Coarse::new(renderer, archetype, level)?);
        kept.insert(level, coarse.clone());
        Ok(coarse)
    }

    pub fn variants(&mut self, renderer: &Renderer, archetype: &Arc<Archetype>) -> Result<Variants, RenderError> {
        match &mut self.models_of(archetype).variants {
            Some(variants) => Ok(variants.clone()),
            kept => Ok(kept.insert(Variants::new(renderer, archetype)?).clone()),
        }
    }

    /// Returns a building's fragments as at most two models, each with the indices of its pieces in the building.
    pub fn fragments(
        &mut self,
        renderer: &Renderer,
        building: &BuildingView,
    ) -> Result<&[(Range<usize>, Model)], RenderError> {
        let (archetype, id) = (building.archetype(), building.id());
        let pieces = |range: Range<usize>| range.filter_map(|index| building.piece(PieceId::from_index(index)));
        let all = archetype.chunks().len()..building.piece_count();
        let centres: Vec<Vec3> = pieces(all.clone()).map(|piece| piece.solid.centre()).collect();
        self.fragments.retain(|known| known.building != id || centres.starts_with(&known.centres));
        let index = self.fragments.iter().position(|known| known.building == id).unwrap_or_else(|| {
            self.fragments.push(Fragments {
                building: id,
                archetype: archetype.clone(),
                centres: Vec::new(),
                models: Vec::new(),
            });
            self.fragments.len() - 1
        });

        let known = &mut self.fragments[index];
        if centres.len() > known.centres.len() {
            let old = known.models.first().map_or(0, |(range, _)| range.len());
            let keeps_old = old > 0 && all.len() - old < MIN_MERGED.max(old / 4);
            let range = all.start + if keeps_old { old } else { 0 }..all.end;
            let solids = pieces(range.clone()).map(|piece| (piece.solid, &archetype.chunks()[piece.chunk]));
            let model = renderer.upload(&mesh::model(archetype, solids))?;
            known.models.truncate(keeps_old.into());
            known.models.push((range, model));
            known.centres = centres;
        }
        Ok(&known.models)
    }

    /// Returns a model for each shape. Models of the last call that are not asked for again are freed.
    pub fn props(
        &mut self,
        renderer: &Renderer,
        wanted: impl Iterator<Item = PropShape>,
    ) -> Result<Vec<Model>, RenderError> {
        let old = std::mem::take(&mut self.props);
        for shape in wanted {
            let known = old.iter().chain(&self.props).find(|known| known.0 == shape);
            let model = match (known, shape) {
                (Some((_, model)), _) => model.clone(),
                (None, PropShape::Box { size }) => renderer.upload(&mesh::cuboid(PROP, size))?,
                (None, PropShape::Capsule { radius, height }) => {
                    renderer.upload(&ModelData::capsule(radius, height, Surface::plain(PROP)))?
                }
            };
            self.props.push((shape, model));
        }
        Ok(self.props.iter().map(|(_, model)| model.clone()).collect())
    }
}
