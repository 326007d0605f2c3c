//! A capture as bytes: a header, then one checksummed record for each thing as it comes.

use super::observer::Observer;
use super::step::{Arrival, Step};
use super::{Capture, Setup};
use crate::api::destruction::Destruction;
use crate::api::destruction::input::Input;
use crate::data::archetype::Archetype;
use crate::data::design::{Design, Project, Scenario};
use crate::data::formats::framing::{self, Format, FormatError};
use crate::data::formats::scenery;
use crate::data::formats::stored::Stored;
use crate::data::formats::v2::Record;
use crate::data::report::Counters;
use crate::data::scene::{Blueprint, Scene};
use crate::data::text::{Diagnostic, Source};
use crate::data::tuning::Tuning;
use crate::runtime::playback::recorded::RecordedPose;
use serde::Serialize;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

const FORMAT: Format = Format { kind: "capture", magic: *b"TOPPLE\0C", version: 2 };

fn text_of(value: &impl Serialize) -> io::Result<String> {
    Source::new("", value).map(|source| source.text().to_owned()).map_err(|error| io::Error::other(error.cause))
}

fn parsed<T: Design>(text: &str) -> Result<T, FormatError> {
    let source = Source::from_bytes("", text.as_bytes());
    source.and_then(|source| T::from_source(&source)).map_err(|error| FormatError::Damaged(error.cause))
}

/// Writes a capture step by step, so that a crash loses only the last one.
pub struct Recorder<W> {
    out: W,
    observer: Observer,
    archetypes: Vec<Arc<Archetype>>,
    bytes: Vec<u8>,
}

impl<W: Write> Recorder<W> {
    /// Starts a capture that can be played. The title is for people to tell captures apart.
    pub fn new(out: W, title: &str) -> io::Result<Self> {
        Self::start(out, &Capture::new(title, None))
    }

    /// Starts a capture of a [`Runner`](crate::Runner) that has taken no step yet. It can also be run again.
    pub fn with_setup(out: W, title: &str, setup: Setup) -> io::Result<Self> {
        Self::start(out, &Capture::new(title, Some(setup)))
    }

    fn start(out: W, capture: &Capture) -> io::Result<Self> {
        let mut recorder = Self { out, observer: Observer::default(), archetypes: Vec::new(), bytes: FORMAT.header() };
        framing::write_record(&mut recorder.bytes, &(&capture.title, &capture.version));
        if let Some(Setup { scene, scenario, seed }) = &capture.setup {
            let mut buildings = Vec::new();
            for (name, Blueprint { archetype, tuning }) in &scene.buildings {
                buildings.push((name.freeze(), recorder.place_of(archetype), text_of(tuning)?));
            }
            let (project, scenario) = (text_of(&scene.project)?, text_of(scenario)?);
            recorder.add(&Record::Setup { project, buildings, scenario, seed: *seed });
            if !scene.surfaces.is_empty() {
                recorder.add(&Record::Scenery(scenery::to_bytes(&scene.surfaces)));
            }
        }
        recorder.write()?;
        Ok(recorder)
    }

    /// Adds the step that has just ended. Call it after every step.
    pub fn record(&mut self, destruction: &Destruction) -> io::Result<()> {
        let step = self.observer.observe(destruction);
        self.add_step(&step)
    }

    /// Flushes what is left, and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        Ok(self.out)
    }

    fn add_step(&mut self, step: &Step) -> io::Result<()> {
        for (arrival, archetype) in &step.arrivals {
            let archetype = self.place_of(archetype);
            self.add(&Record::Arrival(arrival.freeze(), archetype));
        }
        for input in &step.inputs {
            self.add(&Record::Input(text_of(input)?));
        }
        if !step.vehicles.is_empty() {
            self.add(&Record::Vehicles(step.vehicles.freeze()));
        }
        let Counters { moving_colliders, contact_pairs, .. } = step.counters;
        if moving_colliders + contact_pairs > 0 {
            self.add(&Record::Collision { moving_colliders, contact_pairs });
        }
        let Counters { cosmetic: pieces, cosmetic_moving: moving, gpu_pieces, gpu_overflows, gpu_time, .. } =
            step.counters;
        if pieces > 0 {
            self.add(&Record::Cosmetic { pieces, moving, gpu_pieces, gpu_overflows, gpu_time });
        }
        if step.kbit_per_sec > 0.0 {
            self.add(&Record::Bandwidth { kbit_per_sec: step.kbit_per_sec });
        }
        self.add(&Record::Step(Box::new(step.freeze())));
        self.write()
    }

    fn place_of(&mut self, archetype: &Arc<Archetype>) -> usize {
        self.archetypes.iter().position(|known| Arc::ptr_eq(known, archetype)).unwrap_or_else(|| {
            self.add(&Record::Archetype(archetype.to_bytes()));
            self.archetypes.push(archetype.clone());
            self.archetypes.len() - 1
        })
    }

    fn add(&mut self, record: &Record) {
        framing::write_record(&mut self.bytes, record);
    }

    fn write(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.bytes);
        self.bytes.clear();
        written
    }
}

