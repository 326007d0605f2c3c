//! The commands that make, copy, rename and delete materials, and give them textures.

use super::Editor;
use crate::analysis::trials::Parameter;
use crate::disk::{self, Additions};
use crate::editor::state::TextureKind;
use crate::editor::tools::ToolSettings;
use crate::editor::widgets::dialog::{self, Answer};
use crate::editor::widgets::swatch::material_choice;
use crate::import;
use crate::project::document::{Item, Location};
use crate::project::edits::materials::{DEFAULT_BASE, exists, is_built_in, successor};
use std::path::Path;
use topple_import::texture;
use topple_sim::Name;
use topple_sim::design::{FilePath, Materials};
use topple_sim::text::Diagnostic;

/// The question about a deletion names this many buildings, and counts the rest.
const MOST_USERS_NAMED: usize = 5;

/// A material that is in use waits here, until the user has chosen what takes its place.
pub struct MaterialDeletion {
    name: Name,
    replacement: Name,
}

impl Editor {
    pub(super) fn new_material(&mut self) {
        let name = self.state.session.document().free_material_name("new material");
        self.state.session.edit("new material", |document| {
            document.change_material(&name, |own| own.like = Some(DEFAULT_BASE.into()));
        });
        self.state.select(Item::Material(name));
    }

    pub(super) fn duplicate_material(&mut self, of: &Name) {
        let name = self.state.session.document().free_material_name(of.as_str());
        self.state.session.edit(&format!("duplicating {of}"), |document| document.copy_material(of, &name));
        self.state.select(Item::Material(name));
    }

    /// Warns, and returns true, if buildings that are not open may use the project's materials.
    fn refuses_for_unseen_users(&mut self, verb: &str) -> bool {
        let is_partial = matches!(self.state.session.document().location, Location::Building { project: Some(_), .. });
        if is_partial {
            self.notices.warn(format!("Open the whole project to {verb} a material. Its other buildings may use it"));
        }
        is_partial
    }

    pub(super) fn rename_material(&mut self, old: &Name, new: &Name) {
        let materials = self.state.session.document().materials.get();
        if !exists(materials, old) || new.as_str().is_empty() {
            return;
        }
        if new == old && is_built_in(old) {
            return self.notices.warn(format!("{old} is built in, so it keeps its spelling. Give it another name"));
        }
        if new != old && exists(materials, new) {
            return self.notices.warn(format!("There is already a material called {new}, in some letter case"));
        }
        if self.refuses_for_unseen_users("rename") {
            return;
        }
        let was_selected = self.state.session.history().is_selected(&Item::Material(old.clone()));
        self.state.session.edit(&format!("renaming {old}"), |document| document.rename_material(old, new));
        self.replace_in_tools(old, new);
        for varied in &mut self.state.trials.varied {
            if let Parameter::Material(name, _) = &mut varied.parameter
                && name == old
            {
                name.clone_from(new);
            }
        }
        if was_selected {
            self.state.select(Item::Material(new.clone()));
        }
        if is_built_in(old) {
            self.notices.tell(format!("All that was {old} is now {new}. The built-in {old} stays in the list"));
        }
    }

    /// Deletes a material at once if no building uses it, and otherwise asks what takes its place.
    pub(super) fn delete_material(&mut self, name: &Name) -> Result<(), Diagnostic> {
        if is_built_in(name) {
            self.notices.warn(format!("{name} is built in, so it cannot be deleted"));
            return Ok(());
        }
        if self.refuses_for_unseen_users("delete") {
            return Ok(());
        }
        let document = self.state.session.document();
        let base = document.materials.get().materials.get(name).and_then(|own| own.like.clone());
        let deletion = MaterialDeletion { name: name.clone(), replacement: base.unwrap_or(DEFAULT_BASE.into()) };
        if document.users_of(name).next().is_none() {
            return self.finish_deletion(&deletion);
        }
        self.material_deletion = Some(deletion);
        Ok(())
    }

