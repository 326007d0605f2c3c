//! Sorts a model's triangles into a few colours. Most models have one atlas for a material, and
//! colour is then all that tells roof from wall.

use crate::{Model, images};
use ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};
use std::collections::BTreeMap;
use topple_sim::Id;
use topple_sim::archetype::Wrap;
use topple_sim::design::have_one_hue;
use topple_sim::math::{Vec2, Vec3};
use topple_sim::mesh::{Object, Triangle};

/// Colours this near each other, in steps of sRGB, are shades of one, unless their hues differ.
const SAME_COLOR: f32 = 42.0;
/// Colours are rounded to this first, which bounds how many there can be.
const STEP: u8 = 8;
/// Textures are scaled down to this many pixels in all while their colours are read.
const KEPT_PIXELS: u32 = 1 << 24;

/// Sets each triangle's `color`.
pub fn assign_colors(model: &mut Model) {
    let side = (KEPT_PIXELS / model.images.len().max(1) as u32).isqrt();
    let images: Vec<_> =
        model.images.iter().map(|bytes| images::decode(bytes).ok().map(|image| downsample(image, side))).collect();
    let is_damaged = |image: &mut topple_sim::ImageId| images[image.index()].is_none();
    for finish in &mut model.finishes {
        if finish.images_mut().into_iter().filter_map(|image| image.take_if(is_damaged)).count() > 0 {
            model.warnings.push(format!("the texture of `{}` is damaged, and is left out", finish.name));
        }
    }

    let surface_color = |object: &Object, triangle: &Triangle| {
        let finish = &model.finishes[triangle.finish?.index()];
        let shading = triangle.corners.map(|corner| object.shading.get(corner as usize).copied().unwrap_or_default());
        let uv = shading.iter().map(|shading| shading.uv).sum::<Vec2>() / 3.0;
        let texel = finish.image.and_then(|image| images[image.index()].as_ref()).map_or([255; 4], |image| {
            let pixel =
                |axis: usize, size: u32| ((wrapped(uv[axis], finish.wrap[axis]) * size as f32) as u32).min(size - 1);
            image.get_pixel(pixel(0, image.width()), pixel(1, image.height())).0
        });
        Some([0, 1, 2].map(|channel| {
            let factors = [texel[channel], shading[0].color[channel]].map(linear_f32_from_gamma_u8);
            gamma_u8_from_linear_f32(finish.color[channel] * factors[0] * factors[1]) / STEP * STEP
        }))
    };
    let mut areas: BTreeMap<[u8; 3], f32> = BTreeMap::new();
    for object in &mut model.objects {
        for index in 0..object.triangles.len() {
            let Some(color) = surface_color(object, &object.triangles[index]) else { continue };
            let [a, b, c] = object.triangles[index].corners.map(|corner| object.positions[corner as usize]);
            *areas.entry(color).or_default() += (b - a).cross(c - a).length();
            object.triangles[index].color = color;
        }
    }

    let mut by_area: Vec<([u8; 3], f32)> = areas.into_iter().collect();
    by_area.sort_by(|a, b| b.1.total_cmp(&a.1));
    let shades = shades(by_area.into_iter().map(|(color, _)| color));
    for triangle in model.objects.iter_mut().flat_map(|object| &mut object.triangles) {
        triangle.color = shades.get(&triangle.color).copied().unwrap_or(triangle.color);
    }
}

/// Returns the colour that each is a shade of. The colours come with the commonest first, and that stands for the rest.
fn shades(colors: impl Iterator<Item = [u8; 3]>) -> BTreeMap<[u8; 3], [u8; 3]> {
    let point = |color: [u8; 3]| Vec3::from(color.map(f32::from));
    // Each family has colours that are near its first one, with one for each hue.
    let (mut families, mut shades) = (Vec::<Vec<[u8; 3]>>::new(), BTreeMap::new());
    for color in colors {
        let family = families.iter_mut().find(|family| point(family[0]).distance(point(color)) <= SAME_COLOR);
        let known = family.as_ref().and_then(|family| family.iter().copied().find(|&known| have_one_hue(known, color)));
        match family {
            Some(family) => family.extend(known.is_none().then_some(color)),
            None => families.push(vec![color]),
        }
        shades.insert(color, known.unwrap_or(color));
    }
    shades
}

fn wrapped(coordinate: f32, wrap: Wrap) -> f32 {
    match wrap {
        Wrap::Repeat => coordinate.rem_euclid(1.0),
        Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        Wrap::Clamp => coordinate.clamp(0.0, 1.0),
    }
}

/// Shrinks an image until no side is longer than `side`, without mixing colours.
fn downsample(image: image::RgbaImage, side: u32) -> image::RgbaImage {
    let [across, down] = [image.width(), image.height()].map(|length| length.div_ceil(side));
    let (width, height) = (image.width() / across, image.height() / down);
    image::RgbaImage::from_fn(width, height, |x, y| *image.get_pixel(x * across, y * down))
}

#[test]
fn shades_of_a_hue_are_one_colour_and_dull_hues_stay_apart() {
    let [grey, blue, brown] = [[88, 96, 96], [72, 104, 128], [112, 96, 80]];
    let [lighter_grey, darker_blue] = [[104, 112, 112], [64, 96, 112]];
    let found = shades([grey, blue, brown, lighter_grey, darker_blue].into_iter());
    assert_eq!([blue, brown, lighter_grey, darker_blue].map(|color| found[&color]), [blue, brown, grey, blue]);
}
