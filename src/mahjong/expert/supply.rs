//! What the table says of the tiles to come.

use crate::suit_tables::SuitTables;
use crate::{Counts, TableRules};

/// The parts of a tile in which [`Supply::due`] counts.
pub const DUE: u16 = 32;

pub struct Supply<'a> {
    pub tables: &'a SuitTables,
    pub rules: &'a TableRules,
    pub live: Counts,
    /// The live tiles, each weighed by how likely it is to be drawn.
    pub due: [[u16; 9]; 3],
    /// For each suit, how many of the opponents must discard it.
    pub unwanted: [u8; 3],
    pub opponents: u8,
    /// The share of the live tiles that the seat has yet to draw.
    pub reach: f32,
}

/// Roughly the chance of at least one, where so many are `expected`.
pub fn chance(expected: f32) -> f32 {
    expected / (1.0 + expected)
}

/// So much [`DUE`], as a number of tiles.
pub fn tiles(due: u16) -> f32 {
    f32::from(due) / f32::from(DUE)
}
