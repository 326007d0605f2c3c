//! Every shader translates to HLSL and to MSL, as wgpu would have it do on Windows and macOS.

#[path = "../../gpu/src/solver/layout.rs"]
#[expect(dead_code, reason = "only the constants that go into the shader are needed")]
mod layout;
#[path = "../../render/src/pass/shaders.rs"]
mod renderer;
#[path = "../../gpu/src/solver/shader.rs"]
mod solver;

use naga::back::pipeline_constants::process_overrides;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use std::error::Error;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

type EntryPoint = Option<(ShaderStage, String)>;
type Translation = Result<String, Box<dyn Error>>;

/// Returns each module's label and text, as its crate hands them to wgpu.
fn shaders() -> Vec<(&'static str, String)> {
    let drawing = renderer::ALL.iter().map(|shader| (shader.label, shader.source.to_owned()));
    drawing.chain([("debris", solver::source())]).collect()
}

/// Translates each entry point alone, as a pipeline does.
fn translate_all(translate: fn(&Module, &ModuleInfo, EntryPoint) -> Translation) {
    for (label, source) in shaders() {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&source, label)));
        // The devices are opened with no optional features, but each backend can unpack half floats.
        let info = Validator::new(ValidationFlags::all(), Capabilities::SHADER_FLOAT16_IN_FLOAT32)
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&source, label)));
        assert!(!module.entry_points.is_empty(), "{label} has no entry point");
        for entry in &module.entry_points {
            let text = process_overrides(&module, &info, Some((entry.stage, &entry.name)), &Default::default())
                .map_err(Box::from)
                .and_then(|(module, info)| translate(&module, &info, Some((entry.stage, entry.name.clone()))))
                .unwrap_or_else(|error| panic!("`{}` of {label}: {error}", entry.name));
            assert!(text.contains(&entry.name), "`{}` of {label} was left out:\n{text}", entry.name);
            println!("`{}` of {label}: {} lines", entry.name, text.lines().count());
        }
    }
}

#[test]
fn every_entry_point_translates_to_hlsl() {
    translate_all(|module, info, entry_point| {
        // Without a newer compiler beside the program, wgpu uses Windows's own, which stops at this model.
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
        let pipeline = hlsl::PipelineOptions { entry_point };
        let mut text = String::new();
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None)?;
        written.entry_point_names.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(text)
    });
}

#[test]
fn every_entry_point_translates_to_msl() {
    translate_all(|module, info, entry_point| {
        // This is the version of macOS 11, the first on Apple's own processors.
        let options = msl::Options { lang_version: (2, 3), ..Default::default() };
        let pipeline = msl::PipelineOptions { entry_point, ..Default::default() };
        let (text, written) = msl::write_string(module, info, &options, &pipeline)?;
        written.entry_point_names.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(text)
    });
}

#[test]
fn every_shader_file_in_the_repository_is_translated() {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let entries = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).into_iter().filter_entry(is_ours);
    let paths = entries.map(|entry| entry.expect("a readable folder").into_path());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "wgsl")).collect();
    let shaders = shaders();
    assert!(files.len() >= shaders.len(), "only {files:?} were found");
    for file in files {
        let text = std::fs::read_to_string(&file).expect("a readable shader");
        assert!(shaders.iter().any(|(_, source)| source.contains(&text)), "{} is in no module", file.display());
    }
}
