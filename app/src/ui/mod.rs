//! The look of the editor, and the few widgets that its panels are made of.

pub mod dialog;
pub mod icon;
pub mod property;
pub mod row;
pub mod theme;

pub use icon::Icon;

/// A quantity to about three digits, with k, M or G before its unit.
pub fn with_prefix(value: f64, unit: &str) -> String {
    let prefixes = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (factor, prefix) = prefixes.into_iter().find(|&(factor, _)| value.abs() >= factor).unwrap_or((1.0, ""));
    let scaled = value / factor;
    let decimals = if scaled.abs() >= 100.0 || prefix.is_empty() { 0 } else { 1 };
    format!("{scaled:.decimals$} {prefix}{unit}")
}
