//! The models on the graphics card, each uploaded once and freed when nothing shows it.

use super::coarse::{self, Coarse};
use super::looks::Looks;
use super::ruins::Ruins;
use super::scenery::SceneryModels;
use super::variants::Variants;
use super::{PropShape, bars, finishes, mesh};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use topple_render::{Model, ModelData, Pattern, RenderError, Renderer, Srgb, Surface};
use topple_sim::{Archetype, Destruction};

const IRON: Srgb = Srgb([44, 46, 52]);
const PROP: Srgb = Srgb([226, 168, 52]);

/// The models of one archetype, which its scaled copies share. Each is made when it is first drawn.
struct ArchetypeModels {
    archetype: Arc<Archetype>,
    chunks: Option<Model>,
    /// The merged models of the intact building, by level of detail.
    coarse: BTreeMap<u8, Rc<Coarse>>,
    variants: Option<Variants>,
}

pub struct Models {
    /// The projectiles' sphere, whose radius is 1.
    pub ball: Model,
    pub rods: Model,
    pub scenery: SceneryModels,
    archetypes: Vec<ArchetypeModels>,
    pub ruins: Ruins,
    /// The models were made in these looks.
    pub looks: Looks,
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
            ruins: Ruins::default(),
            looks: Looks::default(),
            props: Vec::new(),
            scenery: SceneryModels::default(),
        })
    }

    pub fn free_buildings(&mut self) {
        self.archetypes.clear();
        self.ruins = Ruins::default();
    }

    /// Frees the models that would be drawn another way in these looks.
    pub fn set_looks(&mut self, looks: Looks) {
        if looks == self.looks {
            return;
        }
        if self.archetypes.extract_if(.., |known| !looks.agree_on(&self.looks, &known.archetype)).count() > 0 {
            self.ruins = Ruins::default();
        }
        self.looks = looks;
    }

    pub fn free_unused(&mut self, destruction: &Destruction, is_exploded: bool) {
        self.archetypes.retain(|known| {
            destruction.buildings().any(|shown| Arc::ptr_eq(shown.archetype().unscaled(), &known.archetype))
        });
        self.ruins.free_unused(destruction, is_exploded);
        finishes::free_unused_images();
    }

    fn models_of(&mut self, archetype: &Arc<Archetype>) -> (&mut ArchetypeModels, &Looks) {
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
        (&mut self.archetypes[index], &self.looks)
    }

    pub fn chunks(&mut self, renderer: &Renderer, archetype: &Arc<Archetype>) -> Result<Model, RenderError> {
        let archetype = archetype.unscaled();
        let (ArchetypeModels { chunks: kept, .. }, looks) = self.models_of(archetype);
        if let Some(model) = kept {
            return Ok(model.clone());
        }
        let solids = archetype.chunks().iter().map(|chunk| (&chunk.solid, chunk));
        Ok(kept.insert(renderer.upload(&mesh::model(archetype, looks, solids))?).clone())
    }

    pub fn coarse(
        &mut self,
        renderer: &Renderer,
        archetype: &Arc<Archetype>,
        level: u8,
    ) -> Result<Rc<Coarse>, RenderError> {
        let archetype = archetype.unscaled();
        let (ArchetypeModels { coarse: kept, .. }, looks) = self.models_of(archetype);
        let level = coarse::supplied_level(archetype, None, level);
        if let Some(coarse) = kept.get(&level) {
            return Ok(coarse.clone());
        }
        let coarse = Rc::new(Coarse::new(renderer, archetype, looks, level)?);
        kept.insert(level, coarse.clone());
        Ok(coarse)
    }

    pub fn variants(&mut self, renderer: &Renderer, archetype: &Arc<Archetype>) -> Result<Variants, RenderError> {
        let archetype = archetype.unscaled();
        let (known, looks) = self.models_of(archetype);
        match &mut known.variants {
            Some(variants) => Ok(variants.clone()),
            kept => Ok(kept.insert(Variants::new(renderer, archetype, looks)?).clone()),
        }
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
