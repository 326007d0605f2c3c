//! Tells the kinds of file that Topple writes by their content, since a name proves nothing.

use super::{unless_missing, unwritable};
use serde::Deserialize;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use topple_sim::text::Diagnostic;

/// Every kind but a model shows what it is within this many bytes.
const HEAD_BYTES: u64 = 256 * 1024;
/// A GLB's JSON follows its own header and that of its first chunk.
const GLB_JSON_OFFSET: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Archetype,
    Tuning,
    Scene,
    Scenery,
    SetPiece,
    /// A model that Topple exported, and not an artist's.
    Glb,
    Capture,
    Trace,
    Table,
    Junit,
    Png,
    Gif,
    DesktopEntry,
    Svg,
}

const MAGIC_WORDS: [(&[u8], Kind); 6] = [
    (b"TOPPLE\0A", Kind::Archetype),
    (b"TOPPLE\0G", Kind::Scenery),
    (b"TOPPLE\0P", Kind::SetPiece),
    (b"TOPPLE\0C", Kind::Capture),
    (b"\x89PNG\r\n\x1A\n", Kind::Png),
    (b"GIF8", Kind::Gif),
];

impl Kind {
    /// Returns nothing for any other file.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        let mut file = File::open(path)?;
        let mut head = Vec::new();
        file.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if let Some(&(_, kind)) = MAGIC_WORDS.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Ok(Some(kind));
        }
        if head.starts_with(b"glTF") {
            file.seek(SeekFrom::Start(GLB_JSON_OFFSET))?;
            return Ok(is_by_topple(file).then_some(Self::Glb));
        }
        Ok(Self::of_text(&encoding_rs::UTF_8.decode(&head).0))
    }

    /// These marks survive editing by hand, even editing that leaves a mistake.
    fn of_text(text: &str) -> Option<Self> {
        let is_preamble = |line: &&str| line.is_empty() || line.starts_with("//") || line.starts_with("#!");
        let first = text.split(['\n', '\r']).map(str::trim).find(|line| !is_preamble(line)).unwrap_or_default();
        let has = |words: &[&str]| words.iter().all(|word| text.contains(word));
        let columns = first.split([',', ';', '\t']).map(|column| column.trim_matches('"'));

        if text.starts_with(topple_sim::Tuning::FIRST_WORDS)
            || (first.starts_with("Tuning") && has(&["materials:", "collapse_energy:"]))
        {
            Some(Self::Tuning)
        } else if first.starts_with("Scene") && has(&["buildings:", "project:", "budgets:"]) {
            Some(Self::Scene)
        } else if first.starts_with('{') && has(&["\"traceEvents\""]) {
            Some(Self::Trace)
        } else if columns.take(4).eq(["step", "seconds", "period", "hash"]) {
            Some(Self::Table)
        } else if first.starts_with('<') && has(&["<testsuite"]) {
            Some(Self::Junit)
        } else if first.starts_with("<svg") {
            Some(Self::Svg)
        } else if has(&["[Desktop Entry]"]) {
            Some(Self::DesktopEntry)
        } else {
            None
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Archetype => "an exported archetype",
            Self::Tuning => "an exported tuning file",
            Self::Scene => "an exported scene",
            Self::Scenery => "exported scenery",
            Self::SetPiece => "an exported set piece",
            Self::Glb => "a model that Topple exported",
            Self::Capture => "a capture",
            Self::Trace => "a trace",
            Self::Table => "a table of a capture's steps",
            Self::Junit => "a JUnit report",
            Self::Png => "a PNG image",
            Self::Gif => "a GIF image",
            Self::DesktopEntry => "a desktop entry",
            Self::Svg => "an SVG image",
        }
    }

    /// Refuses a path at which there is anything but an empty file, or a file of this kind.
    pub(super) fn check_may_replace(self, path: &Path) -> Result<(), Diagnostic> {
        let failed = |error| unwritable(path, &error);
        let Some(existing) = unless_missing(path.metadata()).map_err(failed)? else { return Ok(()) };
        if existing.is_file() && (existing.len() == 0 || Self::of(path).map_err(failed)? == Some(self)) {
            return Ok(());
        }
        let cause = format!("it exists and is not {}, so it is not replaced", self.noun());
        Err(Diagnostic::new(path, cause).with_help("nothing was changed; write elsewhere, or move it away"))
    }
}

fn is_by_topple(json: File) -> bool {
    #[derive(Deserialize)]
    struct Gltf {
        asset: Asset,
    }
    #[derive(Deserialize)]
    struct Asset {
        generator: String,
    }
    let gltf = Gltf::deserialize(&mut serde_json::Deserializer::from_reader(BufReader::new(json)));
    gltf.is_ok_and(|gltf| gltf.asset.generator == "Topple")
}
