//! The error used inside the module: a diagnostic that does not know its file yet.

use super::diagnostic::{Diagnostic, Place, excerpt, suggestion};
use super::tree::Span;
use serde::de;
use std::fmt::{self, Display};
use std::path::Path;

pub(super) const DECIMAL_COMMA_HELP: &str = "write decimals with a point, as in 1.5";

#[derive(Debug)]
pub(super) struct Problem {
    span: Option<Span>,
    cause: String,
    help: Option<String>,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { span: None, cause: cause.into(), help: None }
    }

    pub fn unknown(what: &str, written: &str, known: &[&str]) -> Self {
        Self { help: suggestion(written, known), ..Self::new(format!("unknown {what} `{}`", excerpt(written))) }
    }

    /// Gives the problem a position, unless a more exact one was given further in.
    pub fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }

    /// Drops the position, for a problem in text that is not the file's.
    pub fn without_place(self) -> Self {
        Self { span: None, ..self }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn in_file(self, path: &Path, text: &str) -> Diagnostic {
        Diagnostic {
            place: self.span.map(|span| Place::of(text, span)),
            help: self.help,
            ..Diagnostic::new(path, self.cause)
        }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Problem {}

/// Serde's own wording names Rust types, so every message is replaced.
impl de::Error for Problem {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause.to_string())
    }

    fn invalid_type(_: de::Unexpected<'_>, _: &dyn de::Expected) -> Self {
        Self::new("this kind of value does not belong here")
    }

    fn invalid_value(found: de::Unexpected<'_>, _: &dyn de::Expected) -> Self {
        match found {
            de::Unexpected::Unsigned(0) | de::Unexpected::Signed(0) => Self::new("this must not be zero"),
            _ => Self::new("this value is not allowed here"),
        }
    }

    fn invalid_length(found: usize, _: &dyn de::Expected) -> Self {
        Self::new(format!("{found} is the wrong number of values here"))
    }

    fn unknown_variant(written: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("name", written, known)
    }

    fn unknown_field(written: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("field", written, known)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(format!("the field `{name}` is missing"))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::new(format!("`{name}` is written twice"))
    }
}
