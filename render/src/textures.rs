//! Imported images on the device.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::UVec2;

use crate::buffer::{Slot, bind_group, bind_layout};
use crate::{Gpu, Image};

/// A larger image is halved until it fits.
const LARGEST_SIDE: u32 = 4096;

pub(crate) struct Textures {
    pub layout: wgpu::BindGroupLayout,
    /// The texture for faces that have no image.
    pub white: wgpu::BindGroup,
    blank: wgpu::TextureView,
    sampler: wgpu::Sampler,
    uploaded: Mutex<Vec<(Weak<Image>, Weak<wgpu::TextureView>)>>,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bind_layout(
            &gpu.device,
            wgpu::ShaderStages::FRAGMENT,
            &[Slot::Color, Slot::Sampler, Slot::Color, Slot::Color, Slot::Color],
        );
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: if gpu.is_software() { 1 } else { 8 },
            ..Default::default()
        });
        let blank = upload(gpu, &Image { size: UVec2::ONE, rgba: vec![255; 4] });
        let white = bind(gpu, &layout, &sampler, [&blank; 4]);
        Self { layout, white, blank, sampler, uploaded: Mutex::default() }
    }

    /// Binds a surface's images. The device has one copy of each, which lasts as long as a model holds it.
    pub fn bind(&self, gpu: &Gpu, images: [Option<&Arc<Image>>; 4]) -> Bound {
        let mut uploaded = self.uploaded.lock().unwrap_or_else(PoisonError::into_inner);
        uploaded.retain(|(_, copy)| copy.strong_count() > 0);
        let mut shared = |image: &Arc<Image>| {
            let known = uploaded.iter().find(|(source, _)| source.as_ptr() == Arc::as_ptr(image));
            known.and_then(|(_, copy)| copy.upgrade()).unwrap_or_else(|| {
                let copy = Arc::new(upload(gpu, image));
                uploaded.push((Arc::downgrade(image), Arc::downgrade(&copy)));
                copy
            })
        };
        let copies = images.map(|image| image.map(&mut shared));
        let views = copies.each_ref().map(|copy| copy.as_deref().unwrap_or(&self.blank));
        Bound { group: bind(gpu, &self.layout, &self.sampler, views), _copies: copies }
    }
}

#[derive(Debug)]
pub(crate) struct Bound {
    pub group: wgpu::BindGroup,
    _copies: [Option<Arc<wgpu::TextureView>>; 4],
}

fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    sampler: &wgpu::Sampler,
    views: [&wgpu::TextureView; 4],
) -> wgpu::BindGroup {
    let [color, roughness, normals, emission] = views.map(wgpu::BindingResource::TextureView);
    bind_group(&gpu.device, layout, [color, wgpu::BindingResource::Sampler(sampler), roughness, normals, emission])
}

fn upload(gpu: &Gpu, image: &Image) -> wgpu::TextureView {
    let mut level = Cow::Borrowed(image);
    while level.size.max_element() > LARGEST_SIDE.min(gpu.device.limits().max_texture_dimension_2d) {
        level = Cow::Owned(halved(&level));
    }
    let extent = |size: UVec2| wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("image"),
        size: extent(level.size),
        mip_level_count: level.size.max_element().ilog2() + 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    for mip_level in 0..texture.mip_level_count() {
        let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.size.x), ..Default::default() };
        let target = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        gpu.queue.write_texture(target, &level.rgba, rows, extent(level.size));
        level = Cow::Owned(halved(&level));
    }
    texture.create_view(&Default::default())
}

fn halved(image: &Image) -> Image {
    let size = (image.size / 2).max(UVec2::ONE);
    let (pixels, last) = (image.rgba.as_chunks::<4>().0, image.size - 1);
    let mut rgba = Vec::with_capacity(4 * size.x as usize * size.y as usize);
    for y in 0..size.y {
        let [upper, lower] = [2 * y, (2 * y + 1).min(last.y)].map(|row| row as usize * image.size.x as usize);
        for x in 0..size.x {
            let (left, right) = (2 * x as usize, (2 * x + 1).min(last.x) as usize);
            let four = [pixels[upper + left], pixels[upper + right], pixels[lower + left], pixels[lower + right]];
            for channel in 0..4 {
                rgba.push(((four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8);
            }
        }
    }
    Image { size, rgba }
}
