//! File names that Windows cannot hold. They are refused everywhere, because projects travel between machines.

use std::path::Path;

const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
const PORTS: [&str; 2] = ["com", "lpt"];
const PORT_NUMBERS: &str = "0123456789¹²³";
/// This leaves room for the longest ending that an export adds.
const MOST_BYTES: usize = 200;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadName {
    #[error("Windows reserves the name `{0}`, so choose another")]
    Reserved(String),
    #[error("Windows drops the dot or space that ends `{0}`, so leave it out")]
    BadEnding(String),
    #[error(r#"this cannot be the name of a file: leave out / \ : * ? " < > | and a leading dot"#)]
    BadCharacter,
    #[error("this cannot be the name of a file: it must have from 1 to {MOST_BYTES} bytes")]
    BadLength,
}

/// Checks the last part of a path. A device's name is reserved with any extension.
pub fn check_is_not_reserved(path: &Path) -> Result<(), BadName> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    let folded = stem.to_lowercase();
    let is_port = |port: &&str| {
        folded.strip_prefix(port).is_some_and(|number| number.chars().count() == 1 && PORT_NUMBERS.contains(number))
    };
    if DEVICES.contains(&folded.as_str()) || PORTS.iter().any(is_port) {
        return Err(BadName::Reserved(stem.to_owned()));
    }
    if name.ends_with(['.', ' ']) {
        return Err(BadName::BadEnding(name.into_owned()));
    }
    Ok(())
}

/// Checks the name of a building or a scenario, which its files are named after.
pub fn check_stem(stem: &str) -> Result<(), BadName> {
    if stem.is_empty() || stem.len() > MOST_BYTES {
        return Err(BadName::BadLength);
    }
    if stem.starts_with('.') || stem.contains(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter)) {
        return Err(BadName::BadCharacter);
    }
    check_is_not_reserved(format!("{stem}.ron").as_ref())
}
