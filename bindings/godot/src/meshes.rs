//! Turns Topple's meshes and materials into Godot's.

use crate::convert::{record, report, vector3};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Resource};
use godot::obj::IndexEnum;
use godot::prelude::*;
use topple_sim::archetype::{Alpha, Wrap};
use topple_sim::draw::{Batches, Material, SkinnedMesh};
use topple_sim::host::HostedWorld;
use topple_sim::math::{Vec2, Vec3};
use topple_sim::{Blueprint, Settings, Spawn};

/// Has a script make the material, from a dictionary of its numbers and images.
pub fn material(Material { finish, images, .. }: &Material, make: &Callable) -> Option<Gd<Resource>> {
    let image = |place: usize| PackedByteArray::from(images[place].as_deref().unwrap_or_default());
    let [red, green, blue] = finish.emission;
    let description = record! {
        "name": finish.name.as_str(),
        "color": srgb(finish.color),
        "color_image": image(0),
        "roughness": finish.roughness,
        "metalness": finish.metalness,
        "roughness_image": image(1),
        "normal_image": image(2),
        "normal_scale": finish.normal_scale,
        "emission": srgb([red, green, blue, 1.0]),
        "emission_image": image(3),
        "blends": finish.alpha == Alpha::Blend,
        "cutoff": if let Alpha::Mask { cutoff } = finish.alpha { cutoff } else { 0.0 },
        "repeats": finish.wrap != [Wrap::Clamp; 2],
        "is_pixelated": finish.is_pixelated,
        "is_double_sided": finish.is_double_sided,
    };
    make.call(&[description.to_variant()]).try_to().ok()
}

/// Returns the arrays of a surface. Without `is_skinned` they have no bones.
pub fn arrays(mesh: &SkinnedMesh, material: Option<&Material>, is_skinned: bool) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let mut set = |kind: ArrayType, array: Variant| arrays.set(kind.to_index(), &array);
    set(ArrayType::VERTEX, packed(mesh.positions.iter().copied().map(vector3)));
    set(ArrayType::NORMAL, packed(mesh.normals.iter().copied().map(vector3)));
    set(ArrayType::TEX_UV, packed(mesh.uvs.iter().copied().map(Vector2::from_array)));
    // Godot keeps a byte for each channel, which is too coarse for linear colours.
    let runs = mesh.colors.chunk_by(|one, next| one == next);
    set(ArrayType::COLOR, packed(runs.flat_map(|run| std::iter::repeat_n(srgb(run[0]), run.len()))));
    // Godot's front faces are clockwise.
    let triangles = mesh.indices.as_chunks().0;
    set(ArrayType::INDEX, packed(triangles.iter().flat_map(|&[a, b, c]| [a as i32, c as i32, b as i32])));
    if material.is_some_and(|material| material.finish.normal_image.is_some()) {
        set(ArrayType::TANGENT, packed(tangents(mesh).into_iter().flatten()));
    }
    if is_skinned {
        set(ArrayType::BONES, packed(mesh.bones.iter().flat_map(|&bone| [i32::from(bone), 0, 0, 0])));
        set(ArrayType::WEIGHTS, packed(mesh.bones.iter().flat_map(|_| [1.0_f32, 0.0, 0.0, 0.0])));
    }
    arrays
}

/// Returns a building as it is drawn before its first damage.
pub fn intact(blueprint: &Blueprint, make_material: &Callable) -> Option<Gd<ArrayMesh>> {
    let mut world = HostedWorld::new(Settings::default(), Vec3::NEG_Y).ok()?;
    report("draw the building", world.spawn(Spawn::new(blueprint.archetype.clone()), false))?;
    let mut batches = Batches::default();
    batches.update(&world.destruction);
    let (_, batch) = batches.iter().next()?;
    let mut whole = ArrayMesh::new_gd();
    for (surface, mesh) in batches.model(batch.model)?.meshes().iter().enumerate() {
        let look = batches.material(mesh.material)?;
        whole.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(mesh, Some(look), false));
        whole.call("surface_set_material", vslice![surface as i32, material(look, make_material)]);
    }
    Some(whole)
}

fn packed<T: godot::meta::PackedElement>(values: impl Iterator<Item = T>) -> Variant {
    PackedArray::from(values.collect::<Vec<_>>()).to_variant()
}

fn srgb([red, green, blue, opacity]: [f32; 4]) -> Color {
    Color::from_rgba(red, green, blue, opacity).linear_to_srgb()
}

/// Only flat faces share vertices, so any triangle of a vertex gives its tangent.
fn tangents(mesh: &SkinnedMesh) -> Vec<[f32; 4]> {
    let mut tangents = vec![[1.0, 0.0, 0.0, 1.0]; mesh.positions.len()];
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let corners = triangle.map(|corner| corner as usize);
        let [a, b, c] = corners.map(|corner| Vec3::from(mesh.positions[corner]));
        let [a_uv, b_uv, c_uv] = corners.map(|corner| Vec2::from(mesh.uvs[corner]));
        let (first, second) = (b_uv - a_uv, c_uv - a_uv);
        let side = first.perp_dot(second).signum();
        let across = ((b - a) * second.y - (c - a) * first.y) * side;
        let up = ((b - a) * second.x - (c - a) * first.x) * side;
        for corner in corners {
            let normal = Vec3::from(mesh.normals[corner]);
            if let Some(tangent) = across.reject_from_normalized(normal).try_normalize() {
                tangents[corner] = tangent.extend(normal.cross(tangent).dot(up).signum()).into();
            }
        }
    }
    tangents
}
