//! Where a node stands within its parent, and where its GPU instances stand within it.

use super::accessor::{self, Accessor};
use super::buffers::Buffers;
use super::document::{Document, INSTANCING};
use crate::error::Cause;
use gltf::json::Node;
use topple_sim::math::{DMat4, DQuat, DVec3, DVec4, Mat4};

pub(super) fn parent_from_node(node: &Node) -> DMat4 {
    match node.matrix {
        Some(matrix) => Mat4::from_cols_array(&matrix).as_dmat4(),
        None => compose(
            node.translation.map(|translation| translation.map(f64::from)),
            node.rotation.map(|rotation| rotation.0.map(f64::from)),
            node.scale.map(|scale| scale.map(f64::from)),
        ),
    }
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DMat4 {
    // Rounded and quantised rotations are not quite of unit length, and would scale the mesh.
    let rotation = rotation.and_then(|rotation| DVec4::from_array(rotation).try_normalize());
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from_array),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.map_or(DVec3::ZERO, DVec3::from_array),
    )
}

/// The accessors that place a node's GPU instances.
pub(super) struct Instances {
    pub count: usize,
    translations: Option<usize>,
    rotations: Option<usize>,
    scales: Option<usize>,
}

impl Instances {
    pub fn of(document: &Document, node: &Node) -> Result<Option<Self>, Cause> {
        let extensions = node.extensions.as_ref();
        let Some(extension) = extensions.and_then(|all| all.others.get(INSTANCING)) else {
            return Ok(None);
        };
        let mut count = None;
        let mut attribute = |name: &str| {
            let Some(index) = extension["attributes"].get(name) else {
                return Ok(None);
            };
            let index = index.as_u64().and_then(|index| usize::try_from(index).ok());
            let index = index.ok_or_else(|| Cause::damaged("its instances have no data"))?;
            let own_count = accessor::count(document, index)?;
            if *count.get_or_insert(own_count) != own_count {
                return Err(Cause::damaged("the lists that place its instances differ in length"));
            }
            Ok(Some(index))
        };
        let translations = attribute("TRANSLATION")?;
        let rotations = attribute("ROTATION")?;
        let scales = attribute("SCALE")?;
        Ok(count.map(|count| Self { count, translations, rotations, scales }))
    }

    pub fn transforms(&self, document: &Document, buffers: &Buffers) -> Result<Vec<DMat4>, Cause> {
        let vectors = |index, role| Accessor::<3>::open(document, buffers, index, role);
        let translations = self.translations.map(|index| vectors(index, "instance positions"));
        let scales = self.scales.map(|index| vectors(index, "instance scales"));
        let rotations = self.rotations.map(|index| Accessor::<4>::open(document, buffers, index, "instance rotations"));
        let (translations, scales) = (translations.transpose()?, scales.transpose()?);
        let rotations = rotations.transpose()?;
        let transform = |instance| {
            compose(
                translations.as_ref().and_then(|list| list.get(instance)),
                rotations.as_ref().and_then(|list| list.get(instance)),
                scales.as_ref().and_then(|list| list.get(instance)),
            )
        };
        Ok((0..self.count).map(transform).collect())
    }
}
