//! The commands that make projects, buildings and scenery.

use super::{Editor, Leaving};
use crate::disk::{self, Additions};
use crate::editor::state::State;
use crate::editor::tools::Tool;
use crate::import;
use crate::project::document::{Document, File, Item, SceneryIndex};
use crate::project::edits::{Kind, buildings, scenery, tidy};
use std::path::{Path, PathBuf};
use topple_sim::Name;
use topple_sim::design::{Building, FilePath, Scenery};
use topple_sim::text::{Diagnostic, Source};

impl Editor {
    pub(super) fn new_project(&mut self, root: PathBuf) -> Result<(), Diagnostic> {
        Document::check_is_free(&root)?;
        self.leave(Leaving::ForNew(root))
    }

    pub(super) fn new_building(&mut self) -> Result<(), Diagnostic> {
        let document = self.state.session.document();
        let (name, plot) = (document.free_building_name(buildings::UNTITLED), buildings::plot());
        let file = document.building_file(&name, |path| Source::new(path, &plot))?;
        let west = plot.parts.iter().filter_map(|part| part.shape.corners()).map(|[min, _]| min.x).fold(0.0, f32::min);
        self.add_building("new building", &name, file, west);
        let State { session, view, .. } = &mut self.state;
        view.tool = Tool::Build;
        view.tools.kind = Kind::Room;
        view.expanded = session.history().id_of(&Item::Building(name));
        Ok(())
    }

    /// Adds a building, places it beside the others, and selects and frames it. `west` is the x of its west side.
    pub(super) fn add_building(&mut self, edit: &str, name: &Name, file: File<Building>, west: f32) {
        let mut placement = buildings::beside_the_others(&self.state.run.scene, name.clone(), west);
        placement.at.y = self.state.run.terrain().top_at(placement.at).map_or(0.0, |surface| tidy(surface.y));
        self.state.session.edit(edit, |document| {
            document.buildings.insert(name.clone(), file);
            document.project.edit().placed.push(placement);
        });
        self.state.select(Item::Building(name.clone()));
        self.state.view.wants_framing = true;
    }

    /// Stands a box on the surface in the middle of the view.
    pub(super) fn new_box(&mut self) {
        let middle = self.state.view.camera.target.round();
        self.add_scenery(scenery::new_box(self.state.run.terrain().top_at(middle).unwrap_or(middle)));
    }

    /// A project that has no folder yet gets its copy of the file when it is saved.
    pub(super) fn add_scenery_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let mut additions = Additions::default();
        let mut adopt = || match self.state.session.document().location.own_folder() {
            Some(root) => import::adopt(path, root, root, &mut additions),
            None => std::path::absolute(path).map_err(|error| disk::unwritable(path, &error)),
        };
        let scenery = scenery::of_file(path, || adopt().map(|path| FilePath::new(&path)))?;
        additions.keep();
        self.add_scenery(scenery);
        self.state.view.wants_framing = true;
        Ok(())
    }

    pub(super) fn add_scenery(&mut self, new: Scenery) {
        let session = &mut self.state.session;
        let end = SceneryIndex(session.document().project.get().scenery.len());
        session.edit(&format!("adding {}", scenery::name(&new)), |document| document.project.edit().scenery.push(new));
        self.state.select(Item::Scenery(end));
        self.state.view.tool = Tool::Arrange;
    }
}
