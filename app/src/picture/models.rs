//! The models on the graphics card, each uploaded once and freed when nothing shows it.

use super::mesh;
use std::sync::Arc;
use topple_render::{Model, ModelData, Pattern, RenderError, Renderer, Srgb, Surface};
use topple_sim::design::Project;
use topple_sim::math::Vec3;
use topple_sim::{Archetype, BuildingId, BuildingView, Destruction};

const IRON: Srgb = Srgb([44, 46, 52]);
const SCENERY: Srgb = Srgb([112, 116, 112]);

/// The fragments that one building had when their model was made.
struct Fragments {
    building: BuildingId,
    centres: Vec<Vec3>,
    model: Model,
}

pub struct Models {
    /// Of radius 1.
    pub ball: Model,
    chunks: Vec<(Arc<Archetype>, Model)>,
    fragments: Vec<Fragments>,
    scenery: Vec<(Vec3, Model)>,
}

impl Models {
    pub fn new(renderer: &Renderer) -> Result<Self, RenderError> {
        let ball =
            renderer.upload(&ModelData::sphere(1.0, Surface { pattern: Pattern::Metal, ..Surface::plain(IRON) }))?;
        Ok(Self { ball, chunks: Vec::new(), fragments: Vec::new(), scenery: Vec::new() })
    }

    pub fn forget_unused(&mut self, destruction: &Destruction, project: &Project) {
        self.chunks
            .retain(|(archetype, _)| destruction.buildings().any(|shown| Arc::ptr_eq(shown.archetype(), archetype)));
        self.fragments.retain(|known| destruction.building(known.building).is_some_and(|shown| !shown.is_intact()));
        if self.scenery.len() > project.scenery.len() {
            self.scenery.clear();
        }
    }

    pub fn chunks(&mut self, renderer: &Renderer, archetype: &Arc<Archetype>) -> Result<Model, RenderError> {
        if let Some((_, model)) = self.chunks.iter().find(|(known, _)| Arc::ptr_eq(known, archetype)) {
            return Ok(model.clone());
        }
        let model =
            renderer.upload(&mesh::model(archetype, archetype.chunks().iter().map(|chunk| (&chunk.solid, chunk))))?;
        self.chunks.push((archetype.clone(), model.clone()));
        Ok(model)
    }

    /// Most fragments are never seen, and shards are not baked, so this holds only those that have appeared.
    pub fn fragments(&mut self, renderer: &Renderer, building: &BuildingView) -> Result<Model, RenderError> {
        let archetype = building.archetype();
        let pieces = || building.pieces().skip(archetype.chunks().len());
        let centres: Vec<Vec3> = pieces().map(|piece| piece.solid.centre()).collect();
        self.fragments.retain(|known| known.building != building.id() || known.centres == centres);
        if let Some(known) = self.fragments.iter().find(|known| known.building == building.id()) {
            return Ok(known.model.clone());
        }
        let model = renderer
            .upload(&mesh::model(archetype, pieces().map(|piece| (piece.solid, &archetype.chunks()[piece.chunk]))))?;
        self.fragments.push(Fragments { building: building.id(), centres, model: model.clone() });
        Ok(model)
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
