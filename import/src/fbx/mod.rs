//! Reads an FBX file, in binary or as text, with `ufbx`.

mod finishes;

use crate::model::Recentring;
use crate::resolver::check_file;
use crate::{Cause, Error, MAX_FILE_BYTES, MAX_NAME_CHARS, MAX_OBJECTS, MAX_TRIANGLES, Model, Resolver};
use std::collections::HashMap;
use topple_sim::archetype::Finish;
use topple_sim::limits::MAX_MODEL_MATERIALS;
use topple_sim::math::{DVec3, Vec2, Vec3};
use topple_sim::mesh::{Object, Shading, Triangle};
use topple_sim::{FinishId, Id};

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn short(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARS).collect()
}

/// Reads the file's meshes, in metres and with y up, whatever its own unit and axes are.
pub fn read(bytes: &[u8], resolver: &dyn Resolver) -> Result<Model, Error> {
    check_file(bytes, MAX_FILE_BYTES)?;
    let bounded = || ufbx::AllocatorOpts { memory_limit: MAX_FILE_BYTES as usize * 2, ..Default::default() };
    let options = ufbx::LoadOpts {
        temp_allocator: bounded(),
        result_allocator: bounded(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        use_blender_pbr_material: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| {
        // ufbx has no words for a file whose records are malformed.
        let is_malformed = error.type_ == ufbx::ErrorType::Unknown;
        let fault = if is_malformed { "it is damaged".into() } else { error.description.to_lowercase() };
        let cause = format!("{fault}; export it again, as FBX or glTF");
        Cause::NotReadableAs { format: "FBX", cause }
    })?;
    let placed = || scene.nodes.iter().filter_map(|node| Some((&**node, &**node.mesh.as_ref()?)));
    if placed().map(|(_, mesh)| mesh.num_triangles).fold(0, usize::saturating_add) > MAX_TRIANGLES {
        return Err(Cause::TooManyTriangles.into());
    } else if scene.nodes.len() > MAX_OBJECTS {
        return Err(Cause::TooManyObjects.into());
    } else if scene.materials.len() > MAX_MODEL_MATERIALS {
        return Err(Cause::TooManyMaterials.into());
    }

    let mut model = Model { unit_metres: Some(scene.settings.original_unit_meters), ..Model::default() };
    for material in scene.materials.iter() {
        finishes::add(material, resolver, &mut model);
    }
    let (mut recentring, vertex_colors) = (Recentring::default(), FinishId::from_index(model.finishes.len()));
    for (node, mesh) in placed().filter(|(_, mesh)| mesh.num_triangles > 0) {
        if std::iter::successors(Some(node), |node| node.parent.as_deref()).all(|node| node.visible) {
            model.objects.push(object(node, mesh, vertex_colors, &mut recentring));
        } else {
            model.hidden.push(short(&node.element.name));
        }
    }
    if model.objects.iter().flat_map(|object| &object.triangles).any(|own| own.finish == Some(vertex_colors)) {
        model.finishes.push(Finish::new(crate::VERTEX_COLORS));
    }
    Ok(Model { origin: recentring.origin(), ..model })
}

fn object(node: &ufbx::Node, mesh: &ufbx::Mesh, vertex_colors: FinishId, recentring: &mut Recentring) -> Object {
    let (to_world, mut object) =
        (&node.geometry_to_world, Object::new(short(&node.element.name), Vec::new(), Vec::new()));
    let (for_normals, is_mirrored) = (ufbx::matrix_for_normals(to_world), ufbx::matrix_determinant(to_world) < 0.0);
    let (mut corners, mut places) = (vec![0; mesh.max_face_triangles * 3], HashMap::new());
    for (index, &face) in mesh.faces.iter().enumerate() {
        let slot = mesh.face_material.get(index).map_or(0, |&slot| slot as usize);
        let material = node.materials.get(slot).map(|material| &**material);
        let finish = material.map(|material| FinishId::from_index(material.element.typed_id as usize));
        let finish = finish.or(mesh.vertex_color.exists.then_some(vertex_colors));
        let texture = material.and_then(|material| material.pbr.base_color.texture.as_deref());
        let shading = |corner: usize| {
            let mut shading = Shading::default();
            if mesh.vertex_normal.exists {
                let normal = vector(ufbx::transform_direction(&for_normals, mesh.vertex_normal[corner]));
                shading.normal = normal.normalize_or_zero().as_vec3();
            }
            if mesh.vertex_uv.exists {
                let uv = ufbx::Vec3 { x: mesh.vertex_uv[corner].x, y: mesh.vertex_uv[corner].y, z: 0.0 };
                let uv: Vec3 =
                    vector(texture.map_or(uv, |own| ufbx::transform_position(&own.texture_to_uv, uv))).as_vec3();
                // FBX counts from the bottom of an image.
                shading.uv = if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO };
            }
            if mesh.vertex_color.exists {
                let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[corner];
                shading.color = [x, y, z, w].map(|channel| (channel * 255.0).round() as u8);
            }
            shading
        };
        let count = mesh.triangulate_face(&mut corners, face) as usize;
        places.clear();
        for &[a, b, c] in &corners.as_chunks().0[..count] {
            let own = (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|corner: u32| {
                *places.entry(corner).or_insert_with(|| {
                    let position = ufbx::transform_position(to_world, mesh.vertex_position[corner as usize]);
                    object.positions.push(recentring.of(vector(position)));
                    object.shading.push(shading(corner as usize));
                    object.positions.len() as u32 - 1
                })
            });
            object.triangles.push(Triangle::new(own, finish));
        }
    }
    object
}
