//! Checks on values that are well-formed RON but make no sense.

use super::VERSION;
use crate::data::limits;
use crate::data::math::Vec3;
use crate::data::text::{Diagnostic, FieldPath, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value that cannot be used, and where it is in its design.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{at}: {cause}")]
#[non_exhaustive]
pub struct Invalid {
    /// The path to the value within its design.
    pub at: FieldPath,
    /// What is wrong with the value.
    pub cause: String,
    /// If a name is unknown, this holds the name as it was written and those that exist.
    choices: Option<Box<(String, Vec<String>)>>,
}

impl Invalid {
    /// Makes an error about the value at `at`.
    pub fn new(at: FieldPath, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), choices: None }
    }

    /// Makes an error about a name of some `kind` that is not among the `known` ones.
    pub(crate) fn unknown<N: ToString>(at: FieldPath, kind: &str, name: N, known: impl IntoIterator<Item = N>) -> Self {
        let name = name.to_string();
        let cause = format!("there is no {kind} named `{}`", crate::data::text::excerpt(&name));
        let known = known.into_iter().map(|name| name.to_string()).collect();
        Self { at, cause, choices: Some(Box::new((name, known))) }
    }

    /// Returns the error with its line and column in the file that the design was read from.
    pub fn in_file(&self, source: &Source) -> Diagnostic {
        let diagnostic = source.diagnostic(&self.at, &self.cause);
        match self.choices.as_deref() {
            Some((written, known)) => diagnostic.suggesting(written, known.iter().map(String::as_str)),
            None => diagnostic,
        }
    }
}

/// The content of one kind of RON file.
pub trait Design: Serialize + DeserializeOwned + crate::data::Sealed {
    /// Finds the first value that is out of range.
    fn validate(&self) -> Result<(), Invalid>;

    /// Reads and validates a file's text.
    fn from_source(source: &Source) -> Result<Self, Diagnostic> {
        let design: Self = source.parse(VERSION)?;
        design.validate().map_err(|invalid| invalid.in_file(source))?;
        Ok(design)
    }
}

/// A named place in a design, from which to check a value.
#[derive(Clone)]
pub(crate) struct Field {
    pub path: FieldPath,
    name: &'static str,
}

impl Field {
    pub fn root() -> Self {
        Self { path: FieldPath::root(), name: "" }
    }

    pub fn get(&self, name: &'static str) -> Self {
        Self { path: self.path.field(name), name }
    }

    pub fn item(&self, index: usize) -> Self {
        Self { path: self.path.index(index), name: self.name }
    }

    pub fn entry(&self, key: &str) -> Self {
        Self { path: self.path.key(key), name: self.name }
    }

    pub fn invalid(&self, cause: impl Into<String>) -> Invalid {
        Invalid::new(self.path.clone(), cause)
    }

    pub fn require(&self, holds: bool, must: impl FnOnce() -> String) -> Result<(), Invalid> {
        if holds { Ok(()) } else { Err(self.invalid(format!("`{}` must {}", self.name, must()))) }
    }

    pub fn within<T: PartialOrd + std::fmt::Display>(&self, value: T, low: T, high: T) -> Result<(), Invalid> {
        self.require(value >= low && value <= high, || format!("be from {low} to {high}, but is {value}"))
    }

    pub fn positive(&self, value: f32, limit: f32) -> Result<(), Invalid> {
        self.require(value > 0.0, || format!("be more than zero, but is {value}"))?;
        self.require(value <= limit, || format!("be at most {limit}, but is {value}"))
    }

    pub fn length(&self, metres: f32) -> Result<(), Invalid> {
        self.positive(metres, limits::MAX_COORDINATE_METRES)
    }

    pub fn point(&self, point: Vec3) -> Result<(), Invalid> {
        let limit = limits::MAX_COORDINATE_METRES;
        let is_near = point.is_finite() && point.abs().max_element() <= limit;
        self.require(is_near, || format!("lie within {limit} m of the origin, but is {point}"))
    }

    pub fn direction(&self, vector: Vec3) -> Result<(), Invalid> {
        self.require(vector.try_normalize().is_some(), || format!("be a direction, but is {vector}"))
    }

    /// Checks the `min` and `max` fields of a box.
    pub fn corners(&self, min: Vec3, max: Vec3) -> Result<(), Invalid> {
        self.get("min").point(min)?;
        self.get("max").point(max)?;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            self.get("max").require(max[axis] > min[axis], || {
                format!("be above `min` in {name}, but the size there is {}", max[axis] - min[axis])
            })?;
        }
        Ok(())
    }

    pub fn version(&self, version: u32) -> Result<(), Invalid> {
        self.get("version").require((1..=VERSION).contains(&version), || format!("be {VERSION}"))
    }

    pub fn each<T>(&self, items: &[T], check: impl Fn(&T, &Self) -> Result<(), Invalid>) -> Result<(), Invalid> {
        items.iter().enumerate().try_for_each(|(index, item)| check(item, &self.item(index)))
    }
}
