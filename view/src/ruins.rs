//! The poses of the buildings that are drawn piece by piece. They are kept, and a frame sets only those that changed.

use super::bars;
use super::fragments::{Fragments, hidden};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use topple_render::KeptPieces;
use topple_sim::{Archetype, BuildingId, BuildingView, Destruction, Id, Piece, Stamp};

type DrawnPiece = topple_render::Piece;

pub struct Ruin {
    archetype: Arc<Archetype>,
    /// The state that the poses show, unless they show more than that.
    stamp: Option<Stamp>,
    pub chunks: Rc<KeptPieces>,
    /// The chunks that show the damaged form which their model supplies.
    pub damaged: Rc<KeptPieces>,
    /// The rods, while the building is near enough to have them.
    pub rods: Option<Vec<Rc<KeptPieces>>>,
}

#[derive(Default)]
pub struct Ruins {
    buildings: BTreeMap<BuildingId, Ruin>,
    pub fragments: Fragments,
}

/// Returns how a chunk is drawn by the model of all chunks, and by that of their damaged forms. Both are unscaled.
pub fn chunk_forms(archetype: &Archetype, piece: &Piece, drawn: DrawnPiece) -> [DrawnPiece; 2] {
    let drawn = drawn.with_scale(drawn.scale * archetype.scale());
    let is_swapped = drawn.damage > 0.0 && archetype.damaged(piece.chunk).is_some();
    if is_swapped { [hidden(), drawn.with_damage(0.0)] } else { [drawn, hidden()] }
}

impl Ruins {
    pub fn free_unused(&mut self, destruction: &Destruction, keeps_intact: bool) {
        let is_shown = |id, archetype: &Arc<Archetype>| {
            let shown = destruction.building(id).filter(|shown| keeps_intact || !shown.is_intact());
            shown.is_some_and(|shown| Arc::ptr_eq(shown.archetype(), archetype))
        };
        self.buildings.retain(|&id, ruin| is_shown(id, &ruin.archetype));
        self.fragments.retain(is_shown);
    }

    /// Brings a building's poses up to date. `is_plain` says that `draw` depends on nothing but the piece.
    pub fn update(
        &mut self,
        building: &BuildingView,
        (is_plain, has_rods): (bool, bool),
        draw: impl Fn(&Piece) -> DrawnPiece,
    ) -> &Ruin {
        let (Self { buildings, fragments }, archetype) = (self, building.archetype());
        let count = archetype.chunks().len();
        let ruin = buildings.entry(building.id()).or_insert_with(|| Ruin {
            archetype: archetype.clone(),
            stamp: None,
            chunks: KeptPieces::new(count).into(),
            damaged: KeptPieces::new(if archetype.has_damaged_forms() { count } else { 0 }).into(),
            rods: None,
        });
        let changed = ruin.stamp.filter(|_| is_plain).and_then(|stamp| building.changed_since(stamp));
        if changed.is_none() {
            fragments.check(building);
        }
        fragments.add(building);
        let (chunks, damaged, mut has_changed) =
            (Rc::make_mut(&mut ruin.chunks), Rc::make_mut(&mut ruin.damaged), false);
        let mut set = |piece: Piece| {
            has_changed = true;
            if let Some(number) = piece.id.index().checked_sub(count) {
                return fragments.set(building.id(), number, draw(&piece));
            }
            let [whole, cracked] = chunk_forms(archetype, &piece, draw(&piece));
            chunks.set(piece.id.index(), &whole);
            damaged.set(piece.id.index(), &cracked);
        };
        match changed {
            Some(changed) => changed.filter_map(|id| building.piece(id)).for_each(&mut set),
            None => building.pieces().for_each(&mut set),
        }
        ruin.stamp = is_plain.then(|| building.stamp());
        if !has_rods {
            ruin.rods = None;
        } else if has_changed || ruin.rods.is_none() {
            set_rods(ruin.rods.get_or_insert_default(), building);
        }
        ruin
    }
}

fn set_rods(kept: &mut Vec<Rc<KeptPieces>>, building: &BuildingView) {
    let rods = bars::rods(building);
    kept.resize_with(rods.len() / bars::RODS, || KeptPieces::new(bars::RODS).into());
    for (kept, rods) in kept.iter_mut().map(Rc::make_mut).zip(rods.chunks(bars::RODS)) {
        rods.iter().enumerate().for_each(|(index, rod)| kept.set(index, rod));
    }
}
