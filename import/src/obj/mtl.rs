//! Reads the colours and textures of an OBJ's materials. Whatever is wrong with them is only a warning.

use super::text::{self, Statement};
use crate::uri::find_file;
use crate::{Model, Resolver, images};
use std::path::Path;
use topple_sim::archetype::{Alpha, Finish, Wrap};
use topple_sim::math::Vec2;

/// The options of a map, and the most words that follow each.
const OPTIONS: [(&str, usize); 12] = [
    ("-blendu", 1),
    ("-blendv", 1),
    ("-bm", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-clamp", 1),
    ("-imfchan", 1),
    ("-texres", 1),
    ("-mm", 2),
    ("-o", 3),
    ("-s", 3),
    ("-t", 3),
];

/// A material that faces use, and how its texture lies.
pub struct Material {
    pub finish: Finish,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
    pub roughness_maps: [Option<image::RgbaImage>; 2],
    pub is_defined: bool,
}

impl Material {
    pub fn new(name: &str) -> Self {
        let mut finish = Finish::new(name);
        finish.color = [0.8, 0.8, 0.8, 1.0];
        Self { finish, uv_scale: Vec2::ONE, uv_offset: Vec2::ZERO, roughness_maps: [None, None], is_defined: false }
    }

    fn set_map(&mut self, keyword: &str, bytes: &[u8], model: &mut Model) -> Result<(), String> {
        let Self { finish, roughness_maps: [roughness, metalness], .. } = self;
        match keyword {
            "map_kd" => {
                (finish.image, finish.color) = (Some(model.add_image(bytes)?), [1.0, 1.0, 1.0, finish.color[3]])
            }
            "map_ke" => (finish.emission_image, finish.emission) = (Some(model.add_image(bytes)?), [1.0; 3]),
            "map_pr" => (*roughness, finish.roughness) = (Some(images::decode(bytes)?), 1.0),
            "map_pm" => (*metalness, finish.metalness) = (Some(images::decode(bytes)?), 1.0),
            _ => finish.normal_image = Some(model.add_normals(bytes)?),
        }
        Ok(())
    }
}

pub struct Library<'a> {
    pub resolver: &'a dyn Resolver,
    pub materials: &'a mut [Material],
    pub model: &'a mut Model,
}

impl Library<'_> {
    /// Reads the files of one `mtllib` statement, and returns whether all were read.
    /// `names` is one name, which may hold spaces, or several.
    pub fn read(&mut self, names: &str) -> bool {
        let is_there = |name: &str| find_file(self.resolver, Path::new(""), name).is_ok();
        let names = names.split(" #").next().filter(|&before| is_there(before.trim())).unwrap_or(names).trim();
        let are_several = !is_there(names) && names.split_whitespace().any(is_there);
        let names: Vec<&str> = if are_several {
            names.split_whitespace().take_while(|name| !name.starts_with('#')).collect()
        } else {
            vec![names]
        };
        let mut are_read = true;
        for name in names {
            match self.model.side_file(self.resolver, Path::new(""), name) {
                Ok((file, bytes)) => self.define(&file, &text::decode(&bytes)),
                Err(cause) => {
                    self.model
                        .warnings
                        .push(format!("the material file \"{name}\" {cause}, so its materials are grey"));
                    are_read = false;
                }
            }
        }
        are_read
    }

    fn define(&mut self, file: &Path, text: &str) {
        let mut current = None;
        for statement in text::statements(text) {
            if statement.keyword() == "newmtl" {
                current = self.materials.iter().position(|material| material.finish.name == statement.rest().into());
                if let Some(material) = current {
                    self.materials[material].is_defined = true;
                }
            } else if let Some(Err(cause)) = current.map(|material| self.set(material, &statement, file)) {
                self.model.warnings.push(format!("{}, line {}: {cause}", file.display(), statement.line));
            }
        }
    }

    fn set(&mut self, material: usize, statement: &Statement, file: &Path) -> Result<(), String> {
        let own = &mut self.materials[material];
        let shares = || {
            let numbers = statement.numbers(1)?;
            Ok::<_, String>([0, 1, 2].map(|place| numbers.get(place).unwrap_or(&numbers[0]).clamp(0.0, 1.0) as f32))
        };
        match statement.keyword().to_ascii_lowercase().as_str() {
            // A texture replaces the value, as it does in the programs that write these files.
            "kd" if own.finish.image.is_none() => own.finish.color[..3].copy_from_slice(&shares()?),
            "ke" if own.finish.emission_image.is_none() => own.finish.emission = shares()?,
            "pr" if own.roughness_maps[0].is_none() => own.finish.roughness = shares()?[0],
            "pm" if own.roughness_maps[1].is_none() => own.finish.metalness = shares()?[0],
            keyword @ ("d" | "tr") => {
                let [value, ..] = shares()?;
                // Exporters disagree on which way these go, and none means a surface to be unseen.
                let opacity = Some(if keyword == "d" { value } else { 1.0 - value }).filter(|&opacity| opacity > 0.0);
                own.finish.color[3] = opacity.unwrap_or(1.0);
                own.finish.alpha = if own.finish.color[3] < 1.0 { Alpha::Blend } else { Alpha::Opaque };
            }
            keyword @ ("map_kd" | "map_ke" | "map_pr" | "map_pm" | "norm" | "map_bump" | "bump") => {
                let name = take_options(statement.rest(), own);
                let found = self.model.side_file(self.resolver, file.parent().unwrap_or(Path::new("")), name);
                let added = found.and_then(|(_, bytes)| own.set_map(keyword, &bytes, self.model));
                added.map_err(|cause| format!("the texture \"{name}\" {cause}, and is left out"))?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Applies the options of a map to the material, and returns the file name that follows them.
fn take_options<'a>(mut rest: &'a str, material: &mut Material) -> &'a str {
    let first_word = |text: &'a str| text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
    while let Some(((option, most), after)) =
        first_word(rest).and_then(|(word, after)| Some((*OPTIONS.iter().find(|(option, _)| *option == word)?, after)))
    {
        rest = after;
        let mut values = Vec::new();
        while values.len() < most
            && let Some((word, after)) = first_word(rest)
            && (values.is_empty() || word.parse::<f32>().is_ok())
        {
            values.push(word);
            rest = after;
        }
        let number = |place: usize| values.get(place)?.parse::<f32>().ok().filter(|number| number.is_finite());
        let pair = |default| Vec2::new(number(0).unwrap_or(default), number(1).unwrap_or(default));
        match option {
            "-s" => material.uv_scale = pair(1.0),
            "-o" => material.uv_offset = pair(0.0),
            "-clamp" if values == ["on"] => material.finish.wrap = [Wrap::Clamp; 2],
            _ => {}
        }
    }
    rest
}
