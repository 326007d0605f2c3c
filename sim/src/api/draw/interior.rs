//! The colour of the faces that a break lays bare.

use crate::data::design::{Look, Pattern};

/// Returns the pattern that a material's broken faces follow. Its own would tint a colour that the designer has chosen.
pub(super) fn pattern_of(look: Look) -> Pattern {
    if look.interior_color.is_some() { Pattern::Plain } else { look.pattern }
}

/// Returns a chunk's inner colour as a fresh break shows it, in sRGB.
///
/// The numbers are those of `topple-render`, so that rubble has the same colours in a game as in the editor.
pub fn break_color(inner_color: [u8; 3], look: Look) -> [u8; 3] {
    let (fresh, share): ([u8; 3], f32) = match pattern_of(look) {
        Pattern::Brick | Pattern::Tile => ([236, 170, 124], 0.25),
        Pattern::Wood => ([250, 220, 166], 0.55),
        Pattern::Metal => ([214, 218, 224], 0.4),
        Pattern::Glass => ([190, 240, 226], 0.6),
        Pattern::Plain | Pattern::Concrete | Pattern::Stone | Pattern::Plaster => ([236, 230, 218], 0.2),
    };
    std::array::from_fn(|channel| {
        let (old, fresh) = (f32::from(inner_color[channel]), f32::from(fresh[channel]));
        (old + (fresh - old) * share) as u8
    })
}
