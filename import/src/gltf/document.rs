//! The parts of a glTF's JSON that bear on geometry and colour. A flaw in the rest does not stop an import.

use crate::error::{Cause, Error};
use crate::{MAX_NAME_CHARS, MAX_OBJECTS};
use gltf::json;
use serde::Deserialize;
use serde_json::Value;
use topple_sim::limits::MAX_MODEL_MATERIALS;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const QUANTISATION: &str = "KHR_mesh_quantization";

/// An extension whose name holds one of these changes how a model looks or moves, not its shape.
const COSMETIC_WORDS: [&str; 9] =
    ["_material", "_texture", "_lights", "_technique", "_animation", "_audio", "_image", "_xmp", "_visibility"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    asset: Option<Asset>,
    extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<json::Node>,
    pub meshes: Vec<json::Mesh>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
    pub images: Vec<Image>,
    /// Materials, textures and samplers stay untyped, so that a flaw in one is only a warning.
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<usize>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Error> {
        // The format pads with spaces, but some writers use zeros.
        let text = text.trim_end_matches('\0');
        // A record takes a hundred times more memory than its shortest text, so they are counted first.
        if text.bytes().filter(|&byte| byte == b'{').count() > MAX_OBJECTS {
            return Err(Cause::TooManyObjects.into());
        }
        let document: Self = serde_json::from_str(text)
            .or_else(|error| with_whole_numbers(text).ok_or_else(|| explain(text, &error)))?;
        let refusal = match &document.asset {
            None => Some(Cause::NotGltf),
            Some(_) if document.materials.len() > MAX_MODEL_MATERIALS => Some(Cause::TooManyMaterials),
            Some(asset) => asset.refusal().or_else(|| document.unreadable_extension()),
        };
        refusal.map_or(Ok(document), |cause| Err(cause.into()))
    }

    /// Finds a required extension that changes the shape and is not supported.
    fn unreadable_extension(&self) -> Option<Cause> {
        let readable = |name: &str| {
            [DRACO, INSTANCING, QUANTISATION].contains(&name)
                || MESHOPT.contains(&name)
                || COSMETIC_WORDS.iter().any(|word| name.contains(word))
        };
        let name = self.extensions_required.iter().find(|name| !readable(name))?;
        Some(Cause::Extension(name.clone()))
    }

    pub fn node_name(&self, index: usize) -> Option<String> {
        usable_name(self.nodes.get(index)?.name.as_deref())
    }

    pub fn mesh_name(&self, index: usize) -> Option<String> {
        usable_name(self.meshes.get(index)?.name.as_deref())
    }

    /// Returns the words with which a message refers to a node.
    pub fn node_label(&self, index: usize) -> String {
        self.node_name(index).map_or_else(|| format!("node {index}"), |name| format!("object {name:?}"))
    }

    /// Returns the words with which a message refers to a mesh.
    pub fn mesh_label(&self, index: usize) -> String {
        self.mesh_name(index).map_or_else(|| format!("mesh {index}"), |name| format!("mesh {name:?}"))
    }
}

impl Asset {
    fn refusal(&self) -> Option<Cause> {
        (self.version.split('.').next() != Some("2")).then(|| Cause::Version(self.version.clone()))
    }
}

pub(super) fn usable_name(name: Option<&str>) -> Option<String> {
    let name = name.filter(|name| !name.trim().is_empty())?;
    Some(name.chars().take(MAX_NAME_CHARS).collect())
}

/// Reads a document that writes `36.0` for 36, as the format allows.
fn with_whole_numbers(text: &str) -> Option<Document> {
    fn mend(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(mend),
            Value::Object(fields) => fields.values_mut().for_each(mend),
            _ => {
                let whole = value.as_f64().filter(|&number| number == f64::from(number as u32));
                whole.into_iter().for_each(|number| *value = (number as u32).into());
            }
        }
    }
    let mut value = serde_json::from_str(text).ok()?;
    mend(&mut value);
    serde_json::from_str(&value.to_string()).ok()
}

fn explain(text: &str, error: &serde_json::Error) -> Error {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }
    // glTF 1 has another layout, and its version says more than the first mismatch does.
    if let Ok(header) = serde_json::from_str::<Header>(text)
        && let Some(cause) = header.asset.refusal()
    {
        return cause.into();
    }
    let message = error.to_string();
    let what = match message.rsplit_once(" at line ") {
        _ if error.is_eof() => "the text is cut short",
        Some((what, _)) => what,
        None => &message,
    };
    let place = format!("line {}, column {}", error.line(), error.column());
    Error::new(place, Cause::damaged(what))
}
