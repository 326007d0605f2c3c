//! Reads the files of an export through Bevy, which then reloads the asset when any of them changes.

use super::watch::Watched;
use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetPath, LoadContext, ReadAssetBytesError};
use topple_sim::design::Invalid;
use topple_sim::text::Diagnostic;

/// Why an export could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The asset's own file could not be read.
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    /// A file beside it could not be read.
    #[error(transparent)]
    UnreadableNeighbour(#[from] ReadAssetBytesError),
    /// A file is missing, damaged or has a mistake.
    #[error(transparent)]
    Mistake(#[from] Diagnostic),
    /// The files of a scene do not fit together.
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

/// Reads the asset's own file.
pub async fn read_own(
    reader: &mut dyn Reader,
    context: &LoadContext<'_>,
    watched: &Watched,
) -> Result<Vec<u8>, LoadError> {
    watched.note(context.path(), context.path().path().file_name().unwrap_or_default());
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// Reads a file in the asset's folder, if there is one of that name.
pub async fn read_neighbour(
    context: &mut LoadContext<'_>,
    watched: &Watched,
    name: &str,
) -> Result<Option<Vec<u8>>, LoadError> {
    watched.note(context.path(), name);
    // A parsed path would take a `#` in a building's name for a label.
    let path = AssetPath::from_path_buf(context.path().path().with_file_name(name));
    let path = path.with_source(context.path().source().clone_owned());
    match context.read_asset_bytes(path).await {
        Ok(bytes) => Ok(Some(bytes)),
        Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => Ok(None),
        Err(error) => Err(error.into()),
    }
}