#[derive(Default)]
struct Reader {
    archetypes: Vec<Arc<Archetype>>,
    /// The rest belong to the step whose record is still to come.
    arrivals: Vec<(Arrival, Arc<Archetype>)>,
    inputs: Vec<Input>,
    vehicles: Vec<(u32, RecordedPose)>,
    counters: Counters,
    kbit_per_sec: f32,
}

impl Reader {
    fn archetype(&self, place: usize) -> Result<Arc<Archetype>, FormatError> {
        self.archetypes.get(place).cloned().ok_or_else(|| FormatError::Damaged("it lacks an archetype".into()))
    }

    fn take(&mut self, record: Record, capture: &mut Capture) -> Result<(), FormatError> {
        match record {
            Record::Archetype(bytes) => self.archetypes.push(Archetype::from_bytes(&bytes)?.into()),
            Record::Setup { project, buildings, scenario, seed } => {
                let mut scene = Scene { project: parsed::<Project>(&project)?, ..Scene::default() };
                for (name, archetype, tuning) in buildings {
                    let blueprint =
                        Blueprint { archetype: self.archetype(archetype)?, tuning: parsed::<Tuning>(&tuning)? };
                    scene.buildings.insert(name.into(), blueprint);
                }
                capture.setup = Some(Setup { scene, scenario: parsed::<Scenario>(&scenario)?, seed });
            }
            Record::Arrival(arrival, archetype) => {
                self.arrivals.push((Arrival::thaw(arrival), self.archetype(archetype)?))
            }
            Record::Scenery(bytes) => {
                let surfaces = scenery::from_bytes(&bytes)?;
                capture.setup.iter_mut().for_each(|setup| setup.scene.surfaces.clone_from(&surfaces));
            }
            Record::Vehicles(poses) => self.vehicles = Stored::thaw(poses),
            Record::Collision { moving_colliders, contact_pairs } => {
                self.counters = Counters { moving_colliders, contact_pairs, ..self.counters };
            }
            Record::Cosmetic { pieces: cosmetic, moving: cosmetic_moving, gpu_pieces, gpu_overflows, gpu_time } => {
                self.counters =
                    Counters { cosmetic, cosmetic_moving, gpu_pieces, gpu_overflows, gpu_time, ..self.counters };
            }
            Record::Bandwidth { kbit_per_sec } => self.kbit_per_sec = kbit_per_sec,
            Record::Input(text) => self.inputs.push(parsed(&text)?),
            Record::Step(step) => {
                let (arrivals, inputs) = (std::mem::take(&mut self.arrivals), std::mem::take(&mut self.inputs));
                let vehicles = std::mem::take(&mut self.vehicles);
                let kbit_per_sec = std::mem::take(&mut self.kbit_per_sec);
                let mut step = Step { kbit_per_sec, vehicles, arrivals, inputs, ..Step::thaw(*step) };
                let Counters {
                    moving_colliders,
                    contact_pairs,
                    cosmetic,
                    cosmetic_moving,
                    gpu_pieces,
                    gpu_overflows,
                    gpu_time,
                    ..
                } = std::mem::take(&mut self.counters);
                step.counters = Counters {
                    moving_colliders,
                    contact_pairs,
                    cosmetic,
                    cosmetic_moving,
                    gpu_pieces,
                    gpu_overflows,
                    gpu_time,
                    ..step.counters
                };
                capture.steps.push(Arc::new(step));
            }
        }
        Ok(())
    }
}

impl Capture {
    /// Loads the content of a capture file, up to its last whole step.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let (_, mut records) = FORMAT.open(bytes)?;
        let (title, version): (String, String) = framing::read_record(&mut records)?;
        let (mut capture, mut reader) = (Self { version, ..Self::new(title, None) }, Reader::default());
        while !records.is_empty() && !capture.is_cut_off {
            match framing::read_record(&mut records) {
                Ok(record) => reader.take(record, &mut capture)?,
                Err(FormatError::CutOff) => capture.is_cut_off = true,
                Err(error) => return Err(error),
            }
        }
        capture.is_cut_off |= !(reader.arrivals.is_empty() && reader.inputs.is_empty());
        Ok(capture)
    }

    /// Loads a capture file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        framing::read_file(path.as_ref(), Self::from_bytes)
    }

    /// Writes it as a [`Recorder`] would have.
    pub fn write<W: Write>(&self, out: W) -> io::Result<W> {
        let mut recorder = Recorder::start(out, self)?;
        self.steps.iter().try_for_each(|step| recorder.add_step(step))?;
        recorder.finish()
    }
}
