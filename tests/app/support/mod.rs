//! What the tests share.

pub mod beam;
pub mod cli;
pub mod driver;
pub mod glb;
pub mod needs;
pub mod obj;
mod pointer;
pub mod vox;
pub mod yard;
