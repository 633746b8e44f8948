//! Sichuan mahjong: tiles, hand analysis, scoring and the table.
//!
//! Copies of a tile play alike, so everything but a [`Wall`] speaks of [`Kind`]s.

#![deny(missing_docs)]

mod action;
pub mod advice;
mod counts;
mod error;
pub mod expert;
pub mod greedy;
pub mod hand;
pub mod lines;
pub mod log;
pub mod meld;
pub mod notation;
pub mod notes;
pub mod pattern;
pub mod planes;
pub mod rules;
pub mod score;
pub mod shanten;
mod suit_tables;
pub mod table;
pub mod tile;
pub mod wall;
pub mod worlds;

pub use action::{Action, ActionError, ActionSet};
pub use counts::Counts;
pub use error::TileError;
pub use hand::Hand;
pub use log::LogError;
pub use meld::{Meld, Melds};
pub use rules::{Mode, TableRules};
pub use table::Table;
pub use tile::{KINDS, Kind, Suit, Tile};
pub use wall::Wall;
