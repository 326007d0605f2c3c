use super::super::read;
use super::{Fixture, assert_refused, read_bytes};
use crate::{Error, Model, uri};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Reads a model whose buffer is kept in `file` and referred to as `uri`.
fn read_with_buffer(mut fixture: Fixture, uri: &str, file: &str) -> Result<Model, Error> {
    fixture.json["buffers"][0]["uri"] = uri.into();
    let files = BTreeMap::from([(file.into(), fixture.binary), ("atlas.png".into(), b"never decoded".to_vec())]);
    read(fixture.json.to_string().as_bytes(), &files)
}

#[test]
fn finds_buffers_however_their_names_are_written() {
    for (uri, file) in [
        ("caf%C3%A9%20wall.bin", "café wall.bin"),
        ("café wall.bin", "café wall.bin"),
        (".\\data\\wall.bin", "data/wall.bin"),
        ("data/../wall.bin", "wall.bin"),
        ("100%25.bin", "100%25.bin"),
        ("C:\\Users\\ana\\wall.bin", "wall.bin"),
    ] {
        let model = read_with_buffer(Fixture::new(), uri, file).unwrap();
        assert_eq!(model.objects, Fixture::new().read().objects);
        assert_eq!(model.side_files, [Path::new(file)]);
    }
}

#[test]
fn side_files_list_each_existing_image_once() {
    let mut fixture = Fixture::new();
    fixture.json["images"] = json!([{"uri": "atlas.png"}, {"uri": "./atlas.png"}, {"uri": "gone.png"}, {}]);
    let model = read_with_buffer(fixture, "wall.bin", "wall.bin").unwrap();
    assert_eq!(model.side_files, ["atlas.png", "wall.bin"].map(PathBuf::from));
}

#[test]
fn side_files_never_lead_out_of_the_folder() {
    let model = read_with_buffer(Fixture::new(), "../wall.bin", "../wall.bin").unwrap();
    assert_eq!((model.triangles(), model.side_files.len()), (1, 0));
    assert!(model.warnings[0].contains("outside the model's folder"));
}

#[test]
fn a_buffer_that_is_missing_short_or_remote_is_named() {
    let read = |uri| read_with_buffer(Fixture::new(), uri, "wall.bin");
    assert_refused(read("gone.bin"), "\"gone.bin\" is missing");
    assert_refused(read("atlas.png"), "\"atlas.png\" is cut short (13 of 51 bytes)");
    assert_refused(read("https://models.invalid/wall.bin"), "only local files");
    assert_refused(read("data:;base64,!!"), "not valid base64");
}

#[test]
fn decodes_data_uris() {
    let decode = |uri| uri::embedded_bytes(uri).unwrap().unwrap();
    assert_eq!(decode("data:application/octet-stream;base64,SHV0cw=="), b"Huts");
    assert_eq!(decode("DATA:;base64,+/8"), [0xFB, 0xFF]);
    assert_eq!(decode("data:;base64,-_8="), [0xFB, 0xFF]);
    assert_eq!(decode("data:;base64,SHV0\r\ncw%3D%3D"), b"Huts");
    assert_eq!(decode("data:,a%00"), b"a\0");
}

#[test]
fn reads_text_with_a_byte_order_mark() {
    let mut fixture = Fixture::new();
    let escaped: String = fixture.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    fixture.json["buffers"][0]["uri"] = format!("data:,{escaped}").into();
    let text = format!("\u{FEFF}{}", fixture.json);
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let padded = format!("{text}\0\0");
    for bytes in [text.as_bytes(), &utf16, padded.as_bytes()] {
        assert_eq!(read_bytes(bytes).unwrap(), Fixture::new().read());
    }
}

#[test]
fn says_what_a_file_is_instead() {
    for (bytes, words) in [
        (b"".as_slice(), "not a glTF file"),
        (b"{}", "not a glTF file"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (br#"{"nodes": {}, "asset": {"version": "1.0"}}"#, "this is glTF 1.0"),
        (b"glTF\x01\0\0\0\x0C\0\0\0", "this is glTF 1"),
        (b"glTF\x02\0\0\0\x04\0\0\0", "no scene description"),
        (b"{\n\"nodes\": [", "line 2, column 10: the text is cut short"),
    ] {
        assert_refused(read_bytes(bytes), words);
    }
}
