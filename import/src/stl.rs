//! Reads an STL file, in binary or as text.

use crate::resolver::check_file;
use crate::{Cause, Error, MAX_FILE_BYTES, MAX_TRIANGLES, Model};
use topple_sim::math::Vec3;
use topple_sim::mesh::{Object, Triangle};

/// Reads the file as one object of this name. It has no materials.
pub fn read(bytes: &[u8], name: &str) -> Result<Model, Error> {
    check_file(bytes, MAX_FILE_BYTES)?;
    let unreadable = |error: std::io::Error| Cause::NotReadableAs { format: "STL", cause: error.to_string() };
    // Some programs start a binary file with the word that marks text, so its length is what tells.
    let count = bytes.get(80..).and_then(|rest| rest.first_chunk()).map(|&count| u32::from_le_bytes(count));
    let is_binary = count.is_some_and(|count| 84 + 50 * u64::from(count) == bytes.len() as u64);
    let mut file = std::io::Cursor::new(if is_binary {
        [&[0; 80], &bytes[80..]].concat()
    } else {
        encoding_rs::UTF_8.decode(bytes).0.trim_start().replacen("solid", "solid ", 1).into_bytes()
    });
    let mut object = Object::new(name, Vec::new(), Vec::new());
    for triangle in stl_io::create_stl_reader(&mut file).map_err(unreadable)? {
        if object.triangles.len() == MAX_TRIANGLES {
            return Err(Cause::TooManyTriangles.into());
        }
        let first = object.positions.len() as u32;
        object.positions.extend(triangle.map_err(unreadable)?.vertices.map(|vertex| Vec3::from(vertex.0)));
        object.triangles.push(Triangle::new([first, first + 1, first + 2], None));
    }
    Ok(Model { objects: vec![object], ..Model::default() })
}
