//! The sun's shadow maps.

use super::Casters;
use super::casters::{DepthMap, Sight};
use crate::batches::Scene;
use crate::fingerprint::Fingerprint;
use crate::recorder::PassRecorder;
use crate::sun::{CASCADES, Cascade};
use crate::targets::DEPTH_FORMAT;
use crate::{Frame, Quality};

#[derive(Default)]
pub(crate) struct Shadows(Option<Maps>);

struct Maps {
    /// One array layer for each cascade.
    all: wgpu::TextureView,
    layers: [DepthMap; CASCADES],
}

impl Shadows {
    /// The maps, at the size that the quality calls for.
    pub fn maps(&mut self, device: &wgpu::Device, casters: &Casters, quality: Quality) -> &wgpu::TextureView {
        self.0.take_if(|maps| maps.all.texture().width() != quality.shadow_texels());
        &self.0.get_or_insert_with(|| Maps::new(device, casters, quality.shadow_texels())).all
    }

    /// Brings the shadow maps up to date.
    pub fn draw(
        &mut self,
        recorder: &mut PassRecorder<'_>,
        frame: &Frame<'_>,
        casters: &Casters,
        cascades: &[Cascade; CASCADES],
        scenes: [Scene<'_>; CASCADES],
        (solids, quality): (Fingerprint, Quality),
    ) {
        let Some(maps) = &mut self.0 else { return };
        let unused = usize::from(!quality.has_full_shadows());
        for ((map, cascade), scene) in maps.layers.iter_mut().zip(cascades).zip(scenes).skip(unused) {
            casters.draw(recorder, map, Sight::new(cascade.clip_from_world, frame.section, true), scene, solids);
        }
    }
}

impl Maps {
    fn new(device: &wgpu::Device, casters: &Casters, texels: u32) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shadow maps"),
            size: wgpu::Extent3d { width: texels, height: texels, depth_or_array_layers: CASCADES as u32 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let layers = std::array::from_fn(|layer| {
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            });
            casters.map(device, view)
        });
        Self { all: texture.create_view(&Default::default()), layers }
    }
}
