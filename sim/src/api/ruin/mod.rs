//! What has become of a building, written down so that it can be made so again.
//!
//! Captures, saves and set pieces share one list of changes to pieces. A save is a set piece of a single beat.

mod apply;
mod change;
mod perform;
mod record;
mod save;
mod set_piece;

pub(crate) use apply::Applier;
pub(crate) use change::{Note, PieceChange, Place, growth, note_pieces, pieces_that_changed};
pub(crate) use perform::Performance;
pub use save::{LoadError, Save};
pub use set_piece::SetPiece;
pub(crate) use set_piece::Takes;
