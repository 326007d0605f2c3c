//! Ways to see inside a run. Each colours pieces, and comes with labels and a legend.

mod analyses;
mod bonds;
mod cost;
mod energy;
mod labels;
mod legend;
mod lifecycle;
mod lod;
mod pools;
mod stress;
mod support;
mod weak_points;

pub use analyses::Analyses;
pub use labels::{Label, Plate, cards, plates, show_labels};
pub use legend::{Key, Legend, list_legends, show};

use crate::editor::widgets::Icon;
use analyses::Analysis;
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
trait OverlayKind {
    fn title(&self) -> &'static str;
    fn icon(&self) -> Icon;
    fn tints<'a>(&self, building: &BuildingView<'a>, analyses: &Analyses) -> Tints<'a>;
    fn keys(&self, destruction: &Destruction, analyses: &Analyses) -> Vec<Key>;
    /// A sentence under the keys.
    fn note(&self, destruction: &Destruction, analyses: &Analyses) -> String;

    /// Returns the analysis that must run before the overlay can be shown.
    fn analysis(&self) -> Option<Analysis> {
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

    /// Lists the overlays that have a button.
    pub fn all() -> &'static [Self] {
        let variants = <Self as clap::ValueEnum>::value_variants();
        &variants[..variants.len() - (Self::STRESSES.len() - 1)]
    }

    /// The overlay whose button stands for this one.
    pub fn button(self) -> Self {
        if Self::STRESSES.contains(&self) { Self::Stress } else { self }
    }

    fn kind(self) -> &'static dyn OverlayKind {
        match self {
            Self::Support => &support::Support,
            Self::Energy => &energy::Energy,
            Self::Pools => &pools::Pools,
            Self::Lod => &lod::Detail,
            Self::Bonds => &bonds::Bonds,
            Self::Lifecycle => &lifecycle::Lifecycle,
            Self::Stress => &stress::Stress(None),
            Self::WeakPoints => &weak_points::WeakPoints,
            Self::Cost => &cost::Costs,
            Self::Compression => &stress::Stress(Some(Overload::Compression)),
            Self::Tension => &stress::Stress(Some(Overload::Tension)),
            Self::Shear => &stress::Stress(Some(Overload::Shear)),
        }
    }

    pub fn title(self) -> &'static str {
        self.kind().title()
    }

    pub(crate) fn icon(self) -> Icon {
        self.kind().icon()
    }

    pub(crate) fn tints<'a>(self, building: &BuildingView<'a>, analyses: &Analyses) -> Tints<'a> {
        self.kind().tints(building, analyses)
    }

    pub(crate) fn lines(self, building: &BuildingView) -> Vec<Line> {
        self.kind().lines(building)
    }

    pub fn labels(self, destruction: &Destruction) -> Vec<Label> {
        destruction.buildings().flat_map(|building| self.kind().labels(&building)).collect()
    }

    pub fn legend(self, destruction: &Destruction, analyses: &Analyses) -> Legend {
        let kind = self.kind();
        Legend { title: self.title(), keys: kind.keys(destruction, analyses), note: kind.note(destruction, analyses) }
    }
}