    fn finish_deletion(&mut self, MaterialDeletion { name, replacement }: &MaterialDeletion) -> Result<(), Diagnostic> {
        let library = self.state.session.document().library()?;
        self.state.session.edit(&format!("deleting {name}"), |document| {
            document.replace_material(name, replacement);
            document.delete_material(name, &library);
        });
        self.replace_in_tools(name, replacement);
        Ok(())
    }

    pub(super) fn ask_about_material_deletion(&mut self) -> Result<(), Diagnostic> {
        let Some(mut deletion) = self.material_deletion.take() else { return Ok(()) };
        let (document, name) = (self.state.session.document(), deletion.name.clone());
        let library = document.library()?;
        // A reload may have taken either material away while the question was open.
        if library.get(&name).and(library.get(&deletion.replacement)).is_none() {
            return Ok(());
        }
        let users: Vec<&str> = document.users_of(&name).map(Name::as_str).collect();
        let mut listed = users[..users.len().min(MOST_USERS_NAMED)].join(", ");
        if users.len() > MOST_USERS_NAMED {
            listed += &format!(" and {} more", users.len() - MOST_USERS_NAMED);
        }
        let detail = format!("It is used in {listed}. Those parts and strokes of paint need another material.");
        let buttons = ["Cancel", "Replace and delete"];
        let answer = dialog::ask_with(&self.context, &format!("Delete {name}?"), &detail, buttons, |ui| {
            ui.add_space(10.0);
            let (help, others) =
                ("What they are made of from now on.", library.names().filter(|other| **other != name));
            if let Some(chosen) = material_choice(ui, "Replace with", help, &library, &deletion.replacement, others) {
                deletion.replacement = chosen;
            }
        });
        match answer {
            Answer::None => self.material_deletion = Some(deletion),
            Answer::Button(0) | Answer::Dismissed => {}
            Answer::Button(_) => self.finish_deletion(&deletion)?,
        }
        Ok(())
    }

    /// A project that has no folder yet gets its copy of the image when it is saved.
    pub(super) fn use_texture(&mut self, name: &Name, kind: TextureKind, path: &Path) -> Result<(), Diagnostic> {
        let document = self.state.session.document();
        let library = document.library()?;
        if library.get(name).is_none() {
            return Err(Diagnostic::new(name.as_str(), "there is no such material"));
        }
        let mean_color = match kind {
            TextureKind::Color => Some(import::read_image(path, texture::mean_color)?),
            TextureKind::Normals => import::read_image(path, texture::check_normals).map(|()| None)?,
        };
        let mut additions = Additions::default();
        let way = match document.location.own_folder() {
            Some(root) => import::adopt_texture(path, root, &mut additions)?,
            None => std::path::absolute(path).map_err(|error| disk::unwritable(path, &error))?,
        };
        additions.keep();
        self.state.session.edit(&format!("{name} {}", kind.label().to_lowercase()), |document| {
            document.change_textures(name, &library, |textures| *kind.file_mut(textures) = Some(FilePath::new(&way)));
            // The swatch and the broken faces show the plain colour, so it should match the image.
            document.change_material(name, |own| own.color = own.color.or(mean_color));
        });
        Ok(())
    }

    fn replace_in_tools(&mut self, old: &Name, new: &Name) {
        let tools = &mut self.state.view.tools;
        let names = tools.build_material.iter_mut().chain([&mut tools.material]);
        names.filter(|name| **name == *old).for_each(|name| name.clone_from(new));
    }

    /// Keeps the tools on materials that exist, after an undo, a redo or a reload has changed them from `old`.
    pub(super) fn keep_tool_materials(&mut self, old: &Materials) {
        let (new, tools) = (self.state.session.document().materials.get(), &mut self.state.view.tools);
        if !exists(new, &tools.material) {
            tools.material = successor(&tools.material, old, new).unwrap_or(ToolSettings::default().material);
        }
        if let Some(gone) = tools.build_material.take_if(|name| !exists(new, name)) {
            tools.build_material = successor(&gone, old, new);
        }
    }
}
