//! The models on the graphics card, each uploaded once and freed when nothing shows it.

use super::coarse::Coarse;
use super::mesh;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use topple_render::{Model, ModelData, Pattern, RenderError, Renderer, Srgb, Surface};
use topple_sim::design::Project;
use topple_sim::math::Vec3;
use topple_sim::{Archetype, BuildingId, BuildingView, Destruction, Id, PieceId};

const IRON: Srgb = Srgb([44, 46, 52]);
const SCENERY: Srgb = Srgb([132, 136, 128]);
/// New fragments are kept in a model of their own until there are this many, and a quarter as many as the old.
const FEWEST_MERGED: usize = 128;

/// Each is made when it is first seen.
struct Shapes {
    archetype: Arc<Archetype>,
    chunks: Option<Model>,
    coarse: Option<Rc<Coarse>>,
}

/// Most fragments are never seen, and shards are not baked, so this holds only those that have appeared.
struct Fragments {
    building: BuildingId,
    archetype: Arc<Archetype>,
    /// Tells whether they are still the same ones, after a rewind.
    centres: Vec<Vec3>,
    /// The old and the new, so that a collapse does not upload them all in every frame.
    models: Vec<(Range<usize>, Model)>,
}

pub struct Models {
    /// Of radius 1.
    pub ball: Model,
    shapes: Vec<Shapes>,
    fragments: Vec<Fragments>,
    scenery: Vec<(Vec3, Model)>,
}

impl Models {
    pub fn new(renderer: &Renderer) -> Result<Self, RenderError> {
        let ball =
            renderer.upload(&ModelData::sphere(1.0, Surface { pattern: Pattern::Metal, ..Surface::plain(IRON) }))?;
        Ok(Self { ball, shapes: Vec::new(), fragments: Vec::new(), scenery: Vec::new() })
    }

    pub fn forget_unused(&mut self, destruction: &Destruction, project: &Project) {
        self.shapes
            .retain(|known| destruction.buildings().any(|shown| Arc::ptr_eq(shown.archetype(), &known.archetype)));
        self.fragments.retain(|known| {
            let shown = destruction.building(known.building);
            shown.is_some_and(|shown| !shown.is_intact() && Arc::ptr_eq(shown.archetype(), &known.archetype))
        });
        if self.scenery.len() > project.scenery.len() {
            self.scenery.clear();
        }
    }

    fn shapes(&mut self, archetype: &Arc<Archetype>) -> &mut Shapes {
        let known = self.shapes.iter().position(|known| Arc::ptr_eq(&known.archetype, archetype));
        let index = known.unwrap_or_else(|| {
            self.shapes.push(Shapes { archetype: archetype.clone(), chunks: None, coarse: None });
            self.shapes.len() - 1
        });
        &mut self.shapes[index]
    }

    pub fn chunks(&mut self, renderer: &Renderer, archetype: &Arc<Archetype>) -> Result<Model, RenderError> {
        let kept = &mut self.shapes(archetype).chunks;
        if let Some(model) = kept {
            return Ok(model.clone());
        }
        let solids = archetype.chunks().iter().map(|chunk| (&chunk.solid, chunk));
        Ok(kept.insert(renderer.upload(&mesh::model(archetype, solids))?).clone())
    }

    pub fn coarse(&mut self, renderer: &Renderer, archetype: &Arc<Archetype>) -> Result<Rc<Coarse>, RenderError> {
        match &mut self.shapes(archetype).coarse {
            Some(coarse) => Ok(coarse.clone()),
            kept => Ok(kept.insert(Coarse::new(renderer, archetype)?.into()).clone()),
        }
    }

    /// At most two models, each with the indices of its pieces in the building.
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
            let keeps_old = old > 0 && all.len() - old < FEWEST_MERGED.max(old / 4);
            let range = all.start + if keeps_old { old } else { 0 }..all.end;
            let solids = pieces(range.clone()).map(|piece| (piece.solid, &archetype.chunks()[piece.chunk]));
            let model = renderer.upload(&mesh::model(archetype, solids))?;
            known.models.truncate(keeps_old.into());
            known.models.push((range, model));
            known.centres = centres;
        }
        Ok(&known.models)
    }

    pub fn scenery(&mut self, renderer: &Renderer, size: Vec3) -> Result<Model, RenderError> {
        if let Some((_, model)) = self.scenery.iter().find(|(known, _)| *known == size) {
            return Ok(model.clone());
        }
        let model = renderer.upload(&mesh::cuboid(SCENERY, size))?;
        self.scenery.push((size, model.clone()));
        Ok(model)
    }
}
