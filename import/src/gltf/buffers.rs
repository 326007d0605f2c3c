//! A model's binary data. A buffer is loaded when geometry first needs it.

use super::document::{Document, Image, MESHOPT};
use super::meshopt::Compressed;
use crate::error::{Cause, look_up};
use crate::resolver::read_side_file;
use crate::{MAX_FILE_BYTES, Resolver, uri};
use serde::Deserialize;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) struct Buffers<'a> {
    document: &'a Document,
    resolver: &'a dyn Resolver,
    glb_binary: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// The content of each compressed view.
    decoded: Vec<OnceCell<Vec<u8>>>,
    bytes_left: Cell<u64>,
}

pub(super) struct View<'a> {
    pub bytes: &'a [u8],
    pub stride: Option<usize>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, resolver: &'a dyn Resolver, glb_binary: Option<&'a [u8]>) -> Self {
        Self {
            document,
            resolver,
            glb_binary,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            decoded: vec![OnceCell::new(); document.buffer_views.len()],
            bytes_left: Cell::new(MAX_FILE_BYTES),
        }
    }

    pub fn view(&self, index: usize) -> Result<View<'_>, Cause> {
        let view = look_up(&self.document.buffer_views, index, "buffer view")?;
        let within = |buffer: usize, offset: u64, length: u64| {
            slice(self.buffer(buffer)?, offset, length)
                .ok_or_else(|| Cause::Damaged(format!("buffer view {index} runs past the end of its data")))
        };
        let extension = view.extensions.as_ref().and_then(|all| MESHOPT.iter().find_map(|&name| all.others.get(name)));
        let bytes = match (self.decoded[index].get(), extension.and_then(|own| Compressed::deserialize(own).ok())) {
            (Some(bytes), _) => bytes,
            (None, Some(own)) => {
                self.bytes_left.set(self.bytes_left.get().checked_sub(own.decoded_bytes()).ok_or(Cause::TooManyBytes)?);
                let bytes = own.decode(within(own.buffer, own.byte_offset, own.byte_length)?)?;
                self.decoded[index].get_or_init(|| bytes)
            }
            (None, None) => {
                within(view.buffer.value(), view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)?
            }
        };
        let stride = view.byte_stride.map(|stride| stride.0);
        Ok(View { bytes, stride: stride.filter(|&stride| stride != 0) })
    }

    /// Returns the bytes of an image's file, or what is wrong with it.
    pub fn image(&self, image: &Image) -> Result<Cow<'_, [u8]>, String> {
        let unusable = |cause: Cause| format!("is unusable ({cause})");
        let Some(uri) = &image.uri else {
            return Ok(self.view(image.buffer_view.ok_or("has no data")?).map_err(unusable)?.bytes.into());
        };
        let from_file = || {
            let file = self.find_file(uri).map_err(|_| format!("is missing (\"{uri:.200}\")"))?;
            self.read_side_file(&file, &format!("\"{}\"", file.display())).map_err(unusable)
        };
        uri::embedded_bytes(uri).map_or_else(from_file, |bytes| bytes.map_err(unusable)).map(Cow::from)
    }

    fn find_file(&self, uri: &str) -> Result<PathBuf, Cause> {
        uri::find_file(self.resolver, Path::new(""), uri)
    }

    fn file_uris(&self) -> impl Iterator<Item = &String> {
        let buffers = self.document.buffers.iter().map(|buffer| &buffer.uri);
        let images = self.document.images.iter().map(|image| &image.uri);
        buffers.chain(images).flatten().filter(|uri| !uri::is_embedded(uri))
    }

    pub fn sought_files(&self) -> Vec<PathBuf> {
        self.file_uris().flat_map(|uri| uri::sought_files(self.resolver, Path::new(""), uri)).collect()
    }

    /// Lists the files to copy along with the model, in order, and warns of those outside its folder.
    pub fn side_files(&self, warnings: &mut Vec<String>) -> Vec<PathBuf> {
        let files: BTreeSet<PathBuf> = self.file_uris().filter_map(|uri| self.find_file(uri).ok()).collect();
        let (inside, outside): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| uri::stays_in_folder(file));
        warnings.extend(outside.iter().map(|file| {
            format!(
                "\"{}\" is outside the model's folder and is not copied with it; \
                 move it in, or export a single .glb",
                file.display()
            )
        }));
        inside
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Cause> {
        let slot = look_up(&self.loaded, index, "buffer")?;
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = self.load(index)?;
        Ok(slot.get_or_init(|| bytes))
    }

    fn load(&self, index: usize) -> Result<Cow<'a, [u8]>, Cause> {
        let buffer = look_up(&self.document.buffers, index, "buffer")?;
        let (bytes, source) = match (&buffer.uri, self.glb_binary) {
            (Some(uri), _) => match uri::embedded_bytes(uri) {
                Some(bytes) => (Cow::from(bytes?), "its embedded data".to_owned()),
                None => {
                    let file = self.find_file(uri)?;
                    let source = format!("its data file \"{}\"", file.display());
                    (self.read_side_file(&file, &source)?.into(), source)
                }
            },
            (None, Some(binary)) if index == 0 => (binary.into(), "its binary data".to_owned()),
            (None, _) => return Err(Cause::Damaged(format!("buffer {index} has no data"))),
        };
        let (found, expected) = (bytes.len() as u64, buffer.byte_length.0);
        if found < expected {
            return Err(Cause::Damaged(format!("{source} is cut short ({found} of {expected} bytes)")));
        }
        Ok(bytes)
    }

    fn read_side_file(&self, file: &Path, source: &str) -> Result<Vec<u8>, Cause> {
        let bytes_left = self.bytes_left.get();
        let bytes = read_side_file(self.resolver, file, bytes_left).map_err(|cause| match cause {
            Cause::TooManyBytes => cause,
            _ => Cause::InDataFile(source.to_owned(), Box::new(cause)),
        })?;
        self.bytes_left.set(bytes_left.saturating_sub(bytes.len() as u64));
        Ok(bytes)
    }
}

/// Returns a range of the bytes, or `None` if it does not fit, whatever numbers the file gives.
pub(super) fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}
