//! Writes a document to its files, and takes in what other programs write there.

use super::location::{BUILDINGS_FOLDER, MATERIALS_FILE, PROJECT_FILE, SCENARIOS_FOLDER, folder_of, member};
use super::{Document, File, Location};
use crate::import;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use topple_sim::Name;
use topple_sim::design::{Design, FilePath, Placement, Shape};
use topple_sim::text::{Diagnostic, Source};

/// The way from `folder` to `file`, both of which exist. Absolute if they share no root.
pub fn relative_path(folder: &Path, file: &Path) -> std::io::Result<PathBuf> {
    let (folder, file) = (folder.canonicalize()?, file.canonicalize()?);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared <= 1 {
        return Ok(file);
    }
    Ok(folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect())
}

fn make_folder(folder: &Path) -> Result<(), Diagnostic> {
    std::fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::new(folder, format!("this folder cannot be made: {error}")))
}

impl Document {
    fn sources(&self) -> Result<Vec<Source>, Diagnostic> {
        let fixed = [self.project.to_needed_source(), self.materials.to_needed_source()];
        let buildings = self.buildings.values().map(File::to_needed_source);
        let scenarios = self.scenarios.values().map(File::to_needed_source);
        fixed.into_iter().chain(buildings).chain(scenarios).filter_map(Result::transpose).collect()
    }

    /// Whether it has files of its own for all that it holds. If not, it must be saved as a project.
    pub fn has_home(&self) -> bool {
        match &self.location {
            Location::Sample(_) => false,
            Location::Building { project: None, .. } => self.sources().is_ok_and(|sources| sources.len() == 1),
            _ => true,
        }
    }

    /// Makes it a project in `root`, with copies of its models. No RON is written yet.
    pub fn move_to(&mut self, root: &Path) -> Result<(), Diagnostic> {
        if matches!(self.location, Location::Building { .. }) {
            self.project.edit().placed = self.buildings.keys().cloned().map(Placement::new).collect();
        }
        self.location = Location::Project(root.to_owned());
        self.project.move_to(root.join(PROJECT_FILE));
        self.materials.move_to(root.join(MATERIALS_FILE));
        for (name, file) in &mut self.scenarios {
            file.move_to(root.join(SCENARIOS_FOLDER).join(format!("{name}.ron")));
        }
        let buildings = root.join(BUILDINGS_FOLDER);
        make_folder(&buildings)?;
        for (name, file) in &mut self.buildings {
            let old_folder = folder_of(file.path()).to_owned();
            file.move_to(buildings.join(format!("{name}.ron")));
            for part in &mut file.edit().parts {
                if let Shape::Model { file: model, .. } = &mut part.shape {
                    *model = FilePath::new(&import::adopt(&model.from_folder(&old_folder), root, &buildings)?);
                }
            }
        }
        Ok(())
    }

    /// Refuses a folder in which a new project would replace anything.
    pub fn check_is_free(root: &Path) -> Result<(), Diagnostic> {
        let taken = [PROJECT_FILE, MATERIALS_FILE, BUILDINGS_FOLDER, SCENARIOS_FOLDER]
            .into_iter()
            .find(|name| member(root, name).exists());
        taken.map_or(Ok(()), |name| {
            Err(Diagnostic::new(root, format!("this folder already has `{name}`")).with_help("choose an empty folder"))
        })
    }
}

/// What a document's files held when they were last read or written.
#[derive(Clone)]
pub struct OnDisk {
    document: Option<Document>,
    bytes: BTreeMap<PathBuf, Vec<u8>>,
}

impl OnDisk {
    pub fn nothing() -> Self {
        Self { document: None, bytes: BTreeMap::new() }
    }

    /// For a document that has just been read.
    pub fn of(document: &Document) -> Result<Self, Diagnostic> {
        let bytes = document.sources()?.iter().map(|source| (source.path().to_owned(), source.to_bytes())).collect();
        Ok(Self { document: Some(document.clone()), bytes })
    }

    pub fn matches(&self, document: &Document) -> bool {
        self.document.as_ref() == Some(document)
    }

    /// Writes the files that have changed. It never writes over a change that has not been loaded.
    pub fn save(&mut self, document: &Document) -> Result<(), Diagnostic> {
        let mut sources = document.sources()?;
        // Undoing the edit that made the materials file takes the file away again.
        let materials = document.materials.path();
        let is_unmade = self.bytes.contains_key(materials) && document.materials.to_needed_source()?.is_none();
        sources.retain(|source| self.bytes.get(source.path()) != Some(&source.to_bytes()));
        for path in sources.iter().map(Source::path).chain(is_unmade.then_some(materials)) {
            if std::fs::read(path).is_ok_and(|found| self.bytes.get(path) != Some(&found)) {
                return Err(Diagnostic::new(path, "another program has changed this file, so nothing was saved")
                    .with_help("mend it so that it loads, or use Save as"));
            }
        }
        for source in &sources {
            make_folder(folder_of(source.path()))?;
            source.save()?;
            self.bytes.insert(source.path().to_owned(), source.to_bytes());
        }
        if is_unmade {
            let removed = if materials.exists() { std::fs::remove_file(materials) } else { Ok(()) };
            removed.map_err(|error| Diagnostic::new(materials, format!("cannot be removed: {error}")))?;
            self.bytes.remove(materials);
        }
        self.document = Some(document.clone());
        Ok(())
    }

    /// Reads the files again. Returns `current` with the ones that another program has changed, and
    /// the paths of those among them that had unsaved edits.
    pub fn reload(&mut self, current: &Document) -> Result<(Document, Vec<PathBuf>), Diagnostic> {
        let found = Document::read(current.location.clone())?;
        let now = Self::of(&found)?;
        let mut saved = self.document.clone().unwrap_or_else(|| found.clone());
        let mut merged = current.clone();
        let mut merge = Merge { before: &self.bytes, now: &now.bytes, overridden: Vec::new() };
        merge.file(&mut merged.project, &mut saved.project, &found.project);
        merge.file(&mut merged.materials, &mut saved.materials, &found.materials);
        merge.folder(&mut merged.buildings, &mut saved.buildings, &found.buildings);
        merge.folder(&mut merged.scenarios, &mut saved.scenarios, &found.scenarios);
        let overridden = merge.overridden;
        *self = Self { document: Some(saved), ..now };
        Ok((merged, overridden))
    }
}

struct Merge<'a> {
    before: &'a BTreeMap<PathBuf, Vec<u8>>,
    now: &'a BTreeMap<PathBuf, Vec<u8>>,
    overridden: Vec<PathBuf>,
}

type Folder<T> = BTreeMap<Name, File<T>>;

impl Merge<'_> {
    fn has_changed(&self, path: &Path) -> bool {
        self.before.get(path) != self.now.get(path)
    }

    fn file<T: Design + Clone + PartialEq>(&mut self, current: &mut File<T>, saved: &mut File<T>, found: &File<T>) {
        if self.has_changed(found.path()) {
            self.overridden.extend((current != saved).then(|| found.path().to_owned()));
            (*current, *saved) = (found.clone(), found.clone());
        }
    }

    fn folder<T: Design + Clone + PartialEq>(
        &mut self,
        current: &mut Folder<T>,
        saved: &mut Folder<T>,
        found: &Folder<T>,
    ) {
        for files in [&mut *current, &mut *saved] {
            files.retain(|name, file| found.contains_key(name) || !self.has_changed(file.path()));
        }
        for (name, file) in found {
            let [current, saved] =
                [&mut *current, &mut *saved].map(|files| files.entry(name.clone()).or_insert_with(|| file.clone()));
            self.file(current, saved, file);
        }
    }
}
