//! What panels and tools ask for. They only read the state, and the editor changes it.

use super::{Command, Selection, TrialKind, View};
use crate::document::{Document, Sample};
use crate::run::Run;
use crate::trials::Varied;
use std::path::PathBuf;
use topple_sim::design::{Building, Invalid, Scenario};
use topple_sim::text::Diagnostic;
use topple_sim::{Damage, Name};

pub enum Action {
    Command(Command),
    /// The name is what Undo shows after its verb.
    Edit(String, Box<dyn FnOnce(&mut Document)>),
    View(Box<dyn FnOnce(&mut View)>),
    Select(Selection),
    /// Takes back what the drag that is going on has done.
    AbandonGesture,
    /// Undoes or redoes until this many edits are in effect.
    GoToEdit(usize),
    RenameBuilding(Name, String),
    /// Selects and frames what a problem is about.
    Reveal(Diagnostic),
    /// Hands a file to the program that the desktop opens it with.
    OpenElsewhere(PathBuf),
    Fire(Damage),
    /// The same for any action of a scenario.
    Act(topple_sim::design::Action),
    /// Changes how the run is played, and not what happens in it.
    Run(Box<dyn FnOnce(&mut Run)>),
    /// The name is what Undo shows after its verb.
    Timeline(&'static str, Box<dyn FnOnce(&mut Scenario)>),
    /// Puts the timeline in the document.
    SaveScenario(Name),
    StartTrial(TrialKind),
    CancelTrial(TrialKind),
    SetSeeds(u32),
    SetVaried(Vec<Varied>),
    /// Shows a notice.
    Tell(String),
    /// Starts again, with this scenario playing or with none.
    Play(Option<Name>),
    Open(PathBuf),
    OpenSample(Sample),
}

impl Action {
    pub fn edit(name: impl Into<String>, change: impl FnOnce(&mut Document) + 'static) -> Self {
        Self::Edit(name.into(), Box::new(change))
    }

    pub fn edit_building(name: &Name, what: &str, change: impl FnOnce(&mut Building) + 'static) -> Self {
        let name = name.clone();
        Self::edit(what, move |document| document.change_building(&name, change))
    }

    pub fn run(change: impl FnOnce(&mut Run) + 'static) -> Self {
        Self::Run(Box::new(change))
    }

    pub fn timeline(name: &'static str, change: impl FnOnce(&mut Scenario) + 'static) -> Self {
        Self::Timeline(name, Box::new(change))
    }

    pub fn view(change: impl FnOnce(&mut View) + 'static) -> Self {
        Self::View(Box::new(change))
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

pub fn refused(invalid: Invalid) -> Diagnostic {
    Diagnostic::new("the run", invalid.to_string())
}
