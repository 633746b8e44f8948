//! Chess and Sichuan mahjong: the core of the `pieceworks` Python package.
//!
//! Dependencies point one way: `bindings` → `ml` → `pgn` → `chess`. `mahjong` stands alone.

mod bytes;
pub mod chess;
pub mod mahjong;
pub mod ml;
pub mod parallel;
pub mod pgn;
pub mod rng;

#[cfg(feature = "python")]
mod bindings;
