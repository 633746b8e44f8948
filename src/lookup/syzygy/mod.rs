//! Syzygy endgame tables, by Ronald de Man: win, draw or loss, and the distance to zeroing.
//!
//! The format has no specification. Its facts were learnt from Fathom (MIT).
//!
//! A file holds one [`material`] balance, in a part for each side to move and each file of the
//! leading pawn. A part's [`index`] numbers the placements of the pieces, and its [`values`] are
//! compressed. Where a capture or a pawn move is best, a [`table`] stores whatever compresses well,
//! so a [`probe`] tries those moves first.

mod checksum;
mod cursor;
mod geometry;
mod index;
mod material;
mod probe;
mod table;
mod tablebase;
mod values;

pub use probe::Prober;
pub use tablebase::{Miss, Tablebase};
