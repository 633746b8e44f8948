//! Chess and Sichuan mahjong: the core of the `pieceworks` Python package.
//!
//! Dependencies point one way: `bindings` → `ml` → `frame` → `lookup` → `pgn` → `chess`.
//! `mahjong` knows nothing of chess.

mod bytes;
pub mod chess;
pub mod frame;
pub mod lookup;
pub mod mahjong;
pub mod memory;
pub mod ml;
pub mod parallel;
pub mod pgn;
pub mod rng;
mod text;

#[cfg(feature = "python")]
mod bindings;
