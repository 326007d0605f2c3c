//! Ways to see inside a run. Each colours pieces, and comes with labels and a legend.

mod bonds;
mod energy;
mod legend;
mod lifecycle;
mod lod;
mod pools;
mod support;

pub use legend::{Key, Label, Legend, show};

use crate::ui::Icon;
use topple_render::{Line, Tint};
use topple_sim::{BuildingView, Destruction, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Overlay {
    /// What is left of each storey, against its rule
    Support,
    /// The impact energy that each building has taken
    Energy,
    /// The pool that each body is from, and how full the pools are
    Pools,
    /// Each building's level of detail
    Lod,
    /// The support graph
    Bonds,
    /// What is moving, asleep or rubble
    Lifecycle,
}

type Tints<'a> = Box<dyn Fn(&Piece) -> Option<Tint> + 'a>;

/// One overlay's own knowledge.
trait Reading {
    fn title(&self) -> &'static str;
    fn icon(&self) -> Icon;
    fn tints<'a>(&self, building: &BuildingView<'a>) -> Tints<'a>;
    fn keys(&self, destruction: &Destruction) -> Vec<Key>;
    /// A sentence under the keys.
    fn note(&self, destruction: &Destruction) -> String;

    fn labels(&self, _: &BuildingView) -> Vec<Label> {
        Vec::new()
    }

    fn lines(&self, _: &BuildingView) -> Vec<Line> {
        Vec::new()
    }
}

impl Overlay {
    pub fn all() -> &'static [Self] {
        clap::ValueEnum::value_variants()
    }

    fn reading(self) -> &'static dyn Reading {
        match self {
            Self::Support => &support::Support,
            Self::Energy => &energy::Energy,
            Self::Pools => &pools::Pools,
            Self::Lod => &lod::Detail,
            Self::Bonds => &bonds::Bonds,
            Self::Lifecycle => &lifecycle::Lifecycle,
        }
    }

    pub fn title(self) -> &'static str {
        self.reading().title()
    }

    pub(crate) fn icon(self) -> Icon {
        self.reading().icon()
    }

    pub(crate) fn tints<'a>(self, building: &BuildingView<'a>) -> Tints<'a> {
        self.reading().tints(building)
    }

    pub(crate) fn lines(self, building: &BuildingView) -> Vec<Line> {
        self.reading().lines(building)
    }

    pub fn labels(self, destruction: &Destruction) -> Vec<Label> {
        destruction.buildings().flat_map(|building| self.reading().labels(&building)).collect()
    }

    pub fn legend(self, destruction: &Destruction) -> Legend {
        Legend { title: self.title(), keys: self.reading().keys(destruction), note: self.reading().note(destruction) }
    }
}
