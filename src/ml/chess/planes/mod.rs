//! What a network sees of a position. Every layout is version 1: trained models depend on each
//! value, so nothing may change.

mod history;
mod layout;
mod lc0;
mod maia;
mod pgx;
mod pieces;
mod placement;
mod searchless;

pub use history::{History, Past};
pub use layout::PlaneLayout;
pub use placement::Placement;
