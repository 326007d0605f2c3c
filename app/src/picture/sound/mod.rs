//! Sound, synthesised from the cues that any game gets. The synthesiser's tests need no `sound` feature.

mod mixer;
#[cfg(feature = "sound")]
pub mod output;
mod recipe;
#[cfg(test)]
mod tests;
mod voice;
