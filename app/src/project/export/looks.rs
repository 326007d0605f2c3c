//! The materials of an archetype's `.glb`, with the procedural surfaces as textures.

use super::glb::Material;
use image::{ImageFormat, RgbaImage};
use std::collections::BTreeMap;
use std::sync::Arc;
use topple_render::{Pattern, Srgb, Surface};
use topple_sim::archetype::{Alpha, Chunk, Finish};
use topple_sim::draw::break_color;
use topple_sim::geometry::Coat;
use topple_sim::math::linear_from_srgb;
use topple_sim::{Archetype, Id, ImageId, MaterialId};

/// All interiors share one image of this grey, which their colours multiply.
const INTERIOR_GREY: u8 = 236;

/// How a material is changed for some chunks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variant {
    /// Voxels have no texture coordinates, so that those of one colour share a mesh.
    Untextured(Coat),
    /// The inside of a model takes this colour from its surface.
    Tinted([u8; 3]),
}

/// Each material is followed by its interior. The models' finishes follow them all, and then the variants.
pub struct Looks<'a> {
    archetype: &'a Archetype,
    pub materials: Vec<Material>,
    pub images: Vec<Arc<[u8]>>,
    variants: BTreeMap<(MaterialId, Variant), usize>,
}

fn variant_of(archetype: &Archetype, chunk: &Chunk, coat: Coat) -> Option<Variant> {
    if archetype.parts()[chunk.part].is_voxels {
        return Some(Variant::Untextured(coat));
    }
    let color = archetype.inner_color(chunk);
    (coat == Coat::Interior && color != archetype.materials()[chunk.material].look.color)
        .then_some(Variant::Tinted(color))
}

impl<'a> Looks<'a> {
    pub fn of(archetype: &'a Archetype) -> Self {
        let images = archetype.images().iter().cloned().collect();
        let mut looks = Self { archetype, materials: Vec::new(), images, variants: BTreeMap::new() };
        let interior = looks.add_tile(Surface::plain(Srgb([INTERIOR_GREY; 3])).with_pattern(Pattern::Concrete));
        for (id, material) in archetype.materials().entries() {
            let is_opaque = material.look.opacity >= 1.0;
            let own = |chunk: &&Chunk| chunk.material == id && !archetype.parts()[chunk.part].is_voxels && is_opaque;
            let tile = archetype
                .chunks()
                .iter()
                .find(own)
                .and_then(|chunk| looks.add_tile(topple_view::surface_of(archetype, chunk)));
            let mut outside = looks.flat(id, Coat::Outer, material.look.color, tile);
            if tile.is_some() {
                outside.finish.color[..3].fill(1.0);
            }
            let inside = looks.flat(id, Coat::Interior, material.look.color, interior.filter(|_| is_opaque));
            looks.materials.extend([outside, inside]);
        }
        looks.materials.extend(archetype.finishes().iter().cloned().map(Material::from));
        for (chunk, coat) in archetype.chunks().iter().flat_map(|chunk| [(chunk, Coat::Outer), (chunk, Coat::Interior)])
        {
            let Some(variant) = variant_of(archetype, chunk, coat) else { continue };
            if !looks.variants.contains_key(&(chunk.material, variant)) {
                looks.variants.insert((chunk.material, variant), looks.materials.len());
                looks.materials.push(match variant {
                    Variant::Untextured(_) => {
                        looks.flat(chunk.material, coat, archetype.materials()[chunk.material].look.color, None)
                    }
                    Variant::Tinted(color) => looks.flat(chunk.material, coat, color, interior),
                });
            }
        }
        looks
    }

    /// Returns the image of a surface's pattern, if it has one, and how often that repeats in a metre.
    fn add_tile(&mut self, surface: Surface) -> Option<(ImageId, [f32; 2])> {
        let ((image, metres), mut png) = (surface.tile()?, std::io::Cursor::new(Vec::new()));
        let pixels = RgbaImage::from_raw(image.size.x, image.size.y, image.rgba)?;
        image::DynamicImage::from(pixels).into_rgb8().write_to(&mut png, ImageFormat::Png).ok()?;
        self.images.push(png.into_inner().into());
        Some((ImageId::from_index(self.images.len() - 1), metres.recip().into()))
    }

    fn flat(&self, id: MaterialId, coat: Coat, srgb: [u8; 3], tile: Option<(ImageId, [f32; 2])>) -> Material {
        let (material, is_inside) = (&self.archetype.materials()[id], coat == Coat::Interior);
        let mut finish = Finish::new(format!("{}{}", material.name, if is_inside { " interior" } else { "" }).as_str());
        let fresh = if is_inside { break_color(srgb, material.look) } else { srgb };
        let [red, green, blue] = fresh.map(linear_from_srgb);
        finish.color = [red, green, blue, material.look.opacity.clamp(0.0, 1.0)];
        if material.look.opacity < 1.0 {
            (finish.alpha, finish.roughness) = (Alpha::Blend, 0.1);
        }
        finish.image = tile.map(|(image, _)| image);
        Material { finish, repeats: tile.map(|(_, repeats)| repeats) }
    }

    /// Returns the place in `materials` of a coat. `chunk` is the one that has it, if the mesh is of only one.
    pub fn place(&self, material: MaterialId, coat: Coat, chunk: Option<&Chunk>) -> usize {
        if let Coat::Finish(finish) = coat {
            return self.archetype.materials().len() * 2 + finish.index();
        }
        let variant = chunk.and_then(|chunk| self.variants.get(&(material, variant_of(self.archetype, chunk, coat)?)));
        variant.copied().unwrap_or(material.index() * 2 + usize::from(coat == Coat::Interior))
    }

    pub fn archetype(&self) -> &'a Archetype {
        self.archetype
    }
}
