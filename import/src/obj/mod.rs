//! Reads a Wavefront `.obj` file and its materials.
//!
//! The `tobj` crate is not used. It names no line in its errors, panics on a colour of one number,
//! cuts concave faces as if they were convex, and shifts the UVs of a mesh that has them on only some faces.

mod groups;
mod mtl;
#[cfg(test)]
mod tests;
mod text;

use crate::model::Recentring;
use crate::resolver::check_file;
use crate::{
    Cause, Error, MAX_CORNERS, MAX_FILE_BYTES, MAX_NAME_CHARS, MAX_OBJECTS, MAX_TRIANGLES, Model, Place, Resolver, ears,
};
use mtl::{Library, Material};
use std::collections::HashMap;
use text::Statement;
use topple_sim::limits::MAX_MODEL_MATERIALS;
use topple_sim::math::{DVec2, DVec3, Vec2, Vec3};
use topple_sim::mesh::{Object, Shading, Triangle};
use topple_sim::{FinishId, Id};

const MAX_LIBRARIES: usize = 100;

/// A corner's position, UV and normal, as places in the file's lists, and its face's material.
type Vertex = (usize, Option<usize>, Option<usize>, Option<FinishId>);

#[derive(Default)]
struct Reader {
    positions: Vec<(Vec3, Option<[u8; 4]>)>,
    recentring: Recentring,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    objects: Vec<Object>,
    /// The corners of each triangle of each object, as indices into `positions`.
    sources: Vec<[usize; 3]>,
    /// The index that each vertex has in the last object.
    vertices: HashMap<Vertex, u32>,
    /// A file that names objects uses its groups for something else, such as materials.
    has_named_objects: bool,
    materials: Vec<Material>,
    material: Option<FinishId>,
    libraries: Vec<String>,
    triangles: usize,
    has_skipped: bool,
}

/// Reads an OBJ file and its MTL files. `name` is given to the faces that come before any object or group.
///
/// The text is UTF-8, unless a byte-order mark says that it is UTF-16.
pub fn read(bytes: &[u8], name: &str, resolver: &dyn Resolver) -> Result<Model, Error> {
    check_file(bytes, MAX_FILE_BYTES)?;
    let text = text::decode(bytes);
    if text.len() > MAX_TRIANGLES * 2 && triangles_in(&text) > MAX_TRIANGLES {
        return Err(Cause::OverLimit { limit: MAX_TRIANGLES, what: "triangles" }.into());
    }
    let mut reader = Reader::default();
    reader.begin_object(name);
    for statement in text::statements(&text) {
        if let Err(cause) = reader.apply(&statement) {
            let place = Place::Line { number: statement.line as u32, text: statement.text().to_owned() };
            return Err(Error { place, cause });
        }
    }
    if reader.positions.is_empty() {
        return Err(Cause::NotObj.into());
    }
    Ok(reader.finish(resolver))
}

/// Counts triangles quickly. The count misses only the faces that go on in another line.
fn triangles_in(text: &str) -> usize {
    let faces = text.lines().filter(|line| line.starts_with("f ") && !line.contains('#'));
    faces.map(|face| face.split_ascii_whitespace().count().saturating_sub(3)).sum()
}

impl Reader {
    fn begin_object(&mut self, name: &str) {
        self.objects.pop_if(|object| object.triangles.is_empty());
        self.objects.push(Object::new(name.chars().take(MAX_NAME_CHARS).collect::<String>(), Vec::new(), Vec::new()));
        self.vertices = HashMap::new();
    }

    fn apply(&mut self, statement: &Statement) -> Result<(), Cause> {
        match statement.keyword() {
            "v" => {
                let numbers = statement.numbers(3).map_err(Cause::BadStatement)?;
                let color = numbers.get(3..6).map(|color| {
                    let scale = if color.iter().any(|&channel| channel > 1.0) { 1.0 } else { 255.0 };
                    std::array::from_fn(|channel| color.get(channel).map_or(255, |value| (value * scale).round() as u8))
                });
                self.positions.push((self.recentring.of(DVec3::from_slice(&numbers)), color));
            }
            // Exporters write `nan` for the UVs and normal of a face with no area.
            "vt" => self.uvs.push(
                statement.numbers(1).map_or(Vec2::ZERO, |uv| DVec2::new(uv[0], *uv.get(1).unwrap_or(&0.0)).as_vec2()),
            ),
            "vn" => self
                .normals
                .push(statement.numbers(3).map_or(Vec3::ZERO, |numbers| DVec3::from_slice(&numbers).as_vec3())),
            "f" => self.add_face(statement)?,
            "o" => {
                self.has_named_objects = true;
                self.begin_object(statement.rest());
            }
            "g" if !self.has_named_objects && self.objects.last().is_none_or(|last| last.name != statement.rest()) => {
                self.begin_object(statement.rest());
            }
            "usemtl" => self.use_material(statement.rest()),
            "mtllib" if !self.libraries.iter().any(|known| known == statement.rest()) => {
                self.libraries.push(statement.rest().to_owned());
            }
            "l" | "p" | "curv" | "surf" => self.has_skipped = true,
            _ => {}
        }
        let limits = [
            (self.triangles, MAX_TRIANGLES, "triangles"),
            (self.positions.len().max(self.uvs.len()).max(self.normals.len()), MAX_TRIANGLES * 3, "vertices"),
            (self.objects.len(), MAX_OBJECTS, "objects"),
            (self.materials.len(), MAX_MODEL_MATERIALS, "materials"),
            (self.libraries.len(), MAX_LIBRARIES, "material files"),
        ];
        let passed = limits.into_iter().find(|(count, most, _)| count > most);
        passed.map_or(Ok(()), |(_, limit, what)| Err(Cause::OverLimit { limit, what }))
    }

