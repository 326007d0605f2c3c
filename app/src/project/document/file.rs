//! One RON file of a project: the text as it was read, and the value as it has been edited since.

use super::respelling::{are_same, respell_keys};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::Name;
use topple_sim::design::{Design, Invalid};
use topple_sim::text::{Diagnostic, Source};

/// A file is cheap to clone, so that undo can keep every version.
#[derive(Debug)]
pub struct File<T> {
    path: PathBuf,
    /// A file that has never been written has no source.
    source: Option<Source>,
    read: Arc<T>,
    value: Arc<T>,
}

impl<T> Clone for File<T> {
    fn clone(&self) -> Self {
        Self {
            path: self.path.clone(),
            source: self.source.clone(),
            read: self.read.clone(),
            value: self.value.clone(),
        }
    }
}

impl<T: PartialEq + Debug> PartialEq for File<T> {
    fn eq(&self, other: &Self) -> bool {
        are_same(&*self.value, &*other.value)
            && self.source.as_ref().map(Source::text) == other.source.as_ref().map(Source::text)
    }
}

impl<T: Design + Clone + PartialEq + Debug> File<T> {
    pub fn parse(source: Source) -> Result<Self, Diagnostic> {
        let value = Arc::new(T::from_source(&source)?);
        Ok(Self { path: source.path().to_owned(), source: Some(source), read: value.clone(), value })
    }

    /// A file that is written only once its value differs from this one.
    pub fn absent(path: PathBuf, value: T) -> Self {
        let value = Arc::new(value);
        Self { path, source: None, read: value.clone(), value }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn move_to(&mut self, path: PathBuf) {
        self.source = self.source.as_ref().map(|source| source.with_path(&path));
        self.path = path;
    }

    pub fn get(&self) -> &T {
        &self.value
    }

    pub fn edit(&mut self) -> &mut T {
        Arc::make_mut(&mut self.value)
    }

    /// Applies `rename`, which changes some maps' keys from one name to another. The entries stay by their comments.
    pub fn rename_keys(&mut self, names: [&Name; 2], rename: impl Fn(&mut T)) {
        let mut renamed = self.get().clone();
        rename(&mut renamed);
        if are_same(&renamed, &self.value) {
            return;
        }
        if self.source.is_some()
            && let Ok(source) = self.to_source()
        {
            let (source, read) = respell_keys((source, self.get().clone()), names, rename);
            self.source = Some(source);
            self.read = Arc::new(read);
        }
        self.value = Arc::new(renamed);
    }

    /// The text that it would be saved as, with the user's comments and layout.
    pub fn to_source(&self) -> Result<Source, Diagnostic> {
        match &self.source {
            Some(source) if are_same(&*self.read, &self.value) => Ok(source.clone()),
            Some(source) => source.edited(&*self.read, &*self.value),
            None => Source::new(&self.path, &*self.value),
        }
    }

    /// Returns the text to save, or `None` if the file need not exist.
    pub fn to_needed_source(&self) -> Result<Option<Source>, Diagnostic> {
        (self.source.is_some() || self.read != self.value).then(|| self.to_source()).transpose()
    }

    pub fn locate(&self, invalid: &Invalid) -> Diagnostic {
        self.to_source().map_or_else(|unwritable| unwritable, |source| invalid.in_file(&source))
    }
}
