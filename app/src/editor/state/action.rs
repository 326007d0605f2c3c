//! What panels and tools ask for, as plain data. They only read the state, and the editor changes it.

use super::{Command, State, TextureKind, TrialKind, ViewChange};
use crate::analysis::trials::Varied;
use crate::project::document::{Document, Edit, Item, PlacementIndex, Sample};
use std::path::PathBuf;
use topple_sim::Name;
use topple_sim::design::{Action as ScenarioAction, Building, Invalid, Scenario};
use topple_sim::text::Diagnostic;

#[derive(Clone, Debug)]
pub enum Action {
    Command(Command),
    Edit(Box<Edit<Document>>),
    EditTimeline(Box<Edit<Scenario>>),
    View(ViewChange),
    /// Selects the item that is in this place once the earlier actions have been applied.
    Select(Item),
    SelectAll(Vec<Item>),
    /// Chooses which placement of a building the gizmo, the build tool and the section work on.
    Focus(PlacementIndex),
    /// Takes back what the current drag has done.
    AbandonGesture,
    /// Undoes or redoes until this many edits are in effect.
    GoToEdit(usize),
    Rename(Item, String),
    /// Puts items in a group of the outliner, or in none. Parts of other buildings move into `building`.
    Regroup {
        items: Vec<Item>,
        building: Option<Name>,
        group: Option<Name>,
    },
    /// Adds what is in this text from the clipboard.
    Paste(String),
    /// Asks for an image file for a material, and copies it into the project.
    ChooseTexture(Name, TextureKind),
    /// Selects and frames what a problem is about.
    Reveal(Diagnostic),
    /// Hands a file to the program that the desktop opens it with.
    OpenElsewhere(PathBuf),
    /// Puts an action on the timeline at the playhead, and plays on.
    Fire(ScenarioAction),
    /// Pauses the run at a step.
    ScrubTo(u64),
    /// Sets how many seconds of the run pass in each real second.
    SetSpeed(f32),
    /// Puts the timeline in the document.
    SaveScenario(Name),
    StartTrial(TrialKind),
    CancelTrial(TrialKind),
    SetSeeds(u32),
    SetVaried(Vec<Varied>),
    SetTunesForAll(bool),
    /// Shows a notice.
    Tell(String),
    /// Restarts the run with this scenario, or with an empty timeline.
    Play(Option<Name>),
    Open(PathBuf),
    OpenSample(Sample),
}

/// These run `change` at once on a copy, and return an action that holds the result. Undo shows `name` after its verb.
impl State {
    pub fn edit(&self, name: impl Into<String>, change: impl FnOnce(&mut Document)) -> Action {
        Action::Edit(Edit::new(name, self.session.document(), change))
    }

    pub fn edit_building(&self, building: &Name, name: &str, change: impl FnOnce(&mut Building)) -> Action {
        self.edit(name, |document| document.change_building(building, change))
    }

    pub fn edit_timeline(&self, name: &str, change: impl FnOnce(&mut Scenario)) -> Action {
        Action::EditTimeline(Edit::new(name, &*self.session.timeline().scenario, change))
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<ViewChange> for Action {
    fn from(change: ViewChange) -> Self {
        Self::View(change)
    }
}

pub fn refused(invalid: Invalid) -> Diagnostic {
    Diagnostic::new("the run", invalid.to_string())
}
