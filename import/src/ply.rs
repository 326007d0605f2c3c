//! Reads a PLY file, in binary or as text.

use crate::model::Recentring;
use crate::resolver::check_file;
use crate::{Cause, Error, MAX_CORNERS, MAX_FILE_BYTES, MAX_TRIANGLES, Model, ears};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};
use topple_sim::FinishId;
use topple_sim::Id;
use topple_sim::archetype::Finish;
use topple_sim::math::{DVec3, Vec2, Vec3};
use topple_sim::mesh::{Object, Shading, Triangle};

/// What is read of a vertex or of a face.
#[derive(Default)]
struct Element {
    position: DVec3,
    normal: Vec3,
    color: Option<[u8; 4]>,
    corners: Vec<usize>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn indices<T: TryInto<usize>>(list: Vec<T>) -> Vec<usize> {
            list.into_iter().map(|index| index.try_into().unwrap_or(usize::MAX)).collect()
        }
        let is_share = matches!(property, Property::Float(_) | Property::Double(_));
        let (number, list): (f64, Vec<usize>) = match property {
            Property::Char(number) => (number.into(), Vec::new()),
            Property::UChar(number) => (number.into(), Vec::new()),
            Property::Short(number) => (number.into(), Vec::new()),
            Property::UShort(number) => (number.into(), Vec::new()),
            Property::Int(number) => (number.into(), Vec::new()),
            Property::UInt(number) => (number.into(), Vec::new()),
            Property::Float(number) => (number.into(), Vec::new()),
            Property::Double(number) => (number, Vec::new()),
            Property::ListChar(list) => (0.0, indices(list)),
            Property::ListUChar(list) => (0.0, indices(list)),
            Property::ListShort(list) => (0.0, indices(list)),
            Property::ListUShort(list) => (0.0, indices(list)),
            Property::ListInt(list) => (0.0, indices(list)),
            Property::ListUInt(list) => (0.0, indices(list)),
            _ => return PropertyAccessResult::Ignored,
        };
        let names = ["x", "y", "z", "nx", "ny", "nz", "red", "green", "blue", "vertex_indices", "vertex_index"];
        match names.iter().position(|&known| known == name) {
            Some(place @ 0..3) => self.position[place] = number,
            Some(place @ 3..6) => self.normal[place - 3] = number as f32,
            Some(place @ 6..9) => {
                self.color.get_or_insert([255; 4])[place - 6] =
                    (number * if is_share { 255.0 } else { 1.0 }).round() as u8;
            }
            Some(_) => self.corners = list,
            None => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

/// Reads the file as one object of this name, with the colours of its vertices.
pub fn read(bytes: &[u8], name: &str) -> Result<Model, Error> {
    check_file(bytes, MAX_FILE_BYTES)?;
    let unreadable = |cause: String| Cause::NotReadableAs { format: "PLY", cause };
    let mut bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let file = Parser::<Element>::new().read_ply(&mut bytes).map_err(|error| unreadable(error.to_string()))?;
    let [vertices, faces] = ["vertex", "face"].map(|kind| file.payload.get(kind).map_or(&[][..], Vec::as_slice));
    if faces.is_empty() {
        return Err(
            unreadable("it has points and no faces; make a surface of them first, as MeshLab can".into()).into()
        );
    }
    let finish = vertices.iter().any(|vertex| vertex.color.is_some()).then_some(FinishId::from_index(0));
    let (mut object, mut recentring) = (Object::new(name, Vec::new(), Vec::new()), Recentring::default());
    let mut places = vec![None; vertices.len()];
    for Element { corners, .. } in faces {
        if corners.len() > MAX_CORNERS {
            return Err(Cause::TooManyCorners(MAX_CORNERS).into());
        }
        let mut place_of = |&corner: &usize| {
            let missing = || unreadable(format!("a face uses a vertex past the {} that there are", vertices.len()));
            let vertex = vertices.get(corner).ok_or_else(missing)?;
            Ok(*places[corner].get_or_insert_with(|| {
                object.positions.push(recentring.of(vertex.position));
                let color = vertex.color.unwrap_or([255; 4]);
                object.shading.push(Shading::new(vertex.normal.normalize_or_zero(), Vec2::ZERO, color));
                object.positions.len() as u32 - 1
            }))
        };
        let ring =
            corners.iter().filter(|_| corners.len() >= 3).map(&mut place_of).collect::<Result<Vec<u32>, Cause>>()?;
        let points: Vec<Vec3> = ring.iter().map(|&place| object.positions[place as usize]).collect();
        object
            .triangles
            .extend(ears::triangles(&points).iter().map(|ear| Triangle::new(ear.map(|at| ring[at]), finish)));
        if object.triangles.len() > MAX_TRIANGLES {
            return Err(Cause::TooManyTriangles.into());
        }
    }
    let finishes = finish.map(|_| Finish::new(crate::VERTEX_COLORS)).into_iter().collect();
    Ok(Model { objects: vec![object], origin: recentring.origin(), finishes, ..Model::default() })
}
