//! One RON file: its path, its encoding, its text and its tree.

use super::diagnostic::{Diagnostic, excerpt};
use super::edit::{Detail, rewrite};
use super::encoding::Encoding;
use super::layout::fresh_file;
use super::number::parse_float;
use super::parser::parse_tree;
use super::problem::Problem;
use super::read::read;
use super::tree::Node;
use super::value::{EXTENSIONS, Value};
use super::{FieldPath, MAX_FILE_BYTES};
use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A RON file's text and its lossless syntax tree. A source is cheap to clone.
#[derive(Clone)]
pub struct Source {
    path: Arc<Path>,
    content: Arc<Content>,
}

struct Content {
    encoding: Encoding,
    text: String,
    root: Node,
}

impl Source {
    /// Reads a file and parses its syntax. The size is checked first.
    pub fn read(path: &Path) -> Result<Source, Diagnostic> {
        let failed = |error| unreadable(path, &error);
        let file = File::open(path).map_err(failed)?;
        check_size(path, file.metadata().map_err(failed)?.len())?;
        // A pipe or a growing file is longer than its metadata says.
        let mut limited = file.take(MAX_FILE_BYTES + 1);
        let mut bytes = Vec::new();
        limited.read_to_end(&mut bytes).map_err(failed)?;
        Self::from_bytes(path, &bytes)
    }

    /// Decodes UTF-8, or UTF-16 with a byte-order mark, and parses the syntax.
    pub fn from_bytes(path: impl Into<PathBuf>, bytes: &[u8]) -> Result<Source, Diagnostic> {
        let path = path.into();
        check_size(&path, bytes.len() as u64)?;
        let (encoding, text) = Encoding::decode(&path, bytes)?;
        Self::from_text(&path, encoding, text)
    }

    /// Makes a fresh file that holds `value`, with the header that the `ron` crate needs. Nothing is written to disk.
    pub fn new<T: Serialize>(path: impl Into<PathBuf>, value: &T) -> Result<Source, Diagnostic> {
        let path = path.into();
        let value = Value::of_file(value).map_err(|problem| problem.in_file(&path, ""))?;
        Self::from_bytes(path, fresh_file(&value).as_bytes())
    }

    /// Reads the file as a `T`. A `version` above `newest_version` is reported before anything else.
    pub fn parse<T: DeserializeOwned>(&self, newest_version: u32) -> Result<T, Diagnostic> {
        self.check_version(newest_version)?;
        self.deserialize()
    }

    /// Makes the smallest change to the text after which it parses to `new`.
    ///
    /// `old` is what [`parse`](Self::parse) gave. Comments, layout and the spelling of unchanged
    /// values are kept. The result is read back as a check, so a `new` that could not be loaded
    /// again is an error. If the `ron` crate could read the file, it still can.
    pub fn edited<T: Serialize + DeserializeOwned>(&self, old: &T, new: &T) -> Result<Source, Diagnostic> {
        let extensions = self.extensions_for_edits::<T>();
        let value_of = |value: &T| Value::of(value, extensions).map_err(|problem| self.locate(problem));
        let read_back = |source: &Source| value_of(&source.deserialize()?);
        // A type that normalises its input can do no better than a fresh file, whose places are not this file's.
        let read_back_fresh = || {
            let result = Self::new(self.path(), new).and_then(|fresh| read_back(&fresh));
            result.map_err(|error| Diagnostic { place: None, ..error })
        };
        let (old_value, new_value) = (value_of(old)?, value_of(new)?);
        if old_value == new_value {
            return Ok(self.clone());
        }
        let Content { encoding, text, root } = &*self.content;

        // Serde does not reveal defaults, so only reading back shows how much must be written.
        for detail in [Detail::Differences, Detail::WholeValues, Detail::AllFields] {
            let text = rewrite(text, root, &old_value, &new_value, detail);
            check_size(&self.path, encoding.encode(&text).len() as u64)?;
            let edited = Self::from_text(&self.path, *encoding, text)?;
            let result = read_back(&edited);
            if result.as_ref() == Ok(&new_value) || result == Ok(read_back_fresh()?) {
                return Ok(edited);
            }
        }
        let cause = "the change cannot be merged into the text of this file";
        Err(Diagnostic::new(self.path(), cause))
    }

    /// Makes a diagnostic for a problem found after parsing, placed at that value or its nearest written ancestor.
    pub fn diagnostic(&self, at: &FieldPath, cause: impl Into<String>) -> Diagnostic {
        let node = at.find(&self.content.root, self.text());
        self.locate(Problem::new(cause).at(node.error_span()))
    }

    /// Returns the path that the file was read from, and is saved to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the same content under another path.
    #[must_use]
    #[doc(hidden)]
    pub fn with_path(&self, path: impl Into<PathBuf>) -> Source {
        Self { path: path.into().into(), content: Arc::clone(&self.content) }
    }

    /// Returns the decoded text, with its own line endings and without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.content.text
    }

    /// Returns the text in the encoding, and with the byte-order mark, that it was read with.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.content.encoding.encode(self.text())
    }

    fn from_text(path: &Path, encoding: Encoding, text: String) -> Result<Source, Diagnostic> {
        let root = parse_tree(&text).map_err(|problem| problem.in_file(path, &text))?;
        Ok(Self { path: path.into(), content: Arc::new(Content { encoding, text, root }) })
    }

    fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        read(self.text(), &self.content.root).map_err(|problem| self.locate(problem))
    }

    /// Chooses the extensions that changed values are written with. A file that `ron` reads must keep to those in its
    /// own header. Any other, such as one that leaves out `Some(..)` and has no header, gets those of a fresh file.
    fn extensions_for_edits<T: DeserializeOwned>(&self) -> Extensions {
        let Ok(mut reader) = ron::Deserializer::from_str(self.text()) else { return EXTENSIONS };
        if T::deserialize(&mut reader).is_ok() { reader.extensions() } else { EXTENSIONS }
    }

    fn check_version(&self, newest: u32) -> Result<(), Diagnostic> {
        let Some(version) = self.content.root.field(self.text(), "version") else {
            return Ok(());
        };
        let written = version.without_some(self.text()).written(self.text());
        if !parse_float::<f64>(written).is_ok_and(|version| version > f64::from(newest)) {
            return Ok(());
        }
        let written = excerpt(written);
        let cause = format!("version {written} is newer than this program, which reads up to {newest}");
        let problem = Problem::new(cause).with_help("update Topple to open this file");
        Err(self.locate(problem.at(version.span.clone())))
    }

    fn locate(&self, problem: Problem) -> Diagnostic {
        problem.in_file(&self.path, self.text())
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source")
            .field("path", &self.path)
            .field("encoding", &self.content.encoding)
            .finish_non_exhaustive()
    }
}

fn check_size(path: &Path, bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    let mebibytes = MAX_FILE_BYTES >> 20;
    let cause = format!("the file is larger than the limit of {mebibytes} MiB");
    Err(Diagnostic::new(path, cause))
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "it does not exist".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::new(path, format!("cannot read the file: {reason}"))
}