    fn use_material(&mut self, name: &str) {
        let wanted = Material::new(&name.chars().take(MAX_NAME_CHARS).collect::<String>());
        // These are Blender's words for no material.
        if ["", "None", "(null)"].contains(&name) {
            self.material = None;
            return;
        }
        let known = self.materials.iter().position(|known| known.finish.name == wanted.finish.name);
        self.material = Some(FinishId::from_index(known.unwrap_or(self.materials.len())));
        if known.is_none() {
            self.materials.push(wanted);
        }
    }

    fn vertex(&self, word: &str) -> Result<Vertex, String> {
        let mut numbers = word.split('/');
        let mut place = |what: &str, count: usize| {
            let Some(text) =
                numbers.next().filter(|&text| !text.is_empty() && count > 0 && (text != "0" || what == "vertex"))
            else {
                return Ok(None);
            };
            let number: i64 =
                text.parse().map_err(|_| format!("`{word:.40}` is not a face's corner, such as 3 or 3/1/2"))?;
            let place = if number < 0 { number.saturating_add(count as i64) } else { number - 1 };
            let place = usize::try_from(place).ok().filter(|&place| place < count);
            place
                .map(Some)
                .ok_or_else(|| format!("a face uses {what} {number}, and there are {count} so far, counted from 1"))
        };
        let position = place("vertex", self.positions.len())?.ok_or("a face uses a vertex before any is given")?;
        Ok((position, place("UV", self.uvs.len())?, place("normal", self.normals.len())?, self.material))
    }

    fn add_face(&mut self, statement: &Statement) -> Result<(), Cause> {
        let words = statement.words().take(MAX_CORNERS + 1);
        let mut vertices: Vec<Vertex> =
            words.map(|word| self.vertex(word).map_err(Cause::BadStatement)).collect::<Result<_, _>>()?;
        if vertices.len() > MAX_CORNERS {
            return Err(Cause::TooManyCorners(MAX_CORNERS));
        }
        self.has_skipped |= vertices.len() < 3;
        if self.material.is_none() && vertices.iter().any(|vertex| self.positions[vertex.0].1.is_some()) {
            self.use_material(crate::VERTEX_COLORS);
            let finish = self.material.take();
            vertices.iter_mut().for_each(|vertex| vertex.3 = finish);
        }
        let Some(object) = self.objects.last_mut() else { return Ok(()) };
        let points: Vec<Vec3> = vertices.iter().map(|vertex| self.positions[vertex.0].0).collect();
        for corners in ears::triangles(&points) {
            self.sources.push(corners.map(|corner| vertices[corner].0));
            let corners = corners.map(|corner| {
                let vertex @ (position, uv, normal, _) = vertices[corner];
                *self.vertices.entry(vertex).or_insert_with(|| {
                    let (position, color) = self.positions[position];
                    object.positions.push(position);
                    object.shading.push(Shading::new(
                        normal.map_or(Vec3::ZERO, |normal| self.normals[normal].normalize_or_zero()),
                        uv.map_or(Vec2::ZERO, |uv| self.uvs[uv]),
                        color.unwrap_or([255; 4]),
                    ));
                    object.positions.len() as u32 - 1
                })
            });
            object.triangles.push(Triangle::new(corners, vertices[0].3));
            self.triangles += 1;
        }
        Ok(())
    }

    fn finish(mut self, resolver: &dyn Resolver) -> Model {
        let mut model = Model::default();
        for material in self.materials.iter_mut().filter(|material| material.finish.name == crate::VERTEX_COLORS.into())
        {
            material.finish.color = [1.0; 4];
            material.is_defined = true;
        }
        let mut library = Library { resolver, materials: &mut self.materials, model: &mut model };
        let mut are_read = true;
        for names in &self.libraries {
            are_read &= library.read(names);
        }
        for material in self.materials.iter().filter(|material| are_read && !material.is_defined) {
            model.warnings.push(format!("no material file defines `{}`, so it is grey", material.finish.name));
        }
        if self.has_skipped {
            model.warnings.push("points, lines and curves were skipped".to_owned());
        }
        for Material { finish, roughness_maps, .. } in &mut self.materials {
            finish.roughness_image = model.add_roughness(roughness_maps.each_ref().map(Option::as_ref));
        }

        self.objects.retain(|object| !object.triangles.is_empty());
        if !self.has_named_objects {
            self.objects = groups::join(self.objects, &self.sources);
        }
        for Object { shading, triangles, .. } in &mut self.objects {
            let written = shading.clone();
            for triangle in triangles {
                let material = triangle.finish.map(|finish| &self.materials[finish.index()]);
                for corner in triangle.corners.map(|corner| corner as usize) {
                    let uv = material.map_or(Vec2::ZERO, |own| written[corner].uv * own.uv_scale + own.uv_offset);
                    // OBJ counts from the bottom of an image.
                    shading[corner].uv = Vec2::new(uv.x, 1.0 - uv.y);
                }
            }
        }
        Model {
            objects: self.objects,
            origin: self.recentring.origin(),
            finishes: self.materials.into_iter().map(|material| material.finish).collect(),
            ..model
        }
    }
}
