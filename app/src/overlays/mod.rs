//! Ways to see inside a run. Each colours pieces, and comes with labels and a legend.

mod bonds;
mod cost;
mod energy;
mod labels;
mod legend;
mod lifecycle;
mod lod;
mod pools;
mod stress;
mod studies;
mod support;
mod weak_points;

pub use labels::{Label, Plate, plates};
pub use legend::{Key, Legend, show};
pub use studies::Studies;

use crate::ui::Icon;
use studies::Study;
use topple_render::{Line, Tint};
use topple_sim::{BuildingView, Destruction, Overload, Piece};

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
    /// How near each chunk's bonds are to their strength
    Stress,
    /// How much comes down if each chunk is lost
    WeakPoints,
    /// What each building took of the last step
    Cost,
    /// One kind of stress, against the building's peak
    Compression,
    /// The same, for tension
    Tension,
    /// The same, for shear
    Shear,
}

type Tints<'a> = Box<dyn Fn(&Piece) -> Option<Tint> + 'a>;

/// One overlay's own knowledge.
trait Reading {
    fn title(&self) -> &'static str;
    fn icon(&self) -> Icon;
    fn tints<'a>(&self, building: &BuildingView<'a>, studies: &Studies) -> Tints<'a>;
    fn keys(&self, destruction: &Destruction, studies: &Studies) -> Vec<Key>;
    /// A sentence under the keys.
    fn note(&self, destruction: &Destruction, studies: &Studies) -> String;

    /// What has to be worked out before it can be shown.
    fn study(&self) -> Option<Study> {
        None
    }

    fn labels(&self, _: &BuildingView) -> Vec<Label> {
        Vec::new()
    }

    fn lines(&self, _: &BuildingView) -> Vec<Line> {
        Vec::new()
    }
}

impl Overlay {
    /// The ways to show stress, which share one button.
    pub const STRESSES: [Self; 4] = [Self::Stress, Self::Compression, Self::Tension, Self::Shear];

    /// Those that have a button.
    pub fn all() -> &'static [Self] {
        let variants = <Self as clap::ValueEnum>::value_variants();
        &variants[..variants.len() - (Self::STRESSES.len() - 1)]
    }

    /// The overlay whose button stands for this one.
    pub fn button(self) -> Self {
        if Self::STRESSES.contains(&self) { Self::Stress } else { self }
    }

    fn reading(self) -> &'static dyn Reading {
        match self {
            Self::Support => &support::Support,
            Self::Energy => &energy::Energy,
            Self::Pools => &pools::Pools,
            Self::Lod => &lod::Detail,
            Self::Bonds => &bonds::Bonds,
            Self::Lifecycle => &lifecycle::Lifecycle,
            Self::Stress => &stress::Stress(None),
            Self::WeakPoints => &weak_points::WeakPoints,
            Self::Cost => &cost::Heat,
            Self::Compression => &stress::Stress(Some(Overload::Compression)),
            Self::Tension => &stress::Stress(Some(Overload::Tension)),
            Self::Shear => &stress::Stress(Some(Overload::Shear)),
        }
    }

    pub fn title(self) -> &'static str {
        self.reading().title()
    }

    pub(crate) fn icon(self) -> Icon {
        self.reading().icon()
    }

    pub(crate) fn tints<'a>(self, building: &BuildingView<'a>, studies: &Studies) -> Tints<'a> {
        self.reading().tints(building, studies)
    }

    pub(crate) fn lines(self, building: &BuildingView) -> Vec<Line> {
        self.reading().lines(building)
    }

    pub fn labels(self, destruction: &Destruction) -> Vec<Label> {
        destruction.buildings().flat_map(|building| self.reading().labels(&building)).collect()
    }

    pub fn legend(self, destruction: &Destruction, studies: &Studies) -> Legend {
        let reading = self.reading();
        Legend {
            title: self.title(),
            keys: reading.keys(destruction, studies),
            note: reading.note(destruction, studies),
        }
    }
}
